import { conflictOf } from '../../facts/domains';
import type { Expression, Join, Relation } from '../../plan/plan';
import { columnsIn, conjunctsOf, outputOf, partsOf } from '../../plan/walk';
import { defineRule, type RuleContext } from '../rule';
import { declarationOf, described, EXAMPLE_TYPES, nameIn, readsTypes } from './typed';

export const joinKeyTypeMismatch = defineRule({
  name: 'join_key_type_mismatch',
  severity: 'error',
  summary: 'A join equates columns of different domain types.',
  why:
    'An order id and a customer id are equal only by accident, so the join pairs unrelated rows ' +
    'and misses the right ones, while every uniqueness test still passes. Join on the column that ' +
    'has the same type.',
  quiet: 'One type refines the other, or either side has no declared or inferred type.',
  example: {
    bad: `select p.payment_id, o.status
from {{ ref('payments') }} as p
join {{ ref('orders') }} as o on o.customer_id = p.order_id`,
    good: `select p.payment_id, o.status
from {{ ref('payments') }} as p
join {{ ref('orders') }} as o on o.order_id = p.order_id`,
    files: EXAMPLE_TYPES,
  },
  *check(context) {
    if (!readsTypes(context)) return;
    for (const { join, equality, rows } of equalitiesIn(context)) {
      const scope = context.facts.over(rows);
      const [left, right] = [equality.left, equality.right].map((side) => {
        const { domain } = scope.of(side);
        return domain && { name: nameIn(side, scope), domain };
      });
      const conflict = left && right && conflictOf(left.domain, right.domain);
      if (!left || !right || !conflict || conflict.kind === 'varying') continue;
      yield {
        at: equality,
        about: [left.name, right.name].sort(),
        message: `The join pairs rows that are equal only by accident: ${described(left)}, but ${described(right)}.`,
        related: [declarationOf(left), declarationOf(right)],
        causes: [join],
      };
    }
  },
});

/** The equalities between the sides of a join, whether they are written in ON or in WHERE. */
function* equalitiesIn({ relations, facts }: RuleContext) {
  const equalities = (parts: readonly Expression[]) =>
    parts.flatMap((part) =>
      part.kind === 'compare' && ['=', 'not distinct'].includes(part.operator) ? [part] : [],
    );
  for (const relation of relations) {
    if (relation.kind === 'join' && relation.condition) {
      for (const equality of equalities(partsOf(relation.condition)))
        yield { join: relation, equality, rows: facts.join(relation).matched };
    } else if (relation.kind === 'filter') {
      for (const equality of equalities(conjunctsOf(relation.condition))) {
        const join = joinLinkedBy(equality, relation.input);
        if (join) yield { join, equality, rows: facts.at(relation) };
      }
    }
  }
}

function joinLinkedBy(equality: Expression, relation: Relation): Join | undefined {
  if (relation.kind !== 'join') return undefined;
  const columns = columnsIn(equality);
  const [first, second] = [relation.left, relation.right].filter((side) =>
    outputOf(side).some((column) => columns.includes(column)),
  );
  return second ? relation : first && joinLinkedBy(equality, first);
}
