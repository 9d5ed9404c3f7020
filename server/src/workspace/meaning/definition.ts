import { columnFinder } from '../../facts/names';
import type { Column } from '../../plan/expression';
import { outputOf } from '../../plan/walk';
import type { NodeId } from '../../project/node';
import { encloses, type Place, type Span } from '../../text/span';
import type { Analysis } from '../analysis';
import { keyOf, sourcesOf, type ColumnName } from '../lineage/lineage';
import { perAnalysis } from '../per-analysis';
import { flowOf } from './flow';
import { headingsOf } from './headings';
import type { InPlan, Subject } from './subject';

/** Where a subject is defined. For a column that is one hop: the nearest place that spells it. */
export function definitionsOf(analysis: Analysis, subject: Subject): Place[] {
  switch (subject.kind) {
    case 'macro':
      return [subject.definition];
    case 'node':
      return listOf(analysis.placeOf(subject.node));
    case 'output':
      return definitionsOfOutput(analysis, { ...subject, relation: subject.node });
    case 'join':
      return [];
    case 'relation':
      return definitionsOfRelation(analysis, subject);
    case 'column': {
      const { column, written, branch } = subject;
      const flow = flowOf(branch.plan);
      // From an alias, the way leads on to what it renames.
      const sources = encloses(column.span, written) ? flow.sourcesOf(column) : [];
      return (sources.length > 0 ? sources : [column]).flatMap((each) =>
        followed(analysis, definersIn(analysis, subject, each), new Set()),
      );
    }
  }
}

/** The select item behind any stars, else a seed's heading, else the YAML entry. */
export function definitionsOfOutput(
  analysis: Analysis,
  name: ColumnName,
  seen = new Set<string>(),
): Place[] {
  const { project } = analysis;
  const node = name.node === undefined ? undefined : project.node(name.node);
  if (!node || seen.has(keyOf(name))) return [];
  seen.add(keyOf(name));
  const output = node.language === 'sql' ? outputsOf(analysis, node.id)(name.column) : undefined;
  const inSql = followed(analysis, output?.definers ?? [], seen);
  if (inSql.length > 0) return inSql;

  const heading = node.language === 'csv' && columnFinder(headingsOf(analysis, node))(name.column);
  if (heading) return [{ file: node.file, ...heading.span }];
  const entry = columnFinder(project.properties(node.id).columns)(name.column)?.at;
  const declared = entry && project.locate({ ...entry, path: [...entry.path, 'name'] });
  if (declared) return [declared];
  const upstream = sourcesOf(analysis, name).flatMap((source) =>
    definitionsOfOutput(analysis, source, seen),
  );
  return upstream.length > 0 ? upstream : listOf(analysis.placeOf(node.id));
}

/** Where a rendered range was written. */
export function placeIn(analysis: Analysis, { node, branch }: InPlan, span: Span): Place[] {
  const file = analysis.project.node(node)?.file;
  return file === undefined ? [] : [{ file, ...branch.rendered.map.toSource(span) }];
}

/** A select item, or the parent's column that a star passes on. */
type Definer = Place | ColumnName;

/** Each hover links to ancestors' columns. This is small enough to keep, and their plans are not. */
const outputsOf = perAnalysis((analysis, node: NodeId) =>
  columnFinder(definersOfOutputs(analysis, node)),
);

function definersOfOutputs(analysis: Analysis, node: NodeId) {
  const branch = analysis.model(node)?.branches[0];
  if (!branch) return [];
  return outputOf(branch.plan.root).map((column) => ({
    name: column.name,
    definers: definersIn(analysis, { node, branch }, column),
  }));
}

function followed(analysis: Analysis, definers: readonly Definer[], seen: Set<string>): Place[] {
  return definers.flatMap((each) =>
    'file' in each ? each : definitionsOfOutput(analysis, each, seen),
  );
}

function definersIn(analysis: Analysis, within: InPlan, column: Column): Definer[] {
  const flow = flowOf(within.branch.plan);
  return flow.definersOf(column).flatMap((definer): Definer[] => {
    const scan = flow.scanOf(definer);
    if (scan?.node === undefined) return placeIn(analysis, within, definer.span);
    return [{ node: scan.node, relation: scan.name, column: definer.name }];
  });
}

function definitionsOfRelation(
  analysis: Analysis,
  subject: Extract<Subject, { kind: 'relation' }>,
): Place[] {
  const { relation, written, branch } = subject;
  const node: NodeId | undefined = relation.kind === 'scan' ? relation.node : undefined;
  if (node !== undefined) return listOf(analysis.placeOf(node));
  const cte =
    branch.plan.ctes.find(({ nameSpan }) => nameSpan.start === written.start) ??
    (relation.kind === 'cte' ? relation.cte : undefined);
  return placeIn(analysis, subject, cte?.nameSpan ?? relation.span);
}

function listOf(place: Place | undefined): Place[] {
  return place ? [place] : [];
}
