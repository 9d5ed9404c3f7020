import type { Place } from '../text/span';
import { LOOM_FILE } from './absence';
import { asList, asText, dig } from './data';
import { createFiles } from './files';
import type { Host } from './host';
import { createPackages, PACKAGE_LISTS } from './packages';
import { childPath, resolvePath } from './paths';
import { referenceIn } from './references';
import { earlyEvaluator } from './values';
import { readYaml } from './yaml-data';

/** A ref, in another project, to a model of this one. */
export interface OutsideRead {
  readonly project: string;
  readonly name: string;
  readonly version: string | undefined;
  readonly place: Place;
}

const JINJA_COMMENT_OR_REF = /\{#[^]*?#\}|\bref\s*\([^()]*\)/g;

/**
 * The refs that a sibling writes out, if it depends on the project or installs it from its folder.
 * Nothing is rendered, so this is cheap, and a ref that a macro makes is missed.
 */
export function outsideReads(
  sibling: string,
  own: { readonly root: string; readonly name: string },
  host: Host,
): OutsideRead[] {
  const yaml = (file: string) => readYaml(file, host);
  const installs = installsFromFolder(sibling, own.root, host);
  const depends =
    dependenciesOf(sibling, 'projects', 'name', host).includes(own.name) ||
    yaml(childPath(sibling, LOOM_FILE)).exists;
  if (!installs && !depends) return [];

  const packages = createPackages(sibling, host, yaml, earlyEvaluator());
  const project = packages.root().name;
  const files = createFiles(host, packages)(project, 'models');
  const hidden = new Set(files.map(({ stem }) => stem));
  return files.flatMap(({ file }) =>
    [...(host.read(file)?.text ?? '').matchAll(JINJA_COMMENT_OR_REF)].flatMap((found) => {
      const reference = found[0].startsWith('ref') ? referenceIn(found[0]) : undefined;
      if (reference?.kind !== 'ref') return [];
      const { name, version, packageName } = reference;
      const isOurs = packageName ? packageName === own.name : installs && !hidden.has(name);
      const place = { file, start: found.index, end: found.index + found[0].length };
      return isOurs ? [{ project, name, version, place }] : [];
    }),
  );
}

export function installsFromFolder(sibling: string, root: string, host: Host): boolean {
  const paths = dependenciesOf(sibling, 'packages', 'local', host);
  return paths.some((path) => resolvePath(sibling, path) === root);
}

function dependenciesOf(root: string, list: string, field: string, host: Host): string[] {
  return PACKAGE_LISTS.flatMap((name) =>
    asList(readYaml(childPath(root, name), host).data[list]),
  ).flatMap((entry) => asText(dig(entry, field)) ?? []);
}
