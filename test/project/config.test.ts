import { expect, test } from 'vitest';
import { shop } from './fixture';

test('the project file, YAML and SQL apply in that order, each key by its own rule', () => {
  const { project, config, written } = shop({
    'dbt_project.yml': `name: shop
models:
  +tags: all
  shop:
    materialized: table
    +meta: { owner: a, tier: 1 }
    +pre-hook: "grant {{ this }}"
    +grants: { select: [a], insert: [a] }
    marts:
      +schema: marts
      +alias: weakest
      empty_folder:
    other: { +tags: other }`,
    'models/marts/s.yml':
      'models: [{ name: a, config: { alias: middle, tags: [yaml], meta: { owner: b } } }]',
    'models/marts/a.sql':
      "{{ config(materialized='incremental', pre_hook='x', grants={'+select': 'b', 'insert': 'b'}) }}",
  });
  expect(config('a')).toEqual({
    materialized: 'incremental',
    tags: ['all', 'yaml'],
    meta: { owner: 'b', tier: 1 },
    pre_hook: ['grant {{ this }}', 'x'],
    grants: { select: ['a', 'b'], insert: ['b'] },
    schema: 'marts',
    alias: 'middle',
  });
  const at = (key: string) => written(project.configAt('model.shop.a', key));
  expect([at('schema'), at('alias'), at('materialized')]).toEqual(['marts', 'middle', undefined]);
});

test("the root project's config beats a package's own SQL", () => {
  const { config } = shop({
    'dbt_project.yml': 'name: shop\nmodels: { hub: { +materialized: table } }',
    'dbt_packages/hub/dbt_project.yml': 'name: hub\nmodels: { hub: { +schema: hub } }',
    'dbt_packages/hub/models/a.sql': "{{ config(materialized='ephemeral') }}",
  });
  expect(config('a')).toEqual({ materialized: 'table', schema: 'hub' });
});

test('vars: the command line, the root for a package, the root, then the package', () => {
  const reads = "{{ var('a') }} {{ var('b') }} {{ var('c') }} {{ var('d') }} {{ var('e', 'no') }}";
  const { sql } = shop(
    {
      'dbt_project.yml':
        'name: shop\nvars: { a: root, b: root, c: root, hub: { a: scoped, b: scoped }, shop: { e: x } }',
      'dbt_packages/hub/dbt_project.yml': 'name: hub\nvars: { c: own, hub: { d: own } }',
      'dbt_packages/hub/models/m.sql': reads,
    },
    { vars: { a: 'flag' } },
  );
  expect(sql('m')).toBe('flag scoped root own no');
});

test('dbt_project.yml sees only the vars of the command line', () => {
  const files = {
    'dbt_project.yml': `name: shop\nvars: { s: declared }\nmodels: { +schema: "{{ var('s', 'default') }}" }`,
    'models/a.sql': '',
  };
  expect(shop(files).config('a').schema).toBe('default');
  expect(shop(files, { vars: { s: 'flag' } }).config('a').schema).toBe('flag');
});

test('a value that cannot be rendered is left out', () => {
  const { config } = shop({
    'models/s.yml': `sources: [{ name: raw, schema: "{{ var('unset') }}", tables: [{ name: t }] }]`,
  });
  expect(config('raw.t')).toEqual({ identifier: 't' });
});

test('dispatch follows the search order', () => {
  const { sql } = shop({
    'dbt_project.yml':
      'name: shop\ndispatch: [{ macro_namespace: hub, search_order: [shop, hub] }]',
    'dbt_packages/hub/dbt_project.yml': 'name: hub',
    'dbt_packages/hub/macros/m.sql': '{% macro default__f() %}theirs{% endmacro %}',
    'macros/m.sql': '{% macro default__f() %}ours{% endmacro %}',
    'models/a.sql': "{{ adapter.dispatch('f', 'hub')() }}",
  });
  expect(sql('a')).toBe('ours');
});

test.each([
  ['snowflake', '', 'merge'],
  ['bigquery', '', 'merge'],
  ['databricks', '', 'merge'],
  ['duckdb', '', 'delete+insert'],
  ['postgres', '', 'append'],
  ['redshift', "unique_key='id'", 'delete+insert'],
  ['spark', "unique_key='id'", 'append'],
  ['trino', "unique_key='id'", 'append'],
  ['athena', '', 'append'],
  ['athena', "partitioned_by=['day']", 'insert_overwrite'],
  ['trino', "incremental_strategy='merge'", 'merge'],
])('on %s, an incremental model with (%s) uses %s', (dialect, more, strategy) => {
  const { project } = shop(
    { 'models/a.sql': `{{ config(materialized='incremental', ${more}) }}`, 'models/b.sql': '' },
    { dialect },
  );
  expect(project.incrementalStrategy('model.shop.a')).toBe(strategy);
  expect(project.incrementalStrategy('model.shop.b')).toBeUndefined();
});
