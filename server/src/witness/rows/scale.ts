import type { Cell } from '../../../../shared/src/witness';

export const DAY = 86_400_000;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d)?))?/;

/** Where a value lies on the number line. A date counts days; other text has no place. */
export function scaleOf(value: Cell | undefined): number | undefined {
  if (typeof value !== 'string') return typeof value === 'number' ? value : undefined;
  const [, day, time = '00:00'] = DATE.exec(value) ?? [];
  const place = day ? Date.parse(`${day}T${time}Z`) / DAY : Number(value.trim() || NaN);
  return Number.isFinite(place) ? place : undefined;
}

export function isDate(value: Cell | undefined): value is string {
  return typeof value === 'string' && DATE.test(value);
}

/** The date at a place, with its time unless that is midnight. */
export function dateAt(days: number): string {
  const [first, last] = [Date.parse('0001-01-01Z'), Date.parse('9999-12-31Z')];
  const instant = Math.min(Math.max(Math.round(days * 86_400) * 1000, first), last);
  return new Date(instant).toISOString().slice(0, 19).replace('T', ' ').replace(' 00:00:00', '');
}

export function shifted(value: Cell, by: number): Cell {
  const place = scaleOf(value);
  if (by === 0 || place === undefined) return value;
  return isDate(value) ? dateAt(place + by) : place + by;
}

const UNITS = { sec: 1 / 86_400, min: 1 / 1440, hou: 1 / 24, day: 1, wee: 7, mon: 31, yea: 365 };

/** The days in `7 day`, roughly. Undefined if it names no unit. */
export function daysIn(text: string): number | undefined {
  const unit = Object.entries(UNITS).find(([start]) => text.toLowerCase().includes(start));
  return unit && Number(/-?\d+(?:\.\d+)?/.exec(text)?.[0] ?? 1) * unit[1];
}
