import { describe, expect, test } from 'vitest';
import { DIALECT_NAMES, DIALECTS } from '../../server/src/sql/dialects';
import { MAX_NESTING } from '../../server/src/sql/grammar/parser';
import { parseQuery } from '../../server/src/sql/parse';
import { treeOf } from './print';

function faultOf(sql: string) {
  const parsed = parseQuery(sql, DIALECTS.generic);
  if (!('fault' in parsed)) return undefined;
  return [sql.slice(parsed.fault.span.start, parsed.fault.span.end), parsed.fault.message];
}

test.for([
  ['', '', 'Expected a query, but there is no SQL.'],
  ['select a, coalesce(b, from t', 'from', 'Expected an expression, but found `from`.'],
  ['select a from t where', 'where', 'Expected an expression after `where`.'],
  ['select t. from t', '.', 'Expected a name after `.`.'],
  ["select 'a from t", "'a from t", 'This string is never closed.'],
  ['select a /* from t', '/* from t', 'This comment is never closed.'],
  ['select a \\ b', '\\', 'The character "\\\\" has no meaning here.'],
  ["select a b 'secret'", "'secret'", 'Did not expect a string here.'],
  ['select 1; select 2', 'select', 'Did not expect `select` here.'],
])('%j is a fault', ([sql, at, message]) => {
  expect(faultOf(sql ?? '')).toEqual([at, message]);
});

test.for([
  'select',
  'select from t',
  'select a from',
  'select a from t,',
  'select a,, b from t',
  'select a + from t',
  'select a as from t',
  'select t.\nfrom t x',
  'select a, t.\nfrom (select 1) x',
  'select a, t., b from t',
  'select case when a then end from t',
  'select case when a then b from t',
  'select cast(a as) from t',
  'select sum(a) over (partition by) from t',
  'select coalesce(a, ) from t',
  'select coalesce(a from t)',
  'select a from t left',
  'select a from t left join',
  'select a from t join u on',
  'select a from t join u on left join v on b',
  'select a from t join u on a = where b',
  'select a from t where a and',
  'select a from t where a is',
  'select a from t where a not',
  'select a from t where a in ()',
  'select a from t where a between 1',
  'select a from t where group by a',
  'select a from t where order by a',
  'select a from t where limit 1',
  'select a from t group',
  'select a from t group by',
  'select a from t order by',
  'select a from t limit',
  'select a from t qualify',
  'select a from t union all',
  'with a as (select 1)',
  'with a as (select 1), b select 2',
  'with a as (select 1) b as (select 2) select 3',
  'with a as () select 1',
])('half-typed %j is a fault in every dialect', (sql) => {
  for (const name of DIALECT_NAMES) expect(parseQuery(sql, DIALECTS[name])).toHaveProperty('fault');
});

describe('size', () => {
  const repeat = (part: string, count: number, between: string) =>
    Array<string>(count).fill(part).join(between);

  test('long runs are flat', () => {
    const ors = treeOf(`select 1 where ${repeat('a = 1 and b', 5000, ' or ')}`).body;
    expect(ors).toHaveProperty('where.operands.length', 5000);
    const arms = treeOf(repeat('select 1 intersect select 2', 1000, ' union all ')).body;
    expect(arms).toHaveProperty('arms.length', 1000);
    expect(treeOf(`values ${repeat('(1, 2)', 50_000, ',')}`).body).toHaveProperty(
      'rows.length',
      50_000,
    );
  });

  const nestings: Record<string, (depth: number) => string> = {
    brackets: (n) => `select ${'('.repeat(n)}1${')'.repeat(n)}`,
    'bracketed queries': (n) => `${'('.repeat(n)}select 1${')'.repeat(n)}`,
    'scalar subqueries': (n) => `select ${'((select '.repeat(n)}1${') + 1)'.repeat(n)}`,
    'derived tables': (n) => `${'select * from ('.repeat(n)}t${')'.repeat(n)}`,
    'bracketed tables': (n) => `from ${'('.repeat(n)}t${')'.repeat(n)}`,
    CTEs: (n) => `${'with a as ('.repeat(n)}select 1${') select 1'.repeat(n)}`,
    calls: (n) => `select ${'f('.repeat(n)}1${')'.repeat(n)}`,
    windows: (n) => `select ${'f() over (order by '.repeat(n)}1${')'.repeat(n)}`,
    cases: (n) => `select ${'case when a then '.repeat(n)}1${' end'.repeat(n)}`,
    negations: (n) => `select ${'not '.repeat(n)}a`,
    'mixed operators': (n) => `select a${' + b - c'.repeat(n)}`,
    casts: (n) => `select a${'::int'.repeat(n)}`,
    joins: (n) => `from t${' join u on a'.repeat(n)}`,
    'mixed set operators': (n) => `select 1${' union select 2 except select 3'.repeat(n)}`,
    'grouping sets': (n) => `from t group by ${'rollup ('.repeat(n)}a${')'.repeat(n)}`,
    pipes: (n) => `from t${' |> select a'.repeat(n)}`,
  };

  test.for(Object.entries(nestings))('%s nest up to a limit', ([, nest]) => {
    expect(faultOf(nest(60))).toBeUndefined();
    expect(faultOf(nest(12_000))?.[1]).toBe(
      `The SQL is nested more than ${MAX_NESTING} levels deep.`,
    );
  });

  test('chains inside brackets inside chains count towards one limit', () => {
    const sql = `select ${'('.repeat(50)}a${`${' + b - c'.repeat(50)})`.repeat(50)}`;
    expect(faultOf(sql)?.[1]).toContain('nested');
  });
});
