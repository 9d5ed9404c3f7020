import type { ReportCoverage, ReportRange, SCHEMA_VERSION } from './report';

/** What `grainline version-check --format json` prints. */
export interface VersionCheckReport {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  readonly baseline: string;
  /** The models whose contract had a major or minor change. */
  readonly models: readonly CheckedVersion[];
  /** What could not be compared. */
  readonly gaps: ReportCoverage['gaps'];
}

export interface CheckedVersion {
  readonly model: string;
  readonly path: string;
  readonly level: 'major' | 'minor';
  /** `bumped`: it was owed, and `--write` has paid it. `invalid`: it is not major.minor. */
  readonly status: 'risen' | 'owed' | 'bumped' | 'invalid';
  readonly before: string | null;
  readonly after: string | null;
  readonly needed: string | null;
  readonly changes: readonly {
    readonly kind: string;
    readonly level: string;
    readonly column: string | null;
    readonly message: string;
  }[];
  /** With `--bump` or `--write`. It applies to the text that the edits before it leave. */
  readonly edit?: VersionEdit;
  /** Why there is no edit, or why it was not written. */
  readonly obstacle?: string;
}

export interface VersionEdit {
  readonly path: string;
  readonly creates: boolean;
  /** The first line that is replaced, or that is added. */
  readonly line: number;
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

/** What `grainline version-stamps --format json` prints. */
export interface VersionStampsReport {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  readonly coverage: ReportCoverage;
  /** Incremental models first. */
  readonly models: readonly ReportedStamp[];
}

export interface ReportedStamp {
  readonly model: string;
  readonly path: string;
  readonly materialized: string;
  /** `unknown`: its columns could not all be read. */
  readonly status: 'mismatch' | 'missing' | 'unknown' | 'stamped';
  readonly version: string | null;
  /** The stamp; where it is missing, a column that looks like one but is made from a parent's. */
  readonly column: string | null;
  readonly literal: string | null;
  readonly range?: ReportRange;
  /** With `--recommend`. */
  readonly recommendation?: string;
}
