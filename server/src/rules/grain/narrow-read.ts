import { edgesOf } from '../../facts/edges';
import { listed, quoted } from '../../facts/evidence';
import { defineRule, relationsOf } from '../rule';

/** Leaving out a handful of columns is ordinary projection. */
const MIN_UNUSED = 4;

export const narrowRead = defineRule({
  name: 'narrow_read',
  severity: 'off',
  summary: "A model uses less than half of a parent's columns.",
  why:
    'Whatever the parent worked out in the other columns stops here, and a reader further down ' +
    'may derive it again, differently. Most narrow reads are meant, so the rule is off: turn it on ' +
    'for the layers that should pass everything on.',
  quiet:
    "The parent's columns are not all known, or fewer than four go unused. A column that is only " +
    'joined, filtered or grouped on counts as used.',
  example: {
    bad: `select order_id from {{ ref('orders') }}`,
    good: `select order_id, customer_id, status, ordered_on, total from {{ ref('orders') }}`,
  },
  *check(context) {
    const { branch, model, node, parent } = context;
    if (branch !== 'full' || !model.complete) return;
    const scans = relationsOf(context, 'scan');
    for (const edge of edgesOf(node.id, model.branches)) {
      const summary = edge.node === undefined ? undefined : parent(edge.node)?.summary;
      const scan = scans.find((each) => each.node === edge.node);
      if (!summary || summary.open || !scan) continue;
      const used = new Set([...edge.joinedOn, ...edge.shapesRows, ...edge.aggregated]);
      const unused = edge.dropped.filter((name) => !used.has(name));
      const total = summary.columns.length;
      if (unused.length < MIN_UNUSED || unused.length * 2 <= total) continue;
      yield {
        at: scan,
        about: [edge.relation],
        message: `${unused.length} of the ${total} columns of ${quoted(edge.relation)} stop here: ${listed(unused)}.`,
      };
    }
  },
});
