import { indexDrafts, lookupName, type Draft, type DraftIndex } from './draft';
import type { Host } from './host';
import type { Node, NodeId } from './node';
import type { Reference } from './rendering';
import { BY_VALUE, KEY_SEPARATOR, SAME_ITEMS, single } from './steps';

/** Says which declared nodes are enabled, and what a reference means. */
export interface Registry {
  /**
   * Enabled or not. Files that share an id are each asked about under a key of their own, until
   * one is found to be enabled and takes the id.
   */
  draft(id: NodeId): Draft | undefined;
  /** Enabled or not. It stays the same object while its fields are the same. */
  declared(id: NodeId): Node | undefined;
  node(id: NodeId): Node | undefined;
  /** Without the nodes that are borrowed from the manifest. */
  nodes(): readonly Node[];
  /** The same, of one kind. Asking for seeds or sources renders no model. */
  ofKind(kind: Node['kind']): readonly Node[];
  /** Enabled or not. */
  everyDeclared(): readonly Node[];
  nodesIn(file: string): readonly Node[];
  describedIn(file: string): readonly Node[];
  resolve(reference: Reference, fromPackage: string): NodeId | undefined;
  /** Enabled nodes that lost their id to another enabled one. */
  duplicates(): readonly { readonly node: Node; readonly winner: Node }[];
}

export interface RegistrySources {
  readonly rootName: () => string;
  readonly declared: () => readonly Draft[];
  /** Nodes of packages that are not installed. Asked only when a look-up finds nothing else. */
  readonly borrowed: () => readonly Draft[];
  readonly isEnabled: (id: NodeId) => boolean;
}

export function createRegistry(host: Host, sources: RegistrySources): Registry {
  const index = single(host, () => indexDrafts(sources.declared()));
  const borrowed = single(host, () => indexDrafts(sources.borrowed()));
  // Rendering a model to see whether it is enabled may come back to the same question.
  const isEnabled = host.memo(sources.isEnabled, { reentered: () => true });

  const candidates = host.memo(
    (id: NodeId) => index().byId.get(id) ?? borrowed().byId.get(id) ?? [],
    BY_VALUE,
  );
  const keyOf = (id: NodeId, place: number) => `${id}${KEY_SEPARATOR}${place}`;

  const draft = host.memo(
    (key: NodeId): Draft | undefined => {
      const [id = key, place] = key.split(KEY_SEPARATOR);
      const all = candidates(id);
      if (place !== undefined) {
        const one = all[Number(place)];
        return one && { ...one, node: { ...one.node, id: key } };
      }
      return all.length > 1 ? (all.find((_, at) => isEnabled(keyOf(id, at))) ?? all[0]) : all[0];
    },
    { ...BY_VALUE, reentered: (id) => candidates(id)[0] },
  );

  const declared = host.memo((id: NodeId) => draft(id)?.node, {
    ...BY_VALUE,
    reentered: (id) => candidates(id)[0]?.node,
  });

  function node(id: NodeId): Node | undefined {
    const found = declared(id);
    return found && isEnabled(id) ? found : undefined;
  }

  function lookUp(list: (key: string) => readonly NodeId[] | undefined) {
    const ids = host.memo((key: string) => [...new Set(list(key))], BY_VALUE);
    return (key: string) => ids(key).flatMap((id) => node(id) ?? []);
  }

  const byName = (from: () => DraftIndex) => lookUp((name) => from().byName.get(name));
  const [named, borrowedNamed] = [byName(index), byName(borrowed)];
  const inFile = lookUp((file) => index().byFile.get(file));
  const inProperties = lookUp((file) => index().byProperties.get(file));
  const all = lookUp(() => [...index().byId.keys()]);
  const ofKind = lookUp((kind) =>
    [...index().byId].flatMap(([id, drafts]) => (drafts[0]?.node.kind === kind ? id : [])),
  );
  const shared = single(
    host,
    () => [...index().byId].filter(([, drafts]) => drafts.length > 1).map(([id]) => id),
    BY_VALUE,
  );

  const latestVersion = host.memo((id: NodeId) => draft(id)?.latestVersion);

  function pick(nodes: readonly Node[], reference: Reference, fromPackage: string) {
    const matching = nodes.filter((each) => {
      if (reference.kind === 'source') return true;
      if ((reference.packageName ?? each.packageName) !== each.packageName) return false;
      return each.version === (reference.version ?? latestVersion(each.id));
    });
    // As in dbt, the root project's node hides a package's even from that package.
    const inPackage = (name: string) => matching.find((each) => each.packageName === name);
    return inPackage(sources.rootName()) ?? inPackage(fromPackage) ?? matching[0];
  }

  return {
    draft,
    declared,
    node,
    everyDeclared: () => [...index().byId.values()].flat().map((each) => each.node),
    nodes: single(host, () => all(''), { ...SAME_ITEMS, reentered: () => [] }),
    ofKind: host.memo(ofKind, { ...SAME_ITEMS, reentered: () => [] }),
    nodesIn: host.memo((file: string) => inFile(file).filter((it) => it.file === file), SAME_ITEMS),
    describedIn: host.memo(inProperties, SAME_ITEMS),
    resolve(reference, fromPackage) {
      const name = lookupName(reference);
      const found =
        pick(named(name), reference, fromPackage) ??
        pick(borrowedNamed(name), reference, fromPackage);
      return found?.id;
    },
    duplicates: () =>
      shared().flatMap((id) => {
        const [winner, ...others] = candidates(id).filter((_, at) => isEnabled(keyOf(id, at)));
        return winner ? others.map((other) => ({ node: other.node, winner: winner.node })) : [];
      }),
  };
}
