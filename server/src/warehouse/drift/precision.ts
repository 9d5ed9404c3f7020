import { counted, withThousands } from '../../../../shared/src/counted';
import { COARSEST_PLACE, sum, TIME_UNITS, type Numbers, type Times } from './profile';
import { MIN_VALUES, percentText, surelyRose, type Signal } from './signal';

/** Digits are lost if at least this share of the values had them, and at most that share has. */
const MIN_SHARE_BEFORE = 0.3;
const MAX_SHARE_AFTER = 0.01;
/** Past this many decimals, it is how a float was printed that changed. */
const MAX_DECIMALS = 4;
/** An id may step by ten. One that ends in this many zeros went through a float or a spreadsheet. */
const MANGLED_ID_PLACE = -3;

export function numberPrecision(
  before: Numbers,
  after: Numbers,
  isId: boolean,
): Signal | undefined {
  if (before.spread === 0 && !isId) return undefined;
  // Fractions that were cut to whole numbers leave only zeros.
  const wiped = sum(after.places) === 0 && before.magnitude < 0;
  if (after.spread === 0 && !wiped && !isId) return undefined;
  const places = wiped ? after.places.with(-COARSEST_PLACE, after.zeros) : after.places;
  const lost = collapse(before.places, places);
  if (!lost) return undefined;
  const place = lost.level + COARSEST_PLACE;
  if (place > (isId ? MANGLED_ID_PLACE : MAX_DECIMALS)) return undefined;
  const now =
    place > 0
      ? `now have at most ${counted(place, 'decimal')}`
      : `are now ${place === 0 ? 'whole numbers' : `multiples of ${withThousands(10 ** -place)}`}`;
  return { kind: 'precision', message: lostText(now, lost.share) };
}

export function timePrecision(before: Times, after: Times): Signal | undefined {
  const lost =
    before.manyDays || isSpread(before) ? collapse(before.units, after.units) : undefined;
  const unit = lost && TIME_UNITS[lost.level];
  if (!lost || !unit) return undefined;
  if (unit === after.written && unit !== 'day') {
    const message = `is now written only to the ${unit}. A spreadsheet or an export does that too, so it is not counted as lost precision.`;
    return { kind: 'note', message };
  }
  const now = unit === 'day' ? 'now have no time of day' : `are now whole ${unit}s`;
  return { kind: 'precision', message: lostText(now, lost.share) };
}

/** The times of one load fall in fewer hours than this. */
const MANY_HOURS = 4;

export function isSpread({ hours }: Times): boolean {
  return hours.filter(Boolean).length >= MANY_HOURS;
}

/** The coarsest level that now holds every value, if many used to be finer. */
function collapse(before: readonly number[], after: readonly number[]) {
  const [n, m] = [sum(before), sum(after)];
  if (Math.min(n, m) < MIN_VALUES) return undefined;
  const finer = (counts: readonly number[], level: number) => sum(counts.slice(level + 1));
  const level = after.findIndex((_, each) => finer(after, each) <= MAX_SHARE_AFTER * m);
  const had = finer(before, level);
  const isLost = had >= MIN_SHARE_BEFORE * n && surelyRose(finer(after, level), m, had, n);
  return isLost ? { level, share: had / n } : undefined;
}

function lostText(now: string, share: number): string {
  return `lost precision: its values ${now}, and ${percentText(share)} of them used to be finer.`;
}
