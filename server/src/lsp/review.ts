import type { Findings, VerdictParams } from '../../../shared/src/protocol';
import type { Finding } from '../workspace/findings/findings';
import { ReviewQueue } from '../workspace/review/queue';
import type { OpenProject } from '../workspace/workspace';
import type { Session } from './session';

export function listFindings({ publisher }: Session): Findings {
  const findings = publisher.board
    .all()
    .sort((a, b) => a.listed.uri.localeCompare(b.listed.uri) || a.span.start - b.span.start);
  return { findings: findings.map(({ listed }) => listed) };
}

export function recordVerdict(
  session: Session,
  { project: root, finding: id, verdict, note }: VerdictParams,
): null {
  const project = session.projectAt(root);
  const { finding } = session.publisher.board.find(project.analysis, id);
  // Through a queue, so that a verdict on a judged finding counts toward its family's gate.
  const unsilenced = { ...finding, suppressedBy: undefined };
  const node = project.analysis.project.node(finding.node.id);
  const queue = new ReviewQueue(project.findings, [unsilenced], node ? [node] : []);
  if (verdict === 'undo') queue.undo(id);
  else queue.record({ id, verdict, note }, 'human');
  showVerdicts(session, project, [finding]);
  return null;
}

/** Takes squiggles down, or puts them back, without waiting for news of the store's file. */
export function showVerdicts(
  { publisher }: Session,
  { analysis, findings }: OpenProject,
  ruled: readonly Finding[],
): void {
  for (const { id, place } of ruled) {
    for (const each of publisher.board.in(place.file)) {
      if (each.analysis === analysis && each.finding.id === id)
        publisher.board.rejudge(each.finding, findings.rejudged(each.finding));
    }
  }
  publisher.flush();
}
