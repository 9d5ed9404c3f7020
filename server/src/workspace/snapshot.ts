import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { FolderEntry } from '../project/host';
import { SETTINGS_FILE } from '../project/settings';
import { Analysis, type AnalysisOptions } from './analysis';
import { disk, isWithin, type Files } from './disk';
import { FileHost } from './disk-host';
import { gitFolderOf, headOf } from './git';

const savedSchema = z.object({
  version: z.literal(1),
  head: z.string(),
  files: z.record(z.string(), z.string().nullable()),
});

/**
 * A project as it was when it was first opened, or when HEAD last moved. Only the files that have
 * changed since are held; the rest are read from the working tree. It is a cache, kept outside
 * the project: losing it costs only the changes made so far.
 */
export class Snapshot {
  readonly gitFolder: string | undefined;
  private head: string;
  /** What each changed file held; null if it did not exist. */
  private readonly earlier = new Map<string, string | null>();
  private baseline: Analysis | undefined;
  private saved = '';
  private readonly cacheFile: string | undefined;

  constructor(
    private readonly root: string,
    private readonly options: AnalysisOptions,
    cacheFolder: string | undefined,
  ) {
    this.gitFolder = gitFolderOf(root);
    this.head = this.presentHead();
    const name = createHash('sha256').update(root).digest('hex').slice(0, 16);
    this.cacheFile = cacheFolder && `${cacheFolder}/snapshot-${name}.json`;
    for (const [file, text] of Object.entries(this.load())) this.earlier.set(file, text);
  }

  /** The project as it was, analysed lazily under the present settings. */
  analysis(): Analysis {
    return (this.baseline ??= new Analysis(this.root, new FileHost(this.files()), {
      ...this.options,
      rules: [],
    }));
  }

  hasChanged(file: string): boolean {
    return this.earlier.has(file);
  }

  /** `before` is what the file held until now: null if it is new, undefined if that is unknown. */
  fileChanged(file: string, before: string | null | undefined): void {
    const source =
      /\.(?:sql|ya?ml|jinja2?|j2)$/.test(file) && path.posix.basename(file) !== SETTINGS_FILE;
    const original = this.earlier.has(file) ? this.earlier.get(file) : before;
    if (source && original !== undefined) {
      if (original === (disk.read(file)?.text ?? null)) this.earlier.delete(file);
      else this.earlier.set(file, original);
    }
    this.baseline?.host.fileChanged(file);
  }

  folderChanged(folder: string): void {
    this.baseline?.host.folderChanged(folder);
  }

  /** Takes the snapshot again if HEAD has moved, and says whether it had. */
  followHead(): boolean {
    const head = this.presentHead();
    if (head === this.head) return false;
    this.head = head;
    this.earlier.clear();
    this.baseline = undefined;
    return true;
  }

  /** Lets it survive a restart, where the cache can be written. */
  save(): void {
    const text = JSON.stringify({
      version: 1,
      head: this.head,
      files: Object.fromEntries(this.earlier),
    });
    if (!this.cacheFile || text === this.saved) return;
    this.saved = text;
    const draft = `${this.cacheFile}.${process.pid}`;
    try {
      if (this.earlier.size === 0) {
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

  private presentHead(): string {
    return this.gitFolder === undefined ? '' : headOf(this.gitFolder);
  }

  private load(): Record<string, string | null> {
    try {
      const saved = savedSchema.parse(JSON.parse(fs.readFileSync(this.cacheFile ?? '', 'utf8')));
      return saved.head === this.head ? saved.files : {};
    } catch {
      return {};
    }
  }

  private files(): Files {
    const read = (file: string) => {
      const text = this.earlier.get(file);
      return text === undefined ? disk.read(file) : text === null ? undefined : { text };
    };
    const list = (folder: string) => {
      const entries = new Map(disk.list(folder).map((entry) => [entry.name, entry]));
      for (const [file, text] of this.earlier) {
        const [name = '', deeper] = isWithin(folder, file)
          ? path.posix.relative(folder, file).split('/')
          : [];
        const entry: FolderEntry = { name, kind: deeper === undefined ? 'file' : 'folder' };
        if (name !== '' && text !== null) entries.set(name, entry);
        else if (entry.kind === 'file') entries.delete(name);
      }
      return [...entries.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    };
    return { read, list, readStart: (file) => disk.readStart(file) };
  }
}
