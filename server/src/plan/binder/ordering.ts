import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Column } from '../expression';
import type { Expression, Ordering, ProjectItem, Relation } from '../plan';
import { reference } from './builder';
import { bindExpression } from './expressions';
import { ordinalOf } from './grouping';
import type { Listing } from './listing';
import { spellingOf, UNNAMED } from './names';
import type { Environment, Scope } from './scope';
import type { SelectList } from './select-list';
import { mapOperands } from './structure';

/** A value of ORDER BY or DISTINCT ON: a select item, or an expression over the FROM clause. */
export interface SortValue {
  readonly selected: boolean;
  readonly expression: Expression;
}

export function bindSortValue(value: syntax.Expression, list: SelectList, scope: Scope): SortValue {
  const { span } = value;
  const position = ordinalOf(value);
  const only = value.kind === 'name' && value.path.length === 1 ? value.path[0] : undefined;
  const name = only && !only.unknown ? spellingOf(only) : undefined;
  const item =
    position === undefined
      ? name && (scope.aliases.first(name) ?? scope.outputs.first(name))
      : list.leading[position];
  if (item) {
    scope.itemReads.push({ span, column: item.column });
    return { selected: true, expression: reference(item.column, span) };
  }
  if (position !== undefined) return { selected: true, expression: unknownPosition(value) };
  return { selected: false, expression: bindExpression(value, scope) };
}

/** An ordinal that points into the part of a select list that is not known. */
export function unknownPosition({ span }: { span: Span }): Expression {
  return { kind: 'word', word: 'ordinal', varies: true, span };
}

/** Rewrites expressions over a Project's input to read its output, adding helpers as needed. */
export class OverProject {
  readonly helpers: ProjectItem[] = [];
  private columnByShape: Map<number, Column> | undefined;
  private readonly rewritten = new Map<Expression, Expression | undefined>();

  constructor(
    private readonly items: readonly ProjectItem[],
    private readonly scope: Scope,
  ) {}

  read(expression: Expression): Expression {
    const rewritten = this.rewrite(expression);
    if (rewritten) return rewritten;
    const column = this.scope.environment.builder.column(UNNAMED, expression.span);
    this.helpers.push({ column, expression, written: 'helper' });
    this.columnByShape?.set(this.scope.structure.of(expression).shape, column);
    return reference(column, expression.span);
  }

  private rewrite(expression: Expression): Expression | undefined {
    const { structure } = this.scope;
    this.columnByShape ??= new Map(
      this.items
        .map((item) => [structure.of(item.expression).shape, item.column] as const)
        .reverse(),
    );
    const { shape, reads } = structure.of(expression);
    if (reads === 0) return expression;
    const column = this.columnByShape.get(shape);
    if (column) return reference(column, expression.span);
    if (['column', 'unresolved', 'subquery'].includes(expression.kind)) return undefined;
    if (!this.rewritten.has(expression)) {
      const uncovered: Expression[] = [];
      const result = mapOperands(expression, (operand) => {
        const part = this.rewrite(operand);
        if (!part) uncovered.push(operand);
        return part ?? operand;
      });
      this.rewritten.set(expression, uncovered.length === 0 ? result : undefined);
    }
    return this.rewritten.get(expression);
  }
}

/** ORDER BY ALL. */
export function orderByAll(all: Omit<syntax.Ordering, 'expression'>, listing: Listing): Ordering[] {
  const { span, descending, nulls } = all;
  const values = listing.head.map((column) => reference(column, span));
  if (listing.open) values.push(unknownPosition(all));
  return values.map((expression) => ({ span, expression, descending, nulls }));
}

export function sorted(
  input: Relation,
  order: readonly Ordering[],
  written: { readonly order?: syntax.OrderBy; readonly limit?: syntax.Limit },
  { builder }: Environment,
): Relation {
  const spans = [written.order?.span, written.limit?.span].filter((span) => span !== undefined);
  if (spans.length === 0) return input;
  const span = {
    start: Math.min(...spans.map((each) => each.start)),
    end: Math.max(...spans.map((each) => each.end)),
  };
  const limit = written.limit && { span: written.limit.span, count: countOf(written.limit) };
  return builder.add({ kind: 'sort', span, input, order, limit });
}

function countOf({ count, inexact }: syntax.Limit): number | undefined {
  while (count?.kind === 'bracket') count = count.operand;
  if (inexact || count?.kind !== 'literal' || count.type !== 'number') return undefined;
  const rows = Number(count.value);
  return Number.isInteger(rows) && rows >= 0 ? rows : undefined;
}
