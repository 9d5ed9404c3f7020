import { familyOf } from '../../facts/data-types';
import type { TypeName } from '../../plan/expression';
import { words } from '../../text/words';
import type { ScalarType, SqlType } from './program';

/** An expression in DuckDB's SQL that needs no brackets around it. */
export interface Sql {
  readonly text: string;
  /** Undefined for a bare NULL. */
  readonly type: SqlType | undefined;
  /** For a string literal, the type that its text can be read as. */
  readonly readsAs?: ScalarType | undefined;
}

export const NULL: Sql = { text: 'NULL', type: undefined };

/** Types are inferred, and may be wrong, so a value that does not convert is no error. */
export function coerce(value: Sql, type: SqlType): Sql {
  if (value.type === type) return value;
  const isWrapped = isList(type) && value.type !== undefined && !isList(value.type);
  if (isWrapped && value.type !== 'VARCHAR')
    return coerce({ text: `[${value.text}]`, type: listOf(value.type) }, type);
  return { text: `TRY_CAST(${value.text} AS ${type})`, type };
}

/** A type that holds them all. */
export function commonTypeOf(values: readonly Sql[]): SqlType {
  const firm = values.filter(({ type, readsAs }) => type && !readsAs);
  if (firm.length === 0) return 'VARCHAR';
  const types = values.flatMap(({ type, readsAs }) => readsAs ?? type ?? []);
  return types.reduce(widen);
}

function widen(one: SqlType, other: SqlType): SqlType {
  if (one === other) return one;
  if (isList(one) && isList(other)) return listOf(widen(elementOf(one), elementOf(other)));
  if (isMoment(one) && isMoment(other)) return 'TIMESTAMP';
  const counts = (type: SqlType) => isNumber(type) || type === 'BOOLEAN';
  if (counts(one) && counts(other))
    return one === 'DOUBLE' || other === 'DOUBLE' ? 'DOUBLE' : 'BIGINT';
  return 'VARCHAR';
}

export function isNumber(type: SqlType | undefined): type is 'BIGINT' | 'DOUBLE' {
  return type === 'BIGINT' || type === 'DOUBLE';
}

export function isMoment(type: SqlType | undefined): type is 'DATE' | 'TIMESTAMP' {
  return type === 'DATE' || type === 'TIMESTAMP';
}

export function isList(type: SqlType | undefined): type is `${ScalarType}[]` {
  return type?.endsWith('[]') ?? false;
}

/** The inner lists of a list of lists are held as text. */
export function listOf(type: SqlType | undefined): SqlType {
  return type === undefined || isList(type) ? 'VARCHAR[]' : `${type}[]`;
}

export function elementOf(type: SqlType | undefined): ScalarType {
  return isList(type) ? (type.slice(0, -2) as ScalarType) : 'VARCHAR';
}

const OTHER_TYPES: readonly (readonly [SqlType, ReadonlySet<string>])[] = [
  [
    'BIGINT',
    words(
      'uint256 int256 ubigint uinteger usmallint utinyint uhugeint byteint short byte signed serial bigserial',
    ),
  ],
  ['DOUBLE', words('dec money float32')],
  ['VARCHAR', words('uuid nchar bpchar citext varbinary binary bytes bytea blob')],
  ['TIME', words('time')],
  ['INTERVAL', words('interval')],
];

/** Undefined for a type that has no counterpart: a variant, a struct, a shape, a bare `array`. */
export function sqlTypeOf(type: TypeName): SqlType | undefined {
  switch (familyOf(type)) {
    case 'text':
      return 'VARCHAR';
    case 'integer':
      return 'BIGINT';
    case 'decimal':
      return scaleOf(type) === 0 ? 'BIGINT' : 'DOUBLE';
    case 'float':
      return 'DOUBLE';
    case 'boolean':
      return 'BOOLEAN';
    case 'date':
      return 'DATE';
    case 'timestamp':
      return 'TIMESTAMP';
    default:
      return OTHER_TYPES.find(([, names]) => names.has(type.name))?.[0];
  }
}

/** The digits after the point, where a decimal type says. */
export function scaleOf({ name, parameters: [precision, scale] }: TypeName): number | undefined {
  return scale ?? (precision !== undefined || name === 'number' ? 0 : undefined);
}
