import type { NodeId } from '../project/node';
import type { Digest } from './digest';
import type { ReadModel } from './model';

/** The few plans that outlive their model's analysis. */
export class KeptPlans {
  /** That of the model that was analysed last. */
  latest: Kept | undefined;
  /** The one that was used last is at the end. */
  private readonly recent = new Map<NodeId, Kept>();
  /** It stays, however many of its ancestors a hover follows a column through. */
  private lastOpened: NodeId | undefined;

  find(id: NodeId, digest: Digest): ReadModel | undefined {
    const kept = this.recent.get(id);
    if (kept?.digest !== digest)
      return this.latest?.digest === digest ? this.latest.model : undefined;
    this.keep(kept, false);
    return kept.model;
  }

  keep(kept: Kept, isOpen: boolean): void {
    if (isOpen) this.lastOpened = kept.id;
    this.recent.delete(kept.id);
    this.recent.set(kept.id, kept);
    for (const id of this.recent.keys())
      if (this.recent.size > KEPT_MODELS && id !== this.lastOpened) this.recent.delete(id);
  }
}

interface Kept {
  readonly id: NodeId;
  readonly digest: Digest;
  readonly model: ReadModel;
}

/** About as many models as someone moves between. */
const KEPT_MODELS = 6;
