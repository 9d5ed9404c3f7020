import { append } from '../../../shared/src/grouped';
import type { Host } from '../project/host';
import type { NodeId } from '../project/node';
import type { Project } from '../project/project';

/** Who reads whom, as the first pass of each node says. */
export class Graph {
  private readonly readers: (key: undefined) => ReadonlyMap<NodeId, readonly NodeId[]>;
  private readonly reachesCycle: (id: NodeId) => boolean;

  constructor(
    private readonly project: Project,
    host: Host,
  ) {
    this.readers = host.memo(() => {
      const readers = new Map<NodeId, NodeId[]>();
      for (const { id } of project.nodes())
        for (const parent of project.parents(id)) append(readers, parent, id);
      return readers;
    });
    this.reachesCycle = host.memo(
      (id: NodeId) => project.parents(id).map(this.reachesCycle).includes(true),
      { reentered: () => true },
    );
  }

  /** Asking reads the whole project. */
  children(id: NodeId): readonly NodeId[] {
    return this.readers(undefined).get(id) ?? [];
  }

  /** Nearest first. */
  descendants(id: NodeId): NodeId[] {
    const found = new Set(this.children(id));
    for (const each of found) for (const child of this.children(each)) found.add(child);
    found.delete(id);
    return [...found];
  }

  /** The shortest chain of refs that leads from a node back to it, the node first. */
  cycleThrough(id: NodeId): NodeId[] | undefined {
    if (!this.reachesCycle(id)) return undefined;
    const paths = new Map([[id, [id]]]);
    for (const [each, path] of paths) {
      for (const parent of this.project.parents(each)) {
        if (parent === id) return path;
        if (!paths.has(parent)) paths.set(parent, [...path, parent]);
      }
    }
    return undefined;
  }

  /** A node's ancestors that are not `done`, parents first, and then the node. */
  *parentsFirst(id: NodeId, done: (id: NodeId) => boolean): Generator<NodeId> {
    if (done(id)) return;
    const seen = new Set([id]);
    const stack = [{ id, left: [...this.project.parents(id)] }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const parent = top.left.pop();
      if (parent === undefined) {
        stack.pop();
        yield top.id;
      } else if (!seen.has(parent) && !done(parent)) {
        seen.add(parent);
        stack.push({ id: parent, left: [...this.project.parents(parent)] });
      }
    }
  }
}

/** The nodes themselves, then all that they rest on, nearest first. */
export function withAncestors(project: Project, ids: Iterable<NodeId>): Set<NodeId> {
  const reached = new Set(ids);
  for (const id of reached) for (const parent of project.parents(id)) reached.add(parent);
  return reached;
}
