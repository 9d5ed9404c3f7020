import type { Place, Span } from '../text/span';
import type { ArithmeticOperator, Float } from './values';

/** A parsed template. Immutable, so any number of renders can share it. */
export interface Template {
  readonly file: string;
  /** The part of the file that it covers. */
  readonly span: Span;
  readonly body: readonly Statement[];
}

/** A parsed macro. Immutable, so any number of renders can share it. */
export interface MacroDefinition {
  readonly name: string;
  /** From its opening tag to its closing tag. */
  readonly place: Place;
  readonly nameSpan: Span;
  readonly parameters: readonly Parameter[];
  readonly body: readonly Statement[];
  /** Jinja accepts extra arguments, or a caller, only if the body mentions the special name. */
  readonly uses: { readonly varargs: boolean; readonly kwargs: boolean; readonly caller: boolean };
}

export interface Parameter {
  readonly name: string;
  readonly fallback: Expression | undefined;
}

export type Statement = Span &
  (
    | { readonly kind: 'text'; readonly text: string }
    | { readonly kind: 'print'; readonly value: Expression }
    | { readonly kind: 'do'; readonly value: Expression }
    | { readonly kind: 'if'; readonly branches: readonly Branch[]; readonly otherwise: Body }
    | ForLoop
    | { readonly kind: 'set'; readonly target: Target; readonly value: Expression }
    | {
        readonly kind: 'setBlock';
        readonly target: Target;
        readonly filters: readonly FilterStep[];
        readonly body: Body;
      }
    | { readonly kind: 'filterBlock'; readonly filters: readonly FilterStep[]; readonly body: Body }
    | { readonly kind: 'with'; readonly bindings: readonly Binding[]; readonly body: Body }
    | { readonly kind: 'macro'; readonly definition: MacroDefinition }
    | { readonly kind: 'callBlock'; readonly call: Chain; readonly caller: MacroDefinition }
    | { readonly kind: 'break' | 'continue' }
  );

export type Body = readonly Statement[];

export interface Branch {
  readonly condition: Expression;
  readonly body: Body;
}

export interface ForLoop extends Span {
  readonly kind: 'for';
  readonly target: Target;
  readonly items: Expression;
  readonly condition: Expression | undefined;
  readonly recursive: boolean;
  readonly body: Body;
  readonly otherwise: Body;
}

export interface Binding {
  readonly target: Target;
  readonly value: Expression;
}

export type Target =
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'attribute'; readonly name: string; readonly attribute: string }
  | { readonly kind: 'unpack'; readonly targets: readonly Target[] };

/** Runs of operators are flat lists, so that a long one needs no deep recursion. */
export type Expression = Span &
  (
    | {
        readonly kind: 'constant';
        readonly value: null | boolean | number | bigint | string | Float;
      }
    | { readonly kind: 'name'; readonly name: string }
    | { readonly kind: 'list' | 'tuple'; readonly items: readonly Expression[] }
    | { readonly kind: 'dict'; readonly entries: readonly (readonly [Expression, Expression])[] }
    | { readonly kind: 'not' | 'negate' | 'plus'; readonly operand: Expression }
    | { readonly kind: 'concat'; readonly operands: readonly Expression[] }
    | { readonly kind: 'and' | 'or'; readonly operands: readonly Expression[] }
    | Operations<'arithmetic', ArithmeticOperator>
    | Operations<'compare', ComparisonOperator>
    | {
        readonly kind: 'conditional';
        readonly arms: readonly { readonly condition: Expression; readonly value: Expression }[];
        readonly otherwise: Expression | undefined;
      }
    | Chain
  );

export interface Operations<Kind, Operator> {
  readonly kind: Kind;
  readonly first: Expression;
  readonly rest: readonly { readonly operator: Operator; readonly operand: Expression }[];
}

export type ComparisonOperator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

/** A value followed by attributes, subscripts, calls, filters and tests. */
export interface Chain extends Span {
  readonly kind: 'chain';
  readonly head: Expression;
  readonly steps: readonly Step[];
}

export type Step =
  | (Span & { readonly kind: 'attribute'; readonly name: string })
  | (Span & { readonly kind: 'item'; readonly key: Expression })
  | (Span & { readonly kind: 'slice'; readonly bounds: readonly (Expression | undefined)[] })
  | CallStep
  | FilterStep;

export interface CallStep extends Span {
  readonly kind: 'call';
  readonly args: readonly Argument[];
}

export interface FilterStep extends Span {
  readonly kind: 'filter' | 'test';
  readonly name: string;
  readonly negated: boolean;
  readonly args: readonly Argument[];
}

/** The span covers the keyword too. */
export type Argument = Span & { readonly value: Expression } & (
    | { readonly kind: 'positional' | 'star' | 'starStar' }
    | { readonly kind: 'keyword'; readonly name: string }
  );
