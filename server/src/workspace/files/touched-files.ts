import { posix } from 'node:path';
import { ancestry, childPath, isWithin } from '../../project/paths';
import { disk } from './disk';
import type { FileHost } from './disk-host';

/**
 * The files that may differ from what the host last saw, given word of some files and folders.
 * Their folders are about to be listed again, so files that came or went there count too: the
 * watcher's word of them may be late.
 */
export function touchedFiles(
  host: FileHost,
  files: readonly string[],
  folders: readonly string[],
): string[] {
  const inFolders = (path: string) => folders.some((folder) => isWithin(folder, path));
  const relisted = new Set([
    ...[...files, ...folders].flatMap((path) => ancestry(path)),
    ...(folders.length > 0 ? host.list.keys().filter(inFolders) : []),
  ]);
  const cameOrWent = [...relisted]
    .filter((folder) => host.list.isCurrent(folder))
    .flatMap((folder) => differences(host, folder));
  const read = folders.length > 0 ? [...host.saved.keys(), ...host.readStart.keys()] : [];
  return [...new Set([...files, ...read.filter(inFolders), ...cameOrWent])];
}

/** What the host last saw in a file: null if it saw that it was absent, undefined if it never looked. */
export function knownText(host: FileHost, file: string): string | null | undefined {
  // First, since the editor can open a new file before the watcher tells of it.
  if (wasAbsent(host, file)) return null;
  return stepFor(host, file).isCurrent(file) ? savedText(host, file) : undefined;
}

/** Null if there is no such file. Of a seed, only the start: the rest may be huge, and is not read. */
export function savedText(host: FileHost, file: string): string | null {
  return stepFor(host, file)(file)?.text ?? null;
}

function stepFor(host: FileHost, file: string) {
  return /\.csv$/i.test(file) ? host.readStart : host.saved;
}

function wasAbsent(host: FileHost, path: string): boolean {
  const folder = posix.dirname(path);
  if (!host.list.isCurrent(folder)) return folder !== path && wasAbsent(host, folder);
  return !host.list(folder).some(({ name }) => name === posix.basename(path));
}

/** What an install or a run of dbt makes is large, and no part of a snapshot. */
const NOT_ENTERED = /^(?:\..*|node_modules|venv|dbt_packages|dbt_modules|target|logs)$/;

function differences(host: FileHost, folder: string): string[] {
  const [was, now] = [host.list.isCurrent(folder) ? host.list(folder) : [], disk.list(folder)];
  const only = (entries: typeof was, others: typeof was) => {
    const names = new Set(others.map(({ name }) => name));
    return entries.filter(({ name }) => !names.has(name));
  };
  return [...only(was, now), ...only(now, was)].flatMap(({ name, kind }) => {
    const path = childPath(folder, name);
    if (kind === 'file') return path;
    return NOT_ENTERED.test(name) ? [] : differences(host, path);
  });
}
