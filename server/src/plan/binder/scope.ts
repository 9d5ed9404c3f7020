import type { Dialect } from '../../sql/dialects';
import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Catalog } from '../catalog';
import type { Column } from '../expression';
import type { Cte, Expand, Expression, Measure, Relation, WindowCall } from '../plan';
import type { PlanBuilder } from './builder';
import type { Bound, Listing } from './listing';
import { NameMap, type Spelling } from './names';
import { Namespace } from './namespace';
import { type ColumnReference, Structure } from './structure';

/** What a query is bound in. */
export interface Environment {
  readonly builder: PlanBuilder;
  readonly catalog: Catalog;
  readonly dialect: Dialect;
  readonly ctes?: CteScope;
  /** The SELECT whose columns it may read; if `lastResort`, only where nothing else could be meant. */
  readonly outer?: { readonly scope: Scope; readonly lastResort?: boolean };
  /** Queries nest inside the parts that make them up, so those call back. */
  readonly bindQuery: (query: syntax.Query, environment: Environment, use?: Use) => Bound;
}

export interface Use {
  /** The name of a subquery in FROM. */
  readonly alias?: string;
  /** It is part of an expression, where SELECT AS STRUCT gives one column. */
  readonly asValue?: boolean;
  /** Told of the first arm of a set operation before the others are bound. */
  readonly onAnchor?: (anchor: Listing) => void;
}

/** One WITH clause, as far as it has been bound. */
export interface CteScope {
  readonly parent?: CteScope;
  readonly defined: NameMap<{ readonly cte: Cte; readonly listing: Listing }>;
  /** A hole may define more. */
  readonly open: boolean;
  /** The CTE being bound, once it may read itself. */
  recursion?: { readonly name: Spelling; readonly columns: readonly Spelling[]; open: boolean };
}

export type Clause = 'from' | 'where' | 'group' | 'having' | 'qualify' | 'select' | 'order';

/** A select item. Until its SELECT is complete, it is an expression over the FROM clause. */
export interface Selected {
  readonly column: Column;
  readonly expression: Expression;
  readonly written: 'star' | 'aliased' | 'bare';
}

/** A column's name, kept until the operator that reads it exists. */
export interface Read {
  readonly span: Span;
  readonly reference: ColumnReference;
  readonly clause: Clause;
  readonly inside: Scope['inside'];
}

/** One SELECT while it is bound: what its expressions can name, and what is lifted out of them. */
export class Scope {
  readonly tables: Namespace;
  readonly aliases: NameMap<Selected>;
  /** Every item, aliased or not, by the name of its column. */
  readonly outputs: NameMap<Selected>;
  readonly namedWindows: NameMap<syntax.WindowSpec>;
  readonly structure = new Structure();
  readonly measures: Measure[] = [];
  readonly windows: WindowCall[] = [];
  readonly expansions: { readonly expand: Expansion; readonly outer: boolean }[] = [];
  readonly reads: Read[] = [];
  /** Names that mean a select item. */
  readonly itemReads: { readonly span: Span; readonly column: Column }[] = [];
  /** Where subqueries read this SELECT's columns. */
  readonly correlations: ColumnReference[] = [];
  readonly lambdaParameters: string[] = [];
  clause: Clause = 'from';
  inside: 'aggregate' | 'window' | undefined;
  /** Whether a column is a grouping key; undefined in a query with no GROUP BY. */
  isGrouped: ((column: Column) => boolean) | undefined;
  /** See `qualifiersIn`. */
  qualifiers: ReadonlyMap<string, readonly syntax.Name[]> | undefined;
  /** Select items bound early for an ON condition; undefined while that is under way. */
  readonly borrowed = new Map<syntax.SelectItem, Expression | undefined>();

  constructor(
    readonly environment: Environment,
    readonly select?: syntax.Select,
    tables?: Namespace,
  ) {
    this.tables = tables ?? new Namespace(environment.dialect);
    this.aliases = new NameMap(environment.dialect);
    this.outputs = new NameMap(environment.dialect);
    this.namedWindows = new NameMap(environment.dialect);
  }

  within<Result>(inside: Scope['inside'], bind: () => Result): Result {
    const before = this.inside;
    this.inside = inside;
    const result = bind();
    this.inside = before;
    return result;
  }

  /** An expression that reads a column of one of this SELECT's tables, named at `nameSpan`. */
  read(column: Column, relation: Relation, span: Span, nameSpan: Span): Expression {
    const reference: ColumnReference = { kind: 'column', column, span };
    const { clause, inside } = this;
    if (clause === 'from') this.environment.builder.mentionColumn(nameSpan, column, relation);
    else this.reads.push({ span: nameSpan, reference, clause, inside });
    return reference;
  }
}

/** An Expand whose arguments are rewritten once it is known what it stands over. */
export type Expansion = Omit<Expand, 'arguments'> & { arguments: readonly Expression[] };

export type BindExpression = (expression: syntax.Expression, scope: Scope) => Expression;
