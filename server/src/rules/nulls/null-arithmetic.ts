import { familyOf } from '../../facts/data-types';
import { quoted } from '../../facts/evidence';
import type { Scope } from '../../facts/facts';
import { isSameCause } from '../../facts/nullability';
import { usageOf } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Expression } from '../../plan/plan';
import { columnsIn, partsOf, resultsOf, withoutAlias } from '../../plan/walk';
import { operationsIn, scopeOf, type Occurrence } from '../joins/occurrences';
import { isSameExpression } from '../joins/same-expression';
import { defineRule } from '../rule';
import { hasNullHandled, nullInputsOf, sourceOfNull, unguarded, type NullInput } from './guards';

export const nullArithmetic = defineRule({
  name: 'null_arithmetic',
  severity: 'warning',
  summary: 'A sum or difference takes one term from the optional side of an outer join.',
  why:
    'Where the join found no match the term is NULL, and so is the whole result: an order with ' +
    'no refund has no net value, and a SUM above it leaves that order out. Default the term with ' +
    'COALESCE. It is only a hint where the term is no sum, count or amount by its making or its ' +
    'name: the distance from a missing score is rightly unknown. So is an average, a value at a ' +
    'missing price, a term that a CASE adds for only some rows, and what is left of a missing amount once defaulted terms are taken from it.',
  quiet:
    'The term or the result is defaulted or tested for NULL, all terms come from the same side, ' +
    'or they are dates or parts of a ratio.',
  example: {
    bad: `with refunded as (select order_id, sum(amount) as amount from {{ ref('refunds') }} group by 1)
select o.order_id, o.total - r.amount as net
from {{ ref('orders') }} as o
left join refunded as r on r.order_id = o.order_id`,
    good: `with refunded as (select order_id, sum(amount) as amount from {{ ref('refunds') }} group by 1)
select o.order_id, o.total - coalesce(r.amount, 0) as net
from {{ ref('orders') }} as o
left join refunded as r on r.order_id = o.order_id`,
  },
  *check(context) {
    for (const occurrence of operationsIn(context)) {
      const { part, ancestors, relation, into } = occurrence;
      if (
        !into ||
        !isSum(part) ||
        ancestors.some((each) => isSum(each) || isRatio(each) || each.kind === 'compare')
      )
        continue;
      const terms = termsOf(part).filter((term) => columnsIn(term).length > 0);
      if (terms.length < 2 || hasNullHandled(occurrence)) continue;
      const scope = scopeOf(relation, context);
      const paddings = terms.map((term) =>
        nullInputsOf(term, scope).filter(({ cause }) => cause.kind === 'padding'),
      );
      const partial = paddings.flatMap((inputs) =>
        inputs.filter(({ cause }) =>
          paddings.some((others) => !others.some((each) => isSameCause(each.cause, cause))),
        ),
      );
      const open = unguarded(partial, occurrence, scope);
      const [input] = open;
      if (
        !input ||
        partsOf(part).some(isRatio) ||
        termsOf(part).some((term) => isTime(term, scope))
      )
        continue;
      if (!usageOf(context).matters(into)) continue;
      const padded = terms.filter((_, index) =>
        paddings[index]?.some((each) => open.includes(each)),
      );
      const edits = padded.map(({ span }) => ({ span, parts: ['coalesce(', span, ', 0)'] }));
      const name = input.name || (input.facts.lineage.sources[0]?.column ?? '');
      const isHint =
        !isAboutAmounts(into, input, name) ||
        isChange([name, into.name], terms, scope) ||
        padded.slice(0, 1).some((term) => isValuation(term, scope)) ||
        isForOneKind(occurrence) ||
        deductsOnlyDefaults(part);
      yield {
        at: part,
        about: [into.name, name],
        ...(isHint && { severity: 'info' }),
        message: `${quoted(name)} is NULL where ${input.cause.says} finds no match, so the whole result is NULL there, whatever the other terms hold.`,
        related: [sourceOfNull(input.cause)],
        fixes: [{ title: 'Count a missing value as 0', edits }],
      };
    }
  },
});

const NAMED_AS_TIME =
  /(?:^|_)(?:date|datetime|time|timestamp|ts|dt|day|week|month|year)(?:_|$)|_(?:at|on)$|(?:date|time)$/i;
const RATIOS = new Set(['/', 'safe_divide', 'div0', 'div0null', 'try_divide', 'ieee_divide']);

const NAMED_AS_AMOUNT =
  /amount|amt|total|count(?!r)|sum|revenue|sales|spen[dt]|paid|payment|refund|return|fee|cost|price|tax|discount|balance|credit|debit|volume|supply|quantity|qty|units|stock|value|usd|(?:^|_)(?:n|num|net|gross|orders|items)(?:_|$)/i;
const NAMED_AS_LEVEL = /score|pct|percent|rate|ratio|avg|average|mean|growth|rank/i;
const NAMED_AS_CHANGE = /change|delta/i;

/** No amount is an amount of zero. With no score, the distance from it really is unknown. */
function isAboutAmounts(result: Column, { facts: { lineage } }: NullInput, name: string): boolean {
  if (NAMED_AS_LEVEL.test(name) || NAMED_AS_LEVEL.test(result.name)) return false;
  if (lineage.change?.by === 'AVG') return false;
  if (lineage.change?.by === 'SUM' || lineage.change?.by === 'COUNT') return true;
  return [name, ...lineage.sources.map(({ column }) => column)].some((each) =>
    NAMED_AS_AMOUNT.test(each),
  );
}

/** One measure at two times: with no earlier value, its change is unknown. */
function isChange(names: readonly string[], terms: readonly Expression[], scope: Scope): boolean {
  const measures = terms.map((term) => scope.of(term).lineage.sources[0]?.column);
  return names.some((name) => NAMED_AS_CHANGE.test(name)) && new Set(measures).size === 1;
}

/** A quantity that is there, times a price that is not. */
function isValuation(term: Expression, scope: Scope): boolean {
  if (term.kind !== 'call' || term.name !== '*') return false;
  const factors = term.arguments.filter((each) => columnsIn(each).length > 0);
  const isPrice = (factor: Expression) =>
    columnsIn(factor).some(({ name }) => /price|rate/i.test(name));
  return (
    factors.length > 1 &&
    factors.some((each) => isPrice(each) && nullInputsOf(each, scope).length > 0)
  );
}

/** `if(kind = 'x', a, a + b)` adds `b` only for the kind of row that has one. */
function isForOneKind({ part, ancestors }: Occurrence): boolean {
  const parent = ancestors.at(-1);
  if (parent?.kind !== 'case') return false;
  const results = resultsOf(parent);
  return (
    results.includes(part) &&
    results.some((result) => termsOf(part).some((term) => isSameExpression(term, result)))
  );
}

/** Whoever wrote `a - coalesce(b, 0)` thought of NULL, and wants no result without `a`. */
function deductsOnlyDefaults(part: Expression): boolean {
  return (
    part.kind === 'call' &&
    part.name === '-' &&
    termsOf(part)
      .slice(1)
      .every((term) => term.kind === 'call' && term.name === 'coalesce')
  );
}

function isSum(part: Expression): boolean {
  return part.kind === 'call' && (part.name === '+' || part.name === '-');
}

function isRatio(part: Expression): boolean {
  return part.kind === 'call' && RATIOS.has(part.name);
}

function termsOf(sum: Expression): readonly Expression[] {
  return sum.kind === 'call' && isSum(sum) ? sum.arguments.flatMap(termsOf) : [sum];
}

function isTime(term: Expression, scope: Scope): boolean {
  const part = withoutAlias(term);
  if (part.kind === 'call' && part.name === 'interval') return true;
  const { type, traits } = scope.of(part);
  const family = familyOf(type);
  if (family === 'date' || family === 'timestamp' || family === 'text' || traits.wholeDay)
    return true;
  const isNumber = family === 'integer' || family === 'decimal' || family === 'float';
  return !isNumber && columnsIn(part).some(({ name }) => NAMED_AS_TIME.test(name));
}
