import type { Column } from '../../plan/expression';
import type { Expression, Measure, Relation } from '../../plan/plan';

/** What makes a column, once copies and renames are seen through. */
export type Definition =
  | { readonly kind: 'expression'; readonly expression: Expression }
  | { readonly kind: 'measure'; readonly measure: Measure }
  | { readonly kind: 'column'; readonly column: Column };

export type Definitions = (expression: Expression) => Definition;

export function definitionsIn(relations: readonly Relation[]): Definitions {
  const made = new Map<Column, Expression | Measure>();
  for (const relation of relations) {
    if (relation.kind === 'cte') {
      for (const { column, source } of relation.items) made.set(column, reading(source));
    } else if (relation.kind === 'project') {
      for (const { column, expression } of relation.items) made.set(column, expression);
    } else if (relation.kind === 'aggregate') {
      for (const { column, expression } of relation.keys) made.set(column, expression);
      for (const measure of relation.measures) made.set(measure.column, measure);
    }
  }
  return (start) => {
    let expression = start;
    for (;;) {
      if (expression.kind === 'alias') expression = expression.operand;
      else if (expression.kind === 'column') {
        const next = made.get(expression.column);
        if (!next) return { kind: 'column', column: expression.column };
        if (!('kind' in next)) return { kind: 'measure', measure: next };
        expression = next;
      } else return { kind: 'expression', expression };
    }
  };
}

export function reading(column: Column): Expression {
  return { kind: 'column', column, span: column.span };
}
