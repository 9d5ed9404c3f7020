import type { Node, NodeId } from '../project/node';
import type { Comparison, ModelChange } from './comparison';
import { gapOfFault, type CoverageGap } from './coverage';

/**
 * A project's contract changes, from one save to the next. A file that is saved half typed raises
 * nothing new and undoes nothing: what was known before stays.
 */
export class ChangeTracker {
  gaps: readonly CoverageGap[] = [];
  private readonly byNode = new Map<NodeId, readonly ModelChange[]>();

  changes(): ModelChange[] {
    return [...this.byNode.values()].flat();
  }

  /** The nodes that have changes. */
  nodes(): NodeId[] {
    return [...this.byNode.keys()];
  }

  /**
   * Compares a node a step, and tells `compared` of each whose changes are known afresh. With no
   * comparison, nothing differs.
   */
  *update(
    comparison: Comparison | undefined,
    wanted: (node: Node) => boolean,
    compared?: (id: NodeId, changes: readonly ModelChange[]) => void,
  ): Generator<void> {
    if (!comparison) {
      this.byNode.clear();
      this.gaps = [];
      return;
    }
    const { present, baseline } = comparison;
    yield;
    // A broken YAML or macro file takes facts from any model, and none of that is meant.
    const broken = present.project
      .faults()
      .filter(({ file }) => !baseline.project.faults().some((old) => old.file === file));
    if (broken.length > 0) {
      this.gaps = broken.map(gapOfFault);
      return;
    }
    yield;
    const suspects = comparison.suspects();
    const gaps = new Map<string, CoverageGap>();
    const inDoubt = new Set<NodeId>();
    for (const id of suspects) {
      yield* comparison.prepare(id);
      const node = present.project.node(id);
      const unread = node && present.digest(id).status === 'unread' && present.digest(id).gap;
      const parents = node ? present.project.parents(id) : [];
      const broke = unread && baseline.digest(id).status !== 'unread';
      if (broke || parents.some((parent) => inDoubt.has(parent))) inDoubt.add(id);
      if (node && !wanted(node)) continue;
      const found = comparison.all([id]);
      for (const gap of found.gaps) gaps.set(`${gap.file} ${gap.reason}`, gap);
      if (found.changes.length > 0 || !inDoubt.has(id)) {
        if (found.changes.length > 0) this.byNode.set(id, found.changes);
        else this.byNode.delete(id);
        compared?.(id, found.changes);
      }
      yield;
    }
    const suspected = new Set(suspects);
    for (const id of this.byNode.keys()) if (!suspected.has(id)) this.byNode.delete(id);
    this.gaps = [...gaps.values()];
  }
}
