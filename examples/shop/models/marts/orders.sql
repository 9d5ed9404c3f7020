select
    orders.order_id,
    orders.customer_id,
    orders.ordered_on,
    orders.status,
    orders.order_total,
    coalesce(paid.amount_paid, 0) as amount_paid,
    orders.order_total - coalesce(paid.amount_paid, 0) as amount_due
from {{ ref('stg_orders') }} as orders
left join {{ ref('order_payments') }} as paid
    on paid.order_id = orders.order_id
