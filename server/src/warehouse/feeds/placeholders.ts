/** How many cells of a column are of each class: a suspect value, or a band of ordinary ones. */
export type Census = ReadonlyMap<string, Count>;

export interface Count {
  readonly rows: number;
  /** Counted only among negative numbers and among dates. */
  readonly distinct: number;
}

export interface Placeholder {
  readonly kind: 'number' | 'date' | 'text';
  /** One of the constants here, and never text from the warehouse. */
  readonly value: string;
  readonly rows: number;
}

const nines = (length: number) => '9'.repeat(length);

/** None has a 0, so dropping the zeros of a value tells -9999.00 from -9999.05. */
export const NUMBERS = [
  ...[2, 3, 4, 5, 6, 7, 8, 9].map((length) => `-${nines(length)}`),
  ...[3, 4, 5, 6, 7, 8, 9].map(nines),
  ...['-32768', '32767', '65535', '-2147483648', '2147483647', '99991231'],
];
/** Those of the longest of `NUMBERS`. Longer values need not be told apart. */
export const MAX_DIGITS = 10;

/** The zero of Unix time, as it reads east and west of Greenwich. Real things happened then too. */
export const UNIX_EPOCH = ['1970-01-01', '1969-12-31'];
/** The zeros of MySQL, .NET, Windows, SQL Server and spreadsheets. */
export const OLD_EPOCHS = [
  '0000-00-00',
  '0001-01-01',
  '1601-01-01',
  '1753-01-01',
  '1899-12-30',
  '1899-12-31',
  '1900-01-01',
];
export const LAST_DAY = '9999-12-31';
/** Not 2100, since 2099-12-31 is a usual "never". */
const FAR_YEAR = '2099';
export const FAR_FUTURE = `${FAR_YEAR} or later`;
/** Each band of dates, and the year that it ends before. */
export const ERAS = { old: '1950', unix: '1990', present: '2060', late: FAR_YEAR } as const;

/** In lower case. These stand for a missing value in any column. */
export const WORDS = [
  '',
  'n/a',
  '#n/a',
  'null',
  '(null)',
  '<null>',
  '\\n',
  'nan',
  'undefined',
  '#ref!',
  '#value!',
  '#div/0!',
  'infinity',
  '-infinity',
];
/** These can be real members, as NA is Namibia, so they count only among numbers or dates. */
export const WEAK_WORDS = ['na', 'none', 'nil', 'unknown', 'missing', 'tbd', '-', '--', '?', '.'];

/** A value stands alone if it has this many times the rows of all its neighbours together. */
const ALONE = 10;
/** It is a spike if it has this many times the rows of the average neighbour. */
const SPIKE = 20;
/** One 999 is as likely the largest real value. */
const LEAST_ROWS = 3;
/** A column is of numbers or dates if this share of its ordinary values is. */
const MOSTLY = 0.9;

export function placeholdersIn(census: Census): Placeholder[] {
  const among = (test: (name: string) => boolean): Count =>
    [...census]
      .filter(([name]) => test(name))
      .reduce(
        (sum, [, it]) => ({ rows: sum.rows + it.rows, distinct: sum.distinct + it.distinct }),
        { rows: 0, distinct: 0 },
      );
  const ordered = among((name) => /^(?:digits|era):/.test(name)).rows;
  const isTyped = ordered > 0 && ordered >= MOSTLY * (ordered + among((it) => it === 'text').rows);

  const isNumber = (value: string, count: Count) => {
    const sign = value.startsWith('-') ? '-' : '+';
    const digits = value.replace('-', '').length;
    const near = among(
      (it) => it.startsWith(`digits:${sign}`) && Number(it.slice('digits:+'.length)) >= digits,
    );
    if (sign === '-') return standsOut(count, near);
    // Prices pile up at 999, and a code may be 999 among A12 and B07.
    return isTyped && count.rows >= LEAST_ROWS && count.rows > ALONE * near.rows;
  };
  const isDate = (value: string, count: Count) => {
    const era = (name: keyof typeof ERAS) => among((it) => it === `era:${name}`);
    if (value === FAR_FUTURE) return standsOut(count, era('late'));
    if (UNIX_EPOCH.includes(value))
      return count.rows >= LEAST_ROWS && standsOut(count, era('unix'));
    return value === LAST_DAY || (OLD_EPOCHS.includes(value) && standsOut(count, era('old')));
  };
  return [...census]
    .flatMap(([name, count]): Placeholder[] => {
      const [kind, value] = [name.slice(0, name.indexOf(':')), name.slice(name.indexOf(':') + 1)];
      const isOne =
        kind === 'number'
          ? NUMBERS.includes(value) && isNumber(value, count)
          : kind === 'date'
            ? isDate(value, count)
            : WORDS.includes(value) || (isTyped && WEAK_WORDS.includes(value));
      if (!isOne || (kind !== 'number' && kind !== 'date' && kind !== 'word')) return [];
      return [{ kind: kind === 'word' ? 'text' : kind, value, rows: count.rows }];
    })
    .sort((a, b) => b.rows - a.rows || (a.value < b.value ? -1 : 1));
}

function standsOut(count: Count, near: Count): boolean {
  const copies = ({ rows, distinct }: Count) => rows / Math.max(1, distinct);
  return count.rows > ALONE * near.rows || copies(count) >= SPIKE * copies(near);
}
