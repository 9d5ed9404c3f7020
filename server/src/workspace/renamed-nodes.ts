import type { Node, NodeId } from '../project/node';
import type { Analysis } from './analysis';

/** The share of their word pairs that two templates must have in common, as git asks of lines. */
const MIN_LIKENESS = 0.5;

/** For each node that the baseline lacks, the node that is gone and had much the same SQL. */
export function formerNodes(present: Analysis, baseline: Analysis): Map<NodeId, Node> {
  const [added, gone] = [onlyIn(present, baseline), onlyIn(baseline, present)];
  const former = new Map<NodeId, Node>();
  if (added.length === 0 || gone.length === 0) return former;
  const before = gone.map((node) => ({ node, pairs: wordPairs(baseline, node) }));
  const matches = added.flatMap((node) => {
    const pairs = wordPairs(present, node);
    return before
      .map((old) => ({ node, old: old.node, likeness: likeness(pairs, old.pairs) }))
      .filter((match) => match.likeness >= MIN_LIKENESS);
  });
  const taken = new Set<Node>();
  for (const { node, old } of matches.sort((a, b) => b.likeness - a.likeness)) {
    if (former.has(node.id) || taken.has(old)) continue;
    former.set(node.id, old);
    taken.add(old);
  }
  return former;
}

function onlyIn(one: Analysis, other: Analysis): Node[] {
  return one.checked().filter(({ id }) => !other.project.node(id));
}

function wordPairs({ project }: Analysis, { id }: Node): Set<string> {
  const words = (project.text(id) ?? '').toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  return new Set(words.map((word, index) => `${words[index - 1] ?? ''} ${word}`));
}

function likeness(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const pair of one) if (other.has(pair)) shared += 1;
  return shared / Math.max(one.size, other.size, 1);
}
