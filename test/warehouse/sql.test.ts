import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseTemplate } from '../../server/src/jinja/parse';
import { render } from '../../server/src/jinja/render';
import { DIALECTS, type DialectName } from '../../server/src/sql/dialects';
import { tokenize } from '../../server/src/sql/tokenize';
import { columnsText, parseColumns } from '../../server/src/warehouse/probe/key';
import { readScanRow, scanQuery } from '../../server/src/warehouse/probe/scan';
import { rowOf } from '../../server/src/warehouse/query';
import { relationNames } from '../../server/src/warehouse/relation-names';
import {
  identifier,
  literal,
  plainSql,
  relation,
  sql,
  templateSql,
  type Sql,
} from '../../server/src/warehouse/sql';
import { projectWith } from '../support/project';

const SEEDED = { seed: 10, numRuns: 200 };
const awkward = fc.string({ minLength: 1, unit: fc.constantFrom(...`{}%#$'"\`\\-;,/* \r\naZé`) });
const spelled = (text: Sql, dialect: DialectName) =>
  plainSql(text, DIALECTS[dialect], () => 'rows');

describe('names and values', () => {
  it.each([
    ['postgres', `"order_id" "Order_Id" "A ""b\`" 'it''s \\'`],
    ['snowflake', `"ORDER_ID" "Order_Id" "A ""b\`" 'it\\'s \\\\'`],
    ['bigquery', "`Order_Id` `Order_Id` `A \"b\\`` 'it\\'s \\\\'"],
    ['databricks', "`Order_Id` `Order_Id` `A \"b``` 'it\\'s \\\\'"],
  ] as const)('are spelled for %s', (dialect, expected) => {
    const text = sql`${identifier('Order_Id')} ${identifier('Order_Id', true)} ${identifier('A "b`')} ${literal("it's \\")}`;
    expect(spelled(text, dialect)).toBe(expected);
  });

  it.each(['duckdb', 'postgres', 'snowflake', 'redshift', 'trino', 'databricks'] as const)(
    'stay one token each on %s, through Jinja too',
    (name) => {
      const property = fc.property(awkward, (text) => {
        const both = sql`${literal(text)} as ${identifier(text)} end`;
        const plain = spelled(both, name);
        expect(tokenize(plain, DIALECTS[name])).toHaveLength(4);
        const template = parseTemplate(templateSql(both, DIALECTS[name]), 'query');
        expect(render(template, { globals: () => undefined }).text).toBe(plain);
      });
      fc.assert(property, SEEDED);
    },
  );

  it('survive in a list of columns', () => {
    const columns = fc.array(fc.record({ name: awkward, quoted: fc.constant(true) }), {
      minLength: 1,
    });
    fc.assert(
      fc.property(columns, (list) => void expect(parseColumns(columnsText(list))).toEqual(list)),
      SEEDED,
    );
  });
});

it('names a relation by a call for dbt, and as dbt would for a console', () => {
  const { analysis, node } = projectWith({
    'models/named.sql': `{{ config(schema='marts', alias='other') }} select 1 as a`,
    'models/passing.sql': `{{ config(materialized='ephemeral') }} select a from {{ ref('named') }}`,
    'models/sources.yml':
      'sources: [{ name: crm, database: lake, tables: [{ name: contacts, identifier: Contact }] }]',
  });
  const nodes = ['named', 'contacts', 'passing'].map(node);
  expect(
    nodes.slice(0, 2).map((each) => templateSql(relation(each), DIALECTS.duckdb, 'store')),
  ).toEqual([`{{ ref('named') }}`, `{{ source('crm', 'contacts') }}`]);
  expect(nodes.map(relationNames(analysis, nodes))).toEqual([
    '"main_marts"."other"',
    '"lake"."crm"."Contact"',
    expect.stringMatching(/^\(\nselect a from .*"other"\n\)$/),
  ]);
});

it.each([
  [
    '{ type: duckdb, path: data/shop.duckdb, schema: dev }',
    '"shop"."dev_marts"."named"',
    '"shop"."main"."t"',
  ],
  [
    `{ type: postgres, dbname: "{{ env_var('NOT_SET', 'db') }}", schema: dev }`,
    '"db"."dev_marts"."named"',
    '"db"."main"."t"',
  ],
  [
    '{ type: bigquery, project: a-b, dataset: dev }',
    '`a-b`.`dev_marts`.`named`',
    '`a-b`.`main`.`t`',
  ],
  [
    `{ type: snowflake, database: "{{ env_var('NOT_SET') }}" }`,
    'target_schema_marts.named',
    'main.t',
  ],
])('takes the database and schema from the profile %s', (output, ...expected) => {
  const { analysis, node } = projectWith({
    'profiles.yml': `store: { target: local, outputs: { local: ${output} } }`,
    'models/named.sql': `{{ config(schema='marts') }} select 1 as a`,
    'models/sources.yml': 'sources: [{ name: main, tables: [{ name: t }] }]',
  });
  const nodes = ['named', 't'].map(node);
  expect(nodes.map(relationNames(analysis, nodes))).toEqual(expected);
});

it('counts each key of a scan as comparing the rows does', async () => {
  const connection = await (await DuckDBInstance.create()).connect();
  const node = projectWith({}).node('orders');
  // Two are names that the scan uses itself.
  const names = ['copies', 'c1', 'x'];
  const cell = fc.constantFrom('1', '12', '2', '23', '3', '', '|', null);
  const table = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 12 });
  const sets = fc.uniqueArray(fc.subarray([0, 1, 2], { minLength: 1 }), {
    minLength: 1,
    selector: String,
  });
  const property = fc.asyncProperty(table, sets, async (rows, positions) => {
    const values = rows.map(
      (row) => `(${row.map((each) => spelled(literal(each), 'duckdb')).join()})`,
    );
    const keys = positions.map((set) => ({
      node,
      columns: set.map((at) => ({ name: names[at]!, quoted: false })),
    }));
    const from = `(select * from (values ${values.join()}) as v (${names.join()}))`;
    const text = plainSql(scanQuery(node, keys, '0').sql, DIALECTS.duckdb, () => from);
    const got = (await connection.runAndReadAll(text))
      .getRowObjectsJson()
      .map((row) => readScanRow(rowOf(Object.entries(row)), ''));
    const expected = positions.map((set, index) => {
      const whole = rows
        .map((row) => set.map((at) => row[at]))
        .filter((key) => !key.includes(null))
        .map((key) => JSON.stringify(key));
      const mostCopies = Math.max(
        0,
        ...whole.map((key) => whole.filter((other) => other === key).length),
      );
      const counts = {
        rows: rows.length,
        nonNull: whole.length,
        distinct: new Set(whole).size,
        mostCopies,
      };
      return { columns: keys[index]!.columns, definition: '0', counts };
    });
    expect(new Set(got)).toEqual(new Set(expected));
  });
  const collision: [string, string, string][] = [
    ['1', '23', ''],
    ['12', '3', ''],
  ];
  await fc.assert(property, { ...SEEDED, numRuns: 40, examples: [[collision, [[0, 1]]]] });
  connection.closeSync();
});
