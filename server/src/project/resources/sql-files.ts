import { append } from '../../../../shared/src/grouped';
import { parseTemplate } from '../../jinja/parse';
import { UNREAD } from '../context/first-pass';
import type { Trace } from '../context/scope';
import type { NodeId } from '../node';
import type { FirstPass } from '../rendering';
import { BY_VALUE, single } from '../steps';
import { allDoubts, codeDoubts } from './doubts';
import { inSteps, type Family } from './family';
import { holdsGenericTests } from './macros';
import type { OwnedFile, Reading } from './reading';
import type { AnalysisResource, TestResource } from './resource';
import { configArgument, standIn, trimmedCode, unlessBroken } from './snippets';

const TRAITS = {
  test: {
    files: 'tests',
    key: 'data_tests',
    sections: ['tests', 'data_tests'],
    above: [],
    materialized: 'test',
  },
  analysis: {
    files: 'analyses',
    key: 'analyses',
    sections: ['models'],
    above: ['analysis'],
    materialized: 'view',
  },
} as const;
type Kind = keyof typeof TRAITS;

/** Singular tests or analyses: each is a SQL file, which YAML may describe. */
export function sqlFileFamily(reading: Reading, kind: Kind): Family {
  const { host, parts } = reading;
  const { files, key } = TRAITS[kind];
  const isOne = (it: OwnedFile) =>
    kind !== 'test' || !(holdsGenericTests(it) || it.folders[0] === 'fixtures');
  const all = () => reading.filesOf(files).filter(isOne);

  const trace = host.memo((file: string): Trace => {
    const [owner, text] = [reading.owned(files, file), parts.text(file)];
    const template = text === undefined ? undefined : unlessBroken(() => parseTemplate(text, file));
    if (!owner || !template) return { pass: UNREAD, calls: [] };
    return parts.renderer().trace(standIn(owner.packageName, owner.stem, file), template);
  });
  const pass = host.memo((file: string) => trace(file).pass, BY_VALUE);
  function built(file: string) {
    const owner = reading.owned(files, file);
    return owner && isOne(owner) ? build(kind, owner, pass(file), reading) : undefined;
  }
  const resourceIn = host.memo((file: string) => built(file)?.resource, BY_VALUE);
  const index = single(host, () => {
    const byId = new Map<NodeId, string[]>();
    for (const it of all()) append(byId, `${kind}.${it.packageName}.${it.stem}`, it.file);
    return byId;
  });
  const enabled = (id: NodeId) => index().get(id)?.map(resourceIn).find(Boolean);

  return {
    kinds: [kind],
    ids: () => all().flatMap(({ file }) => resourceIn(file)?.id ?? []),
    inFile(file) {
      const packageName = reading.owned('properties', file)?.packageName;
      if (packageName === undefined) return [resourceIn(file)?.id ?? []].flat();
      return reading
        .namesIn(key, file)
        .flatMap(({ name }) => enabled(`${kind}.${packageName}.${name}`)?.id ?? []);
    },
    find(id) {
      const resource = enabled(id);
      if (!resource) return undefined;
      const { file } = resource;
      return {
        resource: () => resource,
        code: () => trimmedCode(file, parts.text(file)),
        mention: (dependency) => reading.callTo(dependency, trace(file).calls, resource),
        configAt: (name) =>
          built(file)?.configAt(name) ?? configArgument(name, trace(file).calls, file),
      };
    },
    prepare: () => inSteps(all(), ({ file }) => resourceIn(file)),
  };
}

function build(kind: Kind, owner: OwnedFile, pass: FirstPass, reading: Reading) {
  const { key, sections, above, materialized } = TRAITS[kind];
  const { packageName, file, folders, stem: name } = owner;
  const fqn = [packageName, ...above, ...folders, name];
  const entry = reading.patch(key, packageName, name);
  const configured = reading.configure({
    ...{ packageName, fqn, sections, entry },
    defaults: { materialized },
    beside: ['meta'],
    calls: pass.configs,
  });
  const resolved = reading.resolveAll(pass.references, packageName);
  const description = reading.describe(packageName, entry?.data.description);
  const resource: TestResource | AnalysisResource = {
    ...{ id: `${kind}.${packageName}.${name}`, kind, name, label: name, fqn, language: 'sql' },
    ...reading.placed(packageName, file),
    ...configured.fields,
    at: entry?.at,
    propertiesPath: entry && reading.placed(packageName, entry.at.file).path,
    description: description.text,
    dependsOn: { nodes: resolved.nodes, macros: pass.macros ?? [] },
    doubts: allDoubts(
      reading.yamlDoubts(name, entry?.at),
      codeDoubts(pass),
      configured.doubts,
      resolved.doubts,
      description.doubts,
    ),
  };
  const isEnabled = configured.isEnabled && !(kind === 'test' && resolved.dangles);
  return { resource: isEnabled ? resource : undefined, configAt: configured.at };
}
