import type { ColumnFacts, NullCause, NullCauseKind } from './facts';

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
      const { nullability } = facts;
      if (nullability.causes.length === 0) return [column, facts];
      const causes = nullability.causes.map((cause): NullCause => ({ ...cause, unlikely: true }));
      return [column, { ...facts, nullability: { ...nullability, causes } }];
    }),
  );
}

export function isKnownNullSource({ kind, unlikely }: NullCause): boolean {
  return KNOWN_SOURCES.has(kind) && !unlikely;
}
