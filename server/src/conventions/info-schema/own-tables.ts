import { columnFinder } from '../../facts/names';
import { asFlag, asText, asTexts, isMap } from '../../project/data';
import type { Data, NodeId } from '../../project/node';
import type {
  RelationResource,
  Resource,
  ResourceKind,
  ResourceOf,
} from '../../project/resources/resource';
import type { CheckContext } from '../check';
import { entryOf } from '../shapes/column-places';
import { declaredGrainOf, derivedGrainOf, grainOf, testedKeysOf } from './grain';
import { lineageOf } from './lineage';
import { scannedOn } from './source-columns';
import type { Link } from './stored-facts';
import { type Columns, flag, integer, list, table, type TableMaker, text } from './table';
import { inferredTypes } from './types';

const RELATIONS = ['model', 'seed', 'snapshot', 'source'] as const;
const IN_DAG = [...RELATIONS, 'analysis', 'test', 'unit_test', 'exposure'] as const;

const IDENTITY: Columns<Resource> = {
  unique_id: text(({ id }) => id),
  name: text(({ name }) => name),
  package_name: text(({ packageName }) => packageName),
  original_file_path: text(({ path }) => path),
  properties_yml_file_path: text(({ propertiesPath }) => propertiesPath),
  description: text(({ description }) => description),
  meta: text(({ meta }) => JSON.stringify(meta)),
};

const code = text(({ id }: Resource, { resources }) => resources.code(id)?.text);
const setting = (key: string) => text(({ config }: Resource) => textOf(config[key]));

const CONFIGURED: Columns<Resource> = {
  ...IDENTITY,
  resource_type: text(({ kind }) => kind),
  fqn: list(({ fqn }) => fqn),
  tags: list(({ tags }) => tags),
  enabled: flag(() => true),
  group: setting('group'),
  // Encoded twice, as dbt has it, so that one query serves both.
  config: text(({ config }) => JSON.stringify(JSON.stringify(config))),
};

const RELATIONAL: Columns<RelationResource> = {
  ...CONFIGURED,
  alias: text(({ alias }) => alias),
  database_name: text(({ database }) => database),
  schema_name: text(({ schema }) => schema),
  node_language: text(({ language }) => language),
  raw_code: code,
  materialized: setting('materialized'),
  incremental_strategy: setting('incremental_strategy'),
  on_schema_change: setting('on_schema_change'),
  unique_key: setting('unique_key'),
  full_refresh: flag(({ config }) => asFlag(config.full_refresh)),
  primary_key: list((each, context) => {
    const key = declaredGrainOf(each, context)?.columns ?? testedKeysOf(each, context)[0];
    return key ?? [];
  }),
  grain: list((each, context) => grainOf(each, context)?.columns ?? []),
  grain_declared: list((each, context) => declaredGrainOf(each, context)?.columns ?? []),
  grain_tested: list((each, context) => testedKeysOf(each, context)[0] ?? []),
  grain_inferred: list(({ id }, context) => derivedGrainOf(id, context) ?? []),
};

/** The tables of dbt's Information Schema that we can fill, with the columns that we can. */
export const OWN_TABLES: ReadonlyMap<string, TableMaker> = new Map(
  Object.entries({
    'dbt.project': table((context: CheckContext) => [context.analysis.project], {
      schema_version: integer(() => 1),
      project_name: text((project) => project.name()),
      adapter_type: text((project) => project.engine().adapter),
    }),
    'dbt.models': resourceTable(['model'], {
      ...RELATIONAL,
      access: text(({ access }) => access),
      contract_enforced: flag(({ contractEnforced }) => contractEnforced),
      // dbt writes an unset version as this text.
      version: text(({ version }) => version ?? 'null'),
      latest_version: text(({ latestVersion }) => latestVersion ?? 'null'),
      deprecation_date: text(
        ({ id }, { analysis }) => analysis.project.properties(id).deprecationDate,
      ),
    }),
    'dbt.seeds': resourceTable(['seed'], RELATIONAL),
    'dbt.snapshots': resourceTable(['snapshot'], RELATIONAL),
    'dbt.sources': resourceTable(['source'], {
      ...RELATIONAL,
      identifier: text(({ alias }) => alias),
      source_name: text(({ sourceName }) => sourceName),
      source_description: text(({ sourceDescription }) => sourceDescription),
      loader: text(({ loader }) => loader),
      freshness: text(({ freshness }) =>
        Object.keys(freshness).length > 0 ? JSON.stringify(freshness) : undefined,
      ),
    }),
    'dbt.analyses': resourceTable(['analysis'], { ...CONFIGURED, raw_code: code }),
    'dbt.data_tests': resourceTable(['test'], {
      ...CONFIGURED,
      test_name: text(({ generic }) => generic?.name),
      test_definition_package: text(({ generic }) => generic?.namespace),
      arguments: text(({ generic }) => generic && JSON.stringify(generic.arguments)),
      column_name: text(({ column }) => column),
      node_unique_id: text(({ attachedTo }) => attachedTo),
      severity: text(({ config }) => asText(config.severity)?.toUpperCase() ?? 'ERROR'),
      where: setting('where'),
    }),
    'dbt.unit_tests': resourceTable(['unit_test'], {
      ...CONFIGURED,
      model: text(({ dependsOn }, { resources }) => resources.get(dependsOn.nodes[0] ?? '')?.name),
    }),
    'dbt.macros': resourceTable(['macro'], {
      ...IDENTITY,
      macro_sql: code,
      depends_on_macros: list(({ dependsOn }) => dependsOn.macros),
    }),
    'dbt.exposures': resourceTable(['exposure'], {
      ...CONFIGURED,
      owner_name: text(({ owner }) => textOf(owner.name)),
      owner_email: text(({ owner }) => textOf(owner.email)),
      depends_on: list(({ dependsOn }) => dependsOn.nodes),
    }),
    'dbt.dag_nodes': resourceTable(IN_DAG, {
      unique_id: text(({ id }) => id),
      resource_type: text(({ kind }) => kind),
    }),
    'dbt.edges': table(edges, {
      parent_unique_id: text(({ parent }) => parent),
      child_unique_id: text(({ child }) => child),
    }),
    'dbt.node_columns': table(nodeColumns, {
      node_unique_id: text(({ id }) => id),
      column_name: text(({ name }) => name),
      column_index: integer(({ index }) => index),
      data_type_declared: text(({ entry }) => entry?.dataType),
      data_type_inferred: text(({ inferred }) => inferred()),
      data_type: text(({ entry, inferred }) => inferred() ?? entry?.dataType),
      description: text(({ entry }) => (entry?.description ? entry.description : undefined)),
      tags: list(({ entry }) => entry?.tags ?? []),
      meta: text(({ entry }) => entry && JSON.stringify(entry.meta)),
    }),
    'dbt.column_lineage': table(links, {
      parent_node_unique_id: text(({ parent }) => parent),
      parent_column_name: text(({ parentColumn }) => parentColumn),
      child_node_unique_id: text(({ child }) => child),
      child_column_name: text(({ column }) => column || undefined),
      evolution: text(({ evolution }) => evolution),
    }),
  }),
);

function resourceTable<Kind extends ResourceKind>(
  kinds: readonly Kind[],
  columns: Columns<ResourceOf<NoInfer<Kind>>>,
): TableMaker {
  return table<ResourceOf<Kind>>(all(...kinds), columns);
}

function all<Kind extends ResourceKind>(...kinds: Kind[]) {
  return ({ resources }: CheckContext) =>
    kinds.flatMap((kind) =>
      resources.ids(kind).flatMap((id) => resources.get(id) ?? []),
    ) as ResourceOf<Kind>[];
}

/** As in dbt's table, the macros that a resource calls are among its parents. */
function edges(context: CheckContext) {
  return all(
    ...IN_DAG,
    'semantic_model',
  )(context).flatMap(({ id, dependsOn }) =>
    [...dependsOn.nodes, ...dependsOn.macros].map((parent) => ({ parent, child: id })),
  );
}

/** Those that the SQL gives, and then those that only YAML names. */
function nodeColumns(context: CheckContext) {
  return all(...RELATIONS)(context).flatMap((relation) => {
    const { id } = relation;
    const given = (context.analysis.summary(id)?.columns ?? []).filter(({ name }) => name !== '');
    const find = columnFinder(given);
    let typeOf: ReturnType<typeof inferredTypes> | undefined;
    return [...given, ...relation.columns.filter(({ name }) => !find(name))].map(
      ({ name }, index) => ({
        ...{ id, name, index, entry: entryOf(relation, name) },
        inferred: () => (typeOf ??= inferredTypes(id, context))(name),
      }),
    );
  });
}

/** A column that only decides which rows there are is scanned by the model as a whole. */
function links(context: CheckContext): (Link & { readonly child: NodeId })[] {
  return all(
    'model',
    'snapshot',
  )(context).flatMap(({ id: child }) => {
    const made = [...lineageOf(child, context).columns.values()].flatMap((each) => each.links);
    const scanned = context.analysis.digest(child).edges.flatMap((edge): Link[] => {
      const { node: parent } = edge;
      if (parent === undefined) return [];
      const names = [...new Set(scannedOn(edge))].filter((name) => edge.dropped.includes(name));
      return names.map((parentColumn) => ({ column: '', parent, parentColumn, evolution: 'scan' }));
    });
    return [...made, ...scanned].map((link) => ({ ...link, child }));
  });
}

function textOf(value: Data | undefined): string | undefined {
  if (isMap(value)) return JSON.stringify(value);
  return Array.isArray(value) ? JSON.stringify(asTexts(value)) : asText(value);
}
