import type { Comparison } from '../plan/expression';
import type { Expression, Measure, WindowCall } from '../plan/plan';
import { expressionsOfCall, operandsOf, withoutAlias } from '../plan/walk';
import type { Signature, Value } from './facts';
import { RANDOM } from './functions';

/** Gives a column its value. */
export interface Valuing {
  of(column: Expression): { readonly value: Value };
}

export const MIRRORED: Readonly<Record<Comparison, Comparison>> = {
  '=': '=',
  '<>': '<>',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
  distinct: 'distinct',
  'not distinct': 'not distinct',
};

/** Longer expressions are not worth matching, and a chain of lateral aliases can be vast. */
const MAX_PARTS = 400;

/** Equal for expressions that differ only in spelling. Undefined if its value is not repeatable. */
export function signatureOf(expression: Expression, scope: Valuing): Signature | undefined {
  const values: Value[] = [];
  let budget = MAX_PARTS;
  const shapeOf = (written: Expression): string => {
    const part = canonical(withoutAlias(written));
    const label = (budget -= 1) < 0 ? undefined : labelOf(part);
    if (label === undefined) {
      budget = -1;
      return '';
    }
    if (part.kind === 'column') values.push(scope.of(part).value);
    const shapes = operandsOf(part).map(shapeOf);
    if (part.kind === 'in' && part.list.every((item) => item.kind === 'literal')) {
      shapes.push(...shapes.splice(1).sort());
    }
    return shapes.length === 0 ? label : `${label}(${shapes.join()})`;
  };
  const shape = shapeOf(expression);
  return budget < 0 ? undefined : { shape, values };
}

/** The signature of a filter's conjunct, for which `x`, `x = true` and `x is true` are one. */
export function conditionSignature(condition: Expression, scope: Valuing): Signature | undefined {
  const part = canonical(withoutAlias(condition));
  const { span } = part;
  const truth = (operand: Expression, value: string): Expression =>
    value === 'true' ? operand : { kind: 'not', operand, span };
  if (part.kind === 'is' && !part.negated && part.test !== 'null') {
    return signatureOf(truth(part.operand, part.test), scope);
  }
  if (part.kind === 'compare' && part.operator === '=' && part.right.kind === 'literal') {
    if (part.right.type === 'boolean')
      return signatureOf(truth(part.left, part.right.value), scope);
  }
  return signatureOf(part, scope);
}

export function signatureText({ shape, values }: Signature): string {
  return `${shape}|${values.join()}`;
}

/** An expression's signature as a text. */
export function spellingOf(expression: Expression, scope: Valuing): string | undefined {
  const signature = signatureOf(expression, scope);
  return signature && signatureText(signature);
}

/** Equal for aggregate or window calls that give one value over the same rows. */
export function spellingOfCall(call: Measure | WindowCall, scope: Valuing): string | undefined {
  const parts = expressionsOfCall(call).map((part) => spellingOf(part, scope));
  if (parts.includes(undefined)) return undefined;
  const { name, distinct, ignoreNulls, filter } = call;
  const over = 'over' in call ? call.over : undefined;
  const order = over?.order.map(({ descending, nulls }) => [descending, nulls]);
  const form = [name, distinct, ignoreNulls, call.arguments.length, !filter, order, over?.frame];
  return JSON.stringify([form, parts]);
}

function canonical(part: Expression): Expression {
  const { span } = part;
  if (part.kind === 'compare' && part.left.kind === 'literal') {
    return { ...part, operator: MIRRORED[part.operator], left: part.right, right: part.left };
  }
  if (part.kind === 'not' && part.operand.kind === 'is') {
    return { ...part.operand, negated: !part.operand.negated };
  }
  if (part.kind === 'in' && part.list.length === 1 && part.list[0]?.kind === 'literal') {
    const operator = part.negated ? '<>' : '=';
    return { kind: 'compare', operator, left: part.operand, right: part.list[0], span };
  }
  return part;
}

function labelOf(part: Expression): string | undefined {
  switch (part.kind) {
    case 'hole':
    case 'unresolved':
    case 'subquery':
      return undefined;
    case 'literal':
      return part.type === 'string' ? JSON.stringify(part.value) : part.value;
    case 'word':
      return part.varies ? undefined : `word ${part.word}`;
    case 'call':
      return RANDOM.has(part.name) ? undefined : `call ${part.name}`;
    case 'compare':
      return part.operator;
    case 'is':
      return `is ${part.negated ? 'not ' : ''}${part.test}`;
    case 'between':
    case 'in':
      return `${part.negated ? 'not ' : ''}${part.kind}`;
    case 'cast':
      return `${part.safe ? 'safe ' : ''}cast ${part.type.name} ${part.type.parameters.join(' ')}`;
    default:
      return part.kind;
  }
}
