import type { Span } from '../text/span';
import type { Column, ExpressionOver } from './expression';

/** A query with every name resolved. Spans are offsets of the rendered SQL. */
export interface Plan {
  readonly root: Relation;
  /** Every operator, those of subqueries and of unused CTEs included. */
  readonly relations: readonly Relation[];
  readonly columns: readonly Column[];
  readonly ctes: readonly Cte[];
  /** What each name in the text means. */
  readonly mentions: readonly Mention[];
  /** What each SELECT can name, for completion. */
  readonly selects: readonly SelectScope[];
}

export type Expression = ExpressionOver<Relation>;

/** Bound once, however often it is read. */
export interface Cte {
  readonly name: string;
  readonly nameSpan: Span;
  readonly body: Relation;
}

export type Mention = { readonly span: Span } &
  /** A column's name or alias. `relation` is an operator whose output has the column. */
  (
    | { readonly kind: 'column'; readonly column: Column; readonly relation: Relation }
    /** A table's or CTE's name, its alias, or that alias as a qualifier. */
    | { readonly kind: 'relation'; readonly name: string; readonly relation: Relation }
  );

export interface SelectScope {
  readonly span: Span;
  readonly tables: readonly { readonly alias: string; readonly relation: Relation }[];
}

/**
 * One SELECT is, from the inside out: its FROM, Filter (where), Aggregate, Filter (having), Window,
 * Filter (qualify), Project, Distinct, Sort. If ORDER BY or DISTINCT ON needs a value that is not
 * selected, the Project has it as a helper column, and a last Project drops it.
 */
export type Relation =
  | Scan
  | CteRead
  | Values
  | Expand
  | Opaque
  | Filter
  | Project
  | Join
  | Aggregate
  | Window
  | Distinct
  | Sort
  | SetOperation
  | Pivot
  | Unpivot;

interface Operator {
  /** Its index in `Plan.relations`. */
  readonly id: number;
  readonly span: Span;
}

/**
 * An operator that makes new columns and passes none on. If it is `open`, it may have more than
 * it lists; each column that the query turns out to use is listed, here and in every star between.
 */
interface Defining extends Operator {
  readonly open: boolean;
}

export interface Scan extends Defining {
  readonly kind: 'scan';
  /** The dbt node; undefined for a hard-coded table. For `{{ this }}`, the model itself. */
  readonly node?: string;
  /** The catalog's label for the table, or else its name as written, without quotes. */
  readonly name: string;
  readonly alias: string;
  /** First the catalog's columns, in its order and spelling; then any that were only used. */
  readonly columns: readonly Column[];
}

export interface CteRead extends Defining {
  readonly kind: 'cte';
  readonly cte: Cte;
  readonly alias: string;
  readonly items: readonly Copy[];
}

export interface Copy {
  readonly column: Column;
  readonly source: Column;
}

/** A SELECT with no FROM reads one row of no columns. */
export interface Values extends Defining {
  readonly kind: 'values';
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Expression[])[];
}

/** UNNEST, FLATTEN, EXPLODE, GENERATE_SERIES or another function that returns rows. */
export interface Expand extends Defining {
  readonly kind: 'expand';
  readonly name: string;
  readonly alias: string;
  readonly arguments: readonly Expression[];
  /** A `position` is never NULL and differs on each row that one call returns. */
  readonly items: readonly { readonly column: Column; readonly role: 'element' | 'position' }[];
}

/**
 * Rows of which nothing is known: a hole, a recursive CTE's read of itself, or a construct that
 * has no operator (MATCH_RECOGNIZE, CONNECT BY). With an `input`, it is something that stands over
 * that relation: the input's columns pass on, and `columns` are added.
 */
export interface Opaque extends Defining {
  readonly kind: 'opaque';
  readonly cause: 'hole' | 'recursion' | 'unsupported';
  readonly input?: Relation;
  /** False where it can only drop rows, as a hole after WHERE or ORDER BY can. */
  readonly mayRepeat: boolean;
  readonly columns: readonly Column[];
}

/** TABLESAMPLE is a `sample` filter whose condition is a varying word. */
export interface Filter extends Operator {
  readonly kind: 'filter';
  readonly clause: 'where' | 'having' | 'qualify' | 'sample';
  readonly input: Relation;
  readonly condition: Expression;
}

export interface Project extends Defining {
  readonly kind: 'project';
  readonly input: Relation;
  readonly items: readonly ProjectItem[];
  /** The open inputs whose unlisted columns a star passes on. */
  readonly passesOn: readonly Relation[];
  /** The name of a subquery in FROM. */
  readonly alias?: string;
}

/** The column's span is the whole item as written, or the star. */
export interface ProjectItem {
  readonly column: Column;
  readonly expression: Expression;
  readonly written: 'star' | 'aliased' | 'bare' | 'helper';
}

/**
 * Passes on the columns of both sides (of the left alone, for semi and anti) and adds `merged`.
 * Its span runs from its first keyword, or its comma, to the end of its condition.
 */
export interface Join extends Operator {
  readonly kind: 'join';
  /** CROSS and comma joins are `inner` with no condition. */
  readonly type: 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti';
  readonly written: 'on' | 'using' | 'natural' | 'cross' | 'comma' | 'bare';
  /** The words up to and including JOIN. */
  readonly keywords: Span;
  readonly left: Relation;
  readonly right: Relation;
  /** USING and NATURAL are spelled out as equalities; a hole if their columns are unknown. */
  readonly condition?: Expression;
  /** The right side may read the left side's columns. */
  readonly lateral: boolean;
  /** ASOF: each left row takes at most one match. */
  readonly nearest: boolean;
  /** USING columns of a FULL join, each a `coalesce`. In other joins the name means one side's. */
  readonly merged: readonly Computed[];
}

export interface Computed {
  readonly column: Column;
  readonly expression: Expression;
}

/** Its output is its keys and its measures. */
export interface Aggregate extends Operator {
  readonly kind: 'aggregate';
  readonly input: Relation;
  /** A key's column has the span of the grouping item as written: a name, an ordinal or ALL. */
  readonly keys: readonly Computed[];
  /** A hole or an open star may add keys. */
  readonly openKeys: boolean;
  /** ROLLUP, CUBE and GROUPING SETS, as indexes of `keys`. */
  readonly sets?: readonly (readonly number[])[];
  /** A column that is neither grouped nor aggregated is read through an `any_value` measure. */
  readonly measures: readonly Measure[];
}

/** One aggregate or window call. The column's span is the call's. */
export interface Measure {
  readonly column: Column;
  /** Lower case. `count(*)` has no arguments. */
  readonly name: string;
  readonly arguments: readonly Expression[];
  readonly distinct: boolean;
  readonly ignoreNulls: boolean;
  readonly filter?: Expression;
  /** ORDER BY inside the call, or WITHIN GROUP. */
  readonly order: readonly Ordering[];
  /** LIMIT inside the call. */
  readonly limit?: Expression;
}

export interface Ordering {
  readonly span: Span;
  readonly expression: Expression;
  readonly descending: boolean;
  readonly nulls?: 'first' | 'last';
}

/** Passes on its input's columns and adds one for each call. Named windows are spelled out. */
export interface Window extends Operator {
  readonly kind: 'window';
  readonly input: Relation;
  readonly calls: readonly WindowCall[];
}

export interface WindowCall extends Measure {
  readonly over: {
    readonly span: Span;
    readonly partition: readonly Expression[];
    readonly order: readonly Ordering[];
    readonly frame?: Frame;
  };
}

/** Bounds count from the current row: negative before it, infinite if unbounded, NaN if unknown. */
export interface Frame {
  readonly unit: 'rows' | 'range' | 'groups';
  readonly from: number;
  readonly to: number;
  readonly excludes: boolean;
}

export interface Distinct extends Operator {
  readonly kind: 'distinct';
  readonly input: Relation;
  /** DISTINCT ON, with the ORDER BY that picks the row. */
  readonly on?: {
    readonly expressions: readonly Expression[];
    readonly order: readonly Ordering[];
  };
}

/** ORDER BY, LIMIT (TOP, FETCH) or both. */
export interface Sort extends Operator {
  readonly kind: 'sort';
  readonly input: Relation;
  readonly order: readonly Ordering[];
  /** `count` is undefined if it is not a plain number of rows (PERCENT, WITH TIES, OFFSET alone). */
  readonly limit?: { readonly span: Span; readonly count?: number };
}

/** A run of one operator is one node with many arms. */
export interface SetOperation extends Defining {
  readonly kind: 'set';
  readonly operator: 'union' | 'intersect' | 'except';
  readonly all: boolean;
  readonly byName: boolean;
  readonly arms: readonly Relation[];
  /** One source for each arm: `padded` if BY NAME fills in NULL, `unknown` if the arm is open. */
  readonly items: readonly {
    readonly column: Column;
    readonly sources: readonly (Column | 'padded' | 'unknown')[];
  }[];
}

/** One row for each value of `groups`, which are all the input columns that it does not use. */
export interface Pivot extends Defining {
  readonly kind: 'pivot';
  readonly input: Relation;
  readonly groups: readonly Copy[];
  /** The input is open, so there may be more groups. */
  readonly openGroups: boolean;
  /** Each has a `filter` that picks its value. */
  readonly cells: readonly Measure[];
  /** DEFAULT ON NULL: what a cell holds in place of NULL. */
  readonly otherwise?: Expression;
}

export interface Unpivot extends Defining {
  readonly kind: 'unpivot';
  readonly input: Relation;
  readonly kept: readonly Copy[];
  readonly label: Column;
  /** The label of each row that one input row becomes; undefined if they are not known. */
  readonly labels?: readonly string[];
  readonly cells: readonly { readonly column: Column; readonly sources: readonly Column[] }[];
  readonly includeNulls: boolean;
}
