import type { Excerpt } from '../../../../shared/src/review';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import { relativePath } from '../reported';

/** Of a longer place, the start and the end are shown: a card should fit a screen. */
const MAX_MARKED_LINES = 10;
/** A generated file may be one line of megabytes. */
const MAX_PART = 200;

/** A place, with so many lines before and after it. */
export function excerptOf(place: Place, around: number, analysis: Analysis): Excerpt {
  const lines = analysis.lines(place.file);
  const range = { start: lines.positionAt(place.start), end: lines.positionAt(place.end) };
  const first = range.start.line;
  const last = Math.max(first, lines.lineAt(place.end - 1));
  const isBlank = (line: number) => lines.line(line).trim() === '';
  let [top, bottom] = [Math.max(0, first - around), Math.min(lines.count - 1, last + around)];
  while (top < first && isBlank(top)) top += 1;
  while (bottom > last && isBlank(bottom)) bottom -= 1;
  const numbers =
    last - first < MAX_MARKED_LINES
      ? through(top, bottom)
      : [...through(top, first + MAX_MARKED_LINES - 3), ...through(last - 1, bottom)];
  return {
    file: place.file,
    path: relativePath(analysis, place.file),
    range,
    lines: numbers.map((line) => {
      const text = lines.line(line);
      const at = (offset: number) => Math.max(0, offset - lines.span(line).start);
      const marks = line >= first && line <= last;
      const from = marks ? Math.max(at(place.start), text.search(/\S|$/)) : 0;
      const to = marks ? Math.max(from, at(place.end)) : 0;
      const [before, marked, after] = [text.slice(0, from), text.slice(from, to), text.slice(to)];
      return marks
        ? { number: line + 1, before: tail(before), marked: head(marked), after: head(after) }
        : { number: line + 1, before: head(text), marked: '', after: '' };
    }),
  };
}

function through(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

function head(text: string): string {
  if (text.length <= MAX_PART) return text;
  return `${text.slice(0, MAX_PART).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

function tail(text: string): string {
  if (text.length <= MAX_PART) return text;
  return `…${text.slice(-MAX_PART).replace(/^[\uDC00-\uDFFF]/, '')}`;
}
