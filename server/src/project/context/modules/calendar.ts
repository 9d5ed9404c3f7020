import { JinjaError } from '../../../jinja/errors';

// A wall-clock time is held as the Date whose UTC fields show it.

export const DAY = 86_400_000;

/** Python's `strftime` in the C locale. `zone` is what `%z` and `%Z` give. */
export function formatTime(wall: Date, format: string, zone = { offset: '', name: '' }): string {
  return format.replace(/%(-?)(.)/g, (directive, bare: string, code: string) => {
    const shorthand = SHORTHANDS.get(code);
    if (shorthand) return formatTime(wall, shorthand);
    if (code === 'z' || code === 'Z') return code === 'z' ? zone.offset : zone.name;
    const pad: Pad = (value, width = 2) => String(value).padStart(bare ? 0 : width, '0');
    return DIRECTIVES[code]?.(wall, pad) ?? directive;
  });
}

type Pad = (value: number, width?: number) => string;

const monthOf = (wall: Date) => MONTHS[wall.getUTCMonth()] ?? '';
const weekdayOf = (wall: Date) => WEEKDAYS[wall.getUTCDay()] ?? '';

const DIRECTIVES: Readonly<Record<string, (wall: Date, pad: Pad) => string>> = {
  Y: (wall, pad) => pad(wall.getUTCFullYear(), 4),
  y: (wall, pad) => pad(wall.getUTCFullYear() % 100),
  m: (wall, pad) => pad(wall.getUTCMonth() + 1),
  d: (wall, pad) => pad(wall.getUTCDate()),
  H: (wall, pad) => pad(wall.getUTCHours()),
  I: (wall, pad) => pad(wall.getUTCHours() % 12 || 12),
  p: (wall) => (wall.getUTCHours() < 12 ? 'AM' : 'PM'),
  M: (wall, pad) => pad(wall.getUTCMinutes()),
  S: (wall, pad) => pad(wall.getUTCSeconds()),
  f: (wall, pad) => pad(wall.getUTCMilliseconds() * 1000, 6),
  j: (wall, pad) =>
    pad(Math.floor((wall.getTime() - wallTime([wall.getUTCFullYear(), 1, 1])) / DAY) + 1, 3),
  w: (wall) => String(wall.getUTCDay()),
  u: (wall) => String(wall.getUTCDay() || 7),
  B: monthOf,
  b: (wall) => monthOf(wall).slice(0, 3),
  A: weekdayOf,
  a: (wall) => weekdayOf(wall).slice(0, 3),
  '%': () => '%',
};

/** Python's `strptime`, for numeric fields and month names. */
export function parseTime(text: string, format: string): number {
  const mismatch = new JinjaError(`time data '${text}' does not match format '${format}'`);
  const parts = [1900, 1, 1, 0, 0, 0, 0];
  let rest = text;
  for (const [piece, code] of format.matchAll(/%(.)|./gs)) {
    const field = PARSED_FIELDS.get(code ?? '');
    const found = field ? field.pattern.exec(rest)?.[0] : piece;
    if (found === undefined || !rest.startsWith(found)) throw mismatch;
    if (field) parts[field.index] = (field.read ?? Number)(found);
    rest = rest.slice(found.length);
  }
  if (rest !== '') throw mismatch;
  return wallTime(parts);
}

/** From year, month, day, hour, minute, second and microsecond. Throws if there is no such time. */
export function wallTime(parts: readonly number[]): number {
  const [year = 1, month = 1, day = 1, hour = 0, minute = 0, second = 0, micro = 0] = parts;
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  date.setUTCHours(hour, minute, second, micro / 1000);
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day) {
    throw new JinjaError(`${year}-${month}-${day} is not a date`);
  }
  return date.getTime();
}

/** How far a named zone's clocks are ahead of UTC at an instant, in milliseconds. */
export function zoneOffsets(timeZone: string): (instant: number) => number {
  if (timeZone === 'UTC') return () => 0;
  const format = zoneFormats.get(timeZone) ?? zoneFormat(timeZone);
  zoneFormats.set(timeZone, format);
  return (instant) => {
    const [, sign, hours = 0, minutes = 0] =
      /GMT([+-])(\d+):(\d+)/.exec(format.format(instant)) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  };
}

/** Making one costs more than rendering most models. */
const zoneFormats = new Map<string, Intl.DateTimeFormat>();

function zoneFormat(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    throw new JinjaError(`'${timeZone}' is not a time zone`);
  }
}

const MONTHS =
  'January February March April May June July August September October November December'.split(
    ' ',
  );
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const SHORTHANDS = new Map(Object.entries({ F: '%Y-%m-%d', T: '%H:%M:%S', D: '%m/%d/%y' }));

interface ParsedField {
  readonly index: number;
  readonly pattern: RegExp;
  readonly read?: (text: string) => number;
}

const monthNumber = (name: string) =>
  MONTHS.findIndex((month) => month.toLowerCase().startsWith(name.toLowerCase())) + 1;

const PARSED_FIELDS = new Map(
  Object.entries<ParsedField>({
    Y: { index: 0, pattern: /^\d{4}/ },
    y: { index: 0, pattern: /^\d\d/, read: (yy) => Number(yy) + (Number(yy) < 69 ? 2000 : 1900) },
    m: { index: 1, pattern: /^\d\d?/ },
    b: { index: 1, pattern: /^[a-z]{3}/i, read: monthNumber },
    B: { index: 1, pattern: /^[a-z]+/i, read: monthNumber },
    d: { index: 2, pattern: /^\d\d?/ },
    H: { index: 3, pattern: /^\d\d?/ },
    M: { index: 4, pattern: /^\d\d?/ },
    S: { index: 5, pattern: /^\d\d?/ },
    f: { index: 6, pattern: /^\d{1,6}/, read: (digits) => Number(digits.padEnd(6, '0')) },
  }),
);
