-- The value of each day's paid orders, and how much of it came by card.
select
    orders.ordered_on,
    sum(orders.order_total) as revenue,
    sum(case when payments.method = 'card' then payments.amount else 0 end) as paid_by_card
from {{ ref('stg_orders') }} as orders
inner join {{ ref('stg_payments') }} as payments
    on payments.order_id = orders.order_id
group by orders.ordered_on
