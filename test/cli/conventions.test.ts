import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import type { ConventionsReport } from '../../shared/src/conventions-report';
import type { CheckReport } from '../../shared/src/report';
import { folderWith, grainline, json, refused, write } from './run';

const CONFIG = `manifest_checks:
  - name: check_model_names
    model_name_pattern: ^stg_
  - name: check_macro_description_populated
    severity: warn
  - name: check_of_our_own
catalog_checks:
  - name: check_columns_are_all_documented
`;
const SHOP = {
  'dbt_project.yml': 'name: shop',
  'models/stg_orders.sql': 'select 1 as id',
  'models/orders.sql': "\nselect id from {{ ref('stg_orders') }}",
  'macros/money.sql': '{# Money. #}\n{% macro cents(x) %}{{ x }} * 100{% endmacro %}',
  'dbt-bouncer.yml': CONFIG,
};

const listed = ({ findings }: Pick<CheckReport, 'findings'>) =>
  findings.map((it) => `${it.severity} ${it.rule} ${it.model} ${it.path}:${it.range.start.line}`);
const BREACHES = [
  'warning check_macro_description_populated cents macros/money.sql:2',
  'error check_model_names orders models/orders.sql:2',
];

test('check reports breaches, fails on them, and lists what was not run', async () => {
  const root = folderWith(SHOP);
  const report = await json<CheckReport>(root, 'check');
  expect(listed(report)).toEqual(BREACHES);
  expect(report.checks.slice(-4).map(({ name, status }) => `${name} ${status}`)).toEqual([
    'check_model_names checked',
    'check_macro_description_populated checked',
    'check_of_our_own not_run',
    'check_columns_are_all_documented not_run',
  ]);
  const { code, out } = await grainline(root, 'check');
  expect(code).toBe(1);
  expect(out).toContain('Not run: check_of_our_own, check_columns_are_all_documented.');
});

test('conventions gives the outcome of each entry', async () => {
  const root = folderWith(SHOP);
  const report = await json<ConventionsReport>(root, 'conventions');
  expect(listed(report)).toEqual(BREACHES);
  expect(report.checks[0]).toMatchObject({
    code: 'MO038',
    passed: 1,
    failed: ['model.shop.orders'],
  });
  const { code, out } = await grainline(root, 'conventions');
  expect(code).toBe(1);
  expect(out).toMatch(/check_model_names +failed +1 passed, 1 failed/);
  expect(out).toMatch(/check_columns_are_all_documented +not run +.*catalog\.json/);
  expect((await grainline(root, 'conventions --select stg_orders')).code).toBe(0);
});

test('a selection takes in the tests of its models', async () => {
  const tested = (name: string) =>
    `  - { name: ${name}, columns: [{ name: id, tests: [unique] }] }`;
  const root = folderWith({
    ...SHOP,
    'models/schema.yml': ['models:', tested('orders'), tested('stg_orders')].join('\n'),
    'dbt-bouncer.yml': 'manifest_checks: [{ name: check_test_has_where_config }]',
  });
  expect(listed(await json(root, 'conventions --select orders'))).toEqual([
    'error check_test_has_where_config unique_orders_id models/schema.yml:2',
  ]);
});

test('a flag names the configuration before the environment does', async () => {
  const only = (pattern: string) =>
    `manifest_checks: [{ code: MO038, model_name_pattern: "${pattern}" }]`;
  const root = folderWith({ ...SHOP, 'loose.yml': only('.'), 'strict.yml': only('x') });
  const env = { DBT_BOUNCER_CONFIG_FILE: 'loose.yml' };
  expect((await grainline(root, 'conventions', env)).code).toBe(0);
  expect((await grainline(root, 'conventions --config-file strict.yml', env)).code).toBe(1);
  await refused(grainline(root, 'conventions --config-file gone.yml'), /gone.yml: .*not exist/);
});

test('a mistake in the configuration exits 2, and check still gives its report', async () => {
  const root = folderWith({ ...SHOP, 'dbt-bouncer.yml': CONFIG.replace('severity', 'level') });
  await refused(grainline(root, 'conventions'), /dbt-bouncer.yml:5:5: Unknown key "level"/);
  const { code, out, err } = await grainline(root, 'check');
  expect([code, out.includes('check_model_names'), err.includes(':5:5')]).toEqual([2, true, true]);
});

test('with no configuration, conventions says where it looked', async () => {
  const root = folderWith({ 'dbt_project.yml': 'name: shop', 'models/a.sql': 'select 1 as id' });
  await refused(grainline(root, 'conventions'), /no dbt-bouncer configuration/);
  write(root, 'dbt-bouncer.yml', '');
  await refused(grainline(root, 'conventions'), 'dbt-bouncer.yml lists no checks');
});

test("a baseline is held to today's configuration", async () => {
  const inFolder = (folder: string, files: Record<string, string>) =>
    Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text] as const);
  const root = folderWith(
    Object.fromEntries([
      ...inFolder('old', { ...SHOP, 'dbt-bouncer.yml': '' }),
      ...inFolder('new', { ...SHOP, 'models/extra.sql': 'select 1 as id' }),
    ]),
  );
  expect(listed(await json<CheckReport>(root, 'check new --baseline old'))).toEqual([
    'error check_model_names extra models/extra.sql:1',
  ]);
});

test("a git baseline is given today's artifacts, for the columns and code that it had", async () => {
  const root = folderWith({ ...SHOP, '.gitignore': 'dbt-bouncer.yml' });
  const git = ['-C', root, '-c', 'user.name=A', '-c', 'user.email=a@example.com'];
  for (const words of ['init -q', 'add -A', 'commit -qm First'])
    execFileSync('git', [...git, ...words.split(' ')]);
  const ids = ['model.shop.orders', 'model.shop.stg_orders'];
  const nodes = { [ids[0]]: { columns: { id: {}, tax: {} } }, [ids[1]]: { columns: { id: {} } } };
  const results = ids.map((id) => ({ unique_id: id, execution_time: 9 }));
  const config = `dbt_artifacts_dir: built
manifest_checks: [{ code: MO022 }]
catalog_checks: [{ code: CA009, column_name_pattern: x }]
run_results_checks: [{ code: RR001, max_execution_time_seconds: 1 }]`;
  write(root, 'dbt-bouncer.yml', config);
  write(root, 'models/orders.sql', 'select 2 as id,\n 3 as tax');
  write(root, 'built/catalog.json', JSON.stringify({ nodes }));
  write(root, 'built/run_results.json', JSON.stringify({ results }));
  expect(listed(await json<CheckReport>(root, 'check --baseline HEAD'))).toEqual([
    'error check_run_results_max_execution_time orders models/orders.sql:1',
    'error check_column_names orders models/orders.sql:2',
  ]);
});

test('a package of macros alone is checked, and a macro can be waived', async () => {
  const files = Object.entries(SHOP).filter(([name]) => !name.startsWith('models/'));
  const root = folderWith(Object.fromEntries(files));
  expect(listed(await json(root, 'conventions'))).toEqual([BREACHES[0]]);
  const waiver = '{ rule: check_macro_description_populated, model: cents, reason: Plain. }';
  write(root, 'grainline.yml', `waivers: [${waiver}]`);
  expect(listed(await json(root, 'conventions'))).toEqual([]);
});

test('what a source lacks is said once, and each of its tables fails', async () => {
  const root = folderWith({
    ...SHOP,
    'models/app.yml': 'sources: [{ name: app, tables: [{ name: a }, { name: b }] }]',
    'dbt-bouncer.yml': 'manifest_checks: [{ name: check_source_loader_populated }]',
  });
  const { findings, checks } = await json<ConventionsReport>(root, 'conventions');
  expect([findings.length, checks[0].failed.length]).toEqual([1, 2]);
});

test.each([
  [{}, /conventions +dbt-bouncer.yml +default/],
  [{ 'grainline.yml': 'conventions: false' }, /conventions +off +grainline.yml:1/],
  [{ 'grainline.yml': 'conventions: ci.yml', 'ci.yml': CONFIG }, /conventions +ci.yml +grainline/],
])('config says which configuration is in force: %j', async (files, row) => {
  expect((await grainline(folderWith({ ...SHOP, ...files }), 'config')).out).toMatch(row);
});

test('onboard points to the conventions', async () => {
  const { out } = await grainline(folderWith(SHOP), 'onboard');
  expect(out).toMatch(/grainline conventions +the checks of dbt-bouncer.yml/);
});

test("an entry's description cannot start a command of GitHub's", async () => {
  const config = CONFIG.replace('^stg_', '^stg_\n    description: "Name it\\n::error::well"');
  const root = folderWith({ ...SHOP, 'dbt-bouncer.yml': config });
  const { out } = await grainline(root, 'check --format github');
  expect(out).toContain('%0Adbt-bouncer.yml:2: Name it ::error::well\n');
});

test.each([
  [{ 'models/orders.sql': 'select 1 as id -- noqa: GRAINLINE_CHECK_MODEL_NAMES' }],
  [{ 'grainline.yml': 'rules: { check_model_names: { severity: "off" } }' }],
  [{ 'grainline.yml': 'waivers: [{ rule: check_model_names, model: orders, reason: Old. }]' }],
])('%j silences a breach', async (files) => {
  expect(listed(await json(folderWith({ ...SHOP, ...files }), 'check'))).toEqual([BREACHES[0]]);
});

test('SARIF describes a check as it does a rule, and explain knows its code', async () => {
  const root = folderWith(SHOP);
  const { out } = await grainline(root, 'check --format sarif');
  const { results, tool } = (JSON.parse(out) as SarifLog).runs[0];
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex]?.id)).toEqual([
    'check_macro_description_populated',
    'check_model_names',
  ]);
  expect((await grainline(root, 'explain MO013')).out).toContain('max_number_of_lines=100');
});

interface SarifLog {
  runs: [{ results: { ruleIndex: number }[]; tool: { driver: { rules: { id: string }[] } } }];
}
