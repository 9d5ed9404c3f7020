import { init, parse } from '@guanmingchiu/sqlparser-ts';
import fc from 'fast-check';
import nodeSqlParser from 'node-sql-parser';
import { expect, test } from 'vitest';
import { outlineNodeSqlParser, outlineOurs, outlineSqlparser } from './outlines';
import { treeOf } from './print';

const SEED = 20_260_102;
const QUERY_COUNT = 400;

type Text = fc.Arbitrary<string>;

const oneOf = (...texts: string[]) => fc.constantFrom(...texts);
const sequence = (...parts: (Text | string)[]): Text =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((texts) => texts.join(' '));
/** Operands with operators between them and no brackets, so that precedence decides. */
const chain = (operand: Text, operator: Text, most: number): Text =>
  sequence(
    operand,
    fc.array(sequence(operator, operand), { maxLength: most - 1 }).map((rest) => rest.join(' ')),
  );

const column = oneOf('a', 'b', 't.c', 'u.d');

function value(depth: number): Text {
  const leaf = fc.oneof(column, oneOf('1', '25', '- a'));
  const operator = oneOf('+', '-', '*', '/', '%');
  if (depth === 0) return chain(leaf, operator, 3);
  const inner = value(depth - 1);
  const nested = fc.oneof(
    sequence('(', inner, ')'),
    sequence('coalesce(', inner, ',', inner, ')'),
    sequence('case when', condition(depth - 1), 'then', inner, 'end'),
  );
  return chain(
    fc.oneof({ arbitrary: leaf, weight: 4 }, { arbitrary: nested, weight: 1 }),
    operator,
    4,
  );
}

function condition(depth: number): Text {
  const operand = value(0);
  const not = oneOf('', '', 'not');
  const tests = [
    sequence(operand, oneOf('=', '<>', '<', '>='), operand),
    sequence(operand, 'is', not, 'null'),
    sequence(operand, not, 'between', operand, 'and', operand),
    sequence(operand, not, 'in (', operand, ',', column, ')'),
    sequence(column, not, "like 'x'"),
  ];
  if (depth > 0) tests.push(sequence('(', condition(depth - 1), ')'));
  return chain(sequence(not, fc.oneof(...tests)), oneOf('and', 'or'), 3);
}

function query(depth: number): Text {
  const named = oneOf('t', 'u', 's.v');
  const source = depth === 0 ? named : fc.oneof(named, named, sequence('(', query(depth - 1), ')'));
  const table = fc.oneof(named, sequence(source, oneOf('x', 'as y')));
  const join = fc.oneof(
    fc.constant(''),
    sequence(oneOf(',', 'cross join'), table),
    sequence(oneOf('join', 'left join', 'right outer join'), table, 'on', condition(0)),
  );
  const items = chain(sequence(value(depth), oneOf('', 'as p', 'q')), oneOf(','), 2);
  return sequence('select', items, 'from', table, join, 'where', condition(depth));
}

function attempt(outline: () => string): string | undefined {
  try {
    return outline();
  } catch {
    return undefined;
  }
}

test('agrees with node-sql-parser and sqlparser-ts wherever they agree', async () => {
  await init();
  const other = new nodeSqlParser.Parser();
  let agreed = 0;
  for (const sql of fc.sample(query(1), { seed: SEED, numRuns: QUERY_COUNT })) {
    const first = attempt(() => outlineNodeSqlParser(other.astify(sql, { database: 'mysql' })));
    const second = attempt(() =>
      outlineSqlparser((parse(sql, 'generic')[0] as { Query: unknown }).Query),
    );
    if (first === undefined || first !== second) continue;
    agreed++;
    expect(outlineOurs(treeOf(sql)), sql).toBe(first);
  }
  expect(agreed).toBeGreaterThan(QUERY_COUNT / 2);
});
