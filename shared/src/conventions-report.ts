import type { ReportCheck, ReportFinding, SCHEMA_VERSION } from './report';

/** `grainline conventions --format json`. Resources go by dbt's unique ids. */
export interface ConventionsReport {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  /** The configuration's path. */
  readonly config: string;
  /** One for each entry of the configuration. */
  readonly checks: readonly ReportConvention[];
  readonly findings: readonly ConventionFinding[];
  readonly suppressed: readonly ConventionFinding[];
}

export interface ReportConvention extends ReportCheck {
  /** Absent for a check that is not known, or whose entry is not valid. */
  readonly code?: string | undefined;
  readonly passed: number;
  readonly failed: readonly string[];
  readonly notRun: readonly { readonly resource: string; readonly reason: string }[];
}

export interface ConventionFinding extends ReportFinding {
  readonly resource: string;
}
