import { expectInteger, unknownIn, wrongType } from './convert';
import { JinjaError } from './errors';
import { gapIn, iterate, single } from './iterate';
import { isInteger } from './numbers';
import { charsOf, codePoints, hasSurrogates, holeIn, isStr, sliceText } from './text';
import { Dict, JinjaObject, Tuple, Unknown, UnknownItems, type Value } from './values';

/** Python's `value[key]`; `undefined` where Python would raise. */
export function findItem(value: Value, key: Value): Value | undefined {
  if (value instanceof Unknown) return single(value);
  const unknownKey = unknownIn(key);
  if (unknownKey) return unknownKey;
  if (value instanceof Dict) {
    const item = value.get(key);
    return item === undefined && value.rest ? single(value.rest) : item;
  }
  if (value instanceof JinjaObject) return value.item?.(isStr(key) ? charsOf(key) : key);
  if (!isInteger(key)) return undefined;
  if (Array.isArray(value)) return itemAt(value, Number(key));
  if (value instanceof Tuple) return itemAt(value.items, Number(key));
  if (!isStr(value)) return undefined;
  const chars = charsOf(value);
  return holeIn(value) ?? (hasSurrogates(chars) ? codePoints(chars) : chars).at(Number(key));
}

/** The item at an index, unless a gap lies between it and the end that the index counts from. */
export function itemAt(items: readonly Value[], index: number): Value | undefined {
  const gap = gapIn(index < 0 ? items.slice(index) : items.slice(0, index + 1));
  return gap ? single(gap) : items.at(index);
}

/** Python's `value[start:stop:step]`; a bound that is left out is None. */
export function slice(value: Value, bounds: readonly Value[]): Value {
  const unknown = value instanceof Unknown ? value : unknownIn([...bounds]);
  if (unknown) return unknown;
  const [start, stop, step = 1] = bounds.map((bound) =>
    bound === null ? undefined : expectInteger(bound),
  );
  if (step === 0) throw new JinjaError('slice step cannot be zero');
  if (isStr(value)) {
    const hole = holeIn(value);
    if (hole) return hole;
    const chars = charsOf(value);
    if (step !== 1 || hasSurrogates(chars))
      return pick(codePoints(chars), start, stop, step).join('');
    return sliceText(value, clamp(start ?? 0, chars.length), clamp(stop ?? Infinity, chars.length));
  }
  const isSequence = value instanceof JinjaObject && value.iterate && !value.isMapping;
  if (!Array.isArray(value) && !(value instanceof Tuple) && !isSequence) {
    throw wrongType('a list or a string to slice', value);
  }
  const items = sliceItems(iterate(value), start, stop, step);
  return value instanceof Tuple ? new Tuple(items) : items;
}

type Bound = number | undefined;

function sliceItems(items: readonly Value[], start: Bound, stop: Bound, step: number): Value[] {
  const gap = gapIn(items);
  if (!gap) return pick(items, start, stop, step);
  const known = items.indexOf(gap);
  const isKnown = (bound: Bound) => bound === undefined || (bound >= 0 && bound <= known);
  if (step === 1 && isKnown(start) && isKnown(stop)) return items.slice(start, stop);
  return [new UnknownItems(gap.reason)];
}

function clamp(bound: number, length: number, lowest = 0): number {
  return Math.min(Math.max(bound < 0 ? bound + length : bound, lowest), length + lowest);
}

function pick<T>(items: readonly T[], start: Bound, stop: Bound, step: number): T[] {
  const { length } = items;
  const run =
    step > 0
      ? items.slice(start, stop)
      : items
          .slice(clamp(stop ?? -Infinity, length, -1) + 1, clamp(start ?? Infinity, length, -1) + 1)
          .reverse();
  return run.filter((_, index) => index % step === 0);
}
