import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';

/** Enough words on each side to tell one place in a file from another. */
const CONTEXT = 40;

/** The line where something of the baseline is now, or was taken out. */
export function placeNow(was: Place, present: Analysis, baseline: Analysis): Place | undefined {
  const [old, now] = [wordsOf(baseline, was.file), wordsOf(present, was.file)];
  if (now.length === 0) return undefined;
  const first = old.findLastIndex(({ start }) => start < was.start) + 1;
  const next = old.findLastIndex(({ start }) => start < was.end) + 1;
  const run = (from: number, at: number, step: number): number => {
    let length = 0;
    for (; length < CONTEXT; length += 1) {
      const word = old[from + step * length]?.text;
      if (word === undefined || word !== now[at + step * length]?.text) break;
    }
    return length;
  };
  let best = { score: 0, at: 0 };
  for (let at = 0; at <= now.length; at += 1) {
    // The comma or the keyword beside it goes with it.
    const behind = Math.max(run(first - 1, at - 1, -1), run(first - 2, at - 1, -1) - 1);
    const ahead = Math.max(run(first, at, 1), run(next, at, 1), run(next + 1, at, 1) - 1);
    if (behind + ahead >= Math.max(best.score, 1)) best = { score: behind + ahead, at };
  }
  return lineAt(present, was.file, (now[best.at] ?? now.at(-1))?.start ?? 0);
}

/** The first line of a file at which the sides differ. */
export function firstEdit(file: string, present: Analysis, baseline: Analysis): Place | undefined {
  if (present.host.read(file)?.text === undefined) return undefined;
  const [old, now] = [wordsOf(baseline, file), wordsOf(present, file)];
  const word = now.find(({ text }, index) => text !== old[index]?.text) ?? now.at(-1);
  return lineAt(present, file, word?.start ?? 0);
}

/** The line around an offset, without its indentation. */
export function lineAt(analysis: Analysis, file: string, offset: number): Place {
  const lines = analysis.lines(file);
  const line = lines.lineAt(offset);
  const { start, end } = lines.span(line);
  return { file, start: start + Math.max(0, lines.line(line).search(/\S/)), end };
}

/** A text apart from its layout, its letter case and its kind of quotes. */
export function squeezed(text: string): string {
  return text.replace(/\s+/g, '').replaceAll('"', "'").toLowerCase();
}

function wordsOf(analysis: Analysis, file: string): { text: string; start: number }[] {
  return [...analysis.lines(file).text.matchAll(/\w+|\S/g)].map((match) => ({
    text: match[0].toLowerCase(),
    start: match.index,
  }));
}
