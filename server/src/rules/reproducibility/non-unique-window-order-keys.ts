import { determines } from '../../facts/dependencies';
import { listed } from '../../facts/evidence';
import { columnFinder } from '../../facts/names';
import type { Window, WindowCall } from '../../plan/plan';
import { defineRule, evidenceOf, type RuleContext } from '../rule';
import { isUnlikely } from './likelihood';
import { tieBreak } from './tie-break';
import { isConstantOrder, namesOf, seemsFixedBy, tiesOn, valuesOf } from './ties';
import { atStake, likenessOf, specOf, tellsTiesApart, windowCallsIn } from './windows';

export const nonUniqueWindowOrderKeys = defineRule({
  name: 'non_unique_window_order_keys',
  severity: 'warning',
  summary: "Rows can tie in a window's order, and the result depends on which comes first.",
  why:
    'The partition and the order together cover no key of the input, so two rows can share them. ' +
    'The engine breaks such a tie as it likes, and the row that is kept, numbered or read can ' +
    'change between builds of the same data. Append the rest of the key to the ORDER BY. It is ' +
    'only a hint when ties are unlikely: the window has a time of day, or a hash or an index that ' +
    'marks one event, or is ordered by a position, a version, an average or a concatenation of the ' +
    'rest of the key; the key is a GROUP BY or DISTINCT that may well hold descriptive columns; ' +
    'the key is much wider than the window; or the rest of it is named like a column that the rows share ' +
    '(`week_end`, beside `week_start`) or a date whose MIN or MAX they share, or is only the time of ' +
    'a transaction that they share.',
  quiet:
    'The function treats tied rows alike (RANK, DENSE_RANK, a RANGE frame), tied rows agree on all ' +
    "that is kept (a column that is only sorted by is not kept), the model's own uniqueness test would fail on a tie, or no key of the input is known, " +
    'as after `rn = 1` on a row number that comes from a source.',
  example: {
    bad: `select customer_id, total from {{ ref('orders') }}
qualify row_number() over (partition by customer_id order by ordered_on desc) = 1`,
    good: `select customer_id, total from {{ ref('orders') }}
qualify row_number() over (partition by customer_id order by ordered_on desc, order_id) = 1`,
  },
  yieldsTo: ['unordered_ranking_window', 'window_partition_misses_key'],
  *check(context) {
    const reported = new Set<string>();
    for (const { window, call } of windowCallsIn(context)) {
      const { name, over } = call;
      if (!tellsTiesApart(call) || isConstantOrder(over.order)) continue;
      const ties = tiesOn(specOf(call), window.input, context);
      const [nearest] = ties?.keys() ?? [];
      const changing = ties && nearest ? atStake(window, call, ties, context) : [];
      if (!nearest || changing.length === 0 || isRuledOutByTest(window, call, context)) continue;
      const likeness = likenessOf(window, call);
      if (reported.has(likeness)) continue;
      reported.add(likeness);
      const shared = namesOf(specOf(call), context.plan);
      const tie = { input: window.input, groups: over.partition, order: valuesOf(over.order) };
      const unlikely =
        isUnlikely({ ...tie, ...nearest }, context) ||
        changing.every((one) => seemsFixedBy(one, shared));
      yield {
        at: call.column,
        about: [name, ...shared, ...namesOf(call.arguments, context.plan)],
        ...(unlikely && { severity: 'info' }),
        message:
          `Rows with the same ${listed(shared)} tie, and ${name.toUpperCase()} takes them in any order. ` +
          `They can differ in ${listed(changing)}, so the result can change from one build to the next.`,
        related: evidenceOf(nearest.key.proof.steps),
        fixes: tieBreak(over.order, nearest.free, window.input, context),
      };
    }
  },
});

/** Whether tied rows would all reach the output, and fail a uniqueness test there. */
function isRuledOutByTest(window: Window, call: WindowCall, context: RuleContext): boolean {
  const { facts, plan, properties, relations } = context;
  const output = facts.at(plan.root);
  if (output.row !== facts.at(window).row) return false;
  if (relations.some(({ id, kind }) => id > window.id && DROPS_ROWS.includes(kind))) return false;
  const scope = facts.over(window);
  const shared = specOf(call).map((value) => scope.of(value).value);
  const find = columnFinder([...output.columns].map(([{ name }, { value }]) => ({ name, value })));
  return properties.assertions.some((assertion) => {
    if (assertion.kind !== 'unique' || assertion.where !== undefined) return false;
    const key = assertion.columns.map((name) => find(name)?.value ?? -1);
    return determines(output.dependencies, shared, key);
  });
}

const DROPS_ROWS = ['filter', 'distinct', 'join', 'sort'];
