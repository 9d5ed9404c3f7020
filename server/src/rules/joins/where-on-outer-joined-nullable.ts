import { listed, quoted } from '../../facts/evidence';
import { fixedOutcomeOf } from '../../facts/fixed-conditions';
import { rejectedBy } from '../../facts/rejection';
import { isSureToMatch } from '../../facts/sure-match';
import type { Expression, Join, Relation } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { columnsIn, conjunctsOf, expressionsOf, partsOf, withoutAlias } from '../../plan/walk';
import { defineRule, relationsOf, type RuleContext } from '../rule';
import { restOfFrom } from './flow';
import { takesKeysFromJoined } from './known-keys';
import { fixesOfUndone } from './outer-join-fixes';
import { isPaddingUnwanted } from './unwanted-padding';

export const whereOnOuterJoinedNullable = defineRule({
  name: 'where_on_outer_joined_nullable',
  severity: 'error',
  summary: 'A WHERE condition removes every row that an outer join kept without a match.',
  why:
    'Unmatched rows have NULL in the columns of the joined side, so the condition is never true ' +
    'for them, and the join acts as an inner join. Move the condition to ON to keep those rows, ' +
    'or write INNER JOIN to say that they should go. It is only a hint where the join is to an ' +
    'UNNEST, matches on no key (a date spine), looks up a summary of the same rows, or goes back to the table that its keys came from; and ' +
    'where the unmatched rows are evidently not wanted: only the joined side is grouped and ' +
    'aggregated, the rows are only left joined to others afterwards, or it looks for disagreement between the two sides of a full join.',
  quiet:
    'The condition allows for NULL (IS NULL, `or x is null`, COALESCE, CASE), the same WHERE has ' +
    'a bare IS NOT NULL on that side, the joined rows are also read without the filter, or the ' +
    'SELECT is switched off with a condition such as `1 = 0`.',
  example: {
    bad: `select o.order_id, c.email
from {{ ref('orders') }} as o
left join {{ ref('customers') }} as c on c.customer_id = o.customer_id
where c.country = 'DE'`,
    good: `select o.order_id, c.email
from {{ ref('orders') }} as o
left join {{ ref('customers') }} as c on c.customer_id = o.customer_id and c.country = 'DE'`,
  },
  *check(context) {
    const { facts } = context;
    const paddings = relationsOf(context, 'join').flatMap((join) =>
      (['right', 'left'] as const).flatMap((side) => {
        const flag = facts.join(join).flags[side];
        return flag === undefined ? [] : [{ join, side, flag }];
      }),
    );
    if (paddings.length === 0) return;
    for (const filter of relationsOf(context, 'filter')) {
      const { clause, condition, input } = filter;
      const conjuncts = conjunctsOf(condition);
      // A hole may go on with `or x is null`.
      if (clause !== 'where' || conjuncts.some(({ kind }) => kind === 'hole')) continue;
      const scope = facts.over(input);
      const rejections = conjuncts.map((conjunct) => ({
        conjunct,
        values: rejectedBy(conjunct, scope),
      }));
      const reported = new Set<Expression>();
      for (const { join, side, flag } of paddings) {
        const rejecting = rejections
          .filter(({ values }) => values.includes(flag))
          .map(({ conjunct }) => conjunct);
        const [first] = rejecting;
        if (!first || reported.has(first) || rejecting.some(speaksOfNull)) continue;
        const padded = columnsIn(first).filter((column) =>
          scope.input.columns.get(column)?.nullability.causes.some((cause) => cause.flag === flag),
        );
        if (padded.length === 0 || [filter, ...restOfFrom(join, context)].some(keepsNoRow))
          continue;
        reported.add(first);
        const names = [...new Set(padded.map((column) => column.name))];
        const [optional, kept] =
          side === 'right' ? [join.right, join.left] : [join.left, join.right];
        const effect = join.type === 'full' ? 'keeps none of them' : 'acts as an inner join';
        const isHint =
          losesNothing(join, context) ||
          takesKeysFromJoined(join, context) ||
          (join.type === 'full' && seeksMismatch(first)) ||
          (join.type !== 'full' && isPaddingUnwanted({ filter, rejecting, flag }, context));
        yield {
          at: first,
          ...(isHint && { severity: 'info' }),
          about: [nameOf(optional), ...names],
          message:
            `Rows of ${quoted(nameOf(kept))} with no match in ${quoted(nameOf(optional))} are dropped: ` +
            `${listed(names)} ${names.length > 1 ? 'are' : 'is'} NULL for them, so the ${join.type} join ${effect}.`,
          related: [{ at: join, message: `The ${join.type} join that was to keep those rows` }],
          causes: rejecting,
          fixes: fixesOfUndone({ join, side, filter, rejecting }, context),
        };
      }
    }
  },
});

function keepsNoRow(relation: Relation): boolean {
  return (
    relation.kind === 'filter' &&
    conjunctsOf(relation.condition).some((each) => fixedOutcomeOf(each) === false)
  );
}

/** Such an outer join is a habit: it has no unmatched rows, or none that stand for anything. */
function losesNothing(join: Join, { facts }: RuleContext): boolean {
  if (join.right.kind === 'expand' || isSureToMatch(join, facts.join(join).matched)) return true;
  const equates = expressionsOf(join)
    .flatMap(partsOf)
    .some(
      (part) =>
        part.kind === 'compare' &&
        part.operator === '=' &&
        part.right.kind !== 'literal' &&
        part.left.kind !== 'literal',
    );
  return !equates && !join.lateral && join.written !== 'using' && join.written !== 'natural';
}

/** `a.price <> b.price` lists the pairs that disagree, which takes both sides. */
function seeksMismatch(conjunct: Expression): boolean {
  if (conjunct.kind !== 'compare' || conjunct.operator !== '<>') return false;
  const { left, right } = conjunct;
  return left.kind === 'column' && right.kind === 'column';
}

/** Whoever wrote it thought of NULL, and meant to drop those rows. */
function speaksOfNull(conjunct: Expression): boolean {
  const test = withoutAlias(conjunct.kind === 'not' ? conjunct.operand : conjunct);
  const bare = (part: Expression): boolean =>
    part.kind === 'or' ? part.operands.every(bare) : part.kind === 'is' && part.test === 'null';
  if (bare(test)) return true;
  return partsOf(conjunct).some(
    (part) => part.kind === 'case' || (part.kind === 'call' && part.name === 'coalesce'),
  );
}
