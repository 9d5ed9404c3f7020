import { undefinedError, unknownIn, wrongType } from './convert';
import { JinjaError } from './errors';
import { percentFormat } from './format';
import { iterate } from './iterate';
import { checkItemCount, checkTextLength, spendOnBulk } from './limits';
import { calculate, isInteger, isNumeric } from './numbers';
import { concat, typeName } from './print';
import { charsOf, isStr, withHolesOf } from './text';
import {
  type ArithmeticOperator,
  Float,
  JinjaObject,
  Tuple,
  Undefined,
  Unknown,
  type Value,
  ValueSet,
} from './values';

/** Python's binary arithmetic operators, on any values. */
export function operate(operator: ArithmeticOperator, left: Value, right: Value): Value {
  if (isNumeric(left) && isNumeric(right)) return calculate(operator, left, right);
  if (operator === '%' && isStr(left)) return percentFormat(left, right);
  const sum = operator === '+' ? add(left, right) : undefined;
  if (sum !== undefined) return sum;
  if (left instanceof Unknown) return left;
  if (right instanceof Unknown) return right;
  if (left instanceof Undefined) throw undefinedError(left);
  if (right instanceof Undefined) throw undefinedError(right);
  const result =
    (operator === '*' ? (repeat(left, right) ?? repeat(right, left)) : undefined) ??
    (operator === '-' ? subtractSets(left, right) : undefined) ??
    (left instanceof JinjaObject ? left.operate?.(operator, right, false) : undefined) ??
    (right instanceof JinjaObject ? right.operate?.(operator, left, true) : undefined);
  if (result !== undefined) return result;
  throw new JinjaError(`'${operator}' cannot join '${typeName(left)}' and '${typeName(right)}'`);
}

export function applySign(sign: 1 | -1, value: Value): Value {
  if (value instanceof Unknown) return value;
  if (value instanceof Float) return new Float(sign * value.value);
  if (value instanceof JinjaObject && value.operate) return operate('*', value, sign);
  if (!isNumeric(value)) throw wrongType('a number', value);
  return calculate('*', value, sign);
}

/** An unknown that is added to a str or a list can only be one too. */
function add(left: Value, right: Value): Value | undefined {
  const both = (is: (value: Value) => boolean) =>
    is(left) ? is(right) || right instanceof Unknown : is(right) && left instanceof Unknown;
  if (both(isStr)) return concat([left, right]);
  if (both(Array.isArray)) return joinItems(left, right);
  return both((value) => value instanceof Tuple) ? new Tuple(joinItems(left, right)) : undefined;
}

function joinItems(left: Value, right: Value): Value[] {
  const items = [...iterate(left), ...iterate(right)];
  checkItemCount(items.length);
  return items;
}

function repeat(value: Value, times: Value): Value | undefined {
  if (!isInteger(times)) return undefined;
  const count = Math.min(Math.max(Number(times), 0), Number.MAX_SAFE_INTEGER);
  if (isStr(value)) {
    const chars = charsOf(value);
    checkTextLength(chars.length * count);
    spendOnBulk(chars.length * count);
    return withHolesOf(value, chars.repeat(count));
  }
  if (!Array.isArray(value) && !(value instanceof Tuple)) return undefined;
  const items = iterate(value);
  const length = items.length * count;
  checkItemCount(length);
  spendOnBulk(length * 16);
  const repeated = Array.from({ length }, (_, index) => items[index % items.length] ?? null);
  return value instanceof Tuple ? new Tuple(repeated) : repeated;
}

function subtractSets(left: Value, right: Value): Value | undefined {
  if (!(left instanceof ValueSet) || !(right instanceof ValueSet)) return undefined;
  return unknownIn(right) ?? new ValueSet(iterate(left).filter((item) => !right.members.has(item)));
}
