import { equals } from './compare';
import { type Flow, IMPOSSIBLE, RETURNS } from './flow';
import { spendOnBulk } from './limits';
import { typeName } from './print';
import { Scope } from './scope';
import { Dict, Unknown, UnknownItems, type Value } from './values';

/** Undoes what each way of a branch on an unknown changed, and keeps what all ways agree on. */
export class Journal {
  /** What each container held before the current speculative run changed it. */
  run: Changes | undefined;
  /** How many speculative runs are open. */
  depth = 0;
  /** Goes up whenever something known becomes unknown. */
  losses = 0;

  willMutate(container: Container): void {
    const { run } = this;
    if (!run || run.has(container) || (container instanceof Scope && container.run === run)) return;
    run.set(container, contentsOf(container));
  }

  /** Runs each way from the same state, and returns the outcomes of those that are possible. */
  explore<Outcome extends { readonly flow: Flow }>(
    doubt: Unknown,
    ways: readonly (() => Outcome)[],
  ): Outcome[] {
    const results = ways
      .map((way) => this.tryOut(way))
      .filter(({ outcome }) => outcome.flow !== IMPOSSIBLE);
    if (results.every(({ changes }) => changes.size === 0)) return results.map((it) => it.outcome);
    for (const container of new Set(results.flatMap(({ changes }) => [...changes.keys()]))) {
      const before = contentsOf(container);
      const [first, ...others] = results
        // A macro's variables die when it returns; its lists may live on.
        .filter(({ outcome }) => outcome.flow !== RETURNS || !(container instanceof Scope))
        .map(({ changes }) => changes.get(container) ?? before);
      if (!first) continue;
      this.willMutate(container);
      restore(
        container,
        others.reduce((all, other) => this.merge(container, all, other, doubt), first),
      );
    }
    return results.map(({ outcome }) => outcome);
  }

  private tryOut<Outcome>(way: () => Outcome): { outcome: Outcome; changes: Changes } {
    const outer = this.run;
    const changes: Changes = (this.run = new Map<Container, Contents>());
    this.depth++;
    try {
      return { outcome: way(), changes };
    } finally {
      this.depth--;
      this.run = outer;
      for (const [container, before] of changes) {
        changes.set(container, contentsOf(container));
        restore(container, before);
      }
    }
  }

  private merge(container: Container, a: Contents, b: Contents, doubt: Unknown): Contents {
    if (Array.isArray(a) && Array.isArray(b)) return this.mergeLists(a, b, doubt);
    return a instanceof Dict && b instanceof Dict
      ? this.mergeDicts(a, b, doubt, container instanceof Scope)
      : a;
  }

  private mergeLists(a: Value[], b: Value[], doubt: Unknown): Value[] {
    let shared = 0;
    while (shared < a.length && isSame(a[shared], b[shared])) shared++;
    if (shared === a.length && shared === b.length) return a;
    const common = a.slice(0, shared);
    if (common.at(-1) instanceof UnknownItems) return common;
    this.losses++;
    return [...common, new UnknownItems(doubt.reason)];
  }

  /** A variable that only one way sets is unknown; such a key of a dict may not be there at all. */
  private mergeDicts(a: Dict, b: Dict, doubt: Unknown, areVariables: boolean): Dict {
    const merged = new Dict();
    merged.rest = a.rest ?? b.rest;
    for (const key of [...a.keys(), ...b.keys().filter((other) => !a.has(other))]) {
      const [left, right] = [a.get(key), b.get(key)];
      if (left !== undefined && isSame(left, right)) merged.set(key, left);
      else if (areVariables || (left !== undefined && right !== undefined)) {
        merged.set(key, doubt);
        if (!(right instanceof Unknown)) this.losses++;
      } else if (!merged.rest) {
        merged.rest = doubt;
        this.losses++;
      }
    }
    return merged;
  }
}

/** The value that all ways give, or `doubt` if they differ. */
export function agreed(values: readonly Value[], doubt: Unknown): Value {
  const first = values[0];
  if (first === undefined) return doubt;
  if (values.length === 1) return first;
  return values.every((value) => isSame(value, first)) ? first : doubt;
}

type Container = Value[] | Dict | Scope;
type Contents = Value[] | Dict;
type Changes = Map<Container, Contents>;

function isSame(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  return a !== undefined && b !== undefined && typeName(a) === typeName(b) && equals(a, b) === true;
}

function contentsOf(container: Container): Contents {
  if (container instanceof Scope) return new Dict(container.variables);
  if (container instanceof Dict) {
    const copy = new Dict(container.entries());
    copy.rest = container.rest;
    return copy;
  }
  spendOnBulk(container.length * 2);
  return [...container];
}

function restore(container: Container, contents: Contents): void {
  if (Array.isArray(container) && Array.isArray(contents)) {
    container.length = 0;
    for (const item of contents) container.push(item);
  } else if (container instanceof Dict && contents instanceof Dict) {
    container.clear();
    container.rest = contents.rest;
    for (const [key, item] of contents.entries()) container.set(key, item);
  } else if (container instanceof Scope && contents instanceof Dict) {
    container.variables.clear();
    for (const [name, item] of contents.entries()) {
      if (typeof name === 'string') container.variables.set(name, item);
    }
  }
}
