import { sameSite } from '../../facts/evidence';
import type { ColumnFacts, NullCause } from '../../facts/facts';
import { rejectedBy } from '../../facts/rejection';
import type { Relation } from '../../plan/plan';
import { conjunctsOf, partsOf } from '../../plan/walk';
import { upstreamOf } from '../joins/flow';
import { excludes } from '../joins/unwanted-padding';
import type { RuleContext } from '../rule';
import type { NullInput } from './guards';

/** A CASE with this many outcomes and no ELSE is usually thought to list them all. */
const MANY_OUTCOMES = 3;

/** What a model does to this many of its columns is a habit, and says nothing of any one. */
const MANY_CLEANED = 5;

/** Whether the SQL that can make this NULL was probably not expected ever to. */
export function isWeakCause(
  { cause, facts }: Pick<NullInput, 'cause' | 'facts'>,
  context: RuleContext,
): boolean {
  const { kind, site } = cause;
  const isOwn = site.node === context.node.id;
  const made = isOwn ? [] : (context.parent(site.node)?.summary.columns ?? []);
  const having = (isIt: (each: NullCause) => boolean) =>
    made.filter(({ nullability }) => nullability.causes.some(isIt));
  if (kind === 'case')
    return [facts, ...having((each) => sameSite(each.site, site))].some(hasManyOutcomes);
  if (kind !== 'nullif' && kind !== 'safe_cast') return false;
  const cleaned = having((each) => each.kind === kind && each.site.node === site.node);
  return cleaned.length >= MANY_CLEANED;
}

function hasManyOutcomes({ set }: ColumnFacts): boolean {
  return set?.proof.origin === 'derived' && set.members.length >= MANY_OUTCOMES;
}

/**
 * After a union or a grouping, the facts no longer tie the padded columns of one join together.
 * A filter that needs one of them has still removed the unmatched rows.
 */
export function isPaddingFilteredOut(
  cause: NullCause,
  relation: Relation,
  { facts }: RuleContext,
): boolean {
  if (cause.kind !== 'padding' || cause.flag !== undefined) return false;
  return [relation, ...upstreamOf(relation)].some((each) => {
    if (each.kind !== 'filter') return false;
    const scope = facts.over(each.input);
    const rejected = conjunctsOf(each.condition)
      .filter((test) => each !== relation || !partsOf(test).some(excludes))
      .flatMap((test) => rejectedBy(test, scope));
    return [...scope.input.columns.values()].some(
      ({ value, nullability }) =>
        rejected.includes(value) &&
        nullability.causes.some(({ site }) => sameSite(site, cause.site)),
    );
  });
}
