import { listed } from '../../facts/evidence';
import { defineRule, evidenceOf } from '../rule';
import { finerGrain, onlyAddsOwner } from './finer-grain';
import { exampleTest, testsOf } from './tests';

export const grainContradictsTest = defineRule({
  name: 'grain_contradicts_test',
  severity: 'warning',
  summary: 'A uniqueness test names only a part of the grain that the SQL produces.',
  why:
    'The test and the query disagree about what one row is. The test passes only until one key ' +
    'has two values of the other columns, and whoever trusts it joins on too little. Test the ' +
    'whole grain, or aggregate the other columns away. It is only a hint where the data often ' +
    'determines them: after a wide GROUP BY, a DISTINCT, a UNION, a join or a pick by RANK, or where they only ' +
    'name the owner of the thing whose id is tested (`tenant_id`, beside `order_id` in `orders`).',
  quiet:
    'The other columns are attributes of the tested key, by a known dependency or by their ' +
    "names, here or in the parent (a transaction's time is one); " +
    'they come from a table that is joined on a constant; the test has a `where`; or a later filter may keep one row of each key.',
  yieldsTo: ['join_fanout', 'incremental_key_not_unique'],
  example: {
    bad: `select customer_id, ordered_on, sum(total) as spend
from {{ ref('orders') }}
group by customer_id, ordered_on`,
    good: `select customer_id, max(ordered_on) as last_ordered_on, sum(total) as spend
from {{ ref('orders') }}
where total > 0
group by customer_id`,
    files: exampleTest('customer_id', 'unique'),
  },
  *check(context) {
    for (const { columns, where, site } of testsOf(context, 'unique')) {
      const finer = where === undefined ? finerGrain(columns, context) : undefined;
      if (!finer || finer.reading === 'attributes') continue;
      const doubtful =
        finer.reading === 'doubtful' || onlyAddsOwner(finer, columns, context.node.label);
      yield {
        at: site,
        about: columns,
        causes: finer.causes,
        ...(doubtful && { severity: 'info' }),
        message:
          `This test expects one row per ${listed(columns)}, but the SQL gives one per ` +
          `${listed(finer.grain)}. It fails as soon as two rows differ only in ${listed(finer.rest)}.`,
        related: evidenceOf(finer.proof.steps),
      };
    }
  },
});
