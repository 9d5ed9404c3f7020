import { expect, test } from 'vitest';
import type { InventoryReport } from '../../shared/src/report';
import { folderWith, grainline, json, read, refused } from './run';
import { RULE, SHOP } from './shop';

const SETTINGS = `fail_on: warning
rules:
  ${RULE}: { severity: info, select: spend+ }
waivers:
  - { model: spend, rule: ${RULE}, reason: old, until: 2020-01-01 }
types:
  money: { fields: [currency] }
  usd: { refines: money, currency: USD }
models:
  orders:
    columns:
      amount: { type: usd }
`;

test('init writes settings that check accepts, and never writes over any', async () => {
  const root = folderWith(SHOP);
  expect((await grainline(root, 'init')).out).toContain('Wrote grainline.yml');
  expect(await json(root, 'config')).toMatchObject({ failOn: { value: 'never' } });
  const other = folderWith({ ...SHOP, 'grainline.yml': SETTINGS });
  expect((await grainline(other, 'init')).out).toContain('left as it is');
  expect(read(other, 'grainline.yml')).toBe(SETTINGS);
});

test('config says where each setting comes from', async () => {
  const root = folderWith({ ...SHOP, 'grainline.yml': SETTINGS });
  expect(await json(root, 'config --target prod')).toMatchObject({
    dialect: { value: 'snowflake', from: 'profiles.yml' },
    target: { value: 'prod', from: '--target' },
    failOn: { value: 'warning', from: 'grainline.yml:1' },
    rules: expect.arrayContaining([
      { name: RULE, severity: 'info', select: 'spend+', default: 'error', from: 'grainline.yml:3' },
      { name: 'join_fanout', severity: 'error', default: 'error', from: 'default' },
    ]),
    waivers: [{ model: 'spend', expired: true, from: 'grainline.yml:5' }],
    types: [{ name: 'money' }, { name: 'usd', refines: ['money'], fields: { currency: 'USD' } }],
    columns: [{ model: 'orders', column: 'amount', type: 'usd', from: 'grainline.yml:12' }],
  });
  const { out } = await grainline(folderWith(SHOP), 'config');
  expect(out).toMatch(/target +dev +profiles\.yml\n +fail_on +error +default/);
});

test('the inventory gives the domain type of a column that nobody typed', async () => {
  const root = folderWith({ ...SHOP, 'grainline.yml': SETTINGS });
  const { models } = await json<InventoryReport>(root, 'inventory --select big_spenders');
  expect(models[0]?.columns.map(({ domain }) => domain)).toEqual([
    undefined,
    {
      type: 'usd',
      refines: ['money'],
      fields: [{ name: 'currency', perRow: false, values: ['USD'] }],
      altered: false,
    },
  ]);
});

test('explain needs no project, takes a noqa code, and suggests the nearest rule', async () => {
  const root = folderWith({});
  expect((await grainline(root, 'explain')).out).toMatch(new RegExp(`${RULE} +error +A WHERE`));
  const { out } = await grainline(root, `explain GRAINLINE_${RULE.toUpperCase()}`);
  expect(out).toMatch(/Why it matters[^]*When it keeps quiet[^]*left join[^]*Mended/);
  await refused(grainline(root, 'explain join_fanuot'), 'The nearest is "join_fanout"');
});
