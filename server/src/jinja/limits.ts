import { JinjaError } from './errors';

/** The heaviest of 14,418 public models takes 36,000 steps. */
const MAX_STEPS = 2_000_000;
/** Python's own recursion limit stops dbt at about this depth. */
export const MAX_CALL_DEPTH = 150;
/** Of brackets and blocks in the text, and of containers in a value. Jinja itself fails sooner. */
export const MAX_NESTING = 100;
/** Blocks and expressions open at once, across calls: what fits JavaScript's stack with room. */
export const MAX_EVALUATION_DEPTH = 1_000;
/** Of the output and of any string. Warehouses refuse statements far shorter than this. */
const MAX_TEXT_LENGTH = 16_000_000;
/** Of a list, tuple, dict or set. */
const MAX_ITEMS = 1_000_000;
/** The limit of Jinja's sandbox. */
export const MAX_RANGE = 100_000;
/** Python refuses to print a longer integer (4,300 digits). */
export const MAX_INTEGER_BITS = 14_300;

/** Copying or scanning this many characters or items takes about as long as one step. */
const BULK_PER_STEP = 32;

// Ambient, so that every helper on values can count its work; a render is synchronous.
// It counts bulk, since V8 would allocate for each fraction of a step.
let bulkLeft = Infinity;

/** Runs `work` with a fresh allowance of steps. */
export function metered<T>(work: () => T): T {
  const outer = bulkLeft;
  bulkLeft = MAX_STEPS * BULK_PER_STEP;
  try {
    return work();
  } finally {
    bulkLeft = outer;
  }
}

export function spend(steps: number): void {
  bulkLeft -= steps * BULK_PER_STEP;
  if (bulkLeft < 0) throw tooManySteps();
}

/** `size` is in characters scanned. Callers scale it by about how much dearer their work is. */
export function spendOnBulk(size: number): void {
  bulkLeft -= size;
  if (bulkLeft < 0) throw tooManySteps();
}

function tooManySteps(): JinjaError {
  return exceeded('the template takes', MAX_STEPS, 'steps');
}

export function checkTextLength(length: number): void {
  if (length > MAX_TEXT_LENGTH) throw exceeded('the text has', MAX_TEXT_LENGTH, 'characters');
}

export function checkItemCount(count: number): void {
  if (count > MAX_ITEMS) throw exceeded('a list has', MAX_ITEMS, 'items');
}

/** Counts a visit to a value that lies `depth` containers deep. */
export function visit(depth: number): void {
  if (depth > MAX_NESTING) throw exceeded('a value is nested', MAX_NESTING, 'levels deep');
  spendOnBulk(8);
}

export function exceeded(subject: string, limit: number, unit: string): JinjaError {
  return new JinjaError(`${subject} more than ${limit.toLocaleString('en-US')} ${unit}`, 'limit');
}
