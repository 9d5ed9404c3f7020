import { closure } from '../../facts/dependencies';
import { quoted } from '../../facts/evidence';
import type { ColumnFacts, NullCause, Scope } from '../../facts/facts';
import { RANKS } from '../../facts/functions';
import { keysOf } from '../../facts/keys';
import { isNamedAsId } from '../../facts/names';
import { isSameCause, verdictOf } from '../../facts/nullability';
import { usageOf } from '../../facts/usage';
import type { Expression, Ordering, Relation, WindowCall } from '../../plan/plan';
import { columnsIn, expressionsOf, partsOf } from '../../plan/walk';
import { nameOfValue } from '../groupings';
import { scopeOf } from '../joins/occurrences';
import { isSameExpression } from '../joins/same-expression';
import { defineRule, type Report, type RuleContext } from '../rule';
import { nullInputsOf, sourceOfNull, type NullInput } from './guards';
import { isWeakCause } from './weak-causes';

export const nullsSortFirst = defineRule({
  name: 'nulls_sort_first',
  severity: 'warning',
  summary: 'The first row is picked by an order that puts NULL first.',
  why:
    'Snowflake, Postgres and Redshift sort NULL first in a descending order, and BigQuery and ' +
    'Databricks in an ascending one. The "latest" row is then one with no date at all. Write ' +
    'NULLS LAST, or NULLS FIRST if that is meant. It is only a hint where the column just ' +
    'breaks ties, is an id, comes from a CASE that lists many values or from a parent that cleans many columns alike, or is padded by an outer join and no known key shows that matched ' +
    'and unmatched rows share a partition.',
  quiet:
    'NULLS FIRST or LAST is written, an earlier sort item tests for NULL, the column is an open ' +
    'end date, nothing shows that it can be NULL, or a row with NULL is alone in its partition.',
  example: {
    dialect: 'snowflake',
    bad: `with paid as (select order_id, payment_id, try_cast(paid_on as date) as paid_on from {{ ref('payments') }})
select order_id, payment_id from paid
qualify row_number() over (partition by order_id order by paid_on desc, payment_id) = 1`,
    good: `with paid as (select order_id, payment_id, try_cast(paid_on as date) as paid_on from {{ ref('payments') }})
select order_id, payment_id from paid
qualify row_number() over (partition by order_id order by paid_on desc nulls last, payment_id) = 1`,
  },
  *check(context) {
    const { nullOrder } = context.engine.dialect;
    if (nullOrder !== 'largest' && nullOrder !== 'smallest') return;
    for (const relation of context.relations) {
      for (const pick of picksOf(relation)) {
        const report = pick.order
          .filter(({ nulls, descending }) => !nulls && descending === (nullOrder === 'largest'))
          .map((item) => reportOf(item, pick, relation, context))
          .find((each) => each !== undefined);
        if (report) yield report;
      }
    }
  },
});

interface Pick {
  readonly partition: readonly Expression[];
  readonly order: readonly Ordering[];
  /** It picks a row only if something then asks for its first ranks. */
  readonly rank?: WindowCall;
}

const NAMED_AS_END =
  /(?:^|_)(?:end|ended|ends|to|until|thru|through|expire[sd]?|expiry|expiration|exit|termination|closed|deleted)(?:_|date|$)/i;

function picksOf(relation: Relation): Pick[] {
  switch (relation.kind) {
    case 'window':
      return relation.calls.flatMap((call): Pick[] => {
        const { partition, order } = call.over;
        if (RANKS.has(call.name)) return [{ partition, order, rank: call }];
        return call.name === 'first_value' && !call.ignoreNulls ? [{ partition, order }] : [];
      });
    case 'aggregate': {
      const partition = relation.keys.map((key) => key.expression);
      return relation.measures
        .filter(({ limit, name, ignoreNulls }) => (limit ?? name === 'first') && !ignoreNulls)
        .map(({ order }) => ({ partition, order }));
    }
    case 'distinct':
      return relation.on ? [{ partition: relation.on.expressions, order: relation.on.order }] : [];
    case 'sort':
      return relation.limit?.count ? [{ partition: [], order: relation.order }] : [];
    default:
      return [];
  }
}

function reportOf(
  item: Ordering,
  pick: Pick,
  relation: Relation,
  context: RuleContext,
): Report | undefined {
  const { expression, descending, span } = item;
  const scope = scopeOf(relation, context);
  const facts = scope.of(expression);
  const name = nameOfValue(expression);
  if (descending && (facts.traits.nextStart ?? NAMED_AS_END.test(name))) return undefined;
  const earlier = pick.order.slice(0, pick.order.indexOf(item)).map((each) => each.expression);
  if (earlier.some((each) => sortsNullApart(each, expression))) return undefined;
  const input = nullInputsOf(expression, scope).find((each) =>
    competes(each, [...pick.partition, ...earlier], scope, context),
  );
  const test = earlier.flatMap(partsOf).find((each) => testsForNull(each, expression));
  if (!input && (!test || verdictOf(facts.nullability) === 'never')) return undefined;
  if (
    pick.rank &&
    !(test ? usageOf(context).matters(pick.rank.column) : isPicked(pick.rank, context))
  )
    return undefined;
  const reason = input
    ? `can be NULL because of ${input.cause.says}`
    : 'can be NULL, as this ORDER BY itself allows';
  return {
    at: item,
    about: [name],
    ...(!test &&
      input &&
      isDoubtful(input, { pick, item, scope }, context) && { severity: 'info' }),
    message: `${quoted(name)} ${reason}, and NULL sorts first here, so a row without it is picked over one that has it.`,
    related: input
      ? [sourceOfNull(input.cause)]
      : test
        ? [{ at: test, message: 'The test for NULL' }]
        : [],
    fixes: [
      {
        title: 'Sort NULL last',
        edits: [{ span: { start: span.end, end: span.end }, parts: [' nulls last'] }],
      },
    ],
  };
}

function testsForNull(part: Expression, value: Expression): boolean {
  return part.kind === 'is' && part.test === 'null' && isSameExpression(part.operand, value);
}

/** `x is null`, or a CASE that ranks rows by it. */
function sortsNullApart(item: Expression, value: Expression): boolean {
  if (item.kind === 'case' && item.branches.some(({ then }) => then.kind !== 'literal'))
    return false;
  return partsOf(item).some((part) => testsForNull(part, value));
}

/** Whether rows with this NULL can stand beside rows without it, among rows that agree on `fixed`. */
function competes(
  { facts, cause }: NullInput,
  fixed: readonly Expression[],
  scope: Scope,
  context: RuleContext,
): boolean {
  if (cause.kind === 'snapshot' || facts.set?.members.length === 0) return false;
  const values = fixed.map((each) => scope.of(each));
  const known = closure(
    scope.input.dependencies,
    values.map(({ value }) => value),
  );
  if (known.has(facts.value) || (cause.flag !== undefined && known.has(cause.flag))) return false;
  if (cause.kind !== 'padding') return true;
  const { flag } = cause;
  if (flag !== undefined && values.some(({ nullability }) => nullability.implies.includes(flag)))
    return false;
  const own = ownJoinOf(cause, context);
  if (!own) return true;
  // Rows that agree on all that the condition reads of them either all find a match or all do not.
  const read = expressionsOf(own.join)
    .flatMap(columnsIn)
    .flatMap((column) => own.kept.columns.get(column) ?? []);
  return !read.every(({ value }) => known.has(value));
}

function ownJoinOf({ site }: NullCause, { node, plan, facts, branch }: RuleContext) {
  const isHere = site.node === node.id && site.kind === 'relation' && site.branch === branch;
  const join = isHere ? plan.relations[site.id] : undefined;
  if (join?.kind !== 'join' || (join.type !== 'left' && join.type !== 'right')) return undefined;
  const other = join.type === 'left' ? 'right' : 'left';
  return {
    join,
    kept: facts.at(join[join.type]),
    isLookup: facts.join(join)[other].count === 'one',
  };
}

/** Most picks after a left join choose among one row's matches, where an unmatched row is alone. */
function isDoubtful(
  { cause, name, facts: sorted }: NullInput,
  { pick, item, scope }: { pick: Pick; item: Ordering; scope: Scope },
  context: RuleContext,
): boolean {
  // The order of a DISTINCT ON has to start with its own columns, which decide nothing.
  const deciding = pick.order.find(
    ({ expression }) =>
      !pick.partition.some((each) => scope.of(each).value === scope.of(expression).value),
  );
  if (item !== deciding || isNamedAsId(name)) return true;
  if (isWeakCause({ cause, facts: sorted }, context)) return true;
  if (cause.kind !== 'padding' || pick.partition.length === 0) return false;
  const own = ownJoinOf(cause, context);
  if (own?.isLookup) return false;
  const rows = own?.kept ?? scope.input;
  const known = closure(
    scope.input.dependencies,
    pick.partition.map((each) => scope.of(each).value),
  );
  const varies = (facts: ColumnFacts | undefined) =>
    facts !== undefined &&
    !known.has(facts.value) &&
    !facts.nullability.causes.some((each) => isSameCause(each, cause));
  const keys = keysOf(rows);
  return (
    keys.length === 0 ||
    !keys.every(({ columns }) => columns.some((each) => varies(rows.columns.get(each))))
  );
}

function isPicked(rank: WindowCall, context: RuleContext): boolean {
  const usage = usageOf(context);
  return [...usage.copiesOf(rank.column)].some((copy) =>
    usage.usesOf(copy).some(
      ({ within }) =>
        within &&
        partsOf(within).some((part) => {
          if (part.kind !== 'compare' || !columnsIn(part).includes(copy)) return false;
          const bound = part.right.kind === 'literal' ? part.right : part.left;
          return bound.kind === 'literal' && (part.operator !== '=' || bound.value === '1');
        }),
    ),
  );
}
