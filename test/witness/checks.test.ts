import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { outputOf } from '../../server/src/plan/walk';
import { groupingsIn } from '../../server/src/rules/groupings';
import { operationsIn } from '../../server/src/rules/joins/occurrences';
import { windowCallsIn } from '../../server/src/rules/reproducibility/windows';
import type { Rule, RuleContext } from '../../server/src/rules/rule';
import { CHECKS } from '../../server/src/witness/checks/catalogue';
import type { Database } from '../../server/src/witness/database';
import { prove } from '../../server/src/witness/prove';
import { subjectOf, suspectOf } from '../../server/src/witness/suspect';
import { check } from '../../server/src/workspace/findings/raised';
import { RULES } from '../../server/src/rules/catalogue';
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

interface Case {
  readonly rule: string;
  /** `«wrong|right»` marks what the mend changes. */
  readonly sql: string;
  readonly says: string;
  /** The part of the mended SQL that the check is aimed at, then what it relates to. */
  readonly aimedAt: readonly [string, string?];
  /** The check knows the right rows. */
  readonly expected?: true;
  readonly files?: Files;
  readonly adapter?: string;
}

const ABROAD = {
  'models/orders_with_country.sql': `select o.order_id, o.total, c.country
    from @orders o left join @customers c on c.customer_id = o.customer_id`,
};
const MONEY = {
  'grainline.yml': `types: { money: { fields: [currency] }, usd: { refines: money, currency: USD } }
models:
  payments:
    columns: { amount: { type: money, currency: { column: currency } } }
    determines: [{ from: [order_id], to: [currency] }]
  orders:
    columns: { total: { type: usd } }`,
  'models/paid.sql': 'select order_id, sum(amount) as paid from @payments group by 1',
};

const CASES: readonly Case[] = [
  {
    rule: 'join_fanout',
    sql: `select o.customer_id, sum(o.total) as revenue, sum(i.quantity) as units from @orders o
      join «@order_items|(select order_id, sum(quantity) as quantity from @order_items group by 1)» i
      on i.order_id = o.order_id group by 1`,
    says: 'One row of `orders` with `total` 30 matches 2 rows of `order_items`: `revenue` is 60 instead of 30.',
    aimedAt: ['join ', 'sum(o.total)'],
    expected: true,
  },
  {
    rule: 'join_fanout',
    sql: `select sum(case when i.warehouse = 'north' then o.total end) as north from @orders o
      join «@order_items|(select distinct order_id, warehouse from @order_items)» i using (order_id)`,
    says: 'with `total` 30 matches 2 rows of `order_items`: `north` is 60 instead of 30.',
    aimedAt: ['join ', 'sum(case'],
    expected: true,
  },
  {
    rule: 'join_fanout',
    sql: `select o.customer_id, avg(o.total) as mean from @orders o
      join «@order_items|(select distinct order_id from @order_items)» i using (order_id) group by 1`,
    says: 'matches 2 rows of `order_items`: `mean` is 43.3333333333 instead of 50.',
    aimedAt: ['join ', 'avg(o.total)'],
    expected: true,
  },
  {
    rule: 'join_fanout',
    sql: `select i.order_id, i.line_no, s.units from @order_items i
      left join @stock s on s.product_id = i.product_id«| and s.warehouse = i.warehouse»`,
    says: 'matches 2 rows of `stock` that differ in `warehouse`: the result has 2 rows instead of 1.',
    aimedAt: ['left join'],
    expected: true,
  },
  {
    rule: 'join_fanout',
    sql: `select o.order_id, o.status from @orders o
      join «@order_items|(select distinct order_id from @order_items)» i on i.order_id = o.order_id`,
    says: 'it is in the result twice.',
    aimedAt: ['join '],
  },
  {
    rule: 'cross_model_fanout',
    files: {
      'models/lines.sql': `select o.order_id, o.customer_id, o.total, i.line_no
        from @orders o join @order_items i on i.order_id = o.order_id`,
      'models/again.sql': 'with lines as (select * from @lines) select * from lines',
    },
    sql: `select customer_id, sum(total) as revenue
      from «@again|(select distinct order_id, customer_id, total from @again)» group by 1`,
    says: 'One row of `orders` with `total` 30 matches 2 rows of `order_items`: `revenue` is 60 instead of 30.',
    aimedAt: ['sum(total)'],
    expected: true,
  },
  {
    rule: 'where_on_outer_joined_nullable',
    sql: `select o.order_id, c.email from @orders o left join @customers c on c.customer_id = o.customer_id
      where o.total > 100 and «c.country = 'DE'|(c.country = 'DE' or c.customer_id is null)»`,
    says: 'has no match in `customers`, so `country` is NULL and the WHERE drops it: the result lacks the row with `order_id` 1.',
    aimedAt: ["c.country = 'DE' or", 'left join'],
    expected: true,
  },
  {
    rule: 'null_group_after_outer_join',
    sql: `select o.customer_id, sum(p.amount) as paid from @payments p
      left join @orders o on o.order_id = p.order_id group by o.customer_id«|, p.order_id»`,
    says: '2 rows of `payments` (`order_id` 1 and 2) have no match in `orders`, and are pooled into one group whose `customer_id` is NULL: the row with `paid` 50.',
    aimedAt: ['o.customer_id', 'left join'],
  },
  {
    rule: 'not_in_nullable_subquery',
    sql: `select order_id from @orders
      where order_id not in (select order_id from @refunds«| where order_id is not null»)`,
    says: 'One NULL in `order_id` of `refunds` makes NOT IN true of nothing',
    aimedAt: ['order_id not in'],
    expected: true,
  },
  {
    rule: 'not_in_nullable_subquery',
    sql: `select order_id from @orders where status not in ('placed'«, null|»)`,
    says: 'One NULL in the list',
    aimedAt: ['status not in'],
    expected: true,
  },
  {
    rule: 'null_unsafe_comparison',
    files: ABROAD,
    sql: `select order_id from @orders_with_country where country <> 'US'«| or country is null»`,
    says: 'With `country` NULL, the condition is neither true nor false: the result lacks',
    aimedAt: ["country <> 'US'"],
    expected: true,
  },
  {
    rule: 'null_unsafe_comparison',
    files: ABROAD,
    sql: `select order_id, case when total > 50 then 'large'
      when country «<>|is distinct from» 'US' then 'abroad' else 'home' end as kind from @orders_with_country`,
    says: "`kind` is 'home' instead of 'abroad'.",
    aimedAt: ['country is'],
    expected: true,
  },
  {
    rule: 'null_unsafe_comparison',
    sql: 'select order_id from @orders where coupon «=|is» null',
    says: 'Where `coupon` is NULL, the comparison with NULL is still not true',
    aimedAt: ['coupon is'],
    expected: true,
  },
  {
    rule: 'null_arithmetic',
    sql: `with refunded as (select order_id, sum(amount) as amount from @refunds group by 1)
      select o.order_id, o.total - «r.amount|coalesce(r.amount, 0)» as net
      from @orders o left join refunded r on r.order_id = o.order_id`,
    says: '`net` is NULL instead of 30.',
    aimedAt: ['o.total -'],
    expected: true,
  },
  {
    rule: 'self_comparison',
    sql: `select i.order_id, s.units from @order_items i
      left join @stock s on s.product_id = i.product_id and s.warehouse = «s|i».warehouse`,
    says: 'The two tables differ in `warehouse`, which is compared only with itself',
    aimedAt: ['s.warehouse ='],
    expected: true,
  },
  {
    rule: 'self_comparison',
    sql: 'select order_id from @order_items where quantity > «quantity|price»',
    says: '`quantity` makes no difference to the comparison: it is false for 1 and for 2 alike.',
    aimedAt: ['quantity >'],
  },
  {
    rule: 'union_column_order',
    sql: `select order_id, amount from @payments
      union all select «amount, order_id|order_id, amount as amount» from @refunds`,
    says: '`amount` of branch 2 lands in `order_id`: `order_id` is 30 instead of 1',
    aimedAt: ['amount as amount'],
    expected: true,
  },
  {
    rule: 'non_unique_window_order_keys',
    sql: `select customer_id, total from @orders
      qualify row_number() over (partition by customer_id order by ordered_on desc«|, order_id») = 1`,
    says: '`total` is 30 in one order and 20 in the other.',
    aimedAt: ['row_number()'],
  },
  {
    rule: 'unordered_ranking_window',
    sql: 'select order_id, row_number() over (partition by customer_id«| order by order_id») as n from @orders',
    says: '2 rows have the same `customer_id`, so ROW_NUMBER may take either first',
    aimedAt: ['row_number()'],
  },
  {
    rule: 'aggregation_not_well_typed',
    files: MONEY,
    sql: 'select paid_on, sum(amount) as revenue from @payments group by paid_on«|, currency»',
    says: "`amount` is 30 in 'USD' on one row and 20 in 'EUR' on another: SUM gives 50",
    aimedAt: ['sum(amount)'],
  },
  {
    rule: 'aggregation_not_well_typed',
    files: MONEY,
    sql: `select o.customer_id, sum(round(coalesce(p.paid, 0), 2)) as revenue
      from @paid p join @orders o on o.order_id = p.order_id group by o.customer_id«|, o.order_id»`,
    says: "in 'USD' on one row and",
    aimedAt: ['sum(round'],
  },
  {
    rule: 'and_or_precedence',
    sql: `select order_id from @orders
      where «status = 'placed' or status = 'shipped'|(status = 'placed' or status = 'shipped')» and total > 10`,
    says: 'fails the condition on `total`: the result has 1 row instead of none.',
    aimedAt: ["status = 'placed' or"],
    expected: true,
  },
  {
    rule: 'nulls_sort_first',
    adapter: 'snowflake',
    files: ABROAD,
    sql: `select order_id from @orders_with_country
      qualify row_number() over (partition by total order by country desc«| nulls last», order_id) = 1`,
    says: 'sorts before the one that has a value: `order_id` is 1 instead of 2.',
    aimedAt: ['country desc'],
    expected: true,
  },
  {
    rule: 'join_condition_misses_table',
    sql: `select i.order_id, p.name from @order_items i
      join @products p on i.product_id «> 0|= p.product_id»`,
    says: 'The two rows of `products` have nothing in common',
    aimedAt: ['join '],
  },
  {
    rule: 'snapshot_temporal_filter_missing',
    sql: `select o.order_id, h.country from @orders o join @customers_history h on h.customer_id = o.customer_id
      «|and o.ordered_on >= h.dbt_valid_from and (o.ordered_on < h.dbt_valid_to or h.dbt_valid_to is null)»`,
    says: 'two versions of one `customer_id`, one after the other, and one row of `orders` matches both.',
    aimedAt: ['join '],
  },
];

let database: Database;
beforeAll(async () => void (database = await nativeDatabase()));
afterAll(() => database.close());

test('every check has a case', () => {
  expect(new Set(CASES.map(({ rule }) => rule))).toEqual(new Set(CHECKS.keys()));
});

describe.each(CASES)('$rule: $says', (each) => {
  const { rule, sql, says, files, expected, adapter } = each;
  const [wrong, mended] = ['$1', '$2'].map((side) => sql.replace(/«(.*?)\|(.*?)»/gs, side));

  test('the SQL as written goes wrong on the rows', async () => {
    const project = exampleWith(wrong, files, { adapter });
    const witness = await witnessIn(project, rule, database);
    expect(witness.explanation).toContain(says);
    expect(witness.whole).toBe(true);
    expect(witness.inputs.some(({ marked }) => marked.length > 0)).toBe(true);
    expect(await witnessIn(project, rule, database)).toEqual(witness);
    await load(witness, database);
    await expectTestsToPass(witness, project, database);
    await database.run(
      `set default_null_order = '${adapter ? 'nulls_last_on_asc_first_on_desc' : 'nulls_last'}'`,
    );
    await expectRows(wrong, witness.results[0], database);
    if (expected) await expectRows(mended, witness.expected, database);
    else expect(witness.expected).toBeUndefined();
  });

  test('no rows are found for the mended SQL', async () => {
    const outcome = await prove(
      aimedAtMended(each, wrong, mended),
      CHECKS.get(rule) ?? (() => []),
      database,
      {
        signal: undefined,
        deadline: Infinity,
      },
    );
    expect(outcome).toMatchObject({ kind: 'none' });
    expect(JSON.stringify(outcome)).not.toContain('could not be run');
  });
});

/** The wrong query's report, as a rule that was mistaken would make it of the mended one. */
function aimedAtMended({ rule, files, aimedAt, adapter }: Case, wrong: string, mended: string) {
  const faulty = exampleWith(wrong, files, { adapter });
  const original = suspectOf(findingOf(faulty, rule), faulty.analysis);
  const { analysis, node } = exampleWith(mended, files, { adapter });
  const model = analysis.model(node('example').id);
  const contexts: RuleContext[] = [];
  const listening: Rule = { ...RULES[0], check: (context) => (contexts.push(context), []) };
  if (!original || !model) throw new Error('the model cannot be read');
  check(node('example'), model, [listening], analysis);
  const [context] = contexts;
  const subject = subjectOf(model.branches[0], analysis);
  const parts = [
    ...groupingsIn(context).flatMap(({ items }) => items),
    ...context.relations.filter(({ kind }) => kind === 'join'),
    ...operationsIn(context)
      .map(({ part }) => part)
      .toReversed(),
    ...windowCallsIn(context).flatMap(({ call }) => call.over.order),
    ...context.relations.flatMap(outputOf),
  ];
  const [at, related] = aimedAt.map((text = '') => {
    const part = parts.find(({ span }) =>
      subject.text.slice(span.start, span.end).replace(/^\(/, '').startsWith(text),
    );
    if (!part) throw new Error(`the mended SQL has no ${text}`);
    return part;
  });
  const report = {
    ...original.report,
    at,
    causes: [],
    related: aimedAt[1] ? [{ at: related, message: '' }] : (original.report.related ?? []),
  };
  const upstream = (id: string) => {
    const parent = analysis.model(id);
    return parent && subjectOf(parent.branches[0], analysis);
  };
  return { report, context, subject, upstream };
}
