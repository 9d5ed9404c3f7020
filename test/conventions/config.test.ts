import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { tomlSpan } from '../../server/src/conventions/config/toml-positions';
import { runCheck, runConventions } from './run';

const SHOP = {
  'models/staging/stg_orders.sql': `{{ config(tags=['raw']) }} select * from {{ source('app', 'orders') }}`,
  'models/marts/orders.sql': `{{ config(materialized='table') }} select * from {{ ref('stg_orders') }}`,
  'models/marts/finance/revenue.sql': `select * from {{ ref('orders') }}`,
  'models/marts/forecast.py': `def model(dbt, session):\n    return dbt.ref('orders')`,
  'models/other.sql': 'select 1 as one',
  'models/sources.yml': 'sources: [{ name: app, tables: [{ name: orders }] }]',
};
/** Every model fails it, so the failures are the models that it was run on. */
const ALWAYS = { name: 'check_model_names', model_name_pattern: '^zzz' };
const ENTRY = '  - name: check_model_names\n    model_name_pattern: ^stg_\n';
const YAML = `manifest_checks:\n${ENTRY}`;

const withConfig = (text: string, file = 'dbt-bouncer.yml') =>
  runConventions({ ...SHOP, [file]: text });

describe('which resources a check concerns', () => {
  test.each([
    [{}, 'forecast orders other revenue stg_orders'],
    [{ include: '^models/marts' }, 'forecast orders revenue'],
    [{ include: 'marts' }, ''],
    [{ include: ['models/staging', '.*finance'] }, 'revenue stg_orders'],
    [{ include: [], exclude: [] }, 'forecast orders other revenue stg_orders'],
    [{ include: 'models/marts', exclude: '(?i).*FINANCE' }, 'forecast orders'],
    [{ materialization: 'view' }, 'other revenue stg_orders'],
    [{ language: 'python' }, 'forecast'],
    [{ selector: 'tag:raw' }, 'stg_orders'],
    [{ selector: 'stg_* other' }, 'other stg_orders'],
    [{ selector: 'marts' }, ''],
    [{ selector: '+revenue' }, 'orders revenue stg_orders'],
    [{ selector: '1+revenue' }, 'orders revenue'],
    [{ selector: 'stg_orders+1' }, 'orders stg_orders'],
    [{ selector: '@revenue' }, 'orders revenue stg_orders'],
    [{ selector: 'path:models/marts,config.materialized:view' }, 'revenue'],
    [{ selector: 'path:models/*/finance' }, 'revenue'],
    [{ selector: 'fqn:shop.marts.*' }, 'forecast orders revenue'],
    [{ selector: 'package:elsewhere' }, ''],
  ])('%j', async (filter, expected) => {
    const { failed } = await runCheck(SHOP, { ...ALWAYS, ...filter });
    expect(failed.sort().join(' ')).toBe(expected);
  });

  test.each([
    ['its name', 'meta: { dbt-bouncer: { skip_checks: [check_model_names], reason: old } }', []],
    ['its code', 'config: { meta: { dbt-bouncer: { skip_checks: [MO038] } } }', []],
    ['another check', 'meta: { dbt-bouncer: { skip_checks: [MO001] } }', ['other']],
  ])('a model that skips %s', async (_, meta, expected) => {
    const files = { ...SHOP, 'models/other.yml': `models:\n  - name: other\n    ${meta}` };
    expect((await runCheck(files, { ...ALWAYS, selector: 'other' })).failed).toEqual(expected);
  });

  test('only the root package, or the one that is named', async () => {
    const files = {
      ...SHOP,
      'packages.yml': 'packages: [{ local: lib }]',
      'lib/dbt_project.yml': 'name: lib',
      'lib/models/shared.sql': 'select 1 as one',
    };
    const failed = async (config: string) =>
      (await runConventions({ ...files, 'dbt-bouncer.yml': config })).failed;
    expect(await failed(YAML)).not.toContain('shared');
    expect(await failed(`package_name: lib\ninclude: ^models\n${YAML}`)).toEqual(['shared']);
  });
});

describe('what an entry inherits', () => {
  test("its own filter replaces the top level's, but the top level's severity wins", async () => {
    const { findings } = await withConfig(
      `include: models/other\nseverity: warn\n${YAML}${ENTRY}    include: .*revenue\n    severity: error`,
    );
    expect(findings.map(({ node, severity }) => `${node.name} ${severity}`).sort()).toEqual([
      'other warning',
      'revenue warning',
    ]);
  });

  test('a code is reported under the name, and points back at its entry', async () => {
    const { findings } = await withConfig(
      'manifest_checks:\n  - code: MO038\n    model_name_pattern: ^(?!other)\n    description: Say what it holds.',
    );
    expect(findings).toMatchObject([
      {
        rule: 'check_model_names',
        severity: 'error',
        related: [{ message: 'Say what it holds.', place: { file: '/project/dbt-bouncer.yml' } }],
      },
    ]);
  });
});

describe('what dbt-bouncer takes is taken', () => {
  test.each([
    ['- name: check_model_description_contains_regex_pattern\n  regexp_pattern: x', 5],
    ['- { code: MO013, max_number_of_lines: "1", include: null, description: null }', 1],
    ['- { code: MO058, require_explicit_alias: "true", alias_pattern: null }', 5],
    ['- &one { code: MO021, include: [models/other] }\n- { <<: *one, code: MO051 }', 2],
  ])('%j', async (entries, count) => {
    const { faults, failed } = await withConfig(`manifest_checks:\n${entries}\ncatalog_checks:`);
    expect([faults, failed.length]).toEqual([[], count]);
  });
});

describe('where the configuration is', () => {
  const TOML = '[[manifest_checks]]\nname = "check_model_names"\nmodel_name_pattern = "^(?!other)"';
  const PYPROJECT = TOML.replace('[[', '[project]\nname = "x"\n[[tool.dbt-bouncer.');
  const ONLY_OTHER = YAML.replace('^stg_', '^(?!other)');

  test.each([
    [{ 'dbt-bouncer.yaml': ONLY_OTHER }, ['other']],
    [{ 'dbt-bouncer.toml': TOML }, ['other']],
    [{ 'pyproject.toml': PYPROJECT }, ['other']],
    [{ 'pyproject.toml': '[project\nbroken' }, []],
    [{ 'dbt-bouncer.yml': ONLY_OTHER, 'dbt-bouncer.toml': 'broken' }, ['other']],
    [{ '../dbt-bouncer.yml': `dbt_artifacts_dir: project/target\n${ONLY_OTHER}` }, ['other']],
    [{ '../pyproject.toml': PYPROJECT }, ['other']],
    [{ '../pyproject.toml': PYPROJECT, '.git/HEAD': 'ref: refs/heads/main' }, []],
    [
      {
        '../dbt-bouncer.yml': `dbt_artifacts_dir: second/target\n${ONLY_OTHER}`,
        '../second/dbt_project.yml': 'name: second',
      },
      [],
    ],
    [{ 'dbt-bouncer.yml': YAML, 'grainline.yml': 'conventions: false' }, []],
    [{ 'ci/checks.toml': TOML, 'grainline.yml': 'conventions: ci/checks.toml' }, ['other']],
  ])('%j', async (files, expected) => {
    expect(await runConventions({ ...SHOP, ...files })).toMatchObject({
      failed: expected,
      faults: [],
    });
  });
});

describe('a mistake is named with its line, and nothing counts as passed', () => {
  test.each([
    [YAML.replace('pattern', 'patern'), /^dbt-bouncer.yml:3: Unknown key "model_name_patern"/],
    [YAML.replace('^stg_', '"("'), /^dbt-bouncer.yml:3: .*not a valid regular expression/],
    [`${YAML}    severity: fatal`, /^dbt-bouncer.yml:4: Invalid severity/],
    [`${YAML}    selector: state:modified`, /^dbt-bouncer.yml:4: .*"state:" is not one of/],
    [`exclud: x\n${YAML}`, /^dbt-bouncer.yml:1: Unknown key "exclud"/],
    [`catalog_checks:\n${ENTRY}`, /^dbt-bouncer.yml:2: .* belongs under manifest_checks/],
    ['manifest_checks:\n  - include: x', /^dbt-bouncer.yml:2: An entry needs a name/],
    ['manifest_checks:\n  - [\n', /^dbt-bouncer.yml:2: Invalid YAML/],
  ])('%j', async (config, fault) => {
    const { faults, passed, failed } = await withConfig(config);
    expect(faults).toContainEqual(expect.stringMatching(fault));
    expect({ passed, failed }).toEqual({ passed: 0, failed: [] });
  });

  test.each([
    ['# 🧾\n[[manifest_checks]]\nname = "check_model_has_exposure"\nx = 1', ':4: Unknown key "x"'],
    ['manifest_checks = [\n  { code = "MO030" },\n  { code = "MO030", x = 1 },\n]', ':3: Unknown'],
    ['severity = "warn"\n\ninclude = \n', ':3: Invalid TOML'],
  ])('%j', async (config, fault) => {
    const { faults } = await withConfig(config, 'dbt-bouncer.toml');
    expect(faults).toEqual([expect.stringContaining(`dbt-bouncer.toml${fault}`)]);
  });

  test.each([
    ['rules: { check_model_namez: { severity: info } }', [/^grainline.yml:1: .*check_model_names/]],
    ['\nwaivers: [{ rule: check_it, model: other, reason: Old. }]', [/^grainline.yml:2: Unknown/]],
    ['rules: { check_model_alias: { severity: info } }', []],
  ])('%j', async (settings, expected) => {
    const files = { ...SHOP, 'dbt-bouncer.yml': YAML, 'grainline.yml': settings };
    const { faults } = await runConventions(files);
    expect(faults).toEqual(expected.map((each): unknown => expect.stringMatching(each)));
  });

  test('one bad entry leaves the others running', async () => {
    const { classes } = await withConfig(`${YAML}    x: 1\n${ENTRY}`);
    expect(classes.map(({ status }) => status)).toEqual(['not_run', 'checked']);
  });
});

describe('what was not run', () => {
  test.each([
    ['', 'check_model_namez', /does not know this check.*check_model_names/],
    ['custom_checks_dir: checks\n', 'check_our_own', /custom checks are Python/],
  ])('%j %s', async (top, name, reason) => {
    const { classes, faults } = await withConfig(`${top}manifest_checks: [{ name: ${name} }]`);
    expect(faults).toEqual([]);
    expect(classes).toEqual([{ name, status: 'not_run', reason: expect.stringMatching(reason) }]);
  });

  test('a model whose materialization is not known is not taken for a view', async () => {
    const files = { 'models/a.sql': '{{ config(materialized=absent.choose()) }} select 1 as one' };
    expect(await runCheck(files, { ...ALWAYS, materialization: 'view' })).toMatchObject({
      failed: [],
      notRun: [expect.stringContaining('materialized')],
    });
  });

  test('a check that concerns no resource is not said to have passed', async () => {
    const { classes } = await runCheck(SHOP, { ...ALWAYS, include: 'nowhere' });
    expect(classes).toMatchObject([{ status: 'not_applicable' }]);
  });
});

test('each text in a TOML document is found at its path', () => {
  const key = fc.constantFrom('a', 'b-c', 'd e', 'f.g');
  const { table } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, fc.constant('?'), tie('table'), fc.array(tie('value'))),
    table: fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  }));
  const check = (given: unknown) => {
    const paths: (string | number)[][] = [];
    const numbered = (value: unknown, path: (string | number)[]): unknown => {
      if (typeof value === 'string') return `#[${paths.push(path)}],`;
      if (Array.isArray(value)) return value.map((each, at) => numbered(each, [...path, at]));
      const entries = Object.entries(value as object);
      return Object.fromEntries(entries.map(([at, each]) => [at, numbered(each, [...path, at])]));
    };
    const text = stringify(numbered(given, []));
    for (const [index, path] of paths.entries()) {
      const span = tomlSpan(text, path, 'value');
      expect(text.slice(span?.start, span?.end)).toBe(`"#[${index + 1}],"`);
    }
  };
  fc.assert(fc.property(table, check), { seed: 1, numRuns: 200 });
});
