import { afterAll, beforeAll, expect, test } from 'vitest';
import type { CompletionItem, Hover, MarkupContent, TextEdit } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { cleanUp, edit, HOOK_MS, type Editor } from './editor';
import { SHOP } from './shop';

const DRAFT = 'models/draft.sql';
const ORDERS = "{{ ref('orders') }}";
const JOINED = `from ${ORDERS} o left join {{ ref('customers') }} c on c.customer_id = o.customer_id`;
const OF_ORDERS = ['order_id', 'customer_id', 'status', 'total'];

let editor: Editor;
beforeAll(async () => {
  const files = {
    [DRAFT]: 'select 1 as one',
    'models/reader.sql': "select * from {{ ref('draft') }}",
  };
  editor = await edit({ ...SHOP, ...files }, { plain: true });
}, HOOK_MS);
afterAll(cleanUp, HOOK_MS);

async function complete(marked: string, file = DRAFT): Promise<CompletionItem[]> {
  await editor.type(file, marked.replace('^', ''));
  return editor.askAt('completion', file, marked);
}

async function accept(marked: string, label: string): Promise<string> {
  const item = (await complete(marked)).find((each) => each.label === label);
  return TextDocument.applyEdits(editor.document(DRAFT), [item?.textEdit as TextEdit]);
}

test.each([
  ["select * from {{ ref('^", ['customers', 'orders', 'raw_orders', 'reader', 'report', 'spend']],
  ['select * from {{ source("^") }}', ['crm']],
  ["select * from {{ source('crm', 'p^", ['people']],
  ["select * from {{ ref('nowhere', '^') }}", []],
  [`select o.^ ${JOINED}`, OF_ORDERS],
  [`select\n  o.^\n  c.email ${JOINED}`, OF_ORDERS],
  [`select sum(o.^ ${JOINED}`, OF_ORDERS],
  [`select case when o.^ ${JOINED}`, OF_ORDERS],
  [`select 1 ${JOINED} and o.st^`, OF_ORDERS],
  [
    `select 1 from ${ORDERS} o where exists (select 1 from {{ ref('spend') }} s where o.^)`,
    OF_ORDERS,
  ],
  [`select ^ from ${ORDERS} o`, [...OF_ORDERS, 'o']],
  [`with a as (select 1 as n), b as (select 2 as m) select a.^ from a`, ['n']],
  [`with a as (select 1 as n), b as (select * from ^) select 1`, ['a']],
  [`select * from ${ORDERS} o {% for i in [1] %} where o.^ {% endfor %}`, OF_ORDERS],
  [`select nobody.^ ${JOINED}`, []],
  [`select total as ^ ${JOINED}`, []],
  [`select 1 -- o.^\n${JOINED}`, []],
  [`select 'o.^' ${JOINED}`, []],
  [`select 'a'^ ${JOINED}`, []],
  [`select 1.^ ${JOINED}`, []],
  [`select {{ o.^ }} ${JOINED}`, []],
])('%s', async (marked, expected) => {
  const labels = (await complete(marked)).map(({ label }) => label);
  expect(labels.sort()).toEqual(expected.toSorted());
});

test('a column comes with its meaning, as it is after the joins', async () => {
  const items = await complete(`select c.^ ${JOINED}`);
  const key = items.find(({ label }) => label === 'customer_id');
  expect(key?.detail).toBe('carried unchanged from customers.customer_id · can be NULL');
  const email = items.find(({ label }) => label === 'email');
  expect((email?.documentation as MarkupContent).value).toContain('Where receipts go.');
});

test('an item replaces the whole word, qualified and quoted where it must be', async () => {
  expect(await accept("{{ ref('or^der') }}", 'orders')).toBe("{{ ref('orders') }}");
  expect(await accept(`select cu^st ${JOINED}`, 'c.customer_id')).toContain(
    'select c.customer_id from',
  );
  expect(await accept('select t.^ from (select 1 as "Net Total") t', 'Net Total')).toContain(
    'select t."Net Total" from',
  );
});

test("a model's grain comes when its item is selected", async () => {
  const item = (await complete("{{ ref('^")).find(({ label }) => label === 'spend');
  const resolved = await editor.connection.sendRequest<CompletionItem>(
    'completionItem/resolve',
    item,
  );
  expect((resolved.documentation as MarkupContent).value).toContain('One row per customer_id');
});

test('refs are completed in YAML', async () => {
  const items = await complete("exposures:\n  - depends_on: [ref('^", 'models/new.yml');
  expect(items.map(({ label }) => label)).toContain('orders');
});

test('completing leaves the last good summary as it was', async () => {
  await editor.type(DRAFT, `select distinct status from ${ORDERS} o`);
  expect(await complete(`select distinct status, o.^ from ${ORDERS} o`)).toHaveLength(4);
  const shown = await editor.askAt<Hover>('hover', 'models/reader.sql', 'dr^aft');
  expect((shown.contents as MarkupContent).value).toContain('One row per status (');
});
