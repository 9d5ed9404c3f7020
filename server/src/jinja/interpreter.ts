import type { Span } from '../text/span';
import { bindParameters } from './bind-parameters';
import { applyBuiltin } from './builtins/builtin';
import { FILTERS } from './builtins/filters';
import { TESTS } from './builtins/predicates';
import { undefinedError } from './convert';
import { JinjaError } from './errors';
import { NO_KEYWORDS } from './evaluate';
import { execute } from './execute';
import { type Flow, GOES_ON, IMPOSSIBLE, RETURNS } from './flow';
import { single } from './iterate';
import { agreed, Journal } from './journal';
import { exceeded, MAX_CALL_DEPTH, MAX_EVALUATION_DEPTH } from './limits';
import { metered, spend, spendOnBulk } from './limits';
import type { Machine, Outcome } from './machine';
import { Macro } from './macro';
import { plain, withoutOrigins } from './observe';
import type { RenderOptions } from './options';
import { parseTemplate } from './parse';
import { typeName } from './print';
import { Scope, type Unit } from './scope';
import type { Body, MacroDefinition } from './syntax';
import { TextBuilder, UNEXPLAINED_HOLE } from './text';
import {
  type Arguments,
  type Call,
  type Dict,
  type Globals,
  JinjaObject,
  type Text,
  Undefined,
  Unknown,
  type Value,
} from './values';

/** A macro that calls itself under unknown conditions would never stop; this often is enough. */
const MAX_SPECULATIVE_REENTRIES = 2;

/** An error captures a stack trace, which is far dearer than a step. */
const STEPS_PER_FAULT = 50;

/** Thrown to leave a macro. Made once, because capturing a stack trace is slow. */
const RETURN_SIGNAL = new Error('return');

/** A project renders the same few strings, such as a var's, for each of its models. */
const KEPT_STRINGS = 64;
const parsedStrings = new Map<string, Body>();

function bodyOf(source: string): Body {
  let body = parsedStrings.get(source);
  if (!body) {
    if (parsedStrings.size >= KEPT_STRINGS) parsedStrings.clear();
    parsedStrings.set(source, (body = parseTemplate(source, '').body));
  }
  return body;
}

class Closure extends Macro {
  constructor(
    definition: MacroDefinition,
    readonly scope: Scope,
    /** A return in the body of a `call` block ends the macro that called it. */
    readonly isCaller: boolean,
  ) {
    super(definition, scope.unit.globals);
  }
}

interface Activation {
  readonly definition: MacroDefinition;
  readonly speculationDepth: number;
  /** What it returns: several values if it may return in several places. */
  readonly results: Value[];
}

/** The state of one render. */
export class Interpreter implements Machine {
  readonly journal = new Journal();
  readonly root: Scope;
  exitDoubt = new Unknown(UNEXPLAINED_HOLE);
  private rootSite: Span = { start: 0, end: 0 };
  private site: Span = this.rootSite;
  private unit: Unit;
  private depth = 0;
  private readonly activations: Activation[] = [];

  constructor(
    readonly options: RenderOptions,
    file: string,
  ) {
    this.unit = { kind: 'root', file, globals: options.globals };
    this.root = new Scope(this.unit, undefined, undefined);
  }

  /** Runs `work` within the limits, and gives its errors their place. */
  guard<T>(work: () => T): T {
    try {
      return metered(work);
    } catch (thrown) {
      // The host may start a render with little stack left, so our own limits can come too late.
      const error = thrown instanceof RangeError ? new JinjaError(thrown.message, 'limit') : thrown;
      if (error instanceof JinjaError) {
        const { kind, file } = this.unit;
        error.span = this.rootSpan;
        if (kind === 'macro') error.macro ??= { file, start: this.site.start, end: this.site.end };
      }
      throw error;
    }
  }

  get speculative(): boolean {
    return this.journal.depth > 0;
  }

  get rootSpan(): Span {
    return { start: this.rootSite.start, end: this.rootSite.end };
  }

  mark({ unit }: Scope, span: Span): void {
    if (unit.kind === 'string') return;
    if (unit.kind === 'root') this.rootSite = span;
    this.site = span;
    this.unit = unit;
  }

  enter(): void {
    spend(1);
    if (++this.depth > MAX_EVALUATION_DEPTH) {
      throw exceeded('calls, blocks and expressions are nested', MAX_EVALUATION_DEPTH, 'deep');
    }
  }

  leave(): void {
    this.depth--;
  }

  spend(steps: number): void {
    spend(steps);
  }

  willMutate(container: Value[] | Dict): void {
    this.journal.willMutate(container);
  }

  child(scope: Scope): Scope {
    return new Scope(scope.unit, scope, this.journal.run);
  }

  run(body: Body, scope: Scope, out: TextBuilder): Flow {
    return execute(this, body, scope, out);
  }

  closure(definition: MacroDefinition, scope: Scope, isCaller: boolean): Value {
    return new Closure(definition, scope, isCaller);
  }

  invoke(callee: Value, args: readonly Value[] = [], kwargs = NO_KEYWORDS): Value {
    if (callee instanceof Macro) return this.callMacro(callee, { args, kwargs });
    if (callee instanceof JinjaObject && callee.call) {
      // It may call back into the interpreter, through several frames of its own.
      this.enter();
      const result = callee.call(this.callOf({ args, kwargs }));
      this.leave();
      return result;
    }
    if (callee instanceof Unknown) return single(callee);
    if (!(callee instanceof Undefined))
      throw new JinjaError(`'${typeName(callee)}' is not callable`);
    if (this.options.lenientUndefined) return callee;
    throw undefinedError(callee);
  }

  apply(kind: 'filter' | 'test', name: string, subject: Value, given: Arguments): Value {
    spend(1);
    if (subject instanceof Unknown) return single(subject);
    const own = (kind === 'filter' ? this.options.filters : this.options.tests)?.get(name);
    if (own) return own(subject, this.callOf(given));
    const builtin = (kind === 'filter' ? FILTERS : TESTS).get(name);
    if (!builtin) throw new JinjaError(`no ${kind} is named '${name}'`);
    return applyBuiltin(name, builtin, subject, this.callOf(given));
  }

  returnFromMacro(value: Value): never {
    this.noteResult(value);
    this.unwind();
  }

  noteResult(value: Value): Flow {
    const activation = this.activations.at(-1);
    if (!activation) throw new JinjaError('cannot return from outside a macro');
    activation.results.push(value);
    return RETURNS;
  }

  unwind(): never {
    throw RETURN_SIGNAL;
  }

  renderString(source: string, globals: Globals): string | Text {
    spendOnBulk(source.length * 8);
    const out = new TextBuilder();
    const scope = new Scope({ kind: 'string', file: '', globals }, undefined, this.journal.run);
    this.run(bodyOf(source), scope, out);
    const text = out.build();
    return plain(text) === text ? text : text.text;
  }

  speculate(doubt: Unknown, ways: readonly (() => Outcome)[]): Outcome[] {
    spend(ways.length * 4);
    this.enter();
    const outcomes = this.journal.explore(
      doubt,
      ways.map((way) => () => this.attempt(way, doubt)),
    );
    this.leave();
    if (outcomes.some(({ flow }) => flow !== GOES_ON)) this.exitDoubt = doubt;
    return outcomes.length > 0 ? outcomes : [{ flow: GOES_ON, value: doubt }];
  }

  private attempt(way: () => Outcome, doubt: Unknown): Outcome {
    const { depth, rootSite } = this;
    try {
      return way();
    } catch (error) {
      const isFault = error instanceof JinjaError && error.kind !== 'limit';
      if (!isFault && error !== RETURN_SIGNAL) throw error;
      this.depth = depth;
      this.rootSite = rootSite;
      if (!isFault) return { flow: RETURNS, value: doubt };
      spend(STEPS_PER_FAULT);
      // No successful run takes a way that raises. Any other fault may come of what we don't know.
      return { flow: error.kind === 'raised' ? IMPOSSIBLE : GOES_ON, value: doubt };
    }
  }

  private callMacro(macro: Macro, given: Arguments): Value {
    const { definition, globals } = macro;
    const { activations, journal, depth, rootSite, site, unit } = this;
    if (activations.length >= MAX_CALL_DEPTH)
      throw exceeded('macros are nested', MAX_CALL_DEPTH, 'calls deep');
    if (journal.depth > 0 && this.recursesOnUnknown(definition)) {
      return new Unknown(`macro '${definition.name}' calls itself on an unknown condition`);
    }
    const isClosure = macro instanceof Closure;
    const scope = isClosure
      ? this.child(macro.scope)
      : new Scope({ kind: 'macro', file: definition.place.file, globals }, undefined, journal.run);
    const isCaller = isClosure && macro.isCaller;
    const results: Value[] = [];
    const out = new TextBuilder();
    let flow = RETURNS;
    if (!isCaller) activations.push({ definition, speculationDepth: journal.depth, results });
    try {
      spend(2 + definition.parameters.length);
      this.enter();
      bindParameters(this, definition, given, scope);
      flow = execute(this, definition.body, scope, out);
    } catch (error) {
      if (error !== RETURN_SIGNAL) throw error;
    } finally {
      if (!isCaller) activations.pop();
      this.depth = depth;
    }
    this.rootSite = rootSite;
    this.site = site;
    this.unit = unit;
    if (flow === GOES_ON && results.length === 0) return out.build();
    if (flow & GOES_ON) results.push(out.build());
    else if (isCaller) this.unwind();
    return agreed(results, this.exitDoubt);
  }

  private recursesOnUnknown(definition: MacroDefinition): boolean {
    const { depth } = this.journal;
    const earlier = this.activations.filter(
      (activation) => activation.definition === definition && activation.speculationDepth < depth,
    );
    if (earlier.length < MAX_SPECULATIVE_REENTRIES) return false;
    return (
      new Set(earlier.map(({ speculationDepth }) => speculationDepth)).size >=
      MAX_SPECULATIVE_REENTRIES
    );
  }

  private callOf(traced: Arguments): Call {
    const { args, kwargs } = withoutOrigins(traced);
    const { unit, site } = this;
    return {
      args,
      kwargs,
      traced,
      place: { file: unit.file, start: site.start, end: site.end },
      rootSpan: this.rootSpan,
      inRoot: unit.kind === 'root',
      runtime: this,
    };
  }
}
