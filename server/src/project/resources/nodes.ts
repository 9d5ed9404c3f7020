import { splitBlocks } from '../../jinja/blocks';
import { defaultLocation } from '../context/target';
import { asFlag, asList, asMap, asText, asTexts, below, dig } from '../data';
import type { Node, NodeId } from '../node';
import { referenceIn } from '../references';
import { BY_VALUE } from '../steps';
import { isRenderable } from '../values';
import { columnOf, constraintsOf } from './columns';
import { allDoubts, codeDoubts, configDoubts, passDoubts, type Doubts } from './doubts';
import { inSteps, type Family, type Found } from './family';
import type { Reading } from './reading';
import type { Code, Resource } from './resource';
import { configArgument, hookTexts, trimmedCode } from './snippets';
import { sourceFields } from './sources';

const KINDS = ['model', 'seed', 'snapshot', 'source'] as const;
const HOOKS = ['pre_hook', 'post_hook'];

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
      reading.callTo(dependency, calls(node.id), node) ?? mentionInYaml(node, dependency, reading),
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

type Dependencies = ReturnType<typeof dependenciesOf>;

/** dbt counts what hooks and foreign keys name along with what the code does. */
function dependenciesOf(id: NodeId, reading: Reading) {
  const { registry, templates, configs } = reading.parts;
  const node = registry.declared(id);
  if (!node || node.kind === 'source') {
    return { dependsOn: { nodes: [], macros: [] }, refs: [], doubts: {} };
  }
  const own = templates.firstPass(id);
  const config = configs.config(id);
  const hooks = HOOKS.flatMap((key) => hookTexts(config[key])).map((it) =>
    reading.passIn(node, it),
  );
  const passes = [own, ...hooks];
  const references = [
    ...passes.flatMap((pass) => pass.references),
    ...foreignKeys(node, reading).map(({ reference }) => reference),
  ];
  const { nodes, doubts } = reading.resolveAll(references, node.packageName);
  return {
    dependsOn: { nodes, macros: [...new Set(passes.flatMap(({ macros = [] }) => macros))] },
    refs: references.flatMap((it) =>
      it.kind === 'ref' ? { name: it.name, version: it.version } : [],
    ),
    doubts: allDoubts(codeDoubts(own), ...hooks.map((pass) => passDoubts(pass, 'a hook')), doubts),
  };
}

function constrained(id: NodeId, { parts }: Reading) {
  return parts.entries(id).findLast(({ data }) => asList(data.constraints).length > 0);
}

function foreignKeys({ id, kind }: Node, reading: Reading) {
  if (kind !== 'model') return [];
  return [constrained(id, reading) ?? [], reading.parts.columns(id)]
    .flat()
    .flatMap(({ data, at }) =>
      asList(data.constraints).flatMap((constraint, index) => {
        const reference = referenceIn(dig(constraint, 'to'));
        return reference ? { reference, at: below(at, 'constraints', index, 'to') } : [];
      }),
    );
}

function mentionInYaml(node: Node, dependency: NodeId, reading: Reading) {
  const { registry, configs, entries } = reading.parts;
  const key = foreignKeys(node, reading).find(
    ({ reference }) => registry.resolve(reference, node.packageName) === dependency,
  );
  const hook = HOOKS.flatMap((each) => configs.assignments(node.id, each)).find(({ value }) =>
    hookTexts(value).some((text) => {
      const { references, macros = [] } = reading.passIn(node, text);
      return [...macros, ...reading.resolveAll(references, node.packageName).nodes].includes(
        dependency,
      );
    }),
  );
  const [entry] = node.language === 'yaml' && node.kind === 'snapshot' ? entries(node.id) : [];
  return key?.at ?? hook?.at ?? (entry && below(entry.at, 'relation'));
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
  const columns = parts.columns(id).map((entry) => ({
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

function relationOf({ id, name }: Node, { parts }: Reading) {
  const { database, schema, identifier } = parts.renderer().pathOf(id);
  const placeholder = defaultLocation(parts.target(), parts.name()).schema;
  const doubts: Doubts = `_${schema ?? ''}_`.toLowerCase().includes(`_${placeholder}_`)
    ? { schema: "its schema is built on the target's, and profiles are not read for that" }
    : {};
  return {
    database: database ?? undefined,
    schema: schema ?? undefined,
    alias: identifier ?? name,
    doubts,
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
