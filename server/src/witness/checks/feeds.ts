import type { ColumnFacts } from '../../facts/facts';
import { liveRelations } from '../../plan/live';
import type { NodeId } from '../../project/node';
import type { Suspect } from '../claim';
import type { Subject } from '../emit/program';
import type { Feeds } from '../layout';

/** Each parent that is run brings its own inputs, and a reader can follow only so many. */
const MAX_FEEDS = 4;

/** The ancestors to run: each parent with a column that passes a test, and its parents likewise. */
export function feedsWhere(
  { subject, context, upstream }: Suspect,
  test: (column: ColumnFacts, node: NodeId) => boolean,
): Feeds | undefined {
  const feeds = new Map<NodeId, Subject>();
  const readers = [subject];
  for (const { plan } of readers) {
    for (const scan of liveRelations(plan)) {
      const node = scan.kind === 'scan' ? scan.node : undefined;
      if (node === undefined || node === context.node.id || feeds.has(node)) continue;
      if (!context.parent(node)?.summary.columns.some((column) => test(column, node))) continue;
      const fed = upstream(node);
      if (!fed || feeds.size >= MAX_FEEDS) return undefined;
      feeds.set(node, fed);
      readers.push(fed);
    }
  }
  return feeds;
}
