import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Hover, MarkupContent } from 'vscode-languageserver';
import { cleanUp, edit, HOOK_MS, type Editor } from './editor';
import { SHOP } from './shop';

const DRAFT = 'models/draft.sql';
const [ORDERS, CUSTOMERS] = ["{{ ref('orders') }}", "{{ ref('customers') }}"];
const LONG = `start_${'x'.repeat(120)}_end`;
const FILES = {
  ...SHOP,
  [DRAFT]: 'select 1 as one',
  'models/broken.sql': 'select 1 as a\nfrom (',
  'models/holed.sql': `select * from ${ORDERS}\nwhere {{ run_query('select 1').rows[0][0] }}`,
  'models/padded.sql': `select o.order_id, c.customer_id from ${ORDERS} o left join ${CUSTOMERS} c on c.customer_id = o.customer_id`,
  'models/odd (1).sql': 'select 1 as "a`](x)<b>", 2 as long',
  [`models/${LONG}.sql`]: 'select 1 as one',
  'models/more.yml': `models:
  - name: padded
    columns:
      - { name: customer_id, tests: [not_null] }
      - name: gone
      - name: order_id.part
  - name: odd (1)
    description: "# ![i](http://e.test/i.png) <img src=x> [run](command:quit) www.e.test \`a\` \`b"
    columns:
      - { name: long, description: ${'word '.repeat(500)} }
`,
};

let plain: Editor;
let rich: Editor;
beforeAll(async () => {
  [plain, rich] = await Promise.all([edit(FILES, { plain: true }), edit(FILES)]);
}, HOOK_MS);
afterAll(cleanUp, HOOK_MS);

async function hover(file: string, marked: string, editor = plain): Promise<string | undefined> {
  const found = await editor.askAt<Hover | null>('hover', file, marked);
  return (found?.contents as MarkupContent | undefined)?.value;
}

async function hoverIn(marked: string, editor = plain): Promise<string | undefined> {
  await editor.type(DRAFT, marked.replace('^', ''));
  return hover(DRAFT, marked, editor);
}

describe('a column', () => {
  test('says what made it, and from what', async () => {
    expect(await hover('models/spend.sql', 'as sp^end')).toContain(
      'aggregated (SUM) from orders.total',
    );
    expect(await hoverIn(`select round(sum(total)) as t^ from ${ORDERS}`)).toContain(
      'aggregated from orders.total, then through ROUND',
    );
  });

  test('follows a carried value back to where it was made', async () => {
    expect(await hoverIn("select sp^end from {{ ref('report') }}")).toContain(
      'report.spend ← spend.spend, where it is aggregated (SUM) from orders.total',
    );
  });

  test('inherits a description only while it is carried', async () => {
    expect(await hover('models/report.sql', 'c.em^ail')).toContain(
      'Where receipts go. (described in crm.people.email)',
    );
    expect(await hover('models/spend.sql', 'sum(to^tal')).toContain('In dollars.');
    expect(await hover('models/spend.sql', 'as sp^end')).not.toContain('In dollars.');
  });

  test("has its own model's description inside a CTE", async () => {
    expect(await hover('models/orders.sql', 'as to^tal')).toMatch(
      /decimal\(12, ?2\).*\nIn dollars.\n/,
    );
  });

  test('can be NULL after an outer join, but not in its condition', async () => {
    expect(await hover('models/padded.sql', ', c.cust^omer_id')).toContain(
      'Can be NULL because of the left join to customers',
    );
    expect(await hover('models/padded.sql', 'on c.cust^omer_id')).toContain('Never NULL (declared');
  });

  test('lists a closed set of values', async () => {
    expect(await hoverIn(`select * from (select sta^tus from ${ORDERS}) as t`)).toContain(
      "One of 'paid' or 'returned' (declared",
    );
  });

  test('says when a join repeats it', async () => {
    const from = `from ${CUSTOMERS} c join ${ORDERS} o on o.customer_id = c.customer_id`;
    expect(await hoverIn(`select c.em^ail ${from}`)).toContain(
      'Repeated by the join with orders: it is stated once per customer_id',
    );
    expect(await hoverIn(`select o.to^tal ${from}`)).not.toContain('Repeated');
  });

  test('is found in a loop, and in the argument of a macro', async () => {
    const loop = `select {% for s in ['a', 'b'] %}max(total) as {{ s }}_t^op, {% endfor %}1 from ${ORDERS}`;
    expect(await hoverIn(loop)).toMatch(/^a_top.*\(MAX\)[^]*also stands for b_top/);
    expect(await hover('models/orders.sql', "'ce^nts'")).toContain('from raw_orders.cents');
    expect(await hover('models/orders.sql', 'doll^ars')).toBeUndefined();
  });

  test('is found in either branch of an incremental model', async () => {
    const config = "{{ config(materialized='incremental') }}";
    expect(
      await hoverIn(
        `${config} select * from ${ORDERS} {% if is_incremental() %} where to^tal > 0 {% endif %}`,
      ),
    ).toContain('from orders.total');
    expect(
      await hoverIn(
        `${config} select {% if is_incremental() %}max{% else %}min{% endif %}(total) as t^ from ${ORDERS}`,
      ),
    ).toMatch(/\(MIN\)[^]*On incremental runs:\n.*\(MAX\)/);
  });
});

describe('a relation', () => {
  test.each([
    [
      "select * from {{ ref('ord^ers') }}",
      /One row per order_id \(declared: the unique test[^]*Every order/,
    ],
    [`select o^.total from ${ORDERS} as o`, /^orders · model/],
    ["select * from {{ ref('sp^end') }}", /One row per customer_id \(derived: grouped by/],
    ["select * from {{ source('crm', 'peo^ple') }}", /source\nNo key is known/],
    ["select * from {{ ref('bro^ken') }}", /Could not be read \(line 2: /],
    ["select * from {{ ref('hol^ed') }}", /Read around a hole \(line 2: /],
    [
      `with s^ as (select distinct status from ${ORDERS}) select * from s`,
      /CTE\nOne row per status/,
    ],
    [`select * from (select max(total) as m from ${ORDERS}) as t^`, /subquery\nAt most one row/],
    ["select {{ unfinished( from {{ ref('ord^ers') }}", /One row per order_id/],
  ])('%s', async (sql, expected) => {
    expect(await hoverIn(sql)).toMatch(expected);
  });
});

describe('a join', () => {
  test('of a table to itself tells its sides apart', async () => {
    const sql = `select 1 from ${ORDERS} a jo^in ${ORDERS} b on b.order_id = a.customer_id`;
    expect(await hoverIn(sql)).toContain('the left orders matches at most one of the right orders');
  });

  test.each([
    ['orders', 'customers', 'many-to-one'],
    ['customers', 'orders', 'one-to-many'],
    ['customers', 'spend', 'one-to-one'],
    ['orders', 'orders', 'many-to-many'],
    ['raw_orders', 'orders', 'one-to-many or many-to-many'],
    ['customers', 'raw_orders', 'cardinality not known'],
  ])('of %s to %s is %s', async (left, right, cardinality) => {
    const shown = await hoverIn(
      `select 1 from {{ ref('${left}') }} a left jo^in {{ ref('${right}') }} b using (customer_id)`,
    );
    expect(shown?.split('\n')[0]).toBe(`Left join · ${cardinality}`);
  });

  test('says what it leaves free', async () => {
    expect(
      await hoverIn(`select 1 from ${CUSTOMERS} c j^oin ${ORDERS} o using (customer_id)`),
    ).toContain('the join does not fix order_id');
  });
});

describe('YAML', () => {
  test.each([
    ['name: ord^ers', /One row per order_id/],
    ['name: peo^ple', /^crm.people · source/],
    ['name: to^tal', /computed \(CAST\) from raw_orders.cents/],
    ['[uni^que', /^order_id[^]*Unique \(declared/],
    ["ref('cust^omers')", /^customers · model/],
    ['field: cust^omer_id', /from crm.people.customer_id/],
  ])('%s', async (marked, expected) => {
    expect(await hover('models/schema.yml', marked)).toMatch(expected);
  });

  test('says when only a test stands between a column and NULL', async () => {
    expect(await hover('models/more.yml', 'not_^null')).toContain(
      'The SQL alone allows it, because of the left join',
    );
  });

  test('says when the model lacks the column, and nothing on prose', async () => {
    expect(await hover('models/more.yml', 'go^ne')).toBe('padded has no column gone.');
    expect(await hover('models/more.yml', 'id.pa^rt')).toBeUndefined();
    expect(await hover('models/schema.yml', 'In dol^lars')).toBeUndefined();
  });
});

describe('Markdown', () => {
  test('links to the line behind a star', async () => {
    expect(await hover('models/spend.sql', 'as sp^end', rich)).toContain(
      `[\`orders.total\`](${rich.uri('models/orders.sql')}#L6)`,
    );
  });

  test("leaves a project's text as text", async () => {
    const shown = await hover('models/more.yml', 'name: o^dd', rich);
    expect(shown).toContain('odd%20%281%29.sql#L1)');
    expect(shown?.split('\n').at(-1)).toBe(
      '\\# \\!\\[i\\](http\\://e.test/i.png) \\<img src=x\\> \\[run\\](command:quit) www\\.e.test \\`a\\` \\`b',
    );
    expect(await hover('models/odd (1).sql', '"^a', rich)).toMatch(/^\*\*`a'\]\(x\)<b>`\*\*/);
  });

  test("cuts a long model's name in the middle", async () => {
    expect(await hoverIn(`select o^ne from {{ ref('${LONG}') }}`)).toMatch(/start_x+…x+_end\.one/);
  });

  test('cuts a long description', async () => {
    const shown = await hover('models/more.yml', 'name: lo^ng');
    expect(shown).toContain('word…');
    expect(shown?.length).toBeLessThan(400);
  });
});

test('there is no hover on a keyword, in a comment, or on SQL that does not parse', async () => {
  expect(await hoverIn(`sel^ect total from ${ORDERS}`)).toBeUndefined();
  expect(await hoverIn(`select total -- to^tal\nfrom ${ORDERS}`)).toBeUndefined();
  expect(await hoverIn(`select to^tal, ( from ${ORDERS}`)).toBeUndefined();
  expect(await hover('dbt_project.yml', 'sh^op')).toBeUndefined();
});
