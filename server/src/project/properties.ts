import type { Artifacts } from './artifacts';
import { constraintAssertions, testAssertions } from './assertions';
import type { AssertionScope, Holder } from './assertions';
import type { ConfigTree } from './config-tree';
import { asFlag, asMap, asText } from './data';
import type { Draft } from './draft';
import type { Entries, Entry } from './entries';
import type { Files } from './files';
import type { Host } from './host';
import type { Assertion, DataMap, DeclaredColumn, Fault, Node, NodeId, Properties } from './node';
import type { StatedSettings } from './node-settings';
import type { NamedEntry } from './outline';
import type { Packages } from './packages';
import type { Registry } from './registry';
import { headerMismatch, seedHeader, type SeedHeader } from './seeds';
import { withoutQuotes } from './statements';
import { BY_VALUE, single } from './steps';
import { hasJinja, type Evaluate } from './values';
import type { Variables } from './variables';

export interface PropertySources {
  readonly packages: Packages;
  readonly files: Files;
  readonly registry: Registry;
  readonly entries: Entries;
  readonly columns: (id: NodeId) => readonly NamedEntry[];
  readonly config: (id: NodeId) => DataMap;
  readonly tree: ConfigTree;
  readonly variables: Variables;
  readonly artifacts: Artifacts;
  readonly stated: (id: NodeId) => StatedSettings;
}

export interface PropertyReader {
  properties(id: NodeId): Properties;
  seedFaults(node: Node): Fault[];
}

export function createProperties(host: Host, sources: PropertySources): PropertyReader {
  const { registry, variables, artifacts } = sources;

  const header = host.memo((id: NodeId): SeedHeader | undefined => {
    const draft = registry.draft(id);
    if (draft?.node.kind !== 'seed' || draft.stored) return undefined;
    const delimiter = asText(sources.config(id).delimiter) || ',';
    return seedHeader(host.readStart(draft.node.file), delimiter);
  }, BY_VALUE);

  // A test's fqn starts with the package and folders of the YAML file that it is written in.
  const fqnPrefixes = single(host, () => {
    const prefixes = new Map<string, readonly string[]>();
    for (const { name } of sources.packages.all().toReversed()) {
      for (const { file, folders } of sources.files(name, 'properties')) {
        prefixes.set(file, [name, ...folders]);
      }
    }
    return prefixes;
  });
  const fqnPrefix = host.memo((file: string) => fqnPrefixes().get(file) ?? [], BY_VALUE);

  function scopeOf({ node, stored }: Draft): AssertionScope {
    return {
      evaluate: variables.inProperties(node.packageName),
      resolve: (reference) => registry.resolve(reference, node.packageName),
      projectConfig(file, name) {
        if (stored) return { own: [], imposed: [] };
        const fqn = name === undefined ? fqnPrefix(file) : [...fqnPrefix(file), name];
        const [old, current] = [sources.tree('tests', fqn), sources.tree('data_tests', fqn)];
        return { own: [...old.own, ...current.own], imposed: [...old.imposed, ...current.imposed] };
      },
    };
  }

  function physicalColumns({ node, stored }: Draft): Properties['physicalColumns'] {
    const hasSql = stored
      ? node.language === 'sql' && Boolean(artifacts.stored(node.id)?.template)
      : node.language === 'sql' || node.kind === 'snapshot';
    if (hasSql) return undefined;
    if (node.kind !== 'seed' || stored) return artifacts.catalogColumns(node.id);
    const types = new Map(
      [
        ...(artifacts.catalogColumns(node.id) ?? []).map((it) => [it.name, it.dataType] as const),
        ...Object.entries(asMap(sources.config(node.id).column_types)),
      ].map(([name, type]) => [name.toLowerCase(), asText(type)]),
    );
    return header(node.id)?.columns?.map((name) => {
      const dataType = types.get(name.toLowerCase());
      return dataType === undefined ? { name } : { name, dataType };
    });
  }

  const unrendered = host.memo((id: NodeId): Properties => {
    const draft = registry.draft(id);
    if (!draft) return { columns: [], assertions: [] };
    const scope = scopeOf(draft);
    const entries = sources.entries(id).filter(({ role }) => role !== 'source');
    const holders = sources.columns(id).map((entry) => ({
      ...entry,
      column: declaredColumn(entry, scope.evaluate),
    }));
    const stated = sources.stated(id);
    const deprecationDate = entries
      .map(({ data }) => asText(data.deprecation_date))
      .findLast(Boolean);
    return {
      ...(deprecationDate !== undefined && { deprecationDate }),
      at: entries.at(-1)?.at,
      description: entries.map(({ data }) => descriptionIn(data)).findLast(Boolean),
      columns: holders.map(({ column }) => column),
      physicalColumns: physicalColumns(draft),
      assertions: [...declaredAssertions(entries, holders, scope), ...stated.assertions],
      ...(stated.settings && { settings: stated.settings }),
    };
  }, BY_VALUE);

  const properties = host.memo((id: NodeId): Properties => {
    const plain = unrendered(id);
    const draft = registry.draft(id);
    if (!draft || draft.stored) return plain;
    const render = (text: string) => variables.describe(draft.node.packageName, text);
    const columns = plain.columns.map((column) => describedLazily(column, render));
    return describedLazily({ ...plain, columns }, render);
  });

  return {
    properties,
    seedFaults({ id, file }) {
      const found = header(id);
      const documented = unrendered(id).columns.map(({ name }) => name);
      const message = found?.columns ? headerMismatch(found.columns, documented) : found?.fault;
      return message === undefined ? [] : [{ file, message }];
    },
  };
}

/** A version's own tests or constraints replace its model's. */
function declaredAssertions(
  entries: readonly Entry[],
  columns: readonly Holder[],
  scope: AssertionScope,
): Assertion[] {
  const tested = entries.findLast(({ data }) => (data.data_tests ?? data.tests) !== undefined);
  const constrained = entries.findLast(({ data }) => data.constraints !== undefined);
  return [
    ...(tested ? testAssertions(tested, scope) : []),
    ...(constrained ? constraintAssertions(constrained, scope) : []),
    ...columns.flatMap((it) => [...testAssertions(it, scope), ...constraintAssertions(it, scope)]),
  ];
}

function declaredColumn({ name, data, at }: NamedEntry, evaluate: Evaluate): DeclaredColumn {
  const bare = withoutQuotes(name);
  return {
    name: bare ?? name,
    quoted: bare !== undefined || asFlag(evaluate(data.quote)) === true,
    description: descriptionIn(data),
    dataType: asText(evaluate(data.data_type)),
    at,
  };
}

function descriptionIn(data: DataMap): string | undefined {
  return asText(data.description)?.trim() || undefined;
}

/** Few descriptions are ever shown, and a `doc()` call reads every Markdown file. */
function describedLazily<Described extends { readonly description?: string }>(
  described: Described,
  render: (text: string) => string | undefined,
): Described {
  const text = described.description;
  if (text === undefined || !hasJinja(text)) return described;
  return {
    ...described,
    get description() {
      return render(text)?.trim();
    },
  };
}
