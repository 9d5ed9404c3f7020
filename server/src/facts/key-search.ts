import type { ColumnFacts, Dependency, Value } from './facts';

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
  private readonly atoms = new Map<number, number>();
  private readonly premises: number[][] = [];
  private readonly conclusions: number[][] = [];
  private readonly readers: number[][] = [];
  private readonly constants: number[] = [];
  private readonly seeds: readonly {
    readonly value: number;
    readonly nonNull: readonly number[];
  }[];
  private readonly needs: Int32Array;
  private readonly waiting: Int32Array;
  /** For each atom reached: the rule that reached it, or `-2 - candidate`. */
  private readonly reachedBy: Int32Array;
  /** Whether assuming that candidates are not NULL can make a difference. */
  readonly conditional: boolean;

  constructor(
    dependencies: readonly Dependency[],
    relevant: ReadonlySet<Value>,
    row: Value,
    candidates: readonly ColumnFacts[],
  ) {
    this.atom(row);
    for (const { from, to, when } of dependencies) {
      const conclusions = to.filter((value) => relevant.has(value));
      if (conclusions.length === 0) continue;
      const premises = [...new Set([...from, ...when.map(nonNullOf)])].map((value) =>
        this.atom(value),
      );
      for (const premise of premises) this.readers[premise]?.push(this.premises.length);
      if (premises.length === 0) this.constants.push(this.premises.length);
      this.premises.push(premises);
      this.conclusions.push(conclusions.map((value) => this.atom(value)));
    }
    this.seeds = candidates.map(({ value, nullability }) => ({
      value: this.atom(value),
      nonNull: [value, ...nullability.implies].flatMap(
        (each) => this.atoms.get(nonNullOf(each)) ?? [],
      ),
    }));
    this.conditional = this.seeds.some(({ nonNull }) => nonNull.length > 0);
    this.needs = Int32Array.from(this.premises, (premises) => premises.length);
    this.waiting = new Int32Array(this.needs.length);
    this.reachedBy = new Int32Array(this.atoms.size);
  }

  /** The members that one proof uses, if they determine the row. */
  narrow(members: readonly number[], ignoringNulls: boolean): readonly number[] | undefined {
    const { waiting, reachedBy, readers, conclusions } = this;
    waiting.set(this.needs);
    reachedBy.fill(UNREACHED);
    const queue: number[] = [];
    const reach = (atom: number, by: number): void => {
      if (reachedBy[atom] !== UNREACHED) return;
      reachedBy[atom] = by;
      queue.push(atom);
    };
    for (const rule of this.constants)
      for (const atom of conclusions[rule] ?? []) reach(atom, rule);
    for (const member of members) {
      const seed = this.seeds[member];
      if (seed) reach(seed.value, -2 - member);
      if (seed && ignoringNulls) for (const atom of seed.nonNull) reach(atom, -2 - member);
    }
    for (const atom of queue) {
      if (reachedBy[ROW] !== UNREACHED) break;
      for (const rule of readers[atom] ?? []) {
        const left = (waiting[rule] ?? 0) - 1;
        waiting[rule] = left;
        if (left === 0) for (const conclusion of conclusions[rule] ?? []) reach(conclusion, rule);
      }
    }
    if (reachedBy[ROW] === UNREACHED) return undefined;
    const used = new Set([reachedBy[ROW] ?? UNREACHED]);
    for (const by of used) {
      if (by >= 0)
        for (const premise of this.premises[by] ?? []) used.add(reachedBy[premise] ?? UNREACHED);
    }
    return members.filter((member) => used.has(-2 - member));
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
