import { describe, expect, it } from 'vitest';
import { fixed } from '../../support/fixes';

describe('fixes', () => {
  it('rotates the items of a branch into the order of the first', () => {
    const first = `select order_id, amount, currency from {{ ref('payments') }} union all `;
    const from = ` from {{ ref('refunds') }}`;
    expect(
      fixed('union_column_order', `${first}select amount, reason as currency, order_id${from}`),
    ).toEqual({
      'Put the columns in the order of the first branch': `${first}select order_id, amount, reason as currency${from}`,
    });
  });

  it('does not reorder items that GROUP BY may point at by position', () => {
    const sql = `select order_id, amount from {{ ref('payments') }} union all
      select sum(amount) as amount, order_id from {{ ref('refunds') }} group by 2`;
    expect(fixed('union_column_order', sql)).toEqual({});
  });

  it('brackets either reading of AND and OR', () => {
    const where = `select order_id from {{ ref('orders') }} where `;
    const fixes = fixed('and_or_precedence', `${where}coupon = 'A' or coupon = 'B' and total > 1`);
    expect(Object.values(fixes)).toEqual([
      `${where}(coupon = 'A' or coupon = 'B') and total > 1`,
      `${where}coupon = 'A' or (coupon = 'B' and total > 1)`,
    ]);
  });
});
