import type { Join } from '../../plan/plan';
import { copyOfColumns, revisedRelation } from '../copies';
import { dependency } from '../dependencies';
import type { Dependency, Inference, Matches, RelationFacts, Value } from '../facts';
import { newRelation } from '../scope';
import type { Restricted } from './filter';

/** A join, and the pairs of rows that meet its condition. */
export interface Joined {
  readonly join: Join;
  readonly inference: Inference;
  readonly restricted: Restricted;
  readonly matched: RelationFacts;
}

export interface Side {
  readonly relation: Join['left'];
  readonly facts: RelationFacts;
  /** Present if this side is padded. */
  readonly flag: Value | undefined;
  /** The other side's rows, for each of this side's. */
  readonly matches: Matches;
}

export function crossProduct(left: RelationFacts, right: RelationFacts, row: Value): RelationFacts {
  const columns = copyOfColumns(left.columns);
  right.columns.forEach((facts, column) => columns.set(column, facts));
  const rows = [left.row, right.row];
  return revisedRelation(newRelation(row, NO_COLUMNS), {
    columns,
    dependencies: left.dependencies.concat(right.dependencies, [
      dependency([row], rows),
      dependency(rows, [row]),
    ]),
    guards: left.guards.concat(right.guards),
    merges: left.merges.concat(right.merges),
    obscured: left.obscured || right.obscured,
  });
}

const NO_COLUMNS: RelationFacts['columns'] = new Map();

export function withDependencies(
  facts: RelationFacts,
  added: readonly Dependency[],
): RelationFacts {
  if (added.length === 0) return facts;
  return revisedRelation(facts, { dependencies: facts.dependencies.concat(added) });
}
