// What `grainline drift --format json` prints. A field may be added; what is here keeps its meaning.
import type { Severity } from './protocol';
import type { ReportFinding, ReportPlace, SCHEMA_VERSION } from './report';

export interface DriftReport {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  readonly before: DriftSide;
  readonly after: DriftSide;
  /** The source, seed or model that the snapshots are of. */
  readonly model: string | null;
  /** How many columns both snapshots have. */
  readonly columns: number;
  readonly findings: readonly DriftFinding[];
  readonly suppressed: readonly DriftFinding[];
  /** Differences that are no findings, and what could not be measured. */
  readonly notes: readonly { readonly column: string | null; readonly message: string }[];
}

export interface DriftSide {
  /** As it was given. */
  readonly path: string;
  readonly rows: number;
}

export type DriftKind = 'magnitude' | 'new_member' | 'null_rate' | 'hour_shift' | 'precision';

/** With a project, its place is the CASE for a new member, and otherwise the column or its table. */
export interface DriftFinding
  extends Partial<ReportPlace>, Pick<ReportFinding, 'id' | 'related' | 'suppressedBy'> {
  readonly rule: string;
  readonly severity: Severity;
  readonly kind: DriftKind;
  /** The node that its place belongs to. */
  readonly model: string | null;
  /** As the later snapshot names it. */
  readonly column: string;
  readonly message: string;
  /** The new members that fall through. */
  readonly members?: readonly string[];
}
