import type { Column } from '../../plan/expression';
import type { Computed, Expression, Relation } from '../../plan/plan';
import type { Source } from './inputs';
import type { Surroundings } from './measures';
import type { SelectOptions } from './program';
import type { Sql } from './types';

/**
 * A SELECT of an operator's live columns, its origins, and `o`: text that differs on every row and
 * depends only on the inputs, so that it settles every tie. Names are unique in a whole program,
 * which is all that a correlated subquery needs.
 */
export interface Rows {
  readonly sql: string;
  readonly columns: readonly Column[];
  readonly origins: readonly string[];
}

/** What writing one operator needs of the statement. */
export interface Context extends Surroundings {
  readonly options: SelectOptions;
  readonly sources: readonly Source[];
  readonly survey: { readonly carried: ReadonlyMap<Relation, readonly Computed[]> };
  readonly nameOf: (column: Column) => string;
  rows(relation: Relation): Rows;
  /** The same, written once however often it is read. */
  sharedRows(relation: Relation): Rows;
  isLive(column: Column): boolean;
  column(column: Column): Sql;
  /** A select item. The column has the value's type from then on. */
  define(column: Column, value: Sql): string;
  condition(expression: Expression): string;
}

/** Far enough above the surrogates, and below the last code point, to count both ways. */
const MIDDLE_CODE_POINT = 600_000;

/** One character that sorts as the number does. */
export function mark(number: string): string {
  return `chr(CAST(${MIDDLE_CODE_POINT} + ${number} AS INTEGER))`;
}

export function select(items: readonly string[], rest: string): string {
  return `SELECT ${items.join(', ')} ${rest}`;
}

/** What rows that are folded into one keep of their order and origins. */
export function folded(origins: readonly string[], order = "coalesce(min(o), '')"): string[] {
  return [`${order} AS o`, ...origins.map((name) => `flatten(list(${name})) AS ${name}`)];
}

export function withoutDuplicates(rows: Rows, context: Context): Rows {
  const names = rows.columns.map(context.nameOf);
  const sql = select(
    [...names, ...folded(rows.origins)],
    `FROM (${rows.sql}) ${names.length > 0 ? `GROUP BY ${names.join(', ')}` : 'HAVING count(*) > 0'}`,
  );
  return { ...rows, sql };
}

/** The live items, as select items and as columns. */
export function computed(items: readonly Computed[], context: Context) {
  const live = items.filter(({ column }) => context.isLive(column));
  return {
    items: live.map(({ column, expression }) => context.define(column, context.value(expression))),
    columns: live.map(({ column }) => column),
  };
}
