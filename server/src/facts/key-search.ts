import { NONE, type ColumnFacts, type Dependency, type Value } from './facts';
import { NumberTable } from './number-table';

/** A relation can have exponentially many keys; nobody reads past the first few. */
export const MAX_KEYS = 12;
const MAX_SEARCHES = 64;

/** Gives a passing subset of a passing set of candidates, and undefined for a set that fails. */
export type Narrowing = (members: readonly number[]) => readonly number[] | undefined;

/** The minimal subsets of `0..count-1` that pass a test which every superset passes too. */
export function minimalSets(count: number, narrow: Narrowing): (readonly number[])[] {
  const all = Array.from({ length: count }, (_, index) => index);
  const first = minimise(all, narrow, new Set());
  if (!first) return [];
  // Most members of a wide key are in every key, and need no more thought.
  const essential = new Set(
    first.filter(
      (member) => first.length === count || !narrow(all.filter((other) => other !== member)),
    ),
  );
  const found = [first];
  const exclusions: (readonly number[])[] = [[]];
  const seen = new Set<string>();
  for (const [searches, excluded] of exclusions.entries()) {
    if (found.length >= MAX_KEYS || searches > MAX_SEARCHES) break;
    let set = found.find((each) => !excluded.some((member) => each.includes(member)));
    if (!set) {
      set = minimise(
        all.filter((member) => !excluded.includes(member)),
        narrow,
        essential,
      );
      if (!set) continue;
      found.push(set);
    }
    for (const member of set) {
      if (essential.has(member)) continue;
      const next = [...excluded, member].sort((a, b) => a - b);
      if (!seen.has(next.join())) exclusions.push(next);
      seen.add(next.join());
    }
  }
  return found;
}

function minimise(
  members: readonly number[],
  narrow: Narrowing,
  essential: ReadonlySet<number>,
): readonly number[] | undefined {
  let set = narrow(members);
  for (const member of set?.toReversed() ?? []) {
    if (essential.has(member) || !set?.includes(member)) continue;
    set = narrow(set.filter((other) => other !== member)) ?? set;
  }
  return set;
}

/**
 * Asks many times over whether some candidates determine the row. The dependencies are cut down to
 * those that can matter, and laid out in arrays; "is not NULL" becomes one more kind of premise.
 */
export class RowSolver {
  private readonly premises: number[][] = [];
  private readonly conclusions: number[][] = [];
  private readonly readers: number[][] = [];
  private readonly constants: number[] = [];
  private readonly seeds: readonly {
    readonly value: number;
    readonly nonNull: readonly number[];
  }[];
  /** Whether assuming that candidates are not NULL can make a difference. */
  readonly conditional: boolean;

  constructor(
    dependencies: readonly Dependency[],
    relevant: ReadonlySet<Value>,
    row: Value,
    candidates: readonly ColumnFacts[],
  ) {
    atoms.clear();
    this.atom(row);
    const isRelevant = (value: Value) => relevant.has(value);
    const atomOf = (value: Value) => this.atom(value);
    for (const { from, to, when } of dependencies) {
      if (!to.some(isRelevant)) continue;
      const rule = this.premises.length;
      const premises: number[] = [];
      for (const value of from) this.require(rule, premises, this.atom(value));
      for (const value of when) this.require(rule, premises, this.atom(value, NON_NULL));
      if (premises.length === 0) this.constants.push(rule);
      this.premises.push(premises);
      this.conclusions.push(to.filter(isRelevant).map(atomOf));
    }
    const nonNullAtom = (value: Value) => atoms.get(2 * value + NON_NULL);
    this.seeds = candidates.map(({ value, nullability }) => ({
      value: this.atom(value),
      nonNull: [value, ...nullability.implies]
        .map(nonNullAtom)
        .filter((each) => each !== undefined),
    }));
    this.conditional = this.seeds.some(({ nonNull }) => nonNull.length > 0);
  }

  /** The members that one proof uses, if they determine the row. */
  narrow(members: readonly number[], ignoringNulls: boolean): readonly number[] | undefined {
    const { premises, readers, conclusions } = this;
    met.clear();
    reachedBy.clear();
    const queue: number[] = [];
    for (const rule of this.constants) reachAll(conclusions[rule] ?? NONE, rule, queue);
    for (const member of members) {
      const seed = this.seeds[member];
      if (seed) reach(seed.value, -1 - member, queue);
      if (seed && ignoringNulls) reachAll(seed.nonNull, -1 - member, queue);
    }
    for (const atom of queue) {
      if (reachedBy.has(ROW)) break;
      for (const rule of readers[atom] ?? NONE) {
        const count = (met.get(rule) ?? 0) + 1;
        met.set(rule, count);
        if (count === premises[rule]?.length) reachAll(conclusions[rule] ?? NONE, rule, queue);
      }
    }
    if (!reachedBy.has(ROW)) return undefined;
    const used = new Set([reachedBy.get(ROW)]);
    for (const by of used) {
      if (by !== undefined && by >= 0)
        for (const premise of premises[by] ?? NONE) used.add(reachedBy.get(premise));
    }
    return members.filter((member) => used.has(-1 - member));
  }

  private require(rule: number, premises: number[], atom: number): void {
    const readers = this.readers[atom];
    if (!readers || readers.at(-1) === rule) return;
    readers.push(rule);
    premises.push(atom);
  }

  private atom(value: Value, aspect = 0): number {
    let atom = atoms.get(2 * value + aspect);
    if (atom === undefined) {
      atom = this.readers.length;
      atoms.set(2 * value + aspect, atom);
      this.readers.push([]);
    }
    return atom;
  }
}

const ROW = 0;
/** Twice a value names the value itself; one more than that says that it is not NULL. */
const NON_NULL = 1;

// Each of these is used within one call only, so all solvers share them.
const atoms = new NumberTable();
/** How many of each rule's premises were reached. */
const met = new NumberTable();
/** For each atom reached: the rule that reached it, or `-1 - candidate`. */
const reachedBy = new NumberTable();

function reach(atom: number, by: number, queue: number[]): void {
  if (reachedBy.has(atom)) return;
  reachedBy.set(atom, by);
  queue.push(atom);
}

function reachAll(all: readonly number[], by: number, queue: number[]): void {
  for (const atom of all) reach(atom, by, queue);
}
