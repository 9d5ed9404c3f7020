import type { Column } from '../plan/expression';
import { revised } from './copies';
import { determines } from './dependencies';
import { NONE, type ColumnFacts, type Repetition, type RowFacts, type Value } from './facts';
import { assumingNonNull } from './keys';
import { once } from './once';

/** The first join to repeat a value is the one to mend. */
const MAX_REPETITIONS = 3;

/**
 * The joins that still repeat a column's value, among rows that agree on `within` (the keys of a
 * group) and have one value in each `pinned` column. Padded rows hold no value, so they repeat none.
 */
export function liveRepetitions(
  facts: RowFacts,
  column: ColumnFacts,
  within: readonly Value[] = NONE,
  pinned: readonly ColumnFacts[] = NONE,
): readonly Repetition[] {
  if (column.repetitions.length === 0) return NONE;
  const nonNull = assumingNonNull([column, ...pinned]);
  const given = within.concat(pinned.map(({ value }) => value));
  return column.repetitions.filter(
    ({ stated, by }) => !determines(facts.dependencies, [stated, ...given], [by], nonNull),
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
  const narrowed: Repetition[] = [];
  for (const repetitions of new Set(affected.map((column) => column.repetitions))) {
    for (const each of repetitions) {
      if (isAmong(each, narrowed)) continue;
      if (compared.some((column) => !isAmong(each, column.repetitions))) narrowed.push(each);
    }
  }
  if (narrowed.length === 0) return;
  const remaining = once((repetitions: readonly Repetition[]) =>
    repetitions.filter((each) => !isAmong(each, narrowed)),
  );
  columns.forEach((facts, column) => {
    const repetitions = remaining(facts.repetitions);
    if (repetitions.length < facts.repetitions.length)
      columns.set(column, revised(facts, { repetitions }));
  });
}

/** A computed value is repeated only by a join that repeats everything it is made from. */
export function repetitionsOf(inputs: readonly ColumnFacts[]): readonly Repetition[] {
  const [first, ...rest] = inputs.filter((input) => input.lineage.provenance !== 'constant');
  if (!first || first.repetitions.length === 0) return NONE;
  return first.repetitions.filter((each) =>
    rest.every((input) => isAmong(each, input.repetitions)),
  );
}

/** Marks one column after another as repeated by a join. */
export function repeatingBy(repetition: Repetition): (column: ColumnFacts) => ColumnFacts {
  const extended = once((repetitions: readonly Repetition[]) => [...repetitions, repetition]);
  return (column) =>
    column.repetitions.length >= MAX_REPETITIONS
      ? column
      : revised(column, { repetitions: extended(column.repetitions) });
}

/** Whether one of the others is made by the same join. */
function isAmong({ stated, by }: Repetition, others: readonly Repetition[]): boolean {
  for (const other of others) if (other.stated === stated && other.by === by) return true;
  return false;
}
