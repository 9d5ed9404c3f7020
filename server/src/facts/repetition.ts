import type { Column } from '../plan/expression';
import { determines } from './dependencies';
import { NONE, type ColumnFacts, type Repetition, type RowFacts, type Value } from './facts';
import { assumingNonNull } from './keys';

/** The first join to repeat a value is the one to mend. */
const MAX_REPETITIONS = 3;

/**
 * The joins that still repeat a column's value, among rows that agree on `within` (the keys of a
 * group). Padded rows hold no value, so they repeat none.
 */
export function liveRepetitions(
  facts: RowFacts,
  column: ColumnFacts,
  within: readonly Value[] = NONE,
): readonly Repetition[] {
  if (column.repetitions.length === 0) return NONE;
  const nonNull = assumingNonNull([column]);
  return column.repetitions.filter(
    ({ stated, by }) => !determines(facts.dependencies, [stated, ...within], [by], nonNull),
  );
}

/**
 * Forgets the repetitions that a condition may have undone without our being able to prove it: it
 * tests (`compared`) a value of the side that repeats one of `affected`, as a range or a pick does.
 */
export function forgettingNarrowed(
  columns: Map<Column, ColumnFacts>,
  compared: readonly ColumnFacts[],
  affected: readonly ColumnFacts[],
): void {
  const sameJoin = (a: Repetition, b: Repetition) => a.stated === b.stated && a.by === b.by;
  const narrowed = [...new Set(affected.flatMap((column) => column.repetitions))].filter((each) =>
    compared.some((column) => !column.repetitions.some((other) => sameJoin(each, other))),
  );
  if (narrowed.length === 0) return;
  for (const [column, facts] of columns) {
    const repetitions = facts.repetitions.filter(
      (each) => !narrowed.some((other) => sameJoin(each, other)),
    );
    if (repetitions.length < facts.repetitions.length)
      columns.set(column, { ...facts, repetitions });
  }
}

/** A computed value is repeated only by a join that repeats everything it is made from. */
export function repetitionsOf(inputs: readonly ColumnFacts[]): readonly Repetition[] {
  const [first, ...rest] = inputs.filter((input) => input.lineage.provenance !== 'constant');
  if (!first || first.repetitions.length === 0) return NONE;
  return first.repetitions.filter(({ stated, by }) =>
    rest.every((input) =>
      input.repetitions.some((other) => other.stated === stated && other.by === by),
    ),
  );
}

export function repeatedBy(column: ColumnFacts, repetition: Repetition): ColumnFacts {
  if (column.repetitions.length >= MAX_REPETITIONS) return column;
  return { ...column, repetitions: [...column.repetitions, repetition] };
}
