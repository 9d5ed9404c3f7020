import { isSet } from '../compare';
import { expectInteger, expectString, undefinedError, wrongType } from '../convert';
import { JinjaError } from '../errors';
import {
  isNumeric,
  type Numeric,
  parseFloatText,
  parseIntText,
  round,
  toFixed,
  toNumber,
  truncate,
} from '../numbers';
import { applySign } from '../operators';
import { charsOf, isStr } from '../text';
import { Float, Undefined, type Value } from '../values';
import { strict, table } from './builtin';

export const NUMBER_FILTERS = table({
  abs: strict([], (value) => applySign(toNumber(expectNumber(value)) < 0 ? -1 : 1, value)),
  int: strict(['default', 'base'], (value, [fallback = 0, base = 10]) => {
    if (isNumeric(value) && !(value instanceof Float)) return truncate(value);
    const whole = isStr(value) ? parseIntText(charsOf(value), expectInteger(base)) : undefined;
    if (whole !== undefined) return whole;
    const number = floatOf(value) ?? NaN;
    return Number.isFinite(number) ? truncate(new Float(number)) : fallback;
  }),
  float: strict(['default'], (value, [fallback = new Float(0)]) => {
    const number = floatOf(value);
    return number === undefined ? fallback : new Float(number);
  }),
  round: strict(['precision', 'method'], (value, [precision = 0, method = 'common']) => {
    const number = toNumber(expectNumber(value));
    const decimals = expectInteger(precision);
    const way = expectString(method);
    if (way === 'ceil' || way === 'floor') {
      return new Float(Math[way](number * 10 ** decimals) / 10 ** decimals + 0);
    }
    if (way !== 'common') throw new JinjaError('method must be common, ceil or floor');
    const rounded = new Float(round(number, decimals));
    return value instanceof Float ? rounded : decimals >= 0 ? value : truncate(rounded);
  }),
  filesizeformat: strict(['binary'], (value, [binary]) => {
    const bytes = floatOf(value) ?? NaN;
    if (!Number.isFinite(bytes)) throw wrongType('a number', value);
    const base = isSet(binary) ? 1024 : 1000;
    if (bytes < base) return bytes === 1 ? '1 Byte' : `${Math.trunc(bytes)} Bytes`;
    let power = 1;
    while (power < 8 && bytes >= base ** (power + 1)) power++;
    const unit = isSet(binary) ? `${'KMGTPEZY'.charAt(power - 1)}i` : 'kMGTPEZY'.charAt(power - 1);
    return `${toFixed(bytes / base ** power, 1)} ${unit}B`;
  }),
});

function expectNumber(value: Value): Numeric {
  if (!isNumeric(value)) throw wrongType('a number', value);
  return value;
}

function floatOf(value: Value): number | undefined {
  if (value instanceof Undefined) throw undefinedError(value);
  if (isStr(value)) return parseFloatText(charsOf(value));
  return isNumeric(value) ? toNumber(value) : undefined;
}
