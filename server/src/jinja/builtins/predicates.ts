import { compare, equals } from '../compare';
import { expectString, expectValue } from '../convert';
import { tryIterate } from '../iterate';
import { Macro } from '../macro';
import { isNumeric } from '../numbers';
import { operate } from '../operators';
import { toStr } from '../print';
import type { ComparisonOperator } from '../syntax';
import { isStr } from '../text';
import { Float, JinjaObject, Undefined, Unknown, type Value, ValueSet } from '../values';
import { type Builtin, lenient, partial, strict, table } from './builtin';
import { isMapping } from './container-methods';
import { FILTERS } from './filters';
import { isLower, isUpper } from './string-methods';

/** Jinja's own tests, the things after `is`. */
export const TESTS: ReadonlyMap<string, Builtin> = table({
  defined: is((value) => !(value instanceof Undefined)),
  undefined: is((value) => value instanceof Undefined),
  none: is((value) => value === null),
  true: is((value) => value === true),
  false: is((value) => value === false),
  boolean: is((value) => typeof value === 'boolean'),
  integer: is((value) => typeof value === 'number' || typeof value === 'bigint'),
  float: is((value) => value instanceof Float),
  number: is(isNumeric),
  string: is(isStr),
  mapping: is(isMapping),
  iterable: is(isIterable),
  sequence: is((value) => !(value instanceof ValueSet) && isIterable(value)),
  callable: is(
    (value) =>
      value instanceof Macro ||
      value instanceof Undefined ||
      (value instanceof JinjaObject && value.call !== undefined),
  ),
  escaped: is(() => false),
  lower: strict([], (value) => isLower(toStr(value))),
  upper: strict([], (value) => isUpper(toStr(value))),
  odd: strict([], (value) => equals(operate('%', value, 2), 1)),
  even: strict([], (value) => equals(operate('%', value, 2), 0)),
  divisibleby: strict(['num'], (value, [by]) => equals(operate('%', value, expectValue(by)), 0)),
  sameas: lenient(['other'], (value, [other]) => {
    if (other instanceof Unknown) return other;
    return isStr(value) && isStr(other) ? equals(value, other) : value === other;
  }),
  filter: strict([], (name) => FILTERS.has(expectString(name))),
  test: strict([], (name) => TESTS.has(expectString(name))),
  in: comparison('in'),
  ...aliases('==', 'eq', 'equalto'),
  ...aliases('!=', 'ne'),
  ...aliases('<', 'lt', 'lessthan'),
  ...aliases('<=', 'le'),
  ...aliases('>', 'gt', 'greaterthan'),
  ...aliases('>=', 'ge'),
});

function is(holds: (value: Value) => boolean): Builtin {
  return partial([], holds);
}

function isIterable(value: Value): boolean {
  return isStr(value) || isMapping(value) || tryIterate(value) !== undefined;
}

function comparison(operator: ComparisonOperator): Builtin {
  return lenient(['other'], (value, [other]) => compare(operator, value, expectValue(other)));
}

function aliases(operator: ComparisonOperator, ...names: string[]): Record<string, Builtin> {
  return Object.fromEntries([operator, ...names].map((name) => [name, comparison(operator)]));
}
