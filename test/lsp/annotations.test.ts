import { afterAll, beforeAll, expect, test } from 'vitest';
import type { CodeLens, InlayHint } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { cleanUp, edit, HOOK_MS, type Editor } from './editor';
import { SHOP } from './shop';

const DRAFT = 'models/draft.sql';
const ORDERS = "{{ ref('orders') }}";
const HINTED = `with totals as (‹one row per customer_id›
  select customer_id, sum(total) as total from ${ORDERS} group by 1
),
keyless as (select status from ${ORDERS})
select * from ${ORDERS} o
left join‹many-to-one› totals using (customer_id)
join keyless on keyless.status = o.status`;

let editor: Editor;
beforeAll(async () => {
  editor = await edit({
    ...SHOP,
    [DRAFT]: 'select 1 as one',
    'macros/one.sql': '{% macro one() %}one as (select 1 as n){% endmacro %}',
  });
}, HOOK_MS);
afterAll(cleanUp, HOOK_MS);

async function lenses(file: string): Promise<(string | undefined)[]> {
  return (await editor.ask<CodeLens[]>('codeLens', file)).map(({ command }) => command?.title);
}

/** Types the text without its ‹hints›, and gives it back with those that the server has. */
async function withHints(hinted: string, fromLine = 0): Promise<string> {
  await editor.type(DRAFT, hinted.replace(/‹.*?›/g, ''));
  const range = { start: { line: fromLine, character: 0 }, end: { line: 99, character: 0 } };
  const hints = await editor.ask<InlayHint[]>('inlayHint', DRAFT, { range });
  return TextDocument.applyEdits(
    editor.document(DRAFT),
    hints.map(({ position, label }) => ({
      range: { start: position, end: position },
      newText: `‹${label as string}›`,
    })),
  );
}

test('the lens gives the grain and the models downstream', async () => {
  expect(await lenses('models/orders.sql')).toEqual(['one row per order_id · 2 models downstream']);
  expect(await lenses('models/spend.sql')).toEqual([
    'one row per customer_id · 1 model downstream',
  ]);
  expect(await lenses('models/report.sql')).toEqual(['no key is known · no models downstream']);
  expect(await lenses('models/schema.yml')).toEqual([]);
});

test('the lens says where a model cannot be read, or has a hole', async () => {
  await editor.type(DRAFT, 'select 1\nfrom (');
  expect(await lenses(DRAFT)).toEqual([expect.stringMatching(/^cannot be read \(line 2: /)]);
  await editor.type(DRAFT, `select * from ${ORDERS}\n\nwhere {{ run_query('x').rows[0][0] }}`);
  expect(await lenses(DRAFT)).toEqual([expect.stringMatching(/read around a hole \(line 3: /)]);
});

test.each([
  HINTED,
  HINTED.replaceAll('\n', '\r\n'),
  'with {{ one() }} select * from one',
  "with {% for n in ['a', 'b'] %}{{ n }} as (‹at most one row›select 1 as x), {% endfor %} z (y) as (‹at most one row›select 2) select 1",
  `with {% for n in ['status', 'total'] %}by_{{ n }} as (select distinct {{ n }} from ${ORDERS}){{ ',' if not loop.last }}{% endfor %} select 1`,
  `{{ config(materialized='incremental') }} with a as (select {% if not is_incremental() %}distinct{% endif %} status from ${ORDERS}) select * from a`,
])('hints: %s', async (hinted) => {
  expect(await withHints(hinted)).toBe(hinted);
});

test('only the hints in the range are sent', async () => {
  expect((await withHints(HINTED, 2)).match(/‹.*›/g)).toEqual(['‹many-to-one›']);
});

test('hints stay and move while the buffer does not parse, unless their text goes', async () => {
  await withHints(HINTED);
  const broken = HINTED.replace('sum(total)', '\n\nsum(total');
  expect(await withHints(broken)).toBe(broken);
  const more = `-- a note\n${broken}`;
  expect(await withHints(more)).toBe(more);
  const unjoined = more.replace('left join‹many-to-one›', 'left jo');
  expect(await withHints(unjoined)).toBe(unjoined);
});

test('settings turn each off', async () => {
  await editor.configure({ codeLens: false });
  expect(await lenses('models/orders.sql')).toEqual([]);
  expect(await withHints(HINTED)).toBe(HINTED);
  await editor.configure({ inlayHints: false });
  expect(await lenses('models/orders.sql')).toHaveLength(1);
  expect(await withHints(HINTED)).not.toContain('‹');
});
