select
    id as order_id,
    customer_id,
    ordered_on,
    status,
    {{ cents_to_euros('total_cents') }} as order_total
from {{ ref('raw_orders') }}
