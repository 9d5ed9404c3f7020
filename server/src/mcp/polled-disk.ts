import fs from 'node:fs';
import { disk, type Files } from '../workspace/files/disk';

/** A file system may keep times as coarse as this, so a later write could leave them the same. */
const CLOCK_GRAIN_MS = 2000;
const UNSETTLED = 'unsettled';

/**
 * The disk, and which of the paths read from it have changed since. A watcher reports a write some
 * time after it; an agent asks at once.
 */
export class PolledDisk implements Files {
  private readonly files = new Map<string, string>();
  private readonly folders = new Map<string, string>();

  read(file: string) {
    note(this.files, file);
    return disk.read(file);
  }

  readStart(file: string) {
    note(this.files, file);
    return disk.readStart(file);
  }

  list(folder: string) {
    note(this.folders, folder);
    return disk.list(folder);
  }

  /** The paths that may differ from when they were read. Each is told once for each reading. */
  takeChanged(): { files: string[]; folders: string[] } {
    return { files: takeChanged(this.files), folders: takeChanged(this.folders) };
  }
}

/** Before the reading, so that a write during it counts as a change. */
function note(marks: Map<string, string>, path: string): void {
  if (!marks.has(path)) marks.set(path, markOf(path));
}

function takeChanged(marks: Map<string, string>): string[] {
  const changed: string[] = [];
  for (const [path, mark] of marks) {
    if (mark !== UNSETTLED && mark === markOf(path)) continue;
    marks.delete(path);
    changed.push(path);
  }
  return changed;
}

function markOf(path: string): string {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return 'absent';
    const { ino, size, mtimeMs, ctimeMs } = stats;
    if ([mtimeMs, ctimeMs].some((time) => Math.abs(Date.now() - time) < CLOCK_GRAIN_MS))
      return UNSETTLED;
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return 'unreadable';
  }
}
