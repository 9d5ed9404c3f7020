import { counted } from '../../../../shared/src/counted';
import { isSpread } from './precision';
import { HOURS, sum, type Times } from './profile';
import { MIN_VALUES, type Signal } from './signal';

/** How much of chi-squared a shift must take away. Chance stays far below it. */
const MIN_GAIN = 35;
/** Two samples fit no better than chance. A fit this close is of the same rows, and needs less gain. */
const SAME_ROWS = { left: 0.1, gain: 10 };
/** A shift must leave at most this share of the difference, or no more than chance would. */
const MAX_LEFT = 0.25;
const CHANCE_LEFT = 40;
/** A large table makes any slight change of habits sure, so this share of the rows must move. */
const MIN_MOVED = 0.05;

/** Whether the daily pattern is the old one, some hours earlier or later. */
export function hourShift(before: Times, after: Times): Signal | undefined {
  const [n, m] = [sum(before.hours), sum(after.hours)];
  if (Math.min(n, m) < MIN_VALUES) return undefined;
  // The time of a load moves with its schedule.
  if (![before, after].every((times) => times.manyDays || isSpread(times))) return undefined;
  if (before.written === 'day' || after.written === 'day') return undefined;

  const pairs = (shift: number) =>
    before.hours.map((was, hour) => [was, after.hours[(hour + shift) % HOURS] ?? 0] as const);
  const misfits = before.hours.map((_, shift) =>
    sum(pairs(shift).map(([a, b]) => (a + b === 0 ? 0 : (a * m - b * n) ** 2 / (n * m * (a + b))))),
  );
  const [unshifted = 0] = misfits;
  const best = Math.min(...misfits);
  const moved = sum(pairs(0).map(([a, b]) => Math.abs(a / n - b / m))) / 2;
  const explains = best <= Math.max(MAX_LEFT * unshifted, CHANCE_LEFT);
  const isSameRows = before.manyDays && isSpread(before) && best <= SAME_ROWS.left * unshifted;
  const leastGain = isSameRows ? SAME_ROWS.gain : MIN_GAIN;
  if (unshifted - best < leastGain || !explains || moved < MIN_MOVED) return undefined;

  const shift = misfits.indexOf(best);
  const hours = Math.min(shift, HOURS - shift);
  const amount = counted(hours, 'hour');
  const cause = hours === 1 ? 'Its time zone, or daylight saving time,' : 'Its time zone';
  return {
    kind: 'hour_shift',
    message: `keeps its daily pattern, about ${amount} ${shift === hours ? 'later' : 'earlier'}. ${cause} may have changed.`,
  };
}
