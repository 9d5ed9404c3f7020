import { z } from 'zod';
import { WarehouseError } from '../error';

/** What is kept of a snapshot: counts, and of its values only the members of categories. */
export type Profile = z.infer<typeof profileSchema>;
export type ColumnProfile = z.infer<typeof columnSchema>;
export type Numbers = z.infer<typeof numbersSchema>;
export type Times = z.infer<typeof timesSchema>;

/** The format that this release writes, and the newest that it reads. See docs/drift.md. */
export const PROFILE_VERSION = 1;

/** The places of a last digit that are told apart: from millions to millionths. */
export const COARSEST_PLACE = -6;
export const FINEST_PLACE = 6;
export const TIME_UNITS = ['day', 'hour', 'minute', 'second', 'fraction'] as const;
export const HOURS = 24;

const count = z.int().nonnegative();

const numbersSchema = z.object({
  zeros: count,
  /** The other numbers, by the place of their last digit that is not 0, the coarsest first. */
  places: z.array(count).length(FINEST_PLACE - COARSEST_PLACE + 1),
  /** The mean and standard deviation of log10 of their size. */
  magnitude: z.number(),
  spread: z.number().nonnegative(),
  /** They are whole, and about as many as their range is long. */
  serial: z.boolean(),
  /** They bore a percent sign, and nobody said what it means. They were read as fractions. */
  percent: z.boolean(),
});

const timesSchema = z.object({
  /** By hour of the day; in UTC where the value gives an offset. */
  hours: z.array(count).length(HOURS),
  /** By the finest of `TIME_UNITS` that is not 0. */
  units: z.array(count).length(TIME_UNITS.length),
  /** The finest unit that the file spells out, 0 or not. */
  written: z.enum(TIME_UNITS),
  manyDays: z.boolean(),
});

const columnSchema = z.object({
  name: z.string().min(1),
  nulls: count,
  numbers: numbersSchema.optional(),
  /** Beside `numbers`, if those may be a spreadsheet's dates. The other snapshot tells. */
  times: timesSchema.optional(),
  /** Each value and its rows, if there are few and they repeat. */
  members: z.array(z.tuple([z.string(), count])).optional(),
});

const profileSchema = z
  .object({
    grainlineProfile: z.literal(PROFILE_VERSION),
    /** The snapshot's file name, without its folder. */
    source: z.string(),
    rows: count,
    columns: z.array(columnSchema),
  })
  .refine(
    ({ rows, columns }) => columns.every(({ nulls }) => nulls <= rows),
    'a column has more NULLs than there are rows',
  );

export function parseProfile(file: string, text: string): Profile {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new WarehouseError(`${file} is not a whole profile: ${String(cause)}`, { cause });
  }
  const version = z.object({ grainlineProfile: z.number() }).safeParse(value).data;
  if (version && version.grainlineProfile > PROFILE_VERSION) {
    throw new WarehouseError(
      `${file} is a profile in format ${version.grainlineProfile}, and this Grainline reads up to format ${PROFILE_VERSION}. Upgrade Grainline to read it.`,
    );
  }
  const { data, error } = profileSchema.safeParse(value);
  if (data) return data;
  const causes = error.issues.map(({ path, message }) => `${path.join('.')} ${message}`.trim());
  throw new WarehouseError(`${file} is not a valid profile: ${causes[0] ?? ''}.`);
}

export function isProfile(text: string): boolean {
  return /^\s*\{/.test(text) && text.includes('"grainlineProfile"');
}

/** A line for each column, so that a stored profile gives a readable diff. */
export function profileText({ columns, ...head }: Profile): string {
  const lines = columns.map((column) => `  ${JSON.stringify(column)}`).join(',\n');
  return `${JSON.stringify(head).slice(0, -1)},"columns":[\n${lines}\n]}\n`;
}

/** Equal for `Order Date` and `order_date`. */
export function columnKey(name: string): string {
  return name
    .normalize('NFC')
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '_');
}

export function sum(counts: readonly number[]): number {
  return counts.reduce((total, each) => total + each, 0);
}
