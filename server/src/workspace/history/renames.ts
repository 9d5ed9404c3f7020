import type { NodeId } from '../../project/node';

/** Git's own threshold for a rename. */
const MIN_LIKENESS = 0.5;

/** For each model that a commit added under a new name, the one that it removed. */
export function renames<Gone extends { readonly text: string }>(
  gone: readonly Gone[],
  added: readonly { readonly id: NodeId; readonly text: string }[],
): Map<NodeId, Gone> {
  const found = new Map<NodeId, Gone>();
  if (gone.length === 0) return found;
  const newcomers = added.map(({ id, text }) => ({ id, lines: linesOf(text) }));
  const candidates = gone.flatMap((old) => {
    const before = linesOf(old.text);
    return newcomers.flatMap(({ id, lines }) => {
      const shared = [...before].filter((line) => lines.has(line)).length;
      const likeness = shared / Math.max(before.size, lines.size);
      return likeness >= MIN_LIKENESS ? [{ id, old, likeness }] : [];
    });
  });
  const taken = new Set<Gone>();
  for (const { id, old } of candidates.sort((a, b) => b.likeness - a.likeness)) {
    if (found.has(id) || taken.has(old)) continue;
    found.set(id, old);
    taken.add(old);
  }
  return found;
}

function linesOf(text: string): Set<string> {
  const lines = text.split('\n').map((line) => line.replace(/\s+/g, '').toLowerCase());
  return new Set(lines.filter((line) => line !== ''));
}
