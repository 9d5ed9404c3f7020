version: 2

models:
  - name: stg_customers
    description: Everyone who has an account, whether or not they have ordered.
    columns:
      - name: customer_id
        data_tests: [unique, not_null]

  - name: stg_orders
    description: Orders from the web shop.
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: customer_id
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_customers')
                field: customer_id
      - name: status
        data_tests:
          - accepted_values:
              arguments:
                values: [placed, delivered, returned]
      - name: order_total
        description: What the order costs, in euros.
        data_tests: [not_null]

  - name: stg_payments
    description: Payments received. An order can be paid in parts, and some payments are for orders from before the web shop.
    columns:
      - name: payment_id
        data_tests: [unique, not_null]
      - name: order_id
        data_tests: [not_null]
      - name: amount
        description: What was paid, in euros.
        data_tests: [not_null]
