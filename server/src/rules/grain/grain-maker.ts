import { callOf } from '../../facts/definitions';
import type { Proof } from '../../facts/evidence';
import type { Expression, Filter, Relation } from '../../plan/plan';
import { columnsIn, conjunctsOf } from '../../plan/walk';
import type { NodeId } from '../../project/node';
import type { Branch } from '../rule';

/** What last decided which rows a model has. */
export type GrainMaker = 'grouping' | 'distinct' | 'parent' | 'other';

/** Undefined if a later filter, which the proof does not account for, may pick one row of a key. */
export function grainMaker(branch: Branch, { steps }: Proof, self: NodeId): GrainMaker | undefined {
  const { plan, facts } = branch;
  const isInProof = ({ id }: Relation) =>
    steps.some(({ site }) => site.node === self && site.kind === 'relation' && site.id === id);
  const picksByRank = ({ condition, input }: Filter) =>
    columnsIn(condition).some((column) => facts.at(input).columns.get(column)?.traits.rank);
  const keepsTies = ({ condition }: Filter) =>
    columnsIn(condition).some((column) =>
      /^(?:dense_)?rank$/.test(callOf(column, plan)?.name ?? ''),
    );

  let relation = plan.root;
  let joined = false;
  for (;;) {
    switch (relation.kind) {
      case 'cte':
        relation = relation.cte.body;
        break;
      case 'project':
      case 'sort':
      case 'window':
        relation = relation.input;
        break;
      case 'filter':
        if (!isInProof(relation) && !conjunctsOf(relation.condition).every(keepsARange))
          return undefined;
        // RANK is written where its author expects no tie, or wants all that tie.
        if (picksByRank(relation)) return keepsTies(relation) ? 'other' : 'grouping';
        relation = relation.input;
        break;
      case 'join': {
        if (relation.type === 'semi' || relation.type === 'anti') return undefined;
        const { left, right } = facts.join(relation);
        if (left.count !== 'one' && right.count !== 'one') return 'other';
        joined = true;
        relation = right.count === 'one' ? relation.left : relation.right;
        break;
      }
      case 'aggregate':
        return joinsOnAnExtreme(branch) ? 'other' : 'grouping';
      case 'distinct':
        if (relation.on) return 'grouping';
        // Distinct pairs that are then joined are mostly a mapping from one id to another.
        return joined ? 'other' : 'distinct';
      case 'scan':
        return 'parent';
      default:
        return 'other';
    }
  }
}

/** An inequality leaves many values, where an equality or a flag may pick one row. */
function keepsARange(condition: Expression): boolean {
  if (condition.kind === 'compare') {
    const constant = condition.left.kind === 'literal' && condition.right.kind === 'literal';
    return constant || ['<', '<=', '>', '>='].includes(condition.operator);
  }
  return condition.kind === 'literal' || (condition.kind === 'is' && condition.negated);
}

/** A join back to `max(updated_at)` keeps one row of each key, unless there is a tie. */
function joinsOnAnExtreme({ relations, plan }: Branch): boolean {
  return relations
    .flatMap((each) => (each.kind === 'join' && each.condition ? conjunctsOf(each.condition) : []))
    .filter((conjunct) => conjunct.kind === 'compare' && conjunct.operator === '=')
    .flatMap(columnsIn)
    .map((column) => callOf(column, plan))
    .some((call) => call && !('over' in call) && ['min', 'max'].includes(call.name));
}
