import { columnFinder } from '../../facts/names';
import { outputOf } from '../../plan/walk';
import type { NodeId } from '../../project/node';
import type { RelationResource, Resource, ResourceColumn } from '../../project/resources/resource';
import type { Place } from '../../text/span';
import type { Analysis } from '../../workspace/analysis';
import { placeIn } from '../../workspace/meaning/definition';
import { flowOf } from '../../workspace/meaning/flow';
import type { Breach, CheckContext } from '../check';
import { columnBreaches } from './columns';

/** Marks a column where it is best mended, or else in the resource's other file. */
export function columnBreach(
  mended: 'sql' | 'yaml',
  [relation, name]: readonly [RelationResource, string],
  predicate: string,
  { analysis }: CheckContext,
): Iterable<Breach> {
  const entry = entryOf(relation, name)?.at;
  const item = () => selectItemOf(relation.id, name, analysis);
  const at = mended === 'sql' ? (item() ?? entry) : (entry ?? item());
  return columnBreaches(relation, [{ name, at }], () => predicate);
}

export function entryOf(resource: Resource | undefined, name: string): ResourceColumn | undefined {
  if (!resource || !('columns' in resource)) return undefined;
  const find = finders.get(resource) ?? columnFinder(resource.columns);
  finders.set(resource, find);
  return find(name);
}

const finders = new WeakMap<Resource, (name: string) => ResourceColumn | undefined>();

/** The select item that names a column of a node, behind any stars; failing that, the last star. */
export function selectItemOf(id: NodeId, name: string, analysis: Analysis): Place | undefined {
  if (analysis.project.node(id)?.language !== 'sql') return undefined;
  const branch = analysis.model(id)?.branches[0];
  const column = branch && columnFinder(outputOf(branch.plan.root))(name);
  if (!column) return undefined;
  const flow = flowOf(branch.plan);
  const item = flow.definersOf(column).find((definer) => !flow.scanOf(definer)) ?? column;
  return placeIn(analysis, { node: id, branch }, item.span)[0];
}
