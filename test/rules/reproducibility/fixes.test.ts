import { expect, it } from 'vitest';
import { fixed } from '../../support/fixes';

it('appends the free part of the key, qualified where tables are joined', () => {
  const sql = (order: string) => `select o.customer_id, i.price
    from {{ ref('order_items') }} as i join {{ ref('orders') }} as o on o.order_id = i.order_id
    qualify row_number() over (partition by o.order_id order by ${order}) = 1`;
  expect(fixed('non_unique_window_order_keys', sql('i.quantity desc'))).toEqual({
    'Break ties by i.line_no': sql('i.quantity desc, i.line_no'),
  });
});
