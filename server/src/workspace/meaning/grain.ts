import type { Proof } from '../../facts/evidence';
import { keysOf, keysOfSummary, type Key } from '../../facts/keys';
import type { Join, Relation } from '../../plan/plan';
import type { NodeId } from '../../project/node';
import type { Analysis } from '../analysis';
import type { AnalysedBranch } from '../model';

/** One row per what, and who said so. */
export interface Grain {
  readonly columns: readonly string[];
  readonly ignoresNulls: boolean;
  readonly proof: Proof;
}

/** The best first. */
export function grainsOfNode(analysis: Analysis, node: NodeId): Grain[] {
  const summary = analysis.summary(node);
  return summary ? named(keysOfSummary(summary)) : [];
}

export function grainsOfRelation({ facts }: AnalysedBranch, relation: Relation): Grain[] {
  return named(keysOf(facts.at(relation)));
}

export type Cardinality =
  | 'one-to-one'
  | 'many-to-one'
  | 'one-to-many'
  | 'many-to-many'
  /** Left rows can be repeated, and nothing is known of the other direction. */
  | 'to-many';

/** Undefined if it is not known whether the join repeats left rows. Semi and anti joins have none. */
export function cardinalityOfJoin({ facts }: AnalysedBranch, join: Join): Cardinality | undefined {
  if (join.type === 'semi' || join.type === 'anti') return undefined;
  const { left, right } = facts.join(join);
  switch (right.count) {
    case 'unknown':
      return undefined;
    // Many-to-one promises only that left rows are not repeated.
    case 'one':
      return left.count === 'one' ? 'one-to-one' : 'many-to-one';
    case 'many':
      return left.count === 'unknown' ? 'to-many' : `${left.count}-to-many`;
  }
}

function named(keys: readonly Key<{ readonly name: string }>[]): Grain[] {
  return keys.map((key) => ({ ...key, columns: key.columns.map(({ name }) => name) }));
}
