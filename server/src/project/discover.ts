import type { FolderEntry, Host } from './host';
import { DEFAULT_INSTALL_FOLDER, layoutOf, PROJECT_FILE, projectFile, type Layout } from './layout';
import { ancestry, childPath, isWithin } from './paths';
import { earlyEvaluator } from './values';
import { readYaml } from './yaml-data';

/** Deeper than any real project sits, and a bound on folders that link to themselves. */
const MAX_DEPTH = 10;
/** A folder with more entries, such as a temporary folder, is no repository's top. */
const MAX_NEIGHBOURS = 100;
const INSTALL_FOLDERS = [DEFAULT_INSTALL_FOLDER, 'dbt_modules', 'dbt_internal_packages'];
const SKIPPED = new Set([
  ...INSTALL_FOLDERS,
  'target',
  'node_modules',
  'site-packages',
  '__pycache__',
]);
const VIRTUALENV_MARKS = new Set(['pyvenv.cfg', 'conda-meta']);

/** The roots of the projects in or under some folders, sorted. Installed packages are not projects. */
export function findProjects(folders: readonly string[], host: Host): string[] {
  const found = new Map<string, Layout>();

  function search(folder: string, depth: number, closed: readonly string[]): void {
    const entries = host.list(folder);
    const layout = holdsProject(entries) ? layoutAt(folder, host) : undefined;
    if (layout) found.set(folder, layout);
    else if (depth > 0 && isVirtualenv(entries)) return;
    if (depth === MAX_DEPTH) return;
    const skipped = layout ? [...closed, layout.install, layout.target, ...layout.models] : closed;
    for (const entry of entries.filter(isWorthSearching)) {
      const child = childPath(folder, entry.name);
      if (!skipped.includes(child)) search(child, depth + 1, skipped);
    }
  }

  for (const folder of folders) search(folder, 0, []);
  const layouts = [...found.values()];
  return [...found.keys()]
    .filter((root) => !isInDefaultInstall(root) && !layouts.some((each) => installs(each, root)))
    .sort();
}

/** The project that a file or folder belongs to. For an installed package, the one that installed it. */
export function projectAround(path: string, host: Host): string | undefined {
  const roots = ancestry(path).filter((folder) => host.read(projectFile(folder)) !== undefined);
  const outermostFirst = roots.toReversed();
  for (const root of outermostFirst) {
    const installer = [...outermostFirst, ...neighbours(root, host)].find((other) =>
      installs(layoutAt(other, host), root),
    );
    if (installer !== undefined) return installer;
  }
  return roots.find((root) => !isInDefaultInstall(root));
}

export function isWorthSearching({ kind, name }: FolderEntry): boolean {
  return kind === 'folder' && !name.startsWith('.') && !SKIPPED.has(name);
}

export function isVirtualenv(entries: readonly FolderEntry[]): boolean {
  return entries.some(({ name }) => VIRTUALENV_MARKS.has(name));
}

/** The projects beside the folder that holds this one, which may install their packages there. */
function neighbours(root: string, host: Host): string[] {
  const above = ancestry(root)[2];
  const entries = above === undefined ? [] : host.list(above);
  if (above === undefined || entries.length > MAX_NEIGHBOURS) return [];
  return entries
    .filter(isWorthSearching)
    .map(({ name }) => childPath(above, name))
    .filter((folder) => host.read(projectFile(folder)) !== undefined);
}

function holdsProject(entries: readonly FolderEntry[]): boolean {
  return entries.some(({ kind, name }) => kind === 'file' && name === PROJECT_FILE);
}

function layoutAt(root: string, host: Host): Layout {
  return layoutOf(root, readYaml(projectFile(root), host).data, earlyEvaluator());
}

function installs(layout: Layout, root: string): boolean {
  return isWithin(layout.install, root) && !isWithin(layout.install, layout.root);
}

function isInDefaultInstall(root: string): boolean {
  return root.split('/').some((segment) => INSTALL_FOLDERS.includes(segment));
}
