import type { NodeId } from '../../project/node';
import type { Analysis } from '../analysis';
import { breachesOf, rowsOf } from './breaches';
import { HARD_CODED, hardCodedIn } from './hard-coded';
import type { Practice } from './practice';
import { grainOf, PRIMARY_KEYS } from './primary-keys';

/** Does the slow part in small steps, and reads each model's plan while it is still at hand. */
export function* preparePractices(
  analysis: Analysis,
  practices: readonly Practice[],
): Generator<void> {
  if (practices.length === 0) return;
  const { project, graph } = analysis;
  yield* project.resources.prepare();
  try {
    const rows = practices.includes(PRIMARY_KEYS) ? rowsOf(analysis, PRIMARY_KEYS).kept : [];
    const untested = new Set(rows.map(({ subject }) => subject.id));
    const done = new Set<NodeId>();
    for (const node of analysis.checked()) {
      for (const id of graph.parentsFirst(node.id, (each) => done.has(each))) {
        done.add(id);
        if (practices.includes(HARD_CODED)) hardCodedIn(analysis, id);
        if (untested.has(id)) grainOf(analysis, id);
        yield;
      }
    }
    for (const practice of practices) {
      breachesOf(analysis, practice);
      yield;
    }
  } catch {
    // The step keeps its error, and `practiceFindings` reports it.
  }
}
