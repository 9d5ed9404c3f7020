import { spend, spendOnBulk, visit } from './limits';
import { printFloat } from './numbers';
import { charsOf, holeFor, isStr, joinText, type Str, withHolesOf } from './text';
import { type Dict, JinjaObject, type Text, Undefined, Unknown, type Value } from './values';

/** Python's `str`, keeping origins and holes. */
export function toText(value: Value): string | Text {
  if (isStr(value)) return value;
  if (value instanceof Undefined) return '';
  if (value instanceof JinjaObject && value.print) {
    const printed = value.print();
    return printed instanceof Unknown ? holeFor(printed) : printed;
  }
  return reprText(value);
}

/** Python's `str` as bare characters; an unknown is a `HOLE` that has lost its reason. */
export function toStr(value: Value): string {
  return charsOf(toText(value));
}

/** Python's `repr`. */
export function repr(value: Value): string {
  return charsOf(reprText(value));
}

/** Prints each value and joins them, keeping origins and holes: Jinja's `~`. */
export function concat(values: readonly Value[], separator?: string | Text): string | Text {
  return joinText(values.map(toText), separator);
}

/** Python's `repr`, keeping holes. */
export function reprText(value: Value, depth = 0): Str {
  visit(depth);
  spend(1);
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (isStr(value)) return withHolesOf(value, quote(charsOf(value)));
  if (typeof value !== 'object') return String(value);
  const list = (open: string, items: readonly Value[], close: string): Str =>
    joinText([
      open,
      joinText(
        items.map((item) => reprText(item, depth + 1)),
        ', ',
      ),
      close,
    ]);
  if (Array.isArray(value)) return list('[', value, ']');
  switch (value.kind) {
    case 'float':
      return printFloat(value.value);
    case 'tuple':
      return list('(', value.items, value.items.length === 1 ? ',)' : ')');
    case 'set': {
      const { rest } = value.members;
      const members = [...value.members.keys(), ...(rest ? [rest] : [])];
      return members.length === 0 ? 'set()' : list('{', members, '}');
    }
    case 'dict':
      return reprDict(value, depth + 1);
    case 'undefined':
      return 'Undefined';
    case 'unknown':
      return holeFor(value);
    case 'object':
      return value.repr?.() ?? `<${value.typeName}>`;
  }
}

/** The name of a value's Python class. */
export function typeName(value: Value): string {
  if (value === null) return 'NoneType';
  if (typeof value === 'boolean') return 'bool';
  if (isStr(value)) return 'str';
  if (typeof value !== 'object') return 'int';
  if (Array.isArray(value)) return 'list';
  return value.kind === 'object' ? value.typeName : value.kind;
}

function reprDict(dict: Dict, depth: number): Str {
  const entries = dict
    .entries()
    .map(([key, item]) => joinText([reprText(key, depth), reprText(item, depth)], ': '));
  if (dict.rest) entries.push(holeFor(dict.rest));
  return joinText(['{', joinText(entries, ', '), '}']);
}

const NAMED_ESCAPES = new Map(Object.entries({ '\n': '\\n', '\r': '\\r', '\t': '\\t' }));

function quote(chars: string): string {
  spendOnBulk(chars.length * 4);
  const mark = chars.includes("'") && !chars.includes('"') ? '"' : "'";
  const escaped = chars.replace(/[\\']|(?! )[\p{C}\p{Z}]/gu, (character) => {
    if (character === "'") return mark === "'" ? "\\'" : character;
    if (character === '\\') return '\\\\';
    return NAMED_ESCAPES.get(character) ?? hexEscape(character.codePointAt(0) ?? 0);
  });
  return mark + escaped + mark;
}

function hexEscape(code: number): string {
  const [prefix, width] = code < 0x100 ? ['\\x', 2] : code < 0x10000 ? ['\\u', 4] : ['\\U', 8];
  return prefix + code.toString(16).padStart(width, '0');
}
