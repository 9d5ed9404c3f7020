import type { ReportCoverage, ReportRange, SCHEMA_VERSION } from './report';

/** What `grainline tests --format json` prints. */
export interface TestsReport {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  readonly coverage: ReportCoverage;
  /** The furthest-reaching first. */
  readonly tests: readonly ReportedTest[];
  /** The models with no uniqueness test for which no columns can be named. */
  readonly unknownGrain: readonly string[];
}

export interface ReportedTest {
  /** The model, seed, snapshot or source that the test belongs on. */
  readonly model: string;
  readonly columns: readonly string[];
  /** Null for several columns in a project that has no package to test them with. */
  readonly test: string | null;
  /** The exposed models and their descendants, and the exposures that read any of them. */
  readonly reach: { readonly models: number; readonly exposures: readonly string[] };
  readonly exposed: readonly {
    readonly kind: 'grain' | 'join';
    readonly model: string;
    readonly path: string;
    readonly range: ReportRange;
    readonly message: string;
  }[];
}
