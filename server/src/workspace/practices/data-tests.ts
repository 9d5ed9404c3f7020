import { grouped } from '../../../../shared/src/grouped';
import type { NodeId } from '../../project/node';
import type { TestResource } from '../../project/resources/resource';
import { perAnalysis } from '../per-analysis';
import { Dag, type Vertex } from './dag';

/** The tests that count as a node's. A singular test counts for the last node that it refs. */
export function testsOn({ id }: Vertex, { analysis }: Dag): readonly TestResource[] {
  return testsByNode(analysis, undefined).get(id) ?? [];
}

const testsByNode = perAnalysis((analysis): ReadonlyMap<NodeId, readonly TestResource[]> => {
  const dag = Dag.of(analysis, undefined);
  const tests = dag.resources.ids('test').flatMap((id) => {
    const test = dag.resources.get(id);
    return test?.kind === 'test' && !dag.isLeftOut(test) ? test : [];
  });
  return grouped(tests, ({ attachedTo, dependsOn }) => attachedTo ?? dependsOn.nodes.at(-1) ?? '');
});
