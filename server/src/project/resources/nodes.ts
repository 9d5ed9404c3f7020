import { splitBlocks } from '../../jinja/blocks';
import { listedColumns } from '../columns';
import { asFlag, asMap, asText, asTexts, dig } from '../data';
import type { Node, NodeId } from '../node';
import { BY_VALUE } from '../steps';
import { isRenderable } from '../values';
import { columnOf, constraintsOf } from './columns';
import { allDoubts, configDoubts } from './doubts';
import { inSteps, type Family, type Found } from './family';
import {
  constrained,
  dependenciesOf,
  mentionBesideCode,
  mentionInPython,
  type Dependencies,
} from './node-dependencies';
import type { Reading } from './reading';
import { relationOf } from './relation';
import type { Code, Resource } from './resource';
import { configArgument, trimmedCode } from './snippets';
import { sourceFields } from './sources';

const KINDS = ['model', 'seed', 'snapshot', 'source'] as const;

/** Models, seeds, snapshots and sources. */
export function nodeFamily(reading: Reading): Family {
  const { registry } = reading.parts;
  const dependencies = reading.host.memo((id: NodeId) => dependenciesOf(id, reading), BY_VALUE);
  const calls = reading.host.memo((id: NodeId) => {
    const isSql = registry.declared(id)?.language === 'sql';
    return isSql ? reading.parts.renderer().firstCalls(id) : [];
  });

  const found = (node: Node): Found => ({
    resource: () => resourceOf(node, dependencies(node.id), reading),
    parents: () => dependencies(node.id).dependsOn.nodes,
    code: () => codeOf(node, reading),
    mention: (dependency) =>
      reading.callTo(dependency, calls(node.id), node) ??
      mentionInPython(node, dependency, reading) ??
      mentionBesideCode(node, dependency, calls(node.id), reading),
    configAt: (key) =>
      reading.parts.configs.at(node.id, key) ?? configArgument(key, calls(node.id), node.file),
  });

  return {
    kinds: KINDS,
    ids: (kind) =>
      KINDS.filter((each) => each === kind).flatMap((each) =>
        registry.ofKind(each).map(({ id }) => id),
      ),
    inFile: (file) =>
      [...registry.nodesIn(file), ...registry.describedIn(file)].map(({ id }) => id),
    find(id) {
      const node = registry.node(id);
      return node && !registry.draft(id)?.stored ? found(node) : undefined;
    },
    *prepare() {
      yield* inSteps(reading.filesOf('properties'), ({ file }) => reading.parts.yaml(file));
      yield* inSteps(registry.everyDeclared(), ({ id }) => registry.node(id));
    },
  };
}

function resourceOf(node: Node, dependencies: Dependencies, reading: Reading): Resource {
  const { registry, configs, entries } = reading.parts;
  const { doubts, ...described } = describedNode(node, reading);
  const { doubts: relationDoubts, ...relation } = relationOf(node, reading);
  const config = configs.config(node.id);
  const common = {
    ...node,
    ...reading.placed(node.packageName, node.file),
    ...described,
    ...relation,
    config,
    meta: asMap(config.meta),
    tags: asTexts(config.tags),
    dependsOn: dependencies.dependsOn,
    doubts: allDoubts(
      doubts,
      dependencies.doubts,
      configDoubts(configs.unknown(node.id)),
      relationDoubts,
    ),
  };
  switch (node.kind) {
    case 'seed':
    case 'snapshot':
      return { ...common, kind: node.kind };
    case 'source': {
      const source = sourceFields(node, entries(node.id), reading);
      const all = allDoubts(common.doubts, source.doubts);
      return { ...common, ...source.fields, kind: node.kind, doubts: all };
    }
    case 'model': {
      const access = asText(config.access) ?? 'protected';
      const holder = constrained(node.id, reading);
      const evaluate = reading.parts.variables.inProperties(node.packageName);
      return {
        ...common,
        kind: node.kind,
        config: { ...config, access },
        access,
        contractEnforced: asFlag(dig(config, 'contract', 'enforced')) === true,
        constraints: holder ? constraintsOf(holder, evaluate) : [],
        latestVersion: registry.draft(node.id)?.latestVersion,
        refs: dependencies.refs,
      };
    }
  }
}

function describedNode({ id, kind, name, packageName }: Node, reading: Reading) {
  const { parts } = reading;
  const evaluate = parts.variables.inProperties(packageName);
  const entries = parts.entries(id).filter(({ role }) => role !== 'source');
  const at = entries.at(-1)?.at;
  const written = entries.map(({ data }) => data.description).findLast(Boolean);
  const description = reading.describe(packageName, written);
  const columns = listedColumns(entries, evaluate).map((entry) => ({
    entry,
    ...reading.describe(packageName, entry.data.description),
  }));
  const isKnown = columns.every(({ entry: { data } }) =>
    [data.data_type, data.meta, data.tags, data.config].every((it) => isRenderable(it, evaluate)),
  );
  const owner = at && kind !== 'source' ? reading.owned('properties', at.file) : undefined;
  return {
    at,
    propertiesPath: owner && reading.placed(owner.packageName, owner.file).path,
    description: description.text,
    // A column that is listed twice keeps its first place and its last entry.
    columns: [
      ...new Map(
        columns.map(({ entry, text }) => [entry.name, columnOf(entry, text, evaluate)]),
      ).values(),
    ],
    doubts: allDoubts(
      reading.yamlDoubts(name, at),
      description.doubts,
      ...columns.flatMap(({ doubts }) => doubts ?? []),
      isKnown ? undefined : { properties: 'a property of a column cannot be worked out' },
    ),
  };
}

function codeOf({ kind, name, file, language }: Node, { parts }: Reading): Code | undefined {
  if (language !== 'sql' && language !== 'python') return undefined;
  const text = parts.text(file);
  if (kind !== 'snapshot' || text === undefined) return trimmedCode(file, text);
  const span = splitBlocks(text, file, ['snapshot']).blocks.find(
    (it) => it.name === name,
  )?.bodySpan;
  return span && { file, ...span, text: text.slice(span.start, span.end) };
}
