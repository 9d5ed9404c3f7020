import { applyBuiltin, type Builtin } from './builtins/builtin';
import {
  DICT_METHODS,
  LIST_METHODS,
  SEQUENCE_METHODS,
  SET_METHODS,
} from './builtins/container-methods';
import { STRING_METHODS } from './builtins/string-methods';
import { undefinedError } from './convert';
import { findItem } from './items';
import { single } from './iterate';
import { repr, typeName } from './print';
import { charsOf, isStr } from './text';
import { NativeFunction, Undefined, type Value } from './values';

/** `value.name`; an `Undefined` if there is none. */
export function getAttribute(value: Value, name: string): Value {
  if (value instanceof Undefined) throw undefinedError(value);
  const attribute = findAttribute(value, name);
  if (attribute !== undefined) return attribute;
  const item = findItem(value, name);
  return item === undefined ? missing(value, `attribute '${name}'`) : item;
}

/** `value[key]`; an `Undefined` if there is none. */
export function getItem(value: Value, key: Value): Value {
  if (value instanceof Undefined) throw undefinedError(value);
  const item = findItem(value, key);
  if (item !== undefined) return item;
  const attribute = isStr(key) ? findAttribute(value, charsOf(key)) : undefined;
  return attribute === undefined ? missing(value, `item ${repr(key)}`) : attribute;
}

/** Python's `getattr`. Names are looked up in tables, never on JavaScript objects. */
export function findAttribute(value: Value, name: string): Value | undefined {
  if (isStr(value)) return method(STRING_METHODS, value, name);
  if (typeof value !== 'object' || value === null) return undefined;
  if (Array.isArray(value)) return method(LIST_METHODS, value, name);
  switch (value.kind) {
    case 'object':
      return value.attribute?.(name);
    case 'dict':
      return method(DICT_METHODS, value, name);
    case 'set':
      return method(SET_METHODS, value, name);
    case 'tuple':
      if (value.fields?.includes(name)) return value.items[value.fields.indexOf(name)];
      return method(SEQUENCE_METHODS, value, name);
    case 'unknown':
      return single(value);
    default:
      return undefined;
  }
}

function method<Subject extends Value>(
  methods: ReadonlyMap<string, Builtin<Subject>>,
  subject: Subject,
  name: string,
): Value | undefined {
  const builtin = methods.get(name);
  return builtin && new NativeFunction(name, (call) => applyBuiltin(name, builtin, subject, call));
}

function missing(value: Value, what: string): Undefined {
  return new Undefined(`'${typeName(value)}' object has no ${what}`);
}
