import fs from 'node:fs';
import { afterEach, describe, expect, test } from 'vitest';
import { cleanUp, edit, HOOK_MS, soon } from './editor';
import { FILTER, REPORT, SHOP, under } from './shop';

const FILE = 'models/report.sql';

afterEach(cleanUp, HOOK_MS);

test('the status counts what was read, and says why the rest was not', async () => {
  const editor = await edit({
    ...SHOP,
    'models/broken.sql': 'select 1\nfrom (',
    'models/holed.sql': "select {{ run_query('x').rows[0][0] }} as a",
  });
  await soon(() => editor.projects).toMatchObject([
    {
      ...{ name: 'shop', dialect: 'duckdb', models: 6, read: 4, partial: 1, unread: 1, pending: 0 },
      gaps: [
        { path: 'models/broken.sql', status: 'unread', range: { start: { line: 1 } } },
        { path: 'models/holed.sql', status: 'partial' },
      ],
    },
  ]);
  expect(editor.complaints).toEqual([]);
});

test('files that are created, renamed and deleted on disk are followed', async () => {
  const editor = await edit(SHOP);
  editor.write('models/new/a.sql', REPORT);
  await soon(() => editor.diagnostics('models/new/a.sql', FILTER)).toHaveLength(1);
  fs.renameSync(editor.path('models/new/a.sql'), editor.path('models/new/b.sql'));
  await soon(() => editor.diagnostics('models/new/b.sql', FILTER)).toHaveLength(1);
  await soon(() => editor.diagnostics('models/new/a.sql')).toEqual([]);
  fs.renameSync(editor.path('models/new'), editor.path('models/moved'));
  await soon(() => editor.diagnostics('models/moved/b.sql', FILTER)).toHaveLength(1);
  fs.rmSync(editor.path('models/moved'), { recursive: true });
  await soon(async () => (await editor.findings(FILTER)).map(({ path }) => path)).toEqual([FILE]);
});

describe('several projects', () => {
  const TWO = { ...under('a', SHOP), ...under('b', SHOP) };
  const roots = ({ projects }: { projects: readonly { root: string }[] }) =>
    projects.map(({ root }) => root.slice(root.lastIndexOf('/') + 1));

  test('under one folder are kept apart, and a new one is found', async () => {
    const editor = await edit(TWO);
    await editor.save(`a/${FILE}`, REPORT.replace('where', 'and'));
    expect(editor.diagnostics(`a/${FILE}`, FILTER)).toEqual([]);
    expect(editor.diagnostics(`b/${FILE}`, FILTER)).toHaveLength(1);
    for (const [file, text] of Object.entries(under('c', SHOP))) editor.write(file, text);
    await soon(() => roots(editor)).toEqual(['a', 'b', 'c']);
  });

  test('come and go with the folders of a multi-root workspace', async () => {
    const editor = await edit(TWO, { folders: ['a'] });
    const [a, b] = ['a', 'b'].map((name) => ({ name, uri: editor.uri(name) }));
    const change = (event: object) =>
      editor.settling(() => editor.notify('workspace/didChangeWorkspaceFolders', { event }));
    expect(editor.diagnostics(`b/${FILE}`)).toEqual([]);
    await change({ added: [b], removed: [] });
    await soon(() => roots(editor)).toEqual(['a', 'b']);
    await change({ added: [], removed: [a] });
    await soon(() => editor.diagnostics(`a/${FILE}`)).toEqual([]);
    expect(editor.diagnostics(`b/${FILE}`, FILTER)).toHaveLength(1);
  });

  test('include that of a file opened from outside the folders', async () => {
    const editor = await edit(TWO, { folders: ['a/models'] });
    await editor.type(`b/${FILE}`);
    expect(editor.diagnostics(`b/${FILE}`, FILTER)).toHaveLength(1);
    await soon(() => roots(editor)).toEqual(['a', 'b']);
  });
});

test('a broken dbt_project.yml is one diagnostic, until it is mended', async () => {
  const editor = await edit({ ...SHOP, 'dbt_project.yml': 'name: shop\nmodels: [\n  a: : b\n' });
  expect(editor.diagnostics('dbt_project.yml')).toMatchObject([{ code: 'invalid_project' }]);
  await soon(() => editor.projects[0]?.fault?.location?.uri).toBe(editor.uri('dbt_project.yml'));
  expect(await editor.askAt('hover', FILE, 'c.em^ail')).toBeNull();
  editor.write('dbt_project.yml', 'name: shop\n');
  await soon(() => editor.diagnostics('dbt_project.yml')).toEqual([]);
  expect(editor.diagnostics(FILE, FILTER)).toHaveLength(1);
  expect(editor.complaints).toEqual([]);
});

test('a cycle of refs is reported at the ref, and stops no other model', async () => {
  const editor = await edit({
    ...SHOP,
    'models/a.sql': "select * from {{ ref('b') }}",
    'models/b.sql': "select * from {{ ref('a') }}",
  });
  expect(editor.squiggles('models/a.sql', 'ref_cycle')).toEqual(["ref('b')"]);
  expect(editor.diagnostics(FILE, FILTER)).toHaveLength(1);
  await editor.type('models/b.sql', 'select 1 as one');
  expect(editor.diagnostics('models/b.sql', 'ref_cycle')).toEqual([]);
  await editor.save('models/b.sql');
  expect(editor.diagnostics('models/a.sql', 'ref_cycle')).toEqual([]);
});

describe('settings', () => {
  test('give the vars and the target', async () => {
    const clause = "{{ 'where' if var('strict', false) or target.name == 'prod' else 'and' }}";
    const editor = await edit(
      {
        ...SHOP,
        'profiles.yml': `${SHOP['profiles.yml'] ?? ''}    prod: { type: duckdb }\n`,
        [FILE]: REPORT.replace('where', clause),
      },
      { settings: { vars: { strict: true } } },
    );
    expect(editor.diagnostics(FILE, FILTER)).toHaveLength(1);
    await editor.configure({});
    await soon(() => editor.diagnostics(FILE, FILTER)).toEqual([]);
    await editor.configure({ target: 'prod' });
    await soon(() => editor.diagnostics(FILE, FILTER)).toHaveLength(1);
  });

  test('limit Problems to open or changed files', async () => {
    const editor = await edit(SHOP, { settings: { problems: 'open' } });
    const shown = () => editor.diagnostics(FILE, FILTER).length;
    expect([shown(), (await editor.findings(FILTER)).length]).toEqual([0, 1]);
    await editor.type(FILE);
    expect(shown()).toBe(1);
    await editor.configure({ problems: 'changed' });
    expect(shown()).toBe(0);
    await editor.save(FILE, `-- edited\n${REPORT}`);
    await editor.close(FILE);
    expect(shown()).toBe(1);
    await editor.configure({ problems: 'open' });
    expect(shown()).toBe(0);
  });

  test('that are unsound are refused with a message', async () => {
    const editor = await edit(SHOP);
    await editor.notify('workspace/didChangeConfiguration', { settings: { problems: 'none' } });
    await soon(() => editor.complaints).toEqual([expect.stringMatching(/not applied[^]*problems/)]);
    expect(editor.diagnostics(FILE, FILTER)).toHaveLength(1);
  });

  test('in grainline.yml are checked, and applied on save', async () => {
    const editor = await edit({
      ...SHOP,
      'grainline.yml': 'rules:\n  no_such_rule: { severity: error }\n',
    });
    expect(editor.diagnostics('grainline.yml', 'invalid_settings')).toHaveLength(1);
    await editor.save('grainline.yml', `rules:\n  ${FILTER}: { severity: info }\n`);
    expect(editor.diagnostics('grainline.yml')).toEqual([]);
    expect(editor.diagnostics(FILE, FILTER)).toMatchObject([{ severity: 4 }]);
  });
});
