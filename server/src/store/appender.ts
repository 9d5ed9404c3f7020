import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/** The store's folder in a project. */
export const STORE_FOLDER = '.grainline';

const LOG_EXTENSION = '.jsonl';

/** A long run goes on in a new file: very large ones are not read, and code hosts show no diff. */
const MAX_FILE_BYTES = 2 ** 20;

/** Branches that each start the store add these alike, so their text must never vary. */
const GIT_FILES = {
  // After a squash merge, git sees a file that has grown since as added on both sides.
  '.gitattributes': `*${LOG_EXTENSION} merge=union\n`,
  '.gitignore': '/cache/\n',
};

/** The disk refused a record. Nothing that was stored before is harmed. */
export class StoreError extends Error {}

/** Whether a file in one of the store's folders holds records. */
export function isLogFile(name: string): boolean {
  return name.endsWith(LOG_EXTENSION) && !name.startsWith('.');
}

/**
 * Makes a function that appends records, in one write, to a file of its own in `folder`, and
 * returns that file's path once they are on disk. Nothing is created before the first record.
 */
export function createAppender(folder: string): (records: readonly object[]) => string {
  let last: { readonly file: string; readonly size: number } | undefined;
  return (records) => {
    // A file that is not as we left it was changed by a checkout or a failed write. Appending
    // would make two branches disagree on it, or join this record to a torn line.
    const current =
      last && last.size < MAX_FILE_BYTES && sizeOf(last.file) === last.size ? last : undefined;
    const file = current?.file ?? `${folder}/${newFileName()}`;
    const bytes = Buffer.from(records.map((each) => `${JSON.stringify(each)}\n`).join(''));
    try {
      if (!current) prepare(folder);
      fs.writeFileSync(file, bytes, { flag: current ? 'a' : 'ax', flush: true });
      if (!current) flushFolder(folder);
    } catch (cause) {
      const reason = cause instanceof Error ? cause.message : String(cause);
      throw new StoreError(`Cannot write to ${folder}: ${reason}`, { cause });
    }
    last = { file, size: (current?.size ?? 0) + bytes.length };
    return file;
  };
}

/** 64 random bits: no two records or files of one project will share them. */
export function newId(): string {
  return randomBytes(8).toString('hex');
}

function newFileName(): string {
  const time = new Date().toISOString().replaceAll(/[-:]|\.\d+/g, '');
  return `${time}-${newId()}${LOG_EXTENSION}`;
}

function sizeOf(file: string): number | undefined {
  return fs.existsSync(file) ? fs.statSync(file).size : undefined;
}

function prepare(folder: string): void {
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(GIT_FILES)) {
    try {
      fs.writeFileSync(path.join(folder, '..', name), text, { flag: 'wx' });
    } catch (error) {
      // It is the user's now, or another writer has just made it.
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

/** A new file's name is durable only once its folder is. Windows has no such call. */
function flushFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(folder, 'r');
  try {
    fs.fsyncSync(descriptor);
  } catch {
    // Some network file systems refuse this. The record itself is written.
  } finally {
    fs.closeSync(descriptor);
  }
}
