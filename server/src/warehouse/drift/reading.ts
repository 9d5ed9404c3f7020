import type { DecimalMark } from './number-text';
import type { ColumnProfile } from './profile';

/** What settles the parts of a CSV file that can be read in two ways. */
export interface ReadOptions {
  readonly delimiter?: string | undefined;
  /** For the columns whose own values do not tell. */
  readonly decimal?: DecimalMark | undefined;
  /** Whether `15%` is 0.15 or 15. */
  readonly percent?: 'fraction' | 'points' | undefined;
  /** More spellings of NULL. */
  readonly null?: readonly string[] | undefined;
}

export interface ReadTable {
  readonly rows: number;
  readonly columns: ColumnProfile[];
  /** What was left out, each with its file and line. */
  readonly warnings: readonly string[];
}
