/** A half-open range of UTF-16 offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A range of a file. `file` is absolute, with `/` between its segments. */
export interface Place extends Span {
  readonly file: string;
}

/** Stands in rendered text for whatever could not be worked out without a warehouse. */
export const HOLE = '\uFFFC';

export function touches(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

export function encloses(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}
