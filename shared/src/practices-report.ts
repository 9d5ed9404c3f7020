// The JSON of `grainline practices`. See report.ts for what may change.
import type { Reach, ReportFinding, SCHEMA_VERSION } from './report';

/** From the most exact to the least; dbt-project-evaluator's remaining rules are `unclassed`. */
export const PRACTICE_CLASSES = ['enforce', 'recommend', 'adjudicate', 'unclassed'] as const;
export type PracticeClass = (typeof PRACTICE_CLASSES)[number];

export interface PracticesReport {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  /** By class, and then the furthest-reaching first. */
  readonly findings: readonly ReportedPractice[];
  readonly suppressed: readonly ReportedPractice[];
  /** Null where the project disables the evaluator's table. */
  readonly documentation: PracticeCoverage | null;
  readonly tests: (PracticeCoverage & { readonly tests: number }) | null;
  /** The evaluator's tables that the project disables. */
  readonly disabled: readonly string[];
  /** How many of the evaluator's rows the exceptions seed takes out. */
  readonly excepted: number;
  /** The resources that were not read whole, on which some rules therefore kept quiet. */
  readonly doubtful: readonly { readonly name: string; readonly reason: string }[];
}

export interface ReportedPractice extends ReportFinding, PracticeBasis {
  /** A model, a source's table, a source, an exposure or a layer. */
  readonly subject: string;
  readonly reach: Reach;
}

export interface PracticeBasis {
  readonly class: PracticeClass;
  /** The evaluator's tables that would have a row for it. */
  readonly tables: readonly string[];
  /** For a convention that does not fit a layer: the models that break it. */
  readonly misfits?: readonly string[] | undefined;
  /** For a missing primary-key test: the columns that it should cover, if they are known. */
  readonly columns?: readonly string[] | undefined;
  /** What a judging model makes of it. */
  readonly exception?: { readonly answer: string; readonly probability: number } | undefined;
}

export interface PracticeCoverage extends Share {
  /** The percentage that the project aims at. */
  readonly target: number;
  readonly layers: readonly (Share & { readonly layer: string })[];
}

export interface Share {
  readonly models: number;
  readonly covered: number;
  /** Null if there are no models. */
  readonly percent: number | null;
}
