import { rejectedBy } from '../../facts/rejection';
import { usageOf } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Filter, Join, Relation } from '../../plan/plan';
import { partsOf } from '../../plan/walk';
import type { RuleContext } from '../rule';
import { readersOf } from './flow';
import { equalitiesOf } from './sides';

/**
 * Whether the rows of a relation that have NULL in all of `columns` are filtered out, or may be by
 * a hole, before anything joins, counts, ranks or outputs them.
 */
export function areNullRowsRemoved(
  relation: Relation,
  columns: readonly Column[],
  context: RuleContext,
): boolean {
  const copies = copiesOf(columns, context);
  return allEndAt(relation, context, (reader) =>
    reader.kind === 'opaque'
      ? reader.cause === 'hole'
      : reader.kind === 'filter' && mayReject(reader, copies, context),
  );
}

/** Whether those rows only ever meet joins of these types, in which they match nothing and go. */
export function areNullRowsUnmatched(
  relation: Relation,
  columns: readonly Column[],
  types: readonly Join['type'][],
  context: RuleContext,
): boolean {
  const copies = copiesOf(columns, context);
  return allEndAt(relation, context, (reader, source) => {
    if (reader.kind !== 'join' || !types.includes(reader.type)) return false;
    if (reader.type === 'left' && reader.right !== source) return false;
    return equalitiesOf(reader, context.facts)
      .map(({ left, right }) => (reader.right === source ? right : left))
      .some((key) => key.kind === 'column' && copies.includes(key.column));
  });
}

function copiesOf(columns: readonly Column[], context: RuleContext): Column[] {
  return columns.flatMap((column) => [...usageOf(context).copiesOf(column)]);
}

function allEndAt(
  relation: Relation,
  context: RuleContext,
  isEnd: (reader: Relation, source: Relation) => boolean,
): boolean {
  const reached = new Set([relation]);
  for (const each of reached) {
    const readers = readersOf(each, context);
    if (readers.length === 0) return false;
    for (const reader of readers) {
      if (isEnd(reader, each)) continue;
      if (!passesRowsOn(reader, each)) return false;
      reached.add(reader);
    }
  }
  return true;
}

function mayReject(
  { input, condition }: Filter,
  columns: readonly Column[],
  { facts }: RuleContext,
): boolean {
  if (partsOf(condition).some((part) => part.kind === 'hole' && !part.constant)) return true;
  const scope = facts.over(input);
  const rejected = rejectedBy(condition, scope);
  return columns.some((column) => {
    const value = scope.input.columns.get(column)?.value;
    return value !== undefined && rejected.includes(value);
  });
}

function passesRowsOn(reader: Relation, source: Relation): boolean {
  switch (reader.kind) {
    case 'cte':
      return true;
    case 'filter':
    case 'project':
    case 'distinct':
      return reader.input === source;
    case 'sort':
      return !reader.limit;
    default:
      return false;
  }
}
