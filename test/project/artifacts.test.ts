import { describe, expect, test } from 'vitest';
import { lineMap } from '../../server/src/project/line-map';
import { shop } from './fixture';

function model(packageName: string, name: string, more: object = {}) {
  return {
    [`model.${packageName}.${name}`]: {
      resource_type: 'model',
      name,
      package_name: packageName,
      original_file_path: `models\\daily sales\\${name}.sql`,
      relation_name: `"db"."main"."${name}"`,
      raw_code: 'select 1 as id',
      ...more,
    },
  };
}

const manifest = (nodes: object, more: object = {}) =>
  JSON.stringify({ metadata: { project_name: 'shop', adapter_type: 'duckdb' }, nodes, ...more });

const HOLED = "select id,\n  {{ absent.macro() }} as x\nfrom {{ ref('base') }}\nwhere id > 0";
const COMPILED = 'select id,\n  1 +\n  2 as x\nfrom "db"."main"."base"\nwhere id > 0';
const holed = model('shop', 'holed', {
  raw_code: HOLED,
  compiled_code: COMPILED,
  depends_on: { nodes: ['model.shop.base'] },
});

describe('as enrichment', () => {
  const files = {
    'packages.yml': 'packages: [{ package: acme/absent }]',
    'models/base.sql': 'select 1 as id',
    'models/holed.sql': `${HOLED.replaceAll('\n', '\r\n')}\r\n`,
    'target/manifest.json': manifest({
      ...model('shop', 'base'),
      ...model('shop', 'deleted'),
      ...holed,
      ...model('absent', 'theirs', { depends_on: { nodes: ['model.absent.deeper'] } }),
      ...model('absent', 'deeper'),
    }),
  };

  test('the manifest is not parsed until something needs it', () => {
    const { project, sql, reads, path } = shop(files);
    expect([sql('base'), project.engine().adapter]).toEqual(['select 1 as id', 'duckdb']);
    expect(reads).not.toContain(path('target/manifest.json'));
  });

  test('compiled SQL fills a hole while the file is unchanged', () => {
    const { project, write } = shop(files);
    const branch = () => project.render('model.shop.holed').branches?.[0];
    expect(branch()).toMatchObject({ text: COMPILED, holes: [] });
    expect(branch()?.relations.get('db.main.base')).toBe('model.shop.base');
    write('models/holed.sql', `${HOLED} and id < 9`);
    expect(branch()?.holes).toHaveLength(1);
  });

  test.each(["select '{{ env_var('TOKEN') }}'", 'select {{ token() }}'])(
    'compiled SQL does not fill the hole in %s',
    (code) => {
      const { sql } = shop({
        'models/a.sql': code,
        'macros/m.sql': "{% macro token() %}'{{ env_var('TOKEN') }}'{% endmacro %}",
        'target/manifest.json': manifest(
          model('shop', 'a', { raw_code: code, compiled_code: "select 'hunter2'" }),
        ),
      });
      expect(sql('a')).toBe("select '\uFFFC'");
    },
  );

  test.each([
    { name: 'a macro', macro: "{{ env_var('TOKEN', '') }}", vars: '{}', used: false },
    {
      name: 'a var',
      macro: "{{ var('token') }}",
      vars: `{ token: "{{ env_var('TOKEN', '') }}" }`,
      used: false,
    },
    { name: 'nothing', macro: "{{ var('token') }}", vars: '{ token: plain }', used: true },
  ])('compiled SQL, where $name takes a value from the environment', ({ macro, vars, used }) => {
    const code = "select '{{ outer() }}', {{ run_query('select 1') }}";
    const compiled = "select 'hunter2', 1";
    const macros = {
      'macro.shop.outer': {
        macro_sql: '{{ inner() }}',
        depends_on: { macros: ['macro.shop.inner'] },
      },
      'macro.shop.inner': { macro_sql: macro },
    };
    const node = {
      raw_code: code,
      compiled_code: compiled,
      depends_on: { macros: ['macro.shop.outer'] },
    };
    const { sql } = shop({
      'dbt_project.yml': `name: shop\nvars: ${vars}`,
      'models/a.sql': code,
      'macros/m.sql': `{% macro outer() %}{{ inner() }}{% endmacro %}{% macro inner() %}${macro}{% endmacro %}`,
      'target/manifest.json': JSON.stringify({
        ...JSON.parse(manifest(model('shop', 'a', node))),
        macros,
      }),
    });
    expect(sql('a') === compiled).toBe(used);
  });

  test('a half-written manifest keeps the last good state and raises nothing', () => {
    const { project, sql, write } = shop(files);
    expect(sql('holed')).toBe(COMPILED);
    for (const text of ['', '{"nodes": {"model.shop.sa', '[]']) {
      write('target/manifest.json', text);
      expect([sql('holed'), project.engine().adapter]).toEqual([COMPILED, 'duckdb']);
      expect([project.fatalFault(), ...project.faults()]).toEqual([undefined]);
    }
    write('target/manifest.json', manifest({}));
    expect(sql('holed')).not.toBe(COMPILED);
  });

  test("a missing package's nodes are borrowed, and the project's stale ones are not", () => {
    const { project, labels } = shop({
      ...files,
      'models/uses.sql': "{{ ref('theirs') }} {{ ref('deleted') }}",
    });
    expect(labels()).toEqual(['base', 'holed', 'uses', 'theirs', 'deeper']);
    expect(project.node('model.absent.theirs')?.own).toBe(false);
  });

  test('the catalog gives the columns of sources, and never of SQL models', () => {
    const columns = {
      B: { name: 'B', index: 2, type: 'STRUCT' },
      'B.c': { name: 'B.c', index: 3, type: 'INT' },
      A: { name: 'A', index: 1, type: 'INT' },
    };
    const { properties } = shop({
      'models/a.sql': '',
      'models/s.yml': 'sources: [{ name: raw, tables: [{ name: t }] }]',
      'target/catalog.json': JSON.stringify({
        nodes: { 'model.shop.a': { columns } },
        sources: { 'source.shop.raw.t': { columns } },
      }),
    });
    expect(properties('raw.t').physicalColumns).toEqual([
      { name: 'A', dataType: 'INT' },
      { name: 'B', dataType: 'STRUCT' },
    ]);
    expect(properties('a').physicalColumns).toBeUndefined();
  });
});

describe('alone', () => {
  const testOf = (name: string, kwargs: object, more: object) => ({
    resource_type: 'test',
    test_metadata: { name, kwargs },
    ...more,
  });
  const text = manifest(
    {
      ...model('shop', 'base', { config: { materialized: 'table', unique_key: null } }),
      ...holed,
      ...model('shop', 'uncompiled', { raw_code: 'select {{ one() }}' }),
      ...model('shop', 'varied', {
        raw_code: "select {{ var('n', 1) }}",
        compiled_code: 'select 2',
      }),
      ...model('shop', 'inlined', {
        raw_code: '{{ absent.macro() }}',
        compiled_code: 'with __dbt__cte__e as (select 1) select * from __dbt__cte__e',
        extra_ctes: [{ sql: ' __dbt__cte__e as (select 1)' }],
        depends_on: { nodes: ['model.shop.e'] },
      }),
      ...model('shop', 'e', { relation_name: null }),
      'test.a': testOf('unique', { column_name: 'id' }, { attached_node: 'model.shop.base' }),
      'test.b': testOf(
        'not_null',
        { column_name: 'id' },
        { attached_node: 'model.shop.base', config: { enabled: false } },
      ),
      'test.c': testOf(
        'not_null',
        { column_name: 'k', model: "{{ get_where_subquery(source('raw', 't')) }}" },
        { depends_on: { nodes: ['source.shop.raw.t'] } },
      ),
    },
    {
      sources: {
        'source.shop.raw.t': {
          resource_type: 'source',
          name: 't',
          source_name: 'raw',
          package_name: 'shop',
        },
      },
      macros: {
        'macro.shop.one': { package_name: 'shop', macro_sql: '{% macro one() %}1{% endmacro %}' },
      },
      exposures: { 'exposure.shop.x': { name: 'x', depends_on: { nodes: ['model.shop.base'] } } },
    },
  );
  const open = (json: string) =>
    shop(
      { 'dbt_project.yml': 'not: [read', 'm.json': json },
      { manifest: 'c:/My Work/shop/m.json' },
      'c:/My Work/shop',
    );

  test('nodes, config, tests and exposures', () => {
    const { project, config, properties } = open(text);
    expect([project.fatalFault(), project.name()]).toEqual([undefined, 'shop']);
    expect(project.nodesIn('c:/My Work/shop/models/daily sales/base.sql')).toHaveLength(1);
    expect(project.parents('model.shop.holed')).toEqual(['model.shop.base']);
    expect(config('base')).toEqual({ materialized: 'table' });
    expect(properties('base').assertions).toMatchObject([{ kind: 'unique', columns: ['id'] }]);
    expect(properties('raw.t').assertions).toMatchObject([{ kind: 'not_null', column: 'k' }]);
    expect(project.exposures()).toMatchObject([{ dependsOn: ['model.shop.base'] }]);
  });

  test('SQL', () => {
    const { project, sql } = open(text);
    expect(['holed', 'uncompiled', 'varied', 'inlined'].map(sql)).toEqual([
      COMPILED,
      'select 1',
      'select 2',
      'select * from __dbt__cte__e',
    ]);
    const relations = project.render('model.shop.inlined').branches?.[0].relations;
    expect(relations?.get('__dbt__cte__e')).toBe('model.shop.e');
  });

  test('an incomplete manifest is fatal', () => {
    expect(open('{"nodes": {').project.fatalFault()?.message).toMatch(/not a complete/);
  });
});

test('compiled SQL maps exactly where it shares text with its template', () => {
  const source = HOLED.replaceAll('\n', '\r\n');
  const map = lineMap(source, COMPILED);
  const spanOf = (part: string) => {
    const start = COMPILED.indexOf(part);
    return { start, end: start + part.length };
  };
  const start = source.indexOf('id > 0');
  expect(map.toEditable(spanOf('id > 0'))).toEqual({ start, end: start + 6 });
  expect(map.toRendered(start)).toMatchObject([{ start: spanOf('id > 0').start, verbatim: true }]);
  expect(map.toEditable(spanOf('1 +'))).toBeUndefined();
  expect(map.toSource(spanOf('1 +')).start).toBe(source.indexOf('{{'));
});
