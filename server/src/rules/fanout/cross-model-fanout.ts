import { quoted, sameSite } from '../../facts/evidence';
import { defineRule } from '../rule';
import { overcountsIn } from './overcounts';
import { keyEvidence, overcountText, severityOf, whyRepeated } from './wording';

export const crossModelFanout = defineRule({
  name: 'cross_model_fanout',
  severity: 'error',
  summary: 'An aggregate adds up a value that a join in an upstream model has repeated.',
  why:
    "A model that lists orders with their items shows the order's total on every item. Nothing " +
    'is wrong until a later model sums that column. Read the value from a model at its own ' +
    'grain, or make it unique again first. It is an error where the upstream join binds part of ' +
    'a compound key, and a warning where it only misses a key; the hints are those of ' +
    '`join_fanout`. Each upstream join is reported once in a model, at the first aggregate that it spoils.',
  quiet:
    'The value is made unique again (DISTINCT, a `row_number() = 1` pick, a filter that pins the ' +
    'other side), the aggregate ignores duplicates, or a unit price or a flag was looked up for ' +
    'each row.',
  example: {
    files: {
      'models/order_lines.sql': `select o.order_id, o.customer_id, o.total, i.line_no, i.quantity, i.price
from {{ ref('orders') }} as o
join {{ ref('order_items') }} as i on i.order_id = o.order_id`,
    },
    bad: `select customer_id, sum(total) as revenue
from {{ ref('order_lines') }}
group by customer_id`,
    good: `select customer_id, sum(quantity * price) as revenue
from {{ ref('order_lines') }}
group by customer_id`,
  },
  *check(context) {
    const upstream = overcountsIn(context).filter(
      ({ repetition: { site, match } }) => site.node !== context.node.id && !match.crossed,
    );
    const reported = new Set<object>();
    for (const overcount of upstream) {
      const { call, name, repetition } = overcount;
      const { site, match } = repetition;
      if (reported.has(call)) continue;
      // One join is one cause, however many aggregates it spoils.
      const others = upstream.filter(
        (each) =>
          each.call !== call && !reported.has(each.call) && sameSite(each.repetition.site, site),
      );
      for (const each of [overcount, ...others]) reported.add(each.call);
      const label = context.parent(site.node)?.label ?? '';
      yield {
        at: call.column,
        about: [call.name, name],
        severity: severityOf(match),
        message: `${overcountText(overcount)}: in ${quoted(label)}, ${whyRepeated(repetition)}.`,
        related: [
          { at: site, message: `The join that repeats ${quoted(name)}` },
          ...keyEvidence(match),
          ...others.map((each) => ({
            at: each.call.column,
            message: `${overcountText(each)} too`,
          })),
        ],
      };
    }
  },
});
