// The JSON that the command line prints. Scripts rely on it: a field may be added, and what is
// here keeps its name and meaning. Paths are relative to the project's folder, with `/`.
import type { Provenance, Severity } from './protocol';
import type { Witnessed } from './witness-report';

export const SCHEMA_VERSION = 1;

/** Lines and columns count from 1, columns in UTF-16 units. */
export interface ReportRange {
  readonly start: { readonly line: number; readonly column: number };
  readonly end: { readonly line: number; readonly column: number };
}

export interface CheckReport {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  readonly coverage: ReportCoverage;
  readonly findings: readonly ReportFinding[];
  readonly suppressed: readonly ReportFinding[];
  readonly checks: readonly ReportCheck[];
  /** With `--baseline`. `findings` and `suppressed` then hold only what is new. */
  readonly baseline?: ReportBaseline;
}

/** One class of contract check, and whether it could be made. */
export interface ReportCheck {
  readonly name: string;
  readonly status: 'checked' | 'not_applicable' | 'not_run';
  readonly reason: string;
}

export interface ReportBaseline {
  /** As it was given. */
  readonly name: string;
  readonly commit?: string | undefined;
  /** How many findings are left out because the baseline has them too. */
  readonly existing: number;
}

export interface ReportCoverage {
  readonly models: number;
  readonly read: number;
  readonly partial: number;
  readonly unread: number;
  readonly dialect: string;
  readonly gaps: readonly {
    readonly path: string;
    readonly status: 'partial' | 'unread';
    readonly reason: string;
    readonly range?: ReportRange;
  }[];
}

export interface ReportFinding extends Witnessed {
  readonly id: string;
  readonly rule: string;
  readonly severity: Severity;
  readonly model: string;
  readonly path: string;
  readonly range: ReportRange;
  readonly message: string;
  readonly related: readonly {
    readonly path: string;
    readonly range: ReportRange;
    readonly message: string;
  }[];
  readonly suppressedBy?: { readonly kind: string; readonly reason?: string | undefined };
  /** If it rests on a judging model's answer. */
  readonly judged?: {
    readonly family: string;
    readonly probability: number;
    readonly answer: string;
    /** Only `fail` counts toward the exit code. */
    readonly action: 'queue' | 'fail';
    /** The settings ask for `fail`, but the family has too few human verdicts. */
    readonly held?: { readonly verdicts: number; readonly needed: number };
  };
}

export interface InventoryReport {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  readonly models: readonly InventoryModel[];
}

export interface InventoryModel {
  readonly name: string;
  /** Unique in the project, as in `orders.v2`. Every `relation` and parent is named by it. */
  readonly label: string;
  readonly version?: string;
  readonly kind: 'model' | 'snapshot';
  readonly path: string;
  readonly description?: string;
  readonly status: 'read' | 'partial' | 'unread';
  /** Why it is partial or unread. */
  readonly reason?: string;
  readonly keys: readonly (InventoryKey & { readonly steps: readonly ReportStep[] })[];
  /** The keys that hold without the model's own tests. */
  readonly sqlKeys: readonly InventoryKey[];
  readonly columnsComplete: boolean;
  readonly columns: readonly InventoryColumn[];
  readonly parents: readonly string[];
  /** The parents whose unlisted columns a star passes on. */
  readonly passesOn: readonly string[];
  readonly edges: readonly InventoryEdge[];
  readonly reach: Reach;
  /** What a judging model holds to be so. Absent if there is nothing. No other field rests on it. */
  readonly judged?: readonly InventoryJudgedFact[];
}

export interface InventoryJudgedFact extends Partial<ReportPlace> {
  readonly kind: 'grain' | 'role' | 'null_meaning' | 'predicate_intent' | 'edge_grain';
  readonly family: string;
  /** The grain's columns; otherwise the one column, condition or parent that it is about. */
  readonly about: readonly string[];
  /** The family's option. For the grain, `true`. */
  readonly answer: string;
  readonly probability: number;
}

export interface InventoryKey {
  /** Empty means at most one row. */
  readonly columns: readonly string[];
  readonly origin: 'declared' | 'observed' | 'derived' | 'judged';
  readonly ignoresNulls: boolean;
}

export interface ReportColumn {
  readonly relation: string;
  readonly column: string;
}

export interface InventoryColumn {
  readonly name: string;
  readonly description?: string;
  /** Present if the description is that of the column that this one carries. */
  readonly descriptionFrom?: ReportColumn;
  readonly nullable: 'never' | 'maybe' | 'unknown';
  readonly nullCause?: string;
  /** Each way for NULL to arise, or the steps that rule it out. */
  readonly nullSteps: readonly ReportStep[];
  readonly provenance: Provenance;
  /** What last changed the value in this model. */
  readonly change?: ReportStep;
  readonly sources: readonly ReportColumn[];
  /** False if some part of the value could not be traced to a parent. */
  readonly traced: boolean;
  readonly type?: string;
  readonly domain?: InventoryDomain;
  /** Every value but NULL is one of these. */
  readonly values?: readonly string[];
  readonly reach: Reach;
}

/** A column's domain type, declared for it or carried to it. */
export interface InventoryDomain {
  readonly type: string;
  readonly refines: readonly string[];
  readonly fields: readonly {
    readonly name: string;
    readonly perRow: boolean;
    readonly values?: readonly string[];
  }[];
  /** It was scaled, or stacked with values of no known type. */
  readonly altered: boolean;
}

/** What a model does with the columns of one parent. */
export interface InventoryEdge {
  readonly relation: string;
  readonly carried: readonly string[];
  readonly transformed: readonly string[];
  readonly dropped: readonly string[];
  readonly joinedOn: readonly string[];
  /** Used in a filter, a grouping, a window, or an order with a limit. */
  readonly shapesRows: readonly string[];
}

export interface ReportPlace {
  readonly path: string;
  readonly range: ReportRange;
}

/** One reason for a fact, and where it is written. */
export interface ReportStep extends Partial<ReportPlace> {
  readonly message: string;
}

/** The blast radius of a column or a model: what lies downstream, at any distance. */
export interface Reach {
  /** Columns whose values are made from it. */
  readonly columns: number;
  /** Models that it affects in any way. */
  readonly models: number;
  /** Those of them whose rows depend on it, through a join, a filter or a grouping. */
  readonly rowModels: number;
  readonly exposures: readonly string[];
}

export interface TraceReport extends ReportColumn {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  /** The column itself, then each column that it is made from, once, nearest first. */
  readonly upstream: readonly (TraceHop & { readonly sources: readonly ReportColumn[] })[];
  /** The column itself, then each column that is made from it, once, nearest first. */
  readonly downstream: readonly (TraceHop & {
    readonly readers: readonly ReportColumn[];
    /** The children that join, filter or group by it. */
    readonly shapesRowsOf: readonly string[];
  })[];
  readonly reach: Reach;
}

export interface TraceHop extends ReportColumn, Partial<ReportPlace> {
  /** `table` is a relation that the SQL names without `ref` or `source`. */
  readonly kind: 'model' | 'snapshot' | 'seed' | 'source' | 'table';
  /** Absent where data enters the project, and where the SQL could not be read. */
  readonly provenance?: Provenance;
  /** What changed the value. The place is that of the change, or else of the column. */
  readonly by?: string;
  readonly nullCause?: string;
  /** False if the value may have sources that are not listed. */
  readonly traced: boolean;
}
