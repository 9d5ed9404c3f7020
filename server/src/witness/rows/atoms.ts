import type { Cell } from '../../../../shared/src/witness';
import { CLOCKS } from '../../facts/functions';
import type { Comparison } from '../../plan/expression';
import { words } from '../../text/words';
import { NOW } from '../emit/program';
import { same } from '../tables';
import { dateAt, DAY, daysIn, isDate, scaleOf, shifted } from './scale';
import { rootOf, type Form, type Sketch, type Unknown } from './sketch';
import type { Atom } from './terms';

/** Functions that leave a plain value as it is: a short word, a whole number, a midnight. */
const KEEPING = new Set([
  ...words('lower upper trim ltrim rtrim btrim abs round floor ceil date to_date date_trunc trunc'),
  ...words('timestamp_trunc datetime_trunc timestamp datetime to_timestamp to_varchar to_number'),
  ...words('convert_timezone from_iso8601_timestamp from_iso8601_date'),
  'at time zone',
]);
const ADDING_TIME = /^(?:date|timestamp|datetime)_?(add|sub)$/;
/** A date whose part of that name has a value. */
const DATES: Readonly<Record<string, (value: number) => string>> = {
  year: (year) => dateAt(Date.UTC(year, 0, 1) / DAY),
  dayofweek: (day) => dateAt(Date.UTC(2026, 0, 4 + day) / DAY),
  month: (month) => dateAt(Date.UTC(2025, month - 1, 1) / DAY),
};
/** Text longer than this is not worth making up. */
const MAX_LENGTH = 300;
const MEASURING = words('length len char_length character_length');
const CONCATENATING = words('|| concat');

/** What a call gives, as far as rows can be steered by it. Running the query has the last word. */
export function atomOfCall(name: string, parts: readonly Atom[], sketch: Sketch): Atom {
  if (CLOCKS.has(name)) return constant(name.includes('date') ? NOW.slice(0, 10) : NOW);
  const values = parts.flatMap((part) => (part.kind === 'constant' ? [part.value] : []));
  const varying = parts.filter(({ kind }) => kind !== 'constant');
  const subject =
    varying[0] ?? parts.find((part) => part.kind === 'constant' && isDate(part.value));
  if (name === 'interval' && !varying[0]) return constant(daysIn(values.join(' ')) ?? 0);
  const [, direction] = ADDING_TIME.exec(name) ?? [];
  if (direction && subject && varying.length < 2) {
    const amount = values.filter((value) => !isDate(value));
    const days = daysIn(amount.join(' ')) ?? scaleOf(amount[0]) ?? 0;
    return moved(subject, direction === 'sub' ? -days : days);
  }
  const [first, ...rest] = parts;
  if (first && (name === '+' || name === '-') && rest.every(({ kind }) => kind === 'constant')) {
    const amounts = rest.map((part) => (part.kind === 'constant' ? (scaleOf(part.value) ?? 0) : 0));
    return moved(first, (name === '+' ? 1 : -1) * amounts.reduce((a, b) => a + b, 0));
  }
  if (CONCATENATING.has(name) && !varying[0]) return constant(values.join(''));
  if (!KEEPING.has(name) || varying.length > 1) return { kind: 'call', name, parts };
  if (name === 'upper') inForm(subject, 'upper', sketch);
  const kept = subject ?? first ?? { kind: 'free' };
  if (kept.kind !== 'constant' || typeof kept.value !== 'string') return kept;
  if (name === 'lower') return constant(kept.value.toLowerCase());
  return name === 'upper' ? constant(kept.value.toUpperCase()) : kept;
}

export function inForm(atom: Atom | undefined, form: Form, sketch: Sketch): void {
  if (atom?.kind === 'cell') sketch.set(rootOf(atom.cell), 'form', form);
}

export function constant(value: Cell): Atom {
  return { kind: 'constant', value };
}

/** Demands that two values compare so. */
export function relate(a: Atom, operator: Comparison, b: Atom, sketch: Sketch): boolean {
  if (a.kind === 'free' || b.kind === 'free') return true;
  if (operator === '>' || operator === '>=')
    return relateKnown(b, operator === '>' ? '<' : '<=', a, sketch);
  if (operator === 'distinct') return relateKnown(a, '<>', b, sketch);
  return relateKnown(a, operator === 'not distinct' ? '=' : operator, b, sketch);
}

type Known = Exclude<Atom, { kind: 'free' }>;
type Plain = Exclude<Known, { kind: 'call' }>;
type Operator = '=' | '<>' | '<' | '<=';

function relateKnown(a: Known, operator: Operator, b: Known, sketch: Sketch): boolean {
  if (a.kind === 'call')
    return relateCall(a, b, operator, (x, y) => relate(x, operator, y, sketch), sketch);
  if (b.kind === 'call')
    return relateCall(b, a, operator, (y, x) => relate(x, operator, y, sketch), sketch);
  const [low, high] = [endOf(a), endOf(b)];
  const gap = offsetOf(a) - offsetOf(b);
  if (operator === '<' || operator === '<=') {
    const areFixed = a.kind === 'constant' && b.kind === 'constant';
    return sketch.bound({ low, high, gap: gap + (operator === '<=' ? 0 : areFixed ? 1e-6 : 1) });
  }
  const equal = operator === '=';
  if (a.kind === 'constant') {
    if (b.kind === 'constant') return same(a.value, b.value) === equal;
    return relateKnown(b, operator, a, sketch);
  }
  if (b.kind === 'constant') {
    const value = shifted(b.value, -a.offset);
    return equal ? sketch.pin(a.cell, value) : sketch.exclude(a.cell, value);
  }
  if (gap === 0) return equal ? sketch.unify(a.cell, b.cell) : sketch.separate(a.cell, b.cell);
  return (
    !equal ||
    (sketch.bound({ low, high, gap }) && sketch.bound({ low: high, high: low, gap: -gap }))
  );
}

function relateCall(
  { name, parts }: Extract<Atom, { kind: 'call' }>,
  other: Known,
  operator: Operator,
  relateParts: (own: Atom, other: Atom) => boolean,
  sketch: Sketch,
): boolean {
  if (other.kind === 'call' && other.name === name && other.parts.length === parts.length) {
    const pairs = parts.map((part, index) => () => relateParts(part, other.parts[index] ?? part));
    if (operator === '=') return pairs.every((pair) => pair());
    if (operator === '<>') return sketch.any(pairs);
  }
  const plain = parts.filter((part) => part.kind === 'cell' || part.kind === 'constant');
  const isJoined = CONCATENATING.has(name) && plain.length === parts.length;
  if (isJoined && operator === '=' && other.kind === 'cell')
    return sketch.add(sketch.joined, { whole: other.cell, parts: plain.map(endOf) });
  const [first, second] = parts.filter(({ kind }) => kind !== 'constant');
  if (!first) return true;
  const amount = other.kind === 'constant' ? scaleOf(other.value) : undefined;
  if (amount !== undefined && second && (name === '-' || /^\w+_?diff$/.test(name))) {
    // DATEDIFF takes its unit first and the later date last; DATE_DIFF, the other way round.
    const [later, earlier] = parts[0] === first ? [first, second] : [second, first];
    return relateParts(later, moved(earlier, amount));
  }
  if (amount !== undefined && amount < MAX_LENGTH && MEASURING.has(name)) {
    const sized = (length: number) => () =>
      relateParts(constant(length), other) &&
      relate(first, '=', constant('a'.repeat(length)), sketch);
    if (sketch.any([amount, amount + 1, amount - 1].filter((it) => it > 0).map(sized))) return true;
  }
  const factor = second ? undefined : scaleOf(plain.map(valueOf).find((it) => it !== null));
  if (amount !== undefined && factor !== undefined && factor > 0) {
    if (name === '*') return relateParts(first, constant(amount / factor));
    if (name === '/' && parts[0] === first) return relateParts(first, constant(amount * factor));
  }
  const unit = [name, ...plain.map(valueOf)]
    .map((it) => String(it).toLowerCase())
    .find((it) => Object.hasOwn(DATES, it));
  if (unit && amount !== undefined)
    return relateParts(first, constant(DATES[unit]?.(amount) ?? null));
  if (name === 'split_part' && operator === '=' && first.kind === 'cell' && other.kind !== 'call') {
    const [, separator, position] = plain.map(valueOf);
    const before = `a${String(separator)}`.repeat(Math.max(Number(position) - 1, 0) || 0);
    return sketch.add(sketch.joined, { whole: first.cell, parts: [before, endOf(other)] });
  }
  // A guess that suits prefixes, replacements and products. If it cannot be met, nothing is known.
  sketch.any([() => relateParts(first, other)]);
  return true;
}

function moved(atom: Atom, by: number): Atom {
  if (atom.kind === 'constant') return constant(shifted(atom.value, by));
  return atom.kind === 'cell' ? { ...atom, offset: atom.offset + by } : atom;
}

function endOf(atom: Plain): Unknown | Cell {
  return atom.kind === 'cell' ? atom.cell : atom.value;
}

function valueOf(atom: Plain): Cell {
  return atom.kind === 'constant' ? atom.value : null;
}

function offsetOf(atom: Plain): number {
  return atom.kind === 'cell' ? atom.offset : 0;
}
