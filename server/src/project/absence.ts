import { asList, asMap, asText, dig, isList } from './data';
import { lookupName } from './draft';
import type { Parts } from './parts';
import { childPath } from './paths';
import type { Absence } from './project';
import type { Reference } from './rendering';

/** Widely used packages that hold macros and nothing that can be reffed. */
const MACRO_PACKAGES = new Set(
  `utils expectations date codegen audit_helper external_tables spark_utils trino_utils tsql_utils
  athena_utils fivetran_utils constraints automate_dv datavault4dbt unit_testing profiler
  snow_mask`.split(/\s+/),
);

/** It adds other projects' models to the graph, with no entry in `dependencies.yml`. */
export const LOOM_FILE = 'dbt_loom.config.yml';

export function absenceOf(reference: Reference, parts: Parts): Absence {
  const { registry, packages } = parts;
  const owner = reference.kind === 'ref' ? reference.packageName : undefined;
  const isHidden =
    owner === undefined
      ? absentPackages(parts).length > 0 || parts.yaml(childPath(parts.root, LOOM_FILE)).exists
      : !packages.named(owner);
  if (parts.fromManifest || isHidden || mayBeDeclared(reference, parts)) return { kind: 'unseen' };

  const named = registry
    .everyDeclared()
    .filter((node) => lookupName(node) === lookupName(reference))
    .filter(({ packageName }) => packageName === (owner ?? packageName));
  if (named.length === 0) return { kind: 'missing' };
  const version = reference.kind === 'ref' ? reference.version : undefined;
  const [node, ...variants] = named.filter(
    (each) => each.version === (version ?? registry.draft(each.id)?.latestVersion),
  );
  // Of several files with one name, whoever installs the project is meant to enable one.
  if (variants.length > 0) return { kind: 'unseen' };
  return node ? { kind: 'disabled', node } : { kind: 'version', nodes: named };
}

/** The listed packages that are not here and may hold models, as they are listed. */
export function absentPackages({ packages, yaml }: Parts): string[] {
  const broken = packages.files().filter((file) => yaml(file).fault);
  const listed = packages
    .files()
    .flatMap((file) => asList(yaml(file).data.packages).map(asMap))
    .filter((entry) => entry.local === undefined)
    .map((entry) => asText(entry.package ?? entry.git ?? entry.private ?? entry.tarball) ?? '');
  const installed = packages
    .all()
    .filter(({ own }) => !own)
    .map(({ name }) => stemOf(name));
  const stems = new Set(listed.map(stemOf));
  const unmatched = [...new Set(listed)].filter(
    (name) => !installed.includes(stemOf(name)) && !MACRO_PACKAGES.has(stemOf(name)),
  );
  // A package's own name need not be its repository's.
  const spare = installed.filter((stem) => !stems.has(stem) && !MACRO_PACKAGES.has(stem));
  return [
    ...broken.map((file) => file.slice(file.lastIndexOf('/') + 1)),
    ...packages.missing().map(({ path }) => path),
    // A git address can hold a token.
    ...(unmatched.length > spare.length ? unmatched.map(lastPartOf) : []),
  ];
}

function lastPartOf(address: string): string {
  return /([\w-]*)(?:\.git|\.tar\.gz)?\/?$/.exec(address)?.[1] ?? '';
}

function stemOf(name: string): string {
  return lastPartOf(name).toLowerCase().replaceAll('-', '_').replace(/^dbt_/, '');
}

/** Whether a file that we could not make out may declare it. A seed's file may be generated. */
function mayBeDeclared(reference: Reference, parts: Parts): boolean {
  if (reference.kind === 'ref' && parts.inventory.faults().length > 0) return true;
  return parts.packages.all().some(({ name: owner }) => {
    if (parts.files(owner, 'lockedFolders').length > 0) return true;
    const evaluate = parts.variables.inProperties(owner);
    return parts.files(owner, 'properties').some(({ file }) => {
      const { data, fault } = parts.yaml(file);
      if (fault) return parts.text(file)?.includes(reference.name) ?? true;
      const nameOf = (entry: Parameters<typeof asMap>[0]) => asText(evaluate(dig(entry, 'name')));
      if (reference.kind === 'ref') {
        const isSeed = asList(data.seeds).some((seed) => nameOf(seed) === reference.name);
        return isSeed && !parts.files(owner, 'seeds').some(({ stem }) => stem === reference.name);
      }
      return asList(data.sources).some((source) => {
        const [name, tables = []] = [nameOf(source), dig(source, 'tables') ?? undefined];
        if (name !== reference.sourceName) return name === undefined;
        return !isList(tables) || tables.some((table) => nameOf(table) === undefined);
      });
    });
  });
}
