import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import * as lsp from 'vscode-languageserver/node';
import { CLI, cleanUp, edit, HOOK_MS, NO_JUDGE, soon, write } from './editor';
import { FILTER, REPORT, SHOP } from './shop';

afterEach(async () => {
  vi.unstubAllEnvs();
  await cleanUp();
}, HOOK_MS);

function scratch(): string {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-process-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

// A client that is killed says nothing, and the system closes its end of the channel.
test.each(['stdio', 'node-ipc'])(
  'the server ends when its %s channel does',
  async (transport) => {
    const home = scratch();
    for (const [file, text] of Object.entries(SHOP)) write(path.join(home, 'root', file), text);
    const server = spawn(process.execPath, [CLI, 'lsp', `--${transport}`], {
      env: { ...process.env, ...NO_JUDGE, XDG_CACHE_HOME: home, DBT_PROFILES_DIR: home },
      stdio: ['pipe', 'pipe', 'inherit', transport === 'stdio' ? 'ignore' : 'ipc'],
    });
    onTestFinished(() => void server.kill());
    const { stdin, stdout } = server;
    if (!stdin || !stdout) throw new Error('The server has no pipes.');
    const connection =
      transport === 'stdio'
        ? lsp.createMessageConnection(stdout, stdin)
        : lsp.createMessageConnection(
            new lsp.IPCMessageReader(server),
            new lsp.IPCMessageWriter(server),
          );
    const swept = new Promise((resolve) => connection.onNotification('grainline/status', resolve));
    connection.listen();
    const rootUri = pathToFileURL(path.join(home, 'root')).href;
    await connection.sendRequest('initialize', { processId: null, rootUri, capabilities: {} });
    await connection.sendNotification('initialized', {});
    await swept;
    if (transport === 'stdio') stdin.destroy();
    else server.disconnect();
    expect(await once(server, 'exit')).toEqual([1, null]);
  },
  60_000,
);

test("with the system's watchers used up, it says so once and still follows saves", async () => {
  const preload = path.join(scratch(), 'no-watchers.cjs');
  write(
    preload,
    `require('fs').watch = () => { throw Object.assign(new Error('full'), { code: 'ENOSPC' }); };`,
  );
  vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(preload)}`);
  const editor = await edit(SHOP);
  await soon(() => editor.complaints).toHaveLength(1);
  await editor.save('models/spend.sql', REPORT.replace("'spend'", "'orders'"));
  expect(editor.diagnostics('models/spend.sql', FILTER)).toHaveLength(1);
  expect(editor.complaints).toEqual([expect.stringContaining('max_user_watches')]);
});
