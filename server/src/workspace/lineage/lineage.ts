import type { Edge } from '../../facts/edges';
import type { ParentColumn, Provenance, Summary, SummaryColumn } from '../../facts/facts';
import { columnFinder } from '../../facts/names';
import type { NodeId } from '../../project/node';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import { hasSql } from '../model';

/** A column of a node, or of a hard-coded table. */
export type ColumnName = ParentColumn;

/** A node's column, if the node lists it. */
export function columnOf(
  analysis: Analysis,
  { node, column }: ColumnName,
): SummaryColumn | undefined {
  const summary = node === undefined ? undefined : analysis.summary(node);
  if (!summary) return undefined;
  const find = finders.get(summary) ?? columnFinder(summary.columns);
  finders.set(summary, find);
  return find(column);
}

const finders = new WeakMap<Summary, (name: string) => SummaryColumn | undefined>();

/** Where a column is defined; if its node does not list it, where the node is. */
export function placeOfColumn(analysis: Analysis, name: ColumnName): Place | undefined {
  const site = columnOf(analysis, name)?.site;
  if (site) return analysis.locate(site);
  return name.node === undefined ? undefined : analysis.placeOf(name.node);
}

/** Undefined for a column that only YAML names. */
export function provenanceOf({ lineage }: SummaryColumn): Provenance | undefined {
  const known = lineage.complete || lineage.change !== undefined || lineage.sources.length > 0;
  return known ? lineage.provenance : undefined;
}

/** The parents' columns that a column is made from. An unlisted one comes through a star. */
export function sourcesOf(analysis: Analysis, name: ColumnName): readonly ColumnName[] {
  const listed = columnOf(analysis, name)?.lineage;
  if (listed && (listed.complete || listed.sources.length > 0)) return distinct(listed.sources);
  const passesOn = name.node === undefined ? [] : (analysis.summary(name.node)?.passesOn ?? []);
  return listed?.change ? [] : passesOn.map((parent) => ({ ...parent, column: name.column }));
}

/** How one child uses a column. Asking reads the whole project. */
export interface Reading {
  readonly node: NodeId;
  /** The child's columns that are made from it. */
  readonly columns: readonly ColumnName[];
  /** The child joins, filters, groups or orders by it, so all its rows may depend on it. */
  readonly shapesRows: boolean;
  readonly aggregates: boolean;
}

export function readersOf(analysis: Analysis, { node: id, column }: ColumnName): Reading[] {
  const same = (name: string) => name.toLowerCase() === column.toLowerCase();
  return (id === undefined ? [] : analysis.graph.children(id)).flatMap((child) => {
    const node = analysis.project.node(child);
    const { summary, edges } = analysis.digest(child);
    if (!node || !hasSql(node) || !summary) return [];
    const names = summary.columns
      .filter(({ lineage }) =>
        lineage.sources.some((source) => source.node === id && same(source.column)),
      )
      .map(({ name }) => name);
    const edge = edges.find((each) => each.node === id);
    const uses = (use: Exclude<keyof Edge, 'node' | 'relation'>) => edge?.[use].some(same) ?? false;
    const unlisted =
      names.length === 0 &&
      !uses('dropped') &&
      summary.passesOn.some((parent) => parent.node === id);
    const columns = (unlisted ? [column] : names).map((name) => ({
      node: child,
      relation: node.label,
      column: name,
    }));
    const [shapesRows, aggregates] = [uses('joinedOn') || uses('shapesRows'), uses('aggregated')];
    return columns.length > 0 || shapesRows || aggregates
      ? [{ node: child, columns, shapesRows, aggregates }]
      : [];
  });
}

export function keyOf({ node, relation, column }: ColumnName): string {
  return `${node ?? relation}\n${column.toLowerCase()}`;
}

function distinct(names: readonly ColumnName[]): readonly ColumnName[] {
  return [...new Map(names.map((name) => [keyOf(name), name])).values()];
}
