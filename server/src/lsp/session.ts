import type { Connection } from 'vscode-languageserver';
import type { EditorSettings } from '../../../shared/src/protocol';
import type { DataMap } from '../project/node';
import { verdictsFolder } from '../store/verdicts';
import { withoutByteOrderMark } from '../text/decode';
import { Lines } from '../text/lines';
import type { Analysis } from '../workspace/analysis';
import { settingsFaults } from '../workspace/settings-faults';
import { judgedIn } from '../workspace/judged/judged';
import { cacheFolder, machineOptions } from '../workspace/options';
import { messageOf } from '../workspace/raised';
import { settingsFileOf } from '../workspace/waivers';
import { Workspace, type OpenNode, type OpenProject } from '../workspace/workspace';
import { ChangeBoard } from './change-board';
import type { ProjectMistake } from './diagnostics';
import { Publisher } from './publisher';
import { Scheduler, type Work } from './scheduler';
import { Progress } from './status';
import type { Trust } from './trust';
import { fileOf, uriOf } from './uris';
import { Watcher, type DiskListener } from './watcher';

/** Time for the editor to say which files are open, so that they are analysed first. */
const HEAD_START_MS = 60;

/** Keeps what the editor shows in step with its buffers and the disk. */
export class Session {
  workspace: Workspace;
  readonly publisher: Publisher;
  readonly changes: ChangeBoard;
  /** Whether every model has been read once, so that asking about readers is cheap. */
  settled = false;
  /** How often the project has been gone over, and how often a file other than a verdict changed. */
  sweeps = 0;
  edits = 0;
  private readonly stopping = new AbortController();
  readonly stopped = this.stopping.signal;
  private readonly scheduler = new Scheduler((error) => this.log(error));
  private readonly watcher: Watcher;
  /** Apart, since its folders are known only at the end of a sweep. */
  private readonly migrationWatcher: Watcher;
  private readonly documents = new Map<string, { readonly uri: string; readonly text: string }>();
  private readonly progress = new WeakMap<Analysis, Progress>();
  private starting: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    private folders: readonly string[],
    public settings: EditorSettings,
    readonly trust: Trust,
    private readonly onSettled: () => void,
  ) {
    this.workspace = this.newWorkspace();
    this.publisher = new Publisher(connection, {
      shows: (file) => this.shows(file),
      uriOf: (file) => this.documents.get(file)?.uri ?? uriOf(file),
      lines: (file) => new Lines(this.workspace.host.read(file)?.text ?? ''),
      statuses: () =>
        this.workspace.projects().flatMap((project) => {
          const status = this.progressOf(project).status();
          return status ? { ...status, changes: this.changes.tally(project) } : [];
        }),
    });
    this.changes = new ChangeBoard(this.publisher.board, trust);
    trust.onChange(() => this.recheck());
    let warned = false;
    const listener: DiskListener = {
      changed: (files, changedFolders) => this.diskChanged([...files], [...changedFolders]),
      failed: (error) => {
        if (!warned)
          connection.window.showWarningMessage(
            `Grainline cannot watch every file, so it may miss changes made outside the editor: ${messageOf(error)}`,
          );
        warned = true;
      },
    };
    this.watcher = new Watcher(listener);
    this.migrationWatcher = new Watcher(listener);
  }

  start(): void {
    this.starting = setTimeout(() => this.scheduler.later(this.sweep()), HEAD_START_MS);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    clearTimeout(this.starting);
    this.scheduler.cancel();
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
    const text = withoutByteOrderMark(buffer);
    this.edits += 1;
    this.documents.set(file, { uri, text });
    this.workspace.host.setBuffer(file, text);
    this.publisher.board.follow(file, new Lines(text));
    this.scheduler.soon(file, this.refreshFile(file));
  }

  closed(file: string): void {
    this.edits += 1;
    this.documents.delete(file);
    this.workspace.host.setBuffer(file, undefined);
    this.scheduler.soon(file, this.refreshFile(file));
    this.scheduler.later(this.sweep());
  }

  diskChanged(files: readonly string[], folders: readonly string[] = []): void {
    if (![...files, ...folders].every((file) => file.includes(verdictsFolder('')))) this.edits += 1;
    this.workspace.diskChanged(files, folders);
    for (const file of this.documents.keys()) {
      this.workspace.host.saved(file);
      this.scheduler.soon(file, this.refreshFile(file));
    }
    this.scheduler.later(this.sweep());
  }

  /** Goes over every project again, for a change that no file tells of. */
  recheck(): void {
    this.edits += 1;
    this.publisher.flushAll();
    this.scheduler.later(this.sweep());
  }

  /** Brings a file's findings up to date now. */
  catchUp(file: string): void {
    this.scheduler.finish(file);
  }

  /** Posts a node's findings; with `only`, just those in that file. */
  refresh(open: OpenNode, only?: string): void {
    const { analysis, findings, node } = open;
    const digest = analysis.digest(node.id);
    this.progressOf(open).note(node.id, digest);
    // Someone is still typing: what was on show stays, and nothing new is raised.
    if (digest.status === 'unread' && !digest.cycle && this.documents.has(node.file)) return;
    this.publisher.board.post(ownerOf(open), analysis, findings.of(node.id), only);
  }

  log(error: unknown): void {
    this.connection.console.error(
      error instanceof Error ? (error.stack ?? error.message) : String(error),
    );
  }

  private *refreshFile(file: string): Work & Iterable<void> {
    const halfTyped =
      /\.ya?ml$/.test(file) &&
      this.workspace
        .around(file)
        .some(({ analysis }) => analysis.project.faults().some((fault) => fault.file === file));
    for (const open of halfTyped ? [] : this.workspace.checkedAt(file)) {
      yield* open.analysis.prepare(open.node.id);
      this.refresh(open, file);
      if (open.node.file === file) this.publisher.replaceMistakes(file, 'ref_cycle', cycleOf(open));
    }
    for (const { analysis } of this.workspace.usable()) {
      if (file !== settingsFileOf(analysis.project)) continue;
      const mistakes = settingsMistakes(analysis).filter((mistake) => mistake.file === file);
      this.publisher.replaceMistakes(file, 'invalid_settings', mistakes);
    }
    this.publisher.flush([file]);
  }

  private *sweep(): Work {
    const { workspace, publisher } = this;
    const projects = workspace.projects();
    this.watcher.follow(projects, this.folders);
    const owners = new Set<string>();
    const mistakes: ProjectMistake[] = [];
    // After a save, what it changed is the news. At the start, findings are.
    const changesFirst = this.settled;
    for (const project of projects) {
      const { analysis, findings } = project;
      const fatal = analysis.project.fatalFault();
      if (fatal) {
        mistakes.push({ ...fatal, code: 'invalid_project' });
        continue;
      }
      const nodes = workspace.checkedIn(project);
      const progress = this.progressOf(project);
      progress.expect(nodes.map(({ node }) => node));
      if (changesFirst) yield* this.onSavedText(this.changes.compare(workspace, project));
      for (const open of nodes) {
        yield* analysis.prepare(open.node.id);
        this.refresh(open);
        owners.add(ownerOf(open));
        mistakes.push(...cycleOf(open));
        publisher.flush();
        yield;
      }
      progress.faults = [
        ...analysis.project.faults(),
        ...findings.verdicts.faults(),
        ...judgedIn(analysis).faults(),
      ];
      mistakes.push(...settingsMistakes(analysis));
      if (!changesFirst) yield* this.onSavedText(this.changes.compare(workspace, project));
      yield* this.onSavedText(this.changes.checkWhole(workspace, project));
      for (const owner of this.changes.ownersIn(project)) owners.add(owner);
    }
    this.migrationWatcher.followMigrations(
      projects.flatMap((each) => this.changes.foldersOf(each)),
    );
    publisher.board.keepOnly(owners);
    publisher.setMistakes(mistakes);
    if (this.settings.problems === 'changed') publisher.flushAll();
    this.settled = true;
    this.sweeps += 1;
    this.onSettled();
  }

  /** Does work that posts findings on saved text, and moves them to where that text is now. */
  private *onSavedText(work: Work): Generator<void> {
    const { workspace, publisher } = this;
    for (const pause of workspace.asSaved(this.logging(work))) {
      for (const [file, { text }] of this.documents)
        if (workspace.host.isUnsaved(file)) publisher.board.follow(file, new Lines(text));
      publisher.flush();
      yield pause;
    }
  }

  /** A fault in a later pass should not cost the sweep its other findings. */
  private *logging(work: Work): Work {
    try {
      while (!work.next().done) yield;
    } catch (error) {
      this.log(error);
    }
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

  private progressOf({ analysis }: OpenProject): Progress {
    const progress = this.progress.get(analysis) ?? new Progress(analysis);
    this.progress.set(analysis, progress);
    return progress;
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

function cycleOf({ analysis, node }: OpenNode): ProjectMistake[] {
  const { cycle, gap } = analysis.digest(node.id);
  if (!cycle || !gap) return [];
  const message = `This model cannot be built: ${gap.reason}.`;
  return [{ code: 'ref_cycle', file: node.file, span: gap.span, message }];
}

function settingsMistakes(analysis: Analysis): ProjectMistake[] {
  return settingsFaults(analysis).map((fault) => ({ ...fault, code: 'invalid_settings' }));
}

function ownerOf({ analysis, node }: OpenNode): string {
  return `${analysis.project.root} ${node.id}`;
}
