import { columnFinder } from '../../facts/names';
import type { Column } from '../../plan/expression';
import type { Mention } from '../../plan/plan';
import type { NodeId } from '../../project/node';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import { keyOf, readersOf, type ColumnName } from '../lineage/lineage';
import { placeIn } from './definition';
import { flowOf } from './flow';
import type { InPlan, Subject } from './subject';

/** The places that read a subject, nearest first. Asking reads the whole project. */
export function referencesOf(analysis: Analysis, subject: Subject): Place[] {
  switch (subject.kind) {
    case 'node':
      return referencesOfNode(analysis, subject.node);
    case 'output':
      return downstream(analysis, [{ ...subject, relation: subject.node }]);
    case 'column':
      return referencesOfColumn(analysis, subject, subject.column);
    case 'relation':
      return referencesOfRelation(analysis, subject);
    case 'macro':
      return callsOf(analysis, subject.definition);
    case 'join':
      return [];
  }
}

/** Each `ref` or `source` call that names a node, and each exposure that depends on it. */
export function referencesOfNode(analysis: Analysis, id: NodeId): Place[] {
  const { project, graph } = analysis;
  const inModels = graph.children(id).flatMap((child) => {
    const node = project.node(child);
    if (node?.language !== 'sql') return analysis.placeOf(child) ?? [];
    const calls = (project.render(child).branches ?? [])
      .flatMap((branch) => branch.calls)
      .filter((call) => call.kind === 'reference' && call.node === id);
    if (calls.length > 0) return calls.map(({ span }) => ({ file: node.file, ...span }));
    // A macro makes the call.
    const scans = branchesOf(analysis, child).flatMap((within) =>
      within.branch.plan.relations.flatMap((relation) =>
        relation.kind === 'scan' && relation.node === id
          ? placeIn(analysis, within, relation.span)
          : [],
      ),
    );
    return scans.length > 0 ? scans : (analysis.placeOf(child) ?? []);
  });
  const exposures = project.exposures().filter(({ dependsOn }) => dependsOn.includes(id));
  return [...inModels, ...exposures.flatMap(({ at }) => project.locate(at) ?? [])];
}

function referencesOfColumn(analysis: Analysis, within: InPlan, column: Column): Place[] {
  const flow = flowOf(within.branch.plan);
  const definers = flow.definersOf(column);
  const { places, outputs } = carrying(analysis, within, definers);
  const parents = definers.flatMap((definer) => {
    const scan = flow.scanOf(definer);
    return scan?.node ? [{ node: scan.node, relation: scan.name, column: definer.name }] : [];
  });
  return [...places, ...downstream(analysis, [...outputs, ...parents])];
}

/** Follows columns into the children that read them, and on for as long as they are carried. */
function downstream(analysis: Analysis, start: readonly ColumnName[]): Place[] {
  const names = new Map(start.map((name) => [keyOf(name), name]));
  const found: Place[] = [];
  for (const name of names.values()) {
    const reached: ColumnName[] = [];
    for (const { node: child, columns } of readersOf(analysis, name)) {
      for (const within of branchesOf(analysis, child)) {
        const read = within.branch.plan.relations.flatMap((relation) =>
          relation.kind === 'scan' && relation.node === name.node
            ? (columnFinder(relation.columns)(name.column) ?? [])
            : [],
        );
        const { places, outputs } = carrying(analysis, within, read);
        // A column that the child never lists reaches its output through a star.
        reached.push(...(read.length > 0 ? outputs : columns));
        found.push(...places);
      }
    }
    for (const next of reached) if (!names.has(keyOf(next))) names.set(keyOf(next), next);
  }
  return found;
}

/** Where one plan names some columns or their copies, and which of its outputs those are. */
function carrying(analysis: Analysis, within: InPlan, columns: readonly Column[]) {
  const flow = flowOf(within.branch.plan);
  const carried = flow.carriedFrom(columns);
  const { node } = within;
  return {
    places: mentions(
      analysis,
      within,
      (each) => each.kind === 'column' && carried.has(each.column),
    ),
    outputs: flow.outputsAmong(carried).map(({ name }) => ({ node, relation: node, column: name })),
  };
}

function referencesOfRelation(
  analysis: Analysis,
  subject: Extract<Subject, { kind: 'relation' }>,
): Place[] {
  const { relation, name, branch, written } = subject;
  const isNamed = (other: string) => other.toLowerCase() === name.toLowerCase();
  const cte =
    branch.plan.ctes.find(({ nameSpan }) => nameSpan.start === written.start) ??
    (relation.kind === 'cte' && isNamed(relation.cte.name) ? relation.cte : undefined);
  return mentions(analysis, subject, (each) => {
    if (each.kind !== 'relation' || !isNamed(each.name)) return false;
    if (!cte) return each.relation === relation;
    return each.relation.kind === 'cte' && each.relation.cte === cte;
  });
}

function callsOf({ project }: Analysis, macro: Place): Place[] {
  return project.nodes().flatMap(({ id, file, language }) => {
    const branches = language === 'sql' ? (project.render(id).branches ?? []) : [];
    return branches
      .flatMap(({ calls }) => calls)
      .filter((call) => {
        const definition = call.kind === 'macro' ? call.definition : undefined;
        return definition?.file === macro.file && definition.start === macro.start;
      })
      .map(({ span }) => ({ file, ...span }));
  });
}

function mentions(analysis: Analysis, within: InPlan, test: (each: Mention) => boolean): Place[] {
  return within.branch.plan.mentions
    .filter(test)
    .flatMap(({ span }) => placeIn(analysis, within, span))
    .sort((a, b) => a.start - b.start);
}

function branchesOf(analysis: Analysis, node: NodeId): InPlan[] {
  const inSql = analysis.project.node(node)?.language === 'sql';
  return (inSql ? (analysis.model(node)?.branches ?? []) : []).map((branch) => ({ node, branch }));
}
