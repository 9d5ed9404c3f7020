import { posix } from 'node:path';
import type { FileText, FolderEntry } from '../../project/host';
import { layoutOf, projectFile } from '../../project/layout';
import { childPath, isWithin, relativePath, resolvePath } from '../../project/paths';
import { SETTINGS_FILE } from '../../project/settings';
import { readYaml } from '../../project/yaml-data';
import type { Analysis } from '../analysis';
import type { Files } from '../files/disk';
import { earlierSettings } from './earlier-settings';

/**
 * Shows an earlier state of a project, kept at `from`, as if it stood where the present one does.
 * Whatever is not the project's code comes from the present, so that it is never a change:
 * settings, stored facts, profiles, dbt's artifacts, and packages that the earlier state lacks.
 */
export function earlierFiles(present: Analysis, earlier: Files, from: string): Files {
  const { host, options } = present;
  const { root } = present.project;
  const { install, target } = layoutOf(root, readYaml(projectFile(root), host).data, (it) => it);
  const beside = (path: string) => resolvePath(from, relativePath(root, path));
  // A local package that is named by an absolute path does not move with the project.
  const unmoved = (from === root ? [] : present.project.folders()).filter(
    (folder) => !isWithin(root, folder) && earlier.list(beside(folder)).length === 0,
  );
  const moved = (path: string) =>
    from === root || unmoved.some((folder) => isWithin(folder, path)) ? path : beside(path);
  const shared = [
    childPath(root, SETTINGS_FILE),
    childPath(root, '.grainline'),
    childPath(target, 'manifest.json'),
    childPath(target, 'catalog.json'),
    ...(options.profilesFolder ? [childPath(options.profilesFolder, 'profiles.yml')] : []),
    ...(earlier.list(moved(install)).some(({ kind }) => kind === 'folder') ? [] : [install]),
  ];
  const isShared = (path: string) => shared.some((each) => isWithin(each, path));
  const text = (file: string, now: FileText | undefined, read: Files['read']) => {
    if (isShared(file) || (now && posix.basename(file) === 'profiles.yml')) return now;
    const before = read(moved(file));
    // A project that did not exist yet is one with no models.
    return before ? withLineEndsOf(now, before) : file === projectFile(root) ? now : undefined;
  };
  return {
    read: (file) => text(file, host.saved(file), (path) => earlier.read(path)),
    readStart: (file) => text(file, host.readStart(file), (path) => earlier.readStart(path)),
    list(folder) {
      if (isShared(folder)) return host.list(folder);
      const isOurs = ({ name }: FolderEntry) => isShared(childPath(folder, name));
      const entries = earlier.list(moved(folder)).filter((entry) => !isOurs(entry));
      return [...entries, ...host.list(folder).filter(isOurs)].sort((a, b) =>
        a.name < b.name ? -1 : 1,
      );
    },
  };
}

/** As `earlierFiles`, but with the domain types and keys that `grainline.yml` declared then. */
export function earlierMeaning(present: Analysis, earlier: Files, from: string): Files {
  const files = earlierFiles(present, earlier, from);
  const file = childPath(present.project.root, SETTINGS_FILE);
  const then = earlier.read(childPath(from, SETTINGS_FILE));
  const read = (path: string) =>
    path === file ? earlierSettings(then, files.read(file)) : files.read(path);
  const list = (folder: string): readonly FolderEntry[] =>
    folder === present.project.root && then && !present.host.saved(file)
      ? [...files.list(folder), { name: SETTINGS_FILE, kind: 'file' }]
      : files.list(folder);
  return { ...files, read, list };
}

/** Git may convert line ends as it checks a file out, which is no edit. */
function withLineEndsOf(now: FileText | undefined, before: FileText): FileText {
  if (now?.text === undefined || before.text === undefined) return before;
  if (now.text === before.text) return now;
  const plain = before.text.replaceAll('\r\n', '\n');
  if (plain === now.text.replaceAll('\r\n', '\n')) return now;
  return { text: now.text.includes('\r\n') ? plain.replaceAll('\n', '\r\n') : plain };
}
