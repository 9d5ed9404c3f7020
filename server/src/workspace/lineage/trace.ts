import { SCHEMA_VERSION, type TraceHop, type TraceReport } from '../../../../shared/src/report';
import type { NodeId } from '../../project/node';
import type { Analysis } from '../analysis';
import { changeText } from '../inventory';
import {
  columnOf,
  keyOf,
  placeOfColumn,
  provenanceOf,
  readersOf,
  sourcesOf,
  type ColumnName,
} from './lineage';
import { BlastRadius } from './reach';
import { reportColumn, reportPlace } from '../reported';

/** Follows a column both ways. Downstream, it enters only the nodes that `follows` accepts. */
export function traceOf(
  analysis: Analysis,
  start: ColumnName & { readonly node: NodeId },
  follows: (id: NodeId) => boolean,
): TraceReport {
  return {
    schemaVersion: SCHEMA_VERSION,
    ...reportColumn(start),
    upstream: walk(start, (name, visit) => ({
      ...hopOf(analysis, name),
      sources: sourcesOf(analysis, name).map(visit).map(reportColumn),
    })),
    downstream: walk(start, (name, visit) => {
      const readings = readersOf(analysis, name).filter(({ node }) => follows(node));
      return {
        ...hopOf(analysis, name),
        readers: readings
          .flatMap(({ columns }) => columns)
          .map(visit)
          .map(reportColumn),
        shapesRowsOf: readings
          .filter(({ shapesRows }) => shapesRows)
          .flatMap(({ node }) => analysis.project.node(node)?.label ?? []),
      };
    }),
    reach: new BlastRadius(analysis, [start.node]).ofColumn(start),
  };
}

/** Breadth first. `visit` queues a column, and gives the spelling under which it is listed. */
function walk<Hop>(
  start: ColumnName,
  describe: (name: ColumnName, visit: (next: ColumnName) => ColumnName) => Hop,
): Hop[] {
  const names = new Map([[keyOf(start), start]]);
  const visit = (next: ColumnName): ColumnName => {
    const listed = names.get(keyOf(next)) ?? next;
    names.set(keyOf(next), listed);
    return listed;
  };
  const hops: Hop[] = [];
  for (const name of names.values()) hops.push(describe(name, visit));
  return hops;
}

function hopOf(analysis: Analysis, name: ColumnName): TraceHop {
  const node = name.node === undefined ? undefined : analysis.project.node(name.node);
  const kind = node?.kind ?? 'table';
  const derived = kind === 'model' || kind === 'snapshot';
  const column = derived ? columnOf(analysis, name) : undefined;
  const change = column?.lineage.change;
  const stated = column && provenanceOf(column);
  const starred = stated ? [] : sourcesOf(analysis, name);
  const provenance = stated ?? provenanceOfStar(analysis, starred);
  const place = change ? analysis.locate(change.site) : placeOfColumn(analysis, name);
  const [cause] = column?.nullability.causes ?? [];
  return {
    ...reportColumn(name),
    kind,
    ...(provenance && { provenance }),
    ...(change && { by: changeText(change.by) }),
    ...(cause && { nullCause: cause.says }),
    traced: !derived || column?.lineage.complete === true || starred.length > 0,
    ...(place && reportPlace(analysis, place)),
  };
}

function provenanceOfStar(
  { project }: Analysis,
  sources: readonly ColumnName[],
): TraceHop['provenance'] {
  if (sources.length === 0) return undefined;
  const kinds = sources.map(({ node }) => (node === undefined ? node : project.node(node)?.kind));
  return kinds.includes('model') || kinds.includes('snapshot') ? 'carried' : 'from_source';
}
