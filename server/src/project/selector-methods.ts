import { posix } from 'node:path';
import picomatch from 'picomatch';
import { asList, asText, asTexts, dig } from './data';
import type { DataMap, Node, NodeId } from './node';
import { compareVersions } from './outline';
import { ancestry, isWithin, relativePath, resolvePath } from './paths';
import { SelectorError } from './selector-syntax';

export interface MethodScope {
  readonly root: string;
  readonly rootName: string;
  readonly config: (id: NodeId) => DataMap;
  readonly latestVersion: (id: NodeId) => string | undefined;
  /** The YAML files that describe a node. */
  readonly propertyFiles: (id: NodeId) => readonly string[];
  readonly packageRoot: (name: string) => string | undefined;
}

export interface Method {
  /** Its value is a name, so matching nothing is most likely a typing mistake. */
  readonly takesName: boolean;
  readonly matcher: (value: string, scope: MethodScope) => (node: Node) => boolean;
}

const RESOURCE_TYPES = [
  ...['model', 'snapshot', 'seed', 'source', 'exposure', 'test', 'unit_test', 'analysis'],
  ...['metric', 'semantic_model', 'saved_query', 'function'],
];
/** They pick resources that are not analysed, so they are valid and select nothing. */
const OTHER_RESOURCES = ['test_type', 'test_name', 'unit_test'];
const NEEDS_A_RUN = ['state', 'result', 'source_status'];
const WILDCARD = /[*?[\]]/;

const byName = (matcher: Method['matcher']): Method => ({ takesName: true, matcher });
const byKind = (matcher: Method['matcher']): Method => ({ takesName: false, matcher });

const METHODS = new Map<string, Method>([
  ['fqn', byName(fqnMatcher)],
  ['path', byName(pathMatcher)],
  ['source', byName(sourceMatcher)],
  ['file', byName((value) => anyOf(value, ({ file }) => fileNames(file)))],
  ['tag', byName((value, { config }) => anyOf(value, ({ id }) => asTexts(config(id).tags)))],
  ['group', byName((value, { config }) => anyOf(value, ({ id }) => asTexts(config(id).group)))],
  [
    'package',
    byName((value, { rootName }) =>
      anyOf(value === 'this' ? rootName : value, ({ packageName }) => [packageName]),
    ),
  ],
  ['access', byKind(accessMatcher)],
  ['version', byKind(versionMatcher)],
  [
    'resource_type',
    byKind((value) => {
      expectOneOf('resource_type', value, RESOURCE_TYPES);
      return ({ kind }) => kind === value;
    }),
  ],
  ...OTHER_RESOURCES.map((name) => [name, byKind(() => () => false)] as const),
]);

export function methodNamed(name: string): Method {
  const [head, ...keys] = name.split('.');
  if (head === 'config' && keys.length > 0) {
    return byKind((value, { config }) => ({ id }) => {
      return asList(dig(config(id), ...keys)).some(
        (each) => asText(each) === (typeof each === 'boolean' ? value.toLowerCase() : value),
      );
    });
  }
  const method = METHODS.get(name);
  if (method) return method;
  throw new SelectorError(
    NEEDS_A_RUN.includes(name)
      ? `The selector method "${name}" needs the results of a dbt run, and is not supported.`
      : `Unknown selector method "${name}".`,
  );
}

/** Matches as a shell does, except that `*` also crosses `/`. */
export function wildcard(pattern: string): (text: string) => boolean {
  if (!WILDCARD.test(pattern)) return (text) => text === pattern;
  const options = { bash: true, dot: true, nobrace: true, noextglob: true, nonegate: true };
  const matches = picomatch(pattern, options);
  return (text) => matches(text);
}

function anyOf(pattern: string, texts: (node: Node) => readonly string[]) {
  const matches = wildcard(pattern);
  return (node: Node) => texts(node).some(matches);
}

function fileNames(file: string): string[] {
  const { base, name } = posix.parse(file);
  return [base, name];
}

function fqnMatcher(value: string) {
  const parts = value.split('.');
  const firstWild = parts.findIndex((part) => WILDCARD.test(part));
  const fixed = firstWild < 0 ? parts : parts.slice(0, firstWild);
  const matchesRest = firstWild < 0 ? () => true : wildcard(parts.slice(firstWild).join('.'));

  function matchesPath(fqn: readonly string[]): boolean {
    const flat = fqn.flatMap((segment) => segment.split('.'));
    return (
      flat.length >= parts.length &&
      fixed.every((part, index) => flat[index] === part) &&
      matchesRest(flat.slice(fixed.length).join('.'))
    );
  }

  return ({ kind, name, version, fqn }: Node) =>
    kind !== 'source' &&
    (name === value ||
      (version !== undefined && `${name}_v${version}` === parts.slice(-2).join('_')) ||
      matchesPath(fqn) ||
      matchesPath(fqn.slice(1)));
}

/** A package's node is matched from the project's folder and from the package's. */
function pathMatcher(value: string, scope: MethodScope) {
  const pattern = posix.normalize(value.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
  const glob = WILDCARD.test(pattern) ? picomatch(pattern, { dot: true }) : undefined;
  const matches = (from: string, file: string) =>
    isWithin(resolvePath(from, pattern), file) ||
    (glob !== undefined && ancestry(relativePath(from, file)).some((path) => glob(path)));
  return ({ id, file, packageName }: Node) =>
    [...new Set([scope.root, scope.packageRoot(packageName) ?? scope.root])].some((from) =>
      [file, ...scope.propertyFiles(id)].some((each) => matches(from, each)),
    );
}

function sourceMatcher(value: string) {
  const parts = value.split('.');
  if (parts.length > 3) {
    throw new SelectorError(`"source:${value}" has more parts than package.source.table.`);
  }
  const patterns = (parts.length === 3 ? parts : ['*', ...parts, '*']).slice(0, 3).map(wildcard);
  return ({ packageName, sourceName, name }: Node) =>
    sourceName !== undefined &&
    [packageName, sourceName, name].every((text, index) => patterns[index]?.(text));
}

function accessMatcher(value: string, { config }: MethodScope) {
  expectOneOf('access', value, ['private', 'protected', 'public']);
  return ({ id, kind }: Node) => kind === 'model' && (config(id).access ?? 'protected') === value;
}

function versionMatcher(value: string, { latestVersion }: MethodScope) {
  expectOneOf('version', value, ['latest', 'prerelease', 'old', 'none']);
  return ({ id, kind, version }: Node) => {
    if (version === undefined) return kind === 'model' && value === 'none';
    const order = compareVersions(version, latestVersion(id) ?? version);
    return value === (order === 0 ? 'latest' : order > 0 ? 'prerelease' : 'old');
  };
}

function expectOneOf(method: string, value: string, allowed: readonly string[]): void {
  if (allowed.includes(value)) return;
  throw new SelectorError(`Unknown ${method} "${value}". Use one of ${allowed.join(', ')}.`);
}
