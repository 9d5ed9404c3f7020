import { asList, asText, dig } from './data';
import type { Host } from './host';
import { layoutOf, projectFile, type Layout } from './layout';
import type { DataMap, YamlPath } from './node';
import { childPath, resolvePath } from './paths';
import { BY_VALUE, single } from './steps';
import type { Evaluate } from './values';
import type { YamlReader } from './yaml-data';

export interface Package extends Layout {
  readonly name: string;
  readonly own: boolean;
}

export interface Packages {
  root(): Package;
  /** The root project, its local packages, then the installed ones. */
  all(): readonly Package[];
  named(name: string): Package | undefined;
  /** A package's `dbt_project.yml`, not rendered. */
  projectData(name: string): DataMap;
  /** Whether it lists a package or project that comes from elsewhere, and so may be absent. */
  listsRemote(): boolean;
  /** Local packages that are not where they are said to be. */
  missing(): readonly { readonly at: YamlPath; readonly path: string }[];
  /** The files that were read to find the packages. */
  files(): readonly string[];
}

export const PACKAGE_LISTS = ['packages.yml', 'dependencies.yml'];

export function createPackages(
  root: string,
  host: Host,
  yaml: YamlReader,
  evaluate: Evaluate,
): Packages {
  function packageAt(folder: string, own: boolean): Package {
    const { data } = yaml(projectFile(folder));
    return { ...layoutOf(folder, data, evaluate), name: asText(evaluate(data.name)) ?? '', own };
  }

  const rootPackage = single(host, () => packageAt(root, true), BY_VALUE);
  const holdsProject = (folder: string) => yaml(projectFile(folder)).exists;

  function search() {
    const found = new Map([[rootPackage().name, rootPackage()]]);
    const files = new Set<string>();
    const missing: { at: YamlPath; path: string }[] = [];
    let listsRemote = false;

    function add(folder: string, own: boolean): void {
      files.add(projectFile(folder));
      const added = packageAt(folder, own);
      if (added.name !== '' && !found.has(added.name)) found.set(added.name, added);
    }

    // The loop reaches the packages that it adds, so local packages of local packages count.
    for (const owner of found.values()) {
      for (const file of PACKAGE_LISTS.map((name) => childPath(owner.root, name))) {
        files.add(file);
        const { packages, projects } = yaml(file).data;
        listsRemote ||= asList(projects).length > 0;
        for (const [index, entry] of asList(packages).entries()) {
          const path = asText(evaluate(dig(entry, 'local')));
          if (path === undefined) {
            listsRemote = true;
            continue;
          }
          const folder = [owner.root, root]
            .map((from) => resolvePath(from, path))
            .find(holdsProject);
          if (folder !== undefined) add(folder, true);
          else missing.push({ at: { file, path: ['packages', index, 'local'] }, path });
        }
      }
    }
    // `dbt deps` installs packages of packages side by side, and dbt loads whatever is there.
    const { install } = rootPackage();
    for (const { name, kind } of host.list(install)) {
      const folder = childPath(install, name);
      if (kind === 'folder' && holdsProject(folder)) add(folder, false);
    }
    return { all: [...found.values()], files: [...files], missing, listsRemote };
  }

  const searched = single(host, search, BY_VALUE);
  const named = host.memo(
    (name: string) =>
      name === rootPackage().name ? rootPackage() : searched().all.find((it) => it.name === name),
    BY_VALUE,
  );

  return {
    root: rootPackage,
    all: () => searched().all,
    named,
    projectData(name) {
      const found = named(name);
      return found ? yaml(projectFile(found.root)).data : {};
    },
    listsRemote: () => searched().listsRemote || searched().missing.length > 0,
    missing: () => searched().missing,
    files: () => searched().files,
  };
}
