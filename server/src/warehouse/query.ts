import type { Sql } from './sql';

/** One SELECT, with no semicolon. */
export interface Query {
  /** Unique in a run and the same in the next, since `--load` finds its rows by it. One line. */
  readonly id: string;
  /** What progress shows, such as the relation's label. */
  readonly label: string;
  /** Every row comes back, so a query that can give many must limit itself. */
  readonly sql: Sql;
  /** Its cells are a table's own values, so the spaces around one are part of it. */
  readonly keepsSpaces?: boolean;
}

export type Outcome = { readonly kind: 'rows'; readonly rows: readonly Row[] } | Failure;

export interface Failure {
  /** `not_run`: the run was cancelled or could not start, or loaded results lack the query. */
  readonly kind: 'failed' | 'timed_out' | 'not_run';
  /** Fit to show: one line, with no secret. It may quote a value, so it is not to be stored. */
  readonly message: string;
}

/**
 * By column name in lower case, in the query's order. Every value is text, whichever way it came:
 * `12`, `1.50`, `true`, `2027-01-14 09:30:00`.
 */
export type Row = Readonly<Record<string, string | null>>;

export interface Results {
  /** One for each query, by its id. */
  readonly outcomes: ReadonlyMap<string, Outcome>;
  readonly cancelled: boolean;
  /** The profile's target, as dbt named it. Unknown for results that were loaded. */
  readonly target?: string | undefined;
}

/** A row from parsed JSON. */
export function rowOf(entries: Iterable<readonly [string, unknown]>): Row {
  const text = (value: unknown) =>
    value === null || typeof value === 'string' ? value : JSON.stringify(value);
  return Object.fromEntries(
    [...entries].map(([name, value]) => [name.toLowerCase(), text(value ?? null)]),
  );
}
