import { asList, below, dig } from '../data';
import type { Node, NodeId } from '../node';
import { referenceIn } from '../references';
import type { Call } from '../rendering';
import { allDoubts, codeDoubts, passDoubts } from './doubts';
import type { Reading } from './reading';
import { configArgument, hookTexts } from './snippets';

const HOOKS = ['pre_hook', 'post_hook'];

export type Dependencies = ReturnType<typeof dependenciesOf>;

/** dbt counts what hooks and foreign keys name along with what the code does. */
export function dependenciesOf(id: NodeId, reading: Reading) {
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

export function constrained(id: NodeId, { parts }: Reading) {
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

export function mentionInPython(
  { file, language, packageName }: Node,
  dependency: NodeId,
  { parts }: Reading,
) {
  const text = language === 'python' ? (parts.text(file) ?? '') : '';
  const call = [...text.matchAll(/\bdbt\.((?:ref|source)\s*\([^()]*\))/g)].find(([, written]) => {
    const reference = referenceIn(written);
    return reference && parts.registry.resolve(reference, packageName) === dependency;
  });
  return call && { file, start: call.index, end: call.index + call[0].length };
}

/** In a foreign key, a hook, or a YAML snapshot's `relation`. */
export function mentionBesideCode(
  node: Node,
  dependency: NodeId,
  calls: readonly Call[],
  reading: Reading,
) {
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
  const inCall = hook && configArgument(hook.key, calls, node.file);
  return key?.at ?? hook?.at ?? inCall ?? (entry && below(entry.at, 'relation'));
}
