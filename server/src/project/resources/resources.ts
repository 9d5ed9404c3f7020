import { append } from '../../../../shared/src/grouped';
import type { Host } from '../host';
import type { NodeId } from '../node';
import type { Parts } from '../parts';
import { BY_VALUE, KEY_SEPARATOR, paired, single } from '../steps';
import { declaredFamily } from './declared';
import type { Family, Found } from './family';
import { genericTestFamily } from './generic-tests';
import { createMacros } from './macros';
import { nodeFamily } from './nodes';
import { createReading, type Reading } from './reading';
import { recordedFamily } from './recorded';
import type { ResourceKind, Resources } from './resource';
import { sqlFileFamily } from './sql-files';

/** Makes no step until it is first asked something. */
export function lazyResources(host: Host, parts: Parts): Resources {
  let made: Resources | undefined;
  const resources = () => (made ??= createResources(host, parts));
  return {
    ids: (kind) => resources().ids(kind),
    get: (id) => resources().get(id),
    inFile: (file) => resources().inFile(file),
    readers: (id) => resources().readers(id),
    attachedTests: (id) => resources().attachedTests(id),
    code: (id) => resources().code(id),
    mention: (id, dependency) => resources().mention(id, dependency),
    configAt: (id, key) => resources().configAt(id, key),
    hookMacros: () => resources().hookMacros(),
    prepare: () => resources().prepare(),
  };
}

/** The kinds that can depend on a node. */
const READING_KINDS: readonly ResourceKind[] = [
  'model',
  'snapshot',
  'analysis',
  'test',
  'exposure',
  'unit_test',
  'semantic_model',
];

function createResources(host: Host, parts: Parts): Resources {
  const reading = createReading(host, parts);
  const recorded = recordedFamily(reading);
  const families = parts.fromManifest ? [recorded] : familiesInFiles(reading);
  const familiesOf = (kind: string) =>
    families.filter(({ kinds }) => kinds.some((each) => each === kind));

  function find(id: NodeId): Found | undefined {
    for (const family of familiesOf(id.slice(0, id.indexOf('.')))) {
      const found = family.find(id);
      if (found) return found;
    }
    // A node of a package that is not installed may be borrowed from the manifest.
    return parts.registry.draft(id)?.stored ? recorded.find(id) : undefined;
  }

  const ids = host.memo(
    (kind: ResourceKind) => [...new Set(familiesOf(kind).flatMap((family) => family.ids(kind)))],
    BY_VALUE,
  );
  const parents = host.memo((id: NodeId) => {
    const found = find(id);
    return found?.parents?.() ?? found?.resource().dependsOn.nodes ?? [];
  }, BY_VALUE);
  const everyReader = single(host, () => {
    const readers = new Map<NodeId, NodeId[]>();
    for (const id of READING_KINDS.flatMap((kind) => ids(kind))) {
      for (const parent of parents(id)) append(readers, parent, id);
    }
    return readers;
  });
  const mention = host.memo((key: string) => {
    const [id = '', dependency = ''] = key.split(KEY_SEPARATOR);
    return find(id)?.mention?.(dependency);
  }, BY_VALUE);
  const configAt = paired(host, (key, id) => find(id)?.configAt?.(key), BY_VALUE);

  return {
    ids,
    get: host.memo((id: NodeId) => find(id)?.resource(), BY_VALUE),
    inFile: host.memo(
      (file: string) => [...new Set(families.flatMap((family) => family.inFile(file)))],
      BY_VALUE,
    ),
    readers: host.memo((id: NodeId) => everyReader().get(id) ?? [], BY_VALUE),
    attachedTests: host.memo(
      (id: NodeId) => families.flatMap((family) => family.attached?.(id) ?? []),
      BY_VALUE,
    ),
    code: host.memo((id: NodeId) => find(id)?.code?.(), BY_VALUE),
    mention: (id, dependency) => mention(id + KEY_SEPARATOR + dependency),
    configAt: (id, key) => configAt(key, id),
    hookMacros: single(
      host,
      () => [...new Set(families.flatMap((family) => family.calledByHooks?.() ?? []))],
      BY_VALUE,
    ),
    *prepare() {
      for (const family of families) yield* family.prepare();
      for (const kind of READING_KINDS) {
        for (const id of ids(kind)) {
          parents(id);
          yield;
        }
      }
      everyReader();
    },
  };
}

function familiesInFiles(reading: Reading): Family[] {
  const macros = createMacros(reading);
  return [
    nodeFamily(reading),
    sqlFileFamily(reading, 'test'),
    sqlFileFamily(reading, 'analysis'),
    genericTestFamily(reading, macros),
    macros,
    declaredFamily(reading, 'exposure'),
    declaredFamily(reading, 'unit_test'),
    declaredFamily(reading, 'semantic_model'),
  ];
}
