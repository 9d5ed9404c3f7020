import type { Place, Span } from '../text/span';

/** `raised` is for the host: an error that the template asked for. */
export type JinjaErrorKind = 'syntax' | 'undefined' | 'runtime' | 'limit' | 'raised';

/** The only error that parsing and rendering throw. A host throws it with just a message. */
export class JinjaError extends Error {
  /** Where in the root template (or, for `splitBlocks`, in the file). Set on all that escape. */
  span: Span | undefined;
  /** Where in a macro file, if the error arose in one. */
  macro: Place | undefined;

  constructor(
    message: string,
    readonly kind: JinjaErrorKind = 'runtime',
    span?: Span,
  ) {
    super(message);
    this.name = 'JinjaError';
    this.span = span && { start: span.start, end: span.end };
  }
}
