select
    order_id,
    {%- for method in var('payment_methods') %}
    sum(case when method = '{{ method }}' then amount else 0 end) as paid_by_{{ method }},
    {%- endfor %}
    sum(amount) as amount_paid
from {{ ref('stg_payments') }}
group by order_id
