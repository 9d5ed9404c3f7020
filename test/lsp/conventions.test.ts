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

test('an entry that is not run has a hint, which goes when its artifact comes', async () => {
  const more = '  - name: check_model_namez\ncatalog_checks: [{ code: CA006 }]';
  const editor = await opened({ ...SHOP, [CONFIG]: SHOP[CONFIG] + more });
  const hinted = () => editor.squiggles(CONFIG, 'convention_not_run');
  await soon(hinted).toEqual(['check_model_namez', 'CA006']);
  expect(editor.diagnostics(CONFIG)[1]).toMatchObject({
    severity: 4,
    message: expect.stringContaining('`target/catalog.json` does not exist') as unknown,
  });
  await editor.type(CONFIG, `\n${SHOP[CONFIG]}${more.replace('namez', 'has_exposure')}`);
  await soon(hinted).toEqual(['CA006']);
  await editor.save(CONFIG);
  const catalog = (id: string) => JSON.stringify({ nodes: { [id]: { columns: { id: {} } } } });
  editor.write('target/catalog.json', catalog('model.shop.other'));
  await soon(() => editor.diagnostics(CONFIG)[0]?.message).toMatch(/^Not run on `orders`/);
  editor.write('target/catalog.json', catalog('model.shop.orders'));
  await soon(hinted).toEqual([]);
  expect(editor.squiggles(YAML, 'check_columns_are_all_documented')).toEqual(['orders']);
});

test('a misspelt check in grainline.yml is marked as it is typed', async () => {
  const editor = await opened({ ...SHOP, 'grainline.yml': '' });
  await editor.type('grainline.yml', 'rules: { check_model_namez: { severity: info } }');
  await soon(() => editor.squiggles('grainline.yml', 'invalid_conventions')).toEqual([
    'check_model_namez',
  ]);
});

test('breaches by any kind of resource can be reviewed, after the other findings', async () => {
  const MACRO = 'macros/cents.sql';
  const editor = await opened({
    ...SHOP,
    [MACRO]: '{% macro cents(x) -%}\n  {{ x }} * 100\n{%- endmacro %}',
    'models/empty.sql': "select id from {{ ref('orders') }} where id = null",
    'tests/none.sql': "select * from {{ ref('orders') }}",
    'models/uses.yml': 'exposures: [{ name: board, type: dashboard }]',
    [CONFIG]: `manifest_checks: [{ code: MO008 }, { code: MA003 }, { code: EX004 }, { code: TE003 }, { code: MO022 }]`,
  });
  const project = editor.projects[0]?.root ?? editor.uri('.');
  const queued = async () => (await editor.request('reviewQueue', { project }))?.items ?? [];
  await soon(async () => (await queued()).map(({ rule }) => rule?.startsWith('check_'))).toEqual([
    ...[false, true, true, true, true, true],
  ]);
  const ids = (await queued()).slice(1).map(({ id }) => id);
  const cards = await editor.request('reviewCards', { project, ids });
  expect(cards.map(({ item, hasWitness }) => `${item.model} ${hasWitness}`).sort()).toEqual(
    ['board', 'cents', 'none', 'orders', 'shop'].map((name) => `${name} false`),
  );
  expect(editor.squiggles(MACRO, 'check_macro_description_populated')).toEqual(['cents']);
  // A comment inside a macro would become part of what it writes.
  const actions = await editor.actions(MACRO, editor.diagnostics(MACRO)[0].range);
  expect(actions.map(({ title }) => title)).toEqual([
    'Waive check_macro_description_populated for cents, with a reason',
  ]);
  for (const finding of ids)
    await editor.request('verdict', { project, finding, verdict: 'disagree' });
  const files = [SQL, MACRO, CONFIG, 'tests/none.sql', 'models/uses.yml'];
  await editor.settling(() => editor.write('models/more.sql', 'select 1 as id'));
  await soon(() =>
    files.flatMap((file) => editor.diagnostics(file).map(({ code }) => code)),
  ).toEqual(['check_model_documentation_coverage']);
});

test('projects that share a configuration and a folder say each thing once', async () => {
  const project = (name: string) => ({
    [`${name}/dbt_project.yml`]: `name: ${name}\nmodel-paths: [models, ../sources]`,
    [`${name}/${SQL}`]: SHOP[SQL],
  });
  const editor = await edit({
    ...{ ...project('one'), ...project('two') },
    'sources/app.yml': 'sources: [{ name: app, tables: [{ name: orders }] }]',
    [CONFIG]: `${SHOP[CONFIG]}  - { code: MO021, level: 1 }`,
  });
  for (const name of ['one', 'two'])
    await soon(() => editor.squiggles(`${name}/${SQL}`, STAR)).toEqual(['*']);
  await soon(() => editor.squiggles(CONFIG, 'invalid_conventions')).toEqual(['level']);
  expect(editor.squiggles('sources/app.yml', 'check_source_loader_populated')).toEqual(['app']);
});
