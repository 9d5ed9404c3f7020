import type { Cell } from '../../../../shared/src/witness';
import { COUNTS, OFFSETS, RANKINGS } from '../../facts/functions';
import type { Column } from '../../plan/expression';
import type { Expression, Measure, Relation } from '../../plan/plan';
import type { Unknown } from './sketch';

/** One row of an operator, in terms of input cells. It also answers for its operator's inputs. */
export interface Row {
  get(column: Column): Term;
  /** The input cell that stands in for an expression, if one does. */
  standIn(expression: Expression): Term | undefined;
  /** Adds the input rows for one row of a subquery of this row. */
  query(relation: Relation): Row;
}

export type Term =
  | { readonly kind: 'cell'; readonly cell: Unknown }
  | { readonly kind: 'constant'; readonly value: Cell }
  | { readonly kind: 'expression'; readonly expression: Expression; readonly row: Row }
  /** From a side of an outer join, which gets a row only once something asks for a value of it. */
  | { readonly kind: 'optional'; readonly side: OptionalSide; readonly of: (row: Row) => Term }
  /** An aggregate of one row, which has a value only where its filter holds. */
  | { readonly kind: 'filtered'; readonly value: Term; readonly filter: Term }
  /** A value that is not steered: only running the query tells it. */
  | {
      readonly kind: 'free';
      readonly nullable: boolean;
      /** For a count: adds rows to its group, until it has this many. */
      readonly grow?: (size: number) => boolean;
    };

export interface OptionalSide {
  /** Undefined if it must stay unmatched. */
  match(): Row | undefined;
  /** Leaves it unmatched. If it is matched already, gives its row. */
  pad(): Row | undefined;
}

/** A value that is not NULL. */
export type Atom =
  | { readonly kind: 'cell'; readonly cell: Unknown; readonly offset: number }
  | { readonly kind: 'constant'; readonly value: Cell }
  | { readonly kind: 'call'; readonly name: string; readonly parts: readonly Atom[] }
  | { readonly kind: 'free' };

export const FREE: Term = { kind: 'free', nullable: false };
export const NULL: Term = { kind: 'constant', value: null };

export function termOf(expression: Expression, row: Row): Term {
  if (expression.kind === 'column') return row.get(expression.column);
  if (expression.kind === 'alias') return termOf(expression.operand, row);
  if (expression.kind !== 'literal')
    return row.standIn(expression) ?? { kind: 'expression', expression, row };
  const { type, value } = expression;
  if (type === 'null') return NULL;
  const number = type === 'number' && !value.startsWith('0x') ? Number(value) : NaN;
  if (Number.isFinite(number)) return { kind: 'constant', value: number };
  return { kind: 'constant', value: type === 'boolean' ? value === 'true' : value };
}

/** Over a single row, most aggregates and window functions give their argument. */
export function measured({ name, arguments: [first], filter }: Measure, input: Row): Term {
  if (OFFSETS.has(name)) return { kind: 'free', nullable: true };
  if (!first || COUNTS.has(name) || RANKINGS.has(name)) return FREE;
  const value = termOf(first, input);
  return filter ? { kind: 'filtered', value, filter: termOf(filter, input) } : value;
}
