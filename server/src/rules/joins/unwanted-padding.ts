import type { Value } from '../../facts/facts';
import { literalTestOf } from '../../facts/value-sets';
import type { Expression, Filter, Relation } from '../../plan/plan';
import { partsOf } from '../../plan/walk';
import type { RuleContext } from '../rule';
import { downstreamOf, readersOf } from './flow';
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
  if (rejecting.some((each) => isNamedAfter(each, filter, context))) return true;
  return groupsByJoinedSide(undoing, context);
}

/** Such a word chooses among a row's matches, and so its condition belongs in ON. */
const NAMED_AS_STATE = /current|active|latest|last|first|recent|primary|default|valid|enabled/;

/** Shorter words, such as country codes, turn up in names by chance. */
const WORD = /[a-z]{4,}/g;

/** `generic_costs` is meant to hold only the rows with `kind = 'generic'`, or with `is_generic`. */
function isNamedAfter(condition: Expression, filter: Filter, context: RuleContext): boolean {
  const cte = downstreamOf(filter, context).find((each) => each.kind === 'cte');
  const named = new Set(wordsOf(`${context.node.name} ${cte?.cte.name ?? ''}`));
  return picksOf(condition)
    .map(wordsOf)
    .some(
      (words) =>
        words.length > 0 && words.every((word) => named.has(word) && !NAMED_AS_STATE.test(word)),
    );
}

/** The texts that a condition asks for, or the name of the flag that it demands. */
function picksOf(condition: Expression): string[] {
  if (excludes(condition)) return [];
  if (condition.kind === 'column') return [condition.column.name];
  const test = literalTestOf(condition);
  if (test?.literals.every(({ type, value }) => type === 'boolean' && value === 'true'))
    return picksOf(test.operand);
  return partsOf(condition).flatMap((part) =>
    part.kind === 'literal' && part.type === 'string' ? [part.value] : [],
  );
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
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
