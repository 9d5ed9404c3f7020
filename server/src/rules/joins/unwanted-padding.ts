import type { Value } from '../../facts/facts';
import type { Expression, Filter, Relation } from '../../plan/plan';
import type { RuleContext } from '../rule';
import { readersOf } from './flow';
import { isPartlyUnread } from './sides';

/** A WHERE that removes the unmatched rows of one side of an outer join. */
export interface Undoing {
  readonly filter: Filter;
  readonly rejecting: readonly Expression[];
  /** Not NULL exactly where the join found a match. */
  readonly flag: Value;
}

/** Whether the query around the filter shows that it has no use for the unmatched rows. */
export function isPaddingUnwanted(undoing: Undoing, context: RuleContext): boolean {
  const { filter, rejecting } = undoing;
  if (isOnlyLookedUp(filter, context)) return true;
  // Whoever lists what to leave out expects the other rows to stay.
  if (rejecting.every(excludes)) return false;
  return groupsByJoinedSide(undoing, context);
}

/** Whether it names the rows to leave out, and not those to keep. */
export function excludes(condition: Expression): boolean {
  if (condition.kind === 'compare') return condition.operator === '<>';
  return condition.kind === 'not' || ('negated' in condition && condition.negated);
}

/** The unmatched rows could only have made a group with no name and nothing in it. */
function groupsByJoinedSide({ filter, flag }: Undoing, context: RuleContext): boolean {
  const [next] = readersOf(filter, context);
  if (next?.kind !== 'aggregate') return false;
  const unfiltered = context.facts.over(filter.input);
  const mayBePadded = (value: Expression) =>
    isPartlyUnread(value) ||
    unfiltered.of(value).nullability.causes.some(({ kind }) => kind === 'padding');
  return (
    next.keys.some(({ expression }) =>
      unfiltered.of(expression).nullability.implies.includes(flag),
    ) && next.measures.every((measure) => measure.arguments.some(mayBePadded))
  );
}

/** Its rows reach the result only as the optional side of left joins, which put the lost ones back. */
function isOnlyLookedUp(filter: Filter, context: RuleContext): boolean {
  const reached = new Set<Relation>([filter]);
  for (const relation of reached) {
    const readers = readersOf(relation, context);
    if (readers.length === 0) return false;
    for (const reader of readers) {
      if (reader.kind !== 'join' || reader.type !== 'left' || reader.right !== relation)
        reached.add(reader);
    }
  }
  return true;
}
