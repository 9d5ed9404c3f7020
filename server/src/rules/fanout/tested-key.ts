import { proofOf } from '../../facts/declared';
import { listed, quoted } from '../../facts/evidence';
import type { Scope } from '../../facts/facts';
import { keysOfSummary } from '../../facts/keys';
import { seemsToPick } from '../../facts/looseness';
import { columnFinder, isNamedAsDimension } from '../../facts/names';
import { pinnedBy } from '../../facts/pins';
import type { Expression, Join } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { columnsIn, conjunctsOf } from '../../plan/walk';
import { evidenceOf, type Report, type RuleContext } from '../rule';
import { completion, unjoinedPairs } from './forgotten';

/**
 * A join on part of the model's own tested key, to a side that has the rest of that key as well.
 * Neither side's key need be known: carrying those columns shows that it is at that grain too.
 */
export function partOfTestedKey(
  join: Join,
  context: RuleContext,
): Omit<Report, 'at' | 'about'> | undefined {
  const { facts, properties, node, output } = context;
  const { right, matched } = facts.join(join);
  if (!join.condition || right.count !== 'unknown' || matched.obscured) return undefined;
  if (join.type !== 'inner' && join.type !== 'left') return undefined;
  if (!properties.assertions.some(({ kind }) => kind === 'unique')) return undefined;
  const theirs = facts.at(join.right).columns;
  const scope = facts.over(join.right);
  const picksOne = conjunctsOf(join.condition).some(
    (each) => columnsIn(each).every((column) => theirs.has(column)) && picks(each, scope),
  );
  if (picksOne) return undefined;
  const joinedOn = columnsIn(join.condition).filter((column) => theirs.has(column));
  const [isJoinedOn, shown] = [columnFinder(joinedOn), columnFinder(output.columns)];
  const sources = new Set([...theirs.values()].flatMap(({ lineage }) => lineage.sources));
  // With a key of its own, or none of that side's values, the output shows no repetition.
  const reaches = output.columns.some(
    ({ lineage }) =>
      lineage.provenance !== 'aggregated' && lineage.sources.some((source) => sources.has(source)),
  );
  if (!reaches || keysOfSummary(output).some(({ proof }) => !proof.loose)) return undefined;

  for (const assertion of properties.assertions) {
    if (
      assertion.kind !== 'unique' ||
      assertion.where !== undefined ||
      !assertion.columns.every(shown)
    )
      continue;
    const free = assertion.columns.filter((name) => !isJoinedOn(name));
    const bound = assertion.columns.length - free.length;
    // A join on further columns may have a key of its own in mind.
    const others = joinedOn.filter(
      ({ name }) =>
        !isNamedAsDimension(name) &&
        !assertion.columns.some((each) => isJoinedOn(each)?.name === name),
    );
    const pairs =
      bound > 0 && free.length > 0 && others.length === 0
        ? unjoinedPairs(join, [join.left, join.right], free, context)
        : undefined;
    if (!pairs) continue;
    return {
      severity: 'warning',
      message:
        `The join leaves out ${listed(free)}, which both sides have and the model's tested key includes: ` +
        `a row of ${quoted(nameOf(join.left))} can match several of ${quoted(nameOf(join.right))}.`,
      related: evidenceOf(proofOf(assertion, { node: node.id, label: node.label }).steps),
      fixes: completion(join, pairs, context),
    };
  }
  return undefined;
}

/** With no key known, a pinned rank is as good a sign of one row as a flag is. */
function picks(conjunct: Expression, scope: Scope): boolean {
  const pinned = pinnedBy(conjunct, scope);
  return pinned !== undefined && (scope.of(pinned).traits.rank ?? seemsToPick(conjunct, scope));
}
