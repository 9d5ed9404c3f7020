import { expect, it } from 'vitest';
import { fixed } from '../../support/fixes';

const SELECT = `select order_id from {{ ref('orders') }} where`;

it('turns NOT IN into a NOT EXISTS that does not capture the outer column', () => {
  const from = `from {{ ref('refunds') }} where amount > 0`;
  expect(
    fixed('not_in_nullable_subquery', `${SELECT} order_id not in (select order_id ${from})`),
  ).toEqual({
    'Use NOT EXISTS': `${SELECT} not exists (select 1 from (select order_id as excluded_value ${from}) as excluded_values where excluded_value = order_id)`,
  });
});

it('turns `= null` into IS NULL', () => {
  expect(fixed('null_unsafe_comparison', `${SELECT} null = coupon`)).toEqual({
    'Use IS NULL': `${SELECT} coupon is null`,
  });
});
