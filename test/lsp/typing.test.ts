import { afterEach, describe, expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { cleanUp, edit, HOOK_MS, soon } from './editor';
import { FILTER, REPORT, SHOP } from './shop';

const FILE = 'models/report.sql';
const PREDICATE = "c.country = 'DE'";
const CODE = `GRAINLINE_${FILTER.toUpperCase()}`;
const FIXED = REPORT.replace('where', 'and');
/** A parent that pads a column, and a child that groups by it. */
const PADDED = {
  'models/parent.sql': `select o.order_id, c.country from {{ ref('orders') }} o
left join {{ ref('customers') }} c on c.customer_id = o.customer_id`,
  'models/child.sql': `select c.email, p.country from {{ ref('customers') }} c
left join {{ ref('parent') }} p on p.order_id = c.customer_id
where p.country = 'DE'`,
};

afterEach(cleanUp, HOOK_MS);

test('squiggles follow the unsaved buffer, and the disk once it is closed', async () => {
  const editor = await edit(SHOP);
  expect(editor.diagnostics(FILE, FILTER)).toMatchObject([{ source: 'grainline', severity: 1 }]);
  await editor.type(FILE, FIXED);
  expect(editor.squiggles(FILE, FILTER)).toEqual([]);
  await editor.type(FILE, REPORT.replace('where', 'where /* 🧾 */'));
  expect(editor.squiggles(FILE, FILTER)).toEqual([PREDICATE]);
  await editor.type(FILE, FIXED);
  await editor.close(FILE);
  expect(editor.squiggles(FILE, FILTER)).toEqual([PREDICATE]);
});

test.each([
  ['SQL', REPORT.replace('s.spend,', 's.spend,\n  sum(,\n')],
  ['Jinja', `{% if\n\n${REPORT}`],
])('squiggles stay and shift under broken %s, which the status reports', async (_, broken) => {
  const editor = await edit(SHOP);
  const before = editor.diagnostics(FILE).length;
  await editor.type(FILE);
  await editor.type(FILE, broken);
  expect(editor.squiggles(FILE, FILTER)).toEqual([PREDICATE]);
  expect(editor.diagnostics(FILE)).toHaveLength(before);
  await soon(() => editor.projects[0]?.gaps).toMatchObject([{ path: FILE, status: 'unread' }]);
  await editor.type(FILE, broken.replace(PREDICATE, ''));
  expect(editor.squiggles(FILE, FILTER)).toEqual([]);
});

test('squiggles stay when a buffer that does not parse is saved', async () => {
  const editor = await edit(SHOP);
  await editor.save(FILE, `(\n${REPORT}`);
  expect(editor.squiggles(FILE, FILTER)).toEqual([PREDICATE]);
});

test('children keep the last good summary of a half-typed parent', async () => {
  const editor = await edit(SHOP);
  await editor.save('models/spend.sql', 'select customer_id, sum(');
  const shown = await editor.askAt('hover', FILE, 's.sp^end');
  expect(JSON.stringify(shown)).toMatch(/aggregated.*SUM/);
});

test('a half-typed macro or YAML file raises nothing new in the models that use it', async () => {
  const editor = await edit({
    ...SHOP,
    'macros/german.sql': `{% macro german() %}${PREDICATE}{% endmacro %}`,
    [FILE]: REPORT.replace(PREDICATE, '{{ german() }}'),
  });
  await editor.watching();
  const before = editor.diagnostics(FILE);
  await editor.type('macros/german.sql', '{% macro german( %}');
  await editor.type('models/schema.yml', 'models: [');
  expect(before).not.toEqual([]);
  expect(editor.diagnostics(FILE)).toEqual(before);
  expect(editor.diagnostics('models/schema.yml')).toEqual([]);
});

test('findings in other files wait for the save', async () => {
  const editor = await edit({ ...SHOP, ...PADDED });
  await editor.watching();
  expect(editor.squiggles('models/child.sql', FILTER)).toHaveLength(1);
  await editor.type('models/parent.sql', 'select 1 as order_id');
  expect(editor.squiggles('models/child.sql', FILTER)).toHaveLength(1);
  await editor.save('models/parent.sql');
  expect(editor.squiggles('models/child.sql', FILTER)).toEqual([]);
});

describe('the noqa fix', () => {
  const where = (text: string) => REPORT.replace(`${PREDICATE}\n`, text);
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  const plain = where(`${PREDICATE} -- noqa: ${CODE}\n`);
  const trimming = '\n{%- if true %} and s.spend > 0 {% endif %}';
  const call = "{{ equal(\n  'c.country',\n  'DE'\n) }}";

  test.each([
    ['ends the line', REPORT, plain],
    [
      'joins a list',
      where(`${PREDICATE} -- noqa: RF01\n`),
      where(`${PREDICATE} -- noqa: RF01, ${CODE}\n`),
    ],
    [
      'follows a comment',
      where(`${PREDICATE} -- why\n`),
      where(`${PREDICATE} -- why -- noqa: ${CODE}\n`),
    ],
    ['keeps CRLF', crlf(REPORT), crlf(plain)],
    ['counts no byte order mark', `\uFEFF${REPORT}`, plain],
    [
      'swallows nothing before {%-',
      where(PREDICATE + trimming),
      where(`${PREDICATE} /* noqa: ${CODE} */${trimming}`),
    ],
    ['stays out of a macro call', where(call), where(`${call} -- noqa: ${CODE}`)],
  ])('%s', async (_, before, after) => {
    const editor = await edit({
      ...SHOP,
      'macros/equal.sql': "{% macro equal(a, b) %}{{ a }} = '{{ b }}'{% endmacro %}",
      [FILE]: before,
    });
    await editor.type(FILE);
    const ranges = editor.diagnostics(FILE, FILTER).map(({ range }) => range);
    const actions = await Promise.all(ranges.map((range) => editor.actions(FILE, range)));
    const fix = actions.flat().find(({ title }) => title.startsWith(`Silence ${FILTER}`));
    const edits = fix?.edit?.changes?.[editor.uri(FILE)] ?? [];
    expect(TextDocument.applyEdits(editor.document(FILE), edits)).toBe(after);

    await editor.type(FILE, after);
    expect(editor.diagnostics(FILE, FILTER)).toEqual([]);
    expect(await editor.findings(FILTER)).toMatchObject([{ suppressedBy: { kind: 'noqa' } }]);
  });
});
