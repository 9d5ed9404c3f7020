import type { Cell } from '../../../shared/src/witness';

/** An in-memory DuckDB with no access to files or the network. */
export interface Database {
  /** Gives the last statement's rows. Rejects with DuckDB's message, or at the time limit. */
  run(sql: string): Promise<Rows>;
  close(): Promise<void>;
}

export interface Rows {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}
