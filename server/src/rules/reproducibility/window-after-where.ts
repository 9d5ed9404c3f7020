import { listed } from '../../facts/evidence';
import { columnsIn, conjunctsOf } from '../../plan/walk';
import { words } from '../../text/words';
import { defineRule } from '../rule';
import { namesOf } from './ties';
import { windowCallsIn } from './windows';

export const windowAfterWhere = defineRule({
  name: 'window_after_where',
  severity: 'off',
  summary: 'A window total stands beside a WHERE, and so adds up only the rows that were kept.',
  why:
    'WHERE is applied before window functions, so a share of "the total" is a share of what the ' +
    'filter left. If the total should cover all rows, compute it first and filter afterwards. The ' +
    'rule is off unless you turn it on, since the filtered total is usually the one that is meant.',
  quiet: 'The window has an ORDER BY, or the filter keeps or drops whole partitions.',
  example: {
    bad: `select order_id, total / sum(total) over () as share
from {{ ref('orders') }} where status = 'shipped'`,
    good: `select order_id, total / sum(total) over () as share
from {{ ref('orders') }} qualify status = 'shipped'`,
  },
  *check(context) {
    for (const { window, call } of windowCallsIn(context)) {
      const { input } = window;
      if (input.kind !== 'filter' || input.clause !== 'where') continue;
      if (!TOTALS.has(call.name) || call.over.order.length > 0) continue;
      const partition = call.over.partition.flatMap(columnsIn);
      const cutting = conjunctsOf(input.condition).filter((conjunct) =>
        columnsIn(conjunct).some((column) => !partition.includes(column)),
      );
      if (cutting.length === 0) continue;
      yield {
        at: call.column,
        about: [call.name, ...namesOf([...call.arguments, ...call.over.partition], context.plan)],
        message: `${call.name.toUpperCase()} sees only the rows that the WHERE on ${listed(namesOf(cutting, context.plan))} keeps, so it is not a total of all rows.`,
        related: cutting.map((at) => ({ at, message: 'This is applied before the window' })),
      };
    }
  },
});

const TOTALS = words('sum count avg ratio_to_report');
