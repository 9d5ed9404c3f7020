import { expect, test } from 'vitest';
import { runCheck, type Texts } from './run';

const table = (columns: Record<string, string>, stats: Record<string, unknown> = {}) => ({
  columns: Object.fromEntries(
    Object.entries(columns).map(([name, type]) => [name, { name, type }]),
  ),
  stats: Object.fromEntries(Object.entries(stats).map(([id, value]) => [id, { id, value }])),
});
const ORDERS = table({ order_id: 'INTEGER', is_paid: 'VARCHAR', open: 'BOOLEAN' });
const CODES = table(
  { code: 'VARCHAR', label: 'VARCHAR' },
  { has_stats: true, rows: 20, size: 2000 },
);
const catalog = (nodes: Record<string, unknown> = {}) =>
  JSON.stringify({
    nodes: { 'model.shop.orders': ORDERS, 'seed.shop.codes': CODES, ...nodes },
    sources: { 'source.shop.raw.orders': table({ ID: 'INTEGER' }) },
  });

const PROJECT = {
  'models/orders.sql': `with a as (\nselect id as order_id,\nis_paid,\ntrue as open from {{ source('raw', 'orders') }})\nselect * from a`,
  'models/inlined.sql': `{{ config(materialized='ephemeral') }} select 1 as a`,
  'seeds/codes.csv': 'code,label\na,b\n',
  'models/m.yml': `models:
  - name: orders
    access: public
    columns:
      - { name: order_id, description: The order, data_tests: [unique] }
      - { name: is_paid, description: n/a }
seeds: [{ name: codes, columns: [{ name: code }] }]
sources: [{ name: raw, tables: [{ name: orders, columns: [{ name: id }] }] }]`,
  'target/catalog.json': catalog(),
};
const yaml = (from: string, to: string) => ({
  'models/m.yml': PROJECT['models/m.yml'].replace(from, to),
});
const DESCRIBED = yaml('n/a }', 'Paid up }\n      - { name: open, description: Not shipped }');
const UNDESCRIBED = ['models/m.yml:2 «orders»', 'models/m.yml:6 «is_paid»'];
const FLAGS = { column_name_pattern: 'is_', types: ['BOOLEAN'] };

// The check, its parameters, what it marks, and the parameters and files with which it passes.
const CASES: [string, object, string[], object, Texts?][] = [
  ['CA001', {}, ['models/m.yml:7 «codes»'], {}, yaml('code }', 'code }, { name: label }')],
  ['CA002', { max_bytes: 1999 }, ['models/m.yml:7 «codes»'], { max_bytes: 2000 }],
  ['CA003', { max_row_count: 19 }, ['models/m.yml:7 «codes»'], { max_row_count: 20 }],
  ['CA004', {}, ['models/m.yml:8 «orders»'], { case_sensitive: false }],
  ['CA005', {}, UNDESCRIBED, {}, DESCRIBED],
  ['CA006', {}, ['models/m.yml:2 «orders»'], {}, DESCRIBED],
  ['CA007', {}, UNDESCRIBED, {}, yaml('public', 'protected')],
  ['CA008', FLAGS, ['models/orders.sql:3 «is_paid»'], { types: null, type_pattern: 'VAR' }],
  [
    'CA009',
    { column_name_pattern: '.*_.*|o' },
    ['models/orders.sql:4 «true as open»'],
    { column_name_pattern: '\\w+' },
  ],
  ['CA010', FLAGS, ['models/orders.sql:4 «true as open»'], { column_name_pattern: 'is_|op' }],
  [
    'CA011',
    { column_name_pattern: '.*_id', test_name: 'not_null' },
    ['models/m.yml:5 «order_id»'],
    { test_name: 'unique' },
  ],
];

test.for(CASES)('%s fails, passes, and is not run', async ([code, given, marks, mended, files]) => {
  const entry = { code, ...given };
  const failing = await runCheck(PROJECT, entry);
  expect([failing.marks.toSorted(), failing.notRun]).toEqual([marks, []]);

  const passing = await runCheck({ ...PROJECT, ...files }, { ...entry, ...mended });
  expect([passing.messages, passing.notRun]).toEqual([[], []]);

  const other = JSON.stringify({ nodes: { 'model.shop.gone': ORDERS } });
  const omitted = await runCheck({ ...PROJECT, 'target/catalog.json': other }, entry);
  expect(omitted.messages).toEqual([]);
  expect(omitted.notRun).toContainEqual(expect.stringContaining('not in `target/catalog.json`'));
  expect(omitted.notRun.join()).not.toContain('inlined');
});

test.for([
  [undefined, 'does not exist'],
  ['', 'is empty'],
  ['{"nodes": {', 'is not a complete JSON object'],
  ['{"nodes": {}, "sources": {}}', 'lists nothing'],
])('a catalog of %j runs nothing', async ([text, cause]) => {
  const files = Object.fromEntries(
    Object.entries(PROJECT).filter(([name]) => !name.endsWith('.json')),
  );
  const given = text === undefined ? files : { ...files, 'target/catalog.json': text };
  const { notRun, passed } = await runCheck(given, { code: 'CA006' });
  expect(passed).toBe(0);
  expect(notRun).toEqual([
    expect.stringMatching(`^\`target/catalog.json\` ${cause}\\. .*\`dbt docs generate\``),
  ]);
});

test('says which columns YAML lacks, and when only their case differs', async () => {
  expect((await runCheck(PROJECT, { code: 'CA004' })).messages).toEqual([
    '`raw.orders` has a column in the warehouse that YAML does not declare: `ID`. Names must match in case too.',
  ]);
});

test('a statistic that the adapter does not give is no pass', async () => {
  const codes = table({}, { has_stats: false, rows: 1 });
  const files = { ...PROJECT, 'target/catalog.json': catalog({ 'seed.shop.codes': codes }) };
  const { notRun } = await runCheck(files, { code: 'CA003', max_row_count: 5 });
  expect(notRun).toEqual([expect.stringMatching(/^codes: .*`row_stat_keys`/)]);
});

test('on Snowflake case does not count, and a comment is a description', async () => {
  const columns = { a: { name: 'ORDER_ID' }, b: { name: 'IS_PAID', comment: 'Paid up' } };
  const files = {
    ...PROJECT,
    'target/catalog.json': catalog({ 'model.shop.orders': { columns } }),
  };
  const failed = async (entry: Record<string, unknown>) =>
    (await runCheck(files, entry, 'snowflake')).failed;
  expect(await failed({ code: 'CA005' })).toEqual([]);
  expect(await failed({ code: 'CA006' })).toEqual([]);
  const tested = { code: 'CA011', column_name_pattern: '.*_id' };
  expect(await failed({ ...tested, test_name: 'unique' })).toEqual([]);
  expect(await failed({ ...tested, test_name: 'not_null' })).toEqual(['orders']);
});
