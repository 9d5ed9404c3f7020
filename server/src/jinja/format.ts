import { expectInteger, wrongType } from './convert';
import { JinjaError } from './errors';
import { type Format, formatNumber, pad } from './format-number';
import { findItem } from './items';
import { spend } from './limits';
import { isNumeric, truncate } from './numbers';
import { reprText, toText } from './print';
import {
  charsOf,
  codePoints,
  holeFor,
  holeIn,
  isStr,
  joinText,
  type Str,
  withHolesOf,
} from './text';
import { type Arguments, Dict, JinjaObject, Tuple, Unknown, type Value } from './values';

const PERCENT_FIELD = /%(?:\(([^()]*)\))?([-+ #0]{0,9})(\*|\d*)(?:\.(\*|\d*))?[hlL]?([^]?)/g;
const BRACE_FIELD = /\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}|[{}]/g;
const FIELD_PARTS = /^([^.[!:]*)((?:\.\w+|\[[^\]]*\])*)(?:!([rsa]))?(?::([^]*))?$/;
const SPECIFICATION = /^(?:([^])?([<>=^]))?([-+ ])?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?([a-zA-Z%])?$/u;

/** Python's `template % operand`. */
export function percentFormat(template: Str, operand: Value): Value {
  if (operand instanceof Unknown && charsOf(template).split('%').length > 2) return operand;
  const values = operand instanceof Tuple ? operand.items : [operand];
  let used = 0;
  const next = (): Value => {
    const value = values[used++];
    if (value === undefined) throw new JinjaError('not enough arguments for format string');
    return value;
  };
  const count = (digits: string) => (digits === '*' ? expectInteger(next()) : Number(digits));
  const text = substitute(
    template,
    PERCENT_FIELD,
    ([, key, flags = '', width = '', precision, type = '']) => {
      if (type === '%') return '%';
      const zeroed = flags.includes('0') && !flags.includes('-') && !'sra'.includes(type);
      const format: Format = {
        fill: zeroed ? '0' : ' ',
        align: flags.includes('-') ? '<' : zeroed ? '=' : '>',
        sign: flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '',
        alternate: flags.includes('#'),
        width: count(width),
        grouping: '',
        precision: precision === undefined ? undefined : count(precision),
        type,
      };
      return percentField(
        key === undefined ? next() : required(findItem(operand, key), key),
        format,
      );
    },
  );
  if (used < values.length && !(operand instanceof Dict) && !Array.isArray(operand)) {
    return holeIn(template) ?? fail('not all arguments converted during string formatting');
  }
  return text;
}

function percentField(value: Value, format: Format): Str {
  const { type } = format;
  if (value instanceof Unknown) return holeFor(value);
  if (type === 's' || (type === 'c' && isStr(value))) return formatText(toText(value), format);
  if (type === 'r' || type === 'a') return formatText(reprText(value), format);
  if (!/[cdiuoxXeEfFgG]/.test(type)) fail(`unsupported format character '${type}'`);
  if (!isNumeric(value)) throw wrongType(`a number for '%${type}'`, value);
  if (type === 'c') return formatText(String.fromCharCode(expectInteger(value)), format);
  if ('diu'.includes(type)) return formatNumber(truncate(value), { ...format, type: 'd' });
  return formatNumber(value, format);
}

/** Python's `template.format(...)`. */
export function braceFormat(template: Str, { args, kwargs }: Arguments): Str {
  let automatic = 0;
  const field = ([whole, inside]: RegExpExecArray): Str => {
    if (whole === '{{' || whole === '}}') return whole.charAt(0);
    const parts = inside === undefined ? null : FIELD_PARTS.exec(inside);
    if (!parts) return fail(`'${whole}' is not a valid field of a format string`);
    const [, name = '', path = '', conversion, specification = ''] = parts;
    const index = name === '' ? automatic++ : /^\d+$/.test(name) ? Number(name) : undefined;
    let value = required(index === undefined ? kwargs.get(name) : args[index], index ?? name);
    for (const [, attribute, key = ''] of path.matchAll(/\.(\w+)|\[([^\]]*)\]/g)) {
      const member =
        attribute && value instanceof JinjaObject
          ? value.attribute?.(attribute)
          : findItem(value, attribute ?? (/^\d+$/.test(key) ? Number(key) : key));
      value = required(member, attribute ?? key);
    }
    if (conversion) value = conversion === 's' ? toText(value) : reprText(value);
    if (!specification) return toText(value);
    const filled = substitute(specification, BRACE_FIELD, field);
    const hole = holeIn(filled);
    return hole ? holeFor(hole) : braceField(value, charsOf(filled));
  };
  return substitute(template, BRACE_FIELD, field);
}

function braceField(value: Value, specification: string): Str {
  if (value instanceof Unknown) return holeFor(value);
  const parts = SPECIFICATION.exec(specification) ?? fail(`invalid format '${specification}'`);
  const [, fill, align, sign = '', alternate, zero, width, grouping = '', precision, type = ''] =
    parts;
  const format: Format = {
    fill: fill ?? zero ?? ' ',
    align: align ?? (isNumeric(value) ? (zero ? '=' : '>') : '<'),
    sign,
    alternate: alternate !== undefined,
    width: Number(width),
    grouping,
    precision: precision === undefined ? undefined : Number(precision),
    type,
  };
  if (isNumeric(value)) return formatNumber(value, format);
  if (type !== '' && type !== 's') throw wrongType(`a number for format '${type}'`, value);
  return formatText(toText(value), format);
}

function formatText(text: Str, { width, precision, align, fill }: Format): Str {
  if (width === 0 && precision === undefined) return text;
  const hole = holeIn(text);
  if (hole) return holeFor(hole);
  return pad(codePoints(charsOf(text)).slice(0, precision).join(''), width, align, fill);
}

function substitute(template: Str, pattern: RegExp, field: (match: RegExpExecArray) => Str): Str {
  const chars = charsOf(template);
  const parts: Str[] = [];
  let offset = 0;
  for (const match of chars.matchAll(pattern)) {
    spend(2);
    parts.push(withHolesOf(template, chars.slice(offset, match.index)), field(match));
    offset = match.index + match[0].length;
  }
  return joinText([...parts, withHolesOf(template, chars.slice(offset))]);
}

function required(value: Value | undefined, key: string | number): Value {
  return value === undefined ? fail(`no value for the format field '${key}'`) : value;
}

function fail(message: string): never {
  throw new JinjaError(message);
}
