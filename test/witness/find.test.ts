import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { RULES } from '../../server/src/rules/catalogue';
import type { Database } from '../../server/src/witness/database';
import { hasWitnesses, witnessOf, witnessOfChange } from '../../server/src/witness/find';
import { Comparison } from '../../server/src/workspace/comparison/comparison';
import { nativeDatabase } from './native';
import {
  exampleWith,
  expectRows,
  expectTestsToPass,
  findingOf,
  load,
  witnessIn,
  type Files,
} from './rows-support';

let database: Database;
beforeAll(async () => void (database = await nativeDatabase()));
afterAll(() => database.close());

const revenue = (where: string, joins = '') =>
  `select sum(o.total) as revenue from @orders o
   join @order_items i on i.order_id = o.order_id ${joins} where ${where}`;
const GERMAN = `select o.order_id from @orders o
  left join @customers c on c.customer_id = o.customer_id where c.country = 'DE'`;
const UNDONE = 'where_on_outer_joined_nullable';

async function expectWhole(sql: string, rule: string, files?: Files) {
  const project = exampleWith(sql, files);
  const witness = await witnessIn(project, rule, database);
  expect(witness.whole).toBe(true);
  await load(witness, database);
  await expectTestsToPass(witness, project, database);
  await expectRows(sql, witness.results[0], database);
  return witness;
}

test.each(RULES.filter(({ name }) => hasWitnesses(name)))(
  'the example of $name has a witness',
  async ({ name, example }) => {
    const project = exampleWith(example.bad, example.files, { dialect: example.dialect });
    expect((await witnessIn(project, name, database)).whole).toBe(true);
  },
);

describe('rows get through the conditions on the way', () => {
  test.each([
    "o.status = 'returned' and o.total between 100 and 110",
    "o.status not in ('placed', 'shipped') and o.coupon like 'SUMMER%'",
    "o.ordered_on < date '2019-06-01' and o.coupon is null",
    "o.total - o.customer_id > 500 and upper(o.coupon) = 'X'",
    "case when o.status = 'placed' then 0 when o.total > 70 then 1 end = 1",
    'o.order_id in (select order_id from @payments where amount < 0)',
    'exists (select 1 from @refunds r where r.order_id = o.order_id and r.amount > o.total)',
    'extract(year from o.ordered_on) = 2021',
    'o.total / 4 > 100.6 and i.price * 100 < 250 and dayofweek(o.ordered_on) = 0',
    'length(i.warehouse) = 5 and length(o.coupon) > 3',
    'o.customer_id in (select customer_id from @orders group by 1 having count(*) >= 3)',
  ])('%s', (where) => expectWhole(revenue(where), 'join_fanout'));

  test('and through further joins', () =>
    expectWhole(
      revenue("c.country = 'SE'", 'join @customers c on c.customer_id = o.customer_id + 1'),
      'join_fanout',
    ));
});

test('a group gets the rows that its HAVING counts', async () => {
  const sql = `select c.customer_id, count(*) as n from @orders o
    left join @customers c on c.customer_id = o.customer_id group by 1 having count(*) > 2`;
  const { results } = await expectWhole(sql, 'null_group_after_outer_join');
  expect(results[0].rows).toEqual([[null, 3]]);
});

test('a total of mixed currencies owns up to the rows that it does not tell of', async () => {
  const sql = 'select sum(amount) as paid from @payments having count(*) > 2';
  const { explanation } = await expectWhole(sql, 'aggregation_not_well_typed', {
    'grainline.yml': `types: { money: { fields: [currency] } }
models: { payments: { columns: { amount: { type: money, currency: { column: currency } } } } }`,
  });
  expect(explanation).toContain('on another: with 1 row more, SUM gives');
});

test.each([
  [
    'non_unique_window_order_keys',
    'select order_id, row_number() over (order by ordered_on) as n from @orders',
    '`n` is 1 in one order and 2 in the other',
  ],
  [
    'not_in_nullable_subquery',
    `select product_id from @products where product_id not in
      (select i.product_id from @orders o left join @order_items i using (order_id))`,
    'One NULL in `product_id` of `order_items`',
  ],
  [
    'null_group_after_outer_join',
    `select c.country, sum(i.price) as price from @order_items i join @orders o using (order_id)
      left join @customers c on c.customer_id = o.customer_id group by 1`,
    '2 rows of `order_items` joined to `orders` (`customer_id` 1 and 2)',
  ],
])('%s names the right column and table', async (rule, sql, says) => {
  expect((await expectWhole(sql, rule)).explanation).toContain(says);
});

test('an input has its parent’s order of columns, however often it is read', async () => {
  const sql =
    'select 1 as one from @customers where customer_id not in (select referrer_id from @customers)';
  const { inputs } = await expectWhole(sql, 'not_in_nullable_subquery');
  expect(inputs[0].columns.slice(0, 2)).toEqual(['customer_id', 'email']);
});

test('a witness that rests on the clock says what it read', async () => {
  const project = exampleWith(revenue('o.ordered_on >= current_date - 30'));
  const { note } = await witnessIn(project, 'join_fanout', database);
  expect(note).toBe('The clock was set to 2026-01-15 12:00:00 UTC.');
});

describe('relationships', () => {
  const linked = (tests: string) => ({
    'seeds/visits.csv': 'visit_id,customer_id\n',
    'seeds/visits.yml': `seeds:
  - name: visits
    columns:
      - { name: visit_id, data_tests: [unique, not_null] }
      - name: customer_id
        data_tests: [${tests}{ relationships: { arguments: { to: "ref('customers')", field: customer_id } } }]`,
  });
  const sql = `select v.visit_id from @visits v
    left join @customers c on c.customer_id = v.customer_id where c.country = 'DE'`;

  test('leave only a NULL reference without a match', async () => {
    const { inputs } = await expectWhole(sql, UNDONE, linked(''));
    expect(inputs[0].rows).toEqual([[1, null]]);
  });

  test('give a reference the row that it points at', async () => {
    const narrowed = sql.replace(' where', " and c.email = 'x' where");
    const { inputs } = await expectWhole(narrowed, UNDONE, linked('not_null, '));
    expect(inputs.map(({ rows }) => rows.length)).toEqual([1, 1]);
  });
});

test('a column from a seed has the type of its values', async () => {
  const files = {
    'seeds/orders.csv':
      'order_id,customer_id,status,ordered_on,total,coupon\nA1,1,placed,2020-01-01,1.5,7\n',
  };
  const { inputs } = await witnessIn(exampleWith(GERMAN, files), UNDONE, database);
  expect(inputs[0].rows).toEqual([['1', 1, 'placed', '2026-01-01', 30, 1]]);
});

test('a slice is run where no rows get through the whole, and says so', async () => {
  const sql = `with german as (${GERMAN}) select order_id from german where md5(order_id::text) = 'f'`;
  const project = exampleWith(sql);
  const witness = await witnessIn(project, UNDONE, database);
  await load(witness, database);
  await expectTestsToPass(witness, project, database);
  expect(witness).toMatchObject({
    whole: false,
    note: 'The query was run only as far as the WHERE in `german`.',
  });
  expect(witness.expected).toBeUndefined();
});

test('a finding that no rows bear out has no witness', async () => {
  const project = exampleWith(revenue('o.total > 5 and o.total < 3'));
  const outcome = await witnessOf(findingOf(project, 'join_fanout'), project.findings, database);
  expect(outcome).toMatchObject({
    kind: 'none',
    reason: expect.stringContaining('No rows made the query go wrong'),
  });
});

test('a fault of the database is a reason, and a cancelled search rejects', async () => {
  const project = exampleWith(GERMAN);
  const finding = findingOf(project, UNDONE);
  const broken = { ...database, run: () => Promise.reject(new Error('out of memory')) };
  expect(await witnessOf(finding, project.findings, broken)).toEqual({
    kind: 'none',
    reason: 'The query could not be run in DuckDB: out of memory',
  });
  const controller = new AbortController();
  const cancelling = { ...database, run: (sql: string) => (controller.abort(), database.run(sql)) };
  await expect(witnessOf(finding, project.findings, cancelling, controller.signal)).rejects.toThrow(
    'aborted',
  );
});

test('searches that share a database do not see one another’s rows', async () => {
  const searches = [
    () => witnessIn(exampleWith(GERMAN), UNDONE, database),
    () => witnessIn(exampleWith(revenue('true')), 'join_fanout', database),
  ];
  const apart = [await searches[0](), await searches[1]()];
  expect(await Promise.all(searches.map((each) => each()))).toEqual(apart);
});

describe('a change of grain', () => {
  const spend = (keys: string) => `select ${keys}, sum(total) as spend from @orders group by all`;
  const lines = 'select o.order_id, i.quantity from @orders o join @order_items i using (order_id)';
  const orders = 'select order_id, 1 as quantity from @orders';
  test.each([
    [
      spend('customer_id'),
      spend('customer_id, status'),
      '1 row before and gives 2 now: `customer_id` 1 is now on 2 rows.',
    ],
    [
      spend('customer_id, status'),
      spend('customer_id'),
      '2 rows before and gives 1 now: `customer_id` 1 was on 2 rows.',
    ],
    [spend('customer_id'), spend('status'), '1 row before and gives 2 now'],
    [orders, lines, '`order_id` 1 is now on 2 rows.'],
    [
      'select distinct customer_id from @events',
      'select customer_id from @events',
      'is now on 2 rows.',
    ],
  ])('from %s to %s', async (before, after, says) => {
    const comparison = new Comparison(exampleWith(after).analysis, exampleWith(before).analysis);
    const [change] = comparison.all().changes.filter(({ kind }) => kind === 'grain_changed');
    const outcome = await witnessOfChange(change, comparison, database);
    if (outcome.kind !== 'found') throw new Error(outcome.reason);
    const { witness } = outcome;
    expect(witness.explanation).toContain(says);
    await load(witness, database);
    await expectRows(before, witness.results[0], database);
    await expectRows(after, witness.results[1], database);
  });
});
