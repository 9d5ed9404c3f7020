import type { Files } from './run';

export const BARE: Files = {
  'dbt_project.yml': 'name: shop\nprofile: shop\n',
  'profiles.yml': `shop:
  target: dev
  outputs:
    dev: { type: duckdb }
    prod: { type: snowflake }
`,
};

/** raw.orders → orders → spend → big_spenders → the exposure; customers → spend. */
export const SHOP: Files = {
  ...BARE,
  'seeds/customers.csv': 'customer_id,name\n1,Ann\n',
  'models/orders.sql': `select
    id as order_id,
    customer_id,
    cast(cents as decimal(12, 2)) as amount,
    status
from {{ source('raw', 'orders') }}
`,
  'models/spend.sql': `select
    customers.customer_id,
    sum(orders.amount) as total
from {{ ref('customers') }} as customers
left join {{ ref('orders') }} as orders
    on orders.customer_id = customers.customer_id
group by 1
`,
  'models/big_spenders.sql': `select customer_id, total from {{ ref('spend') }} where customer_id > 9\n`,
  'models/shop.yml': `sources:
  - name: raw
    tables: [{ name: orders }]
models:
  - name: orders
    columns:
      - name: order_id
        data_tests: [unique, not_null]
  - name: spend
    columns:
      - name: total
        description: All that was paid.
exposures:
  - name: board
    type: dashboard
    owner: { name: Finance }
    depends_on: ["ref('big_spenders')"]
`,
};

export const RULE = 'where_on_outer_joined_nullable';

/** The WHERE on line 5 undoes the left join. */
export const BUGGY = `select customers.customer_id, orders.order_id
from {{ ref('customers') }} as customers
left join {{ ref('orders') }} as orders
    on orders.customer_id = customers.customer_id
where orders.status <> 'returned'
`;
