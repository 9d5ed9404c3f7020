import { resolved } from '../../facts/definitions';
import { quoted } from '../../facts/evidence';
import type { Expression, Plan } from '../../plan/plan';
import { columnsIn } from '../../plan/walk';
import { isNullLiteral } from '../../facts/rejection';
import { nameOfValue } from '../groupings';
import { defineRule, relationsOf } from '../rule';
import { equalitiesOf } from './sides';

export const coalesceOnJoinKey = defineRule({
  name: 'coalesce_on_join_key',
  severity: 'info',
  summary: 'A join key is defaulted to a literal, so that "no value" matches as a value.',
  why:
    'Every row without a key matches the rows of the other side that have the literal, or that ' +
    'are defaulted to it too. If NULL should match NULL, IS NOT DISTINCT FROM says so and cannot ' +
    'collide with a real value.',
  quiet: 'The fallback is another column.',
  example: {
    bad: `select r.refund_id, o.status
from {{ ref('refunds') }} as r
left join {{ ref('orders') }} as o on coalesce(r.order_id, 0) = o.order_id`,
    good: `select r.refund_id, o.status
from {{ ref('refunds') }} as r
left join {{ ref('orders') }} as o on r.order_id = o.order_id`,
  },
  *check(context) {
    const { plan, facts, writing } = context;
    for (const join of relationsOf(context, 'join')) {
      for (const { conjunct, left, right } of equalitiesOf(join, facts)) {
        const [key, second] = [left, right].filter((each) => fallsBackToLiteral(each, plan));
        // A macro that defaults both sides is a portable IS NOT DISTINCT FROM.
        if (!key || (second && writing.isGenerated(key.span))) continue;
        const name = nameOfValue(key);
        yield {
          at: conjunct,
          about: [name],
          message: second
            ? `Both sides default ${quoted(name)}, so every row without one matches every other, and any that really has the default.`
            : `Rows with no ${quoted(name)} take the default, and match any row of the other side that really has that value.`,
        };
      }
    }
  },
});

function fallsBackToLiteral(key: Expression, plan: Plan): boolean {
  const part = resolved(key, plan);
  if (part.kind === 'cast') return fallsBackToLiteral(part.operand, plan);
  if (part.kind !== 'call') return false;
  const fallback = part.arguments.at(-1);
  if (!fallback || part.name === 'zeroifnull') return fallback !== undefined;
  if (part.name !== 'coalesce')
    return part.arguments.length === 1 && fallsBackToLiteral(fallback, plan);
  const constant = fallback.kind === 'cast' ? fallback.operand : fallback;
  return constant.kind === 'literal' && !isNullLiteral(constant) && columnsIn(part).length > 0;
}
