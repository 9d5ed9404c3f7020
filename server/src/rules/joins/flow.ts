import { attached } from '../../facts/attached';
import { sourcesOf } from '../../plan/live';
import type { Relation } from '../../plan/plan';
import type { RuleContext } from '../rule';

/** The operators that read a relation directly: as an input, a CTE or a subquery. */
export function readersOf(relation: Relation, context: RuleContext): readonly Relation[] {
  return readersIn(context).get(relation) ?? [];
}

const readersIn = attached(({ relations }: RuleContext) => {
  const readers = new Map<Relation, readonly Relation[]>();
  for (const reader of relations)
    for (const source of sourcesOf(reader))
      readers.set(source, [...(readers.get(source) ?? []), reader]);
  return readers;
});

/** Every operator that a relation's rows reach, nearest first. */
export function downstreamOf(relation: Relation, context: RuleContext): Relation[] {
  const reached = new Set(readersOf(relation, context));
  for (const each of reached) for (const reader of readersOf(each, context)) reached.add(reader);
  return [...reached];
}

/** Every operator whose rows reach a relation, nearest first. */
export function upstreamOf(relation: Relation): Relation[] {
  const reached = new Set(sourcesOf(relation));
  for (const each of reached) for (const source of sourcesOf(each)) reached.add(source);
  return [...reached];
}

/** The joins that come after one in the same FROM, and then its WHERE if it has one. */
export function restOfFrom(join: Relation, context: RuleContext): Relation[] {
  const rest: Relation[] = [];
  let [next] = readersOf(join, context);
  for (; next?.kind === 'join'; [next] = readersOf(next, context)) rest.push(next);
  return next?.kind === 'filter' && next.clause === 'where' ? [...rest, next] : rest;
}

/** The tables of a FROM, in the order written. */
export function tablesOf(from: Relation): Relation[] {
  return from.kind === 'join' ? [...tablesOf(from.left), ...tablesOf(from.right)] : [from];
}

/** The name that qualifies a table's columns. */
export function aliasOf(table: Relation): string | undefined {
  if ('alias' in table && table.alias) return table.alias;
  const wraps = table.kind === 'distinct' || table.kind === 'sort';
  return wraps ? aliasOf(table.input) : undefined;
}
