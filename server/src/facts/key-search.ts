import { NONE, type ColumnFacts, type Dependency, type Value } from './facts';

/** A relation can have exponentially many keys; nobody reads past the first few. */
export const MAX_KEYS = 12;

/** Bounds the work where few keys exist, and most searches find none that is new. */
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
  private readonly atoms = new Map<number, number>();
  private readonly premises: number[][] = [];
  private readonly conclusions: number[][] = [];
  private readonly readers: number[][] = [];
  private readonly constants: number[] = [];
  /** What each candidate gives: its value, and what is not NULL where it is not. */
  private readonly seeds: readonly (readonly number[])[];
  private readonly needs: readonly number[];
  private readonly unreached: readonly number[];

  constructor(
    dependencies: readonly Dependency[],
    relevant: ReadonlySet<Value>,
    row: Value,
    candidates: readonly ColumnFacts[],
  ) {
    this.atom(row);
    const isRelevant = (value: Value) => relevant.has(value);
    const atomOf = (value: Value) => this.atom(value);
    for (const { from, to, when } of dependencies) {
      const conclusions = to.filter(isRelevant);
      if (conclusions.length === 0) continue;
      const premises: number[] = [];
      for (const value of from) this.require(premises, value);
      for (const value of when) this.require(premises, nonNullOf(value));
      if (premises.length === 0) this.constants.push(this.premises.length);
      this.premises.push(premises);
      this.conclusions.push(conclusions.map(atomOf));
    }
    const isRead = (name: number) => this.atoms.has(name);
    this.seeds = candidates.map(({ value, nullability }) =>
      [value, ...[value, ...nullability.implies].map(nonNullOf).filter(isRead)].map(atomOf),
    );
    this.needs = this.premises.map(({ length }) => length);
    this.unreached = this.readers.map(() => UNREACHED);
  }

  /** The members that one proof uses, if they determine the row. */
  narrow(members: readonly number[]): readonly number[] | undefined {
    const { premises, readers, conclusions, seeds } = this;
    const waiting = this.needs.slice();
    // For each atom reached: the rule that reached it, or `-2 - candidate`.
    const reachedBy = this.unreached.slice();
    const queue: number[] = [];
    const reach = (atoms: readonly number[] | undefined, by: number): void => {
      for (const atom of atoms ?? NONE) {
        if (reachedBy[atom] !== UNREACHED) continue;
        reachedBy[atom] = by;
        queue.push(atom);
      }
    };
    for (const rule of this.constants) reach(conclusions[rule], rule);
    for (const member of members) reach(seeds[member], -2 - member);
    for (const atom of queue) {
      if (reachedBy[ROW] !== UNREACHED) break;
      for (const rule of readers[atom] ?? NONE) {
        const left = (waiting[rule] ?? 0) - 1;
        waiting[rule] = left;
        if (left === 0) reach(conclusions[rule], rule);
      }
    }
    if (reachedBy[ROW] === UNREACHED) return undefined;
    const used = new Set([reachedBy[ROW] ?? UNREACHED]);
    for (const by of used) {
      if (by >= 0)
        for (const premise of premises[by] ?? NONE) used.add(reachedBy[premise] ?? UNREACHED);
    }
    return members.filter((member) => used.has(-2 - member));
  }

  /** Adds a premise to the rule that is being laid out. */
  private require(premises: number[], name: number): void {
    const atom = this.atom(name);
    const readers = this.readers[atom] ?? [];
    const rule = this.premises.length;
    if (readers.at(-1) === rule) return;
    readers.push(rule);
    premises.push(atom);
  }

  private atom(name: number): number {
    let atom = this.atoms.get(name);
    if (atom === undefined) {
      atom = this.atoms.size;
      this.atoms.set(name, atom);
      this.readers.push([]);
    }
    return atom;
  }
}

const ROW = 0;
const UNREACHED = -1;

/** Values are never negative, which leaves those numbers free to say that one is not NULL. */
function nonNullOf(value: Value): number {
  return -1 - value;
}
