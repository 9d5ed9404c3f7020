// Small sets of values, as ascending lists. They are far cheaper to make and compare than a Set.
import type { Value } from './facts';

/** The list itself, if it is in order and has no value twice. */
export function sorted(values: readonly Value[]): readonly Value[] {
  let last = -Infinity;
  for (const value of values) {
    if (value <= last) return [...new Set(values)].sort((a, b) => a - b);
    last = value;
  }
  return values;
}

export function isSame(a: readonly Value[], b: readonly Value[]): boolean {
  return a === b || (a.length === b.length && isSubset(a, b));
}

/** Small enough for the engine to hold without boxing it. */
export function hashOf(values: readonly Value[]): number {
  let hash = 0;
  for (const value of values) hash = (Math.imul(hash, 1021) + value + 1) & 0x3fffffff;
  return hash;
}

export function merged(a: readonly Value[], b: readonly Value[]): readonly Value[] {
  if (isSubset(b, a)) return a;
  if (isSubset(a, b)) return b;
  const all: Value[] = [];
  let next = 0;
  for (const value of a) {
    for (let other = b[next]; other !== undefined && other <= value; other = b[++next])
      if (other < value) all.push(other);
    all.push(value);
  }
  for (let other = b[next]; other !== undefined; other = b[++next]) all.push(other);
  return all;
}

function isSubset(part: readonly Value[], whole: readonly Value[]): boolean {
  if (part.length > whole.length) return false;
  let found = 0;
  for (const value of whole) {
    if (found === part.length) break;
    if (part[found] === value) found++;
  }
  return found === part.length;
}
