import type { TracedChange } from '../../contracts/change';
import { byLevel, changesBetween } from '../../contracts/changes';
import { listed } from '../../facts/evidence';
import type { Node, NodeId } from '../../project/node';
import type { Analysis } from '../analysis';
import { atOnce } from '../at-once';
import { Causes } from './causes';
import { columnsRead, consumersOf, elseReaders } from './consumers';
import { Edits, without } from './edits';
import { JudgedChanges } from './judged-changes';
import type { ModelChange } from './model-change';
import { gapOfFault, type CoverageGap } from '../coverage';
import { hasSql } from '../model';

export type { Cause, Consumer, ModelChange } from './model-change';

/** What is known of a node once both of its sides have been looked at. */
interface Outcome {
  /** What its children see of it differs. */
  readonly moved: boolean;
  /** On that side, less of it or of an ancestor could be read than on the other. */
  readonly hazy: { readonly before: boolean; readonly after: boolean };
  readonly changes: readonly ModelChange[];
}

const UNTOUCHED: Outcome = { moved: false, hazy: { before: false, after: false }, changes: [] };

/**
 * How a project's contracts differ from those of a baseline. It keeps its answers, so make a new
 * one after an edit: that is cheap, as the two analyses remember their work.
 */
export class Comparison {
  private readonly edits: Edits;
  private readonly causes: Causes;
  private readonly outcomes = new Map<NodeId, Outcome>();
  private readonly traces = new WeakMap<ModelChange, TracedChange>();

  constructor(
    readonly present: Analysis,
    readonly baseline: Analysis,
  ) {
    this.edits = new Edits(present, baseline);
    this.causes = new Causes(this.edits, {
      changesOf: (id) => this.known(id).changes,
      moved: (id) => this.known(id).moved,
    });
  }

  /** The nodes of either side that an edit can have reached, parents first. Others are not analysed. */
  suspects(): NodeId[] {
    const ordered = new Set<NodeId>();
    const reached = this.edits.reached();
    for (const id of reached) {
      const done = (each: NodeId) => ordered.has(each) || !reached.has(each);
      for (const each of this.present.graph.parentsFirst(id, done)) ordered.add(each);
    }
    return [...ordered].filter((id) => isReported(this.nodeOf(id)));
  }

  /** As `suspects`, in steps. */
  *findSuspects(): Generator<void, NodeId[]> {
    yield* this.edits.findNodes();
    return this.suspects();
  }

  /** Analyses what `of` needs, a node a step. */
  *prepare(id: NodeId): Generator<void> {
    const done = (each: NodeId) => this.outcomes.has(each) || !this.edits.reached().has(each);
    for (const each of this.present.graph.parentsFirst(id, done)) {
      const parents = this.present.project.parents(each).map((parent) => this.known(parent));
      const isReached = this.edits.nodes().has(each) || parents.some(({ moved }) => moved);
      if (isReached) {
        yield* this.edits.prepare(this.present, each);
        yield* this.edits.prepare(this.baseline, this.edits.idThen(each));
      }
      this.outcomes.set(each, isReached ? yield* this.compare(each, parents) : UNTOUCHED);
    }
  }

  /** One node's exact changes, which rules may rest on. A node that is unread on either side has none. */
  of(id: NodeId): readonly ModelChange[] {
    atOnce(this.prepare(id));
    return isReported(this.nodeOf(id)) ? this.known(id).changes : [];
  }

  /**
   * The changes of the given nodes (default: every suspect) with what judged facts add to them,
   * and the nodes that cannot be compared.
   */
  all(ids: readonly NodeId[] = this.suspects()): { changes: ModelChange[]; gaps: CoverageGap[] } {
    const changes = this.withJudgments(ids);
    const faults = this.edits.files().size === 0 ? [] : this.present.project.faults();
    const broken = faults.filter(({ file }) => this.edits.files().has(file)).map(gapOfFault);
    return { changes, gaps: [...ids.flatMap((id) => this.gapOf(id) ?? []), ...broken] };
  }

  private withJudgments(ids: readonly NodeId[]): ModelChange[] {
    const judged = new JudgedChanges(this.present, this.baseline);
    const shown = new Map<ModelChange, ModelChange>();
    const remarked = (change: ModelChange): ModelChange => {
      const known = shown.get(change);
      if (known) return known;
      const traced = this.traces.get(change);
      const remark = traced ? judged.remarkOn(change.node, traced) : '';
      const follows = change.follows && remarked(change.follows);
      const isSame = remark === '' && follows === change.follows;
      const result = isSame ? change : { ...change, message: change.message + remark, follows };
      shown.set(change, result);
      return result;
    };
    return ids.flatMap((id) => {
      const exact = this.of(id).map(remarked);
      const [node, old] = [this.present.project.node(id), this.edits.earlier(id)];
      if (!node || !old || this.known(id) === UNTOUCHED) return exact;
      const more = judged
        .between(old, node)
        .map((each) => remarked(atOnce(this.traced(node, each))));
      return [...exact, ...more].sort(byLevel);
    });
  }

  private known(id: NodeId): Outcome {
    return this.outcomes.get(id) ?? UNTOUCHED;
  }

  private nodeOf(id: NodeId): Node | undefined {
    return this.present.project.node(id) ?? this.baseline.project.node(id);
  }

  private *compare(id: NodeId, parents: readonly Outcome[]): Generator<void, Outcome> {
    const { present, baseline, edits } = this;
    const [node, old] = [present.project.node(id), edits.earlier(id)];
    const inherited = {
      // A broken YAML file hides every test in it.
      before: parents.some(({ hazy }) => hazy.before) || this.isUndescribed(id, baseline, present),
      after: parents.some(({ hazy }) => hazy.after) || this.isUndescribed(id, present, baseline),
    };
    if (!node || !old) {
      const only = node ?? old;
      const unread = !!node && hasSql(node) && present.digest(id).status !== 'read';
      const hazy = { ...inherited, after: inherited.after || unread };
      const hidden = node ? inherited.before : inherited.after;
      const changes = only && !hidden ? [yield* this.presence(only, !!node)] : [];
      return { moved: true, hazy, changes };
    }
    const [was, now] = [baseline.summary(old.id), present.summary(id)].map((summary) =>
      JSON.stringify(summary, without('site', 'steps', 'says', 'lineage')),
    );
    const moved = was !== now;
    if (!hasSql(node) || !hasSql(old)) {
      const hazy = {
        before: inherited.before || hasSql(node),
        after: inherited.after || hasSql(old),
      };
      return { moved, hazy, changes: [] };
    }
    const before = baseline.contract(old.id);
    yield;
    const after = present.contract(id);
    if (!before || !after) {
      const hazy = { before: inherited.before || !!after, after: inherited.after || !!before };
      return { moved, hazy, changes: [] };
    }
    const isMurkier = (side: typeof before, other: typeof before) => side.unknowns > other.unknowns;
    const hazy = {
      before: inherited.before || isMurkier(before, after),
      after: inherited.after || isMurkier(after, before),
    };
    // What was read through a star is asked only where the star is gone.
    const isClosed = before.summary.open && !after.summary.open;
    const read = isClosed ? yield* columnsRead(old.id, edits) : [];
    const changes = changesBetween({
      before: {
        contract: before,
        hazy: hazy.before,
        contractOf: (each) => baseline.contract(each),
      },
      after: { contract: after, hazy: hazy.after, contractOf: (each) => present.contract(each) },
      changesOf: (parent) => this.known(parent).changes,
      columnsRead: () => read,
    });
    const traced: ModelChange[] = [];
    for (const change of changes) traced.push(yield* this.traced(node, change));
    return {
      moved: moved || changes.some(({ kind }) => kind !== 'filter_changed'),
      hazy,
      changes: traced.sort(byLevel),
    };
  }

  /** Whether the file that describes a node on the `other` side cannot be read on this one. */
  private isUndescribed(id: NodeId, side: Analysis, other: Analysis): boolean {
    const file = other.project.node(id) && other.project.properties(id).at?.file;
    if (file === undefined || !this.edits.files().has(file)) return false;
    return side.project.faults().some((fault) => fault.file === file);
  }

  private *traced(node: Node, traced: TracedChange): Generator<void, ModelChange> {
    const { kind, column, before, after, renamedTo, gained = [] } = traced;
    const start = { node: node.id, column: column ?? '' };
    const readers = gained.length > 0 ? yield* elseReaders(start, gained, this.edits) : [];
    const members = [...new Set(readers.flatMap((each) => each.members))];
    const names = listed(readers.map(({ reader }) => reader.label));
    const sent = readers.length > 0 ? ` A CASE in ${names} sends ${listed(members)} to ELSE.` : '';
    const change: ModelChange = {
      kind,
      level: sent ? 'major' : traced.level,
      column,
      message: traced.message + sent,
      before,
      after,
      renamedTo,
      gained: traced.gained,
      staleTest: traced.staleTest,
      ...(traced.judged && { judged: traced.judged }),
      node,
      ...this.causes.of(node, traced),
      consumers: yield* consumersOf(node, traced, this.edits),
    };
    this.traces.set(change, traced);
    return change;
  }

  private *presence(node: Node, isNew: boolean): Generator<void, ModelChange> {
    const cause = this.causes.ofPresence(node, isNew);
    const subject = node.version === undefined ? `The ${node.kind}` : `Version ${node.version}`;
    const disabled = node.version === undefined && this.present.host.read(node.file) !== undefined;
    const change = isNew
      ? ({
          kind: 'model_added',
          level: 'none',
          message: `${subject} is new.`,
          after: node.label,
        } as const)
      : ({
          kind: 'model_removed',
          level: 'major',
          message: `${subject} was ${disabled ? 'disabled' : 'removed'}.`,
          before: node.label,
        } as const);
    return { ...change, node, cause, consumers: yield* consumersOf(node, change, this.edits) };
  }

  private gapOf(id: NodeId): CoverageGap | undefined {
    const node = this.present.project.node(id);
    if (!node || !isReported(node) || this.known(id) === UNTOUCHED) return undefined;
    const old = this.edits.earlier(id);
    const [now, was] = [this.present.digest(id), old && this.baseline.digest(old.id)];
    const { file } = node;
    if (now.status === 'unread' && now.gap) return { file, status: 'unread', ...now.gap };
    // A hole that nobody touched hides no change.
    const isEdited = this.edits.nodes().has(id);
    if (!isEdited && now.status === was?.status) return undefined;
    if (now.status === 'partial' && now.gap && was?.status !== 'unread')
      return { file, status: 'partial', ...now.gap };
    if (!was?.gap || was.status === 'read') return undefined;
    return { file, status: was.status, reason: `in the baseline: ${was.gap.reason}` };
  }
}

function isReported(node: Node | undefined): boolean {
  return !!node?.own && (node.kind === 'model' || node.kind === 'snapshot');
}
