import type { Span } from '../text/span';
import type { Flow } from './flow';
import type { Journal } from './journal';
import type { RenderOptions } from './options';
import type { Scope } from './scope';
import type { Body, MacroDefinition } from './syntax';
import type { TextBuilder } from './text';
import type { Runtime, Unknown, Value } from './values';

/** What the evaluation of expressions, statements and loops needs of the interpreter. */
export interface Machine extends Runtime {
  readonly options: RenderOptions;
  readonly journal: Journal;
  /** The unknown that the latest uncertain `break`, `continue` or return depends on. */
  readonly exitDoubt: Unknown;
  /** Notes where we are, for errors and for the host. */
  mark(scope: Scope, span: Span): void;
  /** Counts a step and a level of recursion; pair it with `leave`. */
  enter(): void;
  leave(): void;
  child(scope: Scope): Scope;
  run(body: Body, scope: Scope, out: TextBuilder): Flow;
  /** A macro written in a template, which sees the variables around it. */
  closure(definition: MacroDefinition, scope: Scope, isCaller: boolean): Value;
  /** Runs each way speculatively. At least one outcome comes back. */
  speculate(doubt: Unknown, ways: readonly (() => Outcome)[]): Outcome[];
  /** Notes what the running macro returns, and gives the flow that ends it. */
  noteResult(value: Value): Flow;
  /** Leaves an expression for the end of the macro, whose result is already noted. */
  unwind(): never;
}

export interface Outcome {
  readonly flow: Flow;
  /** An expression's value, or the text that statements wrote. */
  readonly value: Value;
}
