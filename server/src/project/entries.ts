import type { Artifacts } from './artifacts';
import { asMap, dig } from './data';
import type { Draft } from './draft';
import type { Host } from './host';
import type { DataMap, NodeId, YamlPath } from './node';
import { BY_VALUE } from './steps';
import type { YamlReader } from './yaml-data';

/** A mapping in YAML that describes a node, not yet rendered. */
export interface Entry {
  readonly data: DataMap;
  readonly at: YamlPath;
  /** A source's entry covers all of its tables, and a version's entry amends its model's. */
  readonly role: 'node' | 'source' | 'version';
}

/** A node's entries, the weakest first. Editing another node's entry leaves them the same. */
export type Entries = (id: NodeId) => readonly Entry[];

export function createEntries(
  host: Host,
  yaml: YamlReader,
  artifacts: Artifacts,
  draftOf: (id: NodeId) => Draft | undefined,
): Entries {
  function entryAt(at: YamlPath, role: Entry['role']): Entry {
    const data = asMap(dig(yaml(at.file).data, ...at.path));
    return { data: { ...data, tables: undefined, versions: undefined }, at, role };
  }

  return host.memo((id: NodeId): Entry[] => {
    const draft = draftOf(id);
    if (!draft) return [];
    if (draft.stored) {
      const data = artifacts.stored(id)?.entry ?? {};
      return draft.entries.map((at) => ({ data, at, role: 'node' }));
    }
    if (draft.node.kind !== 'source') {
      return draft.entries.map((at, place) => entryAt(at, place === 0 ? 'node' : 'version'));
    }
    return draft.entries.flatMap((at, place) => {
      const role = place === 0 ? 'source' : 'node';
      const override = draft.overrides?.[place];
      return override ? overridden(entryAt(at, role), entryAt(override, role)) : entryAt(at, role);
    });
  }, BY_VALUE);
}

/** Each key of an override replaces the original's whole value. */
function overridden(original: Entry, override: Entry): Entry[] {
  const hasTests = (override.data.tests ?? override.data.data_tests) !== undefined;
  const kept = Object.entries(original.data).filter(
    ([key]) => override.data[key] === undefined && !(hasTests && key.endsWith('tests')),
  );
  return [{ ...original, data: Object.fromEntries(kept) }, override];
}
