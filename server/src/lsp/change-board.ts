import type { ProjectChanges } from '../../../shared/src/contract-changes';
import { messageOf } from '../../../shared/src/message-of';
import type { ProjectStatus } from '../../../shared/src/protocol';
import { STARTS_GIT } from '../../../shared/src/trust';
import { projectFile } from '../project/layout';
import type { NodeId } from '../project/node';
import type { Analysis } from '../workspace/analysis';
import { BaselineError } from '../workspace/comparison/baseline';
import { ChangeTracker } from '../workspace/comparison/change-tracker';
import { changeFindings } from '../workspace/comparison/changes';
import type { Comparison, ModelChange } from '../workspace/comparison/comparison';
import { sourceFiles } from '../workspace/comparison/edits';
import { migrationFolders } from '../workspace/migrations/check';
import { practicesTurnedOn } from '../workspace/practices/opted-in';
import { preparePractices } from '../workspace/practices/prepare';
import { checkWholeProject } from '../workspace/findings/project-checks';
import type { OpenProject, Workspace } from '../workspace/workspace';
import type { Board } from './board';
import { listedCauses } from './change-list';
import { listedGap } from './status';
import type { Trust } from './trust';
import { uriOf } from './uris';

interface State {
  readonly tracker: ChangeTracker;
  /** The nodes that have `contract_changed` on the board. */
  readonly posted: Set<NodeId>;
  comparison?: Comparison | undefined;
  migrationFolders?: readonly string[];
  fault?: string | undefined;
  /** Placed while the saved text was at hand. Undefined until the first comparison has ended. */
  shown?: Pick<ProjectChanges, 'causes' | 'gaps'>;
}

/** Keeps each project's contract changes on show. Its work is to be run on the saved text. */
export class ChangeBoard {
  private readonly states = new WeakMap<Analysis, State>();

  constructor(
    private readonly board: Board,
    private readonly trust: Trust,
  ) {}

  /** Compares in steps, and then posts `contract_changed`. */
  *compare(workspace: Workspace, project: OpenProject): Generator<void> {
    const { analysis } = project;
    const state = this.stateOf(project);
    const { tracker } = state;
    try {
      const comparison = this.open(project, state);
      if (comparison) {
        yield* readFiles(comparison, project);
        yield* project.yardstick.prepare(comparison);
      }
      yield* tracker.update(comparison, (node) => workspace.answersFor(project, node));
      this.post(project, state);
    } catch (error) {
      // An empty list would pass for a clean one.
      state.fault = `The comparison failed with an internal error: ${messageOf(error)}`;
      throw error;
    }
    state.shown = {
      causes: listedCauses(analysis, tracker.changes()),
      gaps: tracker.gaps.map((gap) => listedGap(analysis, gap)),
    };
  }

  /** Posts the findings that need the whole project. */
  *checkWhole(workspace: Workspace, project: OpenProject): Generator<void> {
    const { analysis, findings } = project;
    // Each node's share is memoised, which leaves little for the one long step below.
    for (const { id } of analysis.project.nodes().filter(({ own }) => own)) {
      yield* analysis.prepare(id);
      findings.late(id);
      yield;
    }
    yield* preparePractices(analysis, practicesTurnedOn(analysis));
    const { comparison } = this.stateOf(project);
    for (const id of comparison?.suspects() ?? []) {
      if (comparison?.baseline.project.node(id)) comparison.baseline.project.properties(id);
      yield;
    }
    const all = checkWholeProject(findings, comparison).findings;
    const own = all.filter(({ node }) => workspace.answersFor(project, node));
    this.board.post(ownerOf(project), analysis, own);
    this.stateOf(project).migrationFolders = migrationFolders(analysis);
  }

  /** The folders outside the project that its last check read. */
  foldersOf(project: OpenProject): readonly string[] {
    return this.stateOf(project).migrationFolders ?? [];
  }

  /** Those under which this has findings on the board. */
  ownersIn(project: OpenProject): string[] {
    const nodes = [...this.stateOf(project).posted];
    return [ownerOf(project), ...nodes.map((id) => ownerOf(project, id))];
  }

  /** Takes down what was found against a baseline that is no longer the project's. */
  clear(project: OpenProject): void {
    for (const id of this.stateOf(project).posted)
      this.board.post(ownerOf(project, id), project.analysis, []);
    this.states.delete(project.analysis);
  }

  listed(project: OpenProject): ProjectChanges {
    const { analysis, snapshot, yardstick } = project;
    const { shown, fault: own } = this.stateOf(project);
    const fatal = analysis.project.fatalFault();
    const fault = fatal ? `The project cannot be read: ${fatal.message}` : own;
    const { name, commit } = yardstick;
    return {
      root: uriOf(analysis.project.root),
      name: analysis.project.name(),
      baseline:
        name === undefined
          ? { kind: 'snapshot', takenAt: new Date(snapshot.takenAt).toISOString() }
          : { kind: 'ref', name, commit },
      fault,
      pending: !shown && fault === undefined,
      ...((!fatal && shown) || { causes: [], gaps: [] }),
    };
  }

  tally(project: OpenProject): ProjectStatus['changes'] {
    const tally = { major: 0, minor: 0, none: 0 };
    for (const { changes } of this.listed(project).causes)
      for (const { level } of changes) tally[level] += 1;
    return tally;
  }

  private post(project: OpenProject, { tracker, posted, comparison }: State): void {
    const { analysis, findings } = project;
    const fresh = tracker.changes().filter(({ node }) => !tracker.held.has(node.id));
    const all = comparison
      ? changeFindings(
          comparison,
          fresh.map((it) => placed(it, analysis)),
        )
      : [];
    for (const { node } of all) posted.add(node.id);
    for (const id of posted) {
      if (tracker.held.has(id)) continue;
      const own = all.filter(({ node }) => node.id === id);
      const settled = own[0]
        ? findings.settle(
            own[0].node,
            own.map(({ raised }) => raised),
          )
        : [];
      this.board.post(ownerOf(project, id), analysis, settled);
      if (own.length === 0) posted.delete(id);
    }
  }

  private open({ yardstick }: OpenProject, state: State): Comparison | undefined {
    state.comparison = undefined;
    state.fault = yardstick.name === undefined ? undefined : this.trust.refusal(STARTS_GIT);
    try {
      if (state.fault === undefined) state.comparison = yardstick.comparison();
    } catch (error) {
      if (!(error instanceof BaselineError)) throw error;
      state.fault = sentenceOf(error);
    }
    return state.comparison;
  }

  private stateOf({ analysis }: OpenProject): State {
    const state = this.states.get(analysis) ?? { tracker: new ChangeTracker(), posted: new Set() };
    this.states.set(analysis, state);
    return state;
  }
}

/** Reads a file a step what the comparison, and the baseline's list of nodes, read at once. */
function* readFiles(
  { present, baseline }: Comparison,
  { snapshot, yardstick }: OpenProject,
): Generator<void> {
  for (const file of sourceFiles(present)) {
    for (const { host } of [present, baseline])
      (/\.csv$/i.test(file) ? host.readStart : host.read)(file);
    if (/\.ya?ml$/.test(file)) baseline.project.isBrokenYaml(file);
    yield;
  }
  // An edit to a model needs no more of the baseline than that model's ancestors.
  const isModel = (file: string) =>
    present.project.nodesIn(file)[0]?.language === 'sql' && snapshot.textOf(file) !== undefined;
  if (yardstick.name !== undefined || !snapshot.changedFiles().every(isModel))
    yield* baseline.project.prepare();
}

/** A terminal shows these messages after "grainline: ", and an editor on their own. */
export function sentenceOf(error: unknown): string {
  return messageOf(error).replace(/^the /, 'The ');
}

/** A deleted model leaves no line of its own, so it is told of where it is missed. */
function placed(change: ModelChange, { project }: Analysis): ModelChange {
  if (change.cause.place || change.follows) return change;
  const missed = change.consumers.find(({ place }) => place)?.place;
  const place = missed ?? { file: projectFile(project.root), start: 0, end: 0 };
  return { ...change, cause: { ...change.cause, place } };
}

function ownerOf({ analysis }: OpenProject, id?: NodeId): string {
  return `${analysis.project.root} ${id === undefined ? 'as a whole' : `${id} changes`}`;
}
