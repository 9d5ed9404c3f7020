import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderWith, grainline, refused } from '../cli/run';
import { cleanUp, CLI, edit } from '../lsp/editor';
import { filtered, KEY, serving } from './project';

const FAMILY = 'predicate_intent';

test('judge takes families and a folder in any order, and says first what is idle', async () => {
  const { server, env } = await serving();
  const root = folderWith(filtered(3));
  const first = await grainline(`${root}/models`, ['judge', FAMILY, '..', '--select', 'm0'], env);
  expect(first.err.split('\n')[0]).toBe(`grainline: no finding rests on ${FAMILY}.`);
  expect(first).toMatchObject({ code: 0, out: expect.stringContaining('1 question answered') });
  const { out } = await grainline(root, ['judge', root, FAMILY, '--format', 'json'], env);
  expect(JSON.parse(out)).toMatchObject({
    schemaVersion: 1,
    calls: 2,
    families: [{ name: FAMILY, answered: 2, cached: 1, unanswered: 0 }],
  });
  expect(server.requests).toHaveLength(3);
});

test('bad usage is refused before any call', async () => {
  const { server, env } = await serving();
  const root = folderWith(filtered(1));
  await refused(grainline(root, 'judge predicate_intnet', env), /families are .*predicate_intent/);
  await refused(grainline(root, 'judge . models', env), 'name one folder');
  await refused(grainline(root, 'judge --max-spend lots', env), 'an amount in dollars');
  expect(server.requests).toEqual([]);
});

test('--print-state prints each body and sends none', async () => {
  const { server, env } = await serving();
  const { code, out } = await grainline(
    folderWith(filtered(2)),
    `judge ${FAMILY} --print-state`,
    env,
  );
  expect(out).toMatch(/# predicate_intent on m1\n\{\n {2}"model": "jev-latest"[^]*status = 's1'/);
  expect(out).toContain(`2 questions in 2 calls to ${server.url}/v1/systemone`);
  expect(out).not.toContain(KEY);
  expect({ code, requests: server.requests }).toEqual({ code: 0, requests: [] });
});

test('the cap is a clean stop, and a wrong key is not', async () => {
  const { env } = await serving({ key: 'another' });
  const root = folderWith(filtered(2));
  expect(await grainline(root, `judge ${FAMILY} --max-spend 0`, env)).toMatchObject({
    code: 0,
    out: expect.stringContaining('the cap of $0.00'),
  });
  const { code, out, err } = await grainline(root, `judge ${FAMILY}`, env);
  expect({ code, err }).toEqual({ code: 2, err: expect.stringContaining('answered 401') });
  expect(out + err).not.toContain(KEY);
});

test.skipIf(process.platform === 'win32')('Ctrl-C loses no answer', async () => {
  const { server, env } = await serving();
  const cwd = folderWith(filtered(2));
  server.play('answer', 'stall');
  const child = spawn(process.execPath, [CLI, 'judge', FAMILY], { cwd, env, stdio: 'ignore' });
  onTestFinished(() => void child.kill());
  await expect.poll(() => server.requests, { timeout: 30_000 }).toHaveLength(2);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([130, null]);
  const { out } = await grainline(cwd, `judge ${FAMILY} --format json`, env);
  expect(JSON.parse(out)).toMatchObject({ answered: 1, cached: 1 });
});

test('config says where the key is from and how far each gate is, and calls only if asked', async () => {
  const { server, env: all } = await serving();
  const env = { ...all, TYPESAFE_API_KEY: '', OPENROUTER_API_KEY: '' };
  const root = folderWith({
    ...filtered(1),
    '.env': `TYPESAFE_API_KEY=${KEY}\n`,
    'grainline.yml': 'judge:\n  max_spend_usd: 0.25\ngating: { min_adjudications: 7 }\n',
  });
  const json = await grainline(root, 'config --format json', env);
  expect(JSON.parse(json.out)).toMatchObject({
    judge: {
      provider: { value: 'local server', url: server.url, from: 'TYPESAFE_BASE_URL' },
      model: { value: 'jev-latest', from: 'default' },
      maxSpendUsd: { value: 0.25, from: 'grainline.yml:2' },
      key: { from: 'TYPESAFE_API_KEY in .env' },
    },
  });
  expect(server.requests).toEqual([]);

  const text = await grainline(root, 'config --check', env);
  expect(text.out).toMatch(/column_role +0 of 7, 7 to go[^]*jev-1.13.0 answered one question/);
  expect(json.out + text.out + text.err).not.toContain(KEY);
  expect(fs.existsSync(`${root}/.grainline`)).toBe(false);

  server.play({ status: 529 });
  await refused(grainline(root, 'config --check --format json', env), 'answered 529');
  expect(server.requests).toHaveLength(2);
});

test('check, inventory and the language server make no call, even with judging on', async () => {
  const { server, env } = await serving();
  const files = { ...filtered(2), 'grainline.yml': 'judge: { enabled: true }' };
  const root = folderWith(files);
  // With some answers stored and others missing, the judged facts are at work.
  await grainline(root, 'judge --select m0', env);
  const { length } = server.requests;
  expect(length).toBeGreaterThan(0);
  for (const command of ['check', 'inventory']) {
    expect((await grainline(root, command, env)).code).toBe(0);
  }

  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await cleanUp();
  });
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const editor = await edit(files);
  await editor.save('models/m0.sql', 'select id from raw.orders where amount > 0');
  await editor.askAt('hover', 'models/m0.sql', 'am^ount');
  await editor.stop();
  expect(server.requests).toHaveLength(length);
});
