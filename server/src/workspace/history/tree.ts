import { posix } from 'node:path';
import type { FileText, FolderEntry } from '../../project/host';
import { PROJECT_FILE } from '../../project/layout';
import { ancestry, childPath, isWithin, resolvePath } from '../../project/paths';
import { disk, type Files } from '../files/disk';
import { Blobs } from './blobs';
import { GitError, Repository } from './repository';

/** A file as git lists it. */
export interface TreeEntry {
  readonly mode: string;
  readonly id: string;
}

export const LINK = '120000';
export const SUBMODULE = '160000';
/** What a project is made of. When one is read, the rest will be. */
export const SOURCE_FILE = /\.(?:sql|ya?ml|md|csv|py|jinja2?|j2)$/i;
/** As many as Linux follows. */
const MAX_LINKS = 40;
/** What Git LFS and git-crypt commit in place of a file. */
const STAND_IN = /^(?:version https:\/\/git-lfs\.|\0GITCRYPT\0)/;

/**
 * The files of a commit, at the paths where a checkout would put them. What git does not track
 * comes from the disk: ignored files, and anything outside the repository.
 */
export class Tree implements Files {
  readonly blobs: Blobs;
  private readonly entries = new Map<string, TreeEntry>();
  private readonly folders = new Map<string, Set<string>>();
  private readonly submodules = new Map<string, Files>();
  private readonly ignored: ReadonlySet<string>;

  constructor(
    private readonly repository: Repository,
    commit: string,
  ) {
    const { top } = repository;
    this.blobs = new Blobs(repository);
    for (const record of repository.records(['ls-tree', '-r', '-z', commit])) {
      const tab = record.indexOf('\t');
      const [mode = '', , id = ''] = record.slice(0, tab).split(' ');
      this.set(childPath(top, record.slice(tab + 1)), { mode, id });
    }
    const listing = [
      'ls-files',
      '-z',
      '--others',
      '--ignored',
      '--exclude-standard',
      '--directory',
    ];
    const ignored = repository.records(listing);
    this.ignored = new Set(['.git', ...ignored].map((each) => resolvePath(top, each)));
  }

  read(file: string): FileText | undefined {
    return this.text(file, 'whole');
  }

  readStart(file: string): FileText | undefined {
    return this.text(file, 'start');
  }

  list(folder: string): readonly FolderEntry[] {
    const found = this.follow(folder);
    if (!found) return [];
    const { path, within } = found;
    if (within) return within.list(path);
    const isIgnored = this.isIgnored(path);
    const entries = new Map(
      disk
        .list(path)
        .filter(({ name }) => isIgnored || this.ignored.has(childPath(path, name)))
        .map((entry) => [entry.name, entry]),
    );
    for (const name of this.folders.get(path) ?? []) {
      const kind = this.kindOf(folder, path, name);
      if (kind) entries.set(name, { name, kind });
    }
    return [...entries.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** The folders that hold a `dbt_project.yml`. */
  projects(): string[] {
    return [...this.folders].flatMap(([folder, names]) => (names.has(PROJECT_FILE) ? folder : []));
  }

  /** Puts a file in the tree, or with no entry takes it out. */
  set(file: string, entry: TreeEntry | undefined): void {
    this.submodules.delete(file);
    if (entry) this.entries.set(file, entry);
    else this.entries.delete(file);
    for (let path = file; path !== this.repository.top; path = posix.dirname(path)) {
      const folder = posix.dirname(path);
      const names = this.folders.get(folder);
      if (entry) {
        this.folders.set(folder, (names ?? new Set<string>()).add(posix.basename(path)));
        if (names) return;
      } else {
        if (this.folders.has(path) || this.entries.has(path)) return;
        names?.delete(posix.basename(path));
        if (names?.size === 0) this.folders.delete(folder);
      }
    }
  }

  /** Where a path leads, once links are followed. */
  realPath(path: string): string | undefined {
    return this.follow(path)?.path;
  }

  private text(file: string, part: 'whole' | 'start'): FileText | undefined {
    const found = this.follow(file);
    if (!found) return undefined;
    const { path, within } = found;
    const from = (files: Files) => (part === 'whole' ? files.read(path) : files.readStart(path));
    if (within) return from(within);
    const entry = this.entries.get(path);
    if (!entry) return this.isIgnored(path) ? from(disk) : undefined;
    if (!this.blobs.has(entry.id)) this.blobs.load([entry.id, ...this.neighbours(path)]);
    const read = this.blobs.text(entry.id, part);
    return STAND_IN.test(read.text ?? '') ? (from(disk) ?? read) : read;
  }

  /** The blobs that are likely to be read next: those of the file's project, or of its folder. */
  private neighbours(file: string): string[] {
    const folder = posix.dirname(file);
    const project = ancestry(folder).find((each) => this.folders.get(each)?.has(PROJECT_FILE));
    // Seeds are large and often not needed, so they come in a batch of their own.
    const isSeed = (path: string) => path.toLowerCase().endsWith('.csv');
    const extension = posix.extname(file);
    const isWanted = (path: string) =>
      SOURCE_FILE.test(file)
        ? SOURCE_FILE.test(path) && isSeed(path) === isSeed(file)
        : posix.extname(path) === extension && posix.dirname(path) === folder;
    // Migrations are often one to a folder.
    const scope = project ?? (extension === '.sql' ? posix.dirname(folder) : undefined);
    const paths =
      scope === undefined
        ? [...(this.folders.get(folder) ?? [])].map((name) => childPath(folder, name))
        : [...this.entries.keys()].filter((path) => isWithin(scope, path));
    return paths.filter(isWanted).flatMap((path) => this.entries.get(path)?.id ?? []);
  }

  private isIgnored(path: string): boolean {
    return ancestry(path).some((each) => this.ignored.has(each));
  }

  /** `within` is set where the path ends up in a submodule, or outside the repository. */
  private follow(start: string): { path: string; within?: Files } | undefined {
    let path = start;
    for (let links = 0; links <= MAX_LINKS; links++) {
      if (!isWithin(this.repository.top, path)) return { path, within: disk };
      if (this.folders.has(path)) return { path };
      const at = this.entries.has(path) ? path : ancestry(path).find((it) => this.entries.has(it));
      const entry = at === undefined ? undefined : this.entries.get(at);
      if (at === undefined || !entry) return { path };
      if (entry.mode === SUBMODULE) return { path, within: this.submodule(at, entry.id) };
      if (entry.mode !== LINK) return { path };
      if (!this.blobs.has(entry.id)) {
        const all = [...this.entries.values()].filter(({ mode }) => mode === LINK);
        this.blobs.load(all.map(({ id }) => id));
      }
      const target = this.blobs.text(entry.id, 'whole').text;
      if (target === undefined) return undefined;
      path = resolvePath(posix.dirname(at), target) + path.slice(at.length);
    }
    return undefined;
  }

  /** Undefined for a broken link, and for one that leads to a folder that we came through. */
  private kindOf(asked: string, folder: string, name: string): FolderEntry['kind'] | undefined {
    const mode = this.entries.get(childPath(folder, name))?.mode;
    if (mode !== LINK) return mode === undefined || mode === SUBMODULE ? 'folder' : 'file';
    const target = this.realPath(childPath(folder, name));
    if (target === undefined) return undefined;
    if (ancestry(asked).some((passed) => isWithin(target, this.realPath(passed) ?? passed)))
      return undefined;
    if (this.readStart(target)) return 'file';
    return this.folders.has(target) || this.list(target).length > 0 ? 'folder' : undefined;
  }

  /** One that is not checked out, or lacks the commit, is taken as it is on disk. */
  private submodule(folder: string, commit: string): Files {
    let files = this.submodules.get(folder);
    if (files) return files;
    try {
      const { repository } = Repository.around(folder);
      files = repository.top === folder ? new Tree(repository, commit) : disk;
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      files = disk;
    }
    this.submodules.set(folder, files);
    return files;
  }
}
