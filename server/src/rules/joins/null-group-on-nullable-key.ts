import { quoted } from '../../facts/evidence';
import { identifierTest } from '../../facts/identifiers';
import { proveKey } from '../../facts/keys';
import { knownNullSource } from '../../facts/null-sources';
import { groupingsIn } from '../groupings';
import { sourceOfNull } from '../nulls/guards';
import { defineRule } from '../rule';
import { scopeOf } from './occurrences';

export const nullGroupOnNullableKey = defineRule({
  name: 'null_group_on_nullable_key',
  severity: 'info',
  summary: 'Rows are grouped by a column that an earlier step is known to leave NULL.',
  why:
    'All rows without a value fall into one group or partition, however unrelated they are. ' +
    'Filter them out, or label the group with COALESCE.',
  quiet:
    'Nothing shows that the column can be NULL, a filter or a test rules it out, or it only ' +
    'describes rows that another grouping column identifies.',
  example: {
    bad: `with used as (select order_id, nullif(coupon, '') as coupon from {{ ref('orders') }})
select coupon, count(*) as orders from used group by coupon`,
    good: `with used as (select order_id, nullif(coupon, '') as coupon from {{ ref('orders') }})
select coupon, count(*) as orders from used where coupon is not null group by coupon`,
  },
  yieldsTo: ['null_group_after_outer_join'],
  *check(context) {
    let identifies: ReturnType<typeof identifierTest> | undefined;
    for (const { noun, operator, items } of groupingsIn(context)) {
      const scope = scopeOf(operator, context);
      const keys = items.map(({ span, name, expression }) => {
        const facts = scope.of(expression);
        return { span, name, expression, facts, cause: knownNullSource(facts) };
      });
      const nullable = keys.filter(
        ({ expression, cause, facts }) =>
          expression.kind === 'column' &&
          cause &&
          facts.set?.members.length !== 0 &&
          (cause.kind !== 'padding' || cause.site.node !== context.node.id),
      );
      if (nullable.length === 0) continue;
      const isId = ({ name, facts }: (typeof keys)[number]) =>
        (identifies ??= identifierTest(context.relations, context.facts))(name, facts);
      if (keys.some((each) => !each.cause && isId(each))) continue;
      const key = nullable.find(isId) ?? nullable[0];
      if (
        !key?.cause ||
        proveKey(
          scope.input,
          keys.map(({ facts }) => facts),
        )
      )
        continue;
      yield {
        at: key,
        about: [noun, key.name],
        causes: [operator],
        message: `${quoted(key.name)} can be NULL because of ${key.cause.says}, and all such rows are pooled into one ${noun}.`,
        related: [sourceOfNull(key.cause)],
      };
    }
  },
});
