import fs from 'node:fs';
import { afterEach, describe, expect, test } from 'vitest';
import { REQUESTS, type VerdictParams } from '../../shared/src/protocol';
import { cleanUp, edit, HOOK_MS, soon, type Editor } from './editor';
import { git, inRepository } from './repository';
import { FILTER, SHOP, SPEND } from './shop';

const FILE = 'models/spend.sql';
const CHANGED = 'contract_changed';
const BY_STATUS = SPEND.replaceAll('customer_id', 'customer_id, status');

afterEach(cleanUp, HOOK_MS);

/** Of the changes, those to the grain. */
function moves(editor: Editor): string[] {
  return editor
    .diagnostics(FILE, CHANGED)
    .map(({ message }) => (typeof message === 'string' ? message : message.value))
    .filter((message) => message.includes('grain'));
}

describe(CHANGED, () => {
  test('comes on save with the consumers, and goes when the meaning is back', async () => {
    const editor = await edit(SHOP);
    await editor.type(FILE);
    await editor.type(FILE, BY_STATUS);
    expect(moves(editor)).toEqual([]);
    await editor.save(FILE);
    expect(moves(editor)).toEqual([expect.stringMatching(/`status`.*`report`/)]);
    await editor.save(FILE, `-- reworded\n${SPEND.replace('by customer_id', 'by 1')}`);
    expect(editor.diagnostics(FILE, CHANGED)).toEqual([]);
  });

  test('comes when another program writes the file', async () => {
    const editor = await edit(SHOP);
    await editor.watching();
    editor.write(FILE, BY_STATUS);
    await soon(() => moves(editor)).toHaveLength(1);
  });

  test('comes for a file that is written while the watcher starts', async () => {
    const editor = await edit(SHOP);
    editor.write(FILE, BY_STATUS);
    await soon(() => moves(editor)).toHaveLength(1);
  });

  test('survives a restart and a change of settings', async () => {
    let editor = await edit(SHOP);
    await editor.save(FILE, BY_STATUS);
    editor = await editor.restart();
    expect(moves(editor)).toHaveLength(1);
    await editor.configure({ vars: { unused: 1 } });
    expect(moves(editor)).toHaveLength(1);
    await editor.save(FILE, SPEND);
    expect(moves(await editor.restart())).toEqual([]);
  });

  test('is cleared by a commit', async () => {
    const editor = await inRepository();
    await editor.watching();
    await editor.save(FILE, BY_STATUS);
    expect(moves(editor)).toHaveLength(1);
    git(editor, 'commit', '-am', 'Second');
    await soon(() => moves(editor)).toEqual([]);
    await editor.save(FILE, SPEND);
    expect(moves(editor)).toHaveLength(1);
  });

  test('is not raised by a switch of branch', async () => {
    const editor = await inRepository();
    await editor.watching();
    git(editor, 'switch', '-c', 'other');
    editor.write(FILE, BY_STATUS);
    editor.write('models/added.sql', 'select 1 as one');
    git(editor, 'add', '.');
    git(editor, 'commit', '-m', 'Second');
    await soon(() => editor.projects[0]?.models).toBe(5);
    git(editor, 'switch', '-');
    await soon(() => editor.projects[0]?.models).toBe(4);
    await soon(() => moves(editor)).toEqual([]);
  });

  test('compares a file that was removed and written again with what it was', async () => {
    const editor = await edit({ ...SHOP, 'models/deep/a.sql': SPEND });
    await editor.watching();
    fs.renameSync(editor.path('models/deep'), editor.path('../away'));
    await soon(() => editor.projects[0]?.models).toBe(4);
    editor.write('models/deep/a.sql', BY_STATUS);
    await soon(() => editor.diagnostics('models/deep/a.sql', CHANGED)).not.toEqual([]);
  });
});

describe('a verdict', () => {
  async function judge(editor: Editor, verdict: VerdictParams['verdict']): Promise<void> {
    const [finding] = await editor.findings(FILTER);
    const params = { project: finding?.project, finding: finding?.id, verdict, note: 'On purpose' };
    await editor.connection.sendRequest(REQUESTS.verdict.method, params);
  }

  test('survives a restart, and can be undone', async () => {
    let editor = await edit(SHOP);
    await judge(editor, 'agree');
    await judge(editor, 'disagree');
    expect(editor.diagnostics('models/report.sql', FILTER)).toEqual([]);
    editor = await editor.restart();
    expect(await editor.findings(FILTER)).toMatchObject([
      { verdict: { value: 'disagree', note: 'On purpose' }, suppressedBy: { kind: 'verdict' } },
    ]);
    await judge(editor, 'undo');
    expect(await editor.findings(FILTER)).toMatchObject([{ verdict: { value: 'agree' } }]);
    expect(editor.diagnostics('models/report.sql', FILTER)).toHaveLength(1);
  });

  test('takes effect while the file is half typed', async () => {
    const editor = await edit(SHOP);
    await editor.type('models/report.sql');
    await editor.type('models/report.sql', `${editor.text('models/report.sql')} and (`);
    await judge(editor, 'disagree');
    expect(editor.diagnostics('models/report.sql', FILTER)).toEqual([]);
  });

  test('is refused for a finding that is gone, or with unsound parameters', async () => {
    const editor = await edit(SHOP);
    const send = (params: object) => editor.connection.sendRequest(REQUESTS.verdict.method, params);
    await expect(
      send({ project: editor.uri('.'), finding: 'x', verdict: 'agree' }),
    ).rejects.toThrow('That finding is gone');
    await expect(send({ verdict: 'perhaps' })).rejects.toThrow('grainline/verdict');
  });
});
