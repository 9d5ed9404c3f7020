import { describe, expect, it } from 'vitest';
import { RULES } from '../../server/src/rules/catalogue';
import { parseCaseFile } from './case-file';
import { caseRunner, type Outcome } from './cases';

const RULE = 'where_on_outer_joined_nullable';
const FILTERED = `select o.order_id from {{ ref('orders') }} as o
left join {{ ref('payments') }} as p using (order_id)
where p.amount > 0`;

function outcomes(text: string): Outcome[] {
  const file = parseCaseFile(text);
  return file.cases.map(caseRunner(file, RULES));
}

describe('case files', () => {
  it('lists misses and false alarms apart', () => {
    const [marked, unmarked, misplaced, otherWords, ruleOff] = outcomes(`--: rules ${RULE}
=== marked
${FILTERED} --! ${RULE}
=== unmarked
${FILTERED}
=== missed
select 1 as n --! ${RULE} error
=== other_words
${FILTERED} --! ${RULE} "never said"
=== rule_off
--: rules none
${FILTERED}`);
    expect(marked).toEqual({ wrongFacts: [], misses: [], falseAlarms: [] });
    expect(unmarked?.falseAlarms).toEqual([expect.stringContaining('models/unmarked.sql:3')]);
    expect(misplaced?.misses).toEqual([`models/missed.sql:1 ${RULE} error`]);
    expect([otherWords?.misses.length, otherWords?.falseAlarms.length]).toEqual([1, 1]);
    expect(ruleOff?.falseAlarms).toEqual([]);
  });

  it.each([
    'key status',
    'key order_id, status',
    'key-ignoring-nulls order_id',
    'not-key order_id, status',
    'no-key',
    'not-sql-key order_id',
    'origin derived order_id',
    'determines status -> order_id',
    'never-null coupon',
    'provenance status computed',
    'from status orders.total',
    'type status varchar',
    'values status placed',
    'repeated status',
    'columns order_id',
    'open',
    'status partial',
    'edge orders dropped status',
    'joins one-to-one',
  ])('fails on the false assertion "%s"', (assertion) => {
    const [outcome] = outcomes(`=== copy\n--: ${assertion}\nselect * from {{ ref('orders') }}`);
    expect(outcome?.wrongFacts).toEqual([expect.stringContaining(assertion)]);
  });

  it('does not take an unread model for an innocent one', () => {
    expect(outcomes('=== broken\nselect (')[0]?.wrongFacts).toEqual([
      expect.stringContaining('found unread'),
    ]);
  });
});
