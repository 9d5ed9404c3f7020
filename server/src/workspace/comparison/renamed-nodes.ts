import type { Node, NodeId } from '../../project/node';
import type { Analysis } from '../analysis';

/** For each node that the baseline lacks, the node that is gone and had much the same SQL. */
export function formerNodes(present: Analysis, baseline: Analysis): Map<NodeId, Node> {
  const [added, gone] = [onlyIn(present, baseline), onlyIn(baseline, present)];
  if (added.length === 0 || gone.length === 0) return new Map();
  return renames(
    gone.map((node) => [node, wordPairs(baseline, node)]),
    added.map((node) => [node.id, wordPairs(present, node)]),
  );
}

/** Something with the pieces of its text, by which it is recognised. */
type Described<Item> = readonly [Item, ReadonlySet<string>];

/** Git's own threshold for a rename. */
const MIN_LIKENESS = 0.5;

/** Pairs each newcomer with at most one that is gone, the most alike first. */
export function renames<Gone>(
  gone: readonly Described<Gone>[],
  added: readonly Described<NodeId>[],
): Map<NodeId, Gone> {
  const matches = added.flatMap(([id, pieces]) =>
    gone
      .map(([old, before]) => ({ id, old, likeness: likeness(pieces, before) }))
      .filter((match) => match.likeness >= MIN_LIKENESS),
  );
  const former = new Map<NodeId, Gone>();
  const taken = new Set<Gone>();
  for (const { id, old } of matches.sort((a, b) => b.likeness - a.likeness)) {
    if (former.has(id) || taken.has(old)) continue;
    former.set(id, old);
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
