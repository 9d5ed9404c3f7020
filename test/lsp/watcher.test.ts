import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Watcher } from '../../server/src/lsp/watcher';
import { canonicalPath } from '../../server/src/workspace/files/disk';
import { Workspace } from '../../server/src/workspace/workspace';
import { write } from './editor';

const PATIENCE = { timeout: 10_000 };

/** Watches a new project. `late` is written once `models` is listed, and the system says nothing. */
function watching(late: string) {
  const root = canonicalPath(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-'))));
  write(`${root}/dbt_project.yml`, 'name: shop\n');
  write(`${root}/models/old/old.sql`, 'select 1');
  const told: string[] = [];
  const { watch } = fs;
  const deafAtFirst = (
    folder: string,
    options: fs.WatchOptions,
    hear: fs.WatchListener<string>,
  ) => {
    if (folder === `${root}/models/old`) write(`${root}/${late}`, 'select 1');
    return watch(folder, { ...options, encoding: 'utf8' }, (event, name) => {
      if (told.length > 0) hear(event, name);
    });
  };
  vi.spyOn(fs, 'watch').mockImplementation(deafAtFirst as typeof watch);
  syncBuiltinESMExports();
  // Or else the watcher would tell of every file, as they are all new.
  const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  const watcher = new Watcher({
    changed: (files, folders) => told.push(...files, ...folders),
    failed: (cause) => told.push(cause),
  });
  now.mockRestore();
  watcher.follow(new Workspace([root], { now: 0 }).projects());
  onTestFinished(async () => {
    await watcher.close();
    vi.restoreAllMocks();
    syncBuiltinESMExports();
    fs.rmSync(root, { recursive: true, force: true });
  });
  return { root, told };
}

test.runIf(process.platform === 'linux').each([
  ['models/late.sql', 'models/late.sql'],
  ['models/new/late.sql', 'models/new'],
])('%s, made unseen as the watcher starts, is told of and followed', async (late, news) => {
  const { root, told } = watching(late);
  await expect.poll(() => told, PATIENCE).toContain(`${root}/${news}`);
  const before = told.length;
  const edited = () => {
    fs.appendFileSync(`${root}/${late}`, ' ');
    return told.slice(before);
  };
  await expect.poll(edited, { ...PATIENCE, interval: 200 }).toContain(`${root}/${late}`);
});
