import { append } from '../../../../shared/src/grouped';
import { asFlag, asList, asMap, asText, asTexts, dig, isMap } from '../data';
import { enabledIn, pathOf, propertiesPathOf, withoutNulls } from '../manifest';
import type { DataMap, NodeId, YamlPath } from '../node';
import { single } from '../steps';
import type { Evaluate } from '../values';
import { columnOf, constraintsOf } from './columns';
import { fixturesOf } from './declared';
import { inSteps, type Family } from './family';
import { parametersIn } from './macros';
import type { Reading } from './reading';
import { RESOURCE_KINDS, type Resource } from './resource';

const SECTIONS = ['nodes', 'sources', 'macros', 'exposures', 'unit_tests', 'semantic_models'];

/** The resources of a `manifest.json`. */
export function recordedFamily(reading: Reading): Family {
  const { host, parts } = reading;
  const records = single(host, () => {
    const json = parts.artifacts.json() ?? {};
    return new Map(SECTIONS.flatMap((section) => enabledIn(json[section])));
  });
  const resource = host.memo((id: NodeId) => {
    const record = records().get(id);
    return record && resourceOf(id, record, reading);
  });
  const indexes = single(host, () => {
    const [byFile, bySubject] = [new Map<string, NodeId[]>(), new Map<NodeId, NodeId[]>()];
    for (const found of [...records().keys()].flatMap((id) => resource(id) ?? [])) {
      for (const file of [found.file, found.at?.file ?? found.file]) append(byFile, file, found.id);
      if (found.kind === 'test' && found.attachedTo) append(bySubject, found.attachedTo, found.id);
    }
    return { byFile, bySubject };
  });

  return {
    kinds: RESOURCE_KINDS,
    ids: (kind) => [...records().keys()].filter((id) => id.startsWith(`${kind}.`)),
    inFile: (file) => indexes().byFile.get(file) ?? [],
    attached: (id) => indexes().bySubject.get(id) ?? [],
    find(id) {
      const found = resource(id);
      const { raw_code: raw, macro_sql: ofMacro } = records().get(id) ?? {};
      const text = found?.language === 'yaml' ? undefined : asText(raw ?? ofMacro);
      return (
        found && {
          resource: () => found,
          code: () => (text ? { file: found.file, start: 0, end: text.length, text } : undefined),
        }
      );
    },
    calledByHooks: () =>
      [...records()]
        .filter(([id]) => id.startsWith('operation.'))
        .flatMap(([, record]) => asTexts(dig(record, 'depends_on', 'macros'))),
    prepare: () => inSteps(records().keys(), resource),
  };
}

function resourceOf(id: NodeId, record: DataMap, reading: Reading): Resource | undefined {
  const common = commonOf(id, record, reading);
  const at = common.at ?? { file: common.file, path: ['manifest', id] };
  const text = (key: string) => asText(record[key]) ?? '';
  const kind = RESOURCE_KINDS.find((each) => each === record.resource_type);
  switch (kind) {
    case 'model':
      return {
        ...{ ...common, ...relationOf(record, at), kind },
        config: { access: text('access') || 'protected', ...common.config },
        access: text('access') || 'protected',
        contractEnforced: asFlag(dig(record, 'contract', 'enforced')) === true,
        constraints: constraintsOf({ data: record, at }, asWritten),
        latestVersion: asText(record.latest_version),
        refs: asList(record.refs).map((ref) => ({
          name: asText(dig(ref, 'name')) ?? '',
          version: asText(dig(ref, 'version')),
        })),
      };
    case 'seed':
    case 'snapshot':
      return { ...common, ...relationOf(record, at), kind };
    case 'source':
      return {
        ...{ ...common, ...relationOf(record, at), kind },
        sourceName: text('source_name'),
        sourceAt: at,
        sourceDescription: text('source_description'),
        loader: text('loader'),
        freshness: asMap(record.freshness),
      };
    case 'macro':
      return {
        ...{ ...common, kind },
        parameters: parametersIn(text('macro_sql')),
        arguments: asList(record.arguments).map((each) => ({
          name: asText(dig(each, 'name')) ?? '',
          description: asText(dig(each, 'description')) ?? '',
          at,
        })),
      };
    case 'exposure':
      return { ...common, kind, owner: withoutNulls(record.owner) };
    case 'test': {
      const { name, namespace, kwargs } = asMap(record.test_metadata);
      const generic = {
        name: asText(name) ?? '',
        namespace: asText(namespace),
        arguments: asMap(kwargs),
      };
      return {
        ...{ ...common, kind },
        generic: name === undefined ? undefined : generic,
        attachedTo: asText(record.attached_node),
        column: asText(record.column_name),
      };
    }
    case 'unit_test':
      return { ...common, kind, ...fixturesOf({ data: record, at }) };
    case 'semantic_model':
    case 'analysis':
      return { ...common, kind };
    case undefined:
      return undefined;
  }
}

function commonOf(id: NodeId, record: DataMap, { parts }: Reading) {
  const [name, packageName] = [asText(record.name) ?? id, asText(record.package_name) ?? ''];
  const path = pathOf(record.original_file_path) ?? '';
  const propertiesPath = propertiesPathOf(record);
  const isInYaml = /\.ya?ml$/.test(path);
  const described = propertiesPath ?? (isInYaml ? path : undefined);
  const config = withoutNulls(record.config);
  const distinct = (key: string) => [...new Set(asTexts(dig(record, 'depends_on', key)))];
  return {
    ...{ id, name, label: name, packageName, path, propertiesPath, config },
    fqn: asTexts(record.fqn ?? [packageName, name]),
    file: parts.stored.fileOf(packageName, path),
    language: isInYaml ? ('yaml' as const) : ('sql' as const),
    own: packageName === parts.name(),
    ...parts.registry.declared(id),
    at:
      described === undefined
        ? undefined
        : { file: parts.stored.fileOf(packageName, described), path: ['manifest', id] },
    description: asText(record.description) ?? '',
    meta: isMap(record.meta) ? record.meta : asMap(config.meta),
    tags: asTexts(record.tags ?? config.tags),
    dependsOn: { nodes: distinct('nodes'), macros: distinct('macros') },
    doubts: {},
  };
}

function relationOf(record: DataMap, at: YamlPath) {
  return {
    database: asText(record.database),
    schema: asText(record.schema),
    alias: asText(record.alias ?? record.identifier ?? record.name) ?? '',
    columns: Object.entries(asMap(record.columns)).map(([name, data]) =>
      columnOf({ name, data: asMap(data), at }, asText(dig(data, 'description')) ?? '', asWritten),
    ),
  };
}

/** A manifest's values are already rendered. */
const asWritten: Evaluate = (value) => value;
