import fs from 'node:fs';
import { afterEach, describe, expect, test } from 'vitest';
import { CLIENT_NOTIFICATIONS } from '../../shared/src/protocol';
import { cleanUp, edit, HOOK_MS, soon, type Editor } from './editor';
import { git, inRepository } from './repository';
import { SHOP, SPEND } from './shop';

const FILE = 'models/spend.sql';
const CHANGED = 'contract_changed';
const BY_STATUS = SPEND.replaceAll('customer_id', 'customer_id, status');
const MOVED = 'spend: spend grain_changed';

afterEach(cleanUp, HOOK_MS);

const projectOf = async (editor: Editor) => (await editor.request('changes', {})).projects[0];

/** "cause: model kind". */
async function listed(editor: Editor): Promise<string[]> {
  const causes = (await projectOf(editor))?.causes ?? [];
  return causes.flatMap(({ label, changes }) =>
    changes.map(({ model, kind }) => `${label}: ${model} ${kind}`),
  );
}

const compareWith = (editor: Editor, ref?: string) =>
  editor.settling(() => editor.request('compareWith', { project: editor.uri('.'), ref }));

describe('a change', () => {
  test('is listed with its level, both sides, its consumers and the earlier text', async () => {
    const editor = await edit(SHOP);
    await editor.save(FILE, BY_STATUS);
    const [cause] = (await projectOf(editor))?.causes ?? [];
    expect(cause).toMatchObject({ kind: 'model', file: { path: FILE } });
    expect(cause?.changes[0]).toMatchObject({
      kind: 'grain_changed',
      level: 'major',
      before: expect.stringContaining('customer_id'),
      after: expect.stringContaining('status'),
      consumers: [{ name: 'report', location: { uri: editor.uri('models/report.sql') } }],
    });
    await soon(() => editor.projects[0]?.changes?.major).toBeGreaterThan(0);
    const file = { project: editor.uri('.'), uri: editor.uri(FILE) };
    expect(await editor.request('baselineText', file)).toBe(SPEND);
  });

  test('lands on the macro, the var, the YAML or the seed that caused it', async () => {
    const [macro, project, seed] = [
      'macros/grouping.sql',
      'dbt_project.yml',
      'seeds/raw_orders.csv',
    ];
    const contracted = (type: string) =>
      `models:\n  - name: typed\n    config: { contract: { enforced: true } }\n    columns:\n      - { name: id, data_type: ${type} }\n`;
    const editor = await edit({
      ...SHOP,
      [project]: 'name: shop\nprofile: shop\nvars:\n  key: status\n',
      [macro]: '{% macro grouping() %}status{% endmacro %}',
      'models/a.sql': "select {{ grouping() }} from {{ ref('orders') }} group by 1",
      'models/b.sql': "select {{ var('key') }} from {{ ref('orders') }} group by 1",
      'models/c.sql': "select * from {{ ref('raw_orders') }}",
      'models/typed.sql': "select id from {{ ref('raw_orders') }}",
      'models/typed.yml': contracted('bigint'),
    });
    await editor.watching();
    const edits = {
      [macro]: '{% macro grouping() %}customer_id{% endmacro %}',
      [project]: 'name: shop\nprofile: shop\nvars:\n  key: customer_id\n',
      [seed]: 'id,customer_id,status,cents,note\n1,1,paid,100,x\n',
      'models/typed.yml': contracted('varchar'),
    };
    for (const [file, text] of Object.entries(edits)) {
      editor.write(file, text);
      await soon(() => editor.diagnostics(file, CHANGED).length && file).toBe(file);
    }
  });

  test('is a domain type in grainline.yml, but no other setting and no typo', async () => {
    const typed = (type: string, more = '') =>
      `types: { usd: {}, eur: {} }\nmodels:\n  spend: { columns: { customer_id: { type: ${type} } } }\n${more}`;
    const editor = await edit({ ...SHOP, 'grainline.yml': typed('usd') });
    const after = async (text: string) => {
      await editor.save('grainline.yml', text);
      return listed(editor);
    };
    expect(await after(typed('usd', 'fail_on: never'))).toEqual([]);
    expect(await after(typed('usd', 'fail_on: sometimes'))).toEqual([]);
    expect(await after('types: [')).toEqual([]);
    expect(await after(typed('eur'))).toContain('grainline.yml: spend type_changed');
    expect(editor.diagnostics('grainline.yml', CHANGED)).toHaveLength(1);
    expect(await after(typed('usd', 'fail_on: info'))).toEqual([]);
  });

  test('is a model that was deleted, or added in a new folder', async () => {
    const editor = await edit(SHOP);
    await editor.watching();
    fs.rmSync(editor.path(FILE));
    editor.write('models/new/deep/fresh.sql', 'select 1 as one');
    await soon(() => listed(editor)).toEqual(
      expect.arrayContaining(['spend: spend model_removed', 'fresh: fresh model_added']),
    );
    expect(await editor.findings(CHANGED)).toContainEqual(
      expect.objectContaining({ model: 'spend', severity: 'warning' }),
    );
  });

  test('waits for its own save, whatever else is saved', async () => {
    const editor = await edit(SHOP);
    await editor.type(FILE);
    await editor.type(FILE, BY_STATUS);
    await editor.save('models/orders.sql', `-- note\n${editor.text('models/orders.sql')}`);
    expect(await listed(editor)).toEqual([]);
  });

  test('moves with unsaved text, and outlasts a half-typed save', async () => {
    const editor = await edit(SHOP);
    await editor.save(FILE, BY_STATUS);
    const squiggles = editor.squiggles(FILE, CHANGED);
    expect(squiggles).not.toEqual([]);
    await editor.type(FILE, `-- note\n${BY_STATUS}`);
    await editor.save('models/orders.sql', `-- note\n${editor.text('models/orders.sql')}`);
    expect(editor.squiggles(FILE, CHANGED)).toEqual(squiggles);
    await editor.save(FILE, `-- note\n${BY_STATUS}having (`);
    expect(await listed(editor)).toContain(MOVED);
    expect((await projectOf(editor))?.gaps).toContainEqual(expect.objectContaining({ path: FILE }));
  });

  test('is not raised by YAML that is saved half typed', async () => {
    const editor = await edit(SHOP);
    await editor.save('models/schema.yml', `${editor.text('models/schema.yml')}  - name: [`);
    expect(await projectOf(editor)).toMatchObject({
      causes: [],
      gaps: [{ path: 'models/schema.yml' }],
    });
  });

  test('can be accepted, after which going back is a change', async () => {
    let editor = await edit(SHOP);
    await editor.save(FILE, BY_STATUS);
    await editor.settling(() => editor.request('acceptSnapshot', { project: editor.uri('.') }));
    expect(editor.diagnostics(FILE, CHANGED)).toEqual([]);
    editor = await editor.restart();
    expect(await listed(editor)).toEqual([]);
    await editor.save(FILE, SPEND);
    expect(await listed(editor)).toContain('spend: spend column_removed');
  });
});

describe('a branch', () => {
  async function onFeature(): Promise<Editor> {
    const editor = await inRepository();
    git(editor, 'switch', '-c', 'feature');
    editor.write(FILE, BY_STATUS);
    git(editor, 'commit', '-am', 'Second');
    await editor.save(FILE);
    await compareWith(editor, 'main');
    return editor;
  }

  test('is compared with across a restart, and followed when it moves', async () => {
    const editor = await (await onFeature()).restart();
    expect(await listed(editor)).toContain(MOVED);
    expect(await editor.request('refs', { project: editor.uri('.') })).toContainEqual({
      name: 'main',
      kind: 'branch',
      subject: 'First',
    });
    git(editor, 'branch', '-f', 'main');
    await editor.save(FILE);
    expect(await projectOf(editor)).toMatchObject({ baseline: { name: 'main' }, causes: [] });
    git(editor, 'branch', '-D', 'main');
    await editor.save(FILE);
    expect((await projectOf(editor))?.fault).toContain('no ref "main"');
    await compareWith(editor);
    expect((await projectOf(editor))?.baseline.kind).toBe('snapshot');
  });

  test('that cannot be read is refused with the cause', async () => {
    const editor = await edit(SHOP);
    const choose = () => editor.request('compareWith', { project: editor.uri('.'), ref: 'nope' });
    await expect(choose()).rejects.toThrow('not in a git repository');
    git(editor, 'init');
    await expect(choose()).rejects.toThrow('no ref "nope"');
    expect((await projectOf(editor))?.baseline.kind).toBe('snapshot');
  });

  test('is not read until the workspace is trusted', async () => {
    const editor = await (await onFeature()).restart({ trusted: false });
    const [project, off] = [editor.uri('.'), 'until you trust this workspace'];
    expect(await projectOf(editor)).toMatchObject({
      fault: expect.stringContaining(off),
      causes: [],
    });
    await expect(editor.request('refs', { project })).rejects.toThrow(off);
    await expect(editor.request('compareWith', { project, ref: 'HEAD' })).rejects.toThrow(off);
    await editor.settling(() =>
      editor.notify(CLIENT_NOTIFICATIONS.trust.method, { trusted: true }),
    );
    expect(await listed(editor)).toContain(MOVED);
  });
});

test('unknown_ref shows only for saved text', async () => {
  const editor = await edit(SHOP);
  await editor.type(FILE);
  await editor.type(FILE, SPEND.replace('orders', 'ord'));
  expect(editor.diagnostics(FILE, 'unknown_ref')).toEqual([]);
  await editor.save(FILE);
  expect(editor.diagnostics(FILE, 'unknown_ref')).toHaveLength(1);
  await editor.type(FILE, SPEND.replace('orders', 'orde'));
  expect(editor.diagnostics(FILE, 'unknown_ref')).toEqual([]);
});
