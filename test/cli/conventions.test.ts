import { expect, test } from 'vitest';
import type { ConventionsReport } from '../../shared/src/conventions-report';
import type { CheckReport } from '../../shared/src/report';
import { folderWith, grainline, json, refused } from './run';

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
