import type { NodeId } from '../../project/node';
import type { Row } from './table';

/** What dbt's own analysis found, by node. */
export type StoredFacts = ReadonlyMap<NodeId, StoredNode>;

export interface StoredNode {
  readonly grain: readonly string[];
  /** By name in lower case, since dbt's tables do not agree on case. */
  readonly types: ReadonlyMap<string, string>;
  readonly lineage: readonly Link[];
}

/** A model's `column` is made from a parent's, or with `scan` only reads it on the way. */
export interface Link {
  readonly column: string;
  readonly parent: NodeId;
  readonly parentColumn: string;
  readonly evolution: 'copy' | 'mod' | 'scan';
}

export const FACT_COLUMNS = {
  models: ['unique_id', 'enabled', 'grain'],
  node_columns: ['node_unique_id', 'column_name', 'data_type_inferred'],
  column_lineage: [
    'parent_node_unique_id',
    'parent_column_name',
    'child_node_unique_id',
    'child_column_name',
    'evolution',
  ],
} as const;

export function factsFrom(tables: Record<keyof typeof FACT_COLUMNS, readonly Row[]>): StoredFacts {
  const nodes = new Map<NodeId, Draft>();
  const nodeOf = (id: unknown) => {
    const node: Draft = nodes.get(text(id)) ?? { grain: [], types: new Map(), lineage: [] };
    nodes.set(text(id), node);
    return node;
  };
  for (const { unique_id, enabled, grain } of tables.models)
    if (enabled !== false && Array.isArray(grain)) nodeOf(unique_id).grain.push(...grain.map(text));
  for (const { node_unique_id, column_name, data_type_inferred: type } of tables.node_columns)
    if (text(type)) nodeOf(node_unique_id).types.set(text(column_name).toLowerCase(), text(type));
  for (const row of tables.column_lineage) {
    const { evolution } = row;
    nodeOf(row.child_node_unique_id).lineage.push({
      column: text(row.child_column_name),
      parent: text(row.parent_node_unique_id),
      parentColumn: text(row.parent_column_name),
      evolution: evolution === 'copy' || evolution === 'mod' ? evolution : 'scan',
    });
  }
  return nodes;
}

interface Draft {
  readonly grain: string[];
  readonly types: Map<string, string>;
  readonly lineage: Link[];
}

function text(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
