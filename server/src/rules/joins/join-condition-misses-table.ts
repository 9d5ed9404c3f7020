import { determines } from '../../facts/dependencies';
import { quoted } from '../../facts/evidence';
import type { Column } from '../../plan/expression';
import type { Expression, Join, Relation } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { columnsIn, conjunctsOf, expressionsOf, outputOf } from '../../plan/walk';
import { defineRule, relationsOf, type Report, type RuleContext } from '../rule';
import { aliasOf, restOfFrom, tablesOf } from './flow';
import { isSameExpression } from './same-expression';
import { equalitiesOf, isPartlyUnread } from './sides';

export const joinConditionMissesTable = defineRule({
  name: 'join_condition_misses_table',
  severity: 'error',
  summary: 'A join has no condition, or one that is about other tables than the one it joins.',
  why:
    'Every row is paired with every row of the joined table. The condition was usually copied ' +
    'from an earlier join and still has its alias. It is a warning when just one part of the ' +
    'condition has the earlier alias, or when an outer join only tests earlier columns ' +
    'against constants, which may be meant to pair some rows with a whole table.',
  quiet:
    'The join is CROSS or `on true`, the joined relation is lateral, an UNNEST or a single row, ' +
    'or a later condition of the same FROM links it.',
  example: {
    bad: `select i.order_id, i.line_no, p.name
from {{ ref('order_items') }} as i
join {{ ref('orders') }} as o on o.order_id = i.order_id
join {{ ref('products') }} as p on o.order_id = i.order_id`,
    good: `select i.order_id, i.line_no, p.name
from {{ ref('order_items') }} as i
join {{ ref('orders') }} as o on o.order_id = i.order_id
join {{ ref('products') }} as p on p.product_id = i.product_id`,
  },
  yieldsTo: ['self_comparison'],
  *check(context) {
    for (const join of relationsOf(context, 'join')) {
      if (join.written !== 'on' && join.written !== 'bare') continue;
      if (join.lateral || ['expand', 'opaque'].includes(join.right.kind)) continue;
      if (join.left.kind === 'opaque' || (join.condition && isPartlyUnread(join.condition)))
        continue;
      const joined = context.facts.at(join.right);
      const read = join.condition ? columnsIn(join.condition) : [];
      const report = read.some((column) => joined.columns.has(column))
        ? strayConjunct(join, read, context)
        : unlinked(join, read, context);
      if (report && !determines(joined.dependencies, [], [joined.row])) yield report;
    }
  },
});

function unlinked(join: Join, read: readonly Column[], context: RuleContext): Report | undefined {
  if (join.condition && read.length === 0) return undefined;
  const [left, right] = [context.facts.at(join.left), context.facts.at(join.right)];
  if (determines(left.dependencies, [], [left.row])) return undefined;
  const links = (conjunct: Expression) => {
    const columns = columnsIn(conjunct);
    const own = columns.filter((column) => right.columns.has(column));
    return isPartlyUnread(conjunct) || (own.length > 0 && own.length < columns.length);
  };
  const later = restOfFrom(join, context).filter(
    (each) => each.kind !== 'join' || (each.type === 'inner' && !join.condition),
  );
  if (later.flatMap(expressionsOf).flatMap(conjunctsOf).some(links)) return undefined;
  const name = quoted(nameOf(join.right));
  const switchesOnly =
    join.condition &&
    conjunctsOf(join.condition).every((each) => new Set(columnsIn(each)).size <= 1);
  return {
    at: join,
    about: [nameOf(join.right)],
    ...(switchesOnly && join.type !== 'inner' && { severity: 'warning' }),
    message: join.condition
      ? `The condition names no column of ${name}, so each row that meets it is paired with every row of ${name}.`
      : `The join has no condition, so each row is paired with every row of ${name}.`,
  };
}

/** One conjunct still has the alias of the earlier join that it was copied from. */
function strayConjunct(join: Join, read: readonly Column[], context: RuleContext) {
  if (join.left.kind !== 'join' || !join.condition) return undefined;
  const joined = context.facts.at(join.right).columns;
  const named = (columns: Iterable<Column>, { name }: Column) =>
    [...columns].some((column) => column.name.toLowerCase() === name.toLowerCase());
  const own = read.filter((column) => joined.has(column));
  for (const conjunct of conjunctsOf(join.condition)) {
    const columns = columnsIn(conjunct);
    if (conjunct.kind !== 'compare' || columns.some((column) => joined.has(column))) continue;
    for (const column of columns) {
      if (named(own, column) || !(named(joined.keys(), column) || isOpenTable(join.right)))
        continue;
      const table = tablesOf(join.left).find((each) => outputOf(each).includes(column));
      if (!table || !wasCopied(conjunct, { join, table }, context)) continue;
      const [meant, written] = [join.right, table].map((each) => aliasOf(each) ?? nameOf(each));
      return {
        at: conjunct,
        about: [nameOf(join.right), column.name],
        severity: 'warning',
        causes: [join],
        message:
          `This tests ${quoted(column.name)} of ${quoted(written ?? '')}, which was joined earlier, ` +
          `so rows of ${quoted(meant ?? '')} match whatever their own ${quoted(column.name)}.`,
        related: [{ at: table, message: 'The table that it reads' }],
      } satisfies Report;
    }
  }
  return undefined;
}

function wasCopied(
  conjunct: Expression,
  { join, table }: { join: Join; table: Relation },
  { facts }: RuleContext,
): boolean {
  if (facts.join(join).right.count === 'one') return false;
  const isTwin = nameOf(table) === nameOf(join.right);
  const equatesTables = new Set(columnsIn(conjunct)).size > 1;
  if (isTwin && equatesTables && equalitiesOf(join, facts).length === 0) return true;
  // An inner join has seen to it already, so here it can do nothing.
  let earlier = join.left;
  while (earlier.kind === 'join' && earlier.right !== table) earlier = earlier.left;
  return (
    (isTwin || !isOpenTable(join.right) || !equatesTables) &&
    earlier.kind === 'join' &&
    earlier.type === 'inner' &&
    expressionsOf(earlier)
      .flatMap(conjunctsOf)
      .some((each) => isSameExpression(each, conjunct))
  );
}

function isOpenTable(table: Relation): boolean {
  return 'open' in table && table.open;
}
