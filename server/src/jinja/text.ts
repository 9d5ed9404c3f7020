import { HOLE } from '../text/span';
import { checkTextLength, spendOnBulk } from './limits';
import { type Origin, type Piece, Text, Unknown, type Value } from './values';

/** Collects text and the origin of each piece of it. */
export class TextBuilder {
  private text = '';
  private readonly pieces: Piece[] = [];

  /** `root` and `macro` are given to whatever has no origin yet. */
  append(part: Str, root?: Origin, macro?: Origin): void {
    if (typeof part === 'string') {
      if (part) this.pieces.push({ length: part.length, root, macro, hole: undefined });
      this.text += part;
    } else {
      spendOnBulk(part.pieces.length * 4);
      for (const piece of part.pieces) this.pieces.push(withOrigin(piece, root, macro));
      this.text += part.text;
    }
    checkTextLength(this.text.length);
  }

  build(): Text {
    return new Text(this.text, this.pieces);
  }
}

export type Str = string | Text;

/** For a `HOLE` that reached us in a bare string. */
export const UNEXPLAINED_HOLE = 'a value that is only known when the template runs';

export function isStr(value: Value | undefined): value is Str {
  return typeof value === 'string' || value instanceof Text;
}

export function charsOf(text: Str): string {
  return typeof text === 'string' ? text : text.text;
}

/** The first hole in the text. */
export function holeIn(text: Str): Unknown | undefined {
  const chars = charsOf(text);
  spendOnBulk(chars.length);
  if (!chars.includes(HOLE)) return undefined;
  const piece = typeof text === 'string' ? undefined : text.pieces.find(({ hole }) => hole);
  return new Unknown(piece?.hole ?? UNEXPLAINED_HOLE);
}

export function holeFor({ reason }: Unknown): Text {
  return new Text(HOLE, [{ length: 1, root: undefined, macro: undefined, hole: reason }]);
}

/** Gives the holes in `chars` the reasons of those in `source`, from which it was made. */
export function withHolesOf(source: Str, chars: string): Str {
  checkTextLength(chars.length);
  if (typeof source === 'string' || !chars.includes(HOLE)) return chars;
  const reasons = source.pieces.flatMap(({ hole }) => hole ?? []);
  const builder = new TextBuilder();
  chars.split(HOLE).forEach((known, index) => {
    const reason = reasons[index - 1] ?? reasons[0] ?? UNEXPLAINED_HOLE;
    if (index > 0) builder.append(holeFor(new Unknown(reason)));
    builder.append(known);
  });
  return builder.build();
}

export function joinText(parts: readonly Str[], separator: Str = ''): Str {
  if (typeof separator === 'string' && parts.every((part) => typeof part === 'string')) {
    const length = parts.reduce((sum, part) => sum + part.length + separator.length, 0);
    checkTextLength(length - separator.length);
    spendOnBulk(parts.length * 4);
    return parts.reduce((all, part, index) => (index > 0 ? all + separator + part : part), '');
  }
  const builder = new TextBuilder();
  spendOnBulk(parts.length * 4);
  parts.forEach((part, index) => {
    if (index > 0) builder.append(separator);
    builder.append(part);
  });
  return builder.build();
}

/** A part of the text, by UTF-16 offsets, that keeps its origins. */
export function sliceText(text: Str, start: number, end: number): Str {
  if (typeof text === 'string') return text.slice(start, end);
  if (start === 0 && end === text.text.length) return text;
  spendOnBulk(text.pieces.length);
  const pieces: Piece[] = [];
  let offset = 0;
  for (const piece of text.pieces) {
    const from = Math.max(start - offset, 0);
    const to = Math.min(end - offset, piece.length);
    offset += piece.length;
    if (from >= to) continue;
    const cut = (origin?: Origin) => origin && narrow(origin, piece.length, from, to);
    pieces.push({
      length: to - from,
      root: cut(piece.root),
      macro: cut(piece.macro),
      hole: piece.hole,
    });
  }
  return new Text(text.text.slice(start, end), pieces);
}

/** The origin of a part of a piece. A piece that ends in a CRLF is shorter than its origin. */
export function narrow(origin: Origin, length: number, from: number, to: number): Origin {
  if (!origin.verbatim) return origin;
  const end = to === length ? origin.end : origin.start + to;
  return { file: origin.file, start: origin.start + from, end, verbatim: true };
}

/** Python counts and indexes strings by code point. */
export function codePoints(chars: string): string[] {
  spendOnBulk(chars.length * 4);
  return Array.from(chars);
}

export function hasSurrogates(chars: string): boolean {
  return /[\uD800-\uDFFF]/.test(chars);
}

export function lengthOf(chars: string): number {
  return hasSurrogates(chars) ? codePoints(chars).length : chars.length;
}

function withOrigin(piece: Piece, root: Origin | undefined, macro: Origin | undefined): Piece {
  if (piece.root || (!root && (piece.macro || !macro))) return piece;
  return { length: piece.length, root, macro: piece.macro ?? macro, hole: piece.hole };
}
