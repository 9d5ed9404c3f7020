import { findAttribute, getItem } from '../access';
import { equals, isSet, sorted, truth } from '../compare';
import { expectInteger, expectString, expectValue, unknownIn, wrongType } from '../convert';
import { JinjaError } from '../errors';
import { itemAt, slice } from '../items';
import { asGenerator, gapIn, iterate, single } from '../iterate';
import { checkItemCount, spend } from '../limits';
import { operate } from '../operators';
import { concat, toText } from '../print';
import { charsOf, holeIn, isStr, lengthOf } from '../text';
import { Tuple, Undefined, Unknown, UnknownItems, type Value, ValueSet } from '../values';
import { type Builtin, lenient, partial, strict, table } from './builtin';
import { isMapping, pairsOf } from './container-methods';

type Optional = Value | undefined;

const length = partial([], (value) => {
  if (isStr(value)) return holeIn(value) ?? lengthOf(charsOf(value));
  const items = iterate(value);
  const gap = gapIn(items);
  return gap ? single(gap) : items.length;
});

const orDefault = lenient(['default_value', 'boolean'], (value, [fallback = '', ifFalse]) => {
  if (value instanceof Undefined) return fallback;
  const keep = isSet(ifFalse) ? truth(value) : true;
  return keep instanceof Unknown ? keep : keep ? value : fallback;
});

export const SEQUENCE_FILTERS = table({
  length,
  count: length,
  default: orDefault,
  d: orDefault,
  list: partial([], (value) => [...iterate(value)]),
  first: partial([], (value) => end(iterate(value), 0)),
  last: partial([], (value) => end(iterate(value), -1)),
  random: partial([], () => new Unknown('the random filter chooses anew on each run')),
  reverse: partial([], (value) =>
    isStr(value) ? slice(value, [null, null, -1]) : iterate(value).toReversed(),
  ),
  attr: partial(['name'], (value, [name]) => {
    const attribute = findAttribute(value, expectString(name));
    return attribute === undefined
      ? new Undefined(`no attribute '${expectString(name)}'`)
      : attribute;
  }),
  items: partial([], (value) => (value instanceof Undefined ? [] : pairsOf(expectMapping(value)))),
  join: lenient(['d', 'attribute'], (value, [separator = '', attribute]) =>
    concat(iterate(value).map(getter(attribute)), toText(separator)),
  ),
  sum: partial(['attribute', 'start'], (value, [attribute, start = 0]) =>
    iterate(value)
      .map(getter(attribute))
      .reduce((total, item) => operate('+', total, item), start),
  ),
  min: extreme(false),
  max: extreme(true),
  sort: partial(
    ['reverse', 'case_sensitive', 'attribute'],
    (value, [reverse, exact, attribute]) => {
      const paths = isStr(attribute) ? charsOf(attribute).split(',') : [attribute];
      const keys = paths.map((path) => sortKey(path, exact));
      return sortBy(iterate(value), (item) => keys.map((key) => key(item)), isSet(reverse));
    },
  ),
  dictsort: partial(['case_sensitive', 'by', 'reverse'], (value, [exact, by = 'key', reverse]) => {
    const position = expectString(by) === 'key' ? 0 : 1;
    return sortBy(pairsOf(expectMapping(value)), sortKey(position, exact), isSet(reverse));
  }),
  unique: partial(['case_sensitive', 'attribute'], (value, [exact, attribute]) => {
    const keyOf = sortKey(attribute, exact);
    const { members } = new ValueSet();
    return keep(iterate(value), (item) => {
      const key = keyOf(item);
      const isNew = unknownIn(key) ?? !members.has(key);
      members.set(key, null);
      return isNew;
    });
  }),
  groupby: strict(
    ['attribute', 'default', 'case_sensitive'],
    (value, [attribute, fallback, exact]) => {
      const keyOf = sortKey(attribute, exact, fallback);
      const groups: { key: Value; items: Value[] }[] = [];
      for (const item of sorted(iterate(value), keyOf)) {
        const [key, group] = [keyOf(item), groups.at(-1)];
        if (group && equals(group.key, key) === true) group.items.push(item);
        else groups.push({ key, items: [item] });
      }
      const grouper = getter(attribute, fallback);
      return groups.map(
        ({ items }) => new Tuple([grouper(items[0] ?? null), items], ['grouper', 'list']),
      );
    },
  ),
  batch: strict(['linecount', 'fill_with'], (value, [count, filler = null]) => {
    const [items, size] = [iterate(value), expectCount(count)];
    return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
      filled(items.slice(index * size, (index + 1) * size), size, filler),
    );
  }),
  slice: strict(['slices', 'fill_with'], (value, [count, filler = null]) => {
    const [items, slices] = [iterate(value), expectCount(count)];
    const size = Math.floor(items.length / slices);
    const startOf = (index: number) => index * size + Math.min(index, items.length % slices);
    return Array.from({ length: slices }, (_, index) =>
      filled(items.slice(startOf(index), startOf(index + 1)), size + 1, filler),
    );
  }),
  map: lenient(undefined, (value, _, { traced: { args, kwargs }, runtime }) => {
    const [name, ...rest] = args;
    if (name instanceof Unknown) return name;
    const change =
      name === undefined
        ? getter(expectValue(kwargs.get('attribute')), kwargs.get('default'))
        : (item: Value) =>
            runtime.apply('filter', expectString(name), item, { args: rest, kwargs });
    return asGenerator(
      itemsIfAny(value).map((item) => (item instanceof UnknownItems ? item : change(item))),
    );
  }),
  select: selector(false, true),
  reject: selector(false, false),
  selectattr: selector(true, true),
  rejectattr: selector(true, false),
});

/** Jinja's `map` and `select` take None as empty. */
function itemsIfAny(value: Value): readonly Value[] {
  return truth(value) === false ? [] : iterate(value);
}

function end(items: readonly Value[], index: number): Value {
  return items.length === 0
    ? new Undefined('the sequence is empty')
    : (itemAt(items, index) ?? null);
}

function expectMapping(value: Value): Value {
  if (!isMapping(value)) throw wrongType('a mapping', value);
  return value;
}

function expectCount(value: Optional): number {
  const count = expectInteger(value);
  if (count < 1) throw new JinjaError('the count must be positive');
  checkItemCount(count);
  spend(count);
  return count;
}

function filled(items: Value[], size: number, filler: Value): Value[] {
  while (filler !== null && items.length < size) items.push(filler);
  return items;
}

/** Follows a dotted path of attributes and indexes. */
function getter(path: Optional, fallback: Value = null): (item: Value) => Value {
  if (path === undefined || path === null) return (item) => item;
  const keys = isStr(path)
    ? charsOf(path)
        .split('.')
        .map((key) => (/^\d{1,9}$/.test(key) ? Number(key) : key))
    : [path];
  return (item) =>
    keys.reduce<Value>((value, key) => {
      const member = getItem(value, key);
      return fallback !== null && member instanceof Undefined ? fallback : member;
    }, item);
}

function sortKey(path: Optional, exact: Optional, fallback?: Value): (item: Value) => Value {
  const get = getter(path, fallback);
  if (isSet(exact)) return get;
  return (item) => {
    const key = get(item);
    return isStr(key) ? (holeIn(key) ?? charsOf(key).toLowerCase()) : key;
  };
}

function sortBy(items: readonly Value[], keyOf: (item: Value) => Value, reverse: boolean): Value[] {
  const unknown = unknownIn(items.map(keyOf));
  return unknown ? [new UnknownItems(unknown.reason)] : sorted(items, keyOf, reverse);
}

function extreme(largest: boolean): Builtin {
  return partial(['case_sensitive', 'attribute'], (value, [exact, attribute]) =>
    end(sortBy(iterate(value), sortKey(attribute, exact), largest), 0),
  );
}

/** An item that may or may not be kept leaves a gap. */
function keep(items: readonly Value[], test: (item: Value) => boolean | Unknown): Value[] {
  const kept: Value[] = [];
  for (const item of items) {
    const answer = item instanceof UnknownItems ? item : test(item);
    if (answer === true) kept.push(item);
    else if (answer && !(kept.at(-1) instanceof UnknownItems))
      kept.push(new UnknownItems(answer.reason));
  }
  return asGenerator(kept);
}

function selector(byAttribute: boolean, wanted: boolean): Builtin {
  return lenient(undefined, (value, _, { traced: { args, kwargs }, runtime }) => {
    const get = getter(byAttribute ? expectValue(args[0]) : undefined);
    const [name, ...rest] = args.slice(byAttribute ? 1 : 0);
    if (name instanceof Unknown) return name;
    return keep(itemsIfAny(value), (item) => {
      const answer = truth(
        name === undefined
          ? get(item)
          : runtime.apply('test', expectString(name), get(item), { args: rest, kwargs }),
      );
      return answer instanceof Unknown ? answer : answer === wanted;
    });
  });
}
