import type { CancellationToken, Connection } from 'vscode-languageserver';
import type { EditorSettings } from '../../../shared/src/protocol';
import type { DataMap } from '../project/node';
import { verdictsFolder } from '../store/verdicts';
import { withoutByteOrderMark } from '../text/decode';
import { Lines } from '../text/lines';
import { cacheFolder, machineOptions } from '../workspace/options';
import { Workspace, type OpenProject } from '../workspace/workspace';
import { ChangeBoard } from './change-board';
import { isEcho } from './echoes';
import { Passes } from './passes';
import { ProgressBar } from './progress-bar';
import { Publisher } from './publisher';
import { Scheduler, type Work } from './scheduler';
import { tell } from './tell';
import type { Trust } from './trust';
import { fileOf, uriOf } from './uris';
import { inSlices } from './waiting';
import { Watcher, type DiskListener } from './watcher';

/** Time for the editor to say which files are open, so that they are analysed first. */
const HEAD_START_MS = 60;
/** Background work waits for a gap in the typing that is this long. */
const TYPING_MS = 150;

/** Keeps what the editor shows in step with its buffers and the disk. */
export class Session {
  workspace: Workspace;
  passes: Passes;
  readonly publisher: Publisher;
  readonly changes: ChangeBoard;
  /** The open files, the one that was edited last at the end. */
  readonly documents = new Map<string, { readonly uri: string; readonly text: string }>();
  /** Whether every model has been read once, so that asking about readers is cheap. */
  settled = false;
  /** How often the project has been gone over, and how often a file other than a verdict changed. */
  sweeps = 0;
  edits = 0;
  diskChanges = 0;
  private readonly stopping = new AbortController();
  readonly stopped = this.stopping.signal;
  private readonly scheduler = new Scheduler((error) => this.log(error));
  private readonly watcher: Watcher;
  /** Apart, since its folders are known only at the end of a sweep. */
  private readonly migrationWatcher: Watcher;
  private readonly bar: ProgressBar;
  private starting: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    private folders: readonly string[],
    public settings: EditorSettings,
    readonly trust: Trust,
    private readonly onSettled: () => void,
  ) {
    this.workspace = this.newWorkspace();
    this.passes = new Passes(this.workspace, this);
    this.bar = new ProgressBar(connection);
    this.publisher = new Publisher(connection, {
      shows: (file) => this.shows(file),
      uriOf: (file) => this.documents.get(file)?.uri ?? uriOf(file),
      lines: (file) => new Lines(this.workspace.host.read(file)?.text ?? ''),
      statuses: () =>
        this.workspace.projects().flatMap((project) => {
          const status = this.passes.progressOf(project).status();
          return status ? { ...status, changes: this.changes.tally(project) } : [];
        }),
    });
    this.changes = new ChangeBoard(this.publisher.board, trust);
    trust.onChange(() => this.recheck());
    const listener: DiskListener = {
      changed: (files, changedFolders) => {
        const news = [...files].filter((file) => !isEcho(this.workspace.host, file));
        if (news.length + changedFolders.size > 0) this.diskChanged(news, [...changedFolders]);
      },
      failed: (cause) =>
        tell(
          connection,
          'Warning',
          `Grainline cannot watch every file, so it may miss changes made outside the editor: ${cause}`,
        ),
    };
    this.watcher = new Watcher(listener);
    this.migrationWatcher = new Watcher(listener);
  }

  start(): void {
    // A client that is killed sends no `exit`. On stdio, the library sees the stream end.
    process.once('disconnect', () => process.exit(this.stopped.aborted ? 0 : 1));
    this.starting = setTimeout(() => this.scheduler.later(this.sweep()), HEAD_START_MS);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    clearTimeout(this.starting);
    this.scheduler.cancel();
    this.bar.end();
    this.publisher.stop();
    await Promise.all([this.watcher.close(), this.migrationWatcher.close()]);
  }

  configure(settings: EditorSettings, folders = this.folders): void {
    const reading = ({ target, vars }: EditorSettings, roots: readonly string[]) =>
      JSON.stringify([target, vars, roots]);
    const reread = reading(settings, folders) !== reading(this.settings, this.folders);
    [this.settings, this.folders] = [settings, folders];
    if (reread) {
      this.scheduler.cancel();
      this.settled = false;
      this.workspace = this.newWorkspace();
      this.passes = new Passes(this.workspace, this);
    }
    this.recheck();
  }

  /** `root` is the URI of a project's folder. The error is fit to show. */
  projectAt(root: string): OpenProject {
    const project = this.workspace
      .usable()
      .find(({ analysis }) => analysis.project.root === fileOf(root));
    if (!project) throw new Error('That project is not open, or cannot be read.');
    return project;
  }

  opened(file: string): void {
    // The snapshot needs to have seen the file before its first save.
    this.workspace.host.saved(file);
    if (this.workspace.adopt(file)) this.scheduler.later(this.sweep());
    this.publisher.forget(file);
  }

  edited(file: string, uri: string, buffer: string): void {
    const { host } = this.workspace;
    const text = withoutByteOrderMark(buffer);
    const wasUnsaved = host.isUnsaved(file);
    const wasOpen = this.documents.delete(file);
    this.edits += 1;
    this.documents.set(file, { uri, text });
    host.setBuffer(file, text);
    this.publisher.board.follow(file, new Lines(text));
    this.scheduler.soon(file, this.passes.file(file));
    // An undo brings back the text of findings that only a sweep posts.
    if (wasUnsaved && !host.isUnsaved(file)) this.scheduler.later(this.sweep());
    if (wasOpen) this.scheduler.rest(TYPING_MS);
  }

  closed(file: string): void {
    this.edits += 1;
    this.documents.delete(file);
    this.workspace.host.setBuffer(file, undefined);
    this.refresh(file);
    this.scheduler.later(this.sweep());
  }

  diskChanged(files: readonly string[], folders: readonly string[] = []): void {
    if (![...files, ...folders].every((file) => file.includes(verdictsFolder('')))) this.edits += 1;
    this.diskChanges += 1;
    this.workspace.diskChanged(files, folders);
    for (const file of this.documents.keys()) this.refresh(file);
    this.scheduler.later(this.sweep());
  }

  /** Goes over every project again, for a change that no file tells of. */
  recheck(): void {
    this.edits += 1;
    this.publisher.flushAll();
    for (const file of this.documents.keys()) this.refresh(file);
    this.scheduler.later(this.sweep());
  }

  /** Brings a file's findings up to date now. */
  catchUp(file: string): void {
    this.scheduler.finish(file);
  }

  /**
   * Answers a request about a file once its models are analysed, and `more` is done. Other
   * messages are served meanwhile. With `at`, the answer is of no use once the text has changed.
   */
  whenReady<Result>(
    request: { readonly uri: string; readonly token: CancellationToken; readonly at?: boolean },
    answer: () => Result,
    more: Iterable<void> = [],
  ): Promise<Result> {
    const { workspace, documents } = this;
    const file = fileOf(request.uri) ?? '';
    const asked = documents.get(file);
    // A sweep reads the saved text. Taking turns with it would have each undo the other's work.
    if (workspace.host.isUnsaved(file)) this.scheduler.rest(TYPING_MS);
    function* work(): Generator<void, Result> {
      yield* more;
      for (const { analysis, node } of workspace.nodesIn(file))
        if (node.language === 'sql') yield* analysis.prepare(node.id);
      return answer();
    }
    const isStale = () => request.at === true && documents.get(file) !== asked;
    return inSlices(this.scheduler, work(), request.token, isStale);
  }

  log(error: unknown): void {
    this.connection.console.error(
      error instanceof Error ? (error.stack ?? error.message) : String(error),
    );
  }

  /** For a file that was not itself edited: it follows other buffers only if it has its own. */
  private refresh(file: string): void {
    const { passes, workspace } = this;
    const work = passes.file(file);
    this.scheduler.soon(file, workspace.host.isUnsaved(file) ? work : passes.onSavedText(work));
  }

  private *sweep(): Work {
    const { bar, workspace } = this;
    const projects = workspace.projects();
    this.watcher.follow(projects, this.folders);
    bar.start();
    try {
      yield* this.passes.sweep(this.settled, (share, message) => bar.report(share, message));
    } finally {
      bar.end();
    }
    this.migrationWatcher.followMigrations(
      projects.flatMap((each) => this.changes.foldersOf(each)),
    );
    if (this.settings.problems === 'changed') this.publisher.flushAll();
    this.settled = true;
    this.sweeps += 1;
    this.onSettled();
  }

  private shows(file: string): boolean {
    const { problems } = this.settings;
    if (problems === 'open') return this.documents.has(file);
    const { workspace } = this;
    return (
      problems === 'project' ||
      workspace.host.isUnsaved(file) ||
      workspace.around(file).some(({ yardstick }) => yardstick.hasChanged(file))
    );
  }

  private newWorkspace(): Workspace {
    const { target, vars } = this.settings;
    const options = { ...machineOptions(), target: target || undefined, vars: vars as DataMap };
    const workspace = new Workspace(this.folders, options, cacheFolder());
    for (const [file, { text }] of this.documents) {
      workspace.host.saved(file);
      workspace.host.setBuffer(file, text);
      workspace.adopt(file);
    }
    return workspace;
  }
}
