import type { Expression } from '../../plan/plan';

export function nullTest(operand: Expression, negated = false): Expression {
  return { kind: 'is', test: 'null', negated, operand, span: operand.span };
}

export function connected(
  kind: 'and' | 'or',
  first: Expression,
  ...rest: Expression[]
): Expression {
  return rest.length > 0 ? { kind, operands: [first, ...rest], span: first.span } : first;
}

export function coalesced(first: Expression, ...rest: Expression[]): Expression {
  return { kind: 'call', name: 'coalesce', arguments: [first, ...rest], span: first.span };
}
