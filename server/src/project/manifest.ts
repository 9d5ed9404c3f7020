import { append } from '../../../shared/src/grouped';
import { asFlag, asList, asMap, asText, asTexts, dig, isMap } from './data';
import type { Data, DataMap, Node, NodeId } from './node';
import { referenceIn } from './references';

/** What is kept of a `manifest.json`. dbt 2.0 leaves out null and default fields, so all are optional. */
export interface Manifest {
  readonly projectName: string;
  readonly adapter?: string;
  /** The enabled ones. */
  readonly nodes: ReadonlyMap<NodeId, StoredNode>;
  readonly macros: readonly StoredMacro[];
  readonly exposures: readonly StoredExposure[];
}

export interface StoredNode extends Omit<Node, 'file' | 'own'> {
  /** From its package's folder, with `/`. */
  readonly path: string;
  readonly propertiesPath?: string;
  readonly latestVersion?: string;
  readonly config: DataMap;
  /** Its description, columns, constraints and tests, in the shape of a YAML entry. */
  readonly entry: DataMap;
  readonly parents: readonly NodeId[];
  readonly relation?: string;
  readonly checksum?: string;
  readonly template?: string;
  /** Without the CTEs that dbt copies in for ephemeral parents. */
  readonly compiled?: string;
  /** What its template, or a macro that it leads to, calls. Their values end up in `compiled`. */
  readonly reads: readonly OutsideValue[];
}

const OUTSIDE_VALUES = ['env_var', 'var'] as const;
type OutsideValue = (typeof OUTSIDE_VALUES)[number];

export interface StoredMacro {
  readonly packageName: string;
  readonly path: string;
  readonly text: string;
}

export interface StoredExposure {
  readonly name: string;
  readonly packageName: string;
  readonly path: string;
  readonly dependsOn: readonly NodeId[];
}

const KINDS = ['model', 'snapshot', 'seed', 'source'] as const;

/** Undefined when the JSON is some other artifact. */
export function manifestFrom(json: DataMap): Manifest | undefined {
  const schema = asText(dig(json, 'metadata', 'dbt_schema_version')) ?? 'manifest';
  if (!isMap(json.nodes) || !isMap(json.metadata) || !schema.includes('manifest')) return undefined;
  const resources = [...enabledIn(json.nodes), ...enabledIn(json.sources)];
  const tests = testsByNode(resources.map(([, data]) => data));
  const readsOf = outsideValueFinder(asMap(json.macros));
  const nodes = resources.flatMap(([id, data]) => {
    const node = storedNode(id, data, tests.get(id) ?? []);
    return node ? [{ ...node, reads: readsOf(data) }] : [];
  });
  return {
    projectName: asText(json.metadata.project_name) ?? nodes[0]?.packageName ?? '',
    adapter: asText(json.metadata.adapter_type),
    nodes: new Map(nodes.map((node) => [node.id, node])),
    macros: enabledIn(json.macros).map(([, macro]) => ({
      packageName: asText(macro.package_name) ?? '',
      path: pathOf(macro.original_file_path) ?? 'macros.sql',
      text: asText(macro.macro_sql) ?? '',
    })),
    exposures: enabledIn(json.exposures).map(([id, exposure]) => ({
      name: asText(exposure.name) ?? id,
      packageName: asText(exposure.package_name) ?? '',
      path: pathOf(exposure.original_file_path) ?? id,
      dependsOn: parentsOf(exposure),
    })),
  };
}

export function enabledIn(section: Data | undefined): [string, DataMap][] {
  return Object.entries(asMap(section))
    .map(([id, data]): [string, DataMap] => [id, asMap(data)])
    .filter(([, data]) => asFlag(dig(data, 'config', 'enabled')) !== false)
    .sort(([one], [other]) => (one < other ? -1 : 1));
}

function outsideValueFinder(macros: DataMap): (node: DataMap) => OutsideValue[] {
  const macrosOf = (data: Data | undefined) => asTexts(dig(data, 'depends_on', 'macros'));
  const calls = (code: Data | undefined, name: OutsideValue) =>
    new RegExp(`\\b${name}\\s*\\(`).test(asText(code) ?? '');
  const callers = new Map<string, string[]>();
  for (const [id, macro] of Object.entries(macros))
    for (const called of macrosOf(macro)) append(callers, called, id);
  const readers = OUTSIDE_VALUES.map((name) => {
    const ids = new Set(
      Object.keys(macros).filter((id) => calls(dig(macros, id, 'macro_sql'), name)),
    );
    for (const id of ids) for (const caller of callers.get(id) ?? []) ids.add(caller);
    return { name, ids };
  });
  return (node) =>
    readers
      .filter(
        ({ name, ids }) => calls(node.raw_code, name) || macrosOf(node).some((id) => ids.has(id)),
      )
      .map(({ name }) => name);
}

function storedNode(
  id: NodeId,
  data: DataMap,
  tests: readonly Data[],
): Omit<StoredNode, 'reads'> | undefined {
  const kind = KINDS.find((each) => each === data.resource_type);
  const [name, packageName] = [asText(data.name), asText(data.package_name)];
  if (!kind || name === undefined || packageName === undefined) return undefined;
  const [sourceName, version] = [asText(data.source_name), asText(data.version)];
  const path = pathOf(data.original_file_path) || `${name}.sql`;
  const { database, schema, identifier, alias, quoting, tags, meta, access, group } = data;
  const fields = { database, schema, identifier, alias, quoting, tags, meta, access, group };
  const config = { ...withoutNulls(data.config), ...withoutNulls(fields) };
  return {
    id,
    kind,
    name,
    label: [sourceName, name, version && `v${version}`].filter(Boolean).join('.'),
    sourceName,
    version,
    packageName,
    fqn: asTexts(data.fqn ?? [packageName, name]),
    language: languageOf(kind, data),
    path,
    propertiesPath: propertiesPathOf(data),
    latestVersion: asText(data.latest_version),
    config,
    entry: {
      description: data.description,
      columns: Object.entries(asMap(data.columns)).map(([key, it]) => ({
        name: key,
        ...asMap(it),
      })),
      constraints: data.constraints,
      data_tests: tests,
    },
    parents: parentsOf(data),
    relation: asText(data.relation_name),
    checksum: asText(dig(data, 'checksum', 'checksum')),
    template: asText(data.raw_code),
    compiled: withoutInjectedCtes(data),
  };
}

function languageOf(kind: Node['kind'], data: DataMap): Node['language'] {
  if (kind === 'seed') return 'csv';
  if (kind === 'source') return 'yaml';
  return data.language === 'python' ? 'python' : 'sql';
}

function testsByNode(resources: readonly DataMap[]): Map<NodeId, Data[]> {
  const tests = new Map<NodeId, Data[]>();
  for (const test of resources) {
    const { name, namespace, kwargs } = asMap(test.test_metadata);
    const subject = name === undefined ? undefined : testedNode(test);
    if (subject === undefined) continue;
    append<NodeId, Data>(tests, subject, {
      test_name: [...asTexts(namespace), ...asTexts(name)].join('.'),
      arguments: kwargs,
      config: withoutNulls(test.config),
    });
  }
  return tests;
}

/** A test on a source has no `attached_node`. */
function testedNode(test: DataMap): NodeId | undefined {
  const attached = asText(test.attached_node);
  if (attached !== undefined) return attached;
  const model = referenceIn(dig(test, 'test_metadata', 'kwargs', 'model'));
  if (model?.kind !== 'source') return undefined;
  return parentsOf(test).find((id) => id.endsWith(`.${model.sourceName}.${model.name}`));
}

/** dbt puts them after the model's own `with`, then a comma; or before the query, under a new one. */
function withoutInjectedCtes(data: DataMap): string | undefined {
  const compiled = asText(data.compiled_code);
  const injected = asList(data.extra_ctes).flatMap((cte) => asText(dig(cte, 'sql')) ?? []);
  if (compiled === undefined || injected.length === 0) return compiled;
  const ctes = injected.join(', ');
  const start = compiled.indexOf(ctes);
  if (start < 0) return compiled;
  const [before, after] = [compiled.slice(0, start), compiled.slice(start + ctes.length)];
  if (after.startsWith(',')) return before + after.slice(1);
  return before.trimEnd().slice(0, -'with'.length) + after;
}

function parentsOf(data: DataMap): NodeId[] {
  return [...new Set(asTexts(dig(data, 'depends_on', 'nodes')))];
}

export function propertiesPathOf(data: DataMap): string | undefined {
  return pathOf(data.patch_path)?.replace(/^\w+:\/\//, '');
}

export function pathOf(value: Data | undefined): string | undefined {
  return asText(value)?.replaceAll('\\', '/');
}

export function withoutNulls(map: Data | undefined): DataMap {
  return Object.fromEntries(
    Object.entries(asMap(map)).filter(([, value]) => value !== null && value !== undefined),
  );
}
