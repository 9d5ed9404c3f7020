import { listed, quoted } from '../../facts/evidence';
import { hourShift } from './hours';
import { magnitudeText, powerMoved } from './magnitude';
import { numberPrecision, timePrecision } from './precision';
import { columnKey, sum, type ColumnProfile, type Numbers, type Profile } from './profile';
import { MIN_VALUES, percentText, SURE, surelyRose, type Signal } from './signal';

/** What two profiles show by themselves. Whether a new member matters is for the project to say. */
export interface Differences {
  readonly compared: number;
  readonly signals: readonly (Signal & { readonly column?: string })[];
  readonly gains: readonly Gain[];
}

export interface Gain {
  readonly column: string;
  /** With their rows, the commonest first. */
  readonly members: ReadonlyMap<string, number>;
  readonly earlier: readonly string[];
  readonly numeric: boolean;
}

/** Past this ratio of row counts, the table may be at another grain, which moves its values too. */
const STABLE_ROWS = 1.5;
/** A NULL rate jumps if it rises by the first and triples, or rises by the second. */
const SMALL_JUMP = 0.05;
const LARGE_JUMP = 0.2;
/** In standard errors. A jump that is both large and threefold is seldom chance, so it needs fewer. */
const SURE_OF_LEAP = 3;
/** This many members of one or two rows tell of others that were not seen at all. */
const LONG_TAIL = { numbers: 1, text: 3 };
/** In a category with a long tail, a member is new only if chance would hide it less often than this. */
const UNLIKELY = 0.001;
const ID_NAME =
  /(?:^|_)(?:id|key|pk|fk|sk|uuid|guid|code|zip|postcode|phone|sku|ean|seq|no|nr|number|version)$|^id_/;

export function compareProfiles(before: Profile, after: Profile): Differences {
  const earlier = new Map(before.columns.map((column) => [columnKey(column.name), column]));
  const pairs = after.columns.flatMap((now) => {
    const was = earlier.get(columnKey(now.name));
    return was ? [{ was, now }] : [];
  });
  const notes = [
    ...onlyIn(before, after).map((names) => `Only the earlier snapshot has ${names}.`),
    ...onlyIn(after, before).map((names) => `Only the later snapshot has ${names}.`),
  ];
  const [fewer, more] = [Math.min(before.rows, after.rows), Math.max(before.rows, after.rows)];
  const isTiny = fewer < MIN_VALUES;
  if (isTiny) notes.push(`Nothing was measured: each snapshot needs ${MIN_VALUES} rows.`);
  const measured = isTiny ? [] : pairs;
  const signals = measured.flatMap(({ was, now }) =>
    [
      nullJump(was.nulls, before.rows, now.nulls, after.rows),
      was.nulls < before.rows && now.nulls < after.rows
        ? valueSignal(was, now, more <= STABLE_ROWS * fewer)
        : undefined,
    ]
      .filter((signal) => signal !== undefined)
      .map(({ kind, message }) => ({
        kind,
        column: now.name,
        message: `${quoted(now.name)} ${message}`,
      })),
  );
  // The few values of a measure are all new once it is scaled or rounded.
  const recast = signals.filter(({ kind }) => kind === 'magnitude' || kind === 'precision');
  return {
    compared: pairs.length,
    signals: [...signals, ...notes.map((message) => ({ kind: 'note' as const, message }))],
    gains: measured
      .filter(({ now }) => !recast.some(({ column }) => column === now.name))
      .flatMap(({ was, now }) => gainOf(was, now) ?? []),
  };
}

function onlyIn(profile: Profile, other: Profile): string[] {
  const keys = new Set(other.columns.map(({ name }) => columnKey(name)));
  const names = profile.columns.map(({ name }) => name).filter((it) => !keys.has(columnKey(it)));
  return names.length === 0 ? [] : [listed(names)];
}

function nullJump(was: number, of: number, now: number, nowOf: number): Signal | undefined {
  const [before, after] = [was / of, now / nowOf];
  const [isLarge, tripled] = [after - before >= LARGE_JUMP, after >= 3 * before];
  const jumped = isLarge || (tripled && after - before >= SMALL_JUMP);
  const errors = isLarge && tripled ? SURE_OF_LEAP : SURE;
  if (!jumped || !surelyRose(was, of, now, nowOf, errors)) return undefined;
  const message = `is NULL in ${percentText(after)} of the rows, up from ${percentText(before)}.`;
  return { kind: 'null_rate', message };
}

function valueSignal(was: ColumnProfile, now: ColumnProfile, stable: boolean): Signal | undefined {
  if (was.numbers && now.numbers) return numberSignal(now.name, was.numbers, now.numbers, stable);
  if (was.times && now.times) {
    const precision = timePrecision(was.times, now.times);
    if (precision?.kind === 'precision') return precision;
    return hourShift(was.times, now.times) ?? precision;
  }
  if (kindOf(was) === kindOf(now)) return undefined;
  const message = `held ${kindOf(was)} and now holds ${kindOf(now)}, so its values were not measured.`;
  return { kind: 'note', message };
}

function numberSignal(
  name: string,
  was: Numbers,
  now: Numbers,
  stable: boolean,
): Signal | undefined {
  const words = columnKey(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, '_'));
  const isId = ID_NAME.test(words) || (was.serial && now.serial);
  const power = powerMoved(was, now);
  if (power === 0) return numberPrecision(was, now, isId);
  if (isId) return undefined;
  if (power === 2 * (Number(was.percent) - Number(now.percent))) {
    const message =
      'has a percent sign in one snapshot only. It kept its size if 15% means 15, and moved 100 times if it means 0.15. Give --percent points or --percent fraction.';
    return { kind: 'note', message };
  }
  if (stable) return { kind: 'magnitude', message: magnitudeText(was, now, power) };
  const message = 'moved by a power of ten, but the row count changed too, so the grain may have.';
  return { kind: 'note', message };
}

function kindOf({ numbers, times }: ColumnProfile): string {
  return numbers ? 'numbers' : times ? 'times' : 'text';
}

function gainOf(was: ColumnProfile, now: ColumnProfile): Gain | undefined {
  if (!was.members || !now.members) return undefined;
  const known = new Map(was.members.map(([member, rows]) => [folded(member), rows]));
  const [n, m] = [sum([...known.values()]), sum(now.members.map(([, rows]) => rows))];
  if (n < MIN_VALUES) return undefined;
  const numeric = now.numbers !== undefined;
  const rare = [...known.values()].filter((rows) => rows <= 2);
  const hasTail = rare.length >= LONG_TAIL[numeric ? 'numbers' : 'text'];
  const gained = now.members
    .filter(([member]) => !known.has(folded(member)))
    .filter(([, rows]) => !hasTail || (m / (n + m)) ** rows < UNLIKELY)
    .sort(([, a], [, b]) => b - a);
  if (gained.length === 0) return undefined;
  return { column: now.name, members: new Map(gained), earlier: [...known.keys()], numeric };
}

/** A spreadsheet writes `true` as `TRUE`. */
function folded(member: string): string {
  return /^(?:true|false)$/i.test(member) ? member.toLowerCase() : member;
}
