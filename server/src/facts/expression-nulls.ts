import type { Expression, Measure, WindowCall } from '../plan/plan';
import { conjunctsOf, operandsOf } from '../plan/walk';
import { familyOf } from './data-types';
import { fieldsOf } from './equalities';
import { both, EVIDENT } from './evidence';
import { NONE, type Nullability, type Scope, type Value } from './facts';
import {
  COUNTS,
  DIVIDING,
  isSafeCall,
  needsOneArgument,
  nullBehaviourOf,
  OFFSETS,
  RANKINGS,
  SAMPLE_STATISTICS,
  SKIPPING_AGGREGATES,
} from './functions';
import { doubting, hasOtherSide, isProvidedFor } from './null-sources';
import {
  bothNull,
  causeOf,
  detached,
  eitherNull,
  knowing,
  MAX_IMPLIED,
  NEVER_NULL,
  neverNull,
  proofOfNeverNull,
  UNKNOWN_NULLS,
} from './nullability';
import { isNullLiteral, neededBy, rejectedBy, union } from './rejection';
import { spellingOf } from './signature';
import { literalTestOf, proofOfCover } from './value-sets';

export function nullabilityOf(expression: Expression, scope: Scope): Nullability {
  const nullability = evaluate(expression, scope, NONE);
  const implies = neededBy(expression, scope).slice(0, MAX_IMPLIED);
  return implies.length === 0 && nullability.implies.length === 0
    ? nullability
    : { causes: nullability.causes, otherwiseNever: nullability.otherwiseNever, implies };
}

/** `mayBeEmpty`: the group or frame can have no rows at all. */
export function nullabilityOfCall(
  call: Measure | WindowCall,
  scope: Scope,
  mayBeEmpty: boolean,
): Nullability {
  const { name, filter } = call;
  const [first, , fallback] = call.arguments.map((operand) => scope.of(operand).nullability);
  if (name === 'count' || name === 'grouping' || RANKINGS.has(name)) return NEVER_NULL;
  if (COUNTS.has(name)) return scope.dialect.countIfCanBeNull ? UNKNOWN_NULLS : NEVER_NULL;
  if (!first) return UNKNOWN_NULLS;
  const upper = name.toUpperCase();
  if (OFFSETS.has(name)) {
    const edge =
      name !== 'nth_value' && fallback
        ? fallback
        : causeOf('offset', `${upper} with no default`, scope.site);
    return detached(eitherNull([edge, first]));
  }
  if (SAMPLE_STATISTICS.has(name))
    return eitherNull([causeOf('no_rows', `${upper} over one row`, scope.site), UNKNOWN_NULLS]);
  const takesOne = name === 'first_value' || name === 'last_value';
  if (!takesOne && !SKIPPING_AGGREGATES.has(name)) return UNKNOWN_NULLS;
  const parts = [
    filter && call.arguments[0]
      ? evaluate(call.arguments[0], scope, rejectedBy(filter, scope))
      : first,
  ];
  if (mayBeEmpty || filter) parts.push(causeOf('no_rows', `${upper} over no rows`, scope.site));
  return 'over' in call ? detached(eitherNull(parts)) : eitherNull(parts);
}

function evaluate(expression: Expression, scope: Scope, assumed: readonly Value[]): Nullability {
  const all = (parts: readonly Expression[]) => parts.map((part) => evaluate(part, scope, assumed));
  switch (expression.kind) {
    case 'column':
    case 'alias': {
      const { nullability, value } = scope.of(expression);
      if (assumed.length === 0) return nullability;
      return knowing(nullability, value, (each) => (assumed.includes(each) ? EVIDENT : undefined));
    }
    case 'literal':
      return expression.type === 'null'
        ? causeOf('literal', 'a NULL literal', scope.site)
        : NEVER_NULL;
    case 'hole':
      return expression.constant ? NEVER_NULL : UNKNOWN_NULLS;
    case 'word':
      return expression.varies ? UNKNOWN_NULLS : NEVER_NULL;
    case 'unresolved':
      return UNKNOWN_NULLS;
    case 'is':
      return NEVER_NULL;
    case 'compare':
      if (expression.operator === 'distinct' || expression.operator === 'not distinct')
        return NEVER_NULL;
      return eitherNull(all(operandsOf(expression).flatMap(fieldsOf)));
    // `x is not null and x > 0` is false, not NULL, where `x` is NULL.
    case 'and':
    case 'or': {
      const tests = expression.operands.filter((operand) => operand.kind === 'is');
      const outcome = expression.kind === 'and' ? 'true' : 'false';
      const known = union([assumed, ...tests.map((test) => rejectedBy(test, scope, outcome))]);
      return eitherNull(expression.operands.map((operand) => evaluate(operand, scope, known)));
    }
    case 'not':
    case 'between':
    case 'in':
      return eitherNull(all(operandsOf(expression).flatMap(fieldsOf)));
    case 'cast':
      return ofCast(expression, evaluate(expression.operand, scope, assumed), scope);
    case 'case':
      return ofCase(expression, scope, assumed);
    case 'call':
      if (dividesByConstants(expression)) return eitherNull(all(expression.arguments));
      return ofCall(expression.name, all(expression.arguments), scope);
    case 'subquery':
      return ofSubquery(expression, scope);
  }
}

function dividesByConstants(call: Extract<Expression, { kind: 'call' }>): boolean {
  const isNonZero = (part: Expression) =>
    part.kind === 'literal' && part.type === 'number' && Math.abs(Number(part.value)) > 0;
  return DIVIDING.has(call.name) && call.arguments.slice(1).every(isNonZero);
}

function ofCast(cast: Extract<Expression, { kind: 'cast' }>, operand: Nullability, scope: Scope) {
  if (cast.operand.kind === 'literal' && !cast.safe) return operand;
  const toText = familyOf(cast.type) === 'text';
  if (cast.safe && (isBetweenTimes(cast, scope) || widensDatePart(cast))) return operand;
  if (cast.safe && !toText)
    return eitherNull([causeOf('safe_cast', 'a safe cast', scope.site), operand]);
  return scope.dialect.failedCastIsNull && !toText ? eitherNull([operand, UNKNOWN_NULLS]) : operand;
}

/** Every date is a timestamp and every timestamp has a date, so such a cast cannot fail. */
function isBetweenTimes({ type, operand }: Extract<Expression, { kind: 'cast' }>, scope: Scope) {
  const isTime = (family: string | undefined) => family === 'date' || family === 'timestamp';
  if (!isTime(familyOf(type))) return false;
  const from = scope.of(operand);
  return from.traits.wholeDay === true || isTime(familyOf(from.type));
}

/** A part of a date is a number, and the widest integer holds any of them. */
function widensDatePart({ type, operand }: Extract<Expression, { kind: 'cast' }>): boolean {
  const isPart = operand.kind === 'call' && ['extract', 'date_part'].includes(operand.name);
  return isPart && ['int64', 'bigint'].includes(type.name);
}

/** The computed values, such as a COALESCE, that the tests compare with NULL. */
function testedForNull(tests: readonly Expression[], negated: boolean, scope: Scope): string[] {
  return tests.flatMap((test) =>
    test.kind === 'is' &&
    test.test === 'null' &&
    test.negated === negated &&
    test.operand.kind !== 'column'
      ? (spellingOf(test.operand, scope) ?? [])
      : [],
  );
}

function ofCase(
  expression: Extract<Expression, { kind: 'case' }>,
  scope: Scope,
  assumed: readonly Value[],
) {
  const results: Nullability[] = [];
  let passed = assumed;
  const present: string[] = [];
  const ofResult = (result: Expression, known: readonly Value[], tested: readonly string[]) =>
    tested.length > 0 && tested.includes(spellingOf(result, scope) ?? '')
      ? NEVER_NULL
      : evaluate(result, scope, known);
  for (const { when, then } of expression.branches) {
    const literal = then.kind === 'literal';
    results.push(
      literal
        ? ofLiteralResult(when, then, scope)
        : ofResult(then, union([passed, rejectedBy(when, scope)]), [
            ...present,
            ...testedForNull(conjunctsOf(when), true, scope),
          ]),
    );
    present.push(...testedForNull(when.kind === 'or' ? when.operands : [when], false, scope));
    passed = union([passed, rejectedBy(when, scope, 'open')]);
  }
  if (expression.otherwise) results.push(ofResult(expression.otherwise, passed, present));
  // A hole among the branches may hold the ELSE.
  else if (expression.branches.some(({ when }) => when.kind === 'hole'))
    results.push(UNKNOWN_NULLS);
  else results.push(ofMissingElse(expression, scope));
  return doubting(eitherNull(results), (cause) => isProvidedFor(cause, expression, results));
}

/** `when x in ('', 'n/a') then null` is NULLIF, spelled out. */
function ofLiteralResult(when: Expression, result: Expression, scope: Scope): Nullability {
  const test = isNullLiteral(result) ? literalTestOf(when) : undefined;
  return test && !test.negated && test.literals.some(({ value }) => value.trim() === '')
    ? causeOf('nullif', 'a CASE that turns blanks into NULL', scope.site)
    : evaluate(result, scope, NONE);
}

/** No row gets past branches that list every value of a column that is never NULL. */
function ofMissingElse({ branches }: Extract<Expression, { kind: 'case' }>, scope: Scope) {
  const cover = proofOfCover(
    branches.map(({ when }) => when),
    scope,
  );
  const never = cover && proofOfNeverNull(cover.column.nullability);
  return never
    ? neverNull(both(cover.proof, never))
    : causeOf('case', 'a CASE with no ELSE', scope.site);
}

function ofCall(name: string, operands: readonly Nullability[], scope: Scope): Nullability {
  const [first = UNKNOWN_NULLS] = operands;
  if (name === 'nullif' || name === 'nullifzero') {
    return eitherNull([causeOf('nullif', 'NULLIF', scope.site), first]);
  }
  if (isSafeCall(name)) {
    return eitherNull([
      causeOf('safe_cast', name.toUpperCase(), scope.site),
      ...operands,
      UNKNOWN_NULLS,
    ]);
  }
  switch (nullBehaviourOf(name, scope.dialect)) {
    case 'exact':
      return eitherNull(operands);
    case 'strict':
      return eitherNull([...operands, UNKNOWN_NULLS]);
    case 'skips':
      if (name === 'coalesce') {
        const all = operands.slice(1).reduce(bothNull, first);
        return doubting(all, (cause) => hasOtherSide(cause, operands));
      }
      if (needsOneArgument(name, scope.dialect)) {
        const certain = operands.find(proofOfNeverNull);
        if (certain) return certain;
      }
      // Engines differ on which argument may be NULL; with none NULL, all agree.
      return proofOfNeverNull(eitherNull(operands)) ? eitherNull(operands) : UNKNOWN_NULLS;
    case 'never':
      return NEVER_NULL;
    case 'unknown':
      return UNKNOWN_NULLS;
  }
}

function ofSubquery(
  subquery: Extract<Expression, { kind: 'subquery' }>,
  scope: Scope,
): Nullability {
  if (subquery.form === 'exists') return NEVER_NULL;
  if (subquery.form !== 'scalar') return UNKNOWN_NULLS;
  const [column] = scope.query(subquery.query).columns.values();
  const inner = detached(column?.nullability ?? UNKNOWN_NULLS);
  const body = subquery.query.kind === 'project' ? subquery.query.input : undefined;
  if (body?.kind === 'aggregate' && body.keys.length === 0 && !body.openKeys) return inner;
  return eitherNull([causeOf('subquery', 'a subquery that may find no row', scope.site), inner]);
}
