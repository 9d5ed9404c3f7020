import { definitionOf, resolved } from '../../facts/definitions';
import { quoted } from '../../facts/evidence';
import { familyOf } from '../../facts/data-types';
import { formOf, isWhole } from '../../facts/forms';
import { usageOf, type Use } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Expression, Plan } from '../../plan/plan';
import { operandsOf, partsOf } from '../../plan/walk';
import { words } from '../../text/words';
import { scopeOf } from '../joins/occurrences';
import { defineRule, type RuleContext } from '../rule';
import { shownName } from '../shown-name';
import { isComparison, type Part, partsIn } from './parts';

export const integerDivision = defineRule({
  name: 'integer_division',
  severity: 'warning',
  summary: 'One integer is divided by another on an engine that drops the remainder.',
  why:
    'On Postgres, Redshift and Trino, `1 / 2` is 0, so a rate or an average comes out as a whole ' +
    'number, however it is scaled or cast afterwards. Make one side a decimal or a float first. It is ' +
    'only a hint for rows per distinct value, which is never below 1, when it is only compared.',
  quiet:
    'The engine divides exactly, either side is not known to be an integer, or a whole number is ' +
    'wanted: under FLOOR or a cast to an integer, as a bucket (`n / 10 * 10`, a GROUP BY key), or ' +
    'as a count of larger units of time.',
  example: {
    dialect: 'postgres',
    bad: `select count(coupon) / count(*) as coupon_rate from {{ ref('orders') }}`,
    good: `select 1.0 * count(coupon) / count(*) as coupon_rate from {{ ref('orders') }}`,
  },
  *check(context) {
    if (context.engine.dialect.integerDivision !== 'truncates') return;
    for (const part of partsIn(context)) {
      const { expression, operator } = part;
      if (expression.kind !== 'call' || expression.name !== '/') continue;
      const [dividend, divisor] = expression.arguments;
      if (!dividend || !divisor || (divisor.kind === 'literal' && divisor.value === '1')) continue;
      const scope = scopeOf(operator, context);
      if (!isWhole(formOf(dividend, scope)) || !isWhole(formOf(divisor, scope))) continue;
      if (wantsWhole(part, divisor) || dividesEvenly(dividend, divisor)) continue;
      if (divisor.kind === 'literal' && isCalendarUnit(dividend, context.plan)) continue;
      const names = [dividend, divisor].map((side) => nameOfSide(side, context.plan));
      const [over = '', under = ''] = names;
      const subject = over && under ? `${quoted(over)} and ${quoted(under)}` : 'Both sides';
      const { start } = dividend.span;
      const atLeastOne = isRowsPerValue(dividend, divisor, context.plan);
      const effect = atLeastOne ? '1.9 comes out as 1' : 'any ratio below 1 comes out as 0';
      yield {
        at: expression,
        about: names,
        ...(atLeastOne && !isShown(part, context) && { severity: 'info' }),
        message: `${subject} are integers, so the division drops its remainder: ${effect}.`,
        fixes: [
          {
            title: 'Divide as floating-point numbers',
            edits: [
              { span: { start, end: start }, parts: ['cast('] },
              {
                span: { start: dividend.span.end, end: dividend.span.end },
                parts: [' as double precision)'],
              },
            ],
          },
        ],
      };
    }
  },
});

/** What a fraction would pass through. Any other function is taken to want a whole number. */
const KEEPS_FRACTIONS = words(
  '+ - * / negate abs round ceil ceiling coalesce nullif greatest least',
);

const CALENDAR_UNITS = words('datediff date_diff extract date_part year month day hour minute');

/** A count of days is an integer, and the date that it is counted from is not. */
function nameOfSide(side: Expression, plan: Plan): string {
  const unit = partsOf(side).find((part) => part.kind === 'call' && CALENDAR_UNITS.has(part.name));
  return unit?.kind === 'call' ? `${unit.name}(...)` : shownName(side, plan);
}

function wantsWhole({ outer, operator, expression }: Part, divisor: Expression): boolean {
  let whole = expression;
  for (let around = outer; around; around = around.outer) {
    whole = around.expression;
    if (whole.kind === 'cast' && familyOf(whole.type) === 'integer') return true;
    if (whole.kind !== 'call') continue;
    if (!KEEPS_FRACTIONS.has(whole.name)) return true;
    if (whole.name === '*' && whole.arguments.some((each) => sameLiteral(each, divisor)))
      return true;
  }
  if (divisor.kind !== 'literal') return false;
  if (operator.kind === 'aggregate') return operator.keys.some((key) => key.expression === whole);
  return (
    operator.kind === 'window' && operator.calls.some(({ over }) => over.partition.includes(whole))
  );
}

/** `count(*) / count(distinct x)`. */
function isRowsPerValue(dividend: Expression, divisor: Expression, plan: Plan): boolean {
  const [rows, values] = [dividend, divisor].map((side) => {
    const read = resolved(side, plan);
    const made = read.kind === 'column' ? definitionOf(read.column, plan) : undefined;
    return made?.kind === 'call' && made.call.name === 'count' ? made : undefined;
  });
  if (!rows || rows.by !== values?.by || !values.call.distinct) return false;
  return !rows.call.filter && rows.call.arguments.every(({ kind }) => kind === 'literal');
}

/** Whether the quotient reaches the output as a number, and not only through a comparison. */
function isShown(part: Part, context: RuleContext): boolean {
  let whole = part;
  while (whole.outer) {
    whole = whole.outer;
    if (isComparison(whole.expression)) return false;
  }
  if (part.operator.kind !== 'project') return part.operator.kind !== 'filter';
  const usage = usageOf(context);
  const keepsNumber = ({ within }: Use, column: Column) => !within || passes(within, column);
  return part.operator.items
    .filter(({ expression }) => expression === whole.expression)
    .flatMap(({ column }) => [...usage.flowOf(column, keepsNumber)])
    .some((column) => usage.usesOf(column).some(({ role }) => role === 'output'));
}

function passes(expression: Expression, column: Column): boolean {
  const parts = new Set([expression]);
  for (const part of parts) {
    if (part.kind === 'subquery' || (part.kind === 'column' && part.column === column)) return true;
    if (!isComparison(part)) for (const operand of operandsOf(part)) parts.add(operand);
  }
  return false;
}

function dividesEvenly(dividend: Expression, divisor: Expression): boolean {
  if (dividend.kind !== 'literal' || divisor.kind !== 'literal') return false;
  return Number(dividend.value) % Number(divisor.value) === 0;
}

function isCalendarUnit(dividend: Expression, plan: Plan): boolean {
  return partsOf(dividend).some((part) => {
    const made = resolved(part, plan);
    return made.kind === 'call' && CALENDAR_UNITS.has(made.name);
  });
}

function sameLiteral(a: Expression, b: Expression): boolean {
  return a.kind === 'literal' && b.kind === 'literal' && a.value === b.value;
}
