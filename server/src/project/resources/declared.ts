import type { Assignment } from '../config-merge';
import { asList, asMap, asText, asTexts, below, dig } from '../data';
import type { Data, NodeId, YamlPath } from '../node';
import type { NamedEntry } from '../outline';
import { literalCalls } from '../references';
import { BY_VALUE, single } from '../steps';
import { hasJinja, isRenderable } from '../values';
import { allDoubts, passDoubts, type Doubts } from './doubts';
import { inSteps, type Family } from './family';
import type { OwnedFile, Reading } from './reading';
import type { Fixture, Resource } from './resource';

type Kind = 'exposure' | 'unit_test' | 'semantic_model';

interface Declared {
  readonly resource: Resource;
  readonly mentions: readonly Mention[];
  readonly assignments: readonly Assignment[];
}

interface Mention {
  readonly nodes: readonly NodeId[];
  readonly doubts: Doubts;
  readonly at: YamlPath;
}

/** A kind of resource that is wholly an entry in YAML. */
export function declaredFamily(reading: Reading, kind: Kind): Family {
  const { host } = reading;
  const declaredIn = host.memo((file: string): Declared[] => {
    const owner = reading.owned('properties', file);
    if (!owner) return [];
    const inModels = kind === 'semantic_model' ? reading.entriesIn('models', file) : [];
    return [...reading.entriesIn(`${kind}s`, file), ...inModels.flatMap(semanticModelIn)].flatMap(
      (entry) => READERS[kind](entry, owner, reading),
    );
  }, BY_VALUE);
  const inFile = host.memo(
    (file: string) => declaredIn(file).map((it) => it.resource.id),
    BY_VALUE,
  );
  const files = () => reading.filesOf('properties').map(({ file }) => file);
  const index = single(
    host,
    () => new Map(files().flatMap((file) => inFile(file).map((id) => [id, file]))),
  );

  return {
    kinds: [kind],
    ids: () => [...index().keys()],
    inFile,
    find(id) {
      const file = index().get(id);
      const found =
        file === undefined ? undefined : declaredIn(file).find((it) => it.resource.id === id);
      return (
        found && {
          resource: () => found.resource,
          mention: (dependency) =>
            found.mentions.find(({ nodes }) => nodes.includes(dependency))?.at,
          configAt: (key) => found.assignments.findLast((each) => each.key === key)?.at,
        }
      );
    },
    prepare: () => inSteps(files(), inFile),
  };
}

type Reader = (entry: NamedEntry, owner: OwnedFile, reading: Reading) => Declared[];

const READERS: Readonly<Record<Kind, Reader>> = {
  exposure(entry, owner, reading) {
    const mentions = asList(entry.data.depends_on).map((written, index) =>
      mentionOf(written, below(entry.at, 'depends_on', index), owner, reading),
    );
    const evaluate = reading.parts.variables.inProperties(owner.packageName);
    return common('exposure', entry, owner, mentions, reading).map(({ fields, ...rest }) => {
      const isKnown = isRenderable(entry.data.owner, evaluate);
      const doubts = allDoubts(
        fields.doubts,
        isKnown ? {} : { properties: 'its owner cannot be worked out' },
      );
      const stated = asMap(evaluate(entry.data.owner));
      return { ...rest, resource: { ...fields, kind: 'exposure', owner: stated, doubts } };
    });
  },

  semantic_model(entry, owner, reading) {
    const at = entry.at.path[0] === 'models' ? entry.at : below(entry.at, 'model');
    const mention = mentionOf(entry.data.model, at, owner, reading);
    return common('semantic_model', entry, owner, [mention], reading).map(
      ({ fields, ...rest }) => ({
        ...rest,
        resource: { ...fields, kind: 'semantic_model' },
      }),
    );
  },

  unit_test(entry, owner, reading) {
    const [model = ''] = asTexts(
      reading.parts.variables.inProperties(owner.packageName)(entry.data.model),
    );
    return testedModels(model, entry, owner, reading).flatMap(({ mention, version }) =>
      common('unit_test', entry, owner, [mention], reading, [model]).map(({ fields, ...rest }) => {
        const id = version === undefined ? fields.id : `${fields.id}_v${version}`;
        return { ...rest, resource: { ...fields, id, kind: 'unit_test', ...fixturesOf(entry) } };
      }),
    );
  },
};

/** From dbt 1.12, a model's entry can make it a semantic model too. */
function semanticModelIn({ name, data, at }: NamedEntry): NamedEntry[] {
  if (!data.semantic_model) return [];
  const { name: own, enabled, config } = asMap(data.semantic_model);
  const { description } = data;
  return [
    {
      name: asText(own) ?? name,
      data: { model: `ref('${name}')`, description, config: { enabled, ...asMap(config) } },
      at: below(at, 'semantic_model'),
    },
  ];
}

/** Empty if it is disabled. `within` stands before its name in its id and fqn. */
function common(
  kind: Kind,
  entry: NamedEntry,
  { packageName, file, folders }: OwnedFile,
  mentions: readonly Mention[],
  reading: Reading,
  within: readonly string[] = [],
) {
  const { name, at } = entry;
  const fqn = [packageName, ...folders, ...within, name];
  const sections = [kind === 'semantic_model' ? 'semantic-models' : `${kind}s`];
  const configured = reading.configure({
    packageName,
    fqn,
    sections,
    entry,
    beside: ['meta', 'tags'],
  });
  if (!configured.isEnabled) return [];
  const description = reading.describe(packageName, entry.data.description);
  const fields = {
    id: [kind, packageName, ...within, name].join('.'),
    ...{ name, label: name, fqn, at, language: 'yaml' as const },
    ...reading.placed(packageName, file),
    ...configured.fields,
    description: description.text,
    dependsOn: { nodes: [...new Set(mentions.flatMap(({ nodes }) => nodes))], macros: [] },
    doubts: allDoubts(configured.doubts, description.doubts, ...mentions.map((it) => it.doubts)),
  };
  return [{ fields, mentions, assignments: configured.assignments }];
}

function mentionOf(
  written: Data | undefined,
  at: YamlPath,
  { packageName }: OwnedFile,
  reading: Reading,
): Mention {
  const text = asText(written) ?? '';
  const pass = reading.snippet(packageName, hasJinja(text) ? text : `{{ ${text} }}`);
  const { nodes, doubts } = reading.resolveAll(pass.references, packageName);
  const metrics = literalCalls(text, ['metric']).map(({ positional }) =>
    ['metric', ...[packageName, ...asTexts(positional.map((it) => it ?? null))].slice(-2)].join(
      '.',
    ),
  );
  return {
    nodes: [...nodes, ...metrics],
    doubts: allDoubts(passDoubts(pass, 'a dependency'), doubts),
    at,
  };
}

/** A test of a versioned model becomes one test for each version that it takes. */
function testedModels(
  name: string,
  { data, at }: NamedEntry,
  { packageName }: OwnedFile,
  reading: Reading,
) {
  const { registry } = reading.parts;
  const { nodes, doubts, dangles } = reading.resolveAll([{ kind: 'ref', name }], packageName);
  const mention: Mention = { nodes, doubts, at: below(at, 'model') };
  const latest = nodes[0] === undefined ? undefined : registry.draft(nodes[0]);
  const [described] = latest?.node.version === undefined ? [] : latest.entries;
  if (!described) return dangles ? [] : [{ mention, version: undefined }];
  const [included, excluded] = [
    asTexts(dig(data, 'versions', 'include')),
    asTexts(dig(data, 'versions', 'exclude')),
  ];
  return registry
    .describedIn(described.file)
    .filter((node) => node.kind === 'model' && node.name === name)
    .filter(
      ({ version = '' }) =>
        (included.length === 0 || included.includes(version)) && !excluded.includes(version),
    )
    .map(({ id, version }) => ({ mention: { ...mention, nodes: [id] }, version }));
}

export function fixturesOf({ data, at }: Pick<NamedEntry, 'data' | 'at'>) {
  return {
    given: asList(data.given).map((it, index) => fixtureOf(it, below(at, 'given', index))),
    expect: fixtureOf(data.expect, below(at, 'expect')),
  };
}

function fixtureOf(written: Data | undefined, at: YamlPath): Fixture {
  return { format: asText(dig(written, 'format')) ?? 'dict', at };
}
