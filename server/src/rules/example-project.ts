/** The dbt project that rules' examples are written for, by path. Only the seeds' headers matter. */
export const EXAMPLE_PROJECT: Readonly<Record<string, string>> = {
  'dbt_project.yml': 'name: store\nprofile: store\nmodels:\n  +materialized: table\n',
  'profiles.yml': 'store:\n  target: local\n  outputs:\n    local: { type: duckdb }\n',
  'seeds/customers.csv': 'customer_id,email,country,referrer_id,signed_up_on\n',
  'seeds/orders.csv': 'order_id,customer_id,status,ordered_on,total,coupon\n',
  'seeds/order_items.csv': 'order_id,line_no,product_id,warehouse,quantity,price\n',
  'seeds/payments.csv': 'payment_id,order_id,amount,currency,paid_on\n',
  'seeds/products.csv': 'product_id,name,category\n',
  'seeds/refunds.csv': 'refund_id,order_id,amount,reason\n',
  'seeds/stock.csv': 'product_id,warehouse,units\n',
  'seeds/events.csv': 'event_name,customer_id,seen_on\n',
  'seeds/properties.yml': `
seeds:
  - name: customers
    columns:
      - { name: customer_id, data_tests: [not_null, unique] }
      - { name: email, data_tests: [unique] }
  - name: products
    columns:
      - { name: product_id, data_tests: [not_null, unique] }
  - name: stock
    data_tests:
      - dbt_utils.unique_combination_of_columns:
          arguments: { combination_of_columns: [product_id, warehouse] }
  - name: orders
    columns:
      - { name: order_id, data_tests: [not_null, unique] }
      - { name: customer_id, data_tests: [not_null] }
      - name: status
        data_tests:
          - not_null
          - accepted_values: { arguments: { values: [placed, shipped, returned] } }
      - { name: ordered_on, data_tests: [not_null] }
      - { name: total, data_tests: [not_null] }
  - name: order_items
    data_tests:
      - dbt_utils.unique_combination_of_columns:
          arguments: { combination_of_columns: [order_id, line_no] }
    columns:
      - { name: order_id, data_tests: [not_null] }
      - { name: line_no, data_tests: [not_null] }
      - { name: product_id, data_tests: [not_null] }
  - name: payments
    columns:
      - { name: payment_id, data_tests: [not_null, unique] }
      - { name: order_id, data_tests: [not_null] }
  - name: refunds
    columns:
      - { name: refund_id, data_tests: [not_null, unique] }
`,
  'snapshots/customers_history.yml': `
snapshots:
  - name: customers_history
    relation: ref('customers')
    config: { strategy: check, check_cols: all, unique_key: customer_id }
`,
};
