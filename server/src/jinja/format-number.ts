import { wrongType } from './convert';
import { JinjaError } from './errors';
import { checkTextLength, spendOnBulk } from './limits';
import {
  isInteger,
  MAX_PRECISION,
  type Numeric,
  padExponent,
  printFloat,
  toFixed,
  toNumber,
} from './numbers';
import { lengthOf } from './text';

/** Writes a number as Python's format specifications ask. */
export function formatNumber(value: Numeric, format: Format): string {
  const number = toNumber(value);
  const isNegative = number < 0 || Object.is(number, -0);
  const radix = RADIXES.get(format.type.toLowerCase());
  const prefix = format.alternate && radix && radix !== 10 ? `0${format.type}` : '';
  const sign = (isNegative ? '-' : format.sign === '-' ? '' : format.sign) + prefix;
  let digits = digitsOf(value, format, radix);
  if (/[A-Z]/.test(format.type)) digits = digits.toUpperCase();
  if (format.grouping) digits = digits.replace(/^\d+/, (whole) => group(whole, format.grouping));
  if (format.align !== '=')
    return pad(sign + digits, format.width, format.align || '>', format.fill);
  return sign + pad(digits, format.width - sign.length, '>', format.fill);
}

export interface Format {
  readonly fill: string;
  /** `<`, `>`, `^`, `=` or empty. */
  readonly align: string;
  readonly sign: string;
  readonly alternate: boolean;
  readonly width: number;
  readonly grouping: string;
  readonly precision: number | undefined;
  readonly type: string;
}

export function pad(text: string, width: number, align: string, fill = ' '): string {
  checkTextLength(width);
  const room = Math.max(width - lengthOf(text), 0);
  spendOnBulk(room);
  const before = align === '<' ? 0 : align === '^' ? Math.floor(room / 2) : room;
  return fill.repeat(before) + text + fill.repeat(room - before);
}

const RADIXES = new Map(Object.entries({ d: 10, n: 10, b: 2, o: 8, x: 16 }));

function digitsOf(value: Numeric, { type, precision }: Format, radix: number | undefined): string {
  if (isInteger(value) && (radix || type === ''))
    return BigInt(value).toString(radix).replace('-', '');
  if (radix) throw wrongType(`an integer for format '${type}'`, value);
  const size = Math.abs(toNumber(value));
  if (!Number.isFinite(size) || (type === '' && precision === undefined)) return printFloat(size);
  const decimals = Math.min(precision ?? 6, MAX_PRECISION - 5);
  switch (type.toLowerCase()) {
    case 'f':
      return toFixed(size, decimals);
    case '%':
      return `${toFixed(Math.min(size * 100, Number.MAX_VALUE), decimals)}%`;
    case 'e':
      return padExponent(size.toExponential(decimals));
    case 'g':
      return general(size, decimals || 1);
    case '':
      return general(size, decimals || 1).replace(/^\d+$/, '$&.0');
    default:
      throw new JinjaError(`unknown format '${type}' for a number`);
  }
}

function general(size: number, significant: number): string {
  const [mantissa = '', power = ''] = size.toExponential(significant - 1).split('e');
  const exponent = Number(power);
  const trim = (digits: string) => (digits.includes('.') ? digits.replace(/\.?0*$/, '') : digits);
  if (exponent < -4 || exponent >= significant) return padExponent(`${trim(mantissa)}e${power}`);
  return trim(toFixed(size, significant - 1 - exponent));
}

function group(digits: string, separator: string): string {
  const head = digits.length % 3 || 3;
  return digits.slice(0, head) + digits.slice(head).replace(/\d{3}/g, `${separator}$&`);
}
