import { HOLE } from '../text/span';
import { undefinedError, unknownIn, wrongType } from './convert';
import { JinjaError } from './errors';
import { gapIn, isEmptyGenerator, iterate, single } from './iterate';
import { spendOnBulk, visit } from './limits';
import { isNumeric, type Numeric, toNumber } from './numbers';
import { typeName } from './print';
import type { ComparisonOperator } from './syntax';
import { charsOf, holeIn, isStr, type Str } from './text';
import {
  Dict,
  JinjaObject,
  Tuple,
  Undefined,
  Unknown,
  UnknownItems,
  type Value,
  ValueSet,
} from './values';

export type Truth = boolean | Unknown;

const NOT_A_HOLE = new RegExp(`[^${HOLE}]`);

/** Python's truthiness. */
export function truth(value: Value): Truth {
  if (typeof value === 'boolean') return value;
  if (isStr(value)) return NOT_A_HOLE.test(charsOf(value)) || (holeIn(value) ?? false);
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (Array.isArray(value)) return hasItems(value) || isEmptyGenerator(value);
  switch (value.kind) {
    case 'float':
      return value.value !== 0;
    case 'tuple':
      return hasItems(value.items);
    case 'dict':
      return value.size > 0 || (value.rest ? single(value.rest) : false);
    case 'set':
      return truth(value.members);
    case 'undefined':
      return false;
    case 'unknown':
      return single(value);
    case 'object':
      return value.truth?.() ?? true;
  }
}

function hasItems(items: readonly Value[]): Truth {
  return items.some((item) => !(item instanceof UnknownItems)) || (unknownIn([...items]) ?? false);
}

export function not(answer: Truth): Truth {
  return typeof answer === 'boolean' ? !answer : answer;
}

export function compare(operator: ComparisonOperator, left: Value, right: Value): Truth {
  if (operator === '==') return equals(left, right);
  if (operator === '!=') return not(equals(left, right));
  if (operator === 'in') return contains(right, left);
  if (operator === 'not in') return not(contains(right, left));
  if (left instanceof ValueSet && right instanceof ValueSet) {
    const [small, large] = operator.startsWith('<') ? [left, right] : [right, left];
    const sizesFit = operator.endsWith('=') || small.members.size < large.members.size;
    return unknownIn([left, right]) ?? (sizesFit && isSubset(small, large));
  }
  const sign = order(left, right);
  if (sign instanceof Unknown) return sign;
  if (sign === 0) return operator.endsWith('=');
  return operator.startsWith('<') ? sign < 0 : sign > 0;
}

/** Python's `==`. */
export function equals(left: Value, right: Value): Truth {
  return equalsAt(left, right, 0);
}

function equalsAt(left: Value, right: Value, depth: number): Truth {
  visit(depth);
  if (isStr(left) && isStr(right)) return textEquals(left, right);
  if (left instanceof Unknown) return single(left);
  if (right instanceof Unknown) return single(right);
  if (isNumeric(left) && isNumeric(right)) return orderNumbers(left, right) === 0;
  if (left instanceof JinjaObject && left.equals) return left.equals(right);
  if (right instanceof JinjaObject && right.equals) return right.equals(left);
  if (left === right) return true;
  if (areLikeSequences(left, right)) return itemsEqual(iterate(left), iterate(right), depth + 1);
  if (left instanceof Dict && right instanceof Dict) return dictEquals(left, right, depth + 1);
  if (left instanceof ValueSet && right instanceof ValueSet) {
    return dictEquals(left.members, right.members, depth + 1);
  }
  return left instanceof Undefined && right instanceof Undefined;
}

function areLikeSequences(left: Value, right: Value): boolean {
  if (Array.isArray(left)) return Array.isArray(right);
  return left instanceof Tuple && right instanceof Tuple;
}

function textEquals(left: Str, right: Str): Truth {
  const hole = holeIn(left) ?? holeIn(right);
  const a = charsOf(left);
  const b = charsOf(right);
  if (!hole) return a === b;
  if (!b.includes(HOLE)) return couldBe(a, b) && hole;
  if (!a.includes(HOLE)) return couldBe(b, a) && hole;
  const [headA, headB] = [a.slice(0, a.indexOf(HOLE)), b.slice(0, b.indexOf(HOLE))];
  return (headA.startsWith(headB) || headB.startsWith(headA)) && hole;
}

/** Whether some filling of the holes of `pattern` gives `known`. */
function couldBe(pattern: string, known: string): boolean {
  const [head = '', ...parts] = pattern.split(HOLE);
  const tail = parts.pop() ?? '';
  let offset = head.length;
  for (const part of parts) {
    const found = known.indexOf(part, offset);
    if (found < 0) return false;
    offset = found + part.length;
  }
  return known.startsWith(head) && known.endsWith(tail) && offset + tail.length <= known.length;
}

function itemsEqual(left: readonly Value[], right: readonly Value[], depth: number): Truth {
  const gap = gapIn(left) ?? gapIn(right);
  if (gap) {
    const hasTooMany = (partial: readonly Value[], other: readonly Value[]) =>
      !gapIn(other) &&
      partial.filter((item) => !(item instanceof UnknownItems)).length > other.length;
    return !hasTooMany(left, right) && !hasTooMany(right, left) && single(gap);
  }
  if (left.length !== right.length) return false;
  return every(left, (item, index) => equalsAt(item, right[index] ?? null, depth));
}

function dictEquals(left: Dict, right: Dict, depth: number): Truth {
  const rest = left.rest ?? right.rest;
  if (rest) return single(rest);
  if (left.size !== right.size) return false;
  return every(left.entries(), ([key, item]) => {
    const other = right.get(key);
    return other !== undefined && equalsAt(item, other, depth);
  });
}

function every<T>(items: readonly T[], holds: (item: T, index: number) => Truth): Truth {
  let all: Truth = true;
  let index = 0;
  for (const item of items) {
    const answer = holds(item, index++);
    if (answer === false) return false;
    if (all === true) all = answer;
  }
  return all;
}

export function isSubset(small: ValueSet, large: ValueSet): boolean {
  return small.members.keys().every((member) => large.members.has(member));
}

/** Python's `item in container`. */
function contains(container: Value, item: Value): Truth {
  if (container instanceof Unknown) return single(container);
  if (isStr(container)) {
    if (item instanceof Unknown) return single(item);
    if (!isStr(item)) throw wrongType("a string before 'in'", item);
    return (
      holeIn(item) ?? (charsOf(container).includes(charsOf(item)) || (holeIn(container) ?? false))
    );
  }
  const keyed = container instanceof ValueSet ? container.members : container;
  if (keyed instanceof Dict && !unknownIn(item)) {
    return keyed.has(item) || (keyed.rest ? single(keyed.rest) : false);
  }
  return not(every(iterate(container), (member) => not(equals(member, item))));
}

/** Negative, zero or positive; NaN if either is. Throws if the two have no order. */
function order(left: Value, right: Value, depth = 0): number | Unknown {
  visit(depth);
  if (left instanceof Unknown) return single(left);
  if (right instanceof Unknown) return single(right);
  if (isNumeric(left) && isNumeric(right)) return orderNumbers(left, right);
  if (isStr(left) && isStr(right)) {
    const [a, b] = [charsOf(left), charsOf(right)];
    return holeIn(left) ?? holeIn(right) ?? (a < b ? -1 : Number(a > b));
  }
  if (areLikeSequences(left, right)) return orderItems(iterate(left), iterate(right), depth + 1);
  const forward = left instanceof JinjaObject ? left.compare?.(right) : undefined;
  if (forward !== undefined) return forward;
  const backward = right instanceof JinjaObject ? right.compare?.(left) : undefined;
  if (backward !== undefined) return backward instanceof Unknown ? backward : -backward;
  if (left instanceof Undefined) throw undefinedError(left);
  if (right instanceof Undefined) throw undefinedError(right);
  throw new JinjaError(`'${typeName(left)}' and '${typeName(right)}' cannot be put in order`);
}

function orderItems(
  left: readonly Value[],
  right: readonly Value[],
  depth: number,
): number | Unknown {
  for (const [index, item] of left.entries()) {
    const other = right[index];
    if (other === undefined) break;
    if (equalsAt(item, other, depth) !== true) return order(item, other, depth);
  }
  const gap = gapIn(left) ?? gapIn(right);
  return gap ? single(gap) : left.length - right.length;
}

function orderNumbers(left: Numeric, right: Numeric): number {
  const a = typeof left === 'bigint' ? left : toNumber(left);
  const b = typeof right === 'bigint' ? right : toNumber(right);
  return a < b ? -1 : a > b ? 1 : a >= b ? 0 : NaN;
}

/** A stable sort, as Python's `sorted`. The keys must be known. */
export function sorted<T>(items: readonly T[], keyOf: (item: T) => Value, reverse = false): T[] {
  spendOnBulk(items.length * 8);
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => {
      const sign = order(a.key, b.key);
      return sign instanceof Unknown ? 0 : reverse ? -sign : sign;
    })
    .map(({ item }) => item);
}

/** Whether an optional argument is given and true. */
export function isSet(flag: Value | undefined): boolean {
  return flag !== undefined && truth(flag) === true;
}
