import { z } from 'zod';
import { asFlag, asTexts, dig } from '../project/data';
import type { NodeId } from '../project/node';
import { isWithin } from '../project/paths';
import { RESOURCE_KINDS, type Resource } from '../project/resources/resource';
import { withRelatives } from '../project/select';
import { wildcard } from '../project/selector-methods';
import { parseSelector, SelectorError } from '../project/selector-syntax';
import type { Criterion, Selector } from '../project/selector-syntax';
import { BY_VALUE, single } from '../project/steps';
import type { Analysis } from '../workspace/analysis';
import { perAnalysis } from '../workspace/per-analysis';

/**
 * Whether a valid selector picks a resource. It has dbt's syntax, but dbt-bouncer's meaning: a bare
 * word is a name, any kind of resource can match, and a test is not taken along with its model.
 */
export function isSelected(resource: Resource, selector: string, analysis: Analysis): boolean {
  return testsOf(analysis, selector).some((tests) => tests.every((test) => test(resource)));
}

export const selectorSchema = z.string().superRefine((selector, context) => {
  try {
    alternativesIn(selector).flat().forEach(matcherOf);
  } catch (error) {
    if (!(error instanceof SelectorError)) throw error;
    context.addIssue(error.message.replace(/\.$/, ''));
  }
});

type Test = (resource: Resource) => boolean;

const testsOf = perAnalysis((analysis, selector: string) =>
  alternativesIn(selector).map((criteria) => criteria.map((each) => testOf(each, analysis))),
);

/** Each resource has steps of its own, so that an edit to one does not have all the others read. */
function testOf(criterion: Criterion, { host, project: { resources } }: Analysis): Test {
  const matches = matcherOf(criterion);
  if (!criterion.parents && !criterion.children && !criterion.childrensParents) return matches;
  const isMatch = host.memo((id: NodeId) => {
    const resource = resources.get(id);
    return resource !== undefined && matches(resource);
  });
  const matched = host.memo(
    (kind: Resource['kind']) => resources.ids(kind).filter(isMatch),
    BY_VALUE,
  );
  const parents = host.memo((id: NodeId) => resources.get(id)?.dependsOn.nodes ?? [], BY_VALUE);
  const relatives = single(host, () => {
    const ids = RESOURCE_KINDS.filter((kind) => kind !== 'macro').flatMap(matched);
    return withRelatives(ids, criterion, parents, (id) => resources.readers(id));
  });
  const isRelative = host.memo((id: NodeId) => relatives().has(id));
  return (resource) => matches(resource) || isRelative(resource.id);
}

function alternativesIn(selector: string): Criterion[][] {
  const partsOf = (each: Selector) => ('parts' in each ? each.parts : []);
  return partsOf(parseSelector(selector, () => 'name')).map((group) =>
    partsOf(group).filter((each) => each.kind === 'criterion'),
  );
}

function matcherOf({ method, value }: Criterion): Test {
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
