import { describe, expect, test, vi } from 'vitest';
import { withEphemerals } from '../../../server/src/project/context/ephemeral';
import { fixture, squeezed } from './fixture';

const SUBJECT = 'model.shop.subject';

describe('relations', () => {
  test.each([
    ["{{ ref('sales') }}", 'shop.main.sales'],
    ["{{ ref('sales').include(database=false) }}", 'main.sales'],
    ["{{ ref('sales').replace_path(database='Other') }}", 'other.main.sales'],
    ["{{ ref('sales').replace_path(database=env_var('DB')) }}", 'unknown_database.main.sales'],
    ["{{ ' ' ~ ref('sales') }}", 'shop.main.sales'],
    ["{{ ref('sales').schema }}.{{ ref('sales').name }}", 'main.sales'],
  ])('%s is known as %s', (sql, key) => {
    expect([...fixture(sql).branch().relations]).toEqual([[key, 'model.shop.sales']]);
  });

  test('another identifier is another table', () => {
    const { branch } = fixture("{{ ref('sales').replace_path(identifier='old') }}");
    expect(branch().relations.size).toBe(0);
  });

  test("a project's ref may rename the relation", () => {
    const macro = `{% macro ref(name) %}
      {{ return(builtins.ref(name).replace_path(identifier=name ~ '_ci')) }}{% endmacro %}`;
    const { relations, calls } = fixture("{{ ref('sales') }}", { 'macros/m.sql': macro }).branch();
    expect([...relations]).toEqual([['shop.main.sales_ci', 'model.shop.sales']]);
    expect(calls).toMatchObject([{ kind: 'reference', node: 'model.shop.sales' }]);
  });

  test('two nodes never share a name', () => {
    const sources = 'sources: [{name: raw, schema: main, tables: [{name: sales}]}]';
    const { branch, sql } = fixture("{{ ref('sales') }} {{ source('raw', 'sales') }}", {
      'models/sources.yml': sources,
    });
    expect(sql()).toBe('"shop"."main"."sales" "shop"."main"."sales__2"');
    expect(branch().relations.get('shop.main.sales__2')).toBe('source.shop.raw.sales');
  });

  test('an unknown part of a name is a placeholder', () => {
    const { sql } = fixture("{{ ref('sales') }} {{ source('raw', 'till') }}", {
      'models/sources.yml': `sources: [{name: raw, schema: "{{ env_var('S') }}", tables: [{name: till}]}]`,
      'macros/m.sql': "{% macro generate_schema_name(a, b) %}{{ env_var('S') }}{% endmacro %}",
    });
    expect(sql()).toBe('"shop"."main"."sales" "shop"."raw"."till"');
  });

  test('a ref to nothing is a name, and a call with no node', () => {
    const { branch, sql } = fixture("{{ ref('nope') }}");
    expect(sql()).toBe('"shop"."main"."nope"');
    expect(branch().calls).toEqual([
      { kind: 'reference', span: { start: 3, end: 14 }, reference: { kind: 'ref', name: 'nope' } },
    ]);
  });

  test.each([
    ['snowflake', 'target_database.target_schema.sales'],
    ['bigquery', '`target_database`.`target_schema`.`sales`'],
    ['spark', 'target_schema.sales'],
    ['databricks', '`target_database`.`target_schema`.`sales`'],
  ])('%s writes %s', (adapter, name) => {
    expect(fixture("{{ ref('sales') }}", {}, { adapter }).sql()).toBe(name);
  });

  test('ephemeral ancestors become CTEs, parents first', () => {
    const ephemeral = "{{ config(materialized='ephemeral') }}";
    const { project } = fixture("with own as (select 1) select * from {{ ref('b') }}", {
      'models/a.sql': `${ephemeral} select 1`,
      'models/b.sql': `${ephemeral} select * from {{ ref('a') }}`,
    });
    expect(squeezed(withEphemerals(project, SUBJECT) ?? '')).toBe(
      'with __dbt__cte__a as ( select 1 ), __dbt__cte__b as ( select * from __dbt__cte__a ), ' +
        'own as (select 1) select * from __dbt__cte__b',
    );
  });
});

describe('branches', () => {
  const body = 'select 1 {% if is_incremental() %}from {{ this }}{% endif %}';
  const incremental = `{{ config(materialized='incremental') }} ${body}`;
  const texts = (...args: Parameters<typeof fixture>) =>
    fixture(...args)
      .render()
      .branches?.map(({ name, text }) => `${name}: ${squeezed(text)}`);
  const both = ['full: select 1', 'incremental: select 1 from "shop"."main"."subject"'];

  test('an incremental model has two', () => expect(texts(incremental)).toEqual(both));
  test('any other has one', () => expect(texts(body)).toEqual(['full: select 1']));

  test("a project's own is_incremental gives two", () => {
    const macro = `{% macro is_incremental() %}
      {% set found = adapter.get_relation(this.database, this.schema, this.table) %}
      {{ return(found is not none and found.type == 'table') }}{% endmacro %}`;
    expect(texts(incremental, { 'macros/m.sql': macro })).toEqual(both);
  });

  test('a snapshot renders its own block', () => {
    const { project } = fixture('', {
      'snapshots/s.sql': '{% snapshot a %}1{% endsnapshot %}{% snapshot b %}2{% endsnapshot %}',
    });
    expect(project.render('snapshot.shop.b').branches?.[0].text).toBe('2');
  });
});

describe('holes', () => {
  test.each([
    ['{{ nowhere(1) }}', 'nowhere'],
    ['{{ elementary.edr_cast(1) }}', 'elementary.edr_cast'],
    ['{{ dbt_utils.nowhere() }}', 'dbt_utils.nowhere'],
    ["{{ adapter.dispatch('f', 'absent')() }}", 'absent.f'],
    ["{{ var('region') }}", 'region'],
    ["{{ run_query('select 1').columns[0].values()[0] }}", 'run_query needs a warehouse'],
    ["{% call statement('s') %}select{% endcall %}{{ load_result('s').data }}", 'warehouse'],
    ["{{ dbt_utils.get_column_values(ref('sales'), 'id') }}", 'get_column_values'],
    ["{{ adapter.get_relation('a', 'b', 'c') }}", 'whether c exists'],
    ['{{ target.user }}', 'profile'],
    ["{{ modules.re.sub('a(?=b)', '', 'ab') }}", 'a(?=b)'],
  ])('%s', (sql, reason) => {
    const { text, holes } = fixture(sql).branch();
    expect(squeezed(text)).toBe('?');
    expect(holes[0]?.reason).toContain(reason);
  });

  test('an undefined variable is not a missing macro', () => {
    expect(fixture('a{{ x }}{% if x is defined %}{{ x.upper() }}{% endif %}').sql()).toBe('a');
  });

  test('the environment is never read', () => {
    vi.stubEnv('GRAINLINE_SECRET', 'hidden');
    const sql = "{{ env_var('GRAINLINE_SECRET') }} {{ env_var('GRAINLINE_SECRET', 'usual') }}";
    expect(fixture(sql).sql()).toBe('? usual');
    vi.unstubAllEnvs();
  });

  test('an open column list gives what is known, then a hole', () => {
    const sql = `{% for c in adapter.get_columns_in_relation(ref('sales')) %}{{ c.name }} {% endfor %}`;
    expect(fixture(sql, {}, { columns: { sales: ['id', '...'] } }).sql()).toMatch(/^id \?$/);
    expect(fixture(sql, {}, { adapter: 'snowflake', columns: { sales: ['id'] } }).sql()).toBe('ID');
  });
});

describe('the warehouse', () => {
  test('a parent exists, however its name was come by', () => {
    const { sql } = fixture(
      "{{ adapter.get_relation('shop', 'main', 'sales') }} {{ ref('sales').name }}",
    );
    expect(sql()).toBe('"shop"."main"."sales" sales');
  });

  test("a source that names a seed's table has its columns", () => {
    const files = {
      'seeds/states.csv': 'code\n',
      'models/sources.yml': `sources:
        - {name: raw, database: "{{ target.database }}", schema: main, tables: [{name: all, identifier: states}]}`,
    };
    const sql = "{{ adapter.get_columns_in_relation(source('raw', 'all')) | join(' ', 'name') }}";
    expect(fixture(sql, files, { columns: { states: ['code'] } }).sql()).toBe('code');
  });

  test('a template that needs a real adapter is read where no profile names one', () => {
    const sql = `{% if target.type not in ['postgres', 'bigquery'] %}
      {{ exceptions.raise_compiler_error('Unsupported') }}{% endif %} select 1`;
    expect(fixture(sql, { 'profiles.yml': '' }).sql()).toBe('select 1');
    expect(fixture(sql).render().fault?.message).toBe('Unsupported');
  });
});

describe('faults', () => {
  test('one raised in a macro is reported at the call', () => {
    const macro = "{% macro check() %}{{ exceptions.raise_compiler_error('No') }}{% endmacro %}";
    const { fault } = fixture('select {{ check() }}', { 'macros/m.sql': macro }).render();
    expect(fault).toMatchObject({ file: '/shop/models/subject.sql', message: 'No (in m.sql)' });
    expect(fault?.span?.start).toBeGreaterThanOrEqual('select '.length);
  });

  test('a bad block does not spoil its file', () => {
    const { sql, project } = fixture('{{ good() }}', {
      'macros/m.sql': '{% macro bad() %}{{ 1 + }}{% endmacro %}{% macro good() %}1{% endmacro %}',
    });
    expect(sql()).toBe('1');
    expect(project.faults().map(({ file }) => file)).toEqual(['/shop/macros/m.sql']);
  });

  test('a var that is defined by itself', () => {
    const { render } = fixture("{{ var('a') }}", {}, { settings: `vars: {a: "{{ var('a') }}"}` });
    expect(render().fault?.message).toContain('defined by itself');
  });

  test('a pattern that would backtrack for ever ends', () => {
    expect(fixture("{{ modules.re.match('(a+)+$', 'a' * 200 ~ 'b') }}").sql()).toBe('None');
  });

  test('a huge product stops at the step limit', () => {
    const { render } = fixture('{{ modules.itertools.product(range(9999), repeat=9) | length }}');
    expect(render().fault?.message).toMatch(/step/);
  });

  test.each(['adapter', 'this', 'model', 'modules', 'config', 'var', 'builtins', 'context'])(
    '%s hands out nothing of JavaScript',
    (name) => {
      const { sql } = fixture(`{{ ${name}.constructor }}{{ ${name}.__proto__ }}`);
      expect(sql()).toMatch(/^\??$/);
    },
  );
});

describe('the first pass', () => {
  test('keeps the known configs, and the refs of a branch that may run', () => {
    const { project } = fixture(`{{ config(materialized='table', alias=env_var('A')) }}
      {% if env_var('B') %}{{ config(enabled=false) }}{{ ref('sales') }}{% endif %}`);
    expect(project.config(SUBJECT)).toMatchObject({ materialized: 'table' });
    expect(project.config(SUBJECT).alias).toBeUndefined();
    expect(project.parents(SUBJECT)).toEqual(['model.shop.sales']);
  });

  test('sees a ref in a var', () => {
    const { project } = fixture(
      "{{ var('t') }}",
      {},
      { settings: `vars: {t: "{{ ref('sales') }}"}` },
    );
    expect(project.parents(SUBJECT)).toEqual(['model.shop.sales']);
  });
});

describe('macros', () => {
  test("dispatch tries the adapter's parent", () => {
    const macros =
      '{% macro postgres__f() %}pg{% endmacro %}{% macro default__f() %}any{% endmacro %}';
    const sql = (adapter: string) =>
      fixture("{{ adapter.dispatch('f')() }}", { 'macros/m.sql': macros }, { adapter }).sql();
    expect([sql('redshift'), sql('snowflake')]).toEqual(['pg', 'any']);
  });

  test("only a project's macros have a place", () => {
    const { calls, map, text } = fixture("{{ own() }} {{ dbt.hash('x') }}", {
      'macros/m.sql': '{% macro own() %}mine{% endmacro %}',
    }).branch();
    expect(calls).toMatchObject([
      { name: 'own', definition: { file: '/shop/macros/m.sql' } },
      { name: 'dbt.hash' },
    ]);
    expect(calls[1]).not.toHaveProperty('definition');
    expect(map.toMacro(0)?.file).toBe('/shop/macros/m.sql');
    expect(map.toMacro(text.indexOf('md5'))).toBeUndefined();
  });

  test('an edit disturbs only the models that used or missed the macro', () => {
    const macro = (name: string, body: string) => `{% macro ${name}() %}${body}{% endmacro %}`;
    const { host, render } = fixture('{{ a() }}', {
      'macros/m.sql': macro('a', '1') + macro('b', '2'),
      'models/uses_b.sql': '{{ b() }}',
      'models/uses_c.sql': '{{ c() }}',
    });
    const texts = () => ['uses_b', 'uses_c'].map((name) => render(name).branches?.[0].text);
    const before = render();
    texts();
    host.setBuffer('/shop/macros/m.sql', macro('a', '1') + macro('b', '3') + macro('c', '4'));
    expect(texts()).toEqual(['3', '4']);
    expect(render()).toBe(before);
  });

  test("an edit to a parent's SQL does not render its child again", () => {
    const { host, render } = fixture("{{ ref('sales') }}");
    const before = render();
    host.setBuffer('/shop/models/sales.sql', "{{ config(tags='x') }} select 2 as id");
    expect(render()).toBe(before);
  });

  test('the clock is that of the run', () => {
    const sql = '{{ run_started_at }} {{ modules.datetime.date.today() }}';
    expect(fixture(sql).sql()).toBe('2026-03-04 05:06:07+00:00 2026-03-04');
  });
});
