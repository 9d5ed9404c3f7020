import type { Expression } from '../plan/plan';
import { columnsIn, partsOf, resultsOf } from '../plan/walk';
import { revised } from './copies';
import { sameSite } from './evidence';
import type { ColumnFacts, NullCause, NullCauseKind, Nullability } from './facts';

/** ROLLUP and BY NAME padding, scalar subqueries and empty aggregates are too often never NULL. */
const KNOWN_SOURCES: ReadonlySet<NullCauseKind> = new Set([
  'padding',
  'literal',
  'nullif',
  'case',
  'offset',
  'safe_cast',
  'snapshot',
]);

/** Positive evidence that the column can be NULL. The lack of a `not_null` test is none. */
export function knownNullSource(column: ColumnFacts): NullCause | undefined {
  return column.nullability.causes.find(isKnownNullSource);
}

/** The columns after a hole that may be a filter on any of them. */
export function perhapsFiltered<Key>(
  columns: ReadonlyMap<Key, ColumnFacts>,
): Map<Key, ColumnFacts> {
  return new Map(
    [...columns].map(([column, facts]) => {
      if (facts.nullability.causes.length === 0) return [column, facts];
      return [column, revised(facts, { nullability: doubting(facts.nullability, () => true) })];
    }),
  );
}

export function isKnownNullSource({ kind, unlikely }: NullCause): boolean {
  return KNOWN_SOURCES.has(kind) && !unlikely;
}

/** The value can still be NULL in these ways, but they are no ground for a finding. */
export function doubting(
  nullability: Nullability,
  isDoubted: (cause: NullCause) => boolean,
): Nullability {
  if (!nullability.causes.some(isDoubted)) return nullability;
  const causes = nullability.causes.map((cause): NullCause =>
    isDoubted(cause) ? { ...cause, unlikely: true } : cause,
  );
  return { causes, otherwiseNever: nullability.otherwiseNever, implies: nullability.implies };
}

/** No data has such a date: it stands for "no end yet". */
const FAR_FUTURE = /^(?:209\d|2[1-9]\d\d|[3-9]\d{3})-\d\d-\d\d/;

/**
 * Whether another branch of the CASE seems to be there for the rows that would have this NULL: a
 * constant for the row that has no neighbour, a date for an open end, or another join's column.
 */
export function isProvidedFor(
  cause: NullCause,
  choice: Extract<Expression, { kind: 'case' }>,
  results: readonly Nullability[],
): boolean {
  if (hasOtherSide(cause, results)) return true;
  const literals = resultsOf(choice)
    .filter((result) => columnsIn(result).length === 0)
    .flatMap(partsOf)
    .flatMap((part) => (part.kind === 'literal' && part.type !== 'null' ? [part.value] : []));
  if (cause.kind === 'offset') return literals.length > 0;
  return literals.some((value) => FAR_FUTURE.test(value));
}

/** Whoever chooses among the columns of several outer joins expects one of them to match. */
export function hasOtherSide(cause: NullCause, choices: readonly Nullability[]): boolean {
  return (
    cause.kind === 'padding' &&
    choices.some(
      ({ causes }) =>
        causes.some(({ kind }) => kind === 'padding') &&
        !causes.some(({ site }) => sameSite(site, cause.site)),
    )
  );
}
