import type { Column } from '../plan/expression';
import type { Expression, Measure, Plan, Relation, WindowCall } from '../plan/plan';
import { withoutAlias } from '../plan/walk';
import { attached } from './attached';

/** What makes a column. A table's, a union's and an UNNEST's columns have no one definition. */
export type Definition = { readonly by: Relation } & (
  | { readonly kind: 'copy'; readonly source: Column }
  | { readonly kind: 'expression'; readonly expression: Expression }
  | { readonly kind: 'call'; readonly call: Measure | WindowCall }
);

const definitionsIn = attached(findDefinitions);

export function definitionOf(column: Column, plan: Plan): Definition | undefined {
  return definitionsIn(plan).get(column);
}

/** The first column of the model to hold this one's value, through CTEs and renames. */
export function originalOf(column: Column, plan: Plan): Column {
  let original = column;
  for (let step = definitionOf(column, plan); step?.kind === 'copy';) {
    original = step.source;
    step = definitionOf(original, plan);
  }
  return original;
}

/** What an expression computes, once aliases, CTEs and renames are seen through. */
export function resolved(expression: Expression, plan: Plan): Expression {
  const part = withoutAlias(expression);
  if (part.kind !== 'column') return part;
  const column = originalOf(part.column, plan);
  const definition = definitionOf(column, plan);
  return definition?.kind === 'expression' ? definition.expression : { ...part, column };
}

/** The aggregate or window call whose result a column holds. */
export function callOf(column: Column, plan: Plan): Measure | WindowCall | undefined {
  const definition = definitionOf(originalOf(column, plan), plan);
  return definition?.kind === 'call' ? definition.call : undefined;
}

function findDefinitions({ relations }: Plan): Map<Column, Definition> {
  const found = new Map<Column, Definition>();
  for (const by of relations) {
    if (by.kind === 'cte')
      for (const { column, source } of by.items) found.set(column, { by, kind: 'copy', source });
    const computed = by.kind === 'project' ? by.items : by.kind === 'aggregate' ? by.keys : [];
    for (const item of computed) {
      const expression = withoutAlias(item.expression);
      found.set(
        item.column,
        expression.kind === 'column'
          ? { by, kind: 'copy', source: expression.column }
          : { by, kind: 'expression', expression },
      );
    }
    const calls = by.kind === 'window' ? by.calls : by.kind === 'aggregate' ? by.measures : [];
    for (const call of calls) found.set(call.column, { by, kind: 'call', call });
  }
  return found;
}
