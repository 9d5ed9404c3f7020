import type { Expression, Measure, WindowCall } from '../plan/plan';
import { columnsIn, expressionsOfCall, resultsOf } from '../plan/walk';
import { familyOf, typeOf } from './data-types';
import { sameSite } from './evidence';
import { NONE, type Form, type Normalisation, type Scope, type Traits } from './facts';
import { commonForm, formOf, formOfCall } from './forms';
import { RANKS } from './functions';
import { historyOfParts, tellsVersionsApart } from './history';
import type { Inputs } from './inputs';

export const NO_TRAITS: Traits = {};

const NORMALISERS: ReadonlyMap<string, Normalisation> = new Map([
  ['lower', 'lower'],
  ['lcase', 'lower'],
  ['upper', 'upper'],
  ['ucase', 'upper'],
  ['trim', 'trim'],
  ['btrim', 'trim'],
]);

const MAKES_DATE = new Set(['date', 'to_date', 'current_date', 'today', 'curdate', 'last_day']);
const TRUNCATES = new Set(['date_trunc', 'timestamp_trunc', 'datetime_trunc']);
const WHOLE_DAYS = new Set(['day', 'week', 'month', 'quarter', 'year']);

export function traitsOf(expression: Expression, inputs: Inputs, scope: Scope): Traits {
  const traits = withForm(traitsOfOperation(expression, scope), formOf(expression, scope));
  const history = traits.history ? undefined : historyOfParts(inputs.columns);
  return history ? { ...traits, history } : traits;
}

export function traitsOfCall(call: Measure | WindowCall, scope: Scope): Traits {
  const traits = withForm(traitsOfFunction(call, scope), formOfCall(call, scope));
  if (!('over' in call)) return traits;
  const validity = expressionsOfCall(call)
    .filter((part) => part.kind === 'column')
    .map((part) => scope.of(part))
    .find(tellsVersionsApart);
  return validity ? { ...traits, history: validity.traits.history } : traits;
}

/** The traits that all alternatives have. */
export function commonTraits(all: readonly Traits[]): Traits {
  const [first] = all;
  if (!first || all.includes(NO_TRAITS)) return NO_TRAITS;
  const { history, nextStart } = first;
  const normalised = first.normalised?.filter((each) =>
    all.every((traits) => traits.normalised?.includes(each)),
  );
  const form = commonForm(all.map((traits) => traits.form));
  const oneHistory =
    history && all.every((each) => each.history && sameSite(each.history.site, history.site));
  return {
    ...(all.every((traits) => traits.partitions) && { partitions: true }),
    ...(all.every((traits) => traits.rank) && { rank: true }),
    ...(all.every((traits) => traits.wholeDay) && { wholeDay: true }),
    ...(all.every((traits) => traits.nextStart) && { nextStart }),
    ...(normalised?.length && { normalised }),
    ...(oneHistory && { history }),
    ...(form && { form }),
  };
}

function withForm(traits: Traits, form: Form | undefined): Traits {
  return traits.form === form ? traits : { ...traits, form };
}

function traitsOfOperation(expression: Expression, scope: Scope): Traits {
  if (expression.kind === 'column' || expression.kind === 'alias')
    return scope.of(expression).traits;
  if (expression.kind === 'cast') {
    const traits = traitsOfOperation(expression.operand, scope);
    const isDate = [expression.type, typeOf(expression.operand, scope)]
      .map(familyOf)
      .includes('date');
    return isDate ? { ...traits, wholeDay: true } : traits;
  }
  if (expression.kind === 'case') return defaulted(resultsOf(expression), scope);
  if (expression.kind !== 'call') return NO_TRAITS;
  const { name, arguments: operands } = expression;
  if (name === 'coalesce') return defaulted(operands, scope);
  if (name === 'nullif') return defaulted(operands.slice(0, 1), scope);
  if (MAKES_DATE.has(name) || (TRUNCATES.has(name) && operands.some(isWholeDayPart)))
    return { wholeDay: true };
  const step = NORMALISERS.get(name);
  const [operand] = operands;
  if (!step || !operand) return NO_TRAITS;
  const earlier = traitsOfOperation(operand, scope).normalised ?? NONE;
  const kept = earlier.filter((each) => (each === 'trim') !== (step === 'trim'));
  return { normalised: [...kept, step] };
}

/** Of one value with constants to stand in for it; CASE and COALESCE are often no more. */
function defaulted(results: readonly Expression[], scope: Scope): Traits {
  const varying: Traits[] = [];
  for (const result of results) {
    if (result.kind === 'literal') continue;
    const traits = traitsOfOperation(result, scope);
    if (traits.nextStart ?? traits.normalised) varying.push(traits);
    else if (columnsIn(result).length > 0) return NO_TRAITS;
  }
  const { nextStart, normalised } = commonTraits(varying);
  if (!nextStart && !normalised) return NO_TRAITS;
  return { ...(nextStart && { nextStart }), ...(normalised && { normalised }) };
}

function isWholeDayPart(part: Expression): boolean {
  const word = part.kind === 'word' ? part.word : part.kind === 'literal' ? part.value : '';
  return WHOLE_DAYS.has(word.toLowerCase());
}

function traitsOfFunction(call: Measure | WindowCall, scope: Scope): Traits {
  const { name } = call;
  if (RANKS.has(name)) return { rank: true };
  const [operand, offset] = call.arguments;
  if (!operand) return NO_TRAITS;
  if (name === 'min' || name === 'max' || name === 'any_value') {
    const { normalised, wholeDay } = scope.of(operand).traits;
    return normalised || wholeDay ? { normalised, wholeDay } : NO_TRAITS;
  }
  if (!('over' in call) || (name !== 'lead' && name !== 'lag')) return NO_TRAITS;
  const [first] = call.over.order;
  const readsNextRow =
    first?.descending === (name === 'lag') &&
    (!offset || (offset.kind === 'literal' && offset.value === '1'));
  return readsNextRow && scope.of(first.expression).value === scope.of(operand).value
    ? { nextStart: scope.site }
    : NO_TRAITS;
}
