import type { Column } from './expression';
import type { Expression, Measure, Relation, WindowCall } from './plan';

const NO_OPERANDS: readonly Expression[] = [];

/** An expression's direct parts. A subquery's plan is not one of them. */
export function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'column':
    case 'literal':
    case 'hole':
    case 'unresolved':
    case 'word':
      return NO_OPERANDS;
    case 'alias':
    case 'not':
    case 'is':
    case 'cast':
      return [expression.operand];
    case 'and':
    case 'or':
      return expression.operands;
    case 'compare':
      return [expression.left, expression.right];
    case 'between':
      return [expression.operand, expression.low, expression.high];
    case 'in':
      return [expression.operand, ...expression.list];
    case 'case': {
      const parts: Expression[] = [];
      for (const { when, then } of expression.branches) parts.push(when, then);
      if (expression.otherwise) parts.push(expression.otherwise);
      return parts;
    }
    case 'call':
      return expression.arguments;
    case 'subquery':
      return expression.operand ? [expression.operand] : [];
  }
}

/** An expression and all its parts, outermost first. What a lateral alias names comes once. */
export function partsOf(expression: Expression): Expression[] {
  if (expression.kind === 'column') return [expression];
  const parts: Expression[] = [];
  let named: Set<Expression> | undefined;
  const visit = (part: Expression): void => {
    parts.push(part);
    if (part.kind === 'alias') {
      if (named?.has(part.operand)) return;
      (named ??= new Set()).add(part.operand);
    }
    for (const operand of operandsOf(part)) visit(operand);
  };
  visit(expression);
  return parts;
}

export function columnsIn(expression: Expression): Column[] {
  if (expression.kind === 'column') return [expression.column];
  const columns: Column[] = [];
  for (const part of partsOf(expression)) if (part.kind === 'column') columns.push(part.column);
  return columns;
}

/** The conditions that must all be true for this one to be. */
export function conjunctsOf(condition: Expression): readonly Expression[] {
  if (condition.kind !== 'and') return [condition];
  const { operands } = condition;
  return operands.some(({ kind }) => kind === 'and') ? operands.flatMap(conjunctsOf) : operands;
}

/** What a CASE can give, but for the NULL of a missing ELSE. */
export function resultsOf({ branches, otherwise }: Extract<Expression, { kind: 'case' }>) {
  const results = branches.map(({ then }) => then);
  if (otherwise) results.push(otherwise);
  return results;
}

export function withoutAlias(expression: Expression): Expression {
  let named = expression;
  while (named.kind === 'alias') named = named.operand;
  return named;
}

/** The operators that feed this one. The body of a CTE is not an input of its readers. */
export function inputsOf(relation: Relation): readonly Relation[] {
  switch (relation.kind) {
    case 'scan':
    case 'cte':
    case 'values':
    case 'expand':
      return [];
    case 'join':
      return [relation.left, relation.right];
    case 'set':
      return relation.arms;
    default:
      return relation.input ? [relation.input] : [];
  }
}

/** The columns that the next operator can read, in order. */
export function outputOf(relation: Relation): readonly Column[] {
  const made = (items: readonly { column: Column }[]) => items.map((item) => item.column);
  switch (relation.kind) {
    case 'scan':
    case 'values':
      return relation.columns;
    case 'cte':
    case 'expand':
    case 'project':
    case 'set':
      return made(relation.items);
    case 'opaque':
      return [...(relation.input ? outputOf(relation.input) : []), ...relation.columns];
    case 'filter':
    case 'distinct':
    case 'sort':
      return outputOf(relation.input);
    case 'join':
      return keepsLeftOnly(relation.type)
        ? outputOf(relation.left)
        : [...outputOf(relation.left), ...outputOf(relation.right), ...made(relation.merged)];
    case 'aggregate':
      return [...made(relation.keys), ...made(relation.measures)];
    case 'window':
      return [...outputOf(relation.input), ...made(relation.calls)];
    case 'pivot':
      return [...made(relation.groups), ...made(relation.cells)];
    case 'unpivot':
      return [...made(relation.kept), relation.label, ...made(relation.cells)];
  }
}

/** Whether the relation may have columns that `outputOf` does not list. */
export function isOpen(relation: Relation): boolean {
  switch (relation.kind) {
    case 'filter':
    case 'distinct':
    case 'sort':
    case 'window':
      return isOpen(relation.input);
    case 'join':
      return (!keepsLeftOnly(relation.type) && isOpen(relation.right)) || isOpen(relation.left);
    case 'aggregate':
      return relation.openKeys;
    case 'opaque':
      return relation.open || (relation.input !== undefined && isOpen(relation.input));
    default:
      return relation.open;
  }
}

/** The expressions that an operator evaluates. */
export function expressionsOf(relation: Relation): readonly Expression[] {
  switch (relation.kind) {
    case 'scan':
    case 'cte':
    case 'opaque':
    case 'set':
    case 'unpivot':
      return [];
    case 'values':
      return relation.rows.flat();
    case 'expand':
      return relation.arguments;
    case 'filter':
      return [relation.condition];
    case 'project':
      return relation.items.map((item) => item.expression);
    case 'join':
      return relation.condition ? [relation.condition] : [];
    case 'aggregate':
      return [
        ...relation.keys.map((key) => key.expression),
        ...relation.measures.flatMap(expressionsOfCall),
      ];
    case 'window':
      return relation.calls.flatMap(expressionsOfCall);
    case 'distinct':
      return relation.on?.expressions ?? [];
    case 'sort':
      return relation.order.map((item) => item.expression);
    case 'pivot':
      return relation.cells.flatMap(expressionsOfCall);
  }
}

export function expressionsOfCall(call: Measure | WindowCall): readonly Expression[] {
  const window = 'over' in call ? call.over : undefined;
  return [
    ...call.arguments,
    ...(call.filter ? [call.filter] : []),
    ...(window?.partition ?? []),
    ...[...call.order, ...(window?.order ?? [])].map((item) => item.expression),
  ];
}

function keepsLeftOnly(type: string): boolean {
  return type === 'semi' || type === 'anti';
}
