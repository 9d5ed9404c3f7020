import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from '@dagrejs/dagre';
import type { Lineage, LineageNode } from '../../../shared/src/protocol';

export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Box[];
  /** SVG path data, one for each edge. */
  readonly arrows: readonly string[];
  readonly truncated: boolean;
}

export interface Box {
  readonly node: LineageNode;
  /** The top left corner. */
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly model: string;
  readonly column: string;
}

export const BOX_HEIGHT = 38;
export const BOX_PADDING = 11;
/** The advance of the stylesheet's 11px monospace text, rounded up. */
const CHARACTER_WIDTH = 6.7;
/** A longer name would not fit a sidebar. Its tooltip has it whole. */
const MAX_CHARACTERS = 32;
/** Layout takes more than linear time, and nobody reads a larger graph in a sidebar. */
const MAX_NODES = 80;

/** Lays a column's lineage out from top to bottom, which suits a narrow view. */
export function layOut(lineage: Lineage): Picture {
  const nodes = nearest(lineage);
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'TB', nodesep: 10, edgesep: 8, ranksep: 26, marginx: 3, marginy: 3 });
  // dagre keeps nodes in a plain object, where an id such as `constructor` would go astray.
  const keys = new Map(nodes.map((node, index) => [node.id, `n${index}`]));
  const sized = nodes.map((node, index) => {
    const [model, column] = [shorten(node.model), shorten(node.column)];
    const width = Math.max(model.length, column.length) * CHARACTER_WIDTH + 2 * BOX_PADDING;
    const label: NodeLabel = { width, height: BOX_HEIGHT };
    graph.setNode(`n${index}`, label);
    return { node, model, column, width, label };
  });
  for (const edge of lineage.edges) {
    const [from, to] = [keys.get(edge.from), keys.get(edge.to)];
    if (from !== undefined && to !== undefined && from !== to) graph.setEdge(from, to, {});
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes: sized
      .map(({ label: { x = 0, y = 0 }, ...box }) => ({
        ...box,
        x: x - box.width / 2,
        y: y - BOX_HEIGHT / 2,
      }))
      .sort((a, b) => a.y - b.y || a.x - b.x),
    arrows: graph.edges().map((edge) => curveThrough(graph.edge(edge).points ?? [])),
    truncated: lineage.truncated === true || nodes.length < lineage.nodes.length,
  };
}

/** The nodes closest to the chosen column, if there are too many to draw. */
function nearest({ nodes, edges }: Lineage): readonly LineageNode[] {
  if (nodes.length <= MAX_NODES) return nodes;
  const kept = new Set(nodes.filter(({ side }) => side === 'focus').map(({ id }) => id));
  // A set's iterator also visits what is added meanwhile, which makes this breadth first.
  for (const id of kept) {
    const parents = edges.filter(({ to }) => to === id).map(({ from }) => from);
    const children = edges.filter(({ from }) => from === id).map(({ to }) => to);
    for (const next of [...parents, ...children]) if (kept.size < MAX_NODES) kept.add(next);
  }
  return nodes.filter(({ id }) => kept.has(id));
}

function shorten(name: string): string {
  return name.length > MAX_CHARACTERS ? `${name.slice(0, MAX_CHARACTERS - 1)}…` : name;
}

/** Rounds each corner, with the corner as the control point. */
function curveThrough(points: readonly { x: number; y: number }[]): string {
  return points
    .map(({ x, y }, index) => {
      const next = points[index + 1];
      if (index === 0) return `M${x},${y}`;
      return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
    })
    .join(' ');
}
