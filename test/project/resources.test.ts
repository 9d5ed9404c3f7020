import { describe, expect, test } from 'vitest';
import type { Place } from '../../server/src/text/span';
import type { YamlPath } from '../../server/src/project/node';
import { RESOURCE_KINDS } from '../../server/src/project/resources/resource';
import { shop, type Texts } from './fixture';

const FILES: Texts = {
  'dbt_project.yml': `name: shop
on-run-end: ["{{ audit() }}"]
models:
  shop: { +meta: { a: 1 }, +materialized: view, marts: { +post-hook: "{{ grant(this) }}", +schema: marts } }
sources: { shop: { +tags: [lost], +freshness: { warn_after: { count: 9, period: day } } } }
data_tests: { shop: { +tags: [t] } }`,
  'macros/m.sql': `{% macro grant(r) %}{{ audit() }}{% do r.render() %}{{ dbt_utils.star(r) }}{{ log(r) }}{% endmacro -%}

{% macro audit() %}{% if false %}{{ run_query('x') }}{% endif %}{% endmacro %}
{% macro cents(x) %}{{ return(adapter.dispatch('cents', 'shop')(x)) }}{% endmacro %}
{% macro default__cents(x) %}{{ x }}{% endmacro %}
{% materialization odd, adapter='duckdb' %}{{ audit() }}{% endmaterialization %}`,
  'macros/m.yml': `macros: [{ name: cents, arguments: [{ name: x, description: "{{ doc('d') }}" }] }]`,
  'tests/generic/soft.sql': `{% test soft(model, column_name, other, n) %}{{ config(severity='warn') }}{{ ref(other) }}{% endtest %}`,
  'tests/sub/one.sql': "{{ config(tags=['x']) }} select {{ cents(1) }} from {{ ref('base') }}",
  'tests/gone.sql': "{{ ref('old') }}",
  'tests/t.yml': 'data_tests: [{ name: one, description: Single }]',
  'analyses/an.sql': "{{ ref('kpi', v=1) }}",
  'models/d.md': '{% docs d %}\nDoc text\n{% enddocs %}',
  'models/base.sql':
    "\nselect {{ cents(1) }} from {{ source('raw', 'a') }} {% if is_incremental() %}{{ audit() }}{% endif %}\n",
  'models/old.sql': '{{ config(enabled=false) }}',
  'models/marts/kpi_v1.sql': "select * from {{ ref('base') }}",
  'models/marts/kpi.sql': `{{ config(pre_hook="{{ ref('s') }}", alias='k') }}{{ dbt_utils.star(this) }}`,
  'models/py.py': "def model(dbt, session):\n    return dbt.ref('base')\n",
  'seeds/s.csv': 'a\n1\n',
  'snapshots/sn.sql':
    "{% snapshot sn %}{{ config(target_schema='snaps') }}{{ ref('base') }}{% endsnapshot %}",
  'models/p.yml': `models:
  - { name: old, columns: [{ name: a, tests: [unique] }] }
  - name: base
    description: "{{ doc('d') }}"
    meta: { b: 2 }
    contract: { enforced: true }
    constraints: [{ type: foreign_key, columns: [a], to: "ref('s')" }]
    data_tests: [{ test_name: not_null, name: mine, column_name: a }]
    columns:
      - name: a
        quote: true
        tags: [c1]
        meta: { m: 1 }
        config: { tags: c2, meta: { n: 2 } }
        data_tests:
          - not_null: { severity: warn, config: { where: a > 1 } }
          - unique: { config: { enabled: false } }
          - dbt_utils.accepted_range: { min_value: 0.0, max_value: 1.50, inclusive: true }
          - relationships: { to: "ref('old')", field: a }
          - relationships: { arguments: { to: "source('raw', 'b')", field: a } }
          - soft: { arguments: { other: s, n: { k: [1, x], j: { z: y } } } }
  - name: kpi
    access: public
    semantic_model: { name: kpis }
    config: { meta: { x: { y: 1 } } }
    columns: [{ name: a, data_tests: [unique] }, { name: b }]
    versions:
      - { v: 1, config: { meta: { x: { z: 2 } } }, columns: [{ include: all, exclude: [b] }] }
      - { v: 2, columns: [{ name: a, description: again, data_tests: [not_null] }] }
sources:
  - name: raw
    tags: [s1]
    loader: copy
    quoting: { column: true }
    freshness: { warn_after: { count: 1, period: day }, error_after: { count: 2, period: day } }
    tables:
      - { name: a, identifier: aa, freshness: { error_after: null }, columns: [{ name: c, tests: [unique] }] }
      - { name: b, freshness: null }
  - { name: plain, tables: [{ name: a }] }
exposures: [{ name: board, owner: { name: A }, tags: [z], depends_on: ["ref('kpi')", "metric('m')"] }]
unit_tests:
  - { name: u1, model: kpi, versions: { exclude: [2] }, given: [{ format: sql }], expect: {} }
  - { name: u2, model: old }`,
};

/** As dbt 1.11 names and hashes these tests. */
const ID = {
  notNull: 'test.shop.not_null_base__a_.3876b63dbd',
  range: 'test.shop.dbt_utils_accepted_range_base__a___True__1_5__0_0.211c032c34',
  related: 'test.shop.relationships_base__a___a__source_raw_b_.c3be70512a',
  soft: 'test.shop.soft_base__a____1_x____z_y___s.b4d8f77e5e',
  mine: 'test.shop.mine.8dd398f5fc',
  ofSource: 'test.shop.source_unique_raw_a__c_.5dd774b28f',
  versions: [
    'test.shop.unique_kpi_v1_a.b6a3150e61',
    'test.shop.unique_kpi_v2_a.c7d525698a',
    'test.shop.not_null_kpi_v2_a.d2e4e3d4b3',
  ],
};

function open(files: Texts = FILES) {
  const made = shop(files, { dialect: 'duckdb' });
  const { resources } = made.project;
  const text = (at: Place | YamlPath | undefined) =>
    at && 'start' in at ? made.host.read(at.file)?.text?.slice(at.start, at.end) : made.written(at);
  const all = () =>
    RESOURCE_KINDS.flatMap((kind) => resources.ids(kind)).map((id) => resources.get(id));
  return { ...made, resources, text, all };
}

describe('resources', () => {
  const { resources, text, path } = open();
  const on = (nodes: string[], macros: string[] = []) => ({ dependsOn: { nodes, macros } });

  test.each<[string, object]>([
    [
      'model.shop.base',
      {
        ...on(
          ['source.shop.raw.a', 'seed.shop.s'],
          ['macro.shop.cents', 'macro.dbt.is_incremental'],
        ),
        path: 'models/base.sql',
        propertiesPath: 'models/p.yml',
        description: 'Doc text',
        meta: { a: 1, b: 2 },
        access: 'protected',
        contractEnforced: true,
        constraints: [{ type: 'foreign_key', columns: ['a'] }],
        columns: [{ name: 'a', tags: ['c1', 'c2'], meta: { m: 1, n: 2 } }],
      },
    ],
    [
      'model.shop.kpi.v1',
      {
        alias: 'kpi_v1',
        schema: 'main_marts',
        access: 'public',
        meta: { x: { y: 1, z: 2 } },
        columns: [{ name: 'a' }],
      },
    ],
    [
      'model.shop.kpi.v2',
      {
        ...on(['seed.shop.s'], ['macro.dbt_utils.star', 'macro.shop.grant']),
        alias: 'k',
        latestVersion: '2',
        columns: [{ description: 'again' }, { name: 'b' }],
      },
    ],
    ['model.shop.py', { ...on(['model.shop.base']), config: { materialized: 'table' } }],
    ['snapshot.shop.sn', { ...on(['model.shop.base']), schema: 'snaps' }],
    [
      'source.shop.raw.a',
      {
        alias: 'aa',
        loader: 'copy',
        tags: ['s1'],
        freshness: { warn_after: { count: 1 }, error_after: null },
      },
    ],
    ['source.shop.plain.a', { tags: [], freshness: { warn_after: { count: 9 } } }],
    ['macro.shop.grant', on([], ['macro.shop.audit', 'macro.dbt_utils.star'])],
    ['macro.shop.audit', on([], ['macro.dbt.run_query'])],
    [
      'macro.shop.cents',
      {
        ...on([], ['macro.shop.default__cents']),
        parameters: ['x'],
        arguments: [{ description: 'Doc text' }],
      },
    ],
    ['macro.shop.materialization_odd_duckdb', on([], ['macro.shop.audit'])],
    ['macro.shop.test_soft', { path: 'tests/generic/soft.sql' }],
    [
      'test.shop.one',
      {
        ...on(['model.shop.base'], ['macro.shop.cents']),
        fqn: ['shop', 'sub', 'one'],
        tags: ['t', 'x'],
        description: 'Single',
      },
    ],
    [
      ID.notNull,
      {
        ...on(['model.shop.base'], ['macro.dbt.test_not_null']),
        column: '"a"',
        tags: ['c1', 'c2', 't'],
        config: { severity: 'warn', where: 'a > 1' },
      },
    ],
    [
      ID.range,
      {
        generic: { name: 'accepted_range', namespace: 'dbt_utils', arguments: { max_value: 1.5 } },
      },
    ],
    [ID.related, { dependsOn: { nodes: ['source.shop.raw.b', 'model.shop.base'] } }],
    [
      ID.soft,
      { dependsOn: { nodes: ['model.shop.base', 'seed.shop.s'] }, config: { severity: 'warn' } },
    ],
    [ID.ofSource, { attachedTo: undefined, tags: ['s1', 't'] }],
    ['analysis.shop.an', { ...on(['model.shop.kpi.v1']), meta: { a: 1 } }],
    [
      'exposure.shop.board',
      { ...on(['model.shop.kpi.v2', 'metric.shop.m']), owner: { name: 'A' }, tags: ['z'] },
    ],
    [
      'unit_test.shop.kpi.u1_v1',
      { ...on(['model.shop.kpi.v1']), given: [{ format: 'sql' }], expect: { format: 'dict' } },
    ],
    ['semantic_model.shop.kpis', on(['model.shop.kpi.v2'])],
  ])('%s', (id, fields) => {
    // A new project, so that nothing has been listed before the id is asked for.
    const fresh = open().resources;
    const found = fresh.get(id);
    expect(found).toMatchObject(fields);
    expect(fresh.inFile(found?.file ?? '')).toContain(id);
    expect(fresh.inFile(found?.at?.file ?? found?.file ?? '')).toContain(id);
  });

  test('what is disabled, or tests what is disabled, is left out', () => {
    const ofBase = [ID.notNull, ID.range, ID.related, ID.soft, ID.mine];
    expect(resources.attachedTests('model.shop.base')).toEqual(ofBase);
    expect(resources.ids('test')).toEqual([
      'test.shop.one',
      ...ofBase,
      ...ID.versions.slice(1),
      ID.versions[0],
      ID.ofSource,
    ]);
    expect(resources.ids('unit_test')).toEqual(['unit_test.shop.kpi.u1_v1']);
    expect(resources.get('source.shop.raw.b')).toHaveProperty('freshness', {});
  });

  test('readers and hooks', () => {
    expect(resources.readers('seed.shop.s')).toEqual([
      'model.shop.base',
      'model.shop.kpi.v2',
      ID.soft,
    ]);
    expect(resources.hookMacros()).toEqual(['macro.shop.audit']);
  });

  test.each([
    ['model.shop.base', 'source.shop.raw.a', "source('raw', 'a')"],
    ['model.shop.base', 'macro.shop.cents', 'cents(1)'],
    ['model.shop.base', 'seed.shop.s', "ref('s')"],
    ['model.shop.kpi.v2', 'seed.shop.s', 'pre_hook='],
    ['model.shop.kpi.v2', 'macro.shop.grant', 'grant(this)'],
    ['model.shop.py', 'model.shop.base', "dbt.ref('base')"],
    ['macro.shop.grant', 'macro.shop.audit', 'audit()'],
    ['test.shop.one', 'model.shop.base', "ref('base')"],
    [ID.related, 'source.shop.raw.b', "source('raw', 'b')"],
    ['exposure.shop.board', 'model.shop.kpi.v2', "ref('kpi')"],
  ])('%s mentions %s', (id, dependency, written) => {
    expect(
      text(resources.mention(id, dependency))
        ?.replace(/^"(\{\{ )?/, '')
        .slice(0, written.length),
    ).toBe(written);
  });

  test.each([
    ['model.shop.kpi.v2', 'alias', "alias='k'"],
    ['model.shop.kpi.v2', 'schema', 'marts'],
    ['test.shop.one', 'tags', "tags=['x']"],
    [ID.notNull, 'where', 'a > 1'],
  ])('%s sets %s', (id, key, written) => {
    expect(text(resources.configAt(id, key))).toBe(written);
  });

  test.each([
    ['model.shop.base', /^select[^]*endif %\}$/],
    ['snapshot.shop.sn', /^\{\{ config.*'base'\) \}\}$/],
    ['macro.shop.grant', /^\{% macro grant.*-%\}\n\n$/],
  ])('the code of %s', (id, pattern) => {
    const code = resources.code(id);
    expect(code?.text).toMatch(pattern);
    expect(text(code)).toBe(code?.text);
  });

  test('one model is read without the others', () => {
    const { resources: lazy, reads } = open();
    expect(reads).toEqual([]);
    for (const id of lazy.inFile(path('models/marts/kpi_v1.sql'))) lazy.get(id);
    expect(reads).toContain(path('models/marts/kpi_v1.sql'));
    expect(reads).not.toContain(path('models/py.py'));
    expect(reads).not.toContain(path('tests/sub/one.sql'));
  });

  test('an edit changes only the resources that it means something to', () => {
    const { resources: edited, write, all } = open();
    const [before, readers] = [all(), edited.readers('model.shop.base')];
    const changed = () => all().flatMap((it) => (before.includes(it) ? [] : it?.id));
    for (const file of ['models/base.sql', 'tests/sub/one.sql', 'macros/m.sql'])
      write(file, `-- note\n${FILES[file] ?? ''}`);
    expect(changed()).toEqual([]);
    expect(edited.readers('model.shop.base')).toBe(readers);
    write('models/marts/kpi_v1.sql', 'select 1');
    expect(changed()).toEqual(['model.shop.kpi.v1']);
    expect(edited.readers('model.shop.base')).not.toContain('model.shop.kpi.v1');
    write('models/p.yml', FILES['models/p.yml']?.replace('name: mine', 'name: yours'));
    expect(edited.get(ID.mine)).toBeUndefined();
  });
});

describe('doubts', () => {
  const described = (entry: string) => ({ 'models/p.yml': `models: [{ name: a, ${entry} }]` });
  const inProject = (config: string) => ({
    'dbt_project.yml': `name: shop\nmodels: { ${config} }`,
  });

  test.each<[string, Texts, string]>([
    ['select 1', {}, ''],
    ["{{ config(tags=env_var('T', 'x'), cluster_by=env_var('C')) }}", {}, ''],
    ['{{ ref( }}', {}, 'config macros nodes refs relation'],
    ["{{ config(tags=['x']) }}{{ 1 / 0 }}", {}, 'macros nodes refs'],
    ["{{ ref(env_var('R')) }}", {}, 'nodes refs'],
    ["{{ ref('elsewhere', 'b') }}", {}, 'nodes'],
    ["{{ vault.stage('b') }}", {}, 'nodes refs'],
    ["{{ config(meta={'owner': env_var('O')}) }}", {}, 'config'],
    ["{% if env_var('E') %}{{ config(materialized='table') }}{% endif %}", {}, 'config'],
    ['', inProject(`+tags: "{{ env_var('T') }}"`), 'config'],
    ['', inProject(`+database: "{{ env_var('D') }}"`), 'relation'],
    ['', inProject('+post-hook: "{{ oops( }}"'), 'macros nodes refs'],
    ['', described(`config: { grants: { select: ["{{ env_var('G') }}"] } }`), 'config'],
    ['', described(`description: "{{ doc('gone') }}"`), 'description'],
    ['', { 'models/p.yml': 'models: [{ name: a' }, 'config description properties relation'],
    ['', { 'models/p.yml': 'models: [{ name: b' }, ''],
  ])('%s %j', (sql, files, fields) => {
    const { resources } = open({ 'models/a.sql': sql, ...files });
    const { schema, ...others } = resources.get('model.shop.a')?.doubts ?? {};
    expect(schema).toContain('target');
    expect(Object.keys(others).sort().join(' ')).toBe(fields);
  });

  test.each([
    ['main', false],
    ['{{ target.schema }}_raw', true],
  ])("a source's schema %s", (schema, isDoubted) => {
    const yaml = `sources: [{ name: raw, schema: "${schema}", tables: [{ name: a }] }]`;
    const { resources } = open({ 'models/s.yml': yaml });
    expect(resources.get('source.shop.raw.a')?.doubts.schema !== undefined).toBe(isDoubted);
  });
});

test('resources from a manifest alone', () => {
  const record = (type: string, name: string, file: string, fields: object) => ({
    [`${type}.shop.${name}`]: {
      resource_type: type,
      name,
      package_name: 'shop',
      original_file_path: file,
      ...fields,
    },
  });
  const onModel = { attached_node: 'model.shop.a', depends_on: { nodes: ['model.shop.a'] } };
  const manifest = {
    metadata: { project_name: 'shop' },
    nodes: {
      ...record('model', 'a', 'models/a.sql', {
        raw_code: 'select 1',
        patch_path: 'shop://models/p.yml',
        columns: { id: { meta: { m: 1 } } },
      }),
      ...record('test', 'on', 'models/p.yml', { ...onModel, test_metadata: { name: 'unique' } }),
      ...record('test', 'off', 'models/p.yml', { ...onModel, config: { enabled: false } }),
      ...record('operation', 'end', 'dbt_project.yml', {
        depends_on: { macros: ['macro.shop.m'] },
      }),
    },
    macros: record('macro', 'm', 'macros/m.sql', {
      macro_sql: '{% macro m(x, y=1) %}{% endmacro %}',
    }),
  };
  const { project, path } = shop({ 'm.json': JSON.stringify(manifest) }, { manifest: 'm.json' });
  const { resources } = project;
  expect(resources.get('model.shop.a')).toMatchObject({
    access: 'protected',
    propertiesPath: 'models/p.yml',
    columns: [{ name: 'id', meta: { m: 1 } }],
  });
  expect(resources.code('model.shop.a')?.text).toBe('select 1');
  expect(resources.get('macro.shop.m')).toHaveProperty('parameters', ['x', 'y']);
  expect(resources.inFile(path('models/p.yml'))).toEqual(['model.shop.a', 'test.shop.on']);
  expect(resources.readers('model.shop.a')).toEqual(['test.shop.on']);
  expect(resources.attachedTests('model.shop.a')).toEqual(['test.shop.on']);
  expect(resources.hookMacros()).toEqual(['macro.shop.m']);
});
