import type { Parent } from '../../facts/facts';
import { sameData } from '../../project/data';
import type { NodeId } from '../../project/node';
import type { Project } from '../../project/project';
import type { FileHost } from '../files/disk-host';
import { declaredSummary, hasSql, readModel, type Parents, type ReadModel } from '../model';
import type { Observations } from './observed';

/**
 * Models as they would be read had nothing been counted. Contracts are drawn from these: a count
 * is no promise, and one that lapses on an edit must not look like a lost key.
 */
export class Uncounted {
  private readonly restsOnCount: (id: NodeId) => boolean;
  private readonly parent: Parents;

  constructor(
    private readonly project: Project,
    host: FileHost,
    private readonly observations: Observations,
    counted: Parents,
  ) {
    this.restsOnCount = host.memo(
      (id: NodeId) =>
        observations.inForce(id).length > 0 || project.parents(id).some(this.restsOnCount),
      { reentered: () => false },
    );
    this.parent = host.memo(
      (id: NodeId): Parent | undefined => {
        const [node, parent] = [project.node(id), counted(id)];
        if (!node || !parent || !this.restsOnCount(id)) return parent;
        return { ...parent, summary: this.model(id)?.summary ?? declaredSummary(node, project) };
      },
      { equal: sameData, reentered: () => undefined },
    );
  }

  /** Undefined if no count bears on it, or it cannot be read. */
  model(id: NodeId): ReadModel | undefined {
    const node = this.observations.any() && this.restsOnCount(id) && this.project.node(id);
    const model = node && hasSql(node) ? readModel(node, this.project, this.parent) : undefined;
    return model && 'summary' in model ? model : undefined;
  }
}
