// The JSON of `grainline diff` and `grainline backtest`. A field may be added, and what is here
// keeps its name and meaning.
import type { Severity } from './protocol';
import type { ReportCoverage, ReportPlace, SCHEMA_VERSION } from './report';
import type { Witnessed } from './witness-report';

export interface DiffReport {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  readonly baseline: { readonly label: string; readonly commit: string | null };
  readonly changes: readonly ReportChange[];
  /** What could not be compared. It is no change, and is not known to be unchanged. */
  readonly gaps: ReportCoverage['gaps'];
}

/** `path` is the changed model's file. `range` is the edit, if it is in that file, or else its start. */
export interface ReportChange extends ReportPlace, Witnessed {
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
  /** If it rests on judgments. It fails nothing until their family has `earned` its gate. */
  readonly judged?: {
    readonly family: string;
    readonly probability: number;
    readonly earned: boolean;
  };
}

/** The place is where it reads the changed model. */
export interface ReportConsumer extends Partial<ReportPlace> {
  /** The name of the model or the exposure. */
  readonly model: string;
  readonly kind: 'model' | 'exposure';
  readonly aggregates: boolean;
}

export interface BacktestReport {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  readonly commits: {
    readonly replayed: number;
    /** Those of them whose `dbt_project.yml` could not be read. */
    readonly skipped: number;
    readonly first: ReportCommit | null;
    readonly last: ReportCommit | null;
    /** Why older commits may have been left out. */
    readonly cutBy: 'limit' | 'shallow' | null;
  };
  /** The findings that a later commit fixed. */
  readonly fixed: readonly ReportEpisode[];
  /** Every other finding that was raised. */
  readonly unfixed: readonly ReportEpisode[];
}

/** The life of a finding. Its model, place and message are those of the last commit that had it. */
export interface ReportEpisode {
  readonly rule: string;
  readonly severity: Severity;
  readonly model: string;
  readonly path: string;
  readonly line: number;
  readonly message: string;
  readonly outcome: 'fixed' | 'reassessed' | 'removed' | 'silenced' | 'unreadable' | 'open';
  /** Null if it was there before the first commit replayed. */
  readonly appeared: ReportCommit | null;
  readonly ended: ReportCommit | null;
  /** Whole days from the one commit to the other. */
  readonly days: number | null;
  /** Of a fix: whether the model's own file was edited. */
  readonly modelEdited: boolean | null;
}

export interface ReportCommit {
  readonly commit: string;
  readonly date: string;
  readonly subject: string;
}
