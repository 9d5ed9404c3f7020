import type { Rows } from '../database';

/** What the worker says once it has started, and then to each query. */
export type Reply =
  | { readonly kind: 'rows'; readonly rows: Rows }
  /** After a fatal one, DuckDB cannot be trusted with another query. */
  | { readonly kind: 'error'; readonly message: string; readonly fatal: boolean };
