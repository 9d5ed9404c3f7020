import type { Span } from '../text/span';
import type { Arguments, Filter, Globals, Value } from './values';

export interface RenderOptions {
  /** What the root template, and the macros defined in it, see. */
  readonly globals: Globals;
  /** Added to Jinja's own, and tried first. */
  readonly filters?: ReadonlyMap<string, Filter>;
  readonly tests?: ReadonlyMap<string, Filter>;
  /** As in dbt's parse phase: an attribute, item or call of an undefined is undefined too. */
  readonly lenientUndefined?: boolean;
  /** Told of each call written in the root template, each time it runs, once it has ended. */
  readonly onCall?: (call: ObservedCall) => void;
}

/** Arguments are plain, as in `Call`. */
export interface ObservedCall extends Arguments {
  /** From the start of the callee to the closing parenthesis. */
  readonly span: Span;
  readonly calleeSpan: Span;
  /** The callee as written, if it is a name or a dotted name: "dbt_utils.star". */
  readonly name: string | undefined;
  /** For a `Macro`, `definition.place` says where it is defined. */
  readonly callee: Value;
  readonly argSpans: readonly Span[];
  /** Each from the keyword to the end of its value. */
  readonly kwargSpans: ReadonlyMap<string, Span>;
  /** `undefined` if the call failed or returned from the enclosing macro. */
  readonly result: Value | undefined;
  readonly speculative: boolean;
}
