import { listed } from '../facts/evidence';
import type { SummaryColumn } from '../facts/facts';
import type { Key } from '../facts/keys';
import { aligned, linkedNumbering, type Inlining } from './alignment';
import type { Sides, TracedChange } from './change';
import { ANY_TABLE, termsIn, type Term } from './term';

/**
 * A key that kept its names and now stands for something else: a month that became a day, or a
 * surrogate key over other columns. `kept` are the keys that both sides have.
 */
export function regrouping(
  sides: Sides,
  kept: readonly Key<SummaryColumn>[],
): TracedChange | undefined {
  const { tables } = sides.after.contract;
  const upstream = [...tables].some((table) =>
    sides.changesOf(table).some(({ kind }) => kind === 'grain_changed'),
  );
  if (sides.before.hazy || sides.after.hazy) return undefined;
  if (!upstream && !shiftOf(sides, kept, 'none')) return undefined;
  // The same work may have moved to a parent, or here from one.
  const shift = shiftOf(sides, kept, 'all');
  if (!shift) return undefined;
  const { column, was, now } = shift;
  const present = sides.after.contract.own.columns.find(({ name }) => name === column.name);
  return {
    kind: 'grain_changed',
    level: 'major',
    message: `The grain moved: its key \`${column.name}\` stood for ${was}, and now stands for ${now}.`,
    before: was.replaceAll('`', ''),
    after: now.replaceAll('`', ''),
    clues: { was: column.site, now: present?.lineage.change?.site ?? present?.site },
  };
}

/** Undefined if one of the keys still means what it did. */
function shiftOf(sides: Sides, keys: readonly Key<SummaryColumn>[], inlining: Inlining) {
  const { before, after } = aligned(sides, inlining);
  if (inlining === 'all' && [...before.tables].sort().join() !== [...after.tables].sort().join())
    return undefined;
  const numbering = linkedNumbering(before, after);
  const numbers = (terms: readonly Term[]) =>
    [...new Set(terms.map((each) => numbering.of(each)))].sort().join();
  const shifts = keys.map(({ columns }) =>
    columns.flatMap((column) => {
      const [was, now] = [before, after].map((side) => side.definition(column.name.toLowerCase()));
      if (!was || !now || numbering.of(was) === numbering.of(now)) return [];
      const [old, present] = [inputsOf(was), inputsOf(now)];
      if (!old || !present) return [];
      if (numbers(old) !== numbers(present))
        return [{ column, was: namesOf(old), now: namesOf(present) }];
      const [from, to] = [periodOf(was), periodOf(now)];
      if (!from || !to || from === to) return [];
      return [{ column, was: `the ${from} of ${namesOf(old)}`, now: `the ${to}` }];
    }),
  );
  return shifts.every((some) => some.length > 0) ? shifts[0]?.[0] : undefined;
}

/** The columns that a value is worked out from, row by row. Undefined if it is made another way. */
function inputsOf(value: Term): Term[] | undefined {
  const parts = termsIn(value);
  const isPlain = ({ op, table, union }: Term) =>
    table === undefined ? !union && !/^(?:#|aggregate |over )/.test(op) : table !== ANY_TABLE;
  const columns = parts.filter(({ table }) => table !== undefined);
  return parts.every(isPlain) && columns.length > 0 ? columns : undefined;
}

function namesOf(columns: readonly Term[]): string {
  return listed([...new Set(columns.map(({ op }) => op))]);
}

/** A bare column counts as a day, as cutting a date to its day changes nothing. */
function periodOf({ op, parts, table }: Term): string | undefined {
  if (table !== undefined) return 'day';
  if (/^cast |^call (?:to_)?date$/.test(op)) return parts[0] && periodOf(parts[0]);
  if (!/^call \w*trunc$/.test(op)) return undefined;
  return parts.map((part) => PERIOD.exec(part.op)?.[1]).find(Boolean);
}

const PERIOD = /^'(minute|hour|day|week|month|quarter|year)$/;
