import { listed } from '../../facts/evidence';
import { unquoted } from '../../facts/names';
import { usageOf } from '../../facts/usage';
import type { Relation, WindowCall } from '../../plan/plan';
import { columnsIn } from '../../plan/walk';
import { words } from '../../text/words';
import { defineRule, type RuleContext } from '../rule';
import { namesAnEvent } from './likelihood';
import { isConstantOrder, isPresorted, namesOf, type Ties, tiesOn, valuesOf } from './ties';
import { atStake, ENDS, picksFirst, POSITIONAL, windowCallsIn } from './windows';

export const unorderedRankingWindow = defineRule({
  name: 'unordered_ranking_window',
  severity: 'warning',
  summary: 'A window function that depends on the order of rows is given none.',
  why:
    'Without an ORDER BY, or with one that is the same on every row of the partition, the engine ' +
    'takes the rows as they come. Row numbers, and the row that is kept or read, can change ' +
    'between builds of the same data. Order by what should come first, and then by a key. It is ' +
    'only a hint when the rows come straight from a sorted subquery or an array, when ' +
    'the order is a column that the partition only happens to determine, or when the call seems ' +
    "to remove repeats of one record: it keeps one row for an event's hash or index, for a long list " +
    "of columns, or for the model's own key where no other key shows that the rows differ.",
  quiet:
    'The rows of a partition agree on all that is kept, so only exact duplicates are removed; each ' +
    'partition has one row; or nothing uses the result.',
  example: {
    bad: `select order_id, row_number() over (partition by customer_id) as order_no
from {{ ref('orders') }}`,
    good: `select order_id,
  row_number() over (partition by customer_id order by ordered_on, order_id) as order_no
from {{ ref('orders') }}`,
  },
  *check(context) {
    for (const { window, call } of windowCallsIn(context)) {
      const { name, over } = call;
      if (SHARED_RANKS.has(name) && call.order.length === 0 && isConstantOrder(over.order)) {
        yield {
          at: call.column,
          about: [name, ...namesOf(over.partition, context.plan)],
          message: `${name.toUpperCase()} has nothing to order by, so all rows tie for first place.`,
        };
      }
      if ((!POSITIONAL.has(name) && !ENDS.has(name)) || call.order.length > 0) continue;
      const ties = tiesOn(over.partition, window.input, context);
      if (!ties) continue;
      const constant = isConstantOrder(over.order);
      if (!constant && !valuesOf(over.order).every((value) => ties.settles(value))) continue;
      const changing = atStake(window, call, ties, context);
      const unlisted = !ENDS.has(name) && usageOf(context).keepsUnlisted(window);
      if (changing.length === 0 && !unlisted) continue;
      const partition = namesOf(over.partition, context.plan);
      const within = partition.length > 0 ? ` within each ${listed(partition)}` : '';
      const lacks =
        over.order.length === 0
          ? 'has no ORDER BY'
          : `is ordered by a value that is the same on every row`;
      const what = changing.length > 0 ? listed(changing) : 'the other columns';
      const named = over.partition.flatMap(columnsIn);
      const inferred = valuesOf(over.order)
        .flatMap(columnsIn)
        .some((column) => !named.includes(column));
      const doubtful = inferred || removesRepeats(call, ties, context);
      yield {
        at: call.column,
        about: [name, ...partition, ...namesOf(call.arguments, context.plan)],
        ...((doubtful || isPresorted(window.input) || isArray(window.input)) && {
          severity: 'info',
        }),
        message:
          `${name.toUpperCase()} ${lacks}${within}, so rows that differ in ${what} are taken in any order, ` +
          'and the result can change from one build to the next.',
      };
    }
  },
});

const SHARED_RANKS = words('rank dense_rank percent_rank cume_dist');

/** A longer partition lists the record's columns, as DISTINCT would. */
const MAX_PARTITION_WIDTH = 5;

/** Whether the rows of a partition are likely to be copies of one record, of which any will do. */
function removesRepeats(call: WindowCall, ties: Ties, context: RuleContext): boolean {
  const { partition, order } = call.over;
  if (call.name !== 'row_number' || partition.length === 0) return false;
  if (partition.length > MAX_PARTITION_WIDTH) return true;
  if (!picksFirst(call, context)) return false;
  const { plan, properties, storage } = context;
  const names = namesOf(partition, plan).map((name) => name.toLowerCase());
  if (names.some(namesAnEvent)) return true;
  if (ties.keys().some(({ key }) => !key.proof.loose)) return false;
  // To sort by the partition's own column is to say that the order does not matter.
  if (!isConstantOrder(order)) return true;
  const declared = [
    storage.kind === 'replaced' ? [] : storage.uniqueKey,
    ...properties.assertions.map((each) => (each.kind === 'unique' ? each.columns : [])),
  ];
  return declared.some((key) =>
    names.every((name) => key.some((column) => unquoted(column).toLowerCase() === name)),
  );
}

function isArray(input: Relation): boolean {
  if (input.kind === 'cte') return isArray(input.cte.body);
  if (input.kind === 'join') return input.right.kind === 'expand';
  if (input.kind === 'project' || input.kind === 'filter') return isArray(input.input);
  return input.kind === 'expand' || input.kind === 'values';
}
