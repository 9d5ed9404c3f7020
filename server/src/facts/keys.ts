import type { Column } from '../plan/expression';
import { attached } from './attached';
import { leadingTo, prove, usableTowards } from './dependencies';
import type { Proof } from './evidence';
import type {
  ColumnFacts,
  Dependency,
  RelationFacts,
  RowFacts,
  Summary,
  SummaryColumn,
  Value,
} from './facts';
import { MAX_KEYS, minimalSets, RowSolver, type Narrowing } from './key-search';

/** A minimal set of columns that no two rows share. With no columns, there is at most one row. */
export interface Key<Member> {
  readonly columns: readonly Member[];
  /** Only the rows where none of the columns is NULL are known to be distinct. */
  readonly ignoresNulls: boolean;
  readonly proof: Proof;
}

/** Strict keys first, then smaller ones, then by the position of their columns. */
export const keysOf = attached((facts: RelationFacts): readonly Key<Column>[] =>
  findKeys(facts, [...facts.columns.keys()], [...facts.columns.values()]),
);

export const keysOfSummary = attached((summary: Summary): readonly Key<SummaryColumn>[] =>
  findKeys(summary, summary.columns, summary.columns),
);

/** The values that are not NULL on the rows where none of these columns is. */
export function assumingNonNull(columns: Iterable<ColumnFacts>): Set<Value> {
  const values = new Set<Value>();
  // Neighbours that one join padded share a list.
  let last: readonly Value[] | undefined;
  for (const { value, nullability } of columns) {
    values.add(value);
    if (nullability.implies !== last)
      for (const implied of nullability.implies) values.add(implied);
    last = nullability.implies;
  }
  return values;
}

/** Proof that the columns, minimal or not, tell rows apart. */
export function proveKey(
  facts: RowFacts,
  columns: readonly ColumnFacts[],
  { ignoringNulls = false } = {},
): Proof | undefined {
  const values = columns.map((column) => column.value);
  const nonNull = ignoringNulls ? assumingNonNull(columns) : undefined;
  return prove(facts.dependencies, values, [facts.row], nonNull);
}

function findKeys<Member>(
  facts: RowFacts,
  names: readonly Member[],
  columns: readonly ColumnFacts[],
): Key<Member>[] {
  const { row } = facts;
  const values = columns.map(({ value }) => value);
  const usable = usableTowards(facts.dependencies, values, row, assumingNonNull(columns));
  if (!usable) return [];
  const relevant = leadingTo(facts.dependencies, [row]);
  const showing = new Map<Value, { column: ColumnFacts; positions: number[] }>();
  columns.forEach((column, position) => {
    if (!relevant.has(column.value)) return;
    const known = showing.get(column.value) ?? { column, positions: [] };
    showing.set(column.value, known);
    known.positions.push(position);
  });
  const candidates = [...showing.values()];
  const offered = candidates.map(({ column }) => column);
  // Columns that show one value can differ in what is known of it; the proof needs the one searched.
  const searched = (position: number) => showing.get(values[position] ?? -1)?.column;
  const keysOfSets = (sets: readonly (readonly number[])[], ignoresNulls: boolean) =>
    sets
      .flatMap((members) => spellings(members.map((member) => candidates[member]?.positions ?? [])))
      .sort(compareIndexes)
      .slice(0, MAX_KEYS)
      .map((positions) =>
        keyOf(
          facts,
          positions.map((position) => names[position]).filter((each) => each !== undefined),
          positions.map(searched).filter((each) => each !== undefined),
          ignoresNulls,
        ),
      );
  const always = usable.filter(({ when }) => when.length === 0);
  const strict = rowNarrowing(always, row, offered);
  const keys = keysOfSets(minimalSets(offered.length, strict), false);
  if (always.length === usable.length) return keys;
  const lax = minimalSets(offered.length, rowNarrowing(usable, row, offered));
  return keys.concat(
    keysOfSets(
      lax.filter((members) => !strict(members)),
      true,
    ),
  );
}

function rowNarrowing(
  dependencies: readonly Dependency[],
  row: Value,
  candidates: readonly ColumnFacts[],
): Narrowing {
  const solver = new RowSolver(dependencies, leadingTo(dependencies, [row]), row, candidates);
  return (members) => solver.narrow(members);
}

/** Most keys are never asked for their proof. */
function keyOf<Member>(
  facts: RowFacts,
  columns: readonly Member[],
  searched: readonly ColumnFacts[],
  ignoresNulls: boolean,
): Key<Member> {
  let proof: Proof | undefined;
  return {
    columns,
    ignoresNulls,
    get proof() {
      proof ??= proveKey(facts, searched, { ignoringNulls: ignoresNulls });
      if (!proof) throw new Error('a key was found that cannot be proved');
      return proof;
    },
  };
}

/** Each way to pick one of the positions that show each value. */
function spellings(choices: readonly (readonly number[])[]): number[][] {
  let ways = [choices.flatMap((positions) => (positions.length === 1 ? positions : []))];
  for (const positions of choices) {
    if (positions.length > 1)
      ways = ways.flatMap((way) => positions.map((each) => [...way, each])).slice(0, MAX_KEYS);
  }
  return ways.map((way) => way.sort((a, b) => a - b));
}

function compareIndexes(a: readonly number[], b: readonly number[]): number {
  if (a.length !== b.length) return a.length - b.length;
  const at = a.findIndex((index, position) => index !== b[position]);
  return (a[at] ?? 0) - (b[at] ?? 0);
}
