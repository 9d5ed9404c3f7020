import { describe, expect, test } from 'vitest';
import { shop } from './fixture';

const ref = (name: string, more = {}) => ({ kind: 'ref', name, ...more }) as const;

describe('files', () => {
  test('paths outside the root, .dbtignore and backups', () => {
    const { project, labels, path } = shop({
      'dbt_project.yml': 'name: shop\nmodel-paths: [models, ../shared]',
      '.dbtignore': 'scratch/\n*_old.sql\n!kept_old.sql',
      'models/a.sql': '',
      'models/#a.sql': '',
      'models/a_old.sql': '',
      'models/kept_old.sql': '',
      'models/scratch/b.sql': '',
      '../shared/eu/c.sql': '',
    });
    expect(labels()).toEqual(['a', 'kept_old', 'c']);
    expect(project.node('model.shop.c')?.fqn).toEqual(['shop', 'eu', 'c']);
    expect(project.folders()).toEqual([path('.'), '/repo/shared']);
  });

  test('Jinja extensions count only under their flag', () => {
    const files = { 'models/a.sql.j2': '', 'models/b.sql.jinja': '', 'models/c.sql.jinja2': '' };
    const flagged = 'name: shop\nflags: { allow_jinja_file_extensions: true }';
    expect(shop(files).labels()).toEqual([]);
    expect(shop({ ...files, 'dbt_project.yml': flagged }).labels()).toEqual(['a', 'b', 'c']);
  });

  test('a Windows root, with backslashes in dbt_project.yml', () => {
    const { project } = shop(
      { 'dbt_project.yml': 'name: shop\nmodel-paths: [src\\models]', 'src/models/a b/c.sql': '' },
      {},
      'c:/My Work/shop',
    );
    expect(project.nodesIn('c:/My Work/shop/src/models/a b/c.sql')).toHaveLength(1);
    expect(project.select('src\\models')).toEqual({ nodes: new Set(['model.shop.c']) });
  });

  test('a Python model is known by its calls, and other Python files are not models', () => {
    const { project, labels, config } = shop({
      'models/a.sql': '',
      'models/b.sql': '',
      'models/s.yml': 'sources: [{ name: raw, tables: [{ name: t }] }]',
      'models/helper.py': 'def helper(): pass',
      'models/off.py': 'def model(dbt, session):\n  dbt.config(enabled=False)',
      'models/p.py': `def model(dbt, session):
        dbt.config(tags=["ml"])  # dbt.ref("b")
        note = """dbt.ref('b')"""
        return dbt.ref("a").join(dbt.source(
          'raw', 't'))`,
    });
    expect(labels()).toEqual(['a', 'b', 'p', 'raw.t']);
    expect(project.parents('model.shop.p')).toEqual(['model.shop.a', 'source.shop.raw.t']);
    expect(config('p')).toEqual({ materialized: 'table', tags: ['ml'] });
    expect(project.text('model.shop.p')).toBeUndefined();
  });

  test('snapshots in SQL and in YAML', () => {
    const { project, config, sql, path } = shop({
      'models/a.sql': '',
      'snapshots/both.sql': `{% snapshot one %}{{ config(unique_key='id') }}select 1{% endsnapshot %}
        {% snapshot two %}select 2{% endsnapshot %}`,
      'snapshots/s.yml': "snapshots: [{ name: y, relation: ref('a'), config: { unique_key: k } }]",
    });
    expect(project.nodesIn(path('snapshots/both.sql')).map(({ fqn }) => fqn.join('.'))).toEqual([
      'shop.both.one',
      'shop.both.two',
    ]);
    expect([config('one').unique_key, config('y').unique_key]).toEqual(['id', 'k']);
    expect(sql('two')).toBe('select 2');
    expect(project.parents('snapshot.shop.y')).toEqual(['model.shop.a']);
    const branch = project.render('snapshot.shop.y').branches?.[0];
    const span = branch?.map.toSource({ start: 0, end: 6 });
    expect([...(branch?.relations.values() ?? [])]).toEqual(['model.shop.a']);
    expect(project.text('snapshot.shop.y')?.slice(span?.start, span?.end)).toBe("ref('a')");
  });

  test('exposures', () => {
    const { project } = shop({
      'models/a.sql': '',
      'models/e.yaml': `exposures:
        - { name: board, depends_on: ["ref('a')", "metric('m')"] }
        - { name: old, config: { enabled: false } }`,
    });
    expect(project.exposures()).toMatchObject([{ name: 'board', dependsOn: ['model.shop.a'] }]);
  });
});

describe('enabled', () => {
  test('in all three places, with Jinja', () => {
    const { labels } = shop({
      'dbt_project.yml': `name: shop
vars: { wanted: false }
models: { shop: { legacy: { +enabled: "{{ target.name == 'prod' }}" } } }`,
      'models/legacy/a.sql': '',
      'models/legacy/back.sql': '{{ config(enabled=true) }}',
      'models/b.sql': '',
      'models/c.sql': "{{ config(enabled=var('wanted')) }}",
      'models/d.sql': '{{ turn_off() }}',
      'macros/m.sql': '{% macro turn_off() %}{{ config(enabled=false) }}{% endmacro %}',
      'models/s.yml': `models: [{ name: b, config: { enabled: "{{ var('wanted') | as_bool }}" } }]
sources: [{ name: raw, config: { enabled: no }, tables: [{ name: t }] }]`,
    });
    expect(labels()).toEqual(['back']);
  });

  test('of two files with one name, the enabled one is the model', () => {
    const { project, sql, write, path, shown } = shop({
      'models/a/sales.sql': '{{ config(enabled=false) }}select 1',
      'models/b/sales.sql': 'select 2',
    });
    expect(sql('sales')).toBe('select 2');
    expect(project.nodesIn(path('models/a/sales.sql'))).toEqual([]);
    expect(project.faults()).toEqual([]);
    write('models/a/sales.sql', 'select 1');
    expect(sql('sales')).toBe('select 1');
    expect(project.faults().map(shown)).toEqual([
      'models/b/sales.sql: The model "sales" is also defined in models/a/sales.sql, which is used.',
    ]);
  });
});

describe('versions', () => {
  const files = {
    'models/shops_v1.sql': '',
    'models/shops_next.sql': '',
    'models/sales_v1.sql': '',
    'models/s.yml': `models:
      - name: shops
        latest_version: 1
        config: { tags: [all] }
        columns: [{ name: id, tests: [unique] }, { name: city }, { name: fax }]
        versions:
          - v: 1
          - v: 2
            defined_in: shops_next
            config: { tags: [next] }
            columns: [{ include: all, exclude: [fax] }, { name: id }]`,
  };

  test('a ref means the latest version unless it names one', () => {
    const { project, path } = shop(files);
    const fileOf = (reference: ReturnType<typeof ref>) =>
      project.node(project.resolve(reference, 'shop') ?? '')?.file;
    expect(fileOf(ref('shops'))).toBe(path('models/shops_v1.sql'));
    expect(fileOf(ref('shops', { version: '2' }))).toBe(path('models/shops_next.sql'));
    expect(fileOf(ref('sales_v1'))).toBe(path('models/sales_v1.sql'));
    expect(fileOf(ref('shops_v1'))).toBeUndefined();
  });

  test('a version includes, excludes and replaces columns', () => {
    const { properties, config } = shop(files);
    expect(properties('shops.v1').assertions).toHaveLength(1);
    expect(properties('shops.v2').columns.map(({ name }) => name)).toEqual(['city', 'id']);
    expect(properties('shops.v2').assertions).toEqual([]);
    expect(config('shops.v2').tags).toEqual(['all', 'next']);
  });

  test('the latest version is the highest, and may be in a file with the plain name', () => {
    const { project } = shop({
      'models/a.sql': '',
      'models/a_v9.sql': '',
      'models/s.yml': 'models: [{ name: a, versions: [{ v: 10 }, { v: 9 }] }]',
    });
    expect(project.resolve(ref('a'), 'shop')).toBe('model.shop.a.v10');
  });
});

describe('packages', () => {
  const files = {
    'dependencies.yml': 'packages: [{ local: ../core }, { package: acme/hub, version: 1 }]',
    'models/both.sql': '',
    'models/s.yml': `models: [{ name: deep, description: from the root }]
sources: [{ name: raw, overrides: hub, schema: ours, tables: [{ name: t, identifier: t2 }] }]`,
    '../core/dbt_project.yml': 'name: core',
    '../core/packages.yml': 'packages: [{ local: ../base }, { local: ../shop }]',
    '../core/models/both.sql': '',
    '../base/dbt_project.yml': 'name: base',
    '../base/models/deep.sql': 'select {{ hub.one() }}',
    'dbt_packages/core/dbt_project.yml': 'name: core',
    'dbt_packages/core/models/stale_copy.sql': '',
    'dbt_packages/hub/dbt_project.yml': 'name: hub',
    'dbt_packages/hub/macros/m.sql': '{% macro one() %}1{% endmacro %}',
    'dbt_packages/hub/models/broken.yml': 'models: [',
    'dbt_packages/hub/models/s.yml':
      'sources: [{ name: raw, database: db, schema: theirs, tables: [{ name: t }, { name: u }] }]',
  };

  test('local ones are own and transitive, and are read from their source', () => {
    const { project, sql } = shop(files);
    expect(project.nodes().map(({ label, own }) => `${label} ${own}`)).toEqual([
      'both true',
      'core.both true',
      'deep true',
      'raw.t false',
      'raw.u false',
    ]);
    expect(sql('deep')).toBe('select 1');
    expect(project.faults()).toEqual([]);
  });

  test('a ref finds the root project first, or the package that it names', () => {
    const { project } = shop(files);
    expect(project.resolve(ref('both'), 'core')).toBe('model.shop.both');
    expect(project.resolve(ref('both', { packageName: 'core' }), 'shop')).toBe('model.core.both');
    expect(project.resolve(ref('deep', { packageName: 'core' }), 'shop')).toBeUndefined();
  });

  test("the root project describes a package's model and overrides its source", () => {
    const { properties, config } = shop(files);
    expect(properties('deep').description).toBe('from the root');
    expect(config('raw.t')).toEqual({ database: 'db', schema: 'ours', identifier: 't2' });
    expect(config('raw.u')).toEqual({ database: 'db', schema: 'ours', identifier: 'u' });
  });

  test('a missing local package is a fault at its line', () => {
    const { project, shown } = shop({ 'packages.yml': 'packages:\n  - local: ../gone' });
    expect(project.faults().map(shown)).toEqual([
      'packages.yml:2: There is no dbt_project.yml in "../gone".',
    ]);
  });
});
