import { definitionOf, originalOf } from '../../facts/definitions';
import { quoted } from '../../facts/evidence';
import type { ColumnFacts } from '../../facts/facts';
import { isKnownNullSource } from '../../facts/null-sources';
import { verdictOf } from '../../facts/nullability';
import { isNullLiteral } from '../../facts/rejection';
import type { Column } from '../../plan/expression';
import type { Expression, Relation } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { conjunctsOf, expressionsOf, inputsOf, isOpen, partsOf } from '../../plan/walk';
import { nameOfValue } from '../groupings';
import { upstreamOf } from '../joins/flow';
import { operationsIn, type Occurrence } from '../joins/occurrences';
import { isSameExpression } from '../joins/same-expression';
import { defineRule, relationsOf, type Fix, type Report, type RuleContext } from '../rule';
import { sourceOfNull } from './guards';
import { isSeldomNull } from './seldom-null';
import { isHabit, isPaddingFilteredOut } from './weak-causes';

export const notInNullableSubquery = defineRule({
  name: 'not_in_nullable_subquery',
  severity: 'error',
  summary: 'NOT IN looks in values of which one may be NULL.',
  why:
    'With a single NULL among the values, NOT IN is true of no row at all, and the result is ' +
    'empty. NOT EXISTS has no such trap. It is an error where the column is known to be NULL ' +
    'for some rows, and a warning where a parent cleans it as it does many other columns, or ' +
    'where nothing shows that it never is NULL. The last is only a ' +
    "hint for the model's own stored rows, for a list that a CASE looks a value up in, for a " +
    'source of which the project describes no column, for a column that is part of a merge key ' +
    'or by which the model joins its table, and where both sides read the same column.',
  quiet: 'A `not_null` test, a filter or a join rules out NULL in the column.',
  example: {
    bad: `select order_id from {{ ref('orders') }}
where order_id not in (select order_id from {{ ref('refunds') }})`,
    good: `select o.order_id from {{ ref('orders') }} as o
where not exists (select 1 from {{ ref('refunds') }} as r where r.order_id = o.order_id)`,
  },
  *check(context) {
    for (const occurrence of operationsIn(context)) {
      const { part, ancestors } = occurrence;
      if (part.kind !== 'in' && (part.kind !== 'subquery' || part.form !== 'in')) continue;
      const parent = ancestors.at(-1);
      const at = parent?.kind === 'not' ? parent : part;
      if (part.negated === (at !== part)) continue;
      if (part.kind === 'subquery') {
        const report = ofSubquery(part, at, occurrence, context);
        if (report) yield report;
      } else if (part.list.some(isNullLiteral)) {
        yield {
          at,
          about: [nameOfValue(part.operand)],
          message: 'The list holds NULL, so NOT IN is true of no row.',
        };
      }
    }
  },
});

type Subquery = Extract<Expression, { kind: 'subquery' }>;

function ofSubquery(
  subquery: Subquery,
  at: Expression,
  occurrence: Occurrence,
  context: RuleContext,
): Report | undefined {
  const { query } = subquery;
  const rows = context.facts.at(query);
  const [first, second] = rows.columns;
  // With several columns, a NULL spoils only the rows that agree on the others.
  if (!first || second || isOpen(query) || (rows.obscured && hasUnreadPart(query)))
    return undefined;
  const [column, facts] = first;
  const cause = facts.nullability.causes.find(
    (each) => isKnownNullSource(each) && !isPaddingFilteredOut(each, query, context),
  );
  if (isFilteredFirst(column, context) || !(cause ?? isUntested(facts, context))) return undefined;
  const name = column.name || (facts.lineage.sources[0]?.column ?? '');
  const table = nameOf(query);
  const effect =
    occurrence.relation.kind === 'filter' ? 'no row is kept' : 'NOT IN is true of no row';
  return {
    at,
    about: [table, name],
    ...(!cause && {
      severity: isSeldomNull(facts, subquery.operand, occurrence, context) ? 'info' : 'warning',
    }),
    ...(cause && isHabit(cause, context) && { severity: 'warning' }),
    message: cause
      ? `${quoted(name)} can be NULL because of ${cause.says}, and then ${effect}.`
      : `Nothing rules out NULL in ${quoted(name)} of ${quoted(table)}, and with a single one ${effect}.`,
    related: cause ? [sourceOfNull(cause)] : [],
    fixes: at === subquery ? asNotExists(subquery) : [],
  };
}

/** What a parent could not read does not count: there, the tests would have spoken. */
function hasUnreadPart(query: Relation): boolean {
  return [query, ...upstreamOf(query)].some(
    (each) =>
      each.kind === 'opaque' ||
      expressionsOf(each)
        .flatMap(partsOf)
        .some((part) => part.kind === 'unresolved' || (part.kind === 'hole' && !part.constant)),
  );
}

/** Each SELECT that computes the column has IS NOT NULL on the very same expression. */
function isFilteredFirst(column: Column, context: RuleContext): boolean {
  const { plan } = context;
  const original = originalOf(column, plan);
  const stacked = relationsOf(context, 'set')
    .flatMap(({ items }) => items)
    .find((item) => item.column === original);
  if (stacked)
    return stacked.sources.every(
      (each) => typeof each === 'object' && isFilteredFirst(each, context),
    );
  const definition = definitionOf(original, plan);
  if (definition?.kind !== 'expression') return false;
  const [input] = inputsOf(definition.by);
  return (
    input?.kind === 'filter' &&
    conjunctsOf(input.condition).some(
      (each) =>
        each.kind === 'is' &&
        each.test === 'null' &&
        each.negated &&
        isSameExpression(each.operand, definition.expression),
    )
  );
}

function isUntested({ nullability, lineage }: ColumnFacts, context: RuleContext): boolean {
  if (verdictOf(nullability) === 'never' || !lineage.complete) return false;
  const readsItself = lineage.sources.some(({ node }) => node === context.node.id);
  const tested = (column: string) =>
    context.properties.assertions.some(
      (each) =>
        each.kind === 'not_null' &&
        !each.where &&
        each.column.toLowerCase() === column.toLowerCase(),
    );
  return !readsItself || !lineage.sources.every(({ column }) => tested(column));
}

/** The value gets a name of its own, so that the subquery cannot capture the outer column's. */
function asNotExists({ span, operand, query }: Subquery): Fix[] {
  const select = query.kind === 'distinct' ? query.input : query;
  const item = select.kind === 'project' ? select.items[0] : undefined;
  if (!operand || operand.bracketed || item?.written !== 'bare') return [];
  const { end } = item.column.span;
  const parts = [
    'not exists (select 1 from (',
    { start: select.span.start, end },
    ' as excluded_value',
    { start: end, end: select.span.end },
    ') as excluded_values where excluded_value = ',
    operand.span,
    ')',
  ];
  return [{ title: 'Use NOT EXISTS', edits: [{ span, parts }] }];
}
