import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { CLI, soon, write } from '../lsp/editor';
import { commitAll, git } from '../lsp/repository';
import { SHOP, SPEND } from '../lsp/shop';

const FILE = 'models/spend.sql';
const BY_STATUS = SPEND.replaceAll('customer_id', 'customer_id, status');

let root = '';
let child: ChildProcess | undefined;

afterEach(() => {
  child?.kill('SIGKILL');
  fs.rmSync(root, { recursive: true, force: true });
});

const save = (file: string, text: string) => write(path.join(root, file), text);

function shop(): void {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-watch-')));
  for (const [file, text] of Object.entries(SHOP)) save(file, text);
  commitAll({ root });
}

async function watch(...flags: string[]) {
  const running = spawn(process.execPath, [CLI, 'watch', root, ...flags], {
    env: { ...process.env, NO_COLOR: '1' },
  });
  child = running;
  const seen = { out: '', err: '', closed: once(running, 'close') };
  running.stdout.on('data', (chunk) => (seen.out += String(chunk)));
  running.stderr.on('data', (chunk) => (seen.err += String(chunk)));
  await soon(() => seen.err).not.toBe('');
  return seen;
}

test('prints a change and its undoing, nothing else, and ends cleanly on Ctrl-C', async () => {
  shop();
  const seen = await watch();
  save('models/report.sql', `-- tidied\n${SHOP['models/report.sql']}`);
  save(FILE, 'select customer_id, sum(');
  await soon(() => seen.err).toContain('not compared: models/spend.sql');
  expect(seen.out).toBe('');
  save(FILE, BY_STATUS);
  await soon(() => seen.out).toMatch(/major spend: .*status[^]*read by report/);
  seen.out = '';
  save(FILE, SPEND.replace('by customer_id', 'by 1'));
  await soon(() => seen.out).toMatch(/no contract differs\n {2}undone spend/);
  // Windows has no such signal to send.
  if (process.platform === 'win32') return;
  child?.kill('SIGINT');
  expect(await seen.closed).toEqual([0, null]);
});

test('a commit takes the snapshot again, and undoes nothing', async () => {
  shop();
  const seen = await watch();
  save(FILE, BY_STATUS);
  await soon(() => seen.out).toContain('major');
  git({ root }, 'commit', '-am', 'Second');
  await soon(() => seen.out).toContain('HEAD moved');
  expect(seen.out).not.toContain('undone');
});

test('with a baseline, starts with what already differs, as JSON lines', async () => {
  shop();
  save(FILE, BY_STATUS);
  const seen = await watch('--baseline', 'main', '--format', 'json');
  const events = () =>
    seen.out
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line) as unknown);
  const moved = (event: string) =>
    expect.objectContaining({ event, model: 'spend', kind: 'grain_changed' }) as unknown;
  await soon(events).toContainEqual(moved('changed'));
  save(FILE, SPEND);
  await soon(events).toContainEqual(moved('undone'));
});

test('an unknown baseline is refused', async () => {
  shop();
  const seen = await watch('--baseline', 'nope');
  expect(await seen.closed).toEqual([2, null]);
  expect(seen.err).toContain('no ref "nope"');
});
