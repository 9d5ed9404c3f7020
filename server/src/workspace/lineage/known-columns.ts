import type { Node } from '../../project/node';
import type { Analysis } from '../analysis';

/** Where the list is open, a column is also known to exist because a descendant reads it. */
export function knownColumnNames(analysis: Analysis, { id }: Node): string[] {
  const summary = analysis.summary(id);
  const names = summary?.columns.map(({ name }) => name) ?? [];
  const showing = new Set(summary?.open ? [id] : []);
  for (const parent of showing) {
    for (const child of analysis.graph.children(parent)) {
      const digest = analysis.digest(child);
      for (const edge of digest.edges)
        if (edge.node === parent) names.push(...edge.carried, ...edge.transformed, ...edge.dropped);
      if (digest.summary?.passesOn.some(({ node }) => node === parent)) showing.add(child);
    }
  }
  return names;
}
