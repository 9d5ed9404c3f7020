import type { Node, NodeId } from '../../project/node';
import type { Comparison, ModelChange } from './comparison';
import { gapOfFault, type CoverageGap } from '../coverage';

/**
 * A project's contract changes, from one save to the next. A file that is saved half typed raises
 * nothing new and undoes nothing: what was known before stays.
 */
export class ChangeTracker {
  gaps: readonly CoverageGap[] = [];
  /** The nodes whose changes are from an earlier save, and so are placed in an earlier text. */
  held: ReadonlySet<NodeId> = new Set();
  private byNode = new Map<NodeId, readonly ModelChange[]>();

  changes(): ModelChange[] {
    return [...this.byNode.values()].flat();
  }

  /** Compares a node a step, and changes nothing until the last. With no comparison, none differs. */
  *update(comparison: Comparison | undefined, wanted: (node: Node) => boolean): Generator<void> {
    if (!comparison) {
      this.byNode.clear();
      [this.gaps, this.held] = [[], new Set()];
      return;
    }
    const { present, baseline } = comparison;
    const broken = newlyBroken(comparison);
    // A broken YAML or macro file takes facts from any model, and none of that is meant.
    if (broken.length > 0) {
      [this.gaps, this.held] = [broken, new Set(this.byNode.keys())];
      return;
    }
    const byNode = new Map<NodeId, readonly ModelChange[]>();
    const compared: NodeId[] = [];
    const [inDoubt, held] = [new Set<NodeId>(), new Set<NodeId>()];
    for (const id of yield* comparison.findSuspects()) {
      yield* comparison.prepare(id);
      const node = present.project.node(id);
      if (node) yield* present.prepare(id);
      if (node && present.digest(id).status === 'unread') yield* baseline.prepare(id);
      const parents = node ? present.project.parents(id) : [];
      if (justBroke(id, comparison) || parents.some((parent) => inDoubt.has(parent)))
        inDoubt.add(id);
      const subject = node ?? baseline.project.node(id);
      if (!subject || !wanted(subject)) continue;
      compared.push(id);
      const [found, earlier] = [comparison.all([id]).changes, this.byNode.get(id)];
      if (found.length > 0) byNode.set(id, found);
      else if (earlier && inDoubt.has(id)) {
        byNode.set(id, earlier);
        held.add(id);
      }
      yield;
    }
    [this.byNode, this.held, this.gaps] = [byNode, held, comparison.all(compared).gaps];
  }
}

function newlyBroken({ present, baseline }: Comparison): CoverageGap[] {
  const isNew = (file: string) =>
    present.host.read(file)?.text !== baseline.host.read(file)?.text &&
    !baseline.project.faults().some((old) => old.file === file);
  return present.project
    .faults()
    .filter(({ file }) => isNew(file))
    .map(gapOfFault);
}

function justBroke(id: NodeId, { present, baseline }: Comparison): boolean {
  const { status, gap } = present.digest(id);
  return status === 'unread' && gap !== undefined && baseline.digest(id).status !== 'unread';
}
