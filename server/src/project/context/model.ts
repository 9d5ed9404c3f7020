import { fromJs } from '../../jinja/convert';
import { Dict, Unknown, type Value } from '../../jinja/values';
import type { DataMap, Node } from '../node';
import { LazyDict } from './objects';
import type { Path } from './relation';
import { parentsOf, type Shared } from './run';
import { defaultLocation } from './target';

/** A node as `model` and `graph` show it once the project has been parsed. */
export function parsedNode(shared: Shared, node: Node): LazyDict {
  return nodeValue({ shared, node, parsed: true, config: () => shared.scope.config(node.id) });
}

/** A node before it has its final name, as the first pass and the naming macros see it. */
export function unnamedNode(shared: Shared, node: Node, config: () => DataMap): LazyDict {
  return nodeValue({ shared, node, parsed: false, config });
}

export function graphValue(shared: Shared): LazyDict {
  const section = (nodes: readonly Node[]) => {
    const dict = new Dict();
    for (const node of nodes) dict.set(node.id, parsedNode(shared, node));
    return dict;
  };
  const unread = (name: string) => () => new Unknown(`graph.${name} is not supported`);
  return LazyDict.of({
    nodes: () => section(shared.scope.nodes().filter(({ kind }) => kind !== 'source')),
    sources: () => section(shared.scope.nodes('source')),
    exposures: unread('exposures'),
    metrics: unread('metrics'),
    groups: unread('groups'),
  });
}

/** A config with dbt's defaults for the keys that macros read without a fallback. */
export function withDefaults(node: Node, config: DataMap): DataMap {
  return {
    enabled: true,
    materialized: node.kind === 'model' ? 'view' : node.kind,
    tags: [],
    meta: {},
    alias: null,
    schema: null,
    database: null,
    unique_key: null,
    full_refresh: null,
    incremental_strategy: null,
    on_schema_change: 'ignore',
    persist_docs: {},
    contract: { enforced: false },
    ...config,
  };
}

interface NodeView {
  readonly shared: Shared;
  readonly node: Node;
  readonly parsed: boolean;
  readonly config: () => DataMap;
}

function nodeValue(view: NodeView): LazyDict {
  return new LazyDict(
    () => [...FIELDS.keys()].filter((name) => name !== 'source_name' || view.node.sourceName),
    (name) => FIELDS.get(name)?.(view),
  );
}

/** One table for all nodes, since a loop over `graph` makes thousands of them. */
const FIELDS = new Map(
  Object.entries<(view: NodeView) => Value | undefined>({
    name: ({ node }) => node.name,
    unique_id: ({ node }) => node.id,
    resource_type: ({ node }) => node.kind,
    package_name: ({ node }) => node.packageName,
    source_name: ({ node }) => node.sourceName,
    language: ({ node }) => node.language,
    fqn: ({ node }) => [...node.fqn],
    version: ({ node: { version = null } }) =>
      version !== null && /^\d+$/.test(version) ? Number(version) : version,
    path: ({ node }) => fileEnding(node, 0),
    original_file_path: ({ node }) => fileEnding(node, 1),
    config: ({ node, config }) => fromJs(withDefaults(node, config())),
    unrendered_config: ({ config }) => fromJs(config()),
    tags: ({ config }) => fromJs([config().tags ?? []].flat()),
    meta: ({ config }) => fromJs(config().meta ?? {}),
    database: (view) => pathIn(view).database,
    schema: (view) => pathIn(view).schema,
    alias: (view) => pathIn(view).identifier,
    identifier: (view) => pathIn(view).identifier,
    batch: () => null,
    depends_on: ({ shared, node, parsed }) =>
      fromJs({ nodes: parsed ? parentsOf(shared, node) : [], macros: [] }),
    description: ({ shared, node, parsed }) =>
      parsed ? documented(shared, node, 'description') : '',
    columns: ({ shared, node, parsed }) =>
      parsed ? documented(shared, node, 'columns') : new Dict(),
    raw_code({ shared, node }) {
      const text = node.language === 'sql' ? shared.scope.text(node.id) : '';
      return typeof text === 'string' ? text : '';
    },
  }),
);

function pathIn({ shared, node, parsed }: NodeView): Path {
  if (parsed) return shared.pathOf(node.id);
  const { scope } = shared;
  return { ...defaultLocation(scope.target(), scope.projectName()), identifier: node.name };
}

/** The file's path below its resource folder, with some of the folders above that. */
function fileEnding(node: Node, foldersAbove: number): string {
  const depth = node.fqn.length - (node.version === undefined ? 1 : 2);
  return node.file
    .split('/')
    .slice(-depth - foldersAbove)
    .join('/');
}

function documented({ scope }: Shared, node: Node, field: 'description' | 'columns'): Value {
  const properties = scope.properties?.(node.id);
  if (!properties) return new Unknown(`model.${field} is not supported`);
  if (field === 'description') return properties.description ?? '';
  return new Dict(
    properties.columns.map(({ name, description = '', dataType = null, quoted }) => {
      const column = new Dict(
        Object.entries({ name, description, data_type: dataType, quote: quoted }),
      );
      column.rest = new Unknown("a column's meta, tags and constraints are not supported");
      return [name, column];
    }),
  );
}
