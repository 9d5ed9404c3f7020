import { afterAll, beforeAll, expect, it } from 'vitest';
import { DIALECT_NAMES } from '../../server/src/sql/dialects';
import type { Database } from '../../server/src/witness/database';
import { emitProgram } from '../../server/src/witness/emit/emit';
import { overloadsOf } from '../../server/src/witness/emit/functions';
import { AGGREGATES, WINDOW_FUNCTIONS } from '../../server/src/witness/emit/measures';
import type { Overload } from '../../server/src/witness/emit/overloads';
import { applyTranslation, templated } from '../../server/src/witness/emit/translation';
import { NULL } from '../../server/src/witness/emit/types';
import type { Cell } from '../../shared/src/witness';
import { projectWith } from '../support/project';
import { resultOf, subjectOf } from './emit-support';
import { wasmDatabase } from './wasm';

// The engine that is shipped is older than the native one, and has no extensions.
let database: Database;
beforeAll(async () => {
  database = await wasmDatabase();
  await database.run('SELECT 1');
}, 60_000);
afterAll(() => database.close());

async function columnOf(adapter: string, sql: string): Promise<Cell[]> {
  const program = emitProgram(
    subjectOf(projectWith({ 'models/model.sql': sql }, { adapter, rules: [] }), 'model'),
  );
  expect(program.standIns).toEqual([]);
  return (await resultOf(database, program, {})).rows.map(([cell]) => cell);
}

const VALUES: Record<string, [string, Cell][]> = {
  snowflake: [
    ['7 / 2', 3.5],
    ['greatest(1, null)', null],
    ["concat('a', null)", null],
    ['div0(1, 0)', 0],
    ['2.5::number', 3],
    ["try_cast('x' as int)", null],
    ["dateadd(month, 1, '2026-01-31'::date)", '2026-02-28'],
    ["datediff('year', '2025-12-31', '2026-01-01')", 1],
    ["datediff(week, '2026-01-04', '2026-01-05')", 1],
    ["date_trunc('week', '2026-01-04'::date)", '2025-12-29'],
    ["to_char(current_date, 'YYYY-MM')", '2026-01'],
    ["'abc' rlike 'b'", false],
    ["regexp_substr('abc', 'x')", null],
    ["split('a,b', ',')[1]", 'b'],
    ["initcap('hELLO big-world')", 'Hello Big-World'],
    ["'ab' ilike any ('x%', 'A%')", true],
  ],
  bigquery: [
    ['0x10', 16],
    ['safe_divide(1, 0)', null],
    ["date_diff(date '2026-01-04', date '2026-01-03', week)", 1],
    ["timestamp_diff(timestamp '2026-01-02 01:00:00', timestamp '2026-01-01 02:00:00', day)", 0],
    ["date_trunc(date '2026-01-03', week)", '2025-12-28'],
    ["date_sub(date '2026-03-01', interval 1 day)", '2026-02-28'],
    ["extract(dayofweek from date '2026-01-04')", 1],
    ["last_day(date '2026-02-03', month)", '2026-02-28'],
    ["parse_date('%Y%m%d', '20260102')", '2026-01-02'],
    ["safe.parse_date('%F', 'x')", null],
    ["regexp_extract('ab12', r'b(\\d)')", '1'],
    ["split('a,b')[safe_offset(0)]", 'a'],
    ['2 in unnest([1, 2])', true],
  ],
  postgres: [
    ['7 / 2', 3],
    ['7 / 2.0', 3.5],
    ['greatest(1, null)', 1],
    ["concat('a', null)", 'a'],
    ["'a' || null", null],
    ["date '2026-01-03' - date '2026-01-01'", 2],
    ["extract(epoch from timestamp '2026-01-01 00:01:00' - timestamp '2026-01-01')", 60],
    ["(now() - interval '1 day')::date", '2026-01-14'],
    ["'abc' ~ 'b'", true],
    ["regexp_replace('aa', 'a', 'b')", 'ba'],
    ["'a_' like 'a\\_'", true],
  ],
  duckdb: [["strftime('%Y%m', date '2026-01-02')", '202601']],
  redshift: [
    ["concat('a', null)", null],
    ["regexp_replace('aa', 'a', 'b')", 'bb'],
    ["datediff(day, '2026-01-01', getdate())", 14],
  ],
  databricks: [
    ['cast(2.7 as int)', 2],
    ["cast('x' as int)", null],
    ['1 / 0', null],
    ["datediff('2026-01-03', '2026-01-01')", 2],
    ["date_add('2026-01-01', 2)", '2026-01-03'],
    ["date_format('2026-01-02', 'dd/MM/yyyy')", '02/01/2026'],
    ['10L + 1', 11],
  ],
  trino: [
    ['7 / 2', 3],
    ["0xAB = from_hex('ab')", true],
    ['100000000000000000000 / 1e18', 100],
    ['try(1 / 0)', null],
    ["date_diff('month', date '2026-01-31', date '2026-02-01')", 0],
    ["date_add('day', -1, date '2026-01-01')", '2025-12-31'],
    ["day_of_week(date '2026-01-04')", 7],
    ["split_part('a,b', ',', 3)", null],
    ["regexp_replace('ab', '(a)', '$1$1')", 'aab'],
  ],
};

it.each(
  Object.entries(VALUES).flatMap(([adapter, cases]) =>
    cases.map((each) => [adapter, ...each] as const),
  ),
)('%s: %s is %s', async (adapter, sql, expected) => {
  expect(await columnOf(adapter, `select ${sql} as x`)).toEqual([expected]);
});

const THREE = '(select 1 as n union all select null union all select 2) as t';

it.each([
  ['snowflake', `select n from ${THREE} order by n desc`, [null, 2, 1]],
  ['bigquery', `select n from ${THREE} order by n`, [null, 1, 2]],
  ['trino', `select n from ${THREE} order by n desc`, [2, 1, null]],
  ['postgres', `select n from ${THREE} order by n limit 1 offset 1`, [2]],
  ['snowflake', `select last_value(n) over (order by n nulls first) as x from ${THREE}`, [2, 2, 2]],
  [
    'postgres',
    `select last_value(n) over (order by n nulls first) as x from ${THREE}`,
    [1, null, 2],
  ],
  ['snowflake', `select array_size(array_agg(n)) as x from ${THREE}`, [2]],
  [
    'snowflake',
    `select listagg(n, '-') within group (order by n desc) as x from ${THREE}`,
    ['2-1'],
  ],
  [
    'bigquery',
    `select array_agg(n ignore nulls order by n desc limit 1)[offset(0)] as x from ${THREE}`,
    [2],
  ],
  ['bigquery', 'select p from unnest([5, 6]) as e with offset as p', [0, 1]],
  ['trino', 'select p from unnest(array[5, 6]) with ordinality as t (e, p)', [1, 2]],
  ['postgres', `select n from ${THREE} except all select 1`, [null, 2]],
])('%s: %s', async (adapter, sql, expected) => {
  expect(await columnOf(adapter, sql)).toEqual(expected);
});

it('fails where the warehouse would', async () => {
  await expect(columnOf('postgres', 'select 1 / 0 as x')).rejects.toThrow('division by zero');
  await expect(columnOf('snowflake', "select 'x'::int as x")).rejects.toThrow('convert');
});

it('lists only functions that the engine has', { timeout: 60_000 }, async () => {
  const callOf = ({ takes, gives, template }: Overload, suffix = '') =>
    applyTranslation(
      templated([], takes, gives, template + suffix),
      takes.map((kind) => (kind === 'DOUBLE' ? { text: '0.5', type: kind } : NULL)),
    ).text;
  const calls = new Set([
    ...DIALECT_NAMES.flatMap(overloadsOf).map((each) => callOf(each)),
    ...[...AGGREGATES, ...WINDOW_FUNCTIONS].map((each) => callOf(each, ' OVER ()')),
  ]);
  const faults: string[] = [];
  for (const call of calls) {
    await database
      .run(`DESCRIBE SELECT ${call}`)
      .catch((error: unknown) => faults.push(`${call}: ${String(error)}`));
  }
  expect(calls.size).toBeGreaterThan(150);
  expect(faults).toEqual([]);
});
