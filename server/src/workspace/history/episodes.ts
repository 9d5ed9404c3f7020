import { isDeepStrictEqual } from 'node:util';
import type { Named, Node, NodeId } from '../../project/node';
import type { Analysis } from '../analysis';
import type { Status } from '../digest';
import { Findings, type Finding } from '../findings/findings';
import { withAncestors } from '../graph';
import { hasSql } from '../model';
import { renames } from '../comparison/renamed-nodes';
import type { Commit } from './commits';

/** The life of one finding. */
export interface Episode {
  /** As it last stood. */
  readonly finding: Finding;
  /** Counted from 1, in the last commit that had it. */
  readonly line: number;
  /** Undefined if it was there before the first commit replayed. */
  readonly appeared: Commit | undefined;
  readonly ended?: Commit | undefined;
  /**
   * `unreadable`: it is not seen, but neither is all that it rested on. `reassessed`: it went with
   * a change to tests or declarations, and the same rows are built.
   */
  readonly outcome: 'fixed' | 'reassessed' | 'removed' | 'silenced' | 'unreadable' | 'open';
  /** Of a fix: whether the model's own file was edited, and not only a parent, macro or YAML. */
  readonly modelEdited?: boolean | undefined;
}

interface Running extends Episode {
  /** The model's text, and the part of it that was flagged. */
  readonly text: string;
  readonly code: string;
  /** What was not read in full when it was last seen. */
  readonly blind: ReadonlyMap<string, Status>;
  /** It was shown at some time, and not silenced from the start. */
  readonly shown: boolean;
}

interface Tracked {
  readonly node: Node;
  readonly text: string;
  readonly findings: readonly Finding[];
  readonly running: readonly Running[];
}

/** Follows findings from one state of an analysis to the next. */
export class Episodes {
  private readonly source: Findings;
  private tracked = new Map<NodeId, Tracked>();
  private readonly ended: Running[] = [];
  /** What each node was built from, at the last commit. */
  private builds = new Map<NodeId, unknown>();

  constructor(private readonly analysis: Analysis) {
    this.source = new Findings(analysis);
  }

  all(): Episode[] {
    const running = [...this.tracked.values()].flatMap((each) => each.running);
    return [...this.ended, ...running].filter(({ shown }) => shown);
  }

  /** Takes in the analysis as it now stands. `commit` is undefined for the state to start from. */
  observe(nodes: readonly Node[], commit: Commit | undefined): void {
    const textOf = ({ id }: Node) => this.analysis.project.text(id) ?? '';
    const ids = new Set(nodes.map(({ id }) => id));
    const earlier = this.tracked;
    const builds = this.builds;
    const needed = withAncestors(
      this.analysis.project,
      nodes.map(({ id }) => id),
    );
    this.builds = new Map([...needed].map((id) => [id, this.buildOf(id)]));
    const isRebuilt = (id: NodeId) => !isDeepStrictEqual(builds.get(id), this.builds.get(id));
    const gone = [...earlier.values()].filter(({ node }) => !ids.has(node.id));
    const troubled = gone.filter(({ running }) => running.length > 0);
    const added = troubled.length > 0 ? nodes.filter(({ id }) => !earlier.has(id)) : [];
    const renamed = renames(
      troubled.map((each) => [each, linesOf(each.text)]),
      added.map((node) => [node.id, linesOf(textOf(node))]),
    );

    const lost = gone
      .filter((each) => ![...renamed.values()].includes(each))
      .flatMap(({ running }) => running.map((each): Running => ({ ...each, outcome: 'removed' })));
    const fresh: { finding: Finding; running: Running[] }[] = [];
    this.tracked = new Map();
    for (const node of nodes) {
      const was = earlier.get(node.id) ?? renamed.get(node.id);
      const [findings, text, running] = [this.source.of(node.id), textOf(node), [] as Running[]];
      const isSame = was?.findings === findings && was.running.length === findings.length;
      this.tracked.set(node.id, { node, text, findings, running: isSame ? was.running : running });
      if (isSame) continue;
      const { pairs, unpaired, left } = paired(was?.running ?? [], findings, [
        (old, now) => old.finding.id === now.id,
        (old, now) => old.code === this.codeOf(now),
        () => true,
      ]);
      running.push(...pairs.map(([old, now]) => this.seen(now, old.appeared, old.shown)));
      fresh.push(...unpaired.map((finding) => ({ finding, running })));
      for (const old of left) {
        // A finding on a test or a comment is mended where it stands.
        const isMended =
          old.text !== text ||
          old.finding.place.file !== old.finding.node.file ||
          [...withAncestors(this.analysis.project, [node.id])].some(isRebuilt);
        if (this.isHidden(node, old)) running.push({ ...old, outcome: 'unreadable' });
        else if (isMended) lost.push({ ...old, outcome: 'fixed', modelEdited: old.text !== text });
        else lost.push({ ...old, outcome: 'reassessed' });
      }
    }

    // Code that moves to another model takes its finding along.
    const moved = paired(
      lost,
      fresh.map(({ finding }) => finding),
      [
        (old, now) => old.code === this.codeOf(now),
        (old, now) => old.finding.message === now.message,
      ],
    );
    for (const { finding, running } of fresh) {
      const old = moved.pairs.find(([, now]) => now === finding)?.[0];
      running.push(this.seen(finding, old ? old.appeared : commit, old?.shown ?? false));
    }
    this.ended.push(...moved.left.map((each) => ({ ...each, ended: commit })));
  }

  private seen(finding: Finding, appeared: Commit | undefined, shown: boolean): Running {
    const { node, place, suppressedBy } = finding;
    return {
      ...{ finding, appeared, shown: shown || !suppressedBy },
      line: this.analysis.lines(place.file).lineAt(place.start) + 1,
      outcome: suppressedBy ? 'silenced' : 'open',
      text: this.analysis.project.text(node.id) ?? '',
      code: this.codeOf(finding),
      blind: this.blindSpots(node),
    };
  }

  private codeOf({ place }: Finding): string {
    const code = this.analysis.lines(place.file).text.slice(place.start, place.end);
    return code.replace(/\s+/g, '').toLowerCase();
  }

  /** Unknown is not fixed: something that could be read when the finding was seen now cannot. */
  private isHidden(node: Node, { blind }: Running): boolean {
    return [...this.blindSpots(node)].some(
      ([subject, status]) => blind.get(subject) !== status && blind.get(subject) !== 'unread',
    );
  }

  /** The node, its ancestors and the project's files, where they are not read in full. */
  private blindSpots(node: Named): Map<string, Status> {
    const { project } = this.analysis;
    const blind = new Map<string, Status>(project.faults().map(({ file }) => [file, 'unread']));
    for (const id of withAncestors(project, [node.id])) {
      const { status, gap } = this.analysis.digest(id);
      // Keyed apart, so that a rename of the model itself changes nothing.
      if (gap) blind.set(id === node.id ? '' : id, status);
    }
    return blind;
  }

  private buildOf(id: NodeId): unknown {
    const { project } = this.analysis;
    const node = project.node(id);
    if (!node || !hasSql(node)) return undefined;
    // Rendering asks for parents' columns, which must be worked out parents first.
    this.analysis.digest(id);
    return [project.config(id), project.render(id).branches?.map(({ text }) => text)];
  }
}

/**
 * Pairs findings of one rule, by each test in turn. A renamed column or parent changes a finding's
 * id, and to miss a fix is better than to claim one.
 */
function paired(
  before: readonly Running[],
  after: readonly Finding[],
  tests: readonly ((old: Running, now: Finding) => boolean)[],
) {
  const [left, unpaired] = [new Set(before), new Set(after)];
  const pairs: [Running, Finding][] = [];
  for (const test of tests) {
    for (const old of left) {
      const now = [...unpaired].find((each) => each.rule === old.finding.rule && test(old, each));
      if (!now) continue;
      pairs.push([old, now]);
      left.delete(old);
      unpaired.delete(now);
    }
  }
  return { pairs, left: [...left], unpaired: [...unpaired] };
}

function linesOf(text: string): Set<string> {
  const lines = text.split('\n').map((line) => line.replace(/\s+/g, '').toLowerCase());
  return new Set(lines.filter((line) => line !== ''));
}
