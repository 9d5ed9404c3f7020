import { HOURS, TIME_UNITS } from './profile';

export interface Moment {
  /** Only ever compared for equality, so it does not matter whether the day or the month is first. */
  readonly day: string;
  /** Since midnight. */
  readonly seconds: number;
  /** The finest of `TIME_UNITS` that was spelled out, by its index. */
  readonly written: number;
}

export const SECONDS_A_DAY = HOURS * 3600;

/** Reads a date, a time of day or both, in ISO form or as a spreadsheet shows them. */
export function readMoment(text: string): Moment | undefined {
  const clock = CLOCK.exec(text);
  const day = text.slice(0, clock?.index).replace(/,$/, '');
  if (!DATE.test(day) && !(clock && day === '')) return undefined;
  if (!clock) return { day, seconds: 0, written: 0 };
  const [, hour, minute, second, fraction, half, sign, zoneHours = 0, zoneMinutes = 0] = clock;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  if (hours > HOURS) return undefined;
  const offset = (sign === '-' ? -60 : 60) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const local = hours * 3600 + Number(minute) * 60 + Number(`${second ?? 0}.${fraction ?? 0}`);
  return {
    day,
    seconds: (local - offset + 2 * SECONDS_A_DAY) % SECONDS_A_DAY,
    written: TIME_UNITS.indexOf(fraction ? 'fraction' : second ? 'second' : 'minute'),
  };
}

export function momentAt(milliseconds: number): Moment {
  const day = Math.floor(milliseconds / 1000 / SECONDS_A_DAY);
  const seconds = (milliseconds - day * SECONDS_A_DAY * 1000) / 1000;
  return { day: String(day), seconds, written: TIME_UNITS.length - 1 };
}

/** A spreadsheet keeps a date as days since 1900. These are 1970 and 2100. */
const SERIAL_DAYS = { first: 25569, last: 73051 };

/** The moment that a number is, if it is a date that lost its format. */
export function momentOfSerial(days: number): Moment | undefined {
  if (days < SERIAL_DAYS.first || days > SERIAL_DAYS.last) return undefined;
  const written = TIME_UNITS.indexOf(Number.isInteger(days) ? 'day' : 'second');
  return { ...momentAt(Math.round(days * SECONDS_A_DAY) * 1000), written };
}

const CLOCK =
  /(?:^|T|\s+)(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,](\d+))?)?(?:\s*([ap])\.?m\.?)?\s*(?:Z|UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?$/i;
const MONTH = String.raw`(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])\p{L}*\.?`;
const DATE = new RegExp(
  `^(?:${[
    String.raw`\d{4}([-/.])\d\d?\1\d\d?`,
    String.raw`\d\d?([-/.])\d\d?\2(?:\d\d){1,2}`,
    String.raw`(?:\p{L}+, )?\d\d?\.?[- /]${MONTH}[- /](?:\d\d){1,2}`,
    String.raw`(?:\p{L}+, )?${MONTH} \d\d?,? \d{4}`,
  ].join('|')})$`,
  'iu',
);
