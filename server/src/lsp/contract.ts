import type { Connection } from 'vscode-languageserver';
import {
  type Contract,
  type ContractColumn,
  type ContractJudgment,
  type ContractKey,
  type Lineage,
  type LineageParams,
  type RenderedSql,
} from '../../../shared/src/protocol';
import { typeText } from '../facts/data-types';
import type { Proof } from '../facts/evidence';
import type { Nullability, SummaryColumn } from '../facts/facts';
import { keysOfSummary, type Key } from '../facts/keys';
import { verdictOf } from '../facts/nullability';
import type { Node } from '../project/node';
import type { Place } from '../text/span';
import type { Analysis } from '../workspace/analysis';
import { columnGraph } from '../workspace/lineage/column-graph';
import { descriptionOf } from '../workspace/lineage/descriptions';
import { judgedFactsOf, type JudgedFact } from '../workspace/judged/facts';
import { columnOf, placeOfColumn, provenanceOf } from '../workspace/lineage/lineage';
import { hasSql } from '../workspace/model';
import { renderedSql } from '../workspace/rendered-sql';
import { aboutColumn } from './features/judged';
import { locationOf } from './ranges';
import { answer } from './requests';
import type { Session } from './session';
import { fileOf, uriOf } from './uris';

/** More than this cannot be followed by eye in a sidebar. */
const MAX_LINEAGE_NODES = 60;

/** Answers the requests about one model: its SQL, its contract and a column's lineage. */
export function registerContract(connection: Connection, session: () => Session): void {
  answer(connection, 'rendered', ({ uri }) => showRendered(session(), uri));
  answer(connection, 'contract', ({ uri }, token) =>
    session().whenReady(
      { uri, token },
      () => {
        const model = modelAt(session(), uri);
        if (!model) return null;
        const { analysis, node } = model;
        const downstream =
          session().passes.downstream(model) ?? analysis.graph.descendants(node.id).length;
        return { ...contractOf(analysis, node, uri), downstream };
      },
      prepareGraph(session(), uri),
    ),
  );
  answer(connection, 'lineage', (params, token) =>
    session().whenReady(
      { uri: params.uri, token },
      () => lineageOf(session(), params),
      prepareGraph(session(), params.uri),
    ),
  );
}

/** Until a sweep has done so, reads every node's refs in steps. */
function* prepareGraph(session: Session, uri: string): Generator<void> {
  const model = modelAt(session, uri);
  if (model && session.passes.downstream(model) === undefined)
    yield* model.analysis.project.prepare();
}

function modelAt({ workspace }: Session, uri: string) {
  return workspace.nodesIn(fileOf(uri) ?? '').find(({ node }) => hasSql(node));
}

function showRendered(session: Session, uri: string): RenderedSql {
  const open = modelAt(session, uri);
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

function contractOf(analysis: Analysis, node: Node, uri: string): Omit<Contract, 'downstream'> {
  const { project } = analysis;
  const { status, gap } = analysis.digest(node.id);
  const summary = analysis.summary(node.id);
  const judged = judgedFactsOf(analysis, node);
  const onModel = judged.filter(({ column }) => column === undefined);
  return {
    name: node.label,
    uri,
    description: project.properties(node.id).description,
    status,
    reason: gap?.reason,
    keys: summary ? keysOfSummary(summary).map((key) => contractKey(analysis, key)) : [],
    columns: (summary?.columns ?? []).map((column) => ({
      ...contractColumn(analysis, node, column),
      judged: judgments(analysis, aboutColumn(judged, column.name)),
    })),
    columnsComplete: summary?.open === false,
    parents: project
      .parents(node.id)
      .flatMap((id) => project.node(id) ?? [])
      .map(({ label, file }) => ({ name: label, uri: uriOf(file) })),
    judged: judgments(analysis, onModel),
  };
}

function judgments(
  analysis: Analysis,
  facts: readonly JudgedFact[],
): ContractJudgment[] | undefined {
  if (facts.length === 0) return undefined;
  return facts.map(({ kind, about, text, probability, place }) => ({
    kind,
    about: [...about],
    text,
    probability,
    location: located(analysis, place),
  }));
}

function contractKey(
  analysis: Analysis,
  { columns, ignoresNulls, proof }: Key<SummaryColumn>,
): ContractKey {
  const [first] = proof.steps;
  return {
    columns: columns.map(({ name }) => name),
    origin: proof.origin,
    ignoresNulls,
    why: sentenceOf(proof) ?? 'It follows from the SQL.',
    location: located(analysis, first && analysis.locate(first.site)),
  };
}

function contractColumn(analysis: Analysis, node: Node, column: SummaryColumn): ContractColumn {
  const { name, nullability, type } = column;
  const own = { node: node.id, relation: node.label, column: name };
  return {
    name,
    provenance: provenanceOf(column),
    nullable: verdictOf(nullability),
    nullableCause: nullText(nullability),
    type: type && typeText(type),
    description: descriptionOf(analysis, own)?.text,
    location: located(analysis, placeOfColumn(analysis, own)),
  };
}

function lineageOf(session: Session, { uri, column }: LineageParams): Lineage | null {
  const model = modelAt(session, uri);
  if (!model) return null;
  const { analysis, node } = model;
  const asked = { node: node.id, relation: node.label, column };
  const found = columnOf(analysis, asked);
  if (!found) return null;
  const graph = columnGraph(analysis, { ...asked, column: found.name }, MAX_LINEAGE_NODES);
  const nodes = graph.nodes.map(({ id, name, side }) => {
    const owner = name.node === undefined ? undefined : analysis.project.node(name.node);
    const listed = owner && hasSql(owner) ? columnOf(analysis, name) : undefined;
    return {
      id,
      model: name.relation,
      column: name.column,
      side,
      provenance: listed && provenanceOf(listed),
      location: located(analysis, placeOfColumn(analysis, name)),
    };
  });
  return { nodes, edges: [...graph.edges], truncated: graph.truncated };
}

function nullText({ causes: [cause], otherwiseNever }: Nullability): string | undefined {
  if (cause) return `Can be NULL because of ${cause.says}.`;
  return otherwiseNever && sentenceOf(otherwiseNever);
}

function sentenceOf({ steps }: Proof): string | undefined {
  const text = [...new Set(steps.map(({ says }) => says))].join('; ');
  return text === '' ? undefined : `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

function located(analysis: Analysis, place: Place | undefined) {
  return place && locationOf(analysis, place);
}
