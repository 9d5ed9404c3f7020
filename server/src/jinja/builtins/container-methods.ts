import { equals, isSet, isSubset, sorted } from '../compare';
import { expectInteger, expectValue, unknownIn } from '../convert';
import { JinjaError } from '../errors';
import { findItem } from '../items';
import { gapIn, iterate, single, withRestOf } from '../iterate';
import { checkItemCount, spendOnBulk } from '../limits';
import { repr } from '../print';
import {
  type Arguments,
  Dict,
  JinjaObject,
  Tuple,
  Unknown,
  UnknownItems,
  type Value,
  ValueSet,
} from '../values';
import { type Builtin, lenient, partial, strict, table } from './builtin';

export const SEQUENCE_METHODS = table({
  index: strict(['value'], (items, [wanted]) => indexOf(iterate(items), expectValue(wanted))),
  count: strict(
    ['value'],
    (items, [wanted]) =>
      iterate(items).filter((item) => equals(item, expectValue(wanted)) === true).length,
  ),
});

export const LIST_METHODS = table<Value[]>({
  ...Object.fromEntries(SEQUENCE_METHODS),
  copy: partial([], (list) => [...iterate(list)]),
  append: mutator(['object'], (list, [item]) => extend(list, [expectValue(item)])),
  extend: mutator(['iterable'], (list, [items]) => extend(list, [...iterate(expectValue(items))])),
  clear: mutator([], (list) => refill(list, [])),
  reverse: mutator([], (list) => refill(list, iterate(list).toReversed())),
  insert: mutator(['index', 'object'], (list, [index, item]) => {
    const unknown = index instanceof Unknown ? index : index === 0 ? undefined : gapIn(list);
    if (unknown) return blur(list, unknown);
    spendOnBulk(list.length);
    list.splice(expectInteger(index), 0, expectValue(item));
    return null;
  }),
  pop: mutator(['index'], (list, [index = -1]) => {
    const unknown = index instanceof Unknown ? index : gapIn(list);
    if (unknown) return blur(list, unknown) ?? single(unknown);
    const at = expectInteger(index);
    if (at >= list.length || at < -list.length) throw new JinjaError('pop index out of range');
    return list.splice(at, 1)[0] ?? null;
  }),
  remove: mutator(['value'], (list, [item]) => {
    const unknown = unknownIn([list, expectValue(item)]);
    if (unknown) return blur(list, unknown);
    list.splice(indexOf(list, expectValue(item)), 1);
    return null;
  }),
  sort: mutator(['reverse'], (list, [reverse]) => {
    const unknown = unknownIn([list, reverse ?? null]);
    return unknown
      ? blur(list, unknown)
      : refill(
          list,
          sorted(list, (item) => item, isSet(reverse)),
        );
  }),
});

export const DICT_METHODS = table<Dict>({
  keys: partial([], (dict) => withRestOf(dict, dict.keys())),
  values: partial([], (dict) => withRestOf(dict, dict.values())),
  items: partial([], pairsOf),
  copy: partial([], (dict) => dictFrom({ args: [dict], kwargs: new Map() })),
  get: lenient(['key', 'default'], (dict, [key, fallback = null]) => {
    const item = findItem(dict, expectValue(key));
    return item === undefined ? fallback : item;
  }),
  update: mutator(undefined, (dict, _, call) => {
    const other = dictFrom(call.traced);
    if (other.rest) setItem(dict, other.rest, other.rest);
    for (const [key, item] of other.entries()) setItem(dict, key, item);
    return null;
  }),
  setdefault: mutator(['key', 'default'], (dict, [key = null, fallback = null]) => {
    const found = findItem(dict, key);
    const item = found === undefined ? fallback : found;
    setItem(dict, key, item);
    return item;
  }),
  pop: mutator(['key', 'default'], (dict, [key = null, fallback]) => {
    const item = findItem(dict, key);
    removeKey(dict, key);
    if (item !== undefined) return item;
    if (fallback === undefined) throw new JinjaError(`the dict has no key ${repr(key)}`);
    return fallback;
  }),
  popitem: mutator([], (dict) => {
    if (dict.rest) return removeKey(dict, dict.rest) ?? dict.rest;
    const entry = dict.entries().at(-1);
    if (!entry) throw new JinjaError('the dict is empty');
    dict.delete(entry[0]);
    return new Tuple(entry);
  }),
  clear: mutator([], (dict) => {
    dict.clear();
    return null;
  }),
  fromkeys: strict(
    ['iterable', 'value'],
    (_, [keys, item = null]) => new Dict(iterate(expectValue(keys)).map((key) => [key, item])),
  ),
});

export const SET_METHODS = table<ValueSet>({
  copy: partial([], (set) => new ValueSet(iterate(set))),
  union: lenient(undefined, (set, _, { args }) => new ValueSet([set, ...args].flatMap(iterate))),
  intersection: withSet((set, other) => select(set, other, true)),
  difference: withSet((set, other) => select(set, other, false)),
  symmetric_difference: withSet(
    (set, other) =>
      new ValueSet([select(set, other, false), select(other, set, false)].flatMap(iterate)),
  ),
  issubset: withSet(isSubset),
  issuperset: withSet((set, other) => isSubset(other, set)),
  isdisjoint: withSet((set, other) => select(set, other, true).members.size === 0),
  add: mutator(['element'], (set, [item = null]) => setItem(set.members, item, null)),
  update: mutator(undefined, (set, _, { args }) => {
    for (const item of args.flatMap(iterate)) setItem(set.members, item, null);
    return null;
  }),
  discard: mutator(['element'], (set, [item = null]) => removeKey(set.members, item)),
  remove: mutator(['element'], (set, [item = null]) => {
    if (findItem(set.members, item) === undefined)
      throw new JinjaError(`the set has no ${repr(item)}`);
    return removeKey(set.members, item);
  }),
});

/** Python's `dict(...)`. */
export function dictFrom({ args, kwargs }: Arguments): Dict {
  const dict = new Dict();
  for (const source of args) {
    for (const pair of isMapping(source) ? pairsOf(source) : iterate(source)) {
      const [key, item, ...extra] = pair instanceof Unknown ? [pair, pair] : iterate(pair);
      if (key === undefined || item === undefined || extra.length > 0) {
        throw new JinjaError('a dict is made from pairs of a key and a value');
      }
      addEntry(dict, key, item);
    }
  }
  for (const [key, item] of kwargs) dict.set(key, item);
  return dict;
}

export function isMapping(value: Value): boolean {
  return value instanceof Dict || (value instanceof JinjaObject && value.isMapping);
}

/** The `(key, value)` tuples of a mapping. */
export function pairsOf(mapping: Value): Value[] {
  return iterate(mapping).map((key) =>
    key instanceof Unknown ? key : new Tuple([key, findItem(mapping, key) ?? null]),
  );
}

/** Adds an entry to a dict that is being built; an unknown key leaves the dict open. */
export function addEntry(dict: Dict, key: Value, item: Value): void {
  if (Array.isArray(key) || key instanceof Dict)
    throw new JinjaError('a list or dict cannot be a key');
  const unknown = unknownIn(key);
  if (unknown) dict.rest = unknown;
  else dict.set(key, item);
  checkItemCount(dict.size);
}

/** An unknown key may be any of those that the dict has. */
function setItem(dict: Dict, key: Value, item: Value): null {
  const unknown = unknownIn(key);
  if (unknown) for (const known of dict.keys()) dict.set(known, unknown);
  addEntry(dict, key, item);
  return null;
}

function removeKey(dict: Dict, key: Value): Value {
  const unknown = unknownIn(key);
  if (unknown) {
    dict.clear();
    dict.rest = unknown;
  } else dict.delete(key);
  return null;
}

function mutator<Subject extends Value[] | Dict | ValueSet>(
  parameters: Builtin['parameters'],
  change: Builtin<Subject>['run'],
): Builtin<Subject> {
  return lenient(parameters, (subject, args, call) => {
    const container: Value[] | Dict | ValueSet = subject;
    call.runtime.willMutate(container instanceof ValueSet ? container.members : container);
    return change(subject, args, call);
  });
}

function extend(list: Value[], items: readonly Value[]): Value {
  checkItemCount(list.length + items.length);
  for (const item of items) list.push(item);
  return null;
}

function refill(list: Value[], items: readonly Value[]): Value {
  list.length = 0;
  return extend(list, items);
}

function blur(list: Value[], { reason }: Unknown): Value {
  return refill(list, [new UnknownItems(reason)]);
}

function indexOf(items: readonly Value[], wanted: Value): number {
  const index = items.findIndex((item) => equals(item, wanted) === true);
  if (index < 0) throw new JinjaError(`${repr(wanted)} is not in the list`);
  return index;
}

function withSet(combine: (set: ValueSet, other: ValueSet) => Value): Builtin<ValueSet> {
  return strict(['other'], (set, [other]) =>
    combine(set, new ValueSet(iterate(expectValue(other)))),
  );
}

function select(set: ValueSet, other: ValueSet, inOther: boolean): ValueSet {
  return new ValueSet(iterate(set).filter((item) => other.members.has(item) === inOther));
}
