import { listed } from '../../facts/evidence';
import { usageOf } from '../../facts/usage';
import type { Relation } from '../../plan/plan';
import { conjunctsOf, isOpen } from '../../plan/walk';
import { defineRule, evidenceOf, relationsOf } from '../rule';
import { tieBreak } from './tie-break';
import { isPresorted, differingAfter, namesOf, tiesOn, valuesOf } from './ties';

export const limitWithoutDeterministicOrder = defineRule({
  name: 'limit_without_deterministic_order',
  severity: 'warning',
  summary: 'LIMIT keeps some rows, and no order says which.',
  why:
    'With no ORDER BY, or one in which rows can tie, the engine keeps whichever rows come first, ' +
    'and they can change between builds of the same data. Order by a key, or remove a LIMIT that ' +
    'was left from development. It is only a hint for `limit 1` on a lookup by equality in a table ' +
    'with no known key, which mostly finds one row anyway, and for an ordered batch of 100,000 ' +
    'rows or more, which only caps the work of a run.',
  quiet:
    'The limit is 0, the input has one row, tied rows agree on all that is used (as inside ' +
    'EXISTS), the LIMIT is written only under a condition on `target`, or there is an order and ' +
    'no key is known.',
  example: {
    bad: `select order_id, total from {{ ref('orders') }} order by total desc limit 3`,
    good: `select order_id, total from {{ ref('orders') }} order by total desc, order_id limit 3`,
  },
  *check(context) {
    for (const sort of relationsOf(context, 'sort')) {
      const { input, order, limit } = sort;
      if (!limit?.count || input.kind === 'opaque') continue;
      if (order.length === 0 && isPresorted(input)) continue;
      const ties = tiesOn(valuesOf(order), input, context);
      if (!ties) continue;
      const changing = differingAfter(sort, ties, context);
      const unlisted = isOpen(sort) && usageOf(context).keepsUnlisted(sort);
      // ORDER BY can name a key that is not selected.
      const source = input.kind === 'project' ? input.input : input;
      const [nearest] = order.length > 0 ? ties.keys(source) : [];
      if ((changing.length === 0 && !unlisted) || (order.length > 0 && !nearest)) continue;
      if (context.writing.standsUnder(limit.span, 'target')) continue;
      const names = namesOf(valuesOf(order), context.plan).filter(Boolean);
      const cause =
        order.length === 0
          ? 'There is no ORDER BY'
          : `Rows ${names.length > 0 ? `with the same ${listed(names)} ` : ''}can tie`;
      const kept = limit.count === 1 ? 'which row is' : `which ${limit.count} rows are`;
      const guards = limit.count === 1 && ties.keys(source).length === 0 && isLookup(input);
      yield {
        at: limit,
        about: [String(limit.count), ...names],
        ...((guards || (order.length > 0 && limit.count >= MIN_BATCH)) && { severity: 'info' }),
        message: `${cause}, so ${kept} kept can change from one build to the next.`,
        related: evidenceOf(nearest?.key.proof.steps ?? []),
        fixes: nearest ? tieBreak(order, nearest.free, source, context) : [],
      };
    }
  },
});

/** Nobody reads a top list this long: it caps the work of one run, and the next takes the rest. */
const MIN_BATCH = 100_000;

function isLookup(input: Relation): boolean {
  if (input.kind === 'cte') return isLookup(input.cte.body);
  if (input.kind === 'project') return isLookup(input.input);
  return (
    input.kind === 'filter' &&
    conjunctsOf(input.condition).every((each) => each.kind === 'compare' && each.operator === '=')
  );
}
