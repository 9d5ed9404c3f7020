import fs from 'node:fs';
import path from 'node:path';
import type { FileText, FolderEntry } from '../../project/host';
import { ancestry, isWithin } from '../../project/paths';
import { decode } from '../../text/decode';

/** Where a host's files come from. Nothing here is remembered. */
export interface Files {
  read(file: string): FileText | undefined;
  readStart(file: string): FileText | undefined;
  list(folder: string): readonly FolderEntry[];
}

/** The largest real model is under 2 MB, and the largest YAML file under 3 MB. */
export const MAX_SOURCE_BYTES = 16 * 2 ** 20;
/** Manifests grow with the project; V8 cannot hold a much longer string. */
const MAX_ARTIFACT_BYTES = 500 * 2 ** 20;
/** Room for a header of thousands of columns. */
export const START_BYTES = 2 ** 17;

export const disk: Files = {
  read: (file) =>
    withFile(file, (descriptor, size) => {
      const limit = file.endsWith('.json') ? MAX_ARTIFACT_BYTES : MAX_SOURCE_BYTES;
      if (size > limit) return { fault: `the file is larger than ${limit / 2 ** 20} MB` };
      // A log's last write may have been cut inside a character.
      return { text: decode(readBytes(descriptor, size), { truncated: file.endsWith('.jsonl') }) };
    }),

  readStart: (file) =>
    withFile(file, (descriptor, size) => {
      const bytes = readBytes(descriptor, Math.min(size, START_BYTES));
      return { text: decode(bytes, { truncated: bytes.length < size }) };
    }),

  list(folder) {
    let entries: fs.Dirent[];
    try {
      entries = fs.readdirSync(folder, { withFileTypes: true });
    } catch {
      return [];
    }
    return entries
      .flatMap((entry): FolderEntry[] => {
        const { name } = entry;
        const target = entry.isSymbolicLink() ? linkTarget(folder, name) : entry;
        if (target?.isFile()) return [{ name, kind: 'file' }];
        if (!target?.isDirectory()) return [];
        return [{ name, kind: 'folder', ...(isLocked(`${folder}/${name}`) && { isLocked: true }) }];
      })
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  },
};

/** An absolute path with `/` and a lower-case drive letter: the one spelling of a file. */
export function canonicalPath(file: string, paths: path.PlatformPath = path): string {
  const resolved = paths.resolve(file);
  if (paths.sep === '/') return resolved;
  return resolved.replaceAll('\\', '/').replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}

/** Those of the folders that are in no other, each once. */
export function outermost(folders: Iterable<string>): string[] {
  const all = new Set(folders);
  return [...all].filter((folder) => !ancestry(folder).some((up) => up !== folder && all.has(up)));
}

function isLocked(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.R_OK);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ENOENT';
  }
}

function withFile(
  file: string,
  read: (descriptor: number, size: number) => FileText,
): FileText | undefined {
  let descriptor: number | undefined;
  try {
    const status = fs.statSync(file, { throwIfNoEntry: false });
    if (!status?.isFile()) return undefined;
    descriptor = fs.openSync(file, 'r');
    return read(descriptor, status.size);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    return { fault: `the file cannot be read (${code ?? String(error)})` };
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

function readBytes(descriptor: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(size);
  let length = 0;
  while (length < size) {
    const read = fs.readSync(descriptor, bytes, length, size - length, length);
    if (read === 0) break;
    length += read;
  }
  return bytes.subarray(0, length);
}

/** Undefined for a broken link, and for one that leads to a folder that we came through. */
function linkTarget(folder: string, name: string): fs.Stats | undefined {
  try {
    const target = canonicalPath(fs.realpathSync(path.join(folder, name)));
    for (let passed = folder; ; passed = path.dirname(passed)) {
      if (isWithin(target, canonicalPath(fs.realpathSync(passed)))) return undefined;
      if (passed === path.dirname(passed)) return fs.statSync(target);
    }
  } catch {
    return undefined;
  }
}
