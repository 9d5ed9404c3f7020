import { JinjaError } from './errors';
import { checkItemCount, spendOnBulk } from './limits';
import { typeName } from './print';
import { charsOf, codePoints, holeIn, isStr } from './text';
import { type Dict, Unknown, UnknownItems, type Value } from './values';

/** What a loop over the value sees; for an `Unknown`, one `UnknownItems`. Throws if not iterable. */
export function iterate(value: Value): readonly Value[] {
  const items = tryIterate(value);
  if (!items) throw new JinjaError(`'${typeName(value)}' object is not iterable`);
  return items;
}

export function tryIterate(value: Value): readonly Value[] | undefined {
  const items = itemsOf(value);
  if (items) spendOnBulk(items.length * 2);
  return items;
}

const generators = new WeakSet<readonly Value[]>();

/** Marks a list that is a generator in Jinja, and so is true even when it is empty. */
export function asGenerator(items: Value[]): Value[] {
  if (items.length === 0) generators.add(items);
  return items;
}

export function isEmptyGenerator(items: readonly Value[]): boolean {
  return generators.has(items);
}

/** The first item that stands for any number of items. */
export function gapIn(items: readonly Value[]): UnknownItems | undefined {
  spendOnBulk(items.length);
  return items.find((item) => item instanceof UnknownItems);
}

/** An unknown that stands for one value, even if it came from a gap in a list. */
export function single(unknown: Unknown): Unknown {
  return unknown instanceof UnknownItems ? new Unknown(unknown.reason) : unknown;
}

/** Ends a list made from a dict's entries with a gap, if the dict may have more. */
export function withRestOf({ rest }: Dict, items: Value[]): Value[] {
  return rest ? [...items, new UnknownItems(rest.reason)] : items;
}

function itemsOf(value: Value): readonly Value[] | undefined {
  if (Array.isArray(value)) return value;
  if (isStr(value)) {
    checkItemCount(charsOf(value).length);
    const hole = holeIn(value);
    return hole ? [new UnknownItems(hole.reason)] : codePoints(charsOf(value));
  }
  if (typeof value !== 'object' || value === null) return undefined;
  switch (value.kind) {
    case 'tuple':
      return value.items;
    case 'dict':
      return withRestOf(value, value.keys());
    case 'set':
      return withRestOf(value.members, value.members.keys());
    case 'undefined':
      return [];
    case 'unknown':
      return [new UnknownItems(value.reason)];
    case 'object':
      return value.iterate?.();
    case 'float':
      return undefined;
  }
}
