import { isStronger, type Origin } from './evidence';
import { NONE, type Dependency, type Value } from './facts';

export interface Search {
  /** Stop once these are reached. */
  readonly to?: readonly Value[];
  /** Do not go on from this one. */
  readonly deadEnd?: Value;
  readonly nonNull?: ReadonlySet<Value> | undefined;
  readonly weakest?: Origin | undefined;
}

/**
 * Follows dependencies from some values, nearest first. The answer holds only until the next
 * question: a model asks thousands, and they share their tables.
 */
export function derive(
  dependencies: readonly Dependency[],
  from: Iterable<Value>,
  search: Search,
): Derivation {
  if (latest.dependencies !== dependencies) [latest, earlier] = [earlier, latest];
  return latest.follow(dependencies, from, search);
}

/** Tables are by value plus one, since -1 stands for an unknown value. An entry of 0 means none. */
class Derivation {
  dependencies: readonly Dependency[] = NONE;
  /** The first `count` are the values reached, in order. */
  private queue = newTable();
  private count = 0;
  /** GIVEN, or one more than the position of the dependency that reached the value. */
  private reachedBy = newTable();
  /** By position. */
  private fired = newTable();
  /** The dependencies that read a value are a linked list, which ends in 0. */
  private firstLink = newTable();
  private nextLink = newTable();
  private positionOfLink = newTable();
  /** The highest value that is read. */
  private highest = 0;
  private constants: number[] = [];

  follow(
    dependencies: readonly Dependency[],
    from: Iterable<Value>,
    { to, deadEnd, nonNull, weakest }: Search,
  ): this {
    while (this.count > 0) this.reachedBy[(this.queue[--this.count] ?? 0) + 1] = 0;
    if (dependencies !== this.dependencies) this.index(dependencies);
    const { fired, firstLink, nextLink, positionOfLink } = this;
    fired.fill(0, 0, dependencies.length);
    this.reach([...from], GIVEN);
    for (const position of this.constants) this.apply(position, nonNull, weakest);
    for (let next = 0; next < this.count; next++) {
      const value = this.queue[next] ?? 0;
      if (to && this.hasAll(to)) break;
      if (value === deadEnd || value + 1 >= firstLink.length) continue;
      for (let link = firstLink[value + 1]; link; link = nextLink[link]) {
        const position = positionOfLink[link] ?? 0;
        if (!fired[position]) this.apply(position, nonNull, weakest);
      }
    }
    return this;
  }

  reached(): Set<Value> {
    return new Set(this.queue.subarray(0, this.count));
  }

  hasAll(values: readonly Value[]): boolean {
    const { reachedBy } = this;
    for (const value of values) if (!reachedBy[value + 1]) return false;
    return true;
  }

  /** The dependencies whose premises and conditions were met, in their own order. */
  applied(): Dependency[] {
    return this.dependencies.filter((_, position) => this.fired[position]);
  }

  /** The dependencies that led to these values, premises first. */
  stepsTo(values: readonly Value[]): Dependency[] | undefined {
    if (!this.hasAll(values)) return undefined;
    const used = new Set<Dependency>();
    const needed = new Set(values);
    for (const value of needed) {
      const by = this.reachedBy[value + 1] ?? GIVEN;
      const step = by === GIVEN ? undefined : this.dependencies[by - 1];
      if (step && !used.has(step)) {
        used.add(step);
        for (const premise of step.from) needed.add(premise);
      }
    }
    return [...used].reverse();
  }

  private apply(position: number, nonNull: Search['nonNull'], weakest: Origin | undefined): void {
    const each = this.dependencies[position];
    if (!each || (each.when.length > 0 && !nonNull)) return;
    if (each.from.length > 1 && !this.hasAll(each.from)) return;
    if (weakest && isStronger(weakest, each.proof.origin)) return;
    for (const value of each.when) if (!nonNull?.has(value)) return;
    this.fired[position] = 1;
    this.reach(each.to, position + 1);
  }

  private reach(values: readonly Value[], by: number): void {
    for (const value of values) {
      if (value + 1 >= this.reachedBy.length) {
        this.reachedBy = grown(this.reachedBy, value + 1);
        this.queue = grown(this.queue, value + 1);
      }
      if (this.reachedBy[value + 1]) continue;
      this.reachedBy[value + 1] = by;
      this.queue[this.count++] = value;
    }
  }

  private index(dependencies: readonly Dependency[]): void {
    this.firstLink.fill(0, 0, this.highest + 2);
    this.highest = 0;
    if (dependencies.length > this.fired.length)
      this.fired = grown(this.fired, dependencies.length);
    const constants: number[] = [];
    let link = 1;
    for (let position = dependencies.length - 1; position >= 0; position--) {
      const from = dependencies[position]?.from ?? NONE;
      if (from.length === 0) constants.push(position);
      if (link + from.length > this.nextLink.length) {
        this.nextLink = grown(this.nextLink, link + from.length);
        this.positionOfLink = grown(this.positionOfLink, link + from.length);
      }
      for (const value of from) {
        if (value + 1 >= this.firstLink.length) this.firstLink = grown(this.firstLink, value + 1);
        if (value > this.highest) this.highest = value;
        this.positionOfLink[link] = position;
        this.nextLink[link] = this.firstLink[value + 1] ?? 0;
        this.firstLink[value + 1] = link++;
      }
    }
    this.constants = constants.reverse();
    this.dependencies = dependencies;
  }
}

const GIVEN = -1;

/** Enough for the values of most models. */
const FIRST_SIZE = 4096;

// Questions on a join go back and forth between its rows and one side's, so both stay indexed.
let latest = new Derivation();
let earlier = new Derivation();

function newTable() {
  return new Int32Array(FIRST_SIZE);
}

/** A copy that has room for an index. */
function grown(table: Int32Array, index: number) {
  const larger = new Int32Array(2 * (index + 1));
  larger.set(table);
  return larger;
}
