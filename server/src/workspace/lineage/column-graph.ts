import type { Analysis } from '../analysis';
import { keyOf, readersOf, sourcesOf, type ColumnName } from './lineage';

/** The columns that one column is made from, and those that are made from it. */
export interface ColumnGraph {
  readonly nodes: readonly ColumnNode[];
  /** Values flow from `from` to `to`, which are node ids. */
  readonly edges: readonly { readonly from: string; readonly to: string }[];
  readonly truncated: boolean;
}

export interface ColumnNode {
  readonly id: string;
  readonly name: ColumnName;
  readonly side: 'upstream' | 'focus' | 'downstream';
}

/** At most `most` nodes, nearest first. Both directions advance a hop at a time. */
export function columnGraph(analysis: Analysis, focus: ColumnName, most: number): ColumnGraph {
  const nodes = new Map<string, ColumnNode>();
  nodes.set(keyOf(focus), { id: keyOf(focus), name: focus, side: 'focus' });
  const edges: ColumnGraph['edges'][number][] = [];
  let truncated = false;
  const add = (name: ColumnName, side: 'upstream' | 'downstream', near: string): void => {
    const id = keyOf(name);
    if (id === near) return;
    if (!nodes.has(id)) {
      truncated ||= nodes.size >= most;
      if (truncated) return;
      nodes.set(id, { id, name, side });
    }
    edges.push(side === 'upstream' ? { from: id, to: near } : { from: near, to: id });
  };
  // A Map's iterator visits what is added meanwhile, which makes it the queue.
  for (const { id, name, side } of nodes.values()) {
    if (side !== 'downstream')
      for (const source of sourcesOf(analysis, name)) add(source, 'upstream', id);
    if (side !== 'upstream')
      for (const reader of readersOf(analysis, name).flatMap(({ columns }) => columns))
        add(reader, 'downstream', id);
  }
  return { nodes: [...nodes.values()], edges, truncated };
}
