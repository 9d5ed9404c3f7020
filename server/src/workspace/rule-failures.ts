import type { Node, NodeId } from '../project/node';
import type { Analysis } from './analysis';
import type { CoverageGap } from './coverage';
import { messageOf } from './raised';

/** Kept by the memoised steps that run the checks, so it is as fresh as their findings. */
const FAILURES = new WeakMap<Analysis, Map<NodeId, Map<string, string>>>();

/** Runs a check that needs no plan. If it throws, that costs only its own findings on this node. */
export function attempt<Found>(
  rule: string,
  { id }: Node,
  analysis: Analysis,
  check: () => readonly Found[],
): readonly Found[] {
  FAILURES.get(analysis)?.get(id)?.delete(rule);
  try {
    return check();
  } catch (error) {
    const nodes = FAILURES.get(analysis) ?? new Map<NodeId, Map<string, string>>();
    const rules = nodes.get(id) ?? new Map<string, string>();
    FAILURES.set(analysis, nodes.set(id, rules.set(rule, messageOf(error))));
    return [];
  }
}

/** The checks that threw when they were last attempted. */
export function failedChecks(analysis: Analysis): CoverageGap[] {
  return [...(FAILURES.get(analysis) ?? [])].flatMap(([id, rules]) => {
    const file = analysis.project.node(id)?.file;
    if (file === undefined) return [];
    return [...rules].map(([rule, message]): CoverageGap => ({
      file,
      status: 'partial',
      reason: `the check of ${rule} failed: ${message}`,
    }));
  });
}
