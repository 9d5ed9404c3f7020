import { JinjaError } from './errors';
import { iterate, single } from './iterate';
import { visit } from './limits';
import { isInteger, toInt } from './numbers';
import { toStr, typeName } from './print';
import { charsOf, holeIn, isStr } from './text';
import {
  type Arguments,
  Dict,
  Float,
  JinjaObject,
  Text,
  Tuple,
  Undefined,
  Unknown,
  type Value,
  ValueSet,
} from './values';

const VALUE_CLASSES = [Float, Text, Tuple, Dict, ValueSet, Undefined, Unknown, JinjaObject];

/** Deep-copies JSON-like data into values: objects and Maps become dicts; values pass through. */
export function fromJs(data: unknown): Value {
  return convertFrom(data, 0);
}

function convertFrom(data: unknown, depth: number): Value {
  visit(depth);
  if (typeof data === 'string' || typeof data === 'boolean') return data;
  if (typeof data === 'number') return Number.isSafeInteger(data) ? data : new Float(data);
  if (typeof data === 'bigint') return toInt(data);
  if (typeof data !== 'object' || data === null) return null;
  if (Array.isArray(data)) return data.map((item) => convertFrom(item, depth + 1));
  const isPlain = Object.getPrototypeOf(data) === Object.prototype;
  if (!isPlain && isValueObject(data)) return data;
  const dict = new Dict();
  if (data instanceof Map) {
    for (const [key, item] of data as Map<unknown, unknown>) {
      dict.set(convertFrom(key, depth + 1), convertFrom(item, depth + 1));
    }
    return dict;
  }
  const fields = data as Readonly<Record<string, unknown>>;
  for (const key of Object.keys(fields)) dict.set(key, convertFrom(fields[key], depth + 1));
  return dict;
}

function isValueObject(data: object): data is Value & object {
  return VALUE_CLASSES.some((valueClass) => data instanceof valueClass);
}

/**
 * Deep-copies a value into JSON-like data: tuples and sets become arrays, dicts plain objects and
 * an `Undefined` null. An `Unknown` or a `JinjaObject` stays itself; text with a hole becomes an
 * `Unknown`.
 */
export function toJs(value: Value): unknown {
  return convertTo(value, 0);
}

function convertTo(value: Value, depth: number): unknown {
  visit(depth);
  if (isStr(value)) return holeIn(value) ?? charsOf(value);
  if (value instanceof Float) return value.value;
  if (value instanceof Undefined) return null;
  if (value instanceof Dict) {
    return Object.fromEntries(
      value.entries().map(([key, item]) => [toStr(key), convertTo(item, depth + 1)]),
    );
  }
  return isCollection(value) ? iterate(value).map((item) => convertTo(item, depth + 1)) : value;
}

function isCollection(value: Value): boolean {
  return Array.isArray(value) || value instanceof Tuple || value instanceof ValueSet;
}

/** The characters of a str with no hole; `undefined` for anything else. */
export function asString(value: Value | undefined): string | undefined {
  return isStr(value) && !holeIn(value) ? charsOf(value) : undefined;
}

/** The first unknown in a value: itself, a hole in its text, or one at any depth inside it. */
export function unknownIn(value: Value, depth = 0): Unknown | undefined {
  visit(depth);
  if (isStr(value)) return holeIn(value);
  if (typeof value !== 'object' || value === null) return undefined;
  if (value instanceof Unknown) return single(value);
  if (value instanceof Dict) {
    return value.rest ? single(value.rest) : unknownAmong(value.entries().flat(), depth + 1);
  }
  return isCollection(value) ? unknownAmong(iterate(value), depth + 1) : undefined;
}

export function unknownAmong(
  values: readonly (Value | undefined)[],
  depth = 0,
): Unknown | undefined {
  for (const value of values) {
    const unknown = value === undefined ? undefined : unknownIn(value, depth);
    if (unknown) return unknown;
  }
  return undefined;
}

export function unknownInArguments({ args, kwargs }: Arguments): Unknown | undefined {
  return unknownAmong(args) ?? (kwargs.size > 0 ? unknownAmong([...kwargs.values()]) : undefined);
}

/** Matches arguments to parameter names, as Python does. Too many, or a stray name, is an error. */
export function bindArguments(
  callee: string,
  call: Arguments,
  names: readonly string[],
): (Value | undefined)[] {
  if (call.args.length > names.length) {
    throw new JinjaError(`'${callee}' takes at most ${names.length} argument(s)`);
  }
  const bound = names.map((_, index) => call.args[index]);
  if (call.kwargs.size === 0) return bound;
  for (const [name, value] of call.kwargs) {
    const index = names.indexOf(name);
    if (index < 0) throw new JinjaError(`'${callee}' takes no keyword argument '${name}'`);
    if (index < call.args.length) throw new JinjaError(`'${callee}' got '${name}' twice`);
    bound[index] = value;
  }
  return bound;
}

/** An argument that must be a str. */
export function expectString(value: Value | undefined): string {
  if (isStr(value)) return charsOf(value);
  throw wrongType('a string', value);
}

/** An argument that must be an int. */
export function expectInteger(value: Value | undefined): number {
  if (isInteger(value)) return Number(value);
  throw wrongType('an integer', value);
}

/** An argument that must be given. */
export function expectValue(value: Value | undefined): Value {
  if (value === undefined) throw wrongType('an argument', value);
  return value;
}

export function wrongType(wanted: string, value: Value | undefined): JinjaError {
  if (value instanceof Undefined) return undefinedError(value);
  const found = value === undefined ? 'nothing' : `'${typeName(value)}'`;
  return new JinjaError(`expected ${wanted}, found ${found}`);
}

export function undefinedError({ message }: Undefined): JinjaError {
  return new JinjaError(message, 'undefined');
}
