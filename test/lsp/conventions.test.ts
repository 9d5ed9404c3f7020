import { afterEach, expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { cleanUp, edit, HOOK_MS, soon } from './editor';

const [STAR, DESCRIBED] = [
  'check_model_does_not_use_select_star',
  'check_model_description_populated',
];
const [SQL, YAML, CONFIG] = ['models/orders.sql', 'models/schema.yml', 'dbt-bouncer.yml'];
const SHOP = {
  'dbt_project.yml': 'name: shop',
  [SQL]: "select *\nfrom {{ source('app', 'orders') }}",
  [YAML]: `models:
  - name: orders
sources:
  - name: app
    tables: [{ name: orders }, { name: refunds }]
`,
  [CONFIG]: `manifest_checks:
  - name: ${STAR}
  - name: ${DESCRIBED}
    severity: warn
  - name: check_source_loader_populated
`,
};

afterEach(cleanUp, HOOK_MS);

async function opened(files: Record<string, string> = SHOP) {
  const editor = await edit(files);
  await soon(() => editor.squiggles(SQL, STAR)).toEqual(['*']);
  return editor;
}

test('squiggles follow the buffers of SQL and YAML', async () => {
  const editor = await opened();
  expect(editor.diagnostics(YAML, DESCRIBED)).toMatchObject([
    { severity: 2, range: { start: { line: 1 } } },
  ]);
  await editor.type(SQL, SHOP[SQL].replace('*', 'id'));
  await soon(() => editor.squiggles(SQL, STAR)).toEqual([]);
  await editor.type(SQL, `\n${SHOP[SQL]}`);
  await soon(() => editor.diagnostics(SQL, STAR)).toMatchObject([
    { range: { start: { line: 1 } } },
  ]);
  await editor.type(YAML, SHOP[YAML].replace('orders\n', 'orders\n    description: Each order.\n'));
  await soon(() => editor.squiggles(YAML, DESCRIBED)).toEqual([]);
  await editor.close(YAML);
  await soon(() => editor.squiggles(YAML, DESCRIBED)).toEqual(['orders']);
});

test('what a source lacks is said once for all its tables, and stays while YAML is half typed', async () => {
  const editor = await opened();
  await editor.type(YAML, `${SHOP[YAML]}  - [`);
  expect(editor.squiggles(YAML, 'check_source_loader_populated')).toEqual(['app']);
});

test('the configuration is followed: a mistake as it is typed, the checks when it is saved', async () => {
  const editor = await opened();
  await editor.type(CONFIG, SHOP[CONFIG].replace('severity', 'level'));
  await soon(() => editor.squiggles(CONFIG, 'invalid_conventions')).toEqual(['level']);
  await editor.save(CONFIG, `manifest_checks: [{ name: ${DESCRIBED} }]`);
  await soon(() => editor.diagnostics(CONFIG)).toEqual([]);
  await soon(() => editor.squiggles(SQL, STAR)).toEqual([]);
});

test("a parent's breach that is marked on its reader follows the reader's buffer", async () => {
  const rule = 'check_source_used_by_models_in_same_directory';
  const [reader, call] = ['models/marts/refunds.sql', "source('app', 'refunds')"];
  const config = `${SHOP[CONFIG]}  - name: ${rule}`;
  const editor = await opened({ ...SHOP, [reader]: 'select 1 as id', [CONFIG]: config });
  await editor.type(reader, `select id from {{ ${call} }}`);
  await soon(() => editor.squiggles(reader, rule).join()).toContain(call);
});

test('a configuration that is made later, above the project, is found', async () => {
  const { [CONFIG]: config, ...project } = SHOP;
  const editor = await edit(
    Object.fromEntries(Object.entries(project).map(([name, text]) => [`dbt/${name}`, text])),
  );
  editor.write(CONFIG, config);
  await soon(() => editor.squiggles(`dbt/${SQL}`, STAR)).toEqual(['*']);
});

test("a quick fix exempts the model in dbt-bouncer's own way, and keeps what it inherits", async () => {
  const inherited = 'name: shop\nmodels:\n  +meta: { dbt-bouncer: { skip_checks: [MO001] } }';
  const editor = await opened({ ...SHOP, 'dbt_project.yml': inherited });
  const [fix] = await editor.actions(SQL, editor.diagnostics(SQL, STAR)[0].range);
  expect(fix.title).toBe(`Exempt orders from ${STAR}, in dbt-bouncer too`);
  const edits = fix.edit?.changes?.[editor.uri(YAML)] ?? [];
  const mended = TextDocument.applyEdits(editor.document(YAML), edits);
  expect(mended).toContain(`skip_checks: [MO001, ${STAR}]\nsources`);
  await editor.save(YAML, mended);
  await soon(() => editor.squiggles(SQL, STAR)).toEqual([]);
});
