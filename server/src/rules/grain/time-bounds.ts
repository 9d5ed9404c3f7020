import { callOf, resolved } from '../../facts/definitions';
import { CLOCKS } from '../../facts/functions';
import type { Expression, Plan } from '../../plan/plan';
import { partsOf } from '../../plan/walk';

/** A condition that keeps the rows where `value` is above `bound`. */
export interface LowerBound {
  readonly value: Expression;
  readonly bound: Expression;
  readonly strict: boolean;
}

/** Both readings of an inequality are the same one, so `a < b` gives `b` above `a`. */
export function lowerBoundOf(condition: Expression): LowerBound | undefined {
  if (condition.kind === 'between' && !condition.negated)
    return { value: condition.operand, bound: condition.low, strict: false };
  if (condition.kind !== 'compare') return undefined;
  const { operator, left, right } = condition;
  const strict = operator.length === 1;
  if (operator === '>' || operator === '>=') return { value: left, bound: right, strict };
  return operator === '<' || operator === '<=' ? { value: right, bound: left, strict } : undefined;
}

/** A time, as some seconds before the clock, before the greatest stored value, or before year 0. */
export interface Moment {
  readonly anchor: 'clock' | 'maximum' | 'epoch';
  readonly before: number;
}

const DAY = 86_400;
const UNITS = new Map(
  Object.entries({
    second: 1,
    minute: 60,
    hour: 3600,
    day: DAY,
    week: 7 * DAY,
    month: 30 * DAY,
    year: 365 * DAY,
  }),
);
const ADDING = new Set([
  '+',
  'dateadd',
  'date_add',
  'timestamp_add',
  'datetime_add',
  'timestampadd',
]);
const SUBTRACTING = new Set(['-', 'date_sub', 'timestamp_sub', 'datetime_sub']);
const ROUNDING = new Set([
  'date_trunc',
  'timestamp_trunc',
  'datetime_trunc',
  'date',
  'to_date',
  'timestamp',
  'datetime',
]);

/** Undefined if the expression is not one of the usual ways to write a moment. */
export function momentOf(start: Expression, plan: Plan): Moment | undefined {
  const expression = resolved(start, plan);
  switch (expression.kind) {
    case 'column': {
      const call = callOf(expression.column, plan);
      return call?.name === 'max' && !('over' in call)
        ? { anchor: 'maximum', before: 0 }
        : undefined;
    }
    case 'cast':
      return momentOf(expression.operand, plan);
    case 'literal':
      return isDate(expression) ? fixedMoment(expression.value) : undefined;
    case 'subquery': {
      const { query } = expression;
      const [item] = query.kind === 'project' ? query.items : [];
      return item && momentOf(item.expression, plan);
    }
    case 'call':
      return momentOfCall(expression, plan);
    default:
      return undefined;
  }
}

export function isDate(expression: Expression): boolean {
  return expression.kind === 'literal' && /^\d{4}-\d\d-\d\d/.test(expression.value);
}

export function readsClock(expression: Expression): boolean {
  return partsOf(expression).some((part) => part.kind === 'call' && CLOCKS.has(part.name));
}

/** Counts days in years that start in March, so that a leap day is the last of its year. */
function fixedMoment(text: string): Moment {
  const [year = 0, month = 1, day = 1] = text.slice(0, 'yyyy-mm-dd'.length).split('-').map(Number);
  const years = month < 3 ? year - 1 : year;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  const days = 365 * years + leapDays + Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day;
  return { anchor: 'epoch', before: -days * DAY };
}

function momentOfCall(call: Extract<Expression, { kind: 'call' }>, plan: Plan) {
  const { name, arguments: operands } = call;
  if (CLOCKS.has(name)) return { anchor: 'clock', before: 0 } as const;
  const shifts = ADDING.has(name) || SUBTRACTING.has(name);
  if (!shifts && !ROUNDING.has(name) && name !== 'coalesce') return undefined;
  const moments = operands.map((operand) => momentOf(operand, plan));
  const index = moments.findIndex(Boolean);
  const moment = moments[index];
  if (!moment || !shifts) return moment;
  const seconds = secondsIn(operands.toSpliced(index, 1));
  if (seconds === undefined) return undefined;
  return { ...moment, before: moment.before + (ADDING.has(name) ? -seconds : seconds) };
}

/** The length of one amount with its unit, however they are arranged. A bare number is days. */
function secondsIn(operands: readonly Expression[]): number | undefined {
  const words: string[] = [];
  let sign = 1;
  for (const part of operands.flatMap(partsOf)) {
    if (part.kind === 'literal') words.push(...part.value.trim().toLowerCase().split(/\s+/));
    else if (part.kind === 'word') words.push(part.word.toLowerCase());
    else if (part.kind === 'call' && part.name === 'negate') sign = -sign;
    else if (
      part.kind !== 'cast' &&
      (part.kind !== 'call' || !['interval', '*'].includes(part.name))
    )
      return undefined;
  }
  const amounts = words.map(Number).filter(Number.isFinite);
  const [unit = 'day', another] = words.filter((word) => !Number.isFinite(Number(word)));
  const length = UNITS.get(unit.replace(/s$/, ''));
  if (length === undefined || another !== undefined || amounts.length === 0) return undefined;
  return amounts.reduce((product, amount) => product * amount, sign * length);
}
