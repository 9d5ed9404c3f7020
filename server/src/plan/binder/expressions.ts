import type * as syntax from '../../sql/syntax';
import { words } from '../../text/words';
import { NEGATIONS, type Comparison } from '../expression';
import type { Expression } from '../plan';
import { call, equality, hole, reference, text } from './builder';
import { bindCall } from './calls';
import { findQualifier, resolveName, rowOf } from './resolve';
import type { Scope } from './scope';

/** Binds an expression over the FROM clause, lifting aggregate and window calls into the scope. */
export function bindExpression(expression: syntax.Expression, scope: Scope): Expression {
  const { span } = expression;
  switch (expression.kind) {
    case 'name':
      return resolveName(expression.path, span, scope, bindExpression);
    case 'literal':
      return { kind: 'literal', type: expression.type, value: expression.value, span };
    case 'parameter':
      return bindParameter(expression.text, expression, scope);
    case 'hole':
      return { kind: 'hole', constant: expression.constant, span };
    case 'spliced':
      return bindSpliced(expression.parts, expression, scope);
    case 'bracket':
      // Changed in place, because the scope holds on to column references.
      return Object.assign(bindExpression(expression.operand, scope), { bracketed: true });
    case 'operation':
      return bindOperation(expression, scope);
    case 'call':
      return bindCall(expression, scope, bindExpression);
    case 'star':
      return bindStarArgument(expression, scope);
    case 'field': {
      const { operand, name } = expression;
      const field = name.unknown ? hole(name.span) : text(name.text, name.span);
      return call('field', [bindExpression(operand, scope), field], span);
    }
    case 'cast': {
      const type = { name: expression.type.name, parameters: expression.type.parameters };
      const operand = bindExpression(expression.operand, scope);
      return { kind: 'cast', operand, type, safe: expression.safe, span };
    }
    case 'case': {
      const operand = expression.operand && bindExpression(expression.operand, scope);
      const branches = expression.branches.map((branch) => {
        const value = bindExpression(branch.when, scope);
        const when = operand ? equality(operand, value, branch.when.span) : value;
        return { when, then: bindExpression(branch.then, scope) };
      });
      const otherwise = expression.otherwise && bindExpression(expression.otherwise, scope);
      return { kind: 'case', branches, otherwise, span };
    }
    case 'subquery': {
      const operand = expression.operand && bindExpression(expression.operand, scope);
      const { environment, correlations } = scope;
      const before = correlations.length;
      const inner = { ...environment, outer: { scope } };
      const query = environment.bindQuery(expression.query, inner, { asValue: true }).relation;
      scope.structure.correlations.set(query.id, correlations.slice(before));
      const { form, negated } = expression;
      return { kind: 'subquery', form, negated, operand, query, span };
    }
    case 'lambda': {
      const before = scope.lambdaParameters.length;
      scope.lambdaParameters.push(...expression.parameters.map((name) => name.text.toLowerCase()));
      const body = bindExpression(expression.body, scope);
      scope.lambdaParameters.length = before;
      return call('lambda', [body], span);
    }
  }
}

const TESTS = new Map<string, 'null' | 'true' | 'false'>([
  ['is null', 'null'],
  ['is true', 'true'],
  ['is false', 'false'],
]);

function isComparison(operator: string): operator is Comparison {
  return Object.hasOwn(NEGATIONS, operator);
}

function bindOperation(operation: syntax.Operation, scope: Scope): Expression {
  const { operator, negated, span } = operation;
  const operands = operation.operands.map((operand) => bindExpression(operand, scope));
  const [operand, second, third] = operands;
  if (operator === 'and' || operator === 'or') return { kind: operator, operands, span };
  if (operand) {
    if (operator === 'not') {
      return operand.kind === 'subquery' && operand.form === 'exists' && !operand.bracketed
        ? { ...operand, negated: !operand.negated, span }
        : { kind: 'not', operand, span };
    }
    if (second && isComparison(operator)) {
      const comparison = negated ? NEGATIONS[operator] : operator;
      return { kind: 'compare', operator: comparison, left: operand, right: second, span };
    }
    const test = TESTS.get(operator);
    if (test) return { kind: 'is', test, negated, operand, span };
    if (operator === 'in') return { kind: 'in', negated, operand, list: operands.slice(1), span };
    if (operator === 'between' && second && third) {
      return { kind: 'between', negated, operand, low: second, high: third, span };
    }
  }
  const result = call(operator, operands, span);
  return negated ? { kind: 'not', operand: result, span } : result;
}

const PREDICATES = words('and or not compare is between in subquery');
const PREDICATE_CALLS = words('like ilike rlike');

/** A whole condition before a hole still holds. Anything else that touches a hole is unknown. */
function bindSpliced(
  parts: readonly syntax.Expression[],
  { span }: syntax.Expression,
  scope: Scope,
): Expression {
  const [first, second] = parts.map((part) => bindExpression(part, scope));
  if (!first || !second) return first ?? hole(span);
  const isCondition =
    first.kind === 'call'
      ? PREDICATE_CALLS.has(first.name)
      : first.kind === 'literal'
        ? first.type === 'boolean'
        : PREDICATES.has(first.kind) && !(first.kind === 'subquery' && first.form === 'scalar');
  if (!isCondition) return hole(span);
  const rest = hole({ start: second.span.start, end: span.end });
  const known = first.kind === 'and' && !first.bracketed ? first.operands : [first];
  return { kind: 'and', operands: [...known, rest], span };
}

/** `$2` is a table's second column. Any other parameter has one value for the whole query. */
function bindParameter(word: string, { span }: syntax.Expression, scope: Scope): Expression {
  const position = word.startsWith('$') ? Number(word.slice(1)) : NaN;
  const { sources } = scope.tables;
  const positional = Number.isInteger(position) && sources.length > 0;
  const column = positional ? sources[0]?.listing.head[position - 1] : undefined;
  return column ? reference(column, span) : { kind: 'word', word, varies: positional, span };
}

function bindStarArgument(star: syntax.Star, scope: Scope): Expression {
  const { span, qualifier, operand } = star;
  if (operand) return bindExpression(operand, scope);
  const alias = qualifier.at(-1);
  if (!alias) return rowOf(scope.tables.sources, span, scope);
  const table = findQualifier(qualifier, scope);
  if (table?.length !== qualifier.length)
    return resolveName(qualifier, span, scope, bindExpression);
  scope.environment.builder.mentionRelation(alias, table.source.relation);
  return rowOf([table.source], span, scope, table.owner);
}
