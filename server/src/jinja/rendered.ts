import type { Place, Span } from '../text/span';

/** What a template wrote. */
export interface Rendered {
  /** Holds one `HOLE` character for each entry of `holes`. */
  readonly text: string;
  readonly holes: readonly Hole[];
  readonly map: SourceMap;
}

export interface Hole {
  /** The offset of its `HOLE` character in the rendered text. */
  readonly offset: number;
  /** For example "run_query needs a warehouse". */
  readonly reason: string;
}

/** Relates rendered text to the template's own text, as it was given (CRLF included). */
export interface SourceMap {
  /** Where to report a rendered range. Output of a `{{ }}` tag maps to that whole tag. */
  toSource(span: Span): Span;
  /** The same, but only if the range is one verbatim run of the template: safe to edit. */
  toEditable(span: Span): Span | undefined;
  /** Where in a macro the character at this rendered offset was written, if in one. */
  toMacro(offset: number): Place | undefined;
  /** Each rendered range that an offset of the template gave rise to: several in a loop. */
  toRendered(offset: number): readonly RenderedRange[];
}

export interface RenderedRange extends Span {
  /** True for a copied character (the range is that character); false for a tag's output. */
  readonly verbatim: boolean;
}
