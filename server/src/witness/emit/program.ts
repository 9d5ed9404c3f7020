import type { Cell } from '../../../../shared/src/witness';
import type { PlanFacts } from '../../facts/facts';
import type { Column } from '../../plan/expression';
import type { Expression, Plan, Relation } from '../../plan/plan';
import type { NodeId } from '../../project/node';
import type { Dialect } from '../../sql/dialects';

/**
 * A plan as DuckDB SQL over input tables, as `emitProgram` in emit.ts makes it. Run `load(rows)`,
 * then any number of `select`s and `result`s. Only what the root's wanted columns, the conditions
 * on the way and `ProgramOptions.keep` need is computed; that is what "live" means below.
 */
export interface Program {
  readonly inputs: readonly InputTable[];
  /** It is the model's own root with all its columns, nothing was cut, and nothing stands in. */
  readonly whole: boolean;
  readonly standIns: readonly StandIn[];
  /** The operators that are run, inputs before their readers. Those of fed parents are included. */
  readonly relations: readonly Relation[];

  /** Statements that replace every input table. One that has no entry is left empty. */
  load(rows: ReadonlyMap<InputTable, readonly InputRow[]>): string;
  /**
   * One SELECT, with no semicolon, that can be wrapped in another. It gives an operator's live
   * columns under names such as `c12`, then the origins, then the extras, in an order of rows that depends only
   * on the inputs. The operator is one of `relations`, and reads no column of an enclosing query.
   * It throws if the SQL would be too long to run.
   */
  select(relation: Relation, options?: SelectOptions): Selection;
  /** The same for the root, with its columns under the names that the model gives them. */
  result(options?: SelectOptions): Selection;

  /** Undefined if the column is not live. */
  typeOf(column: Column): SqlType | undefined;
}

/** One analysed query. From an `AnalysedBranch`: `{ plan, facts, text: rendered.text, dialect }`. */
export interface Subject {
  readonly plan: Plan;
  readonly facts: PlanFacts;
  readonly dialect: Dialect;
  /** The rendered SQL, from which stand-ins take their names. */
  readonly text: string;
}

export interface ProgramOptions {
  /** The last operator to run. Default: the plan's root. */
  readonly root?: Relation;
  /** The root's columns that are wanted. Default: all. Fewer columns need fewer stand-ins. */
  readonly outputs?: readonly Column[];
  /** More columns to make live, of any operator under the root: a scan's key, say. */
  readonly keep?: readonly Column[];
  /** Expressions that a `select` will ask for as `extras`. */
  readonly extras?: readonly Expression[];
  /** Operators that become input tables. Whatever cannot be emitted is cut without being asked. */
  readonly cuts?: readonly Relation[];
  /** Every `Overrides` that a `select` will use, so that one set of inputs serves them all. */
  readonly variants?: readonly Overrides[];
  /** Parents that are run, and so are no inputs: their scans read their results. Any depth. */
  readonly feeds?: ReadonlyMap<NodeId, Subject>;
}

/** The query as it was meant. Parts are matched by identity; a replacement may contain its original. */
export interface Overrides {
  /** Any expression: a filter's or join's condition, a select item, a part of one. */
  readonly expressions?: ReadonlyMap<Expression, Expression>;
  /**
   * An operator, by a changed copy with the same columns: `{ ...join, type: 'inner' }`, a window
   * with another ordering, a union with its sources in another order.
   */
  readonly relations?: ReadonlyMap<Relation, Relation>;
}

export interface SelectOptions {
  /** One of `ProgramOptions.variants`. */
  readonly overrides?: Overrides;
  /**
   * For each, a column that lists the rows of it that this row came from, as sorted indexes from 0.
   * An input's rows count as loaded; an operator's, as its own `select` gives them under the same
   * options. The list is empty where an outer join padded or another arm of a union gave the row.
   * An aggregate or DISTINCT joins its rows' lists and keeps repeats, so `[0, 0]` is a row that was
   * counted twice. Rows that only a subquery or a window's frame read are not listed.
   * In SQL it is a BIGINT[]; as a `Cell` it is text that `JSON.parse` reads.
   */
  readonly origins?: readonly (InputTable | Relation)[];
  /** Expressions over the operator's output, each listed in `ProgramOptions.extras`. */
  readonly extras?: readonly Expression[];
  /**
   * Which row wins where the query does not say: in a window's order, a LIMIT, DISTINCT ON,
   * ANY_VALUE or a list. `first` (the default) is the one loaded first. `last` is what loading every
   * table backwards would give, with the rows' indexes unchanged.
   */
  readonly ties?: 'first' | 'last';
}

export interface Selection {
  readonly sql: string;
  /** The plan columns that the result starts with, in order. */
  readonly columns: readonly Column[];
  /** The names of the columns that follow, one for each that was asked for. They need no quotes. */
  readonly origins: readonly string[];
  readonly extras: readonly string[];
}

export interface InputTable {
  /** Its name in DuckDB. It needs no quotes. */
  readonly table: string;
  /** What the user calls it: a parent's label, or a CTE's name or alias for a cut. */
  readonly label: string;
  /** Undefined for a hard-coded table and for a cut. */
  readonly node: NodeId | undefined;
  /** All the scans of one parent, or the one operator that was cut. */
  readonly relations: readonly Relation[];
  /** Only the live ones. There may be none, as under `count(*)`. */
  readonly columns: readonly InputColumn[];
}

export interface InputColumn {
  /** The parent's name for it; for a stand-in, the expression as written. Unique in its table. */
  readonly name: string;
  readonly type: SqlType;
  /** The plan columns that read it, one for each scan. None for a stand-in. */
  readonly columns: readonly Column[];
  /** The expressions that read it in place of being computed. The parent has no such column. */
  readonly standsFor: readonly Expression[];
}

/** One cell for each of the table's `columns`. Dates and times are ISO text; a list is `[1, 2]`. */
export type InputRow = readonly Cell[];

/** DuckDB's names. Every exact or inexact fraction is a DOUBLE, and no timestamp has a zone. */
export type SqlType = ScalarType | `${ScalarType}[]`;
export type ScalarType =
  'BIGINT' | 'DOUBLE' | 'VARCHAR' | 'BOOLEAN' | 'DATE' | 'TIMESTAMP' | 'TIME' | 'INTERVAL';

/** A place where the program is not the model. */
export interface StandIn {
  /**
   * `input`: an expression is read from an extra input column. `computed`: it is replaced by some
   * other function of its arguments. `cut`: an operator's rows are an input. `skipped`: a sample,
   * or a clause that could not be read, was left out.
   */
  readonly kind: 'input' | 'computed' | 'cut' | 'skipped';
  /** The SQL as written, shortened to a line, or the name of what was cut. */
  readonly text: string;
  /** A clause for the user, such as "`parse_url(link)` is given as an input". */
  readonly says: string;
}

/** What the clock reads in every program, in UTC. */
export const NOW = '2026-01-15 12:00:00';
