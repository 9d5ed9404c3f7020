import type { Artifacts } from './artifacts';
import { assignmentAt, configKey, mergeConfig, unknownKeys, type Assignment } from './config-merge';
import type { ConfigTree } from './config-tree';
import { asMap, below, dig, isMap } from './data';
import type { Draft } from './draft';
import type { Entries, Entry } from './entries';
import type { Host } from './host';
import type { Data, DataMap, Node, NodeId, YamlPath } from './node';
import { BY_VALUE } from './steps';
import type { Evaluate } from './values';
import type { Variables } from './variables';

export interface Configs {
  config(id: NodeId): DataMap;
  /** Without the node's own `config()` calls. */
  inherited(id: NodeId): DataMap;
  /** Each assignment of a key, the weakest first. */
  assignments(id: NodeId, key: string): readonly Assignment[];
  at(id: NodeId, key: string): YamlPath | undefined;
  /** The keys that YAML gives values that cannot be rendered. */
  unknown(id: NodeId): string[];
}

export interface ConfigSources {
  readonly draft: (id: NodeId) => Draft | undefined;
  readonly calls: (id: NodeId) => readonly DataMap[];
  readonly entries: Entries;
  readonly tree: ConfigTree;
  readonly variables: Variables;
  readonly artifacts: Artifacts;
}

/** Properties that dbt also takes beside `config:`. */
const BESIDE_CONFIG = ['meta', 'docs', 'group', 'access', 'contract'];
const BESIDE_SOURCE_CONFIG = ['meta', 'tags', 'database', 'schema', 'identifier', 'quoting'];

export function createConfigs(host: Host, sources: ConfigSources): Configs {
  const fromYaml = host.memo((id: NodeId): Record<'before' | 'after', readonly Assignment[]> => {
    const draft = sources.draft(id);
    if (!draft) return { before: [], after: [] };
    if (draft.stored) return { before: unlocated(sources.artifacts.stored(id)?.config), after: [] };
    const { node } = draft;
    const { own, imposed } = sources.tree(`${node.kind}s`, node.fqn);
    const evaluate = sources.variables.inProperties(node.packageName);
    const entries = sources.entries(id);
    const described = withVersionMeta(entries).flatMap((entry) =>
      assignmentsIn(entry, besideConfig(node), evaluate),
    );
    // A Python model is a table whatever its package's `dbt_project.yml` says.
    const byLanguage = node.language === 'python' ? unlocated({ materialized: 'table' }) : [];
    return {
      before: [...defaults(node, entries), ...own, ...byLanguage, ...described],
      after: imposed,
    };
  }, BY_VALUE);

  function all(id: NodeId): Assignment[] {
    const { before, after } = fromYaml(id);
    return [...before, ...sources.calls(id).flatMap(unlocated), ...after];
  }

  const inherited = host.memo((id: NodeId) => {
    const { before, after } = fromYaml(id);
    return mergeConfig([...before, ...after]);
  }, BY_VALUE);
  const assignments = (id: NodeId, key: string) => all(id).filter((each) => each.key === key);

  return {
    config: host.memo((id: NodeId) => mergeConfig(all(id)), { ...BY_VALUE, reentered: inherited }),
    inherited,
    assignments,
    at: (id, key) => assignments(id, configKey(key)).at(-1)?.at,
    unknown(id) {
      const node = sources.draft(id)?.node;
      if (!node) return [];
      const evaluate = sources.variables.inProperties(node.packageName);
      return [
        ...(sources.tree(`${node.kind}s`, node.fqn).unknown ?? []),
        ...sources.entries(id).flatMap((entry) => unknownIn(entry, besideConfig(node), evaluate)),
      ];
    },
  };
}

function defaults(node: Node, entries: readonly Entry[]): Assignment[] {
  if (node.kind !== 'source') {
    return unlocated({ materialized: node.kind === 'model' ? 'view' : node.kind });
  }
  const unlessWritten = (key: string, value: string | undefined) =>
    entries.some(({ data }) => data[key] !== undefined) ? undefined : value;
  return unlocated({
    schema: unlessWritten('schema', node.sourceName),
    identifier: unlessWritten('identifier', node.name),
  });
}

/** A version's `meta` merges into its model's at every depth. Other sources replace whole keys. */
function withVersionMeta(entries: readonly Entry[]): readonly Entry[] {
  const [model, version] = entries;
  const own = dig(version?.data, 'config', 'meta');
  if (!model || version?.role !== 'version' || own === undefined) return entries;
  const meta = deeplyMerged(dig(model.data, 'config', 'meta') ?? model.data.meta, own);
  const config = { ...asMap(version.data.config), meta };
  return [model, { ...version, data: { ...version.data, config } }];
}

function deeplyMerged(base: Data | undefined, update: Data | undefined): Data | undefined {
  if (!isMap(base) || !isMap(update)) return update;
  const fields = Object.entries(update).map(
    ([key, it]) => [key, deeplyMerged(dig(base, key), it)] as const,
  );
  return { ...base, ...Object.fromEntries(fields) };
}

function besideConfig({ kind }: Node): readonly string[] {
  return kind === 'source' ? BESIDE_SOURCE_CONFIG : BESIDE_CONFIG;
}

/** What a YAML entry assigns under `config:`, after the keys that count beside it. */
export function assignmentsIn(
  { data, at }: Pick<Entry, 'data' | 'at'>,
  beside: readonly string[],
  evaluate: Evaluate,
): Assignment[] {
  return [
    ...beside
      .filter((key) => data[key] !== undefined && data[key] !== null)
      .flatMap((key) => assignmentAt(key, data[key], below(at, key), evaluate)),
    ...Object.entries(asMap(data.config)).flatMap(([key, value]) =>
      assignmentAt(key, value, below(at, 'config', key), evaluate),
    ),
  ];
}

export function unknownIn(
  { data }: Pick<Entry, 'data'>,
  beside: readonly string[],
  evaluate: Evaluate,
): string[] {
  const written = beside.map((key) => [key, data[key]] as const);
  return unknownKeys([...written, ...Object.entries(asMap(data.config))], evaluate);
}

export function unlocated(config: DataMap | undefined): Assignment[] {
  return Object.entries(config ?? {}).flatMap(([key, value]) =>
    value === undefined ? [] : [{ key: configKey(key), value }],
  );
}
