import { familyOf } from '../../facts/data-types';
import { quoted } from '../../facts/evidence';
import type { Scope } from '../../facts/facts';
import { formOf } from '../../facts/forms';
import type { Expression } from '../../plan/plan';
import { columnsIn, withoutAlias } from '../../plan/walk';
import { nameOfValue } from '../groupings';
import { defineRule, type Fix, type Report, type RuleContext } from '../rule';
import { restOfFrom } from './flow';
import { operationsIn, scopeOf, type Occurrence } from './occurrences';
import { isOrdering, upperBoundOf, type UpperBound } from './ranges';
import { isSameExpression } from './same-expression';

export const rangeBoundary = defineRule({
  name: 'range_boundary',
  severity: 'warning',
  summary: 'A range includes an end that belongs to the next range, or cuts its last day short.',
  why:
    "Where each range ends at the next one's start (a snapshot, LEAD, a range test with no gaps), " +
    'a value on the boundary lies in both, and its row is repeated. Write `>= start` and `< end`. ' +
    'A date compared with a timestamp means its midnight, so `timestamp <= date` leaves out the ' +
    'rest of that day. Cast the timestamp to a date. It is only a hint where the timestamp is ' +
    'named as a date, and so may always be midnight.',
  quiet:
    'A unit is subtracted from the end, the range is half-open, the timestamp is cut to whole ' +
    'days, or nothing shows that the value has a time of day.',
  example: {
    bad: `select o.order_id, h.country
from {{ ref('orders') }} as o
join {{ ref('customers_history') }} as h on h.customer_id = o.customer_id
  and o.ordered_on between h.dbt_valid_from and coalesce(h.dbt_valid_to, '9999-12-31')`,
    good: `select o.order_id, h.country
from {{ ref('orders') }} as o
join {{ ref('customers_history') }} as h on h.customer_id = o.customer_id
  and o.ordered_on >= h.dbt_valid_from and o.ordered_on < coalesce(h.dbt_valid_to, '9999-12-31')`,
  },
  yieldsTo: ['self_comparison'],
  *check(context) {
    for (const occurrence of operationsIn(context)) {
      const { part, ancestors, relation } = occurrence;
      const bound = isOrdering(part) ? upperBoundOf(part, ancestors) : undefined;
      if (!bound?.includesEnd) continue;
      const scope = scopeOf(relation, context);
      const report =
        overlap(occurrence, bound, scope, context) ?? shortDay(occurrence, bound, scope, context);
      if (report) yield report;
    }
  },
});

function overlap(
  { part, relation }: Occurrence,
  { value, start, end, includesStart }: UpperBound,
  scope: Scope,
  context: RuleContext,
): Report | undefined {
  const site = start && includesStart ? scope.of(end).traits.nextStart : undefined;
  if (!site || (relation.kind !== 'join' && relation.kind !== 'filter')) return undefined;
  const [name, endName] = [nameOfValue(value), nameOfValue(end)];
  const joins = context.relations.filter(
    (each) =>
      each.kind === 'join' && (each === relation || restOfFrom(each, context).at(-1) === relation),
  );
  return {
    at: part,
    about: [name, endName],
    causes: joins,
    message: `${quoted(endName)} is also where the next range starts, so ${name ? `a ${quoted(name)}` : 'a value'} on that boundary matches both rows.`,
    related: [{ at: site, message: 'Each range ends where the next one starts' }],
    fixes: halfOpen(part),
  };
}

function halfOpen(part: Expression): Fix[] {
  const title = 'Leave out the end of the range';
  if (part.kind === 'compare') {
    const span = { start: part.left.span.end, end: part.right.span.start };
    if (part.left.bracketed || part.right.bracketed) return [];
    return [{ title, edits: [{ span, parts: [part.operator === '<=' ? ' < ' : ' > '] }] }];
  }
  if (part.kind !== 'between') return [];
  const { operand, low, high } = part;
  if ([operand, low, high].some(({ bracketed }) => bracketed)) return [];
  const parts = [operand.span, ' >= ', low.span, ' and ', operand.span, ' < ', high.span];
  return [{ title, edits: [{ span: part.span, parts }] }];
}

function shortDay(
  { part }: Occurrence,
  { value, end }: UpperBound,
  scope: Scope,
  context: RuleContext,
): Report | undefined {
  if (columnsIn(value).length === 0 || isWholeDay(value, scope)) return undefined;
  const form = formOf(value, scope);
  const hasTime =
    familyOf(scope.of(value).type) === 'timestamp' || form === 'instant' || form === 'naive';
  const typed = hasTime && isWholeDay(end, scope);
  const twin = typed ? undefined : comparedAsDate(value, end, context);
  if (!typed && !twin) return undefined;
  const [name, endName] = [nameOfValue(value), nameOfValue(end)];
  const parts = ['cast(', value.span, ' as date)'];
  return {
    at: part,
    about: [name, endName],
    ...(!twin && value.kind === 'column' && /date$/i.test(name) && { severity: 'info' }),
    message: `${quoted(name)} has a time of day and ${endName ? quoted(endName) : 'the limit'} is a date, so rows after midnight of that last day are left out.`,
    related: twin ? [{ at: twin, message: 'Here the same two are compared as dates' }] : [],
    fixes: [{ title: `Compare the date of ${name}`, edits: [{ span: value.span, parts }] }],
  };
}

function isWholeDay(expression: Expression, scope: Scope): boolean {
  if (expression.kind === 'literal') return /^\d{4}-\d\d-\d\d$/.test(expression.value);
  const { type, traits } = scope.of(expression);
  return familyOf(type) === 'date' || traits.wholeDay === true;
}

/** An equality that casts the value to a date, and not the limit, shows the types of both. */
function comparedAsDate(value: Expression, end: Expression, context: RuleContext) {
  if (value.kind !== 'column' || end.kind !== 'column') return undefined;
  const matches = (cast: Expression, other: Expression) => {
    const part = withoutAlias(cast);
    return (
      part.kind === 'cast' &&
      familyOf(part.type) === 'date' &&
      isSameExpression(part.operand, value) &&
      isSameExpression(other, end)
    );
  };
  return operationsIn(context).find(
    ({ part }) =>
      part.kind === 'compare' &&
      part.operator === '=' &&
      (matches(part.left, part.right) || matches(part.right, part.left)),
  )?.part;
}
