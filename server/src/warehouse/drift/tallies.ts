import {
  COARSEST_PLACE,
  FINEST_PLACE,
  HOURS,
  TIME_UNITS,
  type ColumnProfile,
  type Numbers,
  type Times,
} from './profile';
import { SECONDS_A_DAY, type Moment } from './time-text';

/** More values than this, or longer ones, are data and not a category that a CASE lists. */
const MAX_MEMBERS = 100;
const MAX_MEMBER_LENGTH = 80;
/** The members of a category repeat. Names and addresses do not, and stay out of a profile. */
const MIN_ROWS_A_MEMBER = 3;
/** Digits past these are the noise of binary arithmetic. */
const TRUE_DIGITS = 13;
/** Without a bound, every very large number would pass for a round one. */
const MAX_NOISE = 1e-3;
/** The times of fewer days than this may be those of a few loads. */
const MANY_DAYS = 5;

/** Sums up a column's numbers in constant memory. */
export class NumberTally {
  count = 0;
  private zeros = 0;
  private mean = 0;
  private squares = 0;
  private least = Infinity;
  private most = -Infinity;
  private whole = true;
  private readonly places = new Array<number>(FINEST_PLACE - COARSEST_PLACE + 1).fill(0);

  add(value: number): void {
    this.count++;
    this.least = Math.min(this.least, value);
    this.most = Math.max(this.most, value);
    this.whole &&= Number.isInteger(value);
    if (value === 0) {
      this.zeros++;
      return;
    }
    const size = Math.log10(Math.abs(value));
    const step = size - this.mean;
    this.mean += step / (this.count - this.zeros);
    this.squares += step * (size - this.mean);
    bump(this.places, placeOf(Math.abs(value)) - COARSEST_PLACE);
  }

  result(percent: boolean): Numbers {
    const range = this.most - this.least + 1;
    return {
      zeros: this.zeros,
      places: this.places,
      magnitude: rounded(this.mean),
      spread: rounded(Math.sqrt(this.squares / Math.max(1, this.count - this.zeros - 1))),
      serial: this.whole && range >= this.count && range <= 2 * this.count,
      percent,
    };
  }
}

export class TimeTally {
  count = 0;
  private written = 0;
  private readonly days = new Set<string>();
  private readonly hours = new Array<number>(HOURS).fill(0);
  private readonly units = TIME_UNITS.map(() => 0);

  add({ day, seconds, written }: Moment): void {
    this.count++;
    this.written = Math.max(this.written, written);
    if (this.days.size < MANY_DAYS) this.days.add(day);
    bump(this.hours, Math.floor(seconds / 3600));
    const unit = SECONDS_A_UNIT.findIndex((length) => seconds % length === 0);
    bump(this.units, unit < 0 ? TIME_UNITS.length - 1 : unit);
  }

  result(): Times {
    const { hours, units, days } = this;
    const written = TIME_UNITS[this.written] ?? 'day';
    return { hours, units, written, manyDays: days.size >= MANY_DAYS };
  }
}

export class MemberTally {
  private counts: Map<string, number> | undefined = new Map();
  private rows = 0;

  add(member: string): void {
    if (!this.counts) return;
    this.rows++;
    this.counts.set(member, (this.counts.get(member) ?? 0) + 1);
    if (this.counts.size > MAX_MEMBERS || member.length > MAX_MEMBER_LENGTH)
      this.counts = undefined;
  }

  /** Spellings that `canonical` makes equal are one member, and those that it refuses are none. */
  result(canonical: (member: string) => string | undefined): ColumnProfile['members'] {
    if (!this.counts || this.rows < MIN_ROWS_A_MEMBER * this.counts.size) return undefined;
    const merged = new Map<string, number>();
    for (const [written, rows] of this.counts) {
      const member = canonical(written);
      if (member !== undefined) merged.set(member, (merged.get(member) ?? 0) + rows);
    }
    return merged.size === 0 ? undefined : [...merged].sort(([a], [b]) => (a < b ? -1 : 1));
  }
}

const SECONDS_A_UNIT = [SECONDS_A_DAY, 3600, 60, 1];

/** Of the last digit that is not 0: 2 for 0.25, 0 for 7, -2 for 300. */
function placeOf(size: number): number {
  for (let place = COARSEST_PLACE; place < FINEST_PLACE; place++) {
    const scaled = size * 10 ** place;
    if (Math.abs(scaled - Math.round(scaled)) <= Math.min(scaled * 10 ** -TRUE_DIGITS, MAX_NOISE))
      return place;
  }
  return FINEST_PLACE;
}

function bump(counts: number[], index: number): void {
  counts[index] = (counts[index] ?? 0) + 1;
}

/** Enough to compare by. More digits would only churn a stored profile. */
function rounded(value: number): number {
  // Adding 0 turns -0 into 0.
  return Math.round(value * 1000) / 1000 + 0;
}
