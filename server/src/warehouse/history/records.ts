import { z } from 'zod';
import { WarehouseError } from '../error';
import type { Row } from '../query';

/** A row of `historyQuery`. */
export type Recorded = z.infer<typeof recorded>;

export function recordsIn(rows: readonly Row[]): Recorded[] {
  return rows.map((row, index) => {
    // Consoles print a missing value in several ways.
    const cells = Object.entries(row).filter(([, value]) => value && !/^<?null>?$/i.test(value));
    const { data, error } = recorded.safeParse(Object.fromEntries(cells));
    if (data) return data;
    const column = String(error.issues[0]?.path[0]);
    const value = row[column];
    const hint = column === 'recorded_at' ? ' Times are written as 2027-01-14 09:30:00.' : '';
    throw new WarehouseError(
      `row ${index + 1} of the result: ${column} ${value ? `cannot be "${value}"` : 'is missing'}.${hint}`,
    );
  });
}

const TIME = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:\.\d+)?) ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?$/;

/** As ISO 8601. Without a zone it is in UTC, which the scripts write. */
const time = z
  .string()
  .transform((text) => {
    const [, day, clock, hours = '+00', minutes = '00'] = TIME.exec(text) ?? [];
    return day && clock ? Date.parse(`${day}T${clock}${hours}:${minutes}`) : NaN;
  })
  .pipe(z.number())
  .transform((instant) => new Date(instant).toISOString());

// `1.2E+07` is refused: a spreadsheet has rounded it.
const count = z
  .string()
  .regex(/^-?\d+(?:\.0*)?$/)
  .transform(Number);
const about = { recorded_at: time, model_id: z.string(), relation_name: z.string() };

const recorded = z.discriminatedUnion('record', [
  z.object({
    record: z.literal('test_results'),
    ...about,
    test_name: z.string(),
    origin: z.string(),
    severity: z.string(),
    status: z.enum(['PASS', 'FAIL']),
    failing_rows: count,
    row_count: count,
  }),
  z.object({
    record: z.literal('table_stats'),
    ...about,
    row_count: count,
    size_bytes: count.optional(),
  }),
  z.object({
    record: z.literal('load_stats'),
    ...about,
    recorded_by: z.string(),
    status: z.string().optional(),
    rows_added: count.optional(),
    rows_affected: count.optional(),
    seconds: z.coerce.number().optional(),
  }),
]);
