import type { Span } from '../text/span';

/** A query as written. Nothing is resolved; only operators and special forms are made uniform. */
export interface Query extends Node {
  readonly with?: With;
  readonly body: QueryBody;
  readonly order?: OrderBy;
  readonly limit?: Limit;
  /** A hole after ORDER BY or LIMIT. It can only drop or reorder rows. */
  readonly hole?: Span;
}

interface Node {
  readonly span: Span;
}

export interface Name extends Node {
  /** Without quotes, in the case it was written in. */
  readonly text: string;
  readonly quoted: boolean;
  /** A hole is part of it, or all of it. */
  readonly unknown: boolean;
}

export interface With extends Node {
  readonly recursive: boolean;
  readonly ctes: readonly Cte[];
  /** Holes that may define further CTEs. */
  readonly holes: readonly Span[];
}

export interface Cte extends Node {
  readonly name: Name;
  readonly columns?: readonly Name[];
  readonly query: Query;
}

/** `TABLE t`, `FROM t`, DuckDB's `PIVOT t ON ...` and pipe syntax are written as selects. */
export type QueryBody =
  | Select
  | SetOperation
  | Values
  /** A query in brackets. */
  | (Node & { readonly kind: 'nested'; readonly query: Query })
  /** A whole query or arm. After an `input`, it may add arms, so it may add rows but no columns. */
  | (Node & { readonly kind: 'hole'; readonly input?: QueryBody });

/** A run of one operator is one node with many arms. */
export interface SetOperation extends Node {
  readonly kind: 'set';
  readonly operator: 'union' | 'intersect' | 'except';
  readonly all: boolean;
  /** BY NAME or CORRESPONDING. */
  readonly byName: boolean;
  /** With `byName`, the columns that come out, where they are not those of all the arms. */
  readonly keeps?: 'common' | 'first' | readonly Name[];
  readonly arms: readonly QueryBody[];
  /** The operator's words, between each two arms. */
  readonly keywords: readonly Span[];
}

/** A hole that stands for rows is a row of one hole. */
export interface Values extends Node {
  readonly kind: 'values';
  readonly rows: readonly (readonly Expression[])[];
}

export interface Select extends Node {
  readonly kind: 'select';
  readonly distinct?: Node & { readonly on?: readonly Expression[] };
  readonly top?: Limit;
  /** SELECT AS STRUCT and SELECT AS VALUE. */
  readonly as?: 'struct' | 'value';
  readonly items: readonly SelectItem[];
  readonly from?: From;
  readonly where?: Expression;
  readonly group?: GroupBy;
  readonly having?: Expression;
  readonly windows: readonly { readonly name: Name; readonly window: WindowSpec }[];
  readonly qualify?: Expression;
  /**
   * Holes that end a clause, and so may hold any later clauses. Each is also in the clause itself:
   * as a `hole` or `spliced` condition, or as a grouping item. Holes that end FROM are in `from`.
   */
  readonly holes: readonly (Node & { readonly after: 'where' | 'group' | 'having' | 'qualify' })[];
}

export type SelectItem =
  | (Node & {
      readonly kind: 'expression';
      readonly expression: Expression;
      readonly alias?: Name;
      /** Spark's `explode(m) as (k, v)`. */
      readonly aliases?: readonly Name[];
    })
  | Star
  /** Any number of columns. `select HOLE b` is this, then a hole expression named `b`. */
  | (Node & { readonly kind: 'hole' });

/** A select item, or an argument as in `count(*)` and `hash(t.*)`. */
export interface Star extends Node {
  readonly kind: 'star';
  readonly qualifier: readonly Name[];
  /** What is expanded, if it is no plain name: `f(x).*`. */
  readonly operand?: Expression;
  readonly except: readonly Name[];
  readonly replace: readonly { readonly expression: Expression; readonly name: Name }[];
  readonly rename: readonly { readonly from: Name; readonly to: Name }[];
  /** `* ILIKE '%id'`, and DuckDB's LIKE, GLOB and SIMILAR TO. */
  readonly pattern?: { readonly operator: string; readonly pattern: Expression };
}

export interface GroupBy extends Node {
  /** The word ALL of GROUP BY ALL. */
  readonly all?: Span;
  readonly items: readonly Grouping[];
}

/** `a, b WITH ROLLUP` is `ROLLUP (a, b)`. A `hole` expression may be any number of keys. */
export type Grouping =
  | Expression
  /** A `list` is `(a, b)` or `()`. */
  | (Node & {
      readonly kind: 'grouping';
      readonly form: 'rollup' | 'cube' | 'sets' | 'list';
      readonly items: readonly Grouping[];
    });

export interface OrderBy extends Node {
  /** ORDER BY ALL, which has no items. */
  readonly all?: Omit<Ordering, 'expression'>;
  readonly items: readonly Ordering[];
}

export interface Ordering extends Node {
  readonly expression: Expression;
  readonly descending: boolean;
  readonly nulls?: 'first' | 'last';
}

/** LIMIT, OFFSET, FETCH or TOP. LIMIT ALL and LIMIT NULL are left out of the tree. */
export interface Limit extends Node {
  readonly count?: Expression;
  readonly offset?: Expression;
  /** PERCENT, WITH TIES or LIMIT BY: `count` is not the number of rows. */
  readonly inexact: boolean;
}

/** Joins lean left, and a comma joins like any other. Time travel and hints are dropped. */
export type From =
  /** A backtick path is split at its dots. The name may also be a path to an array: `t.items`. */
  | (Aliased & { readonly kind: 'table'; readonly path: readonly Name[] })
  | (Aliased & { readonly kind: 'subquery'; readonly query: Query; readonly lateral: boolean })
  | TableFunction
  /** Joins in brackets. */
  | (Aliased & { readonly kind: 'nested'; readonly input: From })
  | Join
  | Pivot
  | Unpivot
  | (Node & { readonly kind: 'sample'; readonly input: From })
  /** MATCH_RECOGNIZE, CONNECT BY, a staged file and the like. `construct` is in lower case. */
  | (Aliased & { readonly kind: 'opaque'; readonly construct: string; readonly input?: From })
  /** A relation. After an `input`, it may be an alias, joins or any later clauses. */
  | (Aliased & { readonly kind: 'hole'; readonly input?: From });

interface Aliased extends Node {
  readonly alias?: Name;
  /** `AS t (a, b)`, or the names after a LATERAL VIEW's AS. */
  readonly columns?: readonly Name[];
}

/** UNNEST, FLATTEN, `TABLE(f(x))` or any other call. LATERAL VIEW is a join with one of these. */
export interface TableFunction extends Aliased {
  readonly kind: 'function';
  readonly call: Call;
  readonly lateral: boolean;
  /** WITH ORDINALITY, or WITH OFFSET and its name. */
  readonly position?: Node & { readonly form: 'ordinality' | 'offset'; readonly alias?: Name };
}

/** Its span runs from its first keyword, or its comma, to the end of its condition. */
export interface Join extends Node {
  readonly kind: 'join';
  /** OUTER APPLY and LATERAL VIEW OUTER are `left`. RIGHT SEMI and RIGHT ANTI swap their sides. */
  readonly type: 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti';
  readonly written: 'on' | 'using' | 'natural' | 'cross' | 'comma' | 'bare';
  readonly method?: 'asof' | 'positional' | 'apply' | 'lateral view';
  /** The words up to and including JOIN, or the comma. */
  readonly keywords: Span;
  readonly left: From;
  readonly right: From;
  readonly on?: Expression;
  readonly using?: readonly Name[];
  /** Snowflake's MATCH_CONDITION. */
  readonly match?: Expression;
}

export interface Labelled {
  readonly expression: Expression;
  readonly alias?: Name;
}

export interface Pivot extends Aliased {
  readonly kind: 'pivot';
  readonly input: From;
  readonly aggregates: readonly Labelled[];
  /** `values` is undefined if the data decides them: ANY, a subquery, or no IN list. */
  readonly on: readonly {
    readonly expression: Expression;
    readonly values?: readonly Labelled[];
  }[];
  /** DuckDB's GROUP BY. */
  readonly groups?: readonly Expression[];
  /** Snowflake's DEFAULT ON NULL. */
  readonly otherwise?: Expression;
}

export interface Unpivot extends Aliased {
  readonly kind: 'unpivot';
  readonly input: From;
  readonly includeNulls: boolean;
  readonly values: readonly Name[];
  readonly label: Name;
  /** One for each row that an input row becomes, with an expression for each of `values`. */
  readonly sources: readonly {
    readonly expressions: readonly Expression[];
    readonly label?: Name;
  }[];
}

export type Expression =
  /** A dotted name: a column, a struct's field, a date part, `current_date`. */
  | (Node & { readonly kind: 'name'; readonly path: readonly Name[] })
  | Literal
  /** `?`, `$1`, `:name`, `@name`, `${name}`. */
  | (Node & { readonly kind: 'parameter'; readonly text: string })
  /** In a list, any number of items. `constant` for a string or number with a hole in it. */
  | (Node & { readonly kind: 'hole'; readonly constant: boolean })
  /** Holes and expressions side by side with no operator between: `a = b HOLE`, `HOLE b`. */
  | (Node & { readonly kind: 'spliced'; readonly parts: readonly Expression[] })
  | (Node & { readonly kind: 'bracket'; readonly operand: Expression })
  | Operation
  | Call
  | Star
  /** A struct's field or a step of a JSON path: `f(x).name`, `a:name`. */
  | (Node & { readonly kind: 'field'; readonly operand: Expression; readonly name: Name })
  /** Also `::`, TRY_CAST, SAFE_CAST and typed literals such as `date '2026-01-01'`. */
  | (Node & {
      readonly kind: 'cast';
      readonly operand: Expression;
      readonly type: TypeName;
      readonly safe: boolean;
    })
  /** A hole that stands for branches is a branch whose `when` and `then` are that hole. */
  | (Node & {
      readonly kind: 'case';
      readonly operand?: Expression;
      readonly branches: readonly { readonly when: Expression; readonly then: Expression }[];
      readonly otherwise?: Expression;
    })
  /** `in` and `quantified` have an operand. `= ANY` is `in`, and `<> ALL` is `in`, negated. */
  | (Node & {
      readonly kind: 'subquery';
      readonly form: 'scalar' | 'exists' | 'in' | 'quantified' | 'array';
      readonly negated: boolean;
      readonly operand?: Expression;
      readonly query: Query;
    })
  /** A list comprehension is `list_transform` and `list_filter` of lambdas. */
  | (Node & {
      readonly kind: 'lambda';
      readonly parameters: readonly Name[];
      readonly body: Expression;
    });

export interface Literal extends Node {
  readonly kind: 'literal';
  readonly type: 'null' | 'boolean' | 'number' | 'string' | 'binary';
  /** A string's unescaped text; otherwise the lower-case spelling. `-1` is one number. */
  readonly value: string;
}

/**
 * `operator` is in lower case, with one spelling for each meaning:
 * - two or more operands: `and`, `or`, `+ - * / % ||` and other left-associative symbols;
 * - two: `= <> < <= > >=`, `distinct` (IS DISTINCT FROM; `<=>` is this, negated), `like`, `ilike`,
 *   `rlike`, `similar to` (each with a third for ESCAPE), `at time zone`, `collate`, `index`;
 * - one: `not`, `negate`, `is null`, `is true`, `is false` (IS UNKNOWN is `is null`);
 * - `between` (operand, low, high) and `in` (operand, then the list);
 * - `interval` (the amount, then any unit as a string), `row`, `array`, `slice`, `map` and `struct`
 *   (the last two alternate keys and values; a struct's key is a string, empty if it has none);
 * - anything else under its own words: `like any`, `= any`, `in unnest`, `is json`, `prior`.
 */
export interface Operation extends Node {
  readonly kind: 'operation';
  readonly operator: string;
  /** NOT IN, NOT LIKE, NOT BETWEEN, IS NOT. */
  readonly negated: boolean;
  readonly operands: readonly Expression[];
}

/**
 * Words between arguments become commas: `substring(a from 1 for 2)` is `substring(a, 1, 2)`,
 * `position(a in b)` is `position(a, b)`, `trim(leading a from b)` is `ltrim(b, a)`, and
 * `extract(year from a)` is `extract('year', a)`.
 */
export interface Call extends Node {
  readonly kind: 'call';
  /** The last part of its name, in lower case. */
  readonly name: string;
  /** The whole name as written: `safe.divide`, `my_schema.f`, or `column.method` in DuckDB. */
  readonly path: readonly Name[];
  readonly arguments: readonly Expression[];
  /** For each argument its name (`input => x`), if any argument has one. */
  readonly names?: readonly (Name | undefined)[];
  readonly distinct: boolean;
  readonly ignoreNulls: boolean;
  /** ORDER BY inside the call, or WITHIN GROUP. */
  readonly order: readonly Ordering[];
  readonly limit?: Expression;
  readonly filter?: Expression;
  readonly over?: WindowSpec;
}

export interface WindowSpec extends Node {
  /** The named window that it is, or builds on. Its name is unknown if a hole stands there. */
  readonly base?: Name;
  readonly partition: readonly Expression[];
  readonly order: readonly Ordering[];
  readonly frame?: Frame;
}

/** Bounds count from the current row: negative before it, infinite if unbounded, NaN if unknown. */
export interface Frame extends Node {
  readonly unit: 'rows' | 'range' | 'groups';
  readonly from: number;
  readonly to: number;
  readonly excludes: boolean;
}

export interface TypeName extends Node {
  /** Lower case, one space between words, no parameters; `array` for `int[]`; empty for a hole. */
  readonly name: string;
  /** Precision and scale, or length. */
  readonly parameters: readonly number[];
}

/** Why a text could not be parsed, in words fit for a user. */
export interface Fault extends Node {
  readonly message: string;
}
