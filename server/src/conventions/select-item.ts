import { columnFinder } from '../facts/names';
import { outputOf } from '../plan/walk';
import type { NodeId } from '../project/node';
import type { Place } from '../text/span';
import type { Analysis } from '../workspace/analysis';
import { placeIn } from '../workspace/meaning/definition';
import { flowOf } from '../workspace/meaning/flow';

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
