import type { Level } from '../../contracts/changes';
import type { NodeId } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';
import type { Baseline } from '../../workspace/comparison/baseline';
import { mayGate } from '../../workspace/comparison/changes';
import { Comparison, type ModelChange } from '../../workspace/comparison/comparison';
import { gapOfFault, type CoverageGap } from '../../workspace/coverage';
import { requireCoverage, type Opened } from '../open';
import type { Outcomes } from '../check/witness';

/** The outcome of comparing a project with a baseline, for each format to print. */
export interface Compared {
  readonly analysis: Analysis;
  readonly baseline: Baseline;
  readonly changes: readonly ModelChange[];
  readonly gaps: readonly CoverageGap[];
  readonly comparison?: Comparison;
  readonly witnesses?: Outcomes | undefined;
}

/** The levels that reach each gate. `check`'s words are taken too, so that one script serves both. */
export const CHANGE_GATES = {
  major: ['major'],
  minor: ['major', 'minor'],
  any: ['major', 'minor', 'none'],
  never: [],
  error: ['major'],
  warning: ['major', 'minor'],
  warn: ['major', 'minor'],
  info: ['major', 'minor', 'none'],
} satisfies Record<string, Level[]>;

export function compareProject(opened: Opened, baseline: Baseline, select?: string): Compared {
  const { analysis, nodes } = opened;
  // One readable model is enough to go on, and only what an edit reached need be analysed.
  if (!nodes.some(({ id, kind }) => kind === 'model' && analysis.digest(id).status !== 'unread'))
    requireCoverage(opened);
  const comparison = new Comparison(analysis, baseline.analysis);
  const { changes, gaps } = comparison.all(
    comparison.suspects().filter(selection(opened, baseline, select)),
  );
  // A YAML or macro file that is broken takes facts with it.
  const faults = analysis.project
    .faults()
    .filter((fault) => !gaps.some(({ file }) => file === fault.file));
  return { analysis, baseline, comparison, changes, gaps: [...gaps, ...faults.map(gapOfFault)] };
}

export function reachesGate({ changes }: Compared, gate: keyof typeof CHANGE_GATES): boolean {
  const levels: readonly Level[] = CHANGE_GATES[gate];
  return changes.filter(mayGate).some(({ level }) => levels.includes(level));
}

/** A model that is gone is selected as the baseline has it. */
function selection({ analysis }: Opened, baseline: Baseline, select: string | undefined) {
  return (id: NodeId) => {
    if (select === undefined) return true;
    const { project } = analysis.project.node(id) ? analysis : baseline.analysis;
    const picked = project.select(select);
    return 'nodes' in picked && picked.nodes.has(id);
  };
}
