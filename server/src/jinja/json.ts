import { HOLE } from '../text/span';
import { sorted } from './compare';
import { JinjaError } from './errors';
import { checkTextLength, spendOnBulk, visit } from './limits';
import { printFloat } from './numbers';
import { typeName } from './print';
import { charsOf, holeFor, isStr, joinText, type Str, withHolesOf } from './text';
import { Dict, Float, type Text, Tuple, Unknown, type Value } from './values';

/** Python's `json.dumps`. */
export function toJson(value: Value, options: JsonOptions = {}): string | Text {
  return write(value, options, 0);
}

export interface JsonOptions {
  readonly sortKeys?: boolean;
  readonly indent?: number | undefined;
}

function write(value: Value, options: JsonOptions, depth: number): Str {
  visit(depth);
  if (isStr(value)) return withHolesOf(value, quote(charsOf(value)));
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Unknown) return holeFor(value);
  if (value instanceof Float) {
    return Number.isFinite(value.value) ? printFloat(value.value) : String(value.value);
  }
  const inner = (item: Value) => write(item, options, depth + 1);
  if (value instanceof Dict) {
    const entries = options.sortKeys ? sorted(value.entries(), ([key]) => key) : value.entries();
    const members = entries.map(([key, item]) =>
      joinText([inner(isStr(key) ? key : inner(key)), inner(item)], ': '),
    );
    if (value.rest) members.push(holeFor(value.rest));
    return enclose('{', members, '}', options.indent, depth);
  }
  const items = value instanceof Tuple ? value.items : Array.isArray(value) ? value : undefined;
  if (!items) throw new JinjaError(`'${typeName(value)}' cannot be written as JSON`);
  return enclose('[', items.map(inner), ']', options.indent, depth);
}

function enclose(
  open: string,
  members: readonly Str[],
  close: string,
  indent: number | undefined,
  depth: number,
): Str {
  if (indent === undefined || members.length === 0) {
    return joinText([open, joinText(members, ', '), close]);
  }
  checkTextLength(indent * (depth + 1));
  const line = (level: number) => `\n${' '.repeat(Math.max(indent, 0) * level)}`;
  const inside = line(depth + 1);
  return joinText([open, inside, joinText(members, `,${inside}`), line(depth), close]);
}

function quote(chars: string): string {
  spendOnBulk(chars.length * 4);
  return JSON.stringify(chars).replace(/[^ -\x7f]/g, (unit) =>
    unit === HOLE ? unit : unicodeEscape(unit),
  );
}

export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
