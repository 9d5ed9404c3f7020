-- Customers, ranked by what they have paid.
with paid as (
    select
        orders.customer_id,
        sum(payments.amount) as amount_paid
    from {{ ref('stg_payments') }} as payments
    left join {{ ref('stg_orders') }} as orders
        on orders.order_id = payments.order_id
    group by orders.customer_id
)

select
    customer_id,
    amount_paid,
    rank() over (order by amount_paid desc) as payer_rank
from paid
