import { listed, quoted } from '../../facts/evidence';
import { PICKS_BY } from '../../facts/functions';
import { type Usage, usageOf } from '../../facts/usage';
import type { Expression, Measure } from '../../plan/plan';
import { words } from '../../text/words';
import { nameOfValue } from '../groupings';
import { defineRule, evidenceOf, relationsOf } from '../rule';
import { isSubscripted, LISTINGS } from './collections';
import { isUnlikely } from './likelihood';
import { tieBreak } from './tie-break';
import { isConstantOrder, namesOf, seemsFixedBy, tiesOn, valuesOf } from './ties';

export const nonUniqueAggregateOrderKeys = defineRule({
  name: 'non_unique_aggregate_order_keys',
  severity: 'warning',
  summary: 'An aggregate keeps the top values by an order in which rows can tie.',
  why:
    'MAX_BY, an ordered FIRST, and an ordered list that is cut by LIMIT or a subscript keep some ' +
    'rows of each group. When rows tie at the cut, the engine keeps any of them, and the result ' +
    'can change between builds of the same data. Append a key to the order. It is only a hint ' +
    'when ties are unlikely: the order has a time of day or an index, or the rest of the key is ' +
    'long or only descriptive, or the order is the name of what the value describes.',
  quiet:
    'The group and the order cover a key, tied rows have the same value, the whole list is kept, ' +
    'or no key of the input is known, as after `rn = 1` on a row number that comes from a source.',
  example: {
    bad: `select customer_id, first(status order by ordered_on desc) as last_status
from {{ ref('orders') }} group by 1`,
    good: `select customer_id, first(status order by ordered_on desc, order_id) as last_status
from {{ ref('orders') }} group by 1`,
  },
  *check(context) {
    for (const { input, keys, openKeys, measures } of relationsOf(context, 'aggregate')) {
      for (const call of openKeys ? [] : measures) {
        const [value] = call.arguments;
        if (!value || (call.order.length === 0 && !PICKS_BY.has(call.name))) continue;
        const usage = usageOf(context);
        const order = cuttingOrderOf(call, usage);
        if (order.length === 0 || !usage.matters(call.column)) continue;
        const groups = keys.map(({ expression }) => expression);
        const shared = [...groups, ...order];
        const ties = tiesOn(shared, input, context);
        const [nearest] = ties && !ties.settles(value) ? ties.keys() : [];
        if (!nearest) continue;
        const unlikely =
          isUnlikely({ input, groups, order, ...nearest }, context) ||
          isNamedBy(nameOfValue(value), namesOf(order, context.plan));
        yield {
          at: call.column,
          about: [call.name, nameOfValue(value), ...namesOf(order, context.plan)],
          ...(unlikely && { severity: 'info' }),
          message:
            `Rows with the same ${listed(namesOf(shared, context.plan))} tie, so which ${quoted(nameOfValue(value))} ` +
            `${call.name.toUpperCase()} keeps can change from one build to the next.`,
          related: evidenceOf(nearest.key.proof.steps),
          fixes: call.distinct ? [] : tieBreak(call.order, nearest.free, input, context),
        };
      }
    }
  },
});

/** Rows with one `store_name` are mostly of one store, and so have one `store_address`. */
function isNamedBy(value: string, order: readonly string[]): boolean {
  return seemsFixedBy(
    value,
    order.filter((name) => /_name$/i.test(name)),
  );
}

const PICKS_AN_END = words('first last any_value arbitrary');

/** The order by which some of a group's values are kept; empty if all are. */
function cuttingOrderOf(call: Measure, usage: Usage): readonly Expression[] {
  if (PICKS_BY.has(call.name)) return [...call.arguments.slice(1, 2), ...valuesOf(call.order)];
  if (isConstantOrder(call.order)) return [];
  const cuts = LISTINGS.has(call.name)
    ? call.limit !== undefined || isSubscripted(call.column, usage)
    : PICKS_AN_END.has(call.name);
  return cuts ? valuesOf(call.order) : [];
}
