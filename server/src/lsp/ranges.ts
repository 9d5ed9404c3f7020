import type { Location, Range } from '../../../shared/src/protocol';
import type { Lines } from '../text/lines';
import type { Place, Span } from '../text/span';
import type { Analysis } from '../workspace/analysis';
import { uriOf } from './uris';

export function rangeOf(lines: Lines, { start, end }: Span): Range {
  return { start: lines.positionAt(start), end: lines.positionAt(end) };
}

export function locationOf(analysis: Analysis, place: Place): Location {
  return { uri: uriOf(place.file), range: rangeOf(analysis.lines(place.file), place) };
}

/** Where a span of `before` is in `after`, taking one stretch to have changed. Undefined if gone. */
export function shifted(span: Span, before: string, after: string): Span | undefined {
  const shorter = Math.min(before.length, after.length);
  let [same, sameAtEnd] = [0, 0];
  while (same < shorter && before[same] === after[same]) same += 1;
  while (same + sameAtEnd < shorter && before.at(-1 - sameAtEnd) === after.at(-1 - sameAtEnd))
    sameAtEnd += 1;
  const [oldEnd, newEnd] = [before.length - sameAtEnd, after.length - sameAtEnd];
  if (span.end <= same && span.start < same) return span;
  const start =
    span.start >= oldEnd ? span.start + newEnd - oldEnd : span.start <= same ? span.start : newEnd;
  const end = span.end >= oldEnd ? span.end + newEnd - oldEnd : same;
  return start < end || span.start === span.end ? { start, end: Math.max(start, end) } : undefined;
}
