import type { Cell } from '../../../../shared/src/witness';
import { isNamedAsId } from '../../facts/names';
import type { SqlType } from '../emit/program';
import { same } from '../tables';
import { dateAt, DAY, isDate, scaleOf } from './scale';
import { admits, isUnknown, rootOf, type Sketch, type SketchRow, type Unknown } from './sketch';

const AMOUNTS = [30, 20, 45, 70, 15, 55, 80, 25, 95, 35];
const NAMED_AS_AMOUNT = /amount|total|price|revenue|cost|spend|fee|paid|balance|value|usd|sales/i;
const NAMED_AS_DATE = /_(?:on|at)$/i;
const NAMED_AS_COUNT = /(?:^|_)(?:no|number|units)$/i;
const WORDS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/currency/i, ['USD', 'EUR', 'GBP']],
  [/country/i, ['US', 'DE', 'FR']],
  [/email$/i, ['a@example.com', 'b@example.com', 'c@example.com']],
];
const FIRST_DAY = Date.UTC(2026, 0, 1) / DAY;
/** How many values are tried for a cell before one is taken although it is ruled out. */
const MAX_TRIES = 60;
/** Enough for a chain of comparisons to settle; a contradiction never does. */
const RELAXATIONS = 12;

/** Gives every cell a value that reads naturally. Cells that need not be equal are not. */
export function valuesOf(sketch: Sketch, rows: readonly SketchRow[]): Cell[][] {
  const classes = new Map<Unknown, Unknown[]>();
  for (const cell of rows.flatMap(({ cells }) => cells))
    classes.set(rootOf(cell), [...(classes.get(rootOf(cell)) ?? []), cell]);
  const values = new Map<Unknown, Cell>();
  const valueOf = (end: Unknown | Cell) =>
    isUnknown(end) ? (values.get(rootOf(end)) ?? null) : end;
  const taken = new Map<string, Set<string>>();
  const { choices } = sketch;
  // Columns of different names can be joined too, so now and then no two cells share a value.
  const isSpread = choices.sometimes(0.4);
  const months = choices.sometimes(0.3);
  const pinnedFirst = [...classes].sort(
    ([a], [b]) => +(a.pin === undefined) - +(b.pin === undefined),
  );
  for (const [root, cells] of pinnedFirst) {
    const kind = kindOf(root, cells, sketch);
    const names = cells.map(({ column }) => column.name.toLowerCase());
    const pools = kind === 'amount' || (isSpread && root.touched) ? [kind, ...names] : names;
    const used = pools.map((pool) => taken.get(pool) ?? new Set<string>());
    const apart = sketch.differences.flatMap((pair) =>
      pair.some((each) => rootOf(each) === root) ? pair.map(valueOf) : [],
    );
    const allowed = (value: Cell) => admits(root, value) && !apart.some((it) => same(it, value));
    const isNew = (value: Cell) => allowed(value) && !used.some((it) => it.has(String(value)));
    const members = root.members && choices.inOrder(root.members);
    let value =
      root.pin === undefined ? (members?.find(isNew) ?? members?.find(allowed)) : root.pin;
    for (let index = 0; value === undefined; index++) {
      const next = nthValue(kind, names[0] ?? '', index, months);
      if (isNew(next) || index === MAX_TRIES) value = next;
    }
    values.set(root, value);
    pools.forEach((pool, at) =>
      taken.set(pool, (used[at] ?? new Set<string>()).add(String(value))),
    );
  }
  relax(sketch, values, classes);
  for (const { whole, parts } of sketch.joined)
    values.set(rootOf(whole), parts.map(valueOf).join(''));
  const longLists = choices.sometimes(0.5);
  return rows.map(({ cells }) => cells.map((it) => typed(valueOf(it), it.column.type, longLists)));
}

type Kind = 'count' | 'amount' | 'date' | 'time' | 'upper' | 'text';

function kindOf(root: Unknown, cells: readonly Unknown[], { bounds }: Sketch): Kind {
  const has = (pattern: RegExp) => cells.some(({ column }) => pattern.test(column.type));
  const { name } = root.column;
  if (has(/^(?:DATE|TIMESTAMP)/)) return 'date';
  if (has(/^TIME/)) return 'time';
  if (has(/^(?:BIGINT|DOUBLE|INTERVAL)/))
    return NAMED_AS_AMOUNT.test(name) && !isNamedAsId(name) ? 'amount' : 'count';
  if (root.form) return root.form === 'number' ? 'count' : root.form;
  const ends = bounds.flatMap(({ low, high }) =>
    [low, high].some((end) => isUnknown(end) && rootOf(end) === root) ? [low, high] : [],
  );
  if (ends.some((end) => !isUnknown(end) && isDate(end))) return 'date';
  if (NAMED_AS_DATE.test(name)) return 'date';
  return ends.length > 0 || isNamedAsId(name) || NAMED_AS_COUNT.test(name) ? 'count' : 'text';
}

function nthValue(kind: Kind, name: string, index: number, months: boolean): Cell {
  const letter = String.fromCharCode(97 + (index % 26)).repeat(1 + Math.floor(index / 26));
  switch (kind) {
    case 'count':
      return index + 1;
    case 'amount':
      return AMOUNTS[index] ?? index * 10;
    case 'date':
      return dateAt(months ? Date.UTC(2026, -index, 1) / DAY : FIRST_DAY + index);
    case 'time':
      return `${String((9 + index) % 24).padStart(2, '0')}:00:00`;
    case 'upper':
      return letter.toUpperCase();
    case 'text':
      return WORDS.find(([pattern]) => pattern.test(name))?.[1][index] ?? letter;
  }
}

/** Moves values until every bound holds: up where they can go, and down where they cannot. */
function relax(
  { bounds }: Sketch,
  values: Map<Unknown, Cell>,
  classes: ReadonlyMap<Unknown, readonly Unknown[]>,
): void {
  const capped = new Set<Unknown>();
  const movable = (end: Unknown | Cell) =>
    isUnknown(end) && rootOf(end).pin === undefined ? rootOf(end) : undefined;
  const move = (root: Unknown, place: number, step: 1 | -1): void => {
    const isDay = isDate(values.get(root));
    const at = (to: number): Cell => (isDay ? dateAt(to) : to);
    const isTaken = (value: Cell) =>
      [...classes.keys()].some(
        (other) => other.column === root.column && same(values.get(other), value),
      );
    let to = step > 0 ? Math.ceil(place) : Math.floor(place);
    const member = root.members?.find((each) => ((scaleOf(each) ?? NaN) - place) * step >= 0);
    for (let tries = 0; tries < MAX_TRIES && (!admits(root, at(to)) || isTaken(at(to))); tries++) {
      if (!isRoomy(root, bounds)) break;
      to += step;
    }
    values.set(root, root.members ? (member ?? values.get(root) ?? null) : at(to));
  };
  for (let round = 0; round < RELAXATIONS; round++) {
    for (const { low, high, gap } of bounds) {
      const [from, to] = [low, high].map((end) =>
        scaleOf(isUnknown(end) ? values.get(rootOf(end)) : end),
      );
      if (from === undefined || to === undefined || to >= from + gap) continue;
      const [lower, upper] = [movable(low), movable(high)];
      if (upper && (!capped.has(upper) || !lower)) move(upper, from + gap, 1);
      else if (lower) {
        capped.add(lower);
        move(lower, to - gap, -1);
      }
    }
  }
}

/** Bounded on one side only, so that it can step past a value that is taken. */
function isRoomy(root: Unknown, bounds: Sketch['bounds']): boolean {
  const is = (end: Unknown | Cell) => isUnknown(end) && rootOf(end) === root;
  return !bounds.some(({ low }) => is(low)) || !bounds.some(({ high }) => is(high));
}

export function typed(value: Cell, type: SqlType, longLists = false): Cell {
  if (value === null) return null;
  if (type.endsWith('[]')) {
    const element = typed(value, type.slice(0, -2) as SqlType);
    const next = typeof element === 'number' ? element + 1 : type === 'VARCHAR[]' ? 'z' : element;
    return `[${(longLists ? [element, next] : [element]).join(', ')}]`;
  }
  const place = typeof value === 'boolean' ? Number(value) : scaleOf(value);
  switch (type) {
    case 'BIGINT':
      return Math.round(place ?? 1);
    case 'DOUBLE':
      return place ?? 1;
    case 'BOOLEAN':
      return value === true || value === 1 || /^(?:true|t|1)$/i.test(String(value));
    case 'DATE':
    case 'TIMESTAMP': {
      const date = dateAt(isDate(value) ? (place ?? FIRST_DAY) : FIRST_DAY);
      return type === 'DATE' ? date.slice(0, 10) : `${date} 00:00:00`.slice(0, 19);
    }
    case 'INTERVAL':
      return `${place ?? 1} days`;
    default:
      return String(value);
  }
}
