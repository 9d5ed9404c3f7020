-- Every customer, with what they have ordered and kept.
select
    customers.customer_id,
    customers.customer_name,
    count(orders.order_id) as order_count,
    sum(orders.amount_paid) as lifetime_value
from {{ ref('stg_customers') }} as customers
left join {{ ref('orders') }} as orders
    on orders.customer_id = customers.customer_id
where orders.status <> 'returned'
group by customers.customer_id, customers.customer_name
