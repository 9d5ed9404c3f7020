import { grouped } from '../../../shared/src/grouped';
import type { SourceMap } from '../jinja/rendered';
import type { Span } from '../text/span';

interface Segment {
  readonly rendered: Span;
  readonly source: Span;
  readonly verbatim: boolean;
}

interface Line extends Span {
  readonly text: string;
}

/** A line that is repeated more often says little about where it is, and makes matching quadratic. */
const MAX_REPEATS = 64;

/**
 * Relates SQL that dbt compiled to its template. It is exact for the lines that they share, and for
 * the text that matches at both ends of each stretch between those lines.
 */
export function lineMap(source: string, rendered: string): SourceMap {
  let segments: readonly Segment[] | undefined;
  const all = () => (segments ??= segmentsOf(source, rendered));
  const at = (offset: number) => all().find((segment) => offset < segment.rendered.end);
  const shifted = (segment: Segment, offset: number) =>
    segment.source.start + offset - segment.rendered.start;

  return {
    toSource({ start, end }) {
      const [first, last] = [at(start), at(Math.max(start, end - 1))];
      if (!first) return { start: source.length, end: source.length };
      const from = first.verbatim ? shifted(first, start) : first.source.start;
      if (!last) return { start: from, end: source.length };
      return { start: from, end: last.verbatim ? shifted(last, end) : last.source.end };
    },
    toEditable({ start, end }) {
      const segment = at(start);
      if (!segment?.verbatim || end > segment.rendered.end) return undefined;
      return { start: shifted(segment, start), end: shifted(segment, end) };
    },
    toMacro: () => undefined,
    toRendered(offset) {
      const segment = all().find((it) => it.source.start <= offset && offset < it.source.end);
      if (!segment) return [];
      if (!segment.verbatim) return [{ ...segment.rendered, verbatim: false }];
      const start = segment.rendered.start + offset - segment.source.start;
      return [{ start, end: start + 1, verbatim: true }];
    },
  };
}

function segmentsOf(source: string, rendered: string): Segment[] {
  const segments: Segment[] = [];
  let [sourceAt, renderedAt] = [0, 0];

  function advance(sourceEnd: number, renderedEnd: number, verbatim: boolean): void {
    if (sourceEnd === sourceAt && renderedEnd === renderedAt) return;
    const joined = verbatim && segments.at(-1)?.verbatim ? segments.pop() : undefined;
    segments.push({
      source: { start: joined?.source.start ?? sourceAt, end: sourceEnd },
      rendered: { start: joined?.rendered.start ?? renderedAt, end: renderedEnd },
      verbatim,
    });
    [sourceAt, renderedAt] = [sourceEnd, renderedEnd];
  }

  /** The space around a stretch is set aside, since line endings may differ. */
  function bridge(sourceEnd: number, renderedEnd: number): void {
    const from = trimmed(source, sourceAt, sourceEnd);
    const to = trimmed(rendered, renderedAt, renderedEnd);
    matchEnds(from.start, to.start);
    matchEnds(from.end, to.end);
    matchEnds(sourceEnd, renderedEnd);
  }

  function matchEnds(sourceEnd: number, renderedEnd: number): void {
    const room = Math.min(sourceEnd - sourceAt, renderedEnd - renderedAt);
    let [head, tail] = [0, 0];
    while (head < room && source[sourceAt + head] === rendered[renderedAt + head]) head++;
    while (
      head + tail < room &&
      source[sourceEnd - tail - 1] === rendered[renderedEnd - tail - 1]
    ) {
      tail++;
    }
    advance(sourceAt + head, renderedAt + head, true);
    advance(sourceEnd - tail, renderedEnd - tail, false);
    advance(sourceEnd, renderedEnd, true);
  }

  for (const match of sharedLines(linesOf(source), linesOf(rendered))) {
    bridge(match.source.start, match.rendered.start);
    advance(match.source.end, match.rendered.end, true);
  }
  bridge(source.length, rendered.length);
  return segments;
}

/** The lines that are not blank, without the space around them. */
function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let offset = 0;
  for (const line of text.split('\n')) {
    const { start, end } = trimmed(text, offset, offset + line.length);
    if (start < end) lines.push({ text: text.slice(start, end), start, end });
    offset += line.length + 1;
  }
  return lines;
}

function trimmed(text: string, start: number, end: number): Span {
  const rest = text.slice(start, end).trimStart();
  return { start: end - rest.length, end: end - rest.length + rest.trimEnd().length };
}

interface Match {
  readonly source: Line;
  readonly rendered: Line;
  readonly previous: Match | undefined;
}

/** A longest common subsequence, by Hunt and Szymanski's method. */
function sharedLines(source: readonly Line[], rendered: readonly Line[]): Match[] {
  const places = grouped(source.toReversed(), ({ text }) => text);
  // For each length, the chain of that length that ends earliest in the source.
  const chains: Match[] = [];
  for (const line of rendered) {
    const candidates = places.get(line.text) ?? [];
    for (const candidate of candidates.length > MAX_REPEATS ? [] : candidates) {
      const length = countEndingBefore(chains, candidate.start);
      if (chains[length]?.source === candidate) continue;
      chains[length] = { source: candidate, rendered: line, previous: chains[length - 1] };
    }
  }
  const matches: Match[] = [];
  for (let match = chains.at(-1); match; match = match.previous) matches.push(match);
  return matches.reverse();
}

function countEndingBefore(chains: readonly Match[], offset: number): number {
  let [low, high] = [0, chains.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((chains[middle]?.source.start ?? offset) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
