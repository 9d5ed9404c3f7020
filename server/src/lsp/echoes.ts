import { posix } from 'node:path';
import { disk } from '../workspace/files/disk';
import type { FileHost } from '../workspace/files/disk-host';

/**
 * Whether the host already knows a file as it is on disk. The watcher tells of each save a second
 * time, and `dbt deps` writes thousands of files again as they were.
 */
export function isEcho(host: FileHost, file: string): boolean {
  const folder = posix.dirname(file);
  if (!host.saved.isCurrent(file) || host.readStart.isCurrent(file)) return false;
  // The editor can open a new file before the watcher tells of it.
  const name = posix.basename(file);
  if (!host.list.isCurrent(folder) || !host.list(folder).some((entry) => entry.name === name))
    return false;
  const text = host.saved(file)?.text;
  return text !== undefined && text === disk.read(file)?.text;
}
