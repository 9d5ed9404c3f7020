import { expect, test } from 'vitest';
import { shop } from './fixture';

const { project } = shop({
  'models/staging/stg_a.sql': "{{ config(tags=['nightly']) }} {{ source('raw', 'a') }}",
  'models/staging/stg_b.sql': "{{ ref('codes') }}",
  'models/staging_eu/eu.sql': '',
  'models/marts/joined.sql':
    "{{ config(materialized='table', meta={'pii': true}) }} {{ ref('stg_a') }} {{ ref('stg_b') }}",
  'models/marts/kpi_v1.sql': "{{ ref('joined') }}",
  'models/marts/kpi_v2.sql': '',
  'seeds/codes.csv': 'id',
  'dbt_packages/hub/dbt_project.yml': 'name: hub',
  'dbt_packages/hub/models/theirs.sql': '',
  'models/s.yml': `
sources: [{ name: raw, tags: [nightly], tables: [{ name: a }] }]
exposures: [{ name: board, depends_on: ["ref('stg_b')"] }]
models:
  - { name: kpi, latest_version: 1, access: public, group: finance, versions: [{ v: 1 }, { v: 2 }] }`,
  'selectors.yml': `selectors:
  - { name: short, definition: "tag:nightly" }
  - { name: loop, definition: { method: selector, value: loop } }
  - name: full
    definition:
      union:
        - { method: fqn, value: joined, parents: true, parents_depth: 1 }
        - intersection: [{ selector: short }, "resource_type:source"]
        - exclude: [stg_b, gone]`,
});

test.each([
  ['joined', 'joined'],
  ['+joined', 'codes joined raw.a stg_a stg_b'],
  ['1+joined+1', 'joined kpi.v1 stg_a stg_b'],
  ['stg_a+', 'joined kpi.v1 stg_a'],
  ['@stg_a', 'codes joined kpi.v1 raw.a stg_a stg_b'],
  ['stg_a eu', 'eu stg_a'],
  ['+joined,staging', 'stg_a stg_b'],
  ['shop.staging.*', 'stg_a stg_b'],
  ['*stg_?', 'stg_a stg_b'],
  ['kpi', 'kpi.v1 kpi.v2'],
  ['kpi.v2 kpi_v1', 'kpi.v1 kpi.v2'],
  ['models/staging', 'stg_a stg_b'],
  ['path:./models/staging*/', 'eu stg_a stg_b'],
  ['models/marts/joined.sql', 'joined'],
  ['eu.sql file:stg_*', 'eu stg_a stg_b'],
  ['tag:night*', 'raw.a stg_a'],
  ['source:raw+1', 'raw.a stg_a'],
  ['source:shop.raw.a', 'raw.a'],
  ['package:hub', 'theirs'],
  ['package:this,resource_type:seed', 'codes'],
  ['config.materialized:table', 'joined'],
  ['config.meta.pii:true', 'joined'],
  ['config.materialized:incremental', ''],
  ['+exposure:board', 'codes stg_b'],
  ['group:finance,access:public,version:prerelease', 'kpi.v2'],
  ['version:latest', 'kpi.v1'],
  ['selector:full', 'joined raw.a stg_a'],
])('%s selects %s', (selector, expected) => {
  const selected = project.select(selector);
  const ids = 'nodes' in selected ? [...selected.nodes] : [selected.error];
  const labels = ids.map((id) => project.node(id)?.label ?? id);
  expect(labels.sort().join(' ')).toBe(expected);
});

test.each([
  ['joined typo', '"typo" matches no enabled node'],
  ['tag:typo', '"tag:typo" matches no enabled node'],
  ['colour:red', 'Unknown selector method "colour"'],
  ['state:modified', 'needs the results of a dbt run'],
  ['resource_type:modle', 'Unknown resource_type'],
  ['@joined+', 'both @ and a trailing +'],
  ['joined,', 'not a valid selector'],
  [' ', 'empty'],
  ['selector:typo', 'no selector named "typo"'],
  ['selector:loop', 'refers to itself'],
])('%j is an error', (selector, error) => {
  expect(project.select(selector)).toEqual({ error: expect.stringContaining(error) });
});
