import { HOLE, type Place, type Span } from '../text/span';
import type { Hole, Rendered, RenderedRange, SourceMap } from './rendered';
import { narrow, UNEXPLAINED_HOLE } from './text';
import type { Origin, Piece, Text } from './values';

/** Turns a template's output into its result. `whole` is the span of that template. */
export function toRendered({ text, pieces }: Text, whole: Span): Rendered {
  const map = new PieceMap(pieces, text.length, whole);
  const holes: Hole[] = [];
  for (let offset = text.indexOf(HOLE); offset >= 0; offset = text.indexOf(HOLE, offset + 1)) {
    holes.push({ offset, reason: map.pieceAt(offset)?.hole ?? UNEXPLAINED_HOLE });
  }
  return { text, holes, map };
}

class PieceMap implements SourceMap {
  /** The rendered offset of each piece. */
  private readonly starts: Uint32Array;

  constructor(
    private readonly pieces: readonly Piece[],
    private readonly length: number,
    private readonly whole: Span,
  ) {
    this.starts = new Uint32Array(pieces.length);
    let offset = 0;
    pieces.forEach((piece, index) => {
      this.starts[index] = offset;
      offset += piece.length;
    });
  }

  toSource(span: Span): Span {
    const first = this.originAt(span.start, 'root');
    const last = this.originAt(Math.max(span.start, span.end - 1), 'root');
    if (!first || !last) return { start: this.whole.start, end: this.whole.start };
    if (span.end <= span.start && first.verbatim) {
      const point = span.start >= this.length ? first.end : first.start;
      return { start: point, end: point };
    }
    // In a loop, the end of a range may be written before its start.
    return { start: Math.min(first.start, last.start), end: Math.max(first.end, last.end) };
  }

  toEditable(span: Span): Span | undefined {
    if (span.start < 0 || span.end > this.length) return undefined;
    if (span.end <= span.start) return this.editablePoint(span.start);
    let previous: Origin | undefined;
    for (let index = this.indexAt(span.start); index <= this.indexAt(span.end - 1); index++) {
      const origin = this.pieces[index]?.root;
      if (!origin?.verbatim || (previous && previous.end !== origin.start)) return undefined;
      previous = origin;
    }
    return this.toSource(span);
  }

  toMacro(offset: number): Place | undefined {
    const origin = this.originAt(offset, 'macro');
    return origin && { file: origin.file, start: origin.start, end: origin.end };
  }

  toRendered(offset: number): readonly RenderedRange[] {
    const ranges: RenderedRange[] = [];
    let previousTag: Origin | undefined;
    this.pieces.forEach(({ root, length }, index) => {
      if (!root || offset < root.start || offset >= root.end) return;
      const start = this.starts[index] ?? 0;
      if (root.verbatim) {
        const copy = start + Math.min(offset - root.start, length - 1);
        ranges.push({ start: copy, end: copy + 1, verbatim: true });
        return;
      }
      // The pieces that one run of a tag wrote share one origin object.
      const continues = root === previousTag && ranges.at(-1)?.end === start;
      const begun = continues ? ranges.pop() : undefined;
      ranges.push({ start: begun?.start ?? start, end: start + length, verbatim: false });
      previousTag = root;
    });
    return ranges;
  }

  pieceAt(offset: number): Piece | undefined {
    return this.pieces[this.indexAt(offset)];
  }

  private editablePoint(offset: number): Span | undefined {
    const before = offset > 0 ? this.originAt(offset - 1, 'root') : undefined;
    if (before?.verbatim) return { start: before.end, end: before.end };
    const after = this.originAt(offset, 'root');
    return after?.verbatim ? { start: after.start, end: after.start } : undefined;
  }

  private originAt(offset: number, side: 'root' | 'macro'): Origin | undefined {
    const index = this.indexAt(offset);
    const piece = this.pieces[index];
    const origin = piece?.[side];
    if (!piece || !origin) return undefined;
    const inside = Math.min(Math.max(offset - (this.starts[index] ?? 0), 0), piece.length - 1);
    return narrow(origin, piece.length, inside, inside + 1);
  }

  private indexAt(offset: number): number {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
