import type { Node, NodeId } from '../node';
import type { BranchName, FirstPass } from '../rendering';
import type { AdapterTraits } from './adapters';
import type { Library } from './library';
import type { Path } from './relation';
import type { RenderScope } from './scope';

/** What all the renders of a project share. */
export interface Shared {
  readonly scope: RenderScope;
  readonly library: Library;
  traits(): AdapterTraits;
  /** Where a node is built. */
  pathOf(id: NodeId): Path;
  /** The seed whose table a source names. */
  seedBehind(id: NodeId): NodeId | undefined;
  materializationOf(id: NodeId): string | undefined;
  firstPass(id: NodeId): FirstPass;
}

/** One run of one node's template, or of the macros that name it. */
export interface Run extends Shared {
  readonly node: Node;
  /**
   * Undefined while `execute` is false. Other nodes' configs come from such runs, so they must not
   * ask about any node but their own.
   */
  readonly branch: BranchName | undefined;
}

export function parentsOf(shared: Shared, node: Node): NodeId[] {
  if (node.kind === 'source' || node.kind === 'seed') return [];
  const { references } = shared.firstPass(node.id);
  const ids = references.flatMap((each) => shared.scope.resolve(each, node.packageName) ?? []);
  return [...new Set(ids)];
}
