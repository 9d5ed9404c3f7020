import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { EXAMPLE_PROJECT } from '../../server/src/rules/example-project';
import { Analysis } from '../../server/src/workspace/analysis';
import { createDiskHost } from '../../server/src/workspace/files/disk-host';
import { folderWith, write, type Files } from '../cli/run';

export const BY_CUSTOMER = `select
    customer_id,
    sum(total) as spent
from {{ ref('orders') }}
group by customer_id
`;

export const BY_DAY = `select
    customer_id,
    ordered_on,
    sum(total) as spent
from {{ ref('orders') }}
group by customer_id, ordered_on
`;

export const PROJECT: Files = { ...EXAMPLE_PROJECT, 'models/spend.sql': BY_CUSTOMER };

export function git(folder: string, ...words: string[]): string {
  const env = { ...process.env, GIT_CONFIG_GLOBAL: os.devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const settings = ['user.name=test', 'user.email=test@example.com', 'protocol.file.allow=always'];
  const args = [...settings.flatMap((each) => ['-c', each]), ...words];
  return execFileSync('git', args, { cwd: folder, env, stdio: 'pipe' }).toString().trim();
}

/** A repository on `main` with one commit. */
export function repositoryWith(files: Files): string {
  const top = folderWith(files);
  git(top, 'init', '--initial-branch=main');
  commit(top, 'Start');
  return top;
}

/** Writes files, or with null deletes them, and commits everything. */
export function commit(top: string, subject: string, files: Record<string, string | null> = {}) {
  for (const [name, text] of Object.entries(files)) {
    if (text === null) fs.rmSync(path.join(top, name));
    else write(top, name, text);
  }
  git(top, 'add', '--all');
  git(top, 'commit', '--allow-empty', '--message', subject);
  return git(top, 'rev-parse', 'HEAD');
}

export function shallowCloneOf(top: string, ...options: string[]): string {
  const clone = folderWith({});
  git(clone, 'clone', '--depth=1', ...options, `file://${top}`, '.');
  return clone;
}

export function under(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([name, it]) => [`${folder}/${name}`, it]));
}

export function analysisOf(root: string): Analysis {
  return new Analysis(root, createDiskHost(), { now: Date.UTC(2026, 0, 15) });
}
