import { rejectedBy } from '../../facts/rejection';
import { usageOf } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Filter, Relation } from '../../plan/plan';
import { partsOf } from '../../plan/walk';
import type { RuleContext } from '../rule';
import { readersOf } from './flow';

/**
 * Whether the rows of a relation that have NULL in all of `columns` are filtered out, or may be by
 * a hole, before anything joins, counts, ranks or outputs them.
 */
export function areNullRowsRemoved(
  relation: Relation,
  columns: readonly Column[],
  context: RuleContext,
): boolean {
  const usage = usageOf(context);
  const copies = columns.flatMap((column) => [...usage.copiesOf(column)]);
  const reached = new Set([relation]);
  for (const each of reached) {
    const readers = readersOf(each, context);
    if (readers.length === 0) return false;
    for (const reader of readers) {
      if (reader.kind === 'opaque' && reader.cause === 'hole') continue;
      if (reader.kind === 'filter' && mayReject(reader, copies, context)) continue;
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
