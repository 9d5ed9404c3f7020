import fs from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import { TextDocumentEdit, type Hover, type ShowDocumentParams } from 'vscode-languageserver';
import { cleanUp, edit, HOOK_MS, soon, type Editor } from './editor';
import { FILTER, SHOP } from './shop';

afterEach(cleanUp, HOOK_MS);

const FILE = 'models/report.sql';

async function actionsOn(editor: Editor, file: string, code: string) {
  const [diagnostic] = editor.diagnostics(file, code);
  return diagnostic ? editor.actions(file, diagnostic.range) : [];
}

test('fixes come first, then the ways to silence a finding', async () => {
  const actions = await actionsOn(await edit(SHOP), FILE, FILTER);
  expect(actions.length).toBeGreaterThan(3);
  expect(actions.slice(-3).map(({ title }) => title)).toEqual([
    `Silence ${FILTER} on this line`,
    `Silence ${FILTER} in this file`,
    `Waive ${FILTER} for report, with a reason`,
  ]);
});

test('a waiver creates grainline.yml, and its reason is selected to be typed over', async () => {
  const editor = await edit(SHOP);
  const waiver = (await actionsOn(editor, FILE, FILTER)).at(-1);
  const [create, change] = waiver?.edit?.documentChanges ?? [];
  expect(create).toEqual({ kind: 'create', uri: editor.uri('grainline.yml') });
  const [written] = TextDocumentEdit.is(change) ? change.edits : [];
  const text = written && 'newText' in written ? written.newText : '';
  editor.write('grainline.yml', '');
  await editor.save('grainline.yml', text);
  await soon(() => editor.diagnostics(FILE, FILTER)).toEqual([]);

  let selected: string | undefined;
  editor.connection.onRequest('window/showDocument', ({ selection }: ShowDocumentParams) => {
    selected = editor.document('grainline.yml').getText(selection);
    return { success: true };
  });
  await editor.connection.sendRequest('workspace/executeCommand', waiver?.command);
  expect(selected).toBe('TODO say why this is acceptable');
});

test('grainline.yml is followed on disk, and its mistakes as they are typed', async () => {
  const editor = await edit(SHOP);
  await editor.watching();
  editor.write('grainline.yml', `rules:\n  ${FILTER}: { severity: "off" }\n`);
  await soon(() => editor.diagnostics(FILE, FILTER)).toEqual([]);
  fs.rmSync(editor.path('grainline.yml'));
  await soon(() => editor.diagnostics(FILE, FILTER)).toHaveLength(1);

  await editor.type('grainline.yml', 'models:\n  spend:\n    keys: [[customer]]\n');
  expect(editor.squiggles('grainline.yml', 'invalid_settings')).toEqual(['customer']);
  await editor.type('grainline.yml', 'models:\n  spend:\n    keys: [[customer_id]]\n');
  expect(editor.diagnostics('grainline.yml')).toEqual([]);
});

test('an unused waiver is a hint in grainline.yml, with only the fix that removes it', async () => {
  const waivers = `waivers:\n  - { model: spend, rule: ${FILTER}, reason: old }\n`;
  const editor = await edit({ ...SHOP, 'grainline.yml': waivers });
  const actions = await actionsOn(editor, 'grainline.yml', 'unused_suppression');
  expect(actions.map(({ title }) => title)).toEqual(['Remove this waiver']);
});

test("a diagnostic's code leads to its page on disk", async () => {
  const [diagnostic] = (await edit(SHOP)).diagnostics(FILE, FILTER);
  const page = new URL(diagnostic?.codeDescription?.href ?? '');
  expect(fs.readFileSync(page, 'utf8')).toContain(`# ${FILTER}`);
});

test('a hover shows the domain type that was carried to a column', async () => {
  const settings =
    'types: { usd: {} }\nmodels:\n  orders:\n    columns: { total: { type: usd } }\n';
  const editor = await edit({ ...SHOP, 'grainline.yml': settings }, { plain: true });
  const { contents } = await editor.askAt<Hover>('hover', FILE, 's.sp^end');
  expect(contents).toMatchObject({
    value: expect.stringMatching(/Domain type `?usd`?, declared on `?orders/),
  });
});
