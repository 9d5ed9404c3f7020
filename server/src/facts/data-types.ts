import type { TypeName } from '../plan/expression';
import type { Expression, Measure } from '../plan/plan';
import { resultsOf } from '../plan/walk';
import type { Scope } from './facts';
import { COUNTS, PICKS, WHOLE_RANKINGS } from './functions';
import { isNullLiteral } from './rejection';

export type TypeFamily = keyof typeof FAMILIES | 'other';

const FAMILIES = {
  text: 'varchar, nvarchar, varchar2, string, text, char, character, character varying',
  integer: 'int, integer, bigint, smallint, tinyint, hugeint, int2, int4, int8, int64, long',
  decimal: 'decimal, numeric, number, bignumeric, bigdecimal',
  float: 'float, float4, float8, float64, double, double precision, real',
  boolean: 'boolean, bool',
  date: 'date',
  timestamp: `timestamp, datetime, timestamptz, timestamp_tz, timestamp_ltz, timestamp_ntz,
    timestamp with time zone, timestamp without time zone, timestamp with local time zone`,
} as const;

const familyByName = new Map(
  Object.entries(FAMILIES).flatMap(([family, names]) =>
    names.split(',').map((name) => [name.trim(), family as TypeFamily] as const),
  ),
);

const named = (name: string): TypeName => ({ name, parameters: [] });
const [BOOLEAN, BIGINT] = [named('boolean'), named('bigint')];

export function familyOf(type: TypeName | undefined): TypeFamily | undefined {
  return type && (familyByName.get(type.name) ?? 'other');
}

export function typeText({ name, parameters }: TypeName): string {
  return parameters.length === 0 ? name : `${name}(${parameters.join(', ')})`;
}

/** Known only where a cast or a declaration says it, or the operation can give no other. */
export function typeOf(expression: Expression, scope: Scope): TypeName | undefined {
  const shared = (parts: readonly Expression[]) =>
    commonType(
      parts.flatMap((part) => (part.kind === 'literal' ? [] : [typeOf(part, scope)])),
      parts.some(
        (part) => part.kind === 'literal' && !isNullLiteral(part) && part.value.includes('.'),
      ),
    );
  switch (expression.kind) {
    case 'column':
    case 'alias':
      return scope.of(expression).type;
    case 'cast':
      return expression.type;
    case 'and':
    case 'or':
    case 'not':
    case 'compare':
    case 'is':
    case 'between':
    case 'in':
      return BOOLEAN;
    case 'case':
      return shared(resultsOf(expression));
    case 'call':
      if (expression.name === 'nullif') return shared(expression.arguments.slice(0, 1));
      return ['coalesce', 'greatest', 'least'].includes(expression.name)
        ? shared(expression.arguments)
        : undefined;
    default:
      return undefined;
  }
}

export function typeOfCall(
  { name, arguments: [first] }: Measure,
  scope: Scope,
): TypeName | undefined {
  if (COUNTS.has(name) || WHOLE_RANKINGS.has(name)) return BIGINT;
  return first && PICKS.has(name) ? scope.of(first).type : undefined;
}

/** The type that all have. `fractional`: a literal among them would widen an integer. */
export function commonType(
  types: readonly (TypeName | undefined)[],
  fractional = false,
): TypeName | undefined {
  const [first] = types;
  if (!first || (fractional && familyOf(first) === 'integer')) return undefined;
  return types.every((type) => type && typeText(type) === typeText(first)) ? first : undefined;
}

/** Text no shorter than this is taken to hold any identifier whole. */
const ROOMY_TEXT = 64;

/** Whether different values stay different. */
export function castKeepsApart(from: TypeName | undefined, to: TypeName): boolean {
  if (from && typeText(from) === typeText(to)) return true;
  const family = familyOf(to);
  if (family === 'text') {
    // A bare CHAR is one character long.
    return (
      (to.parameters[0] ?? (['char', 'character'].includes(to.name) ? 1 : Infinity)) >= ROOMY_TEXT
    );
  }
  if (familyOf(from) === 'integer') return family === 'integer' || family === 'decimal';
  return familyOf(from) === 'date' && family === 'timestamp';
}
