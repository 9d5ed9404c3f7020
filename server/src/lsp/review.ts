import type { Findings, RenderedSql, VerdictParams } from '../../../shared/src/protocol';
import { hasSql } from '../workspace/model';
import { renderedSql } from '../workspace/rendered-sql';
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
  const project = session.workspace
    .projects()
    .find(({ analysis }) => analysis.project.root === fileOf(root));
  const finding = session.publisher.board
    .all()
    .find((each) => each.analysis === project?.analysis && each.finding.id === id)?.finding;
  if (!project || !finding) throw new Error('That finding is gone: its SQL has changed.');
  const { rule, node, evidence } = finding;
  if (verdict === 'undo') project.findings.verdicts.undo(id);
  else
    project.findings.verdicts.record({
      subject: id,
      verdict,
      by: 'human',
      evidence,
      rule,
      model: node.label,
      note,
    });
  session.publisher.board.rejudge(finding, project.findings.rejudged(finding));
  session.publisher.flush();
  return null;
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
