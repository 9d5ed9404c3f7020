import { describe, expect, it } from 'vitest';
import { fixed } from '../../support/fixes';

const FROM = `select o.order_id from {{ ref('orders') }} as o left join {{ ref('customers') }} as c`;
const ON = 'on c.customer_id = o.customer_id';

describe('an outer join that WHERE undoes', () => {
  const fixes = (rest: string) => fixed('where_on_outer_joined_nullable', `${FROM} ${rest}`);

  it.each([
    [`${ON} where c.country = 'DE'`, `${ON} and c.country = 'DE'`],
    [
      `${ON} where c.country = 'DE' and o.total > 0`,
      `${ON} and c.country = 'DE' where o.total > 0`,
    ],
    [
      `${ON} where o.total > 0 and (c.country = 'DE' or c.country = 'AT')`,
      `${ON} and (c.country = 'DE' or c.country = 'AT') where o.total > 0`,
    ],
    [
      `${ON} where c.country = 'DE' and o.total > 0 and c.email like '%.de'`,
      `${ON} and c.country = 'DE' and c.email like '%.de' where o.total > 0`,
    ],
    [
      `${ON} or c.referrer_id = o.customer_id where c.country = 'DE'`,
      `on (c.customer_id = o.customer_id or c.referrer_id = o.customer_id) and c.country = 'DE'`,
    ],
  ])('moves the condition of `%s`', (before, after) => {
    expect(fixes(before)['Move the condition to ON']?.trimEnd()).toBe(`${FROM} ${after}`);
  });

  it('can only make a join with USING inner', () => {
    const rest = `using (customer_id) where c.country = 'DE'`;
    expect(fixes(rest)).toEqual({ 'Write INNER JOIN': `${FROM.replace('left', 'inner')} ${rest}` });
  });
});

it("compares a column with the other table's", () => {
  expect(fixed('self_comparison', `${FROM} on c.customer_id = c.customer_id`)).toEqual({
    'Compare with o.customer_id': `${FROM} ${ON}`,
  });
});
