import { resolved } from '../../facts/definitions';
import { determines } from '../../facts/dependencies';
import { quoted } from '../../facts/evidence';
import type { ColumnFacts, NullCause } from '../../facts/facts';
import { identifierTest } from '../../facts/identifiers';
import { usageOf } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Aggregate, Expression, Join, Relation, Window } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { columnsIn } from '../../plan/walk';
import { groupingsIn, nameOfValue } from '../groupings';
import { defineRule, relationsOf, type RuleContext } from '../rule';
import { takesKeysFromJoined } from './known-keys';
import { areNullRowsRemoved, areNullRowsUnmatched } from './removed-rows';
import { isSameExpression } from './same-expression';
import { equalitiesOf, isPartlyUnread } from './sides';

/** These are NULL over a group that has no value, where COUNT is 0. */
const NULL_OF_NO_VALUE = new Set(['sum', 'avg', 'min', 'max', 'any_value']);

export const nullGroupAfterOuterJoin = defineRule({
  name: 'null_group_after_outer_join',
  severity: 'warning',
  summary: 'Rows are grouped by a column that an outer join leaves NULL when it finds no match.',
  why:
    'All unmatched rows fall into one NULL group or partition, however unrelated they are, and ' +
    'their values are added or ranked together. Group by the column of the side that is always ' +
    'there, label the group with COALESCE, or use an inner join. It is only a hint when the ' +
    'column describes rows (a country) and does not identify them, or when a table is joined to ' +
    'itself within groups or to a model that lists its keys, which ' +
    'mostly finds a match, or when every aggregate reads the joined ' +
    'side, so that nothing of the unmatched rows is added up. So it is when the kept side took its ' +
    'keys from the joined table, and when a later join drops the NULL group: an inner join, or a ' +
    'left join on the very key that had no match.',
  quiet:
    'Unmatched rows were filtered out, HAVING or the next filter removes the NULL group (or has ' +
    'Jinja that could not be read), the group is labelled with COALESCE, another grouping ' +
    'column identifies the side that is always there, the join is sure to match (as `on true` is), or a window ' +
    'is not used for unmatched rows.',
  example: {
    bad: `select o.customer_id, sum(p.amount) as paid
from {{ ref('payments') }} as p
left join {{ ref('orders') }} as o on o.order_id = p.order_id
group by o.customer_id`,
    good: `select o.customer_id, sum(p.amount) as paid
from {{ ref('payments') }} as p
inner join {{ ref('orders') }} as o on o.order_id = p.order_id
group by o.customer_id`,
  },
  *check(context) {
    const { facts, plan, node } = context;
    if (relationsOf(context, 'join').every(({ type }) => type === 'inner')) return;
    let identifies: ReturnType<typeof identifierTest> | undefined;
    for (const { noun, operator, input, items } of groupingsIn(context)) {
      const scope = facts.over(input);
      const keys = items.map(({ span, name, expression }) => ({
        span,
        name,
        expression,
        facts: scope.of(expression),
      }));
      const padded = keys.flatMap((key) => {
        const cause = key.facts.nullability.causes.find(
          (each) => each.site.node === node.id && !each.unlikely && pads(each, key.facts),
        );
        return cause ? [{ ...key, cause }] : [];
      });
      if (padded.length === 0 || keys.some(({ expression }) => expression.kind === 'unresolved'))
        continue;
      if (
        determines(
          scope.facts.dependencies,
          keys.map((key) => key.facts.value),
          [scope.input.row],
        )
      )
        continue;

      const isId = (key: (typeof keys)[number]) =>
        (identifies ??= identifierTest(context.relations, facts))(key.name, key.facts);
      const keepsApart = (key: (typeof keys)[number]) =>
        isId(key) || /^id_/i.test(key.name) || mergesJoinKeys(key.expression, context);
      const pooling = padded.filter(
        ({ cause }) => !keys.some((key) => !pads(cause, key.facts) && keepsApart(key)),
      );
      const key = pooling.find(isId) ?? pooling[0];
      const join = key && 'id' in key.cause.site ? plan.relations[key.cause.site.id] : undefined;
      if (!key || join?.kind !== 'join' || pairsAllRows(join)) continue;
      if (operator.kind === 'window' && isUnusedWhenPadded(operator, key, context)) continue;
      const pooled = nullWhenPooled(operator, key.cause, context);
      if (areNullRowsRemoved(operator, pooled, context)) continue;
      const { left, right } = facts.join(join).flags;
      const leftIsPadded = right === undefined || key.cause.flag === left;
      const [kept, optional] = leftIsPadded ? [join.right, join.left] : [join.left, join.right];
      const isHint =
        !isId(key) ||
        staysWithinOneThing(join, context) ||
        looksUpOwnKeys(join, context) ||
        takesKeysFromJoined(join, context) ||
        isGroupDropped(operator, key.facts, join, pooled, context) ||
        (operator.kind === 'aggregate' && poolsNoValue(operator, key.cause, context));
      yield {
        at: key,
        causes: [operator],
        about: [noun, nameOf(optional), key.name],
        ...(isHint && { severity: 'info' }),
        message:
          `Rows of ${quoted(nameOf(kept))} with no match in ${quoted(nameOf(optional))} all get a NULL ` +
          `${quoted(key.name)}, so they are pooled into one ${noun} that belongs to nothing.`,
        related: [{ at: join, message: `The ${join.type} join that keeps the unmatched rows` }],
      };
    }
  },
});

/**
 * A later join finds no partner for the NULL group. Behind a left join that hides lost amounts,
 * unless the group is by the very key that had no match: no grouping would have given those a row.
 */
function isGroupDropped(
  operator: Relation,
  key: ColumnFacts,
  join: Join,
  pooled: readonly Column[],
  context: RuleContext,
): boolean {
  const scope = context.facts.over(join);
  const isJoinKey = equalitiesOf(join, context.facts).some(
    ({ right }) => scope.of(right).value === key.value,
  );
  return areNullRowsUnmatched(operator, pooled, isJoinKey ? ['inner', 'left'] : ['inner'], context);
}

/** `coalesce(a.owner, b.owner)` is the key of a FULL join, whichever side a row has. */
function mergesJoinKeys(key: Expression, context: RuleContext): boolean {
  const made = resolved(key, context.plan);
  if (made.kind !== 'call' || made.name !== 'coalesce') return false;
  const isMerged = (side: Expression) =>
    made.arguments.some((each) => isSameExpression(each, side));
  return relationsOf(context, 'join')
    .flatMap((join) => equalitiesOf(join, context.facts))
    .some(({ left, right }) => isMerged(left) && isMerged(right));
}

function pairsAllRows({ condition, lateral }: Join): boolean {
  return !lateral && !!condition && !isPartlyUnread(condition) && columnsIn(condition).length === 0;
}

/** A table joined to itself on a column that both share looks for a row of the same group. */
function staysWithinOneThing(join: Join, { facts }: RuleContext): boolean {
  return (
    nameOf(join.left) === nameOf(join.right) &&
    equalitiesOf(join, facts).some(({ left, right }) => nameOfValue(left) === nameOfValue(right))
  );
}

/** The joined model holds nothing but the join's keys, and takes them from the kept table. */
function looksUpOwnKeys({ left, right, condition }: Join, context: RuleContext): boolean {
  if (left.kind !== 'scan' || right.kind !== 'scan' || !left.node || !right.node) return false;
  const listed = context.parent(right.node)?.summary.columns ?? [];
  const compared = condition ? columnsIn(condition) : [];
  return (
    listed.length > 0 &&
    right.columns.every((column) => compared.includes(column)) &&
    listed.every(
      ({ lineage: { sources } }) =>
        sources.length > 0 && sources.every(({ node }) => node === left.node),
    )
  );
}

/** The operator's columns that are NULL for the pooled rows. */
function nullWhenPooled(operator: Relation, cause: NullCause, { facts }: RuleContext): Column[] {
  if (operator.kind !== 'aggregate')
    return [...facts.at(operator).columns].flatMap(([column, each]) =>
      pads(cause, each) ? [column] : [],
    );
  const scope = facts.over(operator.input);
  const isPadded = (value: Expression) => pads(cause, scope.of(value));
  const keys = operator.keys.filter(({ expression }) => isPadded(expression));
  const measures = operator.measures.filter(
    (measure) => NULL_OF_NO_VALUE.has(measure.name) && measure.arguments.some(isPadded),
  );
  return [...keys, ...measures].map(({ column }) => column);
}

/** Each aggregate reads the joined side, or only picks from what may be optional too. */
function poolsNoValue({ input, measures }: Aggregate, cause: NullCause, { facts }: RuleContext) {
  const scope = facts.over(input);
  const isEmpty = ({ name, arguments: [argument] }: Aggregate['measures'][number]) => {
    if (!argument) return false;
    const value = scope.of(argument);
    const isOptional =
      isPartlyUnread(argument) || value.nullability.causes.some(({ kind }) => kind === 'padding');
    return pads(cause, value) || (isOptional && (name === 'min' || name === 'max'));
  };
  return measures.every(isEmpty);
}

/** The window has nothing to read in the pooled rows, or a CASE keeps its result from them. */
function isUnusedWhenPadded(
  window: Window,
  { expression, cause }: { expression: Expression; cause: NullCause },
  context: RuleContext,
): boolean {
  const call = window.calls.find(({ over }) => over.partition.includes(expression));
  if (!call) return false;
  const scope = context.facts.over(window);
  const [argument] = call.arguments;
  if (argument && pads(cause, scope.of(argument))) return true;
  const testsPadding = (when: Expression) =>
    columnsIn(when).some((column) => {
      const facts = scope.input.columns.get(column);
      return facts !== undefined && pads(cause, facts);
    });
  const uses = usageOf(context).usesOf(call.column);
  return uses.every(
    ({ within }) =>
      within?.kind === 'case' && within.branches.some(({ when }) => testsPadding(when)),
  );
}

/** Whether the column is NULL on every row that this cause pads. */
function pads({ flag }: NullCause, { nullability }: ColumnFacts): boolean {
  return flag !== undefined && nullability.implies.includes(flag);
}
