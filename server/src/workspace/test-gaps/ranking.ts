import { grouped } from '../../../../shared/src/grouped';
import type { Node } from '../../project/node';
import type { Analysis } from '../analysis';
import { testGapsOf, type TestGap } from './gaps';

/** One uniqueness test, and all the gaps that it would close. */
export interface MissingTest {
  readonly tested: Node;
  readonly columns: readonly string[];
  readonly gaps: readonly TestGap[];
  /** The exposed models and all that descend from them. */
  readonly models: number;
  readonly exposures: readonly string[];
}

/** The furthest-reaching first. */
export function missingTests(nodes: readonly Node[], analysis: Analysis): MissingTest[] {
  const byTest = grouped(
    nodes.flatMap((node) => testGapsOf(node, analysis)),
    testOf,
  );
  return [...byTest.values()]
    .map((gaps): MissingTest => {
      const reached = new Set(gaps.map(({ exposed }) => exposed.id));
      for (const id of reached) for (const child of analysis.graph.children(id)) reached.add(child);
      const exposures = analysis.project
        .exposures()
        .filter(({ dependsOn }) => dependsOn.some((id) => reached.has(id)))
        .map(({ name }) => name);
      const [{ tested, columns }] = gaps;
      return { tested, columns, gaps, models: reached.size, exposures };
    })
    .sort(
      (a, b) =>
        b.models + b.exposures.length - (a.models + a.exposures.length) ||
        b.gaps.length - a.gaps.length ||
        a.tested.label.localeCompare(b.tested.label, 'en'),
    );
}

/** Equal for gaps that one test closes. */
export function testOf({ tested, columns }: TestGap): string {
  return JSON.stringify([tested.id, columns.map((name) => name.toLowerCase()).sort()]);
}
