import type { Files } from './editor';

export const FILTER = 'where_on_outer_joined_nullable';

export const REPORT = `select s.spend, c.email
from {{ ref('spend') }} as s
left join {{ ref('customers') }} as c on c.customer_id = s.customer_id
where c.country = 'DE'
`;

export const SPEND = `select customer_id, sum(total) as spend
from {{ ref('orders') }}
group by customer_id
`;

/** Seeds, a source, staging models, and a report with one bug. */
export const SHOP: Files = {
  'dbt_project.yml': 'name: shop\nprofile: shop\n',
  'profiles.yml': 'shop:\n  target: dev\n  outputs:\n    dev: { type: duckdb }\n',
  'seeds/raw_orders.csv': 'id,customer_id,status,cents\n1,1,paid,100\n',
  'macros/dollars.sql': '{# Money. #}\n{% macro dollars(column) %}{{ column }} / 100{% endmacro %}',
  'models/orders.sql': `with renamed as (
  select
    id as order_id,
    customer_id,
    status,
    cast({{ dollars('cents') }} as decimal(12, 2)) as total
  from {{ ref('raw_orders') }}
)
select * from renamed
`,
  'models/customers.sql': "select customer_id, email, country from {{ source('crm', 'people') }}\n",
  'models/spend.sql': SPEND,
  'models/report.sql': REPORT,
  'models/schema.yml': `sources:
  - name: crm
    tables:
      - name: people
        columns:
          - name: email
            description: Where receipts go.
models:
  - name: orders
    description: Every order placed.
    columns:
      - name: order_id
        tests: [unique, not_null]
      - name: customer_id
        tests:
          - relationships: { to: "ref('customers')", field: customer_id }
      - name: status
        tests:
          - accepted_values: { values: [paid, returned] }
      - name: total
        description: In dollars.
  - name: customers
    columns:
      - name: customer_id
        tests: [unique, not_null]
`,
};

export function under(folder: string, files: Files): Files {
  return Object.fromEntries(
    Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]),
  );
}
