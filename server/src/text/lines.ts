import type { Span } from './span';

/** Lines and characters count from 0, characters in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

/** Converts between offsets and positions. A line ends at LF, CRLF or a lone CR, as in editors. */
export class Lines {
  private readonly starts = [0];

  constructor(readonly text: string) {
    for (const end of text.matchAll(/\r\n?|\n/g)) this.starts.push(end.index + end[0].length);
  }

  get count(): number {
    return this.starts.length;
  }

  /** The line ending that the file uses. */
  get ending(): string {
    return this.text.slice(this.span(0).end, this.starts[1] ?? 0) || '\n';
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  positionAt(offset: number): Position {
    const inside = Math.max(0, Math.min(offset, this.text.length));
    const line = this.lineAt(inside);
    return { line, character: inside - (this.starts[line] ?? 0) };
  }

  offsetAt({ line, character }: Position): number {
    const { start, end } = this.span(line);
    return Math.min(start + character, end);
  }

  /** A line without its ending. */
  span(line: number): Span {
    const start = this.starts[line] ?? this.text.length;
    const next = this.starts[line + 1];
    if (next === undefined) return { start, end: this.text.length };
    return { start, end: next - (this.text.startsWith('\r\n', next - 2) ? 2 : 1) };
  }

  line(line: number): string {
    const { start, end } = this.span(line);
    return this.text.slice(start, end);
  }
}
