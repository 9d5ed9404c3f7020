// The JSON of `grainline diff` and `grainline backtest`. A field may be added, and what is here
// keeps its name and meaning.
import type { ReportCoverage, ReportPlace, SCHEMA_VERSION } from './report';

export interface DiffReport {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  readonly baseline: { readonly label: string; readonly commit: string | null };
  readonly changes: readonly ReportChange[];
  /** What could not be compared. It is no change, and is not known to be unchanged. */
  readonly gaps: ReportCoverage['gaps'];
}

/** `path` is the changed model's file. `range` is the edit, if it is in that file, or else its start. */
export interface ReportChange extends ReportPlace {
  readonly model: string;
  /** Unique in the project, as in `orders.v2`. */
  readonly label: string;
  readonly kind: string;
  readonly level: 'major' | 'minor' | 'none';
  readonly column: string | null;
  readonly message: string;
  readonly before: string | null;
  readonly after: string | null;
  /** The edit that it goes back to. It has no place if its file is gone. */
  readonly cause: Partial<ReportPlace> & {
    readonly kind: 'model' | 'macro' | 'var' | 'yaml';
    readonly name: string;
  };
  readonly consumers: readonly ReportConsumer[];
}

/** The place is where it reads the changed model. */
export interface ReportConsumer extends Partial<ReportPlace> {
  /** The name of the model or the exposure. */
  readonly model: string;
  readonly kind: 'model' | 'exposure';
  readonly aggregates: boolean;
}
