import type { Expression } from '../../plan/plan';
import { conjunctsOf } from '../../plan/walk';
import { isSameExpression } from './same-expression';

/** A comparison that keeps a value below a limit, with the lower limit that stands beside it. */
export interface UpperBound {
  readonly value: Expression;
  readonly end: Expression;
  readonly includesEnd: boolean;
  readonly start?: Expression | undefined;
  readonly includesStart?: boolean | undefined;
}

/** `ancestors` are the expressions around it, outermost first. */
export function upperBoundOf(
  part: Expression,
  ancestors: readonly Expression[],
): UpperBound | undefined {
  if (part.kind === 'between' && !part.negated) {
    const { operand: value, low: start, high: end } = part;
    return { value, start, end, includesStart: true, includesEnd: true };
  }
  const order = orderOf(part);
  if (!order) return undefined;
  const conjunction =
    ancestors[ancestors.findLastIndex(({ kind }) => kind !== 'and' && kind !== 'or') + 1];
  const lower = [conjunction, ancestors.at(-1)]
    .flatMap((each) => (each ? conjunctsOf(each) : []))
    .map(orderOf)
    .find((other) => other && isSameExpression(other.greater, order.lesser));
  return {
    value: order.lesser,
    end: order.greater,
    includesEnd: order.inclusive,
    start: lower?.lesser,
    includesStart: lower?.inclusive,
  };
}

export function isOrdering(part: Expression): boolean {
  return part.kind === 'between' || orderOf(part) !== undefined;
}

function orderOf(part: Expression) {
  if (part.kind !== 'compare') return undefined;
  const { operator, left, right } = part;
  const inclusive = operator.endsWith('=');
  if (operator === '<' || operator === '<=') return { lesser: left, greater: right, inclusive };
  if (operator === '>' || operator === '>=') return { lesser: right, greater: left, inclusive };
  return undefined;
}
