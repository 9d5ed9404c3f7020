import { PROJECT_FILE } from '../../project/layout';
import type { Node, NodeId } from '../../project/node';
import type { Place, Span } from '../../text/span';
import type { Analysis } from '../analysis';
import { descriptionOf } from '../lineage/descriptions';
import type { ColumnName } from '../lineage/lineage';
import type { AnalysedBranch, ReadModel } from '../model';
import { maySend } from './claims/descriptions';
import { clipped, PlainSql } from './plain-sql';

/** What the families on a model's structure read: its full-refresh branch. */
export interface Reading {
  readonly model: ReadModel;
  readonly branch: AnalysedBranch;
  readonly sql: PlainSql;
  /** The fields that tell a judging model which table a state is about. */
  readonly heading: { readonly table: string; readonly purpose?: string };
  readonly placeOf: (part: { readonly span: Span }) => Place;
}

/** Undefined for a node that is not the project's own SQL, or cannot be read. */
export function readingOf(node: Node, analysis: Analysis): Reading | undefined {
  const model = node.own && node.language === 'sql' ? analysis.model(node.id) : undefined;
  if (!model) return undefined;
  const [branch] = model.branches;
  const purpose = gistOf(analysis, node.id, analysis.project.properties(node.id).description);
  const isWritten = (day: string) =>
    [node.file, `${analysis.project.root}/${PROJECT_FILE}`].some((file) =>
      analysis.lines(file).text.includes(day),
    );
  return {
    model,
    branch,
    sql: new PlainSql(branch.plan, isWritten),
    heading: { table: node.label, ...(purpose && { purpose }) },
    placeOf: ({ span }) => ({ file: node.file, ...branch.rendered.map.toSource(span) }),
  };
}

/** What may be sent of a column's description, its own or the one that it inherits. */
export function gistOfColumn(analysis: Analysis, name: ColumnName): string {
  const { text, from = name } = descriptionOf(analysis, name) ?? {};
  return from.node === undefined ? '' : gistOf(analysis, from.node, text);
}

/** The rest of a description is detail, and an edit to it should cost no new answer. */
export function gistOf(analysis: Analysis, id: NodeId, description: string | undefined): string {
  const sentence = firstSentence(description);
  return maySend(analysis, id, sentence) ? clipped(sentence) : '';
}

export function firstSentence(description: string | undefined): string {
  const text = description?.replaceAll(/\s+/g, ' ').trim() ?? '';
  return text.split(/(?<=[.!?]) (?=\p{Lu})/u, 1)[0] ?? '';
}
