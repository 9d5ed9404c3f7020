import fs from 'node:fs';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import type { CheckReport } from '../../shared/src/report';
import { folderWith, grainline, json, read, refused } from './run';
import { BARE, BUGGY, RULE, SHOP } from './shop';

test('with nothing to analyse, there is one message and exit 2', async () => {
  const broken = folderWith({ ...SHOP, 'dbt_project.yml': 'name: shop\nvars:\n  a: 1\n b: 2\n' });
  const unreadable = folderWith({ ...BARE, 'models/a.sql': 'select 1\n{% if %}' });
  const misspelt = folderWith({
    ...SHOP,
    'grainline.yml': 'rules:\n  no_such_rule: { severity: error }\n',
  });
  await Promise.all([
    refused(grainline(folderWith({}), 'check'), 'no dbt_project.yml'),
    refused(grainline(broken, 'inventory'), /dbt_project\.yml:[34]:\d+: /),
    refused(grainline(unreadable, 'check'), /no model could be read\. models\/a\.sql:2:/),
    refused(grainline(misspelt, 'check'), /grainline\.yml:2:.*no_such_rule/),
  ]);
});

test('a snapshot does not make up for models that cannot be read', async () => {
  const snapshot = {
    'snapshots/history.sql': `{% snapshot history %}{{ config(unique_key='id') }}
      select 1 as id {% endsnapshot %}`,
  };
  const unreadable = folderWith({ ...BARE, ...snapshot, 'models/a.sql': 'select 1,\n(' });
  const misplaced = folderWith({ ...SHOP, 'dbt_project.yml': 'name: shop\nmodel-paths: {a: b}\n' });
  await Promise.all([
    refused(grainline(unreadable, 'check'), /no model could be read\. models\/a\.sql:2:/),
    refused(grainline(folderWith({ ...BARE, ...snapshot }), 'check'), 'no enabled SQL model'),
    refused(grainline(misplaced, 'check'), /dbt_project\.yml:2:\d+: model-paths must be a list/),
  ]);
});

test('the inventory names the broken files whose facts it lacks', async () => {
  const root = folderWith({
    ...BARE,
    'models/a.sql': `select * from {{ ref('shops') }}`,
    'models/a.yml': 'models:\n  - name: a\n   columns: [\n',
    'seeds/shops.csv': 'Shops in March,\nid,name\n1,North\n',
    'seeds/shops.yml': 'seeds: [{ name: shops, columns: [{ name: id, tests: [unique] }] }]',
  });
  const { code, err } = await grainline(root, 'inventory --format json');
  expect(code).toBe(0);
  expect(err).toMatch(/models\/a\.yml:3:\d+: Invalid YAML/);
  expect(err).toMatch(/seeds\/shops\.csv: The seed's first row must be its header.*"id"/);
});

test('a wrong flag is named', async () => {
  const root = folderWith(SHOP);
  await Promise.all([
    refused(grainline(root, 'check nowhere'), 'nowhere does not exist'),
    refused(grainline(root, 'check --format xml'), '--format'),
    refused(grainline(root, 'check --select nothing'), '--select'),
    refused(grainline(root, 'check --vars [1]'), '--vars must be a mapping'),
    refused(grainline(root, 'check --dialect klingon'), '--dialect: "klingon"'),
    refused(grainline(root, 'check --target staging'), 'staging'),
    refused(grainline(root, 'check --manifest missing.json'), 'missing.json'),
  ]);
});

test('a bad model, a huge one and a cycle cost only themselves', async () => {
  const root = folderWith({
    ...SHOP,
    'models/kept.sql': BUGGY,
    'models/bad.sql': 'select 1,\n(',
    'models/huge.sql': '',
    'models/ping.sql': `select * from {{ ref('pong') }}`,
    'models/pong.sql': `select * from {{ ref('ping') }}`,
  });
  fs.truncateSync(`${root}/models/huge.sql`, 17 * 2 ** 20);
  const [{ coverage, findings }, inventory] = await Promise.all([
    json<CheckReport>(root, 'check'),
    grainline(root, 'inventory'),
  ]);
  expect(coverage).toMatchObject({ models: 8, read: 4, unread: 4 });
  const gap = (name: string) => coverage.gaps.find(({ path }) => path === `models/${name}.sql`);
  expect(gap('bad')).toMatchObject({ status: 'unread', range: { start: { line: 2 } } });
  expect(gap('huge')?.reason).toContain('larger than 16 MB');
  expect(findings.map(({ rule }) => rule)).toContain(RULE);
  expect(inventory).toMatchObject({
    code: 0,
    out: expect.stringMatching(/Unread +its refs form a cycle/),
  });
});

test('markup and control characters in names and descriptions stay text', async () => {
  const name = "</script><!--<b id='x'>: #\u001B[2J\u202E";
  const description = `${name}\n</SCRIPT>\u2028&amp; $& \`x\``;
  const root = folderWith({
    ...BARE,
    'models/a.sql': `select 1 as "${name}", 2 as __proto__, 3 as "no"`,
    'models/a.yml': JSON.stringify({
      models: [{ name: 'a', description, columns: [{ name, description }] }],
    }),
  });
  const outcomes = await Promise.all([
    grainline(root, 'inventory'),
    grainline(root, ['trace', `a.${name}`]),
    grainline(root, 'trace a.wrong'),
    grainline(root, 'inventory --html --write contracts.yml'),
  ]);
  expect(outcomes.map(({ code }) => code)).toEqual([0, 0, 2, 0]);
  for (const { out, err } of outcomes) {
    expect(out + err).not.toContain('\u001B');
    expect(out + err).not.toContain('\u202E');
  }
  const page = outcomes[3].out;
  expect(page.match(/<\/script|<!--/gi)).toEqual(['<!--', '</script', '</script']);
  const [model] = page.split('\n').filter((line) => line.startsWith('{"model"'));
  expect(JSON.parse(model ?? '')).toMatchObject({ description });
  expect(load(read(root, 'contracts.yml'))).toMatchObject({
    contracts: [{ columns: [{ name }, { name: '__proto__' }, { name: 'no' }] }],
  });
});

test('the value of an environment variable appears nowhere', async () => {
  const value = 'value_from_the_environment';
  const root = folderWith({
    ...BARE,
    'models/a.sql': `select '{{ env_var("SHOP_TOKEN") }}' as token, 1 as {{ env_var("SHOP_TOKEN", "fallback") }}`,
    'models/a.yml': `models:\n  - name: a\n    description: "{{ env_var('SHOP_TOKEN') }}"\n`,
  });
  const commands = [
    'check --format json',
    'inventory --format json --html page.html',
    'render -s a',
  ];
  const outcomes = await Promise.all(
    commands.map((args) => grainline(root, args, { SHOP_TOKEN: value })),
  );
  expect(outcomes.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(outcomes[2]?.out).toContain('fallback');
  expect(JSON.stringify(outcomes) + read(root, 'page.html')).not.toContain(value);
});

test("a model's file in place of the project gets the selector that was meant", async () => {
  const root = folderWith(SHOP);
  const [part, whole] = await Promise.all([
    grainline(root, 'check models/orders.sql'),
    grainline(root, 'check models'),
  ]);
  expect(part.err).toContain('--select path:models/orders.sql');
  expect(whole.err).toBe('');
});
