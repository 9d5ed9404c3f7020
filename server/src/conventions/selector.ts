import { z } from 'zod';
import { asFlag, asTexts, dig } from '../project/data';
import type { NodeId } from '../project/node';
import { isWithin } from '../project/paths';
import type { Resource, ResourceKind, Resources } from '../project/resources/resource';
import { withRelatives } from '../project/select';
import { wildcard } from '../project/selector-methods';
import { parseSelector, SelectorError } from '../project/selector-syntax';
import type { Criterion, Selector } from '../project/selector-syntax';

/**
 * The resources that a valid selector picks. It has dbt's syntax, but dbt-bouncer's meaning: a bare
 * word is a name, any kind of resource can match, and a test is not taken along with its model.
 */
export function selectResources(selector: string, resources: Resources): ReadonlySet<NodeId> {
  const all = KINDS.flatMap((kind) => resources.ids(kind)).flatMap((id) => resources.get(id) ?? []);
  const parents = (id: NodeId) => resources.get(id)?.dependsOn.nodes ?? [];
  const picked = (criterion: Criterion) => {
    const ids = all.filter(matcherOf(criterion)).map(({ id }) => id);
    return withRelatives(ids, criterion, parents, (id) => resources.readers(id));
  };
  return new Set(
    alternativesIn(selector).flatMap((criteria) => {
      const [first = [], ...others] = criteria.map(picked);
      return [...first].filter((id) => others.every((other) => other.has(id)));
    }),
  );
}

export const selectorSchema = z.string().superRefine((selector, context) => {
  try {
    alternativesIn(selector).flat().forEach(matcherOf);
  } catch (error) {
    if (!(error instanceof SelectorError)) throw error;
    context.addIssue(error.message.replace(/\.$/, ''));
  }
});

const KINDS: readonly ResourceKind[] = [
  ...(['model', 'seed', 'snapshot', 'source', 'macro', 'exposure'] as const),
  ...(['test', 'unit_test', 'semantic_model', 'analysis'] as const),
];

function alternativesIn(selector: string): Criterion[][] {
  const partsOf = (each: Selector) => ('parts' in each ? each.parts : []);
  return partsOf(parseSelector(selector, () => 'name')).map((group) =>
    partsOf(group).filter((each) => each.kind === 'criterion'),
  );
}

function matcherOf({ method, value }: Criterion): (resource: Resource) => boolean {
  if (method.startsWith('config.')) {
    return ({ config }) => {
      const set = dig(config, method.slice('config.'.length));
      return typeof set === 'boolean' ? set === asFlag(value) : asTexts(set).includes(value);
    };
  }
  const matches = wildcard(value);
  switch (method) {
    case 'name':
      return ({ name }) => matches(name);
    case 'fqn':
      return ({ fqn }) => fqn.length > 0 && matches(fqn.join('.'));
    case 'tag':
      return ({ tags }) => tags.includes(value);
    case 'package':
      return ({ packageName }) => packageName === value;
    case 'path': {
      const folder = value.replace(/^\.\/|\/+$/g, '');
      const [isFile, isBelow] = [wildcard(folder), wildcard(`${folder}/*`)];
      return ({ path }) => isWithin(folder, path) || isFile(path) || isBelow(path);
    }
    default:
      throw new SelectorError(
        `"${method}:" is not one of name:, fqn:, tag:, package:, path: and config.<key>:`,
      );
  }
}
