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
  if (cause.kind !== 'case') return isHabit(cause, context);
  const alike = columnsOfMaker(cause, context).filter(({ nullability }) =>
    nullability.causes.some(({ site }) => sameSite(site, cause.site)),
  );
  return [facts, ...alike].some(hasManyOutcomes);
}

/** Whether the model that makes this NULL cleans many of its `columns` in the same way. */
export function isHabit(
  cause: NullCause,
  context: RuleContext,
  columns = columnsOfMaker(cause, context),
): boolean {
  const { kind, site } = cause;
  if (kind !== 'nullif' && kind !== 'safe_cast') return false;
  const cleaned = columns.filter(({ nullability }) =>
    nullability.causes.some((each) => each.kind === kind && each.site.node === site.node),
  );
  return cleaned.length >= MANY_CLEANED;
}

function columnsOfMaker({ site }: NullCause, context: RuleContext): readonly ColumnFacts[] {
  return site.node === context.node.id ? [] : (context.parent(site.node)?.summary.columns ?? []);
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
