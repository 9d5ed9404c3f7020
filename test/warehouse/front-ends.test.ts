import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { CancellationTokenSource, type Hover } from 'vscode-languageserver';
import { EXAMPLE_PROJECT } from '../../server/src/rules/example-project';
import { CLIENT_NOTIFICATIONS } from '../../shared/src/protocol';
import { cleanUp, CLI, edit, HOOK_MS, soon } from '../lsp/editor';
import { fakeDbt, scanRow, type Reply } from './fake-dbt';
import { projectOnDisk } from './project';

const FILE = 'models/paid.sql';
const FILES = {
  [FILE]: `select sum(o.total) as paid from {{ ref('orders') }} as o
join {{ ref('payments') }} as p on p.order_id = o.order_id`,
};

describe.skipIf(process.platform === 'win32')('"Count this key"', () => {
  afterEach(async () => {
    vi.unstubAllEnvs();
    await cleanUp();
  }, HOOK_MS);

  async function open(reply: Omit<Reply, 'match'>) {
    vi.stubEnv('GRAINLINE_DBT', '');
    const editor = await edit({ ...EXAMPLE_PROJECT, ...FILES });
    const { calls } = fakeDbt([{ match: 'payments', ...reply }], editor.path('.venv/bin'));
    await editor.type(FILE);
    const { range } = editor.diagnostics(FILE, 'join_fanout')[0]!;
    const offered = async () =>
      (await editor.actions(FILE, range)).find(({ title }) => title.startsWith('Count'));
    const { title, command } = (await offered())!;
    const cancel = new CancellationTokenSource();
    const run = () =>
      editor.connection.sendRequest('workspace/executeCommand', command, cancel.token);
    return { editor, calls, title, offered, run, cancel };
  }

  it('clears a fan-out whose key is unique, and the hover tells of the count', async () => {
    const { editor, calls, title, run } = await open({ rows: [scanRow('order_id', 1204)] });
    expect([title, calls()]).toEqual(['Count this key in the warehouse: payments (order_id)', []]);
    await run();
    await soon(() => editor.diagnostics(FILE, 'join_fanout')).toEqual([]);
    await soon(() => editor.complaints).toEqual([
      expect.stringMatching(/^payments \(order_id\) is unique: 1,204 rows on dev/),
    ]);
    const { contents } = await editor.askAt<Hover>('hover', FILE, 'jo^in');
    expect(JSON.stringify(contents)).toMatch(/count found no duplicate.*1,204 rows on dev.*UTC/);
  });

  it('ends dbt when it is cancelled, and is off in an untrusted workspace', async () => {
    const { editor, calls, offered, run, cancel } = await open({ hang: true });
    const running = run();
    await soon(() => calls().length).toBe(1);
    cancel.cancel();
    await running;
    expect(() => process.kill(calls()[0]!.pid, 0)).toThrow();

    await editor.notify(CLIENT_NOTIFICATIONS.trust.method, { trusted: false });
    expect(await offered()).toBeUndefined();
    const command = {
      command: 'grainline.countKey',
      arguments: [{ project: editor.uri('.'), finding: 'x' }],
    };
    await expect(
      editor.connection.sendRequest('workspace/executeCommand', command),
    ).rejects.toThrow(/trust/);
    expect(calls()).toHaveLength(1);
  });
});

it.skipIf(process.platform === 'win32')('keeps what was counted before Ctrl-C', async () => {
  const { root, analysis } = projectOnDisk(FILES);
  const { dbt } = fakeDbt([
    { match: 'payments', rows: [scanRow('order_id', 9)] },
    { match: 'refunds', hang: true },
  ]);
  const keys = ['--key', 'payments:order_id', '--key', 'refunds:order_id'];
  const child = spawn(process.execPath, [CLI, 'probe', root, '--dbt', dbt, ...keys], {
    env: { NO_COLOR: '1' },
  });
  child.stderr.on('data', (chunk: Buffer) => chunk.includes('2 of 2') && child.kill('SIGINT'));
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  expect(status).toBe(130);
  expect(output).toMatch(
    /payments +order_id +unique +9 rows\n\nFindings that the counts cleared\n +paid +join_fanout[^]*Cancelled/,
  );
  expect(analysis.observations.all().map(({ model }) => model)).toEqual(['payments']);
});
