import { describe, expect, it } from 'vitest';
import { testsReport, testsText } from '../../server/src/cli/reading/tests';
import { applied } from '../../server/src/text/edit';
import { addTest } from '../../server/src/workspace/test-gaps/add-test';
import { projectWith, ROOT } from '../support/project';

type Files = Readonly<Record<string, string>>;

const SOURCES = `sources:
  - name: raw
    tables:
      - name: regions
      - name: visits
`;
const UTILS = { 'packages.yml': 'packages: [{ package: dbt-labs/dbt_utils, version: 1.3.0 }]' };
const lookup = (parent = `{{ source('raw', 'regions') }}`, on = 'r.code = c.country') =>
  `select count(*) as n from {{ ref('customers') }} as c left join ${parent} as r on ${on}`;

function report(files: Files) {
  const { analysis } = projectWith({ 'models/sources.yml': SOURCES, ...files }, { rules: [] });
  return testsReport({ analysis, nodes: analysis.checked() });
}

function proposed(sql: string, files: Files = {}): string[] {
  const { tests } = report({ 'models/example.sql': sql, ...files });
  return tests.map(({ model, columns }) => `${model}(${columns.join()})`);
}

describe('test gaps', () => {
  it.each([
    [`select * from {{ ref('orders') }}`, ['example(order_id)']],
    [`select * from {{ ref('stock') }}`, ['example(product_id,warehouse)']],
    [`select status, count(*) as n from {{ ref('orders') }} group by 1`, []],
    [`select distinct status, coupon from {{ ref('orders') }}`, []],
    [`select id from {{ source('raw', 'visits') }}`, ['example(id)']],
    [
      `{{ config(materialized='incremental', incremental_strategy='append') }}
      select status from {{ ref('orders') }} group by 1`,
      ['example(status)'],
    ],
    [
      `{{ config(materialized='incremental', incremental_strategy='merge', unique_key='seen_on') }}
      select * from {{ ref('events') }}`,
      ['example(seen_on)'],
    ],
    [lookup(), ['raw.regions(code)']],
    [lookup(`(select iso as code from {{ source('raw', 'regions') }})`), ['raw.regions(iso)']],
    [lookup(undefined, 'r.a = c.country and r.b = c.referrer_id'), ['raw.regions(a,b)']],
    [lookup(undefined, `r.region_id = 'eu'`), []],
    [lookup(`(select distinct code from {{ source('raw', 'regions') }})`), []],
    [lookup(`(select * from {{ source('raw', 'regions') }} where is_current)`), []],
    [lookup(undefined, 'r.code = c.country and r.since < c.signed_up_on'), []],
    [lookup(`{{ ref('products') }}`, 'r.product_id = c.referrer_id'), []],
    [lookup(`{{ ref('stock') }}`, 'r.product_id = c.referrer_id'), []],
    [lookup(`{{ ref('events') }}`, 'r.customer_id = c.customer_id'), []],
  ])('%s', (sql, tests) => {
    expect(proposed(sql)).toEqual(tests);
  });

  it('takes an id for the grain only if it names the whole entity', () => {
    const sql = `select item_id from {{ source('raw', 'visits') }}`;
    const files = { 'models/shop__items.sql': sql, 'models/shop__order_items.sql': sql };
    expect(proposed('select 1 as n', files)).toEqual(['shop__items(item_id)']);
  });

  it('proposes nothing for a tested grain', () => {
    const yml = 'models: [{ name: example, columns: [{ name: order_id, tests: [unique] }] }]';
    expect(proposed(`select * from {{ ref('orders') }}`, { 'models/a.yml': yml })).toEqual([]);
  });

  it('merges the gaps that one test closes, and ranks by reach', () => {
    const found = report({
      'models/alone.sql': `select * from {{ ref('orders') }}`,
      'models/first.sql': lookup(),
      'models/second.sql': lookup(),
      'models/child.sql': `select * from {{ ref('first') }}`,
      'models/vague.sql': `select * from {{ ref('events') }}`,
    });
    expect(
      found.tests.map(({ model, reach, exposed }) => [model, reach.models, exposed.length]),
    ).toEqual([
      ['raw.regions', 3, 2],
      ['alone', 1, 1],
    ]);
    expect(found.unknownGrain).toEqual(['vague']);
    expect(testsText(found).at(-1)).toBe('2 missing tests for 5 models.');
  });
});

describe('adding a test', () => {
  function added(yml: string | undefined, columns = ['id'], files: Files = {}, name = 'example') {
    const { analysis, node } = projectWith({
      'models/example.sql': 'select 1 as id, 2 as day, 3 as "on", 4 as "Full Name"',
      'models/other.sql': 'select 1 as id',
      ...(yml !== undefined && { 'models/schema.yml': yml }),
      ...files,
    });
    const result = addTest({ tested: node(name), columns }, analysis);
    if (!result) return undefined;
    const text = applied(analysis.lines(result.file).text, [result.edit]);
    return result.file === `${ROOT}/models/schema.yml` ? text : `${result.file}\n${text}`;
  }

  /** What stands between « and » is the insertion. */
  function check(marked: string, ...rest: [string[]?, Files?, string?]) {
    expect(added(marked.replace(/«[^»]*»/, ''), ...rest)).toBe(marked.replace(/[«»]/g, ''));
  }
  const MODEL = 'models:\n  - name: example';
  const COLUMN = `${MODEL}\n    columns:\n      - name: id`;

  it.each([
    `${COLUMN}\n        tests:\n          - not_null # why«\n          - unique»\n\n      # next\n      - name: day\n`,
    `${COLUMN}\n        data_tests: [not_null«, unique»] # why\n`,
    `${COLUMN}\n        data_tests: [«unique»]\n`,
    `${COLUMN}\n        tests: # none yet«\n          - unique»\n      - name: day\n`,
    `${COLUMN}\n        description: |\n          Two\n\n          lines«\n        data_tests:\n          - unique»\n\n  - name: other\n`,
    `${COLUMN}«\n        tests: [unique]»\n      - name: day\n        tests: [not_null]`,
    `${MODEL}\n    columns:\n      - { name: ID«, data_tests: [unique]» }\n`,
    `${MODEL}\n    columns:\n      - name: day«\n      - name: id\n        data_tests:\n          - unique»\n`,
    `${MODEL}\n    description:«\n    columns:\n      - name: id\n        data_tests:\n          - unique»\n# end\n`,
    'models:\n- name: example«\n  columns:\n  - name: id\n    data_tests:\n    - unique»\n',
    'models:\n    -   name: example«\n        columns:\n            -   name: id\n                data_tests:\n                    -   unique»\n',
    'models:\r\n  - name: other«\r\n  - name: example\r\n    columns:\r\n      - name: id\r\n        data_tests:\r\n          - unique»\r\n',
    'models: [{ name: example«, columns: [{ name: id, data_tests: [unique] }]» }]',
  ])('%j', (marked) => {
    check(marked);
  });

  it('goes around a list that another column shares', () => {
    check(`${COLUMN}
        tests: &usual [not_null]
      - { name: day, tests: *usual }«
    tests:
      - unique:
          arguments:
            column_name: id»
`);
  });

  it('does not replace columns that a merge brings in', () => {
    check(`base: &base
  columns: [{ name: day, description: kept }]
${MODEL}
    <<: *base«
    data_tests:
      - unique:
          arguments:
            column_name: id»
`);
  });

  it('offers nothing where every way leads through a shared anchor', () => {
    const yml = 'models:\n  - &all { name: example }\n  - { <<: *all, name: other }\n';
    expect(added(yml)).toBeUndefined();
  });

  it('does not repeat a test that proves less', () => {
    expect(added(`${COLUMN}\n        tests: [{ unique: { error_if: '>9' } }]`)).toBeUndefined();
  });

  it("adds to a source's table", () => {
    const table =
      '\n        columns:\n          - name: id\n            data_tests:\n              - unique';
    check(SOURCES.replace('regions', `regions«${table}»`), ['id'], {}, 'regions');
  });

  it('quotes a name for YAML and for SQL', () => {
    expect(added(MODEL, ['on'])).toContain('- name: "on"\n        quote: true');
    expect(added(MODEL, ['id', 'Full Name'], UTILS)).toContain('[id, "\\"Full Name\\""]');
  });

  it('makes a file when there is none, unless a broken one may describe the model', () => {
    expect(added(undefined)).toBe(
      `${ROOT}/models/example.yml\nversion: 2\n${COLUMN}\n        data_tests:\n          - unique\n`,
    );
    expect(added('models: [')).toBeUndefined();
  });

  it('tests a combination only with a package, in the form that the project uses', () => {
    const test = '\n    data_tests:\n      - dbt_utils.unique_combination_of_columns:\n          ';
    const key = ['id', 'day'];
    expect(added(MODEL, key)).toBeUndefined();
    check(`${MODEL}«${test}arguments:\n            combination_of_columns: [id, day]»`, key, UTILS);
    const older = { ...UTILS, 'seeds/properties.yml': '' };
    check(`${MODEL}«${test}combination_of_columns: [id, day]»`, key, older);
  });
});
