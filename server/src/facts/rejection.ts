import type { Comparison, Literal } from '../plan/expression';
import type { Expression } from '../plan/plan';
import type { Dialect } from '../sql/dialects';
import { NONE, type Scope, type Value } from './facts';
import { nullBehaviourOf } from './functions';
import { MIRRORED } from './signature';

/** `open` is false or NULL: the outcome that sends a CASE on to its next branch. */
export type Outcome = 'true' | 'false' | 'open';

/** The values that are not NULL on any row where a condition has this outcome. */
export function rejectedBy(
  condition: Expression,
  scope: Scope,
  outcome: Outcome = 'true',
): readonly Value[] {
  const each = (parts: readonly Expression[]) =>
    parts.map((part) => rejectedBy(part, scope, outcome));
  switch (condition.kind) {
    case 'and':
      return outcome === 'true'
        ? union(each(condition.operands))
        : common(each(condition.operands));
    case 'or':
      return outcome === 'true'
        ? common(each(condition.operands))
        : union(each(condition.operands));
    case 'not':
      if (outcome === 'open' && condition.operand.kind !== 'is') return NONE;
      return rejectedBy(condition.operand, scope, outcome === 'true' ? 'false' : 'true');
    case 'is': {
      const holds = (outcome === 'true') !== condition.negated;
      if (condition.test === 'null') return holds ? NONE : neededBy(condition.operand, scope);
      return holds ? rejectedBy(condition.operand, scope, condition.test) : NONE;
    }
    case 'between':
      if (outcome === 'open') return NONE;
      return (outcome === 'true') !== condition.negated
        ? allNeededBy([condition.operand, condition.low, condition.high], scope)
        : neededBy(condition.operand, scope);
    case 'subquery': {
      // NOT IN over no rows is true even of NULL.
      const found = outcome !== 'open' && (outcome === 'true') !== condition.negated;
      if (condition.form !== 'in' || !found || !condition.operand) return NONE;
      return neededBy(condition.operand, scope);
    }
    case 'compare':
      if (outcome === 'open') return NONE;
      return union([neededBy(condition, scope), defaultRejected(condition, scope, outcome)]);
    default:
      return outcome === 'open' ? NONE : neededBy(condition, scope);
  }
}

/** The values that are not NULL on any row where the expression is not. */
export function neededBy(expression: Expression, scope: Scope): readonly Value[] {
  switch (expression.kind) {
    case 'column':
    case 'alias': {
      const { value, nullability } = scope.of(expression);
      return [value, ...nullability.implies];
    }
    case 'not':
    case 'cast':
    case 'in':
    case 'between':
      return neededBy(expression.operand, scope);
    case 'compare':
      if (expression.operator === 'distinct' || expression.operator === 'not distinct') return NONE;
      return allNeededBy([expression.left, expression.right], scope);
    case 'case': {
      const ways = expression.branches
        .filter(({ then }) => !isNullLiteral(then))
        .map(({ when, then }) => union([rejectedBy(when, scope), neededBy(then, scope)]));
      const { otherwise } = expression;
      if (otherwise && !isNullLiteral(otherwise)) ways.push(neededBy(otherwise, scope));
      return common(ways);
    }
    case 'call':
      return neededByCall(expression.name, expression.arguments, scope);
    default:
      return NONE;
  }
}

/** The operands that are not NULL where a test is not. For computed values, which have no number. */
export function neededOperands(test: Expression, dialect: Dialect): readonly Expression[] {
  switch (test.kind) {
    case 'in':
    case 'between':
      return [test.operand];
    case 'compare':
      return test.operator.endsWith('distinct') ? NONE : [test.left, test.right];
    case 'call':
      return nullBehaviourOf(test.name, dialect) === 'exact' ? test.arguments : NONE;
    default:
      return NONE;
  }
}

export function isNullLiteral(expression: Expression): boolean {
  if (expression.kind === 'cast') return isNullLiteral(expression.operand);
  return expression.kind === 'literal' && expression.type === 'null';
}

function neededByCall(name: string, operands: readonly Expression[], scope: Scope) {
  if (name === 'nullif') return allNeededBy(operands.slice(0, 1), scope);
  if (name === 'coalesce') return common(operands.map((operand) => neededBy(operand, scope)));
  switch (nullBehaviourOf(name, scope.dialect)) {
    case 'exact':
      return allNeededBy(operands, scope);
    // Later arguments are options, and some engines take NULL for the default.
    case 'strict':
      return allNeededBy(['/', '%'].includes(name) ? operands : operands.slice(0, 1), scope);
    default:
      return NONE;
  }
}

/** `coalesce(x, 0) > 0` keeps no row whose `x` is NULL. */
function defaultRejected(
  comparison: Extract<Expression, { kind: 'compare' }>,
  scope: Scope,
  outcome: Outcome,
): readonly Value[] {
  const { operator, left, right } = comparison;
  if (left.kind === 'literal' && right.kind !== 'literal') {
    const flipped = { ...comparison, operator: MIRRORED[operator], left: right, right: left };
    return defaultRejected(flipped, scope, outcome);
  }
  if (outcome !== 'true' || right.kind !== 'literal') return NONE;
  if (operator === 'not distinct' && right.type !== 'null') return neededBy(left, scope);
  if (left.kind !== 'call' || left.name !== 'coalesce') return NONE;
  const fallback = left.arguments.at(-1);
  if (fallback?.kind !== 'literal' || fallback.type !== right.type) return NONE;
  if (!surelyFails(fallback, operator, right)) return NONE;
  return common(left.arguments.slice(0, -1).map((operand) => neededBy(operand, scope)));
}

/** For two literals of one type. Different texts may be one date, so only equal ones are compared. */
function surelyFails(left: Literal, operator: Comparison, right: Literal): boolean {
  if (left.value === right.value) return operator === '<>' || operator === '<' || operator === '>';
  if (left.type === 'boolean') return operator === '=';
  if (left.type !== 'number') return false;
  const difference = Number(left.value) - Number(right.value);
  if (difference < 0) return operator === '=' || operator === '>' || operator === '>=';
  return difference > 0 && (operator === '=' || operator === '<' || operator === '<=');
}

function allNeededBy(expressions: readonly Expression[], scope: Scope): readonly Value[] {
  return union(expressions.map((expression) => neededBy(expression, scope)));
}

export function union<Item>(lists: readonly (readonly Item[])[]): readonly Item[] {
  let only: readonly Item[] = NONE;
  let all: Set<Item> | undefined;
  for (const list of lists) {
    if (list.length === 0) continue;
    if (only.length === 0) only = list;
    else {
      all ??= new Set(only);
      for (const item of list) all.add(item);
    }
  }
  return all ? [...all] : only;
}

function common(lists: readonly (readonly Value[])[]): readonly Value[] {
  const [first = NONE, ...rest] = lists;
  return first.filter((value) => rest.every((list) => list.includes(value)));
}
