import { posix } from 'node:path';
import { absenceOf } from '../absence';
import { assignmentsIn, unknownIn, unlocated } from '../config';
import { mergeConfig, type Assignment } from '../config-merge';
import { asFlag, asMap, asText, asTexts, dig } from '../data';
import type { FileKind, ResourceFile } from '../files';
import type { Host } from '../host';
import type { DataMap, Named, NodeId, YamlPath } from '../node';
import { namedEntries, type NamedEntry } from '../outline';
import type { Parts } from '../parts';
import { childPath, relativePath } from '../paths';
import type { Reference } from '../rendering';
import { BY_VALUE, KEY_SEPARATOR, paired, single } from '../steps';
import { hasJinja } from '../values';
import { configDoubts, doubting, type Doubts } from './doubts';
import { createSnippets } from './snippets';

export type Reading = ReturnType<typeof createReading>;

export interface OwnedFile extends ResourceFile {
  readonly packageName: string;
}

/** The steps that every family of resources shares. */
export function createReading(host: Host, parts: Parts) {
  const files = fileSteps(host, parts);
  return {
    ...{ host, parts, ...files },
    ...propertySteps(host, parts, files),
    ...createSnippets(host, parts),
    resolveAll: resolver(host, parts),
    configure: (request: ConfigRequest) => configure(request, parts),
    /** Rendered, as dbt leaves it. */
    describe(packageName: string, written: DataMap[string]): { text: string; doubts?: Doubts } {
      const raw = asText(written) ?? '';
      if (!hasJinja(raw)) return { text: raw };
      const text = parts.variables.describe(packageName, raw) ?? raw;
      if (text !== raw) return { text };
      return { text, doubts: { description: 'a description cannot be rendered' } };
    },
  };
}

function fileSteps(host: Host, { packages, files }: Parts) {
  const filesOf = host.memo(
    (kind: FileKind) =>
      new Map(
        packages
          .all()
          .flatMap(({ name }) => files(name, kind).map((it) => ({ ...it, packageName: name })))
          .map((it): [string, OwnedFile] => [it.file, it]),
      ),
  );
  const owned = paired(host, (kind, file) => filesOf(kind as FileKind).get(file), BY_VALUE);
  return {
    filesOf: (kind: FileKind) => [...filesOf(kind).values()],
    owned: (kind: FileKind, file: string) => owned(kind, file),
    /** The fields that say where a resource is. */
    placed(packageName: string, file: string) {
      const { root = '', own = false } = packages.named(packageName) ?? {};
      const prefix = childPath(root, '');
      const path = file.startsWith(prefix) ? file.slice(prefix.length) : relativePath(root, file);
      return { packageName, file, path, own };
    },
  };
}

function propertySteps(host: Host, parts: Parts, { filesOf, owned }: ReturnType<typeof fileSteps>) {
  function entriesIn(key: string, file: string): NamedEntry[] {
    const owner = owned('properties', file);
    if (!owner) return [];
    const evaluate = parts.variables.inProperties(owner.packageName);
    return namedEntries(parts.yaml(file).data, { file, path: [] }, key, evaluate);
  }
  const namesIn = paired(
    host,
    (key, file) => entriesIn(key, file).map(({ name, at }) => ({ name, at })),
    BY_VALUE,
  );
  const index = paired(host, (key, packageName) => {
    const named = parts.files(packageName, 'properties').flatMap(({ file }) => namesIn(key, file));
    return new Map(named.reverse().map(({ name, at }) => [name, at]));
  });
  const patch = paired(
    host,
    (key, joined): NamedEntry | undefined => {
      const [packageName = '', name = ''] = joined.split(KEY_SEPARATOR);
      const at = index(key, packageName).get(name);
      return at && { name, at, data: asMap(dig(parts.yaml(at.file).data, ...at.path)) };
    },
    BY_VALUE,
  );
  const broken = single(
    host,
    () => filesOf('properties').flatMap(({ file }) => (parts.yaml(file).fault ? file : [])),
    BY_VALUE,
  );
  const wordsIn = host.memo((file: string) => new Set(parts.text(file)?.match(/[\w-]+/g)));
  // A step for each name, so that a file that is half typed does not have every resource read again.
  const brokenNaming = host.memo((name: string) => broken().find((it) => wordsIn(it).has(name)));
  const isBroken = host.memo((file: string) => broken().includes(file));
  const hasWholeFloats = host.memo((file: string) =>
    /\d\.(?:0*(?![\w.])|\d*e\+)/i.test(parts.text(file) ?? ''),
  );

  return {
    /** Whether a whole number is written with a decimal point. */
    hasPoint(at: YamlPath): boolean {
      const place = hasWholeFloats(at.file) && parts.positions.locate(at);
      return (
        !!place &&
        /^[-+]?[\d_]*\.\d*(?:e\+\d+)?$/i.test(
          parts.text(at.file)?.slice(place.start, place.end) ?? '',
        )
      );
    },
    entriesIn,
    namesIn,
    /** The entry under a top-level key that describes something of a package. */
    patch: (key: string, packageName: string, name: string) =>
      patch(key, packageName + KEY_SEPARATOR + name),
    /** A file that does not parse may say anything of a resource that it names. */
    yamlDoubts(name: string, at: YamlPath | undefined): Doubts {
      const file = at && isBroken(at.file) ? at.file : brokenNaming(name);
      if (file === undefined) return {};
      const reason = `${posix.basename(file)} does not parse`;
      return at && at.file !== file
        ? { properties: reason }
        : doubting(reason, 'properties', 'description', 'config', 'relation');
    },
  };
}

export interface Resolved {
  readonly nodes: readonly NodeId[];
  readonly doubts: Doubts;
  /** Whether it names a node that is disabled or does not exist, for which dbt disables a test. */
  readonly dangles: boolean;
}

function resolver(host: Host, parts: Parts) {
  const absence = host.memo((key: string) => absenceOf(JSON.parse(key) as Reference, parts).kind);
  return (references: readonly Reference[], packageName: string): Resolved => {
    const nodes = new Set<NodeId>();
    let [doubts, dangles]: [Doubts, boolean] = [{}, false];
    // dbt lists the sources first.
    for (const kind of ['source', 'ref']) {
      for (const reference of references.filter((each) => each.kind === kind)) {
        const id = parts.registry.resolve(reference, packageName);
        if (id !== undefined) {
          nodes.add(id);
          continue;
        }
        doubts = { nodes: `the ${kind} ${reference.name} is not among the enabled nodes here` };
        dangles ||= absence(JSON.stringify(reference)) !== 'unseen';
      }
    }
    return { nodes: [...nodes], doubts, dangles };
  };
}

interface ConfigRequest extends Pick<Named, 'packageName' | 'fqn'> {
  /** Of `dbt_project.yml`. */
  readonly sections: readonly string[];
  readonly defaults?: DataMap;
  readonly entry?: Pick<NamedEntry, 'data' | 'at'> | undefined;
  /** The keys that count beside `config:`. */
  readonly beside?: readonly string[];
  /** The `config()` calls that its YAML overrides, and those that override its YAML. */
  readonly beneath?: readonly DataMap[] | undefined;
  readonly calls?: readonly DataMap[];
}

/** The config of a resource that is not a node. */
function configure(request: ConfigRequest, parts: Parts) {
  const { entry, beside = [], beneath = [], calls = [] } = request;
  const evaluate = parts.variables.inProperties(request.packageName);
  const trees = request.sections.map((section) => parts.tree(section, request.fqn));
  const assignments: Assignment[] = [
    ...unlocated(request.defaults),
    ...trees.flatMap(({ own }) => own),
    ...beneath.flatMap(unlocated),
    ...(entry ? assignmentsIn(entry, beside, evaluate) : []),
    ...calls.flatMap(unlocated),
    ...trees.flatMap(({ imposed }) => imposed),
  ];
  const config = mergeConfig(assignments);
  return {
    fields: { config, meta: asMap(config.meta), tags: asTexts(config.tags) },
    isEnabled: asFlag(config.enabled) !== false,
    doubts: configDoubts([
      ...trees.flatMap(({ unknown = [] }) => unknown),
      ...(entry ? unknownIn(entry, beside, evaluate) : []),
    ]),
    assignments,
    at: (key: string) => assignments.findLast((each) => each.key === key)?.at,
  };
}
