import type { Expression, Join, Relation } from '../../plan/plan';
import type { Demands } from './demands';
import type { Row } from './terms';

/** The rows that a rule wants to see go through a query. */
export interface Aim {
  /** The operators that each row passes through. */
  readonly through: readonly Relation[];
  /** How many rows do. Default: one. */
  readonly count?: number;
  /** The second row is made from the very same rows of this operator as the first. */
  readonly shared?: Relation;
  /** The second row is made from other rows of this operator. */
  readonly varied?: Relation;
  /** Its input rows are marked as the offending ones. */
  readonly blamed: Relation;
  /** A side of an outer join that finds no match. */
  readonly padded?: { readonly join: Join; readonly side: 'left' | 'right' };
  /** Expressions that the rows need not satisfy. */
  readonly waived?: readonly Expression[];
  /** What must hold of a row at some operators, before their own conditions are met. */
  readonly at?: ReadonlyMap<Relation, Arrange>;
}

/** `earlier` are the rows that came through the same operator before this one. */
export type Arrange = (demands: Demands, row: Row, earlier: readonly Row[]) => boolean;
