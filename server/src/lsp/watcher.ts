import fs, { type Stats } from 'node:fs';
import path from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { messageOf } from '../../../shared/src/message-of';
import { CONFIG_NAMES } from '../conventions/config/find';
import { isWithin } from '../project/paths';
import { STORE_FOLDER } from '../store/appender';
import { canonicalPath, outermost } from '../workspace/files/disk';
import type { OpenProject } from '../workspace/workspace';

interface Watched {
  /** The editor's folders, where a project may appear. */
  readonly workspace: readonly string[];
  /** The folders that projects read. */
  readonly projects: readonly string[];
  readonly git: readonly string[];
  /** Those of an application's migrations, and of readers outside dbt. */
  readonly migrations?: readonly string[];
}

export interface DiskListener {
  changed(files: ReadonlySet<string>, folders: ReadonlySet<string>): void;
  /** Told once for each kind of cause. */
  failed(cause: string): void;
}

/** A burst of writes, as from a checkout or `dbt deps`, is told as one. */
const QUIET_MS = 40;
const MAX_WAIT_MS = 1000;
/** No person changes this many files at once, and a program that does pauses between batches. */
const STORM = { paths: 50, quietMs: 500, maxWaitMs: 10_000 };
/** The coarsest clock of a common file system. */
const FILE_CLOCK_MS = 2000;
/** Longer than a watcher takes to start on the largest projects. */
const STARTING_MS = 120_000;
/** How deep a new project is looked for. Watching all of a large repository costs too much. */
const PROJECT_DEPTH = 3;
/** Some tools give each migration a folder of its own. */
const MIGRATION_DEPTH = 1;

const READ =
  /(?:\.(?:sql|ya?ml|csv|md|py|jinja2?|j2|jsonl|toml|txt)|\/\.dbtignore|\/\.sqlfluff|\/(?:manifest|catalog|run_results)\.json|\/info_schema\/v\d+\/[^/]+\.parquet)$/;
const MIGRATION = /\.(?:sql|[cm]?[jt]s|rb|py|php|json|properties|ya?ml)$/i;
const UNREAD_FOLDER = /\/(?:node_modules|__pycache__|site-packages|target\/(?:compiled|run))$/;
/** `dbt deps` links a local package there, which may well hold the project. */
const INSTALLED = /\/dbt_(?:packages|modules)\//;

/** Watches the disk, so that the server works with clients that do not. */
export class Watcher {
  private watchers: FSWatcher[] = [];
  private watched = '';
  private files = new Set<string>();
  private folders = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private since = 0;
  /** No file that matters was read before this. */
  private readonly createdAt = Date.now();
  private readonly told = new Set<string>();

  constructor(private readonly listener: DiskListener) {}

  /** Watches what the projects read, and the `workspace` folders for new projects. */
  follow(projects: readonly OpenProject[], workspace: readonly string[] = []): void {
    this.watch({
      workspace,
      projects: projects.flatMap(({ analysis: { project } }) =>
        project.fatalFault() ? [project.root] : project.folders(),
      ),
      git: [...new Set(projects.flatMap(({ snapshot }) => snapshot.gitFolder ?? []))],
    });
  }

  followMigrations(migrations: readonly string[]): void {
    this.watch({ workspace: [], projects: [], git: [], migrations });
  }

  private watch(watched: Watched): void {
    const wanted = JSON.stringify(watched);
    if (wanted === this.watched) return;
    // What has been noted is still to be told.
    void this.unwatch();
    this.watched = wanted;
    const { workspace, git, migrations = [] } = watched;
    const projects = outermost(watched.projects);
    const skipping =
      (roots: readonly string[], isRead: (file: string) => boolean) =>
      (raw: string, stats?: Stats) => {
        const file = canonicalPath(raw);
        if (roots.includes(file) || !stats) return false;
        if (stats.isFile()) return !isRead(file);
        if (stats.isSymbolicLink() && isLoop(file)) return true;
        const name = path.posix.basename(file);
        return (
          stats.isDirectory() &&
          (UNREAD_FOLDER.test(file) ||
            isDbtOutput(file) ||
            (name.startsWith('.') && name !== STORE_FOLDER))
        );
      };
    const others = skipping(workspace, (file) =>
      ['dbt_project.yml', ...CONFIG_NAMES].includes(path.posix.basename(file)),
    );
    const unread = skipping(projects, (file) => READ.test(file));
    let isStarting = true;
    const watcher = this.start(projects, {
      ignorePermissionErrors: false,
      ignored: (raw, stats) => {
        if (!stats) return false;
        const [file, isIgnored] = [canonicalPath(raw), unread(raw, stats)];
        if (isIgnored && stats.isSymbolicLink() && !INSTALLED.test(file))
          this.tell('loop', `${file} is a link that leads back to itself, so it is skipped.`);
        if (isStarting && !isIgnored && this.isRecent(stats))
          this.note(stats.isFile() ? this.files : this.folders, file);
        return isIgnored;
      },
    });
    watcher?.on('ready', () => {
      isStarting = false;
      for (const [file, stats] of overlooked(watcher, projects)) {
        if (stats.isSymbolicLink() || unread(file, stats)) continue;
        this.note(stats.isFile() ? this.files : this.folders, file);
        watcher.add(file);
      }
    });
    this.startOnFiles(
      workspace,
      PROJECT_DEPTH,
      (raw, stats) => projects.includes(canonicalPath(raw)) || others(raw, stats),
    );
    this.startOnFiles(
      migrations,
      MIGRATION_DEPTH,
      skipping(migrations, (file) => MIGRATION.test(file)),
    );
    this.start(
      git.flatMap((folder) => [folder, `${folder}/logs`]),
      {
        depth: 0,
        ignored: (raw, stats) => stats?.isFile() === true && path.basename(raw) !== 'HEAD',
      },
    );
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    await this.unwatch();
  }

  private async unwatch(): Promise<void> {
    this.watched = '';
    await Promise.all(this.watchers.splice(0).map((watcher) => watcher.close()));
  }

  /** For a few files among many folders. A checkout may write one just as the watchers change. */
  private startOnFiles(
    folders: readonly string[],
    depth: number,
    isIgnored: (raw: string, stats?: Stats) => boolean,
  ): void {
    let isStarting = true;
    const ignored = (raw: string, stats?: Stats) => {
      if (isIgnored(raw, stats)) return true;
      if (isStarting && stats?.isFile() && this.isRecent(stats))
        this.note(this.files, canonicalPath(raw));
      return false;
    };
    this.start(folders, { depth, ignored })?.on('ready', () => (isStarting = false));
  }

  /** What was written since it was read, and before a watcher got to it, went unseen. */
  private isRecent({ ctimeMs }: Stats): boolean {
    return ctimeMs > this.createdAt - FILE_CLOCK_MS;
  }

  private start(
    folders: readonly string[],
    options: Parameters<typeof watch>[1],
  ): FSWatcher | undefined {
    if (folders.length === 0) return undefined;
    const watcher = watch([...folders], {
      ignoreInitial: true,
      ignorePermissionErrors: true,
      ...options,
    })
      .on('all', (event, file) =>
        this.note(event.endsWith('Dir') ? this.folders : this.files, canonicalPath(file)),
      )
      .on('error', (error) => this.failed(error));
    this.watchers.push(watcher);
    return watcher;
  }

  private failed(error: unknown): void {
    const { code = '' } = error as NodeJS.ErrnoException;
    const limit = "the system's limit on watched folders is reached";
    if (code === 'ENOSPC') this.tell(code, `${limit}. Raise fs.inotify.max_user_watches.`);
    else this.tell(code, code === 'EMFILE' ? `${limit} (too many open files).` : messageOf(error));
  }

  private tell(kind: string, cause: string): void {
    if (!this.told.has(kind)) this.listener.failed(cause);
    this.told.add(kind);
  }

  private note(changes: Set<string>, file: string): void {
    changes.add(file);
    const isStorm = this.files.size + this.folders.size >= STORM.paths;
    if (this.timer === undefined) this.since = Date.now();
    else if (Date.now() - this.since > (isStorm ? STORM.maxWaitMs : MAX_WAIT_MS)) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => {
        const { files, folders } = this;
        [this.files, this.folders, this.timer] = [new Set(), new Set(), undefined];
        this.listener.changed(files, folders);
      },
      isStorm ? STORM.quietMs : QUIET_MS,
    );
  }
}

/** What was made after a folder was listed. The system can drop a new watcher's first events. */
function* overlooked(watcher: FSWatcher, roots: readonly string[]): Generator<[string, Stats]> {
  const recently = Date.now() - STARTING_MS;
  for (const [raw, names] of Object.entries(watcher.getWatched())) {
    const folder = canonicalPath(raw);
    if (!roots.some((root) => root === folder || isWithin(root, folder))) continue;
    try {
      if (fs.statSync(folder).mtimeMs < recently) continue;
      const known = new Set(names);
      for (const name of fs.readdirSync(folder))
        if (!known.has(name)) yield [`${folder}/${name}`, fs.lstatSync(`${folder}/${name}`)];
    } catch {
      // It is gone already, which the watcher will tell.
    }
  }
}

/** What `dbt compile` and `dbt run` write, under whatever name the target folder has. */
function isDbtOutput(folder: string): boolean {
  return /\/(?:compiled|run)$/.test(folder) && fs.existsSync(`${folder}/../manifest.json`);
}

function isLoop(link: string): boolean {
  try {
    const [target, folder] = [fs.realpathSync(link), fs.realpathSync(path.dirname(link))];
    return isWithin(canonicalPath(target), canonicalPath(folder));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ELOOP';
  }
}
