import { append } from '../../../shared/src/grouped';
import type { Artifacts } from './artifacts';
import type { MacroPackage } from './context/scope';
import type { Draft } from './draft';
import type { Host } from './host';
import { DEFAULT_INSTALL_FOLDER } from './layout';
import type { Manifest, StoredNode } from './manifest';
import type { Exposure, Node } from './node';
import { resolvePath } from './paths';
import { single } from './steps';

/** A manifest's resources, placed where their files would be. */
export interface StoredProject {
  drafts(isWanted: (packageName: string) => boolean): Draft[];
  exposures(): Exposure[];
  fileOf(packageName: string, path: string): string;
  macroPackages(): MacroPackage[];
  /** A host whose files are the manifest's macros. */
  readonly macroHost: Host;
}

export function createStoredProject(
  root: string,
  host: Host,
  artifacts: Artifacts,
  rootName: () => string,
): StoredProject {
  function fileOf(packageName: string, path: string): string {
    const isRoot = packageName === rootName();
    const folder = isRoot ? root : resolvePath(root, `${DEFAULT_INSTALL_FOLDER}/${packageName}`);
    return resolvePath(folder, path);
  }

  function draftOf(stored: StoredNode): Draft {
    const { id, kind, name, label, sourceName, version, packageName, fqn, language } = stored;
    const node: Node = {
      ...{ id, kind, name, label, sourceName, version, packageName, fqn, language },
      file: fileOf(packageName, stored.path),
      own: packageName === rootName(),
    };
    const file = fileOf(packageName, stored.propertiesPath ?? stored.path);
    const entries = [{ file, path: ['manifest', id] }];
    return { node, entries, latestVersion: stored.latestVersion, stored: true };
  }

  const macros = single(host, () => {
    const texts = new Map<string, string[]>();
    const files = new Map<string, string[]>([[rootName(), []]]);
    const manifest = artifacts.manifest();
    for (const { packageName, path, text } of manifest?.macros ?? []) {
      if (manifest && isBuiltIn(packageName, manifest)) continue;
      const file = fileOf(packageName, path);
      if (!texts.has(file)) append(files, packageName, file);
      append(texts, file, text);
    }
    return { texts, files };
  });

  function read(file: string) {
    const blocks = macros().texts.get(file);
    return blocks && { text: blocks.join('\n') };
  }

  return {
    fileOf,
    drafts: (isWanted) =>
      [...(artifacts.manifest()?.nodes.values() ?? [])]
        .filter(({ packageName }) => isWanted(packageName))
        .map(draftOf)
        .sort((one, other) => Number(other.node.own) - Number(one.node.own)),
    exposures: () =>
      (artifacts.manifest()?.exposures ?? []).map(({ name, packageName, path, dependsOn }) => ({
        name,
        dependsOn: dependsOn.filter((id) => artifacts.stored(id)),
        at: { file: fileOf(packageName, path), path: ['manifest', name] },
      })),
    macroPackages: () => [...macros().files].map(([name, macroFiles]) => ({ name, macroFiles })),
    macroHost: {
      read,
      readStart: read,
      list: () => [],
      memo: (compute, options) => host.memo(compute, options),
    },
  };
}

/** dbt's own macros, its adapter's, and those of the adapters that others are built on. */
function isBuiltIn(packageName: string, { adapter = '' }: Manifest): boolean {
  return ['dbt', `dbt_${adapter}`, 'dbt_postgres', 'dbt_spark'].includes(packageName);
}
