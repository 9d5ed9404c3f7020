import { expect, test } from 'vitest';
import { describeCases } from '../../support/cases';
import { fixed } from '../../support/fixes';

describeCases(import.meta.dirname);

test('the fix joins on the forgotten column, and keeps the comment', () => {
  const join = `select i.order_id, i.line_no, s.units
from {{ ref('order_items') }} as i
left join {{ ref('stock') }} as s on s.product_id = i.product_id`;
  expect(fixed('join_fanout', `${join} -- on hand`)).toEqual({
    'Also join on s.warehouse = i.warehouse': `${join} and s.warehouse = i.warehouse -- on hand`,
  });
});
