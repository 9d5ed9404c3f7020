import { assignmentAt, unknownKeys, type Assignment } from './config-merge';
import { asMap, dig, isMap } from './data';
import type { Host } from './host';
import { projectFile } from './layout';
import type { Packages } from './packages';
import { BY_VALUE, KEY_SEPARATOR, paired } from './steps';
import type { Variables } from './variables';

/** What the `dbt_project.yml` files assign to the resource with an fqn. */
export type ConfigTree = (
  section: string,
  fqn: readonly string[],
) => {
  /** From the resource's own package: weaker than the resource's own config. */
  readonly own: readonly Assignment[];
  /** From the root project, for a package's resource: stronger than anything in the package. */
  readonly imposed: readonly Assignment[];
  /** The keys, in either, whose values cannot be rendered. */
  readonly unknown?: readonly string[];
};

export function createConfigTree(host: Host, packages: Packages, variables: Variables): ConfigTree {
  const level = paired(
    host,
    (packageName, joined) => {
      const owner = packages.named(packageName);
      const path = joined.split(KEY_SEPARATOR);
      const data = dig(packages.projectData(packageName), ...path);
      if (!owner || !isMap(data)) return undefined;
      const file = projectFile(owner.root);
      const evaluate = variables.inProjectFile(packageName);
      // Without a `+`, a mapping is a folder, and so is a key with nothing under it.
      const written = Object.entries(asMap(data)).filter(
        ([key, value]) => key.startsWith('+') || !(isMap(value) || value === null),
      );
      const assignments = written.flatMap(([key, value]) =>
        assignmentAt(key, value, { file, path: [...path, key] }, evaluate),
      );
      return { assignments, unknown: unknownKeys(written, evaluate) };
    },
    BY_VALUE,
  );

  function along(packageName: string, section: string, fqn: readonly string[]) {
    const found = { assignments: [] as Assignment[], unknown: [] as string[] };
    for (let depth = 0, path = section; depth <= fqn.length; depth++) {
      const here = level(packageName, path);
      if (!here) break;
      found.assignments.push(...here.assignments);
      found.unknown.push(...here.unknown);
      path += KEY_SEPARATOR + (fqn[depth] ?? '');
    }
    return found;
  }

  return (section, fqn) => {
    const rootName = packages.root().name;
    const packageName = fqn[0] ?? rootName;
    const own = along(packageName, section, fqn);
    const imposed = packageName === rootName ? undefined : along(rootName, section, fqn);
    return {
      own: own.assignments,
      imposed: imposed?.assignments ?? [],
      unknown: imposed ? [...own.unknown, ...imposed.unknown] : own.unknown,
    };
  };
}
