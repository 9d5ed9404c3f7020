import type { TypeName } from '../plan/expression';
import type { Expression, Measure } from '../plan/plan';
import { resultsOf, withoutAlias } from '../plan/walk';
import type { Dialect } from '../sql/dialects';
import { words } from '../text/words';
import { familyOf } from './data-types';
import type { ColumnFacts, Form, Scope } from './facts';
import { COUNTS, PICKS, WHOLE_RANKINGS } from './functions';
import { isNullLiteral } from './rejection';

/** What kind of number, time or shape an expression gives, even where its exact type is unknown. */
export function formOf(written: Expression, scope: Scope): Form | undefined {
  switch (written.kind) {
    case 'column':
    case 'alias':
      return formOfColumn(scope.of(written), scope.dialect);
    case 'literal':
      return written.type === 'number' && /^-?\d+$/.test(written.value) ? 'integer' : undefined;
    case 'cast': {
      const form = formOfType(written.type, scope.dialect);
      const inner = form === 'unprojected' ? formOf(written.operand, scope) : undefined;
      return inner === 'projected' ? inner : form;
    }
    case 'case':
      return sharedForm(resultsOf(written), scope);
    case 'call':
      return formOfFunction(written.name, written.arguments, scope);
    default:
      return undefined;
  }
}

export function formOfColumn({ type, traits }: ColumnFacts, dialect: Dialect): Form | undefined {
  if (!type || traits.form === 'projected' || traits.form === 'degrees') return traits.form;
  return formOfType(type, dialect);
}

export function formOfCall({ name, arguments: [first] }: Measure, scope: Scope): Form | undefined {
  if (COUNTS.has(name) || WHOLE_RANKINGS.has(name)) return 'bigint';
  if (!first || (name !== 'sum' && !PICKS.has(name))) return undefined;
  const form = formOf(first, scope);
  if (name !== 'sum' || form === 'degrees') return form;
  if (form === 'bigint' && scope.dialect.sumOfBigintIsDecimal) return undefined;
  return isWhole(form) ? 'bigint' : undefined;
}

export function isWhole(form: Form | undefined): boolean {
  return form === 'integer' || form === 'bigint';
}

export function commonForm(forms: readonly (Form | undefined)[]): Form | undefined {
  const [first] = forms;
  if (forms.every((form) => form === first)) return first;
  return forms.every(isWhole) ? 'bigint' : undefined;
}

export const INSTANT_CLOCKS = words('now current_timestamp transaction_timestamp');

const WHOLE_FUNCTIONS = words(`length len char_length character_length cardinality array_length
  strpos position datediff date_diff`);
const ARITHMETIC = words('+ - * / % negate abs');
const CHOICES = words('coalesce greatest least');
const PLANAR_MEASURES = words('st_distance st_length st_area st_perimeter');
const POINTS = words('st_point st_makepoint st_point2d');
const GEOGRAPHIES = words(`geography to_geography try_to_geography to_spherical_geography
  st_geogpoint st_geogfromtext st_geographyfromtext st_geogfromwkb st_geogfromgeojson`);
const INSTANTS = new Set([
  ...words('timestamptz timestamp_tz timestamp_ltz'),
  'timestamp with time zone',
  'timestamp with local time zone',
]);

/** The codes of WGS 84, NAD83 and ETRS89, whose coordinates are degrees. */
const DEGREE_SYSTEMS = words('4326 4269 4258 epsg:4326 epsg:4269 epsg:4258 ogc:crs84 wgs84');

function formOfType(type: TypeName, dialect: Dialect): Form | undefined {
  const { name } = type;
  if (familyOf(type) === 'integer')
    return ['bigint', 'int8', 'int64', 'long', 'hugeint'].includes(name) ? 'bigint' : 'integer';
  if (INSTANTS.has(name)) return 'instant';
  if (name === 'timestamp') return dialect.plainTimestamp;
  if (familyOf(type) === 'timestamp') return 'naive';
  if (name === 'geography') return 'geography';
  if (name !== 'geometry') return undefined;
  const system = type.parameters.at(-1);
  return system === undefined || DEGREE_SYSTEMS.has(String(system)) ? 'unprojected' : 'projected';
}

function formOfFunction(
  name: string,
  operands: readonly Expression[],
  scope: Scope,
): Form | undefined {
  const [first] = operands;
  const { dialect } = scope;
  if (INSTANT_CLOCKS.has(name) || dialect.instantFunctions.includes(name)) return 'instant';
  if (!first) return undefined;
  if (WHOLE_FUNCTIONS.has(name)) return 'integer';
  if (CHOICES.has(name)) return sharedForm(operands, scope);
  if (name === 'nullif') return formOf(first, scope);
  if (GEOGRAPHIES.has(name)) return 'geography';
  if (name.startsWith('st_')) return formOfSpatial(name, operands, scope);
  if (!ARITHMETIC.has(name) && name !== 'round') return undefined;
  const forms = operands.map((operand) => formOf(operand, scope));
  if (forms.every(isWhole)) {
    const exact = name === 'round' || (name === '/' && dialect.integerDivision !== 'truncates');
    return exact ? undefined : commonForm(forms);
  }
  const rest = operands.slice(1).map(withoutAlias);
  if (forms[0] === 'degrees')
    return rest.every(({ kind }) => kind === 'literal') ? 'degrees' : undefined;
  const shifts = rest.every((part) => part.kind === 'call' && part.name === 'interval');
  return shifts && (forms[0] === 'instant' || forms[0] === 'naive') ? forms[0] : undefined;
}

function formOfSpatial(
  name: string,
  operands: readonly Expression[],
  scope: Scope,
): Form | undefined {
  const { shapes } = scope.dialect;
  if (name === 'st_transform' || name === 'st_setsrid') {
    const system = operands.findLast((part) => part.kind !== 'literal' || part.type !== 'boolean');
    const inDegrees = system?.kind === 'literal' && DEGREE_SYSTEMS.has(system.value.toLowerCase());
    return inDegrees ? 'unprojected' : 'projected';
  }
  if (POINTS.has(name)) {
    if (shapes === 'geography') return 'geography';
    return operands.some(isNamedAsDegrees) ? 'unprojected' : 'projected';
  }
  const forms = operands.map((operand) => formOf(operand, scope));
  if (!PLANAR_MEASURES.has(name)) return forms[0] === 'degrees' ? undefined : forms[0];
  if (forms.includes('geography') || forms.includes('projected')) return undefined;
  return forms.includes('unprojected') || shapes === 'geometry' ? 'degrees' : undefined;
}

const MAX_DEGREES = 180;

function isNamedAsDegrees(coordinate: Expression): boolean {
  const part = coordinate.kind === 'cast' ? coordinate.operand : coordinate;
  if (part.kind === 'literal') return Math.abs(Number(part.value)) <= MAX_DEGREES;
  const name = part.kind === 'column' ? part.column.name : part.kind === 'alias' ? part.name : '';
  return !/(?:^|_)(?:x|y|easting|northing)(?:_|$)/i.test(name);
}

function sharedForm(parts: readonly Expression[], scope: Scope): Form | undefined {
  return commonForm(parts.flatMap((part) => (isNullLiteral(part) ? [] : [formOf(part, scope)])));
}
