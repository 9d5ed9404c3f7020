version: 2

models:
  - name: order_payments
    description: What has been paid for each order, by method.

  - name: orders
    description: Each order, with what has been paid and what is still due.
    columns:
      - name: order_id
        data_tests: [unique, not_null]

  - name: customers
    description: Every customer, with what they have ordered and kept.
    columns:
      - name: customer_id
        data_tests: [unique, not_null]
      - name: lifetime_value
        description: What the customer has paid for orders that they kept, in euros.

  - name: top_payers
    description: Customers, ranked by what they have paid.
    columns:
      - name: amount_paid
        data_tests: [not_null]

  - name: daily_revenue
    description: The value of each day's paid orders.
    columns:
      - name: revenue
        data_tests: [not_null]
