import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { FolderEntry } from '../../project/host';
import { childPath, isWithin, relativePath } from '../../project/paths';
import { SETTINGS_FILE } from '../../project/settings';
import { Analysis, type AnalysisOptions } from '../analysis';
import { disk, type Files } from '../files/disk';
import { FileHost } from '../files/disk-host';
import { gitFolderOf, headOf } from '../history/git';
import { earlierSettings, losesMeaning } from '../history/earlier-settings';

const savedSchema = z.object({
  version: z.literal(1),
  head: z.string(),
  takenAt: z.number().optional(),
  ref: z.string().optional(),
  files: z.record(z.string(), z.string().nullable()),
});

const SOURCE = /(?:\.(?:sql|ya?ml|jinja2?|j2|py|csv)|\/\.dbtignore)$/i;
/** Profiles and installed packages are the same on both sides, so that neither is a change. */
const NOT_OURS = /^target\/|(?:^|\/)(?:dbt_(?:packages|modules)\/|profiles\.yml$)/;

/**
 * A project as it was when it was first opened, accepted, or when HEAD last moved. Only the files
 * that have changed since are held; the rest are read from the working tree. It is a cache, kept
 * outside the project: losing it costs only the changes made so far.
 */
export class Snapshot {
  readonly gitFolder: string | undefined;
  /** In milliseconds since 1970. */
  takenAt = Date.now();
  /** What the user chose to compare with in its place. It is kept with the snapshot. */
  ref: string | undefined;
  private head: string;
  /** What each changed file held; null if it did not exist. */
  private readonly earlier = new Map<string, string | null>();
  private baseline: Analysis | undefined;
  private saved = '';
  private readonly cacheFile: string | undefined;
  private readonly settingsFile: string;

  constructor(
    private readonly root: string,
    private readonly options: AnalysisOptions,
    cacheFolder: string | undefined,
  ) {
    this.gitFolder = gitFolderOf(root);
    this.settingsFile = childPath(root, SETTINGS_FILE);
    this.head = this.presentHead();
    const name = createHash('sha256').update(root).digest('hex').slice(0, 16);
    this.cacheFile = cacheFolder && `${cacheFolder}/snapshot-${name}.json`;
    this.load();
  }

  /** The project as it was, analysed lazily under the present settings. */
  analysis(): Analysis {
    if (this.baseline) return this.baseline;
    const files = this.files();
    const read = (file: string) =>
      file === this.settingsFile
        ? earlierSettings(files.read(file), disk.read(file))
        : files.read(file);
    const host = new FileHost({ ...files, read });
    linkEarly(host);
    return (this.baseline = new Analysis(this.root, host, { ...this.options, rules: [] }));
  }

  hasChanged(file: string): boolean {
    return this.earlier.has(file);
  }

  changedFiles(): string[] {
    return [...this.earlier.keys()];
  }

  /** What a file held; of a large seed, only the start. Undefined if it was not there. */
  textOf(file: string): string | undefined {
    return this.files().read(file)?.text;
  }

  /** Whether the working tree is as it was, so that there is nothing to compare. */
  isCurrent(): boolean {
    return this.earlier.size === 0;
  }

  /** A text is null for a file that does not exist. `before` is undefined if it is unknown. */
  fileChanged(file: string, before: string | null | undefined, now: () => string | null): void {
    const original = this.earlier.has(file) ? this.earlier.get(file) : before;
    const isHeld = original !== undefined && this.holds(file);
    if (isHeld) {
      if (this.differs(file, original, now())) this.earlier.set(file, original);
      else this.earlier.delete(file);
    }
    const host = this.baseline?.host;
    // The usual save leaves the baseline as it is, and so should make none of its steps suspect.
    const isKnown =
      isHeld &&
      file !== this.settingsFile &&
      typeof original === 'string' &&
      host?.saved.isCurrent(file) &&
      host.saved(file)?.text === original &&
      this.isListed(host, file);
    if (!isKnown) host?.fileChanged(file);
  }

  folderChanged(folder: string): void {
    this.baseline?.host.folderChanged(folder);
  }

  /** Takes the snapshot again if HEAD has moved, and says whether it had. */
  followHead(): boolean {
    const head = this.presentHead();
    if (head === this.head) return false;
    this.head = head;
    this.retake();
    return true;
  }

  retake(): void {
    this.earlier.clear();
    this.baseline = undefined;
    this.takenAt = Date.now();
  }

  /** Lets it survive a restart, where the cache can be written. */
  save(): void {
    const text = JSON.stringify({
      version: 1,
      head: this.head,
      takenAt: this.takenAt,
      ref: this.ref,
      files: Object.fromEntries(this.earlier),
    });
    if (!this.cacheFile || text === this.saved) return;
    this.saved = text;
    const draft = `${this.cacheFile}.${process.pid}`;
    try {
      if (this.isCurrent() && this.ref === undefined) {
        fs.rmSync(this.cacheFile, { force: true });
        return;
      }
      fs.mkdirSync(path.dirname(draft), { recursive: true, mode: 0o700 });
      fs.writeFileSync(draft, text);
      fs.renameSync(draft, this.cacheFile);
    } catch {
      // It still serves until the server stops.
    }
  }

  private isListed({ list }: FileHost, file: string): boolean {
    const { dir, base } = path.posix.parse(file);
    return list.isCurrent(dir) && list(dir).some(({ name }) => name === base);
  }

  private presentHead(): string {
    return this.gitFolder === undefined ? '' : headOf(this.gitFolder);
  }

  private holds(file: string): boolean {
    if (path.posix.basename(file) === SETTINGS_FILE) return file === this.settingsFile;
    return SOURCE.test(file) && !NOT_OURS.test(relativePath(this.root, file));
  }

  /** An edit to a rule's severity or to a waiver leaves nothing to compare. */
  private differs(file: string, before: string | null, now: string | null): boolean {
    if (file !== this.settingsFile) return before !== now;
    const [then, present] = [before, now].map((text) => (text === null ? undefined : { text }));
    return losesMeaning(then, present);
  }

  private load(): void {
    let saved: z.infer<typeof savedSchema>;
    try {
      saved = savedSchema.parse(JSON.parse(fs.readFileSync(this.cacheFile ?? '', 'utf8')));
    } catch {
      return;
    }
    this.ref = saved.ref;
    if (saved.head !== this.head) return;
    for (const [file, text] of Object.entries(saved.files)) this.earlier.set(file, text);
    if (!this.isCurrent()) this.takenAt = saved.takenAt ?? this.takenAt;
  }

  private files(): Files {
    const reading = (method: 'read' | 'readStart') => (file: string) => {
      const text = this.earlier.get(file);
      return text === undefined ? disk[method](file) : text === null ? undefined : { text };
    };
    const list = (folder: string) => {
      const entries = new Map(disk.list(folder).map((entry) => [entry.name, entry]));
      for (const [file, text] of this.earlier) {
        const [name = '', deeper] = isWithin(folder, file)
          ? relativePath(folder, file).split('/')
          : [];
        const entry: FolderEntry = { name, kind: deeper === undefined ? 'file' : 'folder' };
        if (name !== '' && text !== null) entries.set(name, entry);
        else if (entry.kind === 'file') entries.delete(name);
      }
      return [...entries.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    };
    return { read: reading('read'), readStart: reading('readStart'), list };
  }
}

/** A host's first change makes every step learn its readers, which is quick only while they are few. */
export function linkEarly(host: FileHost): void {
  host.isOpen.forget('');
}
