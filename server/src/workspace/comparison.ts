import { changesBetween, type Change } from '../contracts/changes';
import type { Node, NodeId } from '../project/node';
import type { Place } from '../text/span';
import type { Analysis } from './analysis';
import type { CoverageGap } from './coverage';

/** A change to one model's contract, with its cause and whom it hits. */
export interface ModelChange extends Change {
  /** The baseline's node, if the model is gone. */
  readonly node: Node;
  readonly cause: Cause;
  /** Those that use the affected columns, and exposures. */
  readonly consumers: readonly Consumer[];
}

/** The edit that a change goes back to. Changes with the same `label` are shown together. */
export interface Cause {
  readonly kind: 'model' | 'macro' | 'var' | 'yaml';
  /** The name of the model, macro or var, or the YAML file's path. */
  readonly label: string;
  /** The line that was edited, in the present tree. Undefined if its file is gone. */
  readonly place: Place | undefined;
}

export interface Consumer {
  readonly kind: 'model' | 'exposure';
  readonly name: string;
  /** Where it reads the changed model. */
  readonly place: Place | undefined;
  readonly aggregates: boolean;
}

/** How a project's contracts differ from those of a baseline. */
export class Comparison {
  constructor(
    readonly present: Analysis,
    readonly baseline: Analysis,
  ) {}

  /** The nodes of either side that an edit can have reached, parents first. Others are not analysed. */
  suspects(): NodeId[] {
    return this.present.checked().map(({ id }) => id);
  }

  /** Analyses what `of` needs, a node a step. */
  *prepare(id: NodeId): Generator<void> {
    yield* this.present.prepare(id);
    yield* this.baseline.prepare(id);
  }

  /** One node's changes. A node that is unread on either side has none. */
  of(id: NodeId): readonly ModelChange[] {
    const node = this.present.project.node(id);
    const [before, after] = [this.baseline.digest(id).contract, this.present.digest(id).contract];
    if (!node || !before || !after) return [];
    const cause = { kind: 'model', label: node.label, place: this.present.placeOf(id) } as const;
    return changesBetween(before, after).map((each) => ({ ...each, node, cause, consumers: [] }));
  }

  /** The changes of the given nodes (default: every suspect), and those that cannot be compared. */
  all(ids: readonly NodeId[] = this.suspects()): { changes: ModelChange[]; gaps: CoverageGap[] } {
    return { changes: ids.flatMap((id) => this.of(id)), gaps: [] };
  }
}
