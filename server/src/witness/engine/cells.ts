import type { DuckDBConnection } from '@duckdb/duckdb-wasm/blocking';
import type { Cell } from '../../../../shared/src/witness';

type Column = ReturnType<ReturnType<DuckDBConnection['query']>['getChildAt']>;

const MICROS_A_DAY = 86_400_000_000n;
const MICROS_IN: Readonly<Record<string, (ticks: bigint) => bigint>> = {
  SECOND: (ticks) => ticks * 1_000_000n,
  MILLISECOND: (ticks) => ticks * 1000n,
  NANOSECOND: (ticks) => ticks / 1000n,
};

/** An Arrow column's values, with dates, times and anything nested written as DuckDB writes them. */
export function cellsOf(column: Column): Cell[] {
  if (!column) return [];
  // A type names itself, as in `Timestamp<MICROSECOND, UTC>`.
  const type: unknown = column.type;
  const [, kind = '', unit = '', zone] = /^([A-Za-z]+)\d*(?:<(\w+)(, )?)?/.exec(String(type)) ?? [];
  // Arrow's own readers lose a timestamp's microseconds, and misread an interval.
  const raw = column.data.flatMap((chunk) =>
    Array.from({ length: chunk.length }, (_, index) => ({
      values: chunk.values as unknown,
      index,
    })),
  );
  return raw.map(({ values, index }, row) => {
    if (!column.isValid(row)) return null;
    if (kind === 'Date' && values instanceof Int32Array) return dateText(values[index] ?? 0);
    if (kind === 'Interval' && values instanceof Int32Array)
      return intervalText(values.slice(index * 4, index * 4 + 4));
    if (kind.startsWith('Time') && values instanceof BigInt64Array) {
      const ticks = values[index] ?? 0n;
      const micros = MICROS_IN[unit]?.(ticks) ?? ticks;
      return kind === 'Time' ? timeText(micros) : timestampText(micros, zone ? '+00' : '');
    }
    const value: unknown = column.get(row);
    if (isColumn(value)) return `[${cellsOf(value).map(nestedText).join(', ')}]`;
    return cellOf(value);
  });
}

function isColumn(value: unknown): value is Column {
  return typeof value === 'object' && value !== null && 'getChildAt' in value;
}

function nestedText(cell: Cell): string {
  return cell === null ? 'NULL' : String(cell);
}

function cellOf(value: unknown): Cell {
  if (value === null || value === undefined) return null;
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  // JSON has no NaN, and no integers beyond 2^53.
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'bigint')
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  return JSON.stringify(value, (_, inner: unknown) =>
    typeof inner === 'bigint' ? cellOf(inner) : inner,
  );
}

function dateText(days: number): string {
  const date = new Date(days * 86_400_000);
  if (Number.isNaN(date.getTime())) return days < 0 ? '-infinity' : 'infinity';
  return date.toISOString().replace(/T.*/, '');
}

function timeText(micros: bigint): string {
  if (micros < 0n) return `-${timeText(-micros)}`;
  const seconds = micros / 1_000_000n;
  const parts = [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n];
  const fraction = `.${String(micros % 1_000_000n).padStart(6, '0')}`.replace(/\.?0*$/, '');
  return parts.map((part) => String(part).padStart(2, '0')).join(':') + fraction;
}

function timestampText(micros: bigint, zone: string): string {
  const time = ((micros % MICROS_A_DAY) + MICROS_A_DAY) % MICROS_A_DAY;
  const date = dateText(Number((micros - time) / MICROS_A_DAY));
  return date.endsWith('infinity') ? date : `${date} ${timeText(time)}${zone}`;
}

/** Months, days, and 64 bits of nanoseconds. */
function intervalText(words: Int32Array): string {
  const [months = 0, days = 0] = words;
  const micros = new DataView(words.buffer).getBigInt64(8, true) / 1000n;
  const parts = Object.entries({ year: Math.trunc(months / 12), month: months % 12, day: days })
    .filter(([, count]) => count !== 0)
    .map(([unit, count]) => `${count} ${unit}${Math.abs(count) === 1 ? '' : 's'}`);
  return [...parts, ...(micros !== 0n || parts.length === 0 ? [timeText(micros)] : [])].join(' ');
}
