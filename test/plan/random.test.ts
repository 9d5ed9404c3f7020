import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bindQuery } from '../../server/src/plan/bind';
import { expressionsOf, isOpen, outputOf, partsOf } from '../../server/src/plan/walk';
import { DIALECTS } from '../../server/src/sql/dialects';
import { parseQuery } from '../../server/src/sql/parse';
import { HOLE } from '../../server/src/text/span';
import { faultsOf } from './invariants';
import { catalogOf, planOf } from './print';

const SEED = 20_261;

/** Alternatives for each `<symbol>`. Deep in a query only the first three are taken, which end. */
type Grammar = Readonly<Record<string, readonly string[]>>;

const CLOSED: Grammar = {
  name: ['a', 'b', 'd', 'a', 'k', 'x.a', 'y.d'],
  table: ['t', 'u', 'v', 'w', '(<query>)'],
  value: [
    ...['<name>', '<name>', '1', '<name>', '<value> + <value>', 'sum(<name>)'],
    ...['max(<name>) over (order by <name>)', '(select max(e + <name>) from v)'],
  ],
  item: ['*', '<name>', '<value> as k', '*', 'x.*', '* exclude (a)', '* rename (a as k)'],
  items: ['<item>', '<item>', '<item>, <item>'],
  join: ['join', 'left join', 'right join', 'full join', 'semi join'],
  from: [
    ...['<table> x', '<table> x', '<table> x <join> <table> y using (a)', '<table> x, <table> y'],
    ...['<table> x natural <join> <table> y', '<table> x <join> <table> y on <name> = <name>'],
    '<table> x <join> <table> y using (a) <join> <table> z using (d)',
    '<table> x, unnest([<name>]) y (k)',
    '<table> pivot (sum(a) for d in (1, 2)) x',
    '<table> unpivot (k for l in (a, d)) x',
  ],
  rest: [
    ...['', '', '', 'where <value> > 0', 'group by all', 'group by 1', 'order by <value>'],
    ...['group by <name> having <value> > 0', 'qualify max(<name>) over () > <name>'],
  ],
  select: Array<string>(3).fill('select <items> from <from> <rest>'),
  query: [
    ...['<select>', '<select>', '<select>', '(<select>) union all (<select>)'],
    '(<select>) union all by name (<select>)',
  ],
  start: Array<string>(3).fill('with w as (select a, b as k from t) <query>'),
};

const OPEN: Grammar = {
  ...CLOSED,
  table: ['t', 'o', 'half', 'w', 'p', HOLE, '(<query>)', '(<query>)'],
  item: [...CLOSED.item, HOLE, `${HOLE} as k`, 'a.*'],
  rest: [...CLOSED.rest, HOLE, `where a ${HOLE}`, `group by a, ${HOLE}`, 'group by rollup (a, k)'],
  start: Array<string>(3).fill('with w as (<query>) <query>'),
};

const MAX_DEPTH = 5;

function queries(grammar: Grammar, count: number): string[] {
  const choices = fc.infiniteStream(fc.noBias(fc.nat()));
  return fc.sample(choices, { seed: SEED, numRuns: count }).map((stream) => {
    const expand = (text: string, depth: number): string =>
      text.replaceAll(/<(\w+)>/g, (_, symbol: string) => {
        const options = grammar[symbol].slice(0, depth > MAX_DEPTH ? 3 : undefined);
        return expand(options[stream.next().value % options.length], depth + 1);
      });
    return expand('<start>', 0);
  });
}

test('any query binds to a plan that reads only what its inputs have', () => {
  const dialects = Object.values(DIALECTS);
  let bound = 0;
  for (const [index, sql] of queries(OPEN, 800).entries()) {
    const dialect = dialects[index % dialects.length];
    const parsed = parseQuery(sql, dialect);
    if ('fault' in parsed) continue;
    const result = bindQuery(parsed.query, catalogOf(), dialect, ['z']);
    expect('plan' in result ? faultsOf(result.plan) : result, `${dialect.name}: ${sql}`).toEqual(
      [],
    );
    bound++;
  }
  expect(bound).toBeGreaterThan(400);
});

test('what DuckDB accepts has the same columns here, and no name is missing', async () => {
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run(`
    create table t (a int, b int, c int);
    create table u (a int, d int);
    create table v (d int, a int, e int)`);
  let compared = 0;
  for (const sql of queries(CLOSED, 1500)) {
    const expected = await columnsInDuckDb(sql, connection);
    // DuckDB renames a subquery's repeated names, which a dbt model cannot have in its result.
    if (!expected || expected.some((name) => /_\d|:/.test(name))) continue;
    const plan = planOf(sql);
    const parts = plan.relations.flatMap(expressionsOf).flatMap(partsOf);
    const missing = parts.filter((part) => part.kind === 'unresolved' && !part.candidates.length);
    const names = outputOf(plan.root).map((column) => column.name);
    expect.soft([names, isOpen(plan.root), missing], sql).toEqual([expected, false, []]);
    compared++;
  }
  connection.closeSync();
  expect(compared).toBeGreaterThan(150);
}, 60_000);

async function columnsInDuckDb(sql: string, connection: DuckDBConnection) {
  try {
    const described = await connection.runAndReadAll(`describe ${sql}`);
    return described.getRows().map(([name]) => String(name));
  } catch {
    return undefined;
  }
}
