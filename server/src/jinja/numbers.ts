import { JinjaError } from './errors';
import { exceeded, MAX_INTEGER_BITS, spend } from './limits';
import { type ArithmeticOperator, Float, type Value } from './values';

/** A bool is an int, as in Python. */
export type Numeric = boolean | number | bigint | Float;

export function isNumeric(value: Value | undefined): value is Numeric {
  return isInteger(value) || value instanceof Float;
}

export function isInteger(value: Value | undefined): value is boolean | number | bigint {
  return typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint';
}

export function toNumber(value: Numeric): number {
  return value instanceof Float ? value.value : Number(value);
}

const LARGEST_INTEGER = 1n << BigInt(MAX_INTEGER_BITS);

/** An int in its one form: a `number` wherever that is exact. */
export function toInt(value: bigint): number | bigint {
  const small = Number(value);
  if (Number.isSafeInteger(small)) return small;
  if (value > LARGEST_INTEGER || value < -LARGEST_INTEGER) throw integerTooLarge();
  spend(Number.isFinite(small) ? 1 : 100);
  return value;
}

/** Python's `int` of a number. */
export function truncate(value: Numeric): number | bigint {
  if (!(value instanceof Float)) return typeof value === 'boolean' ? Number(value) : value;
  if (!Number.isFinite(value.value)) {
    throw new JinjaError(`cannot convert ${printFloat(value.value)} to an integer`);
  }
  return toInt(BigInt(Math.trunc(value.value)));
}

export function calculate(operator: ArithmeticOperator, left: Numeric, right: Numeric): Numeric {
  const a = toNumber(left);
  const b = toNumber(right);
  const divides = operator === '/' || operator === '//' || operator === '%';
  const inverts = operator === '**' && b < 0;
  if ((divides && b === 0) || (inverts && a === 0)) throw new JinjaError('division by zero');
  if (left instanceof Float || right instanceof Float || operator === '/' || inverts) {
    return new Float(calculateFloat(operator, a, b));
  }
  if (operator !== '**' && typeof left !== 'bigint' && typeof right !== 'bigint') {
    const result = calculateFloat(operator, a, b);
    // Adding zero turns -0 into 0.
    if (Number.isSafeInteger(result)) return result + 0;
  }
  return toInt(calculateBig(operator, BigInt(left), BigInt(right)));
}

function calculateFloat(operator: ArithmeticOperator, a: number, b: number): number {
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return a / b;
    case '//':
      return Math.round((a - calculateFloat('%', a, b)) / b);
    case '%': {
      const remainder = a % b;
      if (remainder === 0) return b < 0 ? -0 : 0;
      return remainder < 0 === b < 0 ? remainder : remainder + b;
    }
    case '**':
      return a ** b;
  }
}

function calculateBig(operator: Exclude<ArithmeticOperator, '/'>, a: bigint, b: bigint): bigint {
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '//':
      return (a - calculateBig('%', a, b)) / b;
    case '%':
      return ((a % b) + b) % b;
    case '**': {
      const bits = (a < 0n ? -a : a).toString(2).length - 1;
      if (bits === 0) return b === 0n ? 1n : a ** (2n - (b % 2n));
      if (bits * Number(b) > MAX_INTEGER_BITS) throw integerTooLarge();
      return a ** b;
    }
  }
}

function integerTooLarge(): JinjaError {
  return exceeded('an integer has', MAX_INTEGER_BITS, 'bits');
}

/** Python's `repr` of a float. */
export function printFloat(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (size >= 1e16 || size < 1e-4) return padExponent(value.toExponential());
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

export function padExponent(text: string): string {
  return text.replace(/e([+-])(\d)$/, 'e$10$2');
}

/** The most digits that JavaScript will write. */
export const MAX_PRECISION = 100;

/** Writes a non-negative number with this many decimals; an exact tie goes to the even digit. */
export function toFixed(size: number, decimals: number): string {
  if (size >= 1e21) return `${BigInt(size)}${decimals > 0 ? '.' : ''}${'0'.repeat(decimals)}`;
  const exact = size.toFixed(MAX_PRECISION);
  const cut = exact.indexOf('.') + 1 + decimals;
  const roundedDown = exact.slice(0, decimals === 0 ? cut - 1 : cut);
  const isTie = /^50*$/.test(exact.slice(cut));
  return isTie && /[02468]$/.test(roundedDown) ? roundedDown : size.toFixed(decimals);
}

/** Python's `round(value, decimals)`. */
export function round(value: number, decimals: number): number {
  if (!Number.isFinite(value) || decimals >= MAX_PRECISION) return value;
  if (decimals >= 0) return Math.sign(value) * Number(toFixed(Math.abs(value), decimals));
  const unit = 10 ** -decimals;
  return Number.isFinite(unit) ? round(value / unit, 0) * unit : 0;
}

/** Python's `float` of a string. */
export function parseFloatText(text: string): number | undefined {
  const word = text
    .trim()
    .toLowerCase()
    .replace(/(?<=\d)_(?=\d)/g, '');
  if (/^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/.test(word)) return Number(word);
  if (/^[+-]?inf(?:inity)?$/.test(word)) return word.startsWith('-') ? -Infinity : Infinity;
  return /^[+-]?nan$/.test(word) ? NaN : undefined;
}

const PREFIXES = new Map([
  [2, '0b'],
  [8, '0o'],
  [16, '0x'],
]);

/** Python's `int` of a string. */
export function parseIntText(text: string, base: number): number | bigint | undefined {
  const [, sign, word] = /^([+-]?)([\da-z_]+)$/.exec(text.trim().toLowerCase()) ?? [];
  if (word === undefined || word.length > MAX_INTEGER_BITS || base < 2) return undefined;
  const digits = word.slice(0, 2) === PREFIXES.get(base) ? word.slice(2) : word;
  if (/^_|__|_$|^$/.test(digits)) return undefined;
  spend(digits.length);
  let total = 0n;
  for (const character of digits.replaceAll('_', '')) {
    const digit = parseInt(character, base);
    if (Number.isNaN(digit)) return undefined;
    total = total * BigInt(base) + BigInt(digit);
  }
  return toInt(sign === '-' ? -total : total);
}
