import type { Findings, RenderedSql, VerdictParams } from '../../../shared/src/protocol';
import type { Finding } from '../workspace/findings';
import { hasSql } from '../workspace/model';
import { renderedSql } from '../workspace/rendered-sql';
import { ReviewQueue } from '../workspace/review/queue';
import type { OpenProject } from '../workspace/workspace';
import type { Session } from './session';
import { fileOf } from './uris';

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
  const finding = session.publisher.board
    .all()
    .find((each) => each.analysis === project.analysis && each.finding.id === id)?.finding;
  if (!finding) throw new Error('That finding is gone: its SQL has changed.');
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

export function showRendered({ workspace }: Session, uri: string): RenderedSql {
  const open = workspace.nodesIn(fileOf(uri) ?? '').find(({ node }) => hasSql(node));
  if (!open)
    return { kind: 'unavailable', reason: 'This file is not an enabled SQL model or snapshot.' };
  const sql = renderedSql(open.analysis, open.node);
  if (typeof sql === 'string') return { kind: 'rendered', sql };
  const line = sql.span && open.analysis.lines(sql.file).lineAt(sql.span.start) + 1;
  return {
    kind: 'unavailable',
    reason: line === undefined ? sql.message : `Line ${line}: ${sql.message}`,
  };
}
