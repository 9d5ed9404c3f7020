import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { applied } from '../../server/src/text/edit';
import { unitTestOf } from '../../server/src/witness/unit-test/save';
import { grainline, read, write } from '../cli/run';
import { projectWith, ROOT } from '../support/project';

const PROJECT = {
  'dbt_project.yml': 'name: store\nprofile: store\n',
  'profiles.yml': 'store:\n  target: t\n  outputs:\n    t: { type: duckdb, path: store.duckdb }\n',
  'seeds/orders.csv': 'order_id,customer_id,ordered_on,total,tip,coupon\n1,1,2026-01-01,5,1,A\n',
  'seeds/items.csv': 'item_id,order_id,units\n1,1,2\n',
  'seeds/customers.csv': 'customer_id,country,referrer_id\n1,DE,1\n',
  'seeds/notes.csv': 'no,body\n1,a\n',
  'seeds/seeds.yml': `seeds:
  - name: orders
    columns:
      - { name: order_id, data_tests: [unique, not_null] }
      - { name: customer_id, data_tests: [not_null] }
      - { name: total, data_tests: [not_null] }
  - name: items
    columns: [{ name: item_id, data_tests: [unique, not_null] }]
  - name: customers
    columns: [{ name: customer_id, data_tests: [unique, not_null] }]
`,
  'models/schema.yml': `# Kept as it is.\r
sources:\r
  - name: raw\r
    schema: main\r
    tables:\r
      - { name: customers, columns: [{ name: customer_id, data_tests: [unique, not_null] }] }\r
models:\r
  - name: versioned\r
    versions: [{ v: 1 }, { v: 2 }]\r
`,
  'models/versioned_v1.sql': 'select 1 as one',
  'models/fleeting.sql': "{{ config(materialized='ephemeral') }} select * from {{ ref('orders') }}",
  'models/fleeting_notes.sql':
    "{{ config(materialized='ephemeral') }} select * from {{ ref('notes') }}",
};

const lostCustomers = (orders: string, customers = "ref('customers')") =>
  `select c.customer_id, o.order_id from {{ ${customers} }} c
   left join {{ ${orders} }} o on o.customer_id = c.customer_id [where|and] o.total > 10`;

/** `[buggy|fixed]` is where the two differ. */
const MODELS = {
  revenue: [
    'join_fanout',
    `select o.ordered_on, sum(o.total) as revenue from {{ ref('orders') }} o
     [join|semi join] {{ ref('items') }} i on i.order_id = o.order_id group by 1`,
  ],
  lost: ['where_on_outer_joined_nullable', lostCustomers("ref('orders')")],
  from_source: [
    'where_on_outer_joined_nullable',
    lostCustomers("ref('orders')", "source('raw', 'customers')"),
  ],
  from_ephemeral: ['where_on_outer_joined_nullable', lostCustomers("ref('fleeting')")],
  versioned_v2: ['where_on_outer_joined_nullable', lostCustomers("ref('orders')")],
  batches: [
    'where_on_outer_joined_nullable',
    `{{ config(materialized='incremental') }} -- depends_on: {{ ref('notes') }}
     ${lostCustomers("ref('orders')")}
     {% if is_incremental() %} and c.customer_id > 0 {% endif %}`,
  ],
  later_batches: [
    'where_on_outer_joined_nullable',
    `{{ config(materialized='incremental') }} select o.order_id from {{ ref('orders') }} o
     {% if is_incremental() %}
     left join {{ this }} t on t.order_id = o.order_id [where|and] t.order_id > 0 {% endif %}`,
  ],
  unmatched: [
    'not_in_nullable_subquery',
    `select customer_id from {{ ref('customers') }} where customer_id not in (
       select o.customer_id from {{ ref('items') }} i
       [left join|join] {{ ref('orders') }} o on o.order_id = i.order_id)`,
  ],
  crossed: [
    'self_comparison',
    `select o.order_id, c.country from {{ ref('orders') }} o
     join {{ ref('customers') }} c on o.customer_id = [o|c].customer_id`,
  ],
  stacked: [
    'union_column_order',
    `select order_id, total, tip from {{ ref('orders') }} where order_id = 1 union all
     select order_id, [tip, total|total, tip] from {{ ref('orders') }} where order_id = 2`,
  ],
} as const;

const AWKWARD = [
  '{{ 1 + 1 }}',
  '{% if',
  '{# a',
  "it's",
  'a\\b "c"',
  'no',
  '007',
  'a\r\nb\n',
  'é\u2028',
  '',
];

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-dbt-')));
let saved: { model: string; rule: string; name?: string }[];
let buggy: Map<string, string>;
let fixed: Map<string, string>;

beforeAll(async () => {
  for (const [file, text] of Object.entries(PROJECT)) write(root, file, text);
  writeModels('$1');
  const { out } = await grainline(root, 'unit-tests --write --format json');
  saved = JSON.parse(out).unitTests;
  for (const model of ['echo', 'fleeting_echo']) saveAwkwardTest(model);
  await dbt('build', '--exclude-resource-type', 'unit_test', '--exclude-resource-type', 'test');
  buggy = await dbt('test', '--select', 'test_type:unit');
  writeModels('$2');
  fixed = await dbt('test', '--select', 'test_type:unit');
});
afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

test.for(Object.entries(MODELS))(
  '%s fails while buggy, and passes once fixed',
  ([file, [rule]]) => {
    const found = saved.find((it) => it.model === file.replace('_v2', '.v2') && it.rule === rule);
    expect(found).toMatchObject({ status: 'written' });
    const name = found?.name ?? '';
    expect([buggy.get(name), fixed.get(name)]).toEqual(['fail', 'pass']);
  },
);

test('awkward text reaches the warehouse as it is', () => {
  expect([fixed.get('echo_text'), fixed.get('fleeting_echo_text')]).toEqual(['pass', 'pass']);
});

test('the file keeps its comment and its line endings', () => {
  const text = read(root, 'models/schema.yml');
  expect(text.startsWith(PROJECT['models/schema.yml'])).toBe(true);
  expect(text).not.toMatch(/[^\r]\n/);
});

function writeModels(side: string): void {
  for (const [name, [, sql]] of Object.entries(MODELS))
    write(root, `models/${name}.sql`, sql.replace(/\[(.*?)\|(.*?)\]/g, side));
}

/** It expects each text's bytes, which no escaping on the way in can have touched. */
function saveAwkwardTest(model: string): void {
  const parent = model === 'echo' ? 'notes' : 'fleeting_notes';
  const sql = `select "no", hex(body) as hex from {{ ref('${parent}') }}`;
  write(root, `models/${model}.sql`, sql);
  const schema = 'models/schema.yml';
  const { analysis, node } = projectWith({
    ...PROJECT,
    [`models/${model}.sql`]: sql,
    [schema]: read(root, schema),
  });
  const table = (name: string, columns: string[], rows: (string | number)[][]) => ({
    name,
    columns,
    rows,
    marked: [],
    shown: [],
  });
  const hex = (text: string) => Buffer.from(text).toString('hex').toUpperCase();
  const witness = {
    inputs: [
      table(
        parent,
        ['no', 'body'],
        AWKWARD.map((text, index) => [index, text]),
      ),
    ],
    results: [table('result', ['no', 'hex'], [])],
    expected: table(
      'expected',
      ['no', 'hex'],
      AWKWARD.map((text, index) => [index, hex(text)]),
    ),
    explanation: '',
    whole: true,
  };
  const made = unitTestOf({ node: node(model), rule: 'text', witness }, analysis);
  if ('reason' in made || made.file !== `${ROOT}/${schema}` || !made.change)
    throw new Error(JSON.stringify(made));
  write(root, schema, applied(read(root, schema), [made.change.edit]));
}

/** Each unit test's status, or its error, by name. */
async function dbt(...command: string[]): Promise<Map<string, string>> {
  const env = { ...process.env, DO_NOT_TRACK: '1', DBT_SEND_ANONYMOUS_USAGE_STATS: 'false' };
  const args = ['--no-version-check', '--no-use-colors', ...command, '--profiles-dir', '.'];
  const log = await new Promise<string>((resolve) =>
    execFile(process.env.GRAINLINE_DBT ?? 'dbt', args, { cwd: root, env }, (error, out) =>
      resolve(`${error?.message ?? ''}${out}`),
    ),
  );
  if (!log.includes(command[0] === 'build' ? 'Completed successfully' : 'Done.'))
    throw new Error(log);
  const { results } = JSON.parse(read(root, 'target/run_results.json')) as {
    results: { unique_id: string; status: string; message: string }[];
  };
  return new Map(
    results.map(({ unique_id: id, status, message }) => [
      id.slice(id.lastIndexOf('.') + 1).replace(/_v\d$/, ''),
      status === 'error' ? message : status,
    ]),
  );
}
