import type { Analysis } from '../analysis';
import type { Finding } from '../findings/findings';
import { judgedIn } from './judged';
import { judgedRaises } from './raising';

/**
 * Leaves out the judged findings that the baseline has under the present answers. Its own store
 * will not do: a fault is not new for having been judged, or for its gate having opened, since.
 */
export function withoutOldJudged(
  findings: readonly Finding[],
  present: Analysis,
  baseline: Analysis,
): Finding[] {
  const earlier = judgedIn(present).over(baseline);
  return findings.filter(({ id, rule, node, judged }) => {
    const old = judged && baseline.project.node(node.id);
    const raised = old ? judgedRaises(old, earlier) : [];
    return !raised.some((each) => each.rule === rule && each.judgment.question.subject === id);
  });
}
