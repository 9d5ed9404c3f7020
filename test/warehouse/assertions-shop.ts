export const HOSTILE = `it's "odd"; -- {{ 1 }} :x \\`;
const quoted = `"${HOSTILE.replaceAll('"', '""')}"`;

/** A project with each kind of check. Its tables are made by hand, so they can break their SQL's promises. */
export const SHOP = {
  'models/orders.sql': `select id, shop, line, email, live, amount, {% raw %}${quoted}{% endraw %} from raw_orders`,
  'models/totals.sql': `select shop, count(*) as n from {{ ref('orders') }} group by shop`,
  'models/overall.sql': `select max(amount) as most from {{ ref('orders') }}`,
  'models/plain.sql': `select amount from {{ ref('orders') }}`,
  'models/passing.sql': `{{ config(materialized='ephemeral') }} select 1 as n`,
  'models/schema.yml': `
models:
  - name: orders
    columns:
      - { name: id, data_tests: [unique, not_null] }
      - name: email
        data_tests:
          - unique: { config: { where: live, severity: warn } }
          - not_null: { config: { where: 'amount > 100 or amount < -100' } }
`,
  'grainline.yml': JSON.stringify({
    models: {
      orders: {
        keys: [['shop', 'line'], [HOSTILE]],
        assert: ['amount >= 0 -- no refunds', `email <> 'a;b'`],
      },
    },
  }),
};

export const SCRIPTS = ['orders.sql', 'overall.sql', 'plain.sql', 'totals.sql'];

export const tablesIn = (schema: string) => `
  create table ${schema}.orders
    (id int, shop int, line int, email text, live boolean, amount int, ${quoted} int);
  create table ${schema}.totals (shop int, n int);
  create table ${schema}.overall (most int);
  create view ${schema}.plain as select amount from ${schema}.orders;`;

/** Repeats only what a key ignores or a `where` leaves out. An assert meets a NULL. */
export const goodLoad = (schema: string) => `
  insert into ${schema}.orders values
    (1, 1, 1, 'a', true, 5, 1), (2, 1, 2, 'a', false, null, 2),
    (3, 2, null, null, true, 0, 3), (4, 3, 1, null, true, 7, 4);
  insert into ${schema}.totals values (1, 2), (null, 1);
  insert into ${schema}.overall values (7);`;

export const badLoad = (schema: string) => `
  insert into ${schema}.orders values
    (1, 2, null, 'a', true, -1, 1), (null, 4, 1, null, false, 200, 5), (null, 5, 1, 'a;b', true, 1, 1);
  insert into ${schema}.totals values (null, null);
  insert into ${schema}.overall values (8);`;

/** The failing rows of each check after both loads. */
export const FAILURES = {
  'unique(id)': 2,
  'not_null(id)': 2,
  'unique(email) where live': 2,
  'not_null(email) where amount > 100 or amount < -100': 1,
  'key(line, shop)': 2,
  [`key(${HOSTILE})`]: 3,
  'assert amount >= 0': 1,
  [`assert email <> 'a;b'`]: 1,
  'key(shop)': 2,
  'not_null(n)': 1,
  at_most_one_row: 2,
};

export function runResults(invocation: string, results: readonly object[], which = 'run'): string {
  const metadata = { invocation_id: invocation, generated_at: '2026-01-14T09:30:00.123456Z' };
  return JSON.stringify({ metadata, args: { which }, results });
}
