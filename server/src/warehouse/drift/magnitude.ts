import { sum, type Numbers } from './profile';
import { MIN_VALUES, SURE } from './signal';

/** How far from a power of ten a move may be, in powers of ten: 41% up, or 29% down. */
const TOLERANCE = 0.15;
/** With the allowance for chance, it still keeps a move of 5 times out. */
const MAX_TOLERANCE = 0.29;
/** Two samples do not agree this closely in both size and spread. The same rows, rescaled, do. */
const SAME_ROWS = 0.002;
/** Two samples of one shape differ in spread by a little, and by a part of the wider spread. */
const SPREAD_SLACK = { least: 0.05, parts: 3 };

/** The power of ten by which the values moved as a whole, or 0. */
export function powerMoved(before: Numbers, after: Numbers): number {
  const [n, m] = [sum(before.places), sum(after.places)];
  // A constant, such as a batch's number, is one value however many rows repeat it.
  if (Math.min(n, m) < MIN_VALUES || before.spread === 0 || after.spread === 0) return 0;
  const shift = after.magnitude - before.magnitude;
  const power = Math.round(shift);
  const error = Math.sqrt(before.spread ** 2 / n + after.spread ** 2 / m);
  const isNear = Math.abs(shift - power) <= Math.min(TOLERANCE + 2 * error, MAX_TOLERANCE);
  // A new unit keeps the shape. Counters and ids that ran on bunch up instead.
  const widest = Math.max(before.spread, after.spread);
  const keepsShape =
    Math.abs(before.spread - after.spread) <= SPREAD_SLACK.least + widest / SPREAD_SLACK.parts;
  const misfit = Math.max(Math.abs(shift - power), Math.abs(before.spread - after.spread));
  const isSure = Math.abs(shift) > (SURE + 1) * error || (n === m && misfit <= SAME_ROWS);
  return isNear && keepsShape && isSure && power !== 0 ? power : 0;
}

export function magnitudeText(before: Numbers, after: Numbers, power: number): string {
  const typical = ({ magnitude }: Numbers) =>
    (10 ** magnitude).toLocaleString('en-US', { maximumSignificantDigits: 2 });
  const factor = (10 ** Math.abs(power)).toLocaleString('en-US');
  return `is about ${factor} times ${power > 0 ? 'larger' : 'smaller'} at a stable row count: a typical value went from ${typical(before)} to ${typical(after)}. Its unit may have changed.`;
}
