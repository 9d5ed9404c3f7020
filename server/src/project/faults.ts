import { posix } from 'node:path';
import { asList } from './data';
import { PROJECT_FILE, projectFile } from './layout';
import type { Fault } from './node';
import { settingsNames } from './node-settings';
import type { Parts } from './parts';
import { relativePath } from './paths';
import type { Project } from './project';
import type { Complaint } from './settings';
import { checkNames } from './settings-check';
import { faultAt } from './yaml-positions';

const PATH_LISTS = ['model-paths', 'seed-paths', 'snapshot-paths', 'macro-paths'];

export function fatalFaultOf(parts: Parts): Fault | undefined {
  if (parts.fromManifest) return parts.artifacts.fault() ?? parts.detection().fault;
  const file = projectFile(parts.root);
  const { exists, fault } = parts.yaml(file);
  if (!exists) return { file, message: `There is no ${PROJECT_FILE} in this folder.` };
  if (fault) return fault;
  if (parts.name() !== '') return pathsFault(parts, file) ?? parts.detection().fault;
  const place = parts.positions.locate({ file, path: ['name'] });
  return faultAt(place, file, 'The project has no name.');
}

/** Read as it stands, such a setting would give a project with files missing and no word why. */
function pathsFault({ yaml, positions }: Parts, file: string): Fault | undefined {
  const { data } = yaml(file);
  const key = PATH_LISTS.find((each) =>
    asList(data[each]).some((path) => typeof path !== 'string'),
  );
  if (key === undefined) return undefined;
  const place = positions.locate({ file, path: [key] });
  return faultAt(place, file, `${key} must be a list of folders, such as ["a", "b"].`);
}

export function faultsOf(parts: Parts): Fault[] {
  if (parts.fromManifest) return [];
  const { packages, registry, positions } = parts;
  const own = packages.all().filter((each) => each.own);
  const yamlFiles = [
    ...packages.files(),
    ...own.flatMap(({ name }) => parts.files(name, 'properties').map(({ file }) => file)),
  ];
  return [
    ...[...new Set(yamlFiles)].flatMap((file) => parts.yaml(file).fault ?? []),
    ...packages
      .missing()
      .map(({ at, path }) =>
        faultAt(positions.locate(at), at.file, `There is no ${PROJECT_FILE} in "${path}".`),
      ),
    ...packages
      .all()
      .flatMap(({ name }) => parts.files(name, 'lockedFolders'))
      .map(({ file }) => ({ file, message: 'The folder cannot be read: permission is denied.' })),
    ...parts.inventory.faults(),
    ...registry.duplicates().flatMap(({ node, winner }) => {
      const other = relativePath(parts.root, winner.file);
      const message = `The ${node.kind} "${node.label}" is also defined in ${other}, which is used.`;
      return node.own ? [{ file: node.file, message }] : [];
    }),
    ...registry.nodes().flatMap((node) => (node.own ? parts.described.seedFaults(node) : [])),
    ...parts.renderer().faults(),
  ];
}

export function settingsFaultsOf(
  parts: Parts,
  project: Pick<Project, 'exposures' | 'name' | 'nodes' | 'resources' | 'select'>,
): Fault[] {
  const { settingsFile, registry, positions } = parts;
  const broken = parts.yaml(settingsFile).fault;
  if (broken) return [broken];
  const { value, complaints } = parts.checkedSettings();
  // A model that other vars or another target would enable is no mistake.
  const names = new Set(registry.everyDeclared().flatMap(settingsNames));
  const found = value
    ? checkNames(settingsFile, value, project, names, ({ id }) => parts.stated(id))
    : complaints;

  function located({ at, part, message }: Complaint): Fault {
    if (!/^\.ya?ml$/.test(posix.extname(at.file))) return { file: at.file, message };
    return faultAt(
      part === 'key' ? positions.locateKey(at) : positions.locate(at),
      at.file,
      message,
    );
  }

  // Nodes that share an entry or inherit one `meta` repeat its complaints.
  return [...new Map(found.map((it) => [JSON.stringify(it), it])).values()].map(located);
}
