import type { Span } from '../text/span';

/** One column of one operator. Two columns are the same only if they are the same object. */
export interface Column {
  /** Its index in `Plan.columns`. */
  readonly id: number;
  /** As written, without quotes; empty for an unnamed expression or a helper column. */
  readonly name: string;
  /** The name was written in quotes, so its case counts. */
  readonly quoted?: true;
  /** What defines it: a select item, a star, a table's name. */
  readonly span: Span;
}

/**
 * An expression with every name resolved and every spelling made canonical. Brackets are gone.
 * Aggregate and window calls are lifted into their operators and appear here as columns.
 * A lateral alias is replaced by the (shared) expression it names, inside an `alias` node.
 * `Query` is the type of a subquery's plan; see `Expression` in plan.ts.
 */
export type ExpressionOver<Query> = { readonly span: Span; readonly bracketed?: true } & (
  | { readonly kind: 'column'; readonly column: Column }
  | { readonly kind: 'alias'; readonly name: string; readonly operand: ExpressionOver<Query> }
  | Literal
  /** A hole, or a literal or name with a hole inside (`constant` for a literal). */
  | { readonly kind: 'hole'; readonly constant: boolean }
  /** A name that no known column has, or that several open relations might have. */
  | {
      readonly kind: 'unresolved';
      readonly name: string;
      readonly candidates: readonly Query[];
      /** The alias before the name, as written. */
      readonly qualifier?: string;
      /** With no candidates, the tables that lack it. Absent if the qualifier names no table. */
      readonly searched?: readonly Query[];
    }
  /** A word that is no column: a date part, a lambda's parameter, a pseudo-column, a variable. */
  | { readonly kind: 'word'; readonly word: string; readonly varies: boolean }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly ExpressionOver<Query>[] }
  | { readonly kind: 'not'; readonly operand: ExpressionOver<Query> }
  | {
      readonly kind: 'compare';
      readonly operator: Comparison;
      readonly left: ExpressionOver<Query>;
      readonly right: ExpressionOver<Query>;
    }
  | {
      readonly kind: 'is';
      readonly test: 'null' | 'true' | 'false';
      readonly negated: boolean;
      readonly operand: ExpressionOver<Query>;
    }
  | {
      readonly kind: 'between';
      readonly negated: boolean;
      readonly operand: ExpressionOver<Query>;
      readonly low: ExpressionOver<Query>;
      readonly high: ExpressionOver<Query>;
    }
  | {
      readonly kind: 'in';
      readonly negated: boolean;
      readonly operand: ExpressionOver<Query>;
      readonly list: readonly ExpressionOver<Query>[];
    }
  /** Also IF, IFF, NVL2 and DECODE. `case x when y` has the condition `x = y`. */
  | {
      readonly kind: 'case';
      readonly branches: readonly {
        readonly when: ExpressionOver<Query>;
        readonly then: ExpressionOver<Query>;
      }[];
      readonly otherwise?: ExpressionOver<Query>;
    }
  /** Also `::`, TRY_CAST and SAFE_CAST (`safe`). */
  | {
      readonly kind: 'cast';
      readonly operand: ExpressionOver<Query>;
      readonly type: TypeName;
      readonly safe: boolean;
    }
  /**
   * A function, by its lower-case name (IFNULL and NVL are `coalesce`), or any other operator, by
   * its lower-case spelling: `+ - * / % || like ilike ~ ->`, `negate`, `at time zone`, `interval`,
   * `extract`, `field` (a struct or JSON path step), `index`, `array`, `struct`, `row`, `lambda`.
   * `a + b + c` is one call of three arguments. `not like` is `not` around `like`.
   */
  | {
      readonly kind: 'call';
      readonly name: string;
      readonly arguments: readonly ExpressionOver<Query>[];
    }
  /** `in` and `quantified` (ANY, ALL) have an operand. NOT EXISTS and NOT IN are `negated`. */
  | {
      readonly kind: 'subquery';
      readonly form: 'scalar' | 'exists' | 'in' | 'quantified' | 'array';
      readonly negated: boolean;
      readonly operand?: ExpressionOver<Query>;
      readonly query: Query;
    }
);

/** `!=` is `<>`; `<=>` and EQUAL_NULL are `not distinct`. */
export type Comparison = '=' | '<>' | '<' | '<=' | '>' | '>=' | 'distinct' | 'not distinct';

export const NEGATIONS: Readonly<Record<Comparison, Comparison>> = {
  '=': '<>',
  '<>': '=',
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
  distinct: 'not distinct',
  'not distinct': 'distinct',
};

/** `date '2026-01-01'` is a cast of a string. `-1` is one number. */
export interface Literal {
  readonly kind: 'literal';
  readonly type: 'null' | 'boolean' | 'number' | 'string' | 'binary';
  /** A string's unescaped text; otherwise the lower-case spelling. */
  readonly value: string;
}

export interface TypeName {
  /** Lower case, words joined by one space, no parameters: `timestamp with time zone`, `array`. */
  readonly name: string;
  /** Precision and scale, or length. */
  readonly parameters: readonly number[];
}
