import type { Comparison } from '../plan/expression';
import { isOperator, joined, term, TRUE, UNKNOWN, unordered, type Term } from './term';

/** One spelling for each comparison: `a > b` is `b < a`, and `x = true` is `x`. */
export function compared(operator: Comparison, left: Term, right: Term): Term {
  if (operator === '>') return compared('<', right, left);
  if (operator === '>=') return compared('<=', right, left);
  if (operator === '<' || operator === '<=') {
    const first = RANKS.includes(left.op) && right.op === (operator === '<' ? '2' : '1');
    return first ? unordered('=', [left, term('1')]) : term(operator, left, right);
  }
  if (operator === '=' || operator === '<>') {
    const truth = [right, left].find(({ op }) => op === 'true' || op === 'false');
    if (truth) {
      const other = truth === right ? left : right;
      return (truth.op === 'true') === (operator === '=') ? other : negated(other);
    }
    if (operator === '=' && isLiteral(left) && left.op === right.op) return TRUE;
  }
  return unordered(operator, [left, right]);
}

/** NOT, pushed as far in as it goes. Each step holds for NULL too. */
export function negated(condition: Term): Term {
  const { op, parts, table } = condition;
  const [first, second] = parts;
  if (table !== undefined || !first) return term('not', condition);
  if (op === 'not') return first;
  if (op === 'and' || op === 'or') return joined(op === 'and' ? 'or' : 'and', parts.map(negated));
  if (second && (op === '<' || op === '<='))
    return compared(op === '<' ? '<=' : '<', second, first);
  const opposite = OPPOSITES.get(op);
  return opposite ? { ...condition, op: opposite } : term('not', condition);
}

/** The conditions that a row must meet. A filter drops NULL as it does false. */
export function conjunctsIn(condition: Term): readonly Term[] {
  const [first, second] = condition.parts;
  if (condition === TRUE) return [];
  if (isOperator(condition, 'and')) return condition.parts.flatMap(conjunctsIn);
  if (first && condition.op === 'is true') return conjunctsIn(first);
  if (first && condition.op === 'is false') return conjunctsIn(negated(first));
  if (first && condition.op === 'call coalesce' && condition.parts.length === 2)
    return second?.op === 'false' ? conjunctsIn(first) : [condition];
  const isFlag = isOperator(condition, 'case') && condition.parts.length === 3 && second === TRUE;
  if (first && isFlag && condition.parts[2]?.op === 'false') return conjunctsIn(first);
  return [condition];
}

/** The values that cannot be NULL where a conjunct is true. */
export function requiredBy(conjunct: Term): readonly Term[] {
  const { op, parts, table } = conjunct;
  if (table !== undefined) return [conjunct];
  if (op !== 'or') return STRICT.includes(op) ? parts : [];
  const [first = [], ...others] = parts.map(requiredBy);
  return first.filter((value) => others.every((values) => values.includes(value)));
}

/** The two sides of an equality that links values, as a join's does. */
export function linkOf({ op, parts }: Term): (readonly Term[])[] {
  return op === '=' && !parts.some((part) => isLiteral(part) || part === UNKNOWN) ? [parts] : [];
}

export function isLiteral({ op, table, parts }: Term): boolean {
  return table === undefined && parts.length === 0 && /^['\d-]/.test(op);
}

const RANKS = ['over row_number', 'over rank', 'over dense_rank'];
const STRICT = ['=', '<>', '<', '<=', 'is not null', 'call like', 'call ilike'];
const OPPOSITES = new Map(
  (
    [
      ['=', '<>'],
      ['distinct', 'not distinct'],
      ['is null', 'is not null'],
      ['is true', 'is not true'],
      ['is false', 'is not false'],
    ] as const
  ).flatMap(([a, b]): [string, string][] => [
    [a, b],
    [b, a],
  ]),
);
