import { messageOf } from '../../../../shared/src/message-of';
import type { Node, NodeId } from '../../project/node';
import type { Analysis } from '../analysis';
import type { CoverageGap } from '../coverage';

/** Kept by the memoised steps that run the checks, so it is as fresh as their findings. */
const FAILURES = new WeakMap<Analysis, Map<NodeId, Map<string, string>>>();

/** By rule, from the last pass over the whole project. */
const WHOLE_FAILURES = new WeakMap<Analysis, Map<string, readonly CoverageGap[]>>();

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

/** Runs a whole pass of a check. A subject may be in no node, or in one that is gone. */
export function attemptEach<Subject extends { readonly file: string }, Found>(
  rule: string,
  subjects: readonly Subject[],
  analysis: Analysis,
  check: (subject: Subject) => Found | undefined,
): Found[] {
  const gaps: CoverageGap[] = [];
  const rules = WHOLE_FAILURES.get(analysis) ?? new Map<string, readonly CoverageGap[]>();
  WHOLE_FAILURES.set(analysis, rules.set(rule, gaps));
  return subjects.flatMap((subject) => {
    try {
      const found = check(subject);
      return found === undefined ? [] : [found];
    } catch (error) {
      gaps.push(gapIn(subject.file, rule, messageOf(error)));
      return [];
    }
  });
}

/** The checks that threw when they were last attempted. */
export function failedChecks(analysis: Analysis): CoverageGap[] {
  const ofNodes = [...(FAILURES.get(analysis) ?? [])].flatMap(([id, rules]) => {
    const file = analysis.project.node(id)?.file;
    if (file === undefined) return [];
    return [...rules].map(([rule, message]) => gapIn(file, rule, message));
  });
  return [...ofNodes, ...[...(WHOLE_FAILURES.get(analysis)?.values() ?? [])].flat()];
}

function gapIn(file: string, rule: string, message: string): CoverageGap {
  return { file, status: 'partial', reason: `the check of ${rule} failed: ${message}` };
}
