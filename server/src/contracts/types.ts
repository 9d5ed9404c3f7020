import { familyOf, typeText } from '../facts/data-types';
import type { TypeName } from '../plan/expression';

/** How a type differs from an earlier one. `wider`: it holds every value that the other did. */
export function typeShift(was: TypeName, now: TypeName): 'same' | 'wider' | 'narrower' | 'other' {
  if (canonicalType(was) === canonicalType(now)) return 'same';
  const [old, present] = [roomOf(was), roomOf(now)];
  const families = `${familyOf(was)} ${familyOf(now)}`;
  if (old?.of === present?.of && old && present) {
    // A bare NUMERIC is a different size on each engine.
    if ([...old.sizes, ...present.sizes].some(Number.isNaN)) return 'same';
    const growth = present.sizes.map((size, index) => size - (old.sizes[index] ?? size));
    if (growth.some((each) => each < 0)) return 'narrower';
    return growth.some((each) => each > 0) ? 'wider' : 'same';
  }
  if (['date timestamp', 'integer float'].includes(families)) return 'wider';
  return ['timestamp date', 'float integer', 'float decimal'].includes(families)
    ? 'narrower'
    : 'other';
}

/** One text for all the spellings of a type. */
export function canonicalType({ name, parameters }: TypeName): string {
  const canonical = SPELLINGS.get(name) ?? name;
  const wholeNumber = canonical === 'decimal' && parameters[1] === 0;
  return typeText({
    name: canonical,
    parameters: parameters.slice(0, wholeNumber ? 1 : undefined),
  });
}

const SPELLINGS = new Map(
  Object.entries({
    varchar: ['text', 'string', 'character varying', 'nvarchar', 'varchar2'],
    char: ['character'],
    integer: ['int', 'int4'],
    bigint: ['int8', 'int64', 'long'],
    smallint: ['int2'],
    decimal: ['numeric', 'number'],
    double: ['float', 'float8', 'float64', 'double precision'],
    real: ['float4'],
    boolean: ['bool'],
    timestamp: ['timestamp_ntz', 'timestamp without time zone'],
    timestamptz: ['timestamp_tz', 'timestamp with time zone'],
  }).flatMap(([name, others]) => others.map((other) => [other, name] as const)),
);

/** The most digits that a value of each type has. */
const DIGITS = new Map(
  Object.entries({ tinyint: 3, smallint: 5, integer: 10, bigint: 19, hugeint: 39 }),
);

/** What a type has room for: digits before and after the point, characters, bytes. */
function roomOf(type: TypeName): { of: string; sizes: readonly number[] } | undefined {
  const name = SPELLINGS.get(type.name) ?? type.name;
  const [size, scale = 0] = type.parameters;
  switch (familyOf(type)) {
    case 'integer':
      return { of: 'digits', sizes: [DIGITS.get(name) ?? NaN, 0] };
    case 'decimal':
      return { of: 'digits', sizes: [(size ?? NaN) - scale, scale] };
    case 'text':
      return { of: 'characters', sizes: [size ?? (name === 'char' ? 1 : Number.MAX_VALUE)] };
    case 'float':
      return { of: 'bytes', sizes: [name === 'real' ? 4 : 8] };
    case 'timestamp':
      return { of: name, sizes: [size ?? NaN] };
    default:
      return undefined;
  }
}
