import type { NodeId } from '../project/node';
import { Lines } from '../text/lines';
import type { Analysis } from '../workspace/analysis';
import { settingsFaults } from '../workspace/settings-faults';
import { settingsFileOf } from '../workspace/findings/waivers';
import type { OpenNode, OpenProject, Workspace } from '../workspace/workspace';
import type { ChangeBoard } from './change-board';
import { ConventionPass, type ConventionDesk } from './convention-pass';
import type { ProjectMistake } from './diagnostics';
import { Progress } from './status';

/** What the passes need of their session. */
export interface Desk extends ConventionDesk {
  readonly changes: ChangeBoard;
  /** The text of each open file. */
  readonly documents: ReadonlyMap<string, { readonly text: string }>;
}

/** Hears what share of a sweep is done, and what it is doing. */
export type Reporter = (share: number, message: string) => void;

/**
 * The two ways in which findings reach the board. A file's own pass reads the buffers. A sweep
 * reads the saved files, so that an edit raises nothing elsewhere until it is saved.
 */
export class Passes {
  private readonly progress = new WeakMap<Analysis, Progress>();
  private readonly readers = new WeakMap<Analysis, ReadonlyMap<NodeId, readonly NodeId[]>>();
  /** For each open file, the owners whose findings in it follow its buffer. */
  private readonly followed = new Map<string, Set<string>>();
  private readonly conventions: ConventionPass;

  constructor(
    private readonly workspace: Workspace,
    private readonly desk: Desk,
  ) {
    this.conventions = new ConventionPass(workspace, desk);
  }

  /** Posts the findings in one file. */
  *file(file: string): Generator<void> {
    const { workspace } = this;
    const { publisher, documents } = this.desk;
    const halfTyped =
      /\.ya?ml$/.test(file) &&
      workspace.around(file).some(({ analysis }) => analysis.project.isBrokenYaml(file));
    const nodes = halfTyped ? [] : workspace.checkedAt(file);
    if (!documents.has(file)) this.followed.delete(file);
    else if (!halfTyped) this.followed.set(file, new Set(nodes.map(ownerOf)));
    for (const open of nodes) {
      yield* open.analysis.prepare(open.node.id);
      this.post(open, (each) => each === file);
      if (open.node.file === file) publisher.replaceMistakes(file, 'ref_cycle', cycleOf(open));
    }
    for (const { analysis } of workspace.usable()) {
      if (file !== settingsFileOf(analysis.project)) continue;
      yield* prepareSettings(analysis);
      const mistakes = settingsMistakes(analysis).filter((mistake) => mistake.file === file);
      publisher.replaceMistakes(file, 'invalid_settings', mistakes);
    }
    publisher.flush([file]);
    // After the rest is sent, since a check may read the whole graph.
    const owner = yield* this.conventions.file(file, halfTyped);
    if (owner !== undefined) this.followed.get(file)?.add(owner);
    publisher.flush([file]);
  }

  /** Goes over every project. After a save, what it changed is the news: `changesFirst`. */
  *sweep(changesFirst: boolean, report: Reporter): Generator<void> {
    const { publisher } = this.desk;
    const owners = new Set<string>();
    const mistakes: ProjectMistake[] = [];
    const isOpen = ({ analysis }: OpenProject) =>
      [...this.desk.documents.keys()].some(
        (file) => this.workspace.around(file)[0]?.analysis === analysis,
      );
    const projects = firstThose(this.workspace.projects(), isOpen);
    for (const [index, project] of projects.entries()) {
      const part: Reporter = (share, message) => report((index + share) / projects.length, message);
      yield* this.onSavedText(this.project(project, changesFirst, part, { owners, mistakes }));
    }
    for (const [file, followed] of this.followed)
      if (this.isUnsaved(file)) for (const owner of followed) owners.add(owner);
    publisher.board.keepOnly(owners);
    mistakes.push(...this.conventions.mistakes());
    const settingsFiles = projects.flatMap((each) => [
      settingsFileOf(each.analysis.project),
      this.conventions.fileOf(each),
    ]);
    publisher.setMistakes(
      mistakes,
      ({ file, code }) =>
        this.isUnsaved(file) && (code === 'ref_cycle' || settingsFiles.includes(file)),
    );
  }

  /** Does work that posts findings on saved text, and moves them to where that text is now. */
  *onSavedText(work: Iterator<unknown>): Generator<void> {
    const { publisher, documents } = this.desk;
    for (const pause of this.workspace.asSaved(work, documents)) {
      for (const [file, { text }] of documents)
        if (this.isUnsaved(file)) publisher.board.follow(file, new Lines(text));
      publisher.flush();
      yield pause;
    }
  }

  /** How many nodes rest on one, as of the last sweep. Undefined until that has listed them. */
  downstream({ analysis, node }: OpenNode): number | undefined {
    const readers = this.readers.get(analysis);
    if (!readers) return undefined;
    const found = new Set([node.id]);
    for (const each of found) for (const child of readers.get(each) ?? []) found.add(child);
    return found.size - 1;
  }

  progressOf({ analysis }: OpenProject): Progress {
    const progress = this.progress.get(analysis) ?? new Progress(analysis);
    this.progress.set(analysis, progress);
    return progress;
  }

  private *project(
    project: OpenProject,
    changesFirst: boolean,
    report: Reporter,
    { owners, mistakes }: { owners: Set<string>; mistakes: ProjectMistake[] },
  ): Generator<void> {
    const { workspace } = this;
    const { changes, documents } = this.desk;
    const { analysis, findings } = project;
    const fatal = analysis.project.fatalFault();
    if (fatal) {
      mistakes.push({ ...fatal, code: 'invalid_project' });
      return;
    }
    const name = analysis.project.name();
    report(0, `checking ${name}`);
    this.conventions.load(project);
    yield* analysis.project.prepare();
    const nodes = yield* this.list(project);
    const progress = this.progressOf(project);
    progress.expect(nodes.map(({ node }) => node));
    if (changesFirst) yield* this.logging(changes.compare(workspace, project));
    const ordered = firstThose(nodes, ({ node }) => documents.has(node.file));
    for (const [index, open] of ordered.entries()) {
      yield* analysis.prepare(open.node.id);
      const owner = ownerOf(open);
      this.post(open, (file) => !this.isFollowed(file, owner), true);
      owners.add(owner);
      mistakes.push(...cycleOf(open));
      report(index / nodes.length, `checking ${name}`);
      yield;
    }
    yield* prepareSettings(analysis);
    mistakes.push(...settingsMistakes(analysis));
    yield* this.logging(
      this.conventions.sweep(project, owners, (file, owner) => this.isFollowed(file, owner)),
    );
    if (!changesFirst) yield* this.logging(changes.compare(workspace, project));
    yield* this.logging(changes.checkWhole(workspace, project));
    progress.setFaults([...analysis.project.faults(), ...findings.storedFaults()]);
    for (const owner of changes.ownersIn(project)) owners.add(owner);
  }

  /** Whether an owner's findings in a file come from its buffer, so that a sweep must leave them. */
  private isFollowed(file: string, owner: string): boolean {
    return this.isUnsaved(file) && this.followed.get(file)?.has(owner) === true;
  }

  /** The nodes to check. It notes who reads whom, so that typing need not ask the whole project. */
  private *list(project: OpenProject): Generator<void, OpenNode[]> {
    const { analysis } = project;
    const readers = new Map<NodeId, NodeId[]>();
    for (const { id } of analysis.project.nodes()) {
      analysis.project.properties(id);
      for (const parent of analysis.project.parents(id)) {
        const known = readers.get(parent);
        if (known) known.push(id);
        else readers.set(parent, [id]);
      }
      yield;
    }
    this.readers.set(analysis, readers);
    const nodes: OpenNode[] = [];
    for (const node of analysis.checked()) {
      if (this.workspace.answersFor(project, node)) nodes.push({ ...project, node });
      yield;
    }
    return nodes;
  }

  private post(open: OpenNode, isWanted: (file: string) => boolean, isSweep = false): void {
    const { analysis, findings, node } = open;
    const { publisher, documents } = this.desk;
    const digest = analysis.digest(node.id);
    if (!isSweep || isWanted(node.file)) this.progressOf(open).note(node.id, digest);
    // Someone is still typing: what was on show stays, and nothing new is raised.
    if (digest.status === 'unread' && !digest.cycle && documents.has(node.file)) return;
    publisher.board.post(ownerOf(open), analysis, findings.of(node.id), isWanted);
  }

  /** Unlike the host's, this answer holds while the saved text stands in for the buffers. */
  private isUnsaved(file: string): boolean {
    const document = this.desk.documents.get(file);
    return document !== undefined && document.text !== this.workspace.host.saved(file)?.text;
  }

  /** A fault in a later pass should not cost the sweep its other findings. */
  private *logging(work: Iterator<unknown>): Generator<void> {
    try {
      while (!work.next().done) yield;
    } catch (error) {
      this.desk.log(error);
    }
  }
}

function firstThose<Item>(items: readonly Item[], isFirst: (item: Item) => boolean): Item[] {
  return [...new Set([...items.filter(isFirst), ...items])];
}

function cycleOf({ analysis, node }: OpenNode): ProjectMistake[] {
  const { cycle, gap } = analysis.digest(node.id);
  if (!cycle || !gap) return [];
  const message = `This model cannot be built: ${gap.reason}.`;
  return [{ code: 'ref_cycle', file: node.file, span: gap.span, message }];
}

/** Reads in steps what checking the settings would read in one. */
function* prepareSettings(analysis: Analysis): Generator<void> {
  yield* analysis.project.prepare();
  for (const { id } of analysis.project.nodesWithSettings()) yield* analysis.prepare(id);
}

function settingsMistakes(analysis: Analysis): ProjectMistake[] {
  return settingsFaults(analysis).map((fault) => ({ ...fault, code: 'invalid_settings' }));
}

function ownerOf({ analysis, node }: OpenNode): string {
  return `${analysis.project.root} ${node.id}`;
}
