import { quoted } from '../../facts/evidence';
import { isNamedAsId } from '../../facts/names';
import { knownNullSource } from '../../facts/null-sources';
import { nameOf } from '../../plan/relation-name';
import { nameOfValue } from '../groupings';
import { sourceOfNull } from '../nulls/guards';
import { defineRule, relationsOf, type RuleContext } from '../rule';
import { scopeOf } from './occurrences';
import { equalitiesOf } from './sides';

export const joinOnNullableKey = defineRule({
  name: 'join_on_nullable_key',
  severity: 'info',
  summary: 'An inner join matches on a column that is known to be NULL for some rows.',
  why:
    'NULL equals nothing, so the join drops those rows without a word, which undoes any outer ' +
    'join that kept them. Use a left join to keep them, or filter them out first to say that ' +
    'they should go.',
  quiet:
    'Nothing shows that the key can be NULL, a filter or a test rules it out, or the NULL arises ' +
    'several models away and the join is not on a single id.',
  example: {
    bad: `select p.payment_id, c.email
from {{ ref('payments') }} as p
left join {{ ref('orders') }} as o on o.order_id = p.order_id
inner join {{ ref('customers') }} as c on c.customer_id = o.customer_id`,
    good: `select p.payment_id, c.email
from {{ ref('payments') }} as p
left join {{ ref('orders') }} as o on o.order_id = p.order_id
left join {{ ref('customers') }} as c on c.customer_id = o.customer_id`,
  },
  *check(context) {
    for (const join of relationsOf(context, 'join')) {
      if (join.type !== 'inner') continue;
      const keys = equalitiesOf(join, context.facts).flatMap(({ conjunct, left, right }) => [
        { conjunct, key: left, side: join.left },
        { conjunct, key: right, side: join.right },
      ]);
      for (const { conjunct, key, side } of keys) {
        const cause = key.kind === 'column' && knownNullSource(scopeOf(join, context).of(key));
        if (!cause) continue;
        const isId = isNamedAsId(nameOfValue(key)) && keys.length === 2;
        if (!isId && !isNearby(cause.site.node, context)) continue;
        yield {
          at: conjunct,
          about: [nameOf(join.right), nameOfValue(key)],
          message: `${quoted(nameOfValue(key))} can be NULL because of ${cause.says}, and the inner join drops those rows of ${quoted(nameOf(side))}.`,
          related: [sourceOfNull(cause)],
        };
        break;
      }
    }
  },
});

function isNearby(source: string, context: RuleContext): boolean {
  return (
    source === context.node.id || relationsOf(context, 'scan').some(({ node }) => node === source)
  );
}
