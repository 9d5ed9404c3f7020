import { isStronger, type Origin } from './evidence';
import { NONE, type Dependency, type Value } from './facts';
import { NumberTable } from './number-table';

export interface Search {
  /** Stop once these are reached. */
  readonly to: readonly Value[] | undefined;
  readonly nonNull: ReadonlySet<Value> | undefined;
  readonly weakest: Origin | undefined;
}

/**
 * Follows dependencies from some values, nearest first. It holds the answer to the last question
 * only: a model asks thousands, and they share its tables.
 */
export class Derivation {
  /** In the order that they were reached. */
  reached: Value[] = [];
  private dependencies: readonly Dependency[] = NONE;
  /** The position of the dependency that reached each value, or GIVEN. */
  private readonly reachedBy = new NumberTable();
  private readonly applied = new NumberTable();
  /** The dependencies that read each value, as a linked list of their positions. */
  private readonly firstLink = new NumberTable();
  private readonly nextLink = new NumberTable();
  private readonly linked = new NumberTable();
  private constants: number[] = [];

  follow(dependencies: readonly Dependency[], from: Iterable<Value>, search: Search): this {
    if (dependencies !== this.dependencies) this.index(dependencies);
    this.reached = [];
    this.reachedBy.clear();
    this.applied.clear();
    for (const value of from) this.reach(value, GIVEN);
    for (const position of this.constants) this.apply(position, search);
    for (const value of this.reached) {
      if (search.to && this.hasAll(search.to)) break;
      let link = this.firstLink.get(value) ?? END;
      for (; link !== END; link = this.nextLink.get(link) ?? END)
        this.apply(this.linked.get(link) ?? END, search);
    }
    return this;
  }

  hasAll(values: readonly Value[]): boolean {
    for (const value of values) if (!this.reachedBy.has(value)) return false;
    return true;
  }

  /** The dependencies that led to these values, premises first. */
  stepsTo(values: readonly Value[]): Dependency[] | undefined {
    if (!this.hasAll(values)) return undefined;
    const used = new Set<Dependency>();
    const needed = new Set(values);
    for (const value of needed) {
      const position = this.reachedBy.get(value) ?? GIVEN;
      const step = position === GIVEN ? undefined : this.dependencies[position];
      if (step && !used.has(step)) {
        used.add(step);
        for (const premise of step.from) needed.add(premise);
      }
    }
    return [...used].reverse();
  }

  private apply(position: number, { nonNull, weakest }: Search): void {
    const each = this.dependencies[position];
    if (!each || this.applied.has(position) || !this.hasAll(each.from)) return;
    this.applied.set(position, 1);
    if (weakest && isStronger(weakest, each.proof.origin)) return;
    for (const value of each.when) if (!nonNull?.has(value)) return;
    for (const value of each.to) this.reach(value, position);
  }

  private reach(value: Value, by: number): void {
    if (this.reachedBy.has(value)) return;
    this.reachedBy.set(value, by);
    this.reached.push(value);
  }

  private index(dependencies: readonly Dependency[]): void {
    const constants: number[] = [];
    this.firstLink.clear();
    let link = 0;
    for (let position = dependencies.length - 1; position >= 0; position--) {
      const from = dependencies[position]?.from ?? NONE;
      if (from.length === 0) constants.push(position);
      for (const value of from) {
        this.linked.set(link, position);
        this.nextLink.set(link, this.firstLink.get(value) ?? END);
        this.firstLink.set(value, link++);
      }
    }
    this.constants = constants.reverse();
    this.dependencies = dependencies;
  }
}

const GIVEN = -1;
const END = -1;
