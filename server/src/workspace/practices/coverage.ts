import type {
  PracticeCoverage,
  PracticesReport,
  Share,
} from '../../../../shared/src/practices-report';
import type { NodeId } from '../../project/node';
import type { Dag, Vertex } from './dag';
import { testsOn } from './data-tests';
import { isDescribed } from './descriptions';

/** How many models have a description, and a test. One of which that cannot be told is left out. */
export function coverageTotals(
  dag: Dag,
  only?: ReadonlySet<NodeId>,
): Pick<PracticesReport, 'documentation' | 'tests'> {
  const { disabled, documentationTarget, testTarget } = dag.setup;
  const models = dag.subjects('model').filter(({ id }) => only?.has(id) ?? true);
  const isTested = (model: Vertex) =>
    testsOn(model, dag).length > 0 || (model.doubts.properties === undefined ? false : undefined);
  const coverageOf = (
    target: number,
    isCovered: (model: Vertex) => boolean | undefined,
  ): PracticeCoverage => {
    const known = models.filter((model) => isCovered(model) !== undefined);
    const shareOf = (some: readonly Vertex[]) => share(some.filter(isCovered).length, some.length);
    const layers = dag.setup.layers
      .map(({ name }) => ({
        layer: name,
        ...shareOf(known.filter((it) => dag.layerOf(it) === name)),
      }))
      .filter((each) => each.models > 0);
    return { ...shareOf(known), target, layers };
  };
  const tests = models.reduce((sum, model) => sum + testsOn(model, dag).length, 0);
  return {
    documentation: disabled.includes('documentation_coverage')
      ? null
      : coverageOf(documentationTarget, isDescribed),
    tests: disabled.includes('test_coverage')
      ? null
      : { ...coverageOf(testTarget, isTested), tests },
  };
}

function share(covered: number, models: number): Share {
  return {
    models,
    covered,
    percent: models === 0 ? null : Math.round((covered * 10_000) / models) / 100,
  };
}
