import { append } from '../../../shared/src/grouped';
import type { Node, NodeId, YamlPath } from './node';
import type { Reference } from './rendering';

/** A node that files or a manifest declare, before it is known whether it is enabled. */
export interface Draft {
  readonly node: Node;
  /**
   * Where YAML describes it, the most general first: a model and then its version, or a source and
   * then its table.
   */
  readonly entries: readonly YamlPath[];
  /** For a source: the same two, in the project that overrides it. */
  readonly overrides?: readonly YamlPath[];
  readonly latestVersion?: string;
  /** It comes from the manifest, and has no files. */
  readonly stored?: boolean;
}

/** Drafts by what they are looked up by. One id has several when files share a name. */
export interface DraftIndex {
  readonly byId: ReadonlyMap<NodeId, readonly Draft[]>;
  readonly byName: ReadonlyMap<string, readonly NodeId[]>;
  readonly byFile: ReadonlyMap<string, readonly NodeId[]>;
  readonly byProperties: ReadonlyMap<string, readonly NodeId[]>;
}

export function indexDrafts(drafts: readonly Draft[]): DraftIndex {
  const byId = new Map<NodeId, Draft[]>();
  const byName = new Map<string, NodeId[]>();
  const byFile = new Map<string, NodeId[]>();
  const byProperties = new Map<string, NodeId[]>();
  const labelOwners = new Map<string, string>();
  for (const draft of drafts) {
    const { node } = draft;
    // Nodes of one package that share a name cannot both be enabled, so they may share a label.
    const owner = node.kind === 'source' ? node.id : `${node.packageName} ${node.name}`;
    const labels = [node.label, `${node.packageName}.${node.label}`];
    const label = labels.find((it) => (labelOwners.get(it) ?? owner) === owner) ?? node.id;
    labelOwners.set(label, owner);
    append(byId, node.id, label === node.label ? draft : { ...draft, node: { ...node, label } });
    append(byName, lookupName(node), node.id);
    append(byFile, node.file, node.id);
    for (const { file } of [...draft.entries, ...(draft.overrides ?? [])]) {
      append(byProperties, file, node.id);
    }
  }
  return { byId, byName, byFile, byProperties };
}

/** The key of `byName`, for a node or for a reference to one. */
export function lookupName(named: Node | Reference): string {
  const sourceName = 'sourceName' in named ? named.sourceName : undefined;
  return sourceName === undefined ? named.name : `${sourceName}/${named.name}`;
}
