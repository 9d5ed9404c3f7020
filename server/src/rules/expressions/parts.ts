import { attached } from '../../facts/attached';
import type { ColumnFacts } from '../../facts/facts';
import type { Expression, Relation } from '../../plan/plan';
import { expressionsOf, operandsOf } from '../../plan/walk';
import type { RuleContext } from '../rule';

/** An expression at any depth of an operator. */
export interface Part {
  readonly expression: Expression;
  readonly operator: Relation;
  /** What it is an operand of. */
  readonly outer: Part | undefined;
}

/** Every part of the model that has operands, once, outermost first. */
export const partsIn = attached(findParts);

export function isComparison({ kind }: Expression): boolean {
  return kind === 'compare' || kind === 'between';
}

export function withoutCasts(expression: Expression): Expression {
  let part = expression;
  while (part.kind === 'cast' || part.kind === 'alias') part = part.operand;
  return part;
}

/** Whether a column holds nothing but NULL. */
export function isAlwaysNull(column: ColumnFacts | undefined): boolean {
  return column?.set?.members.length === 0;
}

function findParts({ relations }: RuleContext): readonly Part[] {
  const parts: Part[] = [];
  const seen = new Set<Expression>();
  for (const operator of relations) {
    const visit = (expression: Expression, outer?: Part): void => {
      if (expression.kind === 'column' || expression.kind === 'literal' || seen.has(expression))
        return;
      seen.add(expression);
      const part = { expression, operator, outer };
      parts.push(part);
      for (const operand of operandsOf(expression)) visit(operand, part);
    };
    for (const expression of expressionsOf(operator)) visit(expression);
  }
  return parts;
}
