import { definitionOf, resolved } from '../../facts/definitions';
import { quoted } from '../../facts/evidence';
import { isNamedAsEventKind } from '../../facts/names';
import { usageOf } from '../../facts/usage';
import type { Expression, Measure, Relation } from '../../plan/plan';
import { conjunctsOf, partsOf, withoutAlias } from '../../plan/walk';
import { words } from '../../text/words';
import { nameOfValue } from '../groupings';
import { defineRule, relationsOf, type RuleContext } from '../rule';
import { shownName } from '../shown-name';
import {
  isMadeDistinct,
  isOrderRead,
  isSubscripted,
  LISTINGS,
  orderReachesOutput,
} from './collections';
import { isConcatenation } from './likelihood';
import { isConstantOrder, isPresorted, tiesOn } from './ties';

export const unorderedAggregate = defineRule({
  name: 'unordered_aggregate',
  severity: 'warning',
  summary: 'An aggregate lists values in no set order, and that list reaches the output.',
  why:
    'ARRAY_AGG, STRING_AGG and LISTAGG take rows as they come, so the same data can give `a,b` in ' +
    'one build and `b,a` in the next. Whatever compares, hashes or subscripts the list then ' +
    'changes too. Add an ORDER BY to the call. It is only a hint for rows that come straight from a ' +
    "sorted subquery, and for an array, or a macro's list, that is mostly read as a set: DISTINCT " +
    'values, labels for display, nested records, or the values that a CASE lets through. Even ' +
    'then it is a warning if the model hashes it, joins on it or subscripts it.',
  quiet:
    'The list is sorted, folded or unnested later, only its size or membership is used, all its values ' +
    'are the same, or it has one element: a FILTER picks one row number, HAVING `count(*) = 1`, or a CASE tests its size.',
  example: {
    bad: `select customer_id, string_agg(status, ',') as statuses
from {{ ref('orders') }} group by 1`,
    good: `select customer_id, string_agg(status, ',' order by order_id) as statuses
from {{ ref('orders') }} group by 1`,
  },
  *check(context) {
    const calls = [
      ...relationsOf(context, 'aggregate').flatMap(({ input, keys, measures, openKeys }) =>
        (openKeys ? [] : measures).map((call) => ({
          call,
          input,
          groups: () => keys.map(({ expression }) => expression),
        })),
      ),
      ...relationsOf(context, 'window').flatMap(({ input, calls: all }) =>
        all
          .filter(({ over }) => over.order.length === 0)
          .map((call) => ({ call, input, groups: () => call.over.partition })),
      ),
    ];
    for (const { call, input, groups } of calls) {
      const [value] = call.arguments;
      if (!value || !LISTINGS.has(call.name) || !isConstantOrder(call.order)) continue;
      const usage = usageOf(context);
      if (!orderReachesOutput(call.column, usage)) continue;
      const ties = tiesOn(groups(), input, context);
      if (!ties || ties.settles(value) || call.arguments.some(({ kind }) => kind === 'hole'))
        continue;
      if (takesOneRank(call, input, context) || keepsSingleRows(input, context)) continue;
      // A macro that writes the call seldom takes an order.
      const isText = TEXT_LISTINGS.has(call.name) && !context.writing.isGenerated(value.span);
      const made = resolved(value, context.plan);
      const unordered = isCaption(made) || isRecord(made) || isSparse(made);
      const asSet =
        !isText &&
        (call.distinct || unordered || isMadeDistinct(call.column, usage)) &&
        !isOrderRead(call.column, usage);
      const picked = isSubscripted(call.column, usage);
      const name = shownName(value, context.plan);
      const effect = picked ? 'the element that is read from it' : 'the list';
      yield {
        at: call.column,
        about: [call.name, name],
        ...((asSet || isPresorted(input)) && {
          severity: 'info',
        }),
        message: `${call.name.toUpperCase()} lists ${quoted(name)} in no set order, so ${effect} can change from one build to the next.`,
      };
    }
  },
});

/** A text cannot be read as a set: `a,b` and `b,a` are two values to whatever groups by it. */
const TEXT_LISTINGS = words('string_agg listagg group_concat');

/** `filter (where n = 1)`, on a row number. */
function takesOneRank({ filter }: Measure, input: Relation, { facts }: RuleContext): boolean {
  return (filter ? partsOf(filter) : []).some((part) => {
    const side = equatedWithOne(part);
    return side !== undefined && facts.over(input).of(side).traits.rank !== undefined;
  });
}

/** Whether the groups of these rows go through `having count(*) = 1`. */
function keepsSingleRows(rows: Relation, context: RuleContext): boolean {
  return relationsOf(context, 'filter').some(
    ({ input, condition }) =>
      input.kind === 'aggregate' &&
      input.input === rows &&
      conjunctsOf(condition).some((conjunct) => {
        const side = equatedWithOne(conjunct);
        const made = side?.kind === 'column' ? definitionOf(side.column, context.plan) : undefined;
        if (made?.kind !== 'call') return false;
        const { name, filter, arguments: counted } = made.call;
        return name === 'count' && !filter && counted.every(({ kind }) => kind === 'literal');
      }),
  );
}

function equatedWithOne(condition: Expression): Expression | undefined {
  if (condition.kind !== 'compare' || condition.operator !== '=') return undefined;
  const sides = [condition.left, condition.right].map(withoutAlias);
  const isOne = (side: Expression) => side.kind === 'literal' && side.value === '1';
  return sides.some(isOne) ? sides.find((side) => !isOne(side)) : undefined;
}

/** Words for people to read, who do not mind their order. */
function isCaption(value: Expression): boolean {
  const name = nameOfValue(value);
  return (
    isConcatenation(value) ||
    (/_(?:name|title|label|description)$/i.test(name) && !isNamedAsEventKind(name))
  );
}

/** Nested rows, which are unnested again or read by their fields. */
function isRecord(value: Expression): boolean {
  if (value.kind === 'cast') return isRecord(value.operand);
  return value.kind === 'call' && RECORDS.has(value.name);
}

const RECORDS =
  words(`struct row named_struct struct_pack object_construct json_object json_build_object
  jsonb_build_object json_parse parse_json`);

/** A CASE with no ELSE lets through the few rows of one kind, and often just one. */
function isSparse(value: Expression): boolean {
  return value.kind === 'case' && !value.otherwise;
}
