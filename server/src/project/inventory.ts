import { append } from '../../../shared/src/grouped';
import { splitBlocks } from '../jinja/blocks';
import type { Draft } from './draft';
import type { Files, ResourceFile } from './files';
import type { Host } from './host';
import type { Fault, Node } from './node';
import { outlineOf, type Outline, type Patch, type SourceOutline } from './outline';
import type { Package, Packages } from './packages';
import { BY_VALUE, paired } from './steps';
import type { Variables } from './variables';
import type { YamlReader } from './yaml-data';

/** Lists the nodes that files declare. It reads no model's SQL and no seed. */
export interface Inventory {
  drafts(): Draft[];
  /** Snapshot files whose blocks cannot be told apart. */
  faults(): Fault[];
}

interface Described {
  readonly owner: Package;
  readonly file: ResourceFile;
  readonly outline: Outline;
}

export function createInventory(
  host: Host,
  packages: Packages,
  files: Files,
  yaml: YamlReader,
  variables: Variables,
): Inventory {
  const outline = paired(
    host,
    (packageName, file) => outlineOf(file, yaml(file).data, variables.inProperties(packageName)),
    BY_VALUE,
  );
  const snapshotBlocks = host.memo((file: string) => {
    const read = host.read(file);
    const { blocks, errors } = splitBlocks(read?.text ?? '', file, ['snapshot']);
    const faults: Fault[] = errors.map(({ message, span }) => ({ file, span, message }));
    if (read?.fault !== undefined) faults.push({ file, message: read.fault });
    return { names: blocks.map(({ name }) => name), faults };
  });
  const snapshotNames = host.memo((file: string) => snapshotBlocks(file).names, BY_VALUE);

  function nodesOfFiles(owner: Package): Node[] {
    return [
      ...files(owner.name, 'models').map((file) =>
        nodeOf('model', file.stem, owner, file, file.extension === 'py' ? 'python' : 'sql'),
      ),
      ...files(owner.name, 'snapshots').flatMap((file) =>
        snapshotNames(file.file).map((name) =>
          nodeOf(
            'snapshot',
            name,
            owner,
            { ...file, folders: [...file.folders, file.stem] },
            'sql',
          ),
        ),
      ),
      ...files(owner.name, 'seeds').map((file) => nodeOf('seed', file.stem, owner, file, 'csv')),
    ];
  }

  return {
    drafts() {
      const described = packages.all().flatMap((owner) =>
        files(owner.name, 'properties').map((file) => ({
          owner,
          file,
          outline: outline(owner.name, file.file),
        })),
      );
      const nodes = [...packages.all().flatMap(nodesOfFiles), ...described.flatMap(yamlSnapshots)];
      const rank = new Map(packages.all().map(({ name }, index) => [name, index]));
      const rankOf = ({ node }: Draft) => rank.get(node.packageName) ?? 0;
      return [...patched(nodes, described), ...sources(described)].sort(
        (one, other) => rankOf(one) - rankOf(other),
      );
    },
    faults: () =>
      packages
        .all()
        .filter(({ own }) => own)
        .flatMap(({ name }) => files(name, 'snapshots'))
        .flatMap(({ file }) => snapshotBlocks(file).faults),
  };
}

function nodeOf(
  kind: Node['kind'],
  name: string,
  owner: Package,
  { file, folders }: ResourceFile,
  language: Node['language'],
): Node {
  return {
    id: `${kind}.${owner.name}.${name}`,
    kind,
    name,
    label: name,
    packageName: owner.name,
    fqn: [owner.name].concat(folders, name),
    file,
    language,
    own: owner.own,
  };
}

function yamlSnapshots({ owner, file, outline }: Described): Node[] {
  return outline.patches
    .filter(({ isDefinition }) => isDefinition)
    .map(({ name }) => nodeOf('snapshot', name, owner, file, 'yaml'));
}

/** Joins each YAML entry to the nodes that it describes, and turns files into versions. */
function patched(nodes: readonly Node[], described: readonly Described[]): Draft[] {
  const byName = new Map<string, Node[]>();
  for (const node of nodes) append(byName, `${node.kind} ${node.name}`, node);
  const drafts = new Map<Node, Draft>();

  function claim(patch: Patch, fileName: string, isHere: (node: Node) => boolean): Node[] {
    const named = byName.get(`${patch.kind} ${fileName}`) ?? [];
    return named.filter((node) => isHere(node) && !drafts.has(node));
  }

  function apply(patch: Patch, isHere: (node: Node) => boolean): boolean {
    const before = drafts.size;
    if (patch.versions.length === 0) {
      for (const node of claim(patch, patch.name, isHere)) {
        drafts.set(node, { node, entries: [patch.at] });
      }
    }
    for (const { version, definedIn, at } of patch.versions) {
      const { name, latestVersion } = patch;
      const stated = claim(patch, definedIn ?? `${name}_v${version}`, isHere);
      const isPlain = stated.length === 0 && version === latestVersion;
      for (const node of isPlain ? claim(patch, name, isHere) : stated) {
        const entries = [patch.at, at];
        drafts.set(node, { node: versionOf(node, name, version), entries, latestVersion });
      }
    }
    return drafts.size > before;
  }

  // An entry that matches nothing in its own package may describe another package's node.
  const strays: Patch[] = [];
  for (const { owner, outline } of described) {
    for (const patch of outline.patches) {
      if (!apply(patch, (node) => node.packageName === owner.name)) strays.push(patch);
    }
  }
  for (const patch of strays) apply(patch, () => true);
  return nodes.map((node) => drafts.get(node) ?? { node, entries: [] });
}

function versionOf(node: Node, name: string, version: string): Node {
  return {
    ...node,
    id: `model.${node.packageName}.${name}.v${version}`,
    name,
    label: `${name}.v${version}`,
    version,
    fqn: [...node.fqn.slice(0, -1), name, `v${version}`],
  };
}

function sources(described: readonly Described[]): Draft[] {
  const overrides = new Map<string, SourceOutline>();
  for (const source of described.flatMap(({ outline }) => outline.sources).reverse()) {
    if (source.overrides !== undefined) overrides.set(`${source.overrides}.${source.name}`, source);
  }
  return described.flatMap(({ owner, file, outline }) =>
    outline.sources
      .filter((source) => source.overrides === undefined)
      .flatMap((source) => {
        const override = overrides.get(`${owner.name}.${source.name}`);
        return source.tables.map((table): Draft => {
          const label = `${source.name}.${table.name}`;
          const amended = override?.tables.find(({ name }) => name === table.name);
          return {
            // Written out, since a spread would give each of thousands a shape of its own.
            node: {
              id: `source.${owner.name}.${label}`,
              kind: 'source',
              name: table.name,
              label,
              packageName: owner.name,
              fqn: [owner.name].concat(file.folders, source.name, table.name),
              file: file.file,
              language: 'yaml',
              own: owner.own,
              sourceName: source.name,
            },
            entries: [source.at, table.at],
            overrides: override && (amended ? [override.at, amended.at] : [override.at]),
          };
        });
      }),
  );
}
