import { asMap, asText, below, dig, isList, isMap } from '../data';
import type { Data, DataMap, Node, NodeId } from '../node';
import type { FirstPass, Reference } from '../rendering';
import { BY_VALUE, single } from '../steps';
import { hasJinja } from '../values';
import { allDoubts, passDoubts } from './doubts';
import { inSteps, type Family, type Found } from './family';
import type { Macros } from './macros';
import type { Reading } from './reading';
import type { TestResource } from './resource';
import { standIn, unlessBroken } from './snippets';
import { TEST_CONFIG, writtenTests, type WrittenTest } from './written-tests';

/** dbt renders an argument that is one of these calls as if it had braces around it. */
const BARE_CALL = /^\s*(?:env_var|ref|var|source|doc)\s*\(.+\)\s*$/;
/** dbt does not render these two, so they depend on no other macro. */
const UNRENDERED = ['macro.dbt.test_not_null', 'macro.dbt.test_unique'];

/** The tests that are listed under nodes and their columns. */
export function genericTestFamily(reading: Reading, macros: Macros): Family {
  const { host, parts } = reading;
  const { registry } = parts;
  // A test's id does not name its node. This spares reading every node's tests to find one.
  const lastSubjects = new Map<NodeId, NodeId>();

  const written = host.memo((id: NodeId) => {
    const draft = registry.draft(id);
    const tests = draft && !draft.stored ? writtenTests(draft.node, reading) : [];
    for (const test of tests) lastSubjects.set(test.id, id);
    return tests;
  }, BY_VALUE);
  const enabled = host.memo((id: NodeId): TestResource[] => {
    const tests = written(id);
    const node = tests.length > 0 && registry.node(id);
    return node ? tests.flatMap((test) => build(test, node, reading, macros).resource ?? []) : [];
  }, BY_VALUE);
  const subjects = single(
    host,
    () => [...new Set(registry.everyDeclared().map(({ id }) => id))],
    BY_VALUE,
  );
  const everySubject = single(
    host,
    () => new Map(subjects().flatMap((id) => written(id).map((test) => [test.id, id]))),
  );

  function foundIn(subject: NodeId | undefined, id: NodeId): Found | undefined {
    const resource =
      subject === undefined ? undefined : enabled(subject).find((it) => it.id === id);
    if (subject === undefined || !resource) return undefined;
    const built = () => {
      const [test, node] = [written(subject).find((it) => it.id === id), registry.node(subject)];
      return test && node && build(test, node, reading, macros);
    };
    return {
      resource: () => resource,
      mention: (dependency) => built()?.mention(dependency),
      configAt: (key) => built()?.configAt(key),
    };
  }

  return {
    kinds: ['test'],
    ids: () => subjects().flatMap((id) => enabled(id).map((test) => test.id)),
    inFile: (file) =>
      registry
        .describedIn(file)
        .flatMap(({ id }) => enabled(id))
        .flatMap((test) => (test.file === file ? test.id : [])),
    find: (id) => foundIn(lastSubjects.get(id), id) ?? foundIn(everySubject().get(id), id),
    attached: (id) => enabled(id).flatMap((test) => (test.attachedTo === id ? test.id : [])),
    prepare: () => inSteps(subjects(), enabled),
  };
}

function build(test: WrittenTest, node: Node, reading: Reading, macros: Macros) {
  const { id, name, generic, column, entry, at } = test;
  const { packageName, file, folders } = test.owner;
  const passes = Object.entries(generic.arguments)
    .filter(([key]) => key !== 'model' && key !== 'column_name')
    .flatMap(([key, value]) =>
      templatesIn(value).map((text) => ({ key, ...reading.snippet(packageName, text) })),
    );
  const own = macroIds(test, macros);
  const body = bodyPass(own[0], test, reading, macros);
  const references = [
    ...passes.flatMap((it) => it.references),
    referenceTo(node),
    ...(body?.references ?? []),
  ];
  const resolved = reading.resolveAll(references, packageName);
  const fqn = [packageName, ...folders, name];
  const configured = reading.configure({
    ...{ packageName, fqn, entry },
    sections: ['tests', 'data_tests'],
    defaults: { materialized: 'test' },
    beside: TEST_CONFIG,
    beneath: body?.configs,
  });
  const description = reading.describe(packageName, entry.data.description);
  const resource: TestResource = {
    ...{ id, kind: 'test', name, label: name, fqn, language: 'yaml', at, generic, column },
    ...reading.placed(packageName, file),
    ...configured.fields,
    tags: [...new Set([...test.tags, ...configured.fields.tags])],
    description: description.text,
    attachedTo: node.kind === 'source' ? undefined : node.id,
    dependsOn: {
      nodes: resolved.nodes,
      macros: [...new Set([...own, ...passes.flatMap((pass) => pass.macros ?? [])])],
    },
    doubts: allDoubts(
      configured.doubts,
      resolved.doubts,
      description.doubts,
      ...passes.map((pass) => passDoubts(pass, 'an argument')),
    ),
  };
  return {
    resource: configured.isEnabled && !resolved.dangles ? resource : undefined,
    configAt: configured.at,
    mention(dependency: NodeId) {
      const pass = passes.find((each) =>
        reading.resolveAll(each.references, packageName).nodes.includes(dependency),
      );
      if (!pass) return at;
      const paths = [below(entry.at, 'arguments', pass.key), below(entry.at, pass.key)];
      return (
        paths.find((path) => dig(reading.parts.yaml(file).data, ...path.path) !== undefined) ?? at
      );
    },
  };
}

function referenceTo({ sourceName, name, version, packageName }: Node): Reference {
  return sourceName === undefined
    ? { kind: 'ref', name, version, packageName }
    : { kind: 'source', sourceName, name };
}

function templatesIn(value: Data | undefined): string[] {
  if (isList(value) || isMap(value)) return Object.values(value).flatMap(templatesIn);
  const text = asText(value) ?? '';
  if (BARE_CALL.test(text)) return [`{{ ${text} }}`];
  return hasJinja(text) ? [text] : [];
}

/** The test's own macro comes first. */
function macroIds({ generic, owner }: WrittenTest, macros: Macros): [NodeId, ...NodeId[]] {
  const named = (name: string) => macros.lookUp(name, owner.packageName) ?? `macro.dbt.${name}`;
  const name = `test_${generic.name}`;
  const own = generic.namespace === undefined ? named(name) : `macro.${generic.namespace}.${name}`;
  // dbt also counts the macro that the name would mean without its namespace.
  const bare = macros.lookUp(name, owner.packageName) ?? own;
  return UNRENDERED.includes(own) ? [own] : [own, bare, named('get_where_subquery')];
}

/** A test's macro may itself set config or name nodes. */
function bodyPass(
  macro: NodeId,
  test: WrittenTest,
  reading: Reading,
  macros: Macros,
): FirstPass | undefined {
  const definition = macros.definition(macro);
  if (!definition || !/\b(?:config|ref|source)\s*\(/.test(definition.code.text)) return undefined;
  const template = unlessBroken(() => definition.block.template());
  const { packageName } = test.owner;
  const evaluate = reading.parts.variables.inProperties(packageName);
  const given: DataMap = { ...test.generic.arguments, ...asMap(evaluate(test.generic.arguments)) };
  return template && reading.parts.renderer().trace(standIn(packageName), template, given).pass;
}
