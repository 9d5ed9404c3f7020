import { quoted } from '../../facts/evidence';
import type { SummaryColumn } from '../../facts/facts';
import { RANKINGS } from '../../facts/functions';
import type { NodeId } from '../../project/node';
import type { CheckContext } from '../check';
import { gapOf, storedNode } from './shape';
import type { Link } from './stored-facts';

/** Where a node's columns come from: by its SQL, and by dbt's files for what we could not trace. */
export interface NodeLineage {
  /** By name in lower case. */
  readonly columns: ReadonlyMap<string, TracedColumn>;
  /** Why it may have further columns that are made from its parents' listed ones. */
  readonly gap: string | undefined;
}

export interface TracedColumn {
  readonly name: string;
  readonly links: readonly Link[];
  /** Why it may have further links. */
  readonly gap: string | undefined;
}

export function lineageOf(id: NodeId, context: CheckContext): NodeLineage {
  const { analysis } = context;
  const node = analysis.project.node(id);
  const columns = new Map<string, TracedColumn>();
  if (!node || node.kind === 'source' || node.kind === 'seed') return { columns, gap: undefined };

  const { summary } = analysis.digest(id);
  const gap = gapOf(id, context);
  const stored = storedColumns(id, context);
  for (const column of summary?.columns ?? []) {
    const { name, lineage } = column;
    if (name === '') continue;
    const untraced = gap ?? `${quoted(name)} of ${quoted(node.label)} could not be traced`;
    const ours = { name, links: linksOf(column), gap: lineage.complete ? undefined : untraced };
    const theirs = lineage.complete ? undefined : stored.get(name.toLowerCase());
    columns.set(name.toLowerCase(), theirs ? joined(ours, theirs) : ours);
  }
  const isShort = gap !== undefined && (summary?.open ?? true);
  if (isShort) for (const [key, column] of stored) if (!columns.has(key)) columns.set(key, column);
  return { columns, gap: isShort && stored.size === 0 ? gap : undefined };
}

/** Remembers each node's lineage, for the length of one check. */
export function lineages(context: CheckContext): (id: NodeId) => NodeLineage {
  const known = new Map<NodeId, NodeLineage>();
  return (id) => {
    const lineage = known.get(id) ?? lineageOf(id, context);
    known.set(id, lineage);
    return lineage;
  };
}

function linksOf({ name, lineage: { sources, change } }: SummaryColumn): Link[] {
  // A rank holds nothing of the values that it is partitioned or ordered by.
  const changed = change && RANKINGS.has(change.by.toLowerCase()) ? 'scan' : 'mod';
  const evolution = change ? changed : 'copy';
  return sources.flatMap(({ node: parent, column: parentColumn }) =>
    parent === undefined ? [] : { column: name, parent, parentColumn, evolution },
  );
}

function storedColumns(id: NodeId, context: CheckContext): Map<string, TracedColumn> {
  const columns = new Map<string, TracedColumn>();
  for (const link of storedNode(id, context)?.lineage ?? []) {
    const key = link.column.toLowerCase();
    const links = [...(columns.get(key)?.links ?? []), link];
    if (key !== '') columns.set(key, { name: link.column, links, gap: undefined });
  }
  return columns;
}

function joined({ name, links }: TracedColumn, theirs: TracedColumn): TracedColumn {
  const source = ({ parent, parentColumn }: Link) => `${parent}\n${parentColumn.toLowerCase()}`;
  const known = new Set(links.map(source));
  const added = theirs.links.filter((link) => !known.has(source(link)));
  return { name, links: [...links, ...added], gap: undefined };
}
