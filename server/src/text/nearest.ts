const MAX_SUGGESTIONS = 3;

/** With more than this share of its letters changed, a name is no misspelling of another. */
const MAX_UNLIKENESS = 0.5;

/** The known names that are spelled most like a wrong one, best first. */
export function nearestNames(wrong: string, known: Iterable<string>): string[] {
  const sought = wrong.toLowerCase();
  const scored = [...new Set(known)]
    .map((name) => {
      const lower = name.toLowerCase();
      const unlike = editDistance(sought, lower) / Math.max(sought.length, lower.length, 1);
      // Someone who leaves out a prefix such as `stg_` is closer than the letters say.
      return { name, score: lower.includes(sought) ? unlike / 2 : unlike };
    })
    .sort((a, b) => a.score - b.score);
  const close = scored.filter(({ score }) => score <= MAX_UNLIKENESS);
  return (close.length > 0 ? close : scored).slice(0, MAX_SUGGESTIONS).map(({ name }) => name);
}

/** A sentence to follow a complaint about a name, with its leading space; empty if none is known. */
export function didYouMean(wrong: string, known: Iterable<string>): string {
  const [nearest] = nearestNames(wrong, known);
  return nearest === undefined ? '' : ` The nearest is "${nearest}".`;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const replaced = (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1);
      next.push(Math.min(replaced, (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}
