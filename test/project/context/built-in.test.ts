import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, test } from 'vitest';
import { builtInNames, findBuiltIn } from '../../../server/src/project/context/built-in';
import { DIALECTS } from '../../../server/src/sql/dialects';
import { parseQuery } from '../../../server/src/sql/parse';
import { fixture, type Setup } from './fixture';

test.each(['dbt', 'dbt_utils', 'dbt_date', 'fivetran_utils'])(
  'every macro of %s parses',
  (name) => {
    const names = builtInNames(name);
    expect(names.length).toBeGreaterThan(0);
    expect(names.map((macro) => findBuiltIn(name, macro)?.name)).toEqual(names);
  },
);

const EXPRESSIONS = `
  dbt.any_value('a'); dbt.bool_or('a'); dbt.array_append('a', 1); dbt.array_concat('a', 'b');
  dbt.array_construct([1]); dbt.array_construct(); dbt.cast('a', dbt.type_numeric());
  dbt.safe_cast('a', dbt.type_int()); dbt.cast_bool_to_text('a'); dbt.concat(['a', 'b']);
  dbt.hash('a'); dbt.length('a'); dbt.position('a', 'b'); dbt.replace('a', 'b', 'c');
  dbt.right('a', 1); dbt.split_part('a', 'b', -1); dbt.string_literal('a'); dbt.date(2020, 1, 2);
  dbt.current_timestamp(); dbt.current_timestamp_in_utc_backcompat(); dbt.dateadd('day', 1, 'a');
  dbt.datediff('a', 'b', 'week'); dbt.datediff('a', 'b', 'second'); dbt.last_day('a', 'quarter');
  dbt.listagg('a'); dbt.listagg('a', 'b', 'order by a', 2); dbt_utils.type_string();
  dbt_utils.generate_surrogate_key(['a', 'b']); dbt_utils.surrogate_key('a', 'b');
  dbt_utils.safe_add(['a', 'b']); dbt_utils.safe_subtract(['a', 'b']); dbt_utils.get_url_host('a');
  dbt_utils.get_url_path('a'); dbt_utils.get_url_parameter('a', 'b'); dbt_date.yesterday();
  dbt_utils.haversine_distance('a', 'b', 'c', 'd'); dbt_utils.star(ref('sales'), except=['a']);
  fivetran_utils.string_agg('a', 'b'); fivetran_utils.json_extract('a', 'b');
  fivetran_utils.max_bool('a'); fivetran_utils.timestamp_diff('a', 'b', 'day');
  fivetran_utils.first_value('a', 'b', 'c')`.split(';');

const QUERIES = `
  dbt_utils.date_spine('day', 'a', 'b'); dbt_utils.generate_series(3);
  dbt_utils.deduplicate('t', 'a', 'b'); dbt_date.get_base_dates(n_dateparts=3);
  dbt_utils.union_relations([ref('sales'), ref('refunds')], exclude=['a'])`.split(';');

test.each(Object.values(DIALECTS))('they write SQL with no hole for $name', (dialect) => {
  const templates = [
    ...EXPRESSIONS.map((call) => `select {{ ${call} }} from t`),
    ...QUERIES.map((call) => `{{ ${call} }}`),
  ];
  for (const template of templates) {
    const { text, holes } = fixture(template, {}, { adapter: dialect.adapters[0] }).branch();
    expect(holes, template).toEqual([]);
    expect(parseQuery(text, dialect), text).not.toHaveProperty('fault.message');
  }
});

describe('stand-ins, run on DuckDB', () => {
  const closed = { sales: ['id', 'shop', 'amount'], refunds: ['id', 'reason'] };

  async function rows(template: string, columns: Setup['columns'] = closed) {
    const instance = await DuckDBInstance.create();
    const connection = await instance.connect();
    await connection.run(`attach ':memory:' as shop; use shop;
      create table sales as from (values (1, 'a b', 5), (2, 'a b', null)) t(id, shop, amount);
      create table refunds as from (values (3, 'stale')) t(id, reason)`);
    const { text } = fixture(template, {}, { columns }).branch();
    const result = await connection.runAndReadAll(`from (${text}\n) order by all`);
    instance.closeSync();
    return [result.columnNames(), ...result.getRowsJson()].map((row) => row.join('|'));
  }

  describe.each([
    ['known', closed],
    ['partly known', { ...closed, sales: ['id', '...'] }],
    ['unknown', {}],
  ])('with %s columns', (_, columns) => {
    test('star', async () => {
      const star = "dbt_utils.star(ref('sales'), relation_alias='s', except=['SHOP'])";
      const result = await rows(`select {{ ${star} }} from {{ ref('sales') }} s`, columns);
      expect(result).toEqual(['id|amount', '1|5', '2|']);
    });

    test('union_relations', async () => {
      const union = `{{ dbt_utils.union_relations([ref('sales'), ref('refunds')], source_column_name=none) }}`;
      const expected = ['id|shop|amount|reason', '1|a b|5|', '2|a b||', '3|||stale'];
      expect(await rows(union, columns)).toEqual(expected);
    });

    test('union_relations with a list to include', async () => {
      const union = `{{ dbt_utils.union_relations([ref('refunds')], include=['id']) }}`;
      const expected = ['_dbt_source_relation|id', '"shop"."main"."refunds"|3'];
      expect(await rows(union, columns)).toEqual(expected);
    });

    test('fill_staging_columns', async () => {
      const fill = `select {{ fivetran_utils.fill_staging_columns(
          adapter.get_columns_in_relation(ref('sales')), [{'name': 'amount', 'alias': 'paid'}]) }}
        {{ fivetran_utils.source_relation() }} from {{ ref('sales') }}`;
      expect(await rows(fill, columns)).toEqual(['paid|source_relation', '5|', '|']);
    });
  });

  test.each([
    [
      `select {{ dbt_utils.star(ref('refunds'), prefix='r_') }} from refunds`,
      ['r_id|r_reason', '3|stale'],
    ],
    [
      `{{ dbt_utils.unpivot(ref('sales'), exclude=['id'], remove=['shop']) }}`,
      ['id|field_name|value', '1|amount|5', '2|amount|'],
    ],
    [
      `select {{ dbt_utils.pivot('shop', ['a b'], quote_identifiers=false) }} from sales`,
      ['a_b', '2'],
    ],
    [`{{ dbt_utils.deduplicate('sales', 'shop', 'id desc') }}`, ['id|shop|amount', '2|a b|']],
    [
      `{{ dbt_utils.date_spine('month', "date '2024-01-01'", "date '2024-03-01'") }}`,
      ['date_month', '2024-01-01 00:00:00', '2024-02-01 00:00:00'],
    ],
    [
      `select {{ dbt_utils.generate_surrogate_key(['id', 'amount']) }}
        = md5('2-_dbt_utils_surrogate_key_null_') as same from sales {{ dbt_utils.group_by(1) }}`,
      ['same', 'false', 'true'],
    ],
    [`select {{ dbt_utils.safe_divide(1, 0) }} is null as safe`, ['safe', 'true']],
    [
      `{% set url = "'https://a.test/b/c?d=1&e=2'" %} select {{ dbt_utils.get_url_host(url) }} as h,
        {{ dbt_utils.get_url_path(url) }} as p, {{ dbt_utils.get_url_parameter(url, 'd') }} as d`,
      ['h|p|d', 'a.test|b/c|1'],
    ],
  ])('%s', async (template, expected) => {
    expect(await rows(template)).toEqual(expected);
  });
});

test('an installed package wins over its stand-in', () => {
  const { sql } = fixture('{{ dbt_utils.group_by(1) }} {{ dbt_utils.slugify("a") }}', {
    'dbt_packages/dbt_utils/dbt_project.yml': 'name: dbt_utils',
    'dbt_packages/dbt_utils/macros/m.sql': '{% macro group_by(n) %}real{% endmacro %}',
  });
  expect(sql()).toBe('real ?');
});

test('a project can override a stand-in through dispatch', () => {
  const { sql } = fixture("{{ dbt_utils.generate_surrogate_key(field_list=['a']) }}", {
    'macros/m.sql': '{% macro default__generate_surrogate_key(f) %}own({{ f[0] }}){% endmacro %}',
  });
  expect(sql()).toBe('own(a)');
});

test('a union of unknown relations is not lost in the comment before it', () => {
  const { branch } = fixture(`-- All events
    {%- set found = dbt_utils.get_relations_by_pattern('raw', 'event%') -%}
    {{ dbt_utils.union_relations(found) }}`);
  const { text, holes } = branch();
  expect(holes).toHaveLength(1);
  expect(text.slice(0, holes[0]?.offset)).toContain('\n');
});
