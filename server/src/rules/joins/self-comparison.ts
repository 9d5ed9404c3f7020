import { familyOf } from '../../facts/data-types';
import { quoted } from '../../facts/evidence';
import type { Expression, Relation } from '../../plan/plan';
import { columnsIn, inputsOf, outputOf, withoutAlias } from '../../plan/walk';
import { nameOfValue } from '../groupings';
import { defineRule, type Fix, type Report, type RuleContext } from '../rule';
import { aliasOf, tablesOf } from './flow';
import { operationsIn, scopeOf, type Occurrence } from './occurrences';
import { isSameExpression } from './same-expression';

export const selfComparison = defineRule({
  name: 'self_comparison',
  severity: 'error',
  summary: 'A column is compared with itself, or is both ends of a range.',
  why:
    'The comparison has the same outcome on every row, so a join matches rows that it was meant ' +
    'to keep apart, or none at all. One of the two names usually belongs to the other table.',
  quiet:
    'Both sides are literals, the names are two aliases of one table, a macro or a Jinja loop ' +
    'was given equal arguments, or a floating-point value is tested for NaN.',
  example: {
    bad: `select i.order_id, i.line_no, s.units
from {{ ref('order_items') }} as i
left join {{ ref('stock') }} as s on s.product_id = i.product_id and s.warehouse = s.warehouse`,
    good: `select i.order_id, i.line_no, s.units
from {{ ref('order_items') }} as i
left join {{ ref('stock') }} as s on s.product_id = i.product_id and s.warehouse = i.warehouse`,
  },
  *check(context) {
    for (const occurrence of operationsIn(context)) {
      const { part, relation } = occurrence;
      const pair = repeatedIn(part);
      if (!pair) continue;
      const [first, second] = pair;
      const operator = { start: first.span.end, end: second.span.start };
      if (operator.start > operator.end || context.writing.isGenerated(operator)) continue;
      const type = scopeOf(relation, context).of(first).type;
      if (relation.kind !== 'join' && familyOf(type) === 'float') continue;
      yield reportOf(occurrence, pair, context);
    }
  },
});

type Pair = readonly [Expression, Expression];

function repeatedIn(part: Expression): Pair | undefined {
  const pair: Pair | undefined =
    part.kind === 'compare'
      ? [part.left, part.right]
      : part.kind === 'between'
        ? [part.low, part.high]
        : undefined;
  if (!pair || !isSameExpression(...pair)) return undefined;
  // An alias and what it names are two ways of saying one thing, and may be meant.
  if (pair[0].kind !== pair[1].kind) return undefined;
  return pair[0].kind === 'unresolved' || columnsIn(pair[0]).length > 0 ? pair : undefined;
}

function reportOf({ part, relation }: Occurrence, pair: Pair, context: RuleContext): Report {
  const name = nameOfValue(pair[0]);
  const holds =
    part.kind === 'compare' && ['=', '<=', '>=', 'not distinct'].includes(part.operator);
  const joined = relation.kind === 'join';
  const effect = !holds
    ? 'the comparison is never true'
    : joined
      ? `the join matches rows whatever their ${quoted(name)}`
      : 'the comparison is true of every row that has a value';
  return {
    at: part,
    about: [name],
    message:
      part.kind === 'between'
        ? `${quoted(name)} is both ends of the range, so only that one value lies in it.`
        : `${quoted(name)} is compared with itself, so ${effect}.`,
    causes: joined ? [relation] : joinsUnder(relation),
    fixes: part.kind === 'compare' ? fixesOf(relation, pair, context) : [],
  };
}

/** A WHERE can hold the condition of a comma join. */
function joinsUnder(relation: Relation): Relation[] {
  const joins: Relation[] = [];
  if (relation.kind !== 'filter') return joins;
  for (let join = relation.input; join.kind === 'join'; join = join.left)
    if (!join.condition) joins.push(join);
  return joins;
}

function fixesOf(relation: Relation, [first, second]: Pair, { plan }: RuleContext): Fix[] {
  const [own, another] = columnsIn(withoutAlias(first));
  const written = plan.mentions.find(
    (each) =>
      each.kind === 'column' &&
      each.column === own &&
      each.span.start >= second.span.start &&
      each.span.end <= second.span.end,
  );
  if (!own || another || second.kind !== 'column' || !written) return [];
  const tables = inputsOf(relation).flatMap(tablesOf).reverse();
  const others = tables.filter((table) => !outputOf(table).includes(own));
  const having = others.filter((table) =>
    outputOf(table).some(({ name }) => name.toLowerCase() === own.name.toLowerCase()),
  );
  const likely =
    having.length > 0 ? having : others.filter((table) => 'open' in table && table.open);
  return likely.flatMap((table) => {
    const alias = aliasOf(table);
    if (!alias) return [];
    const edits = [{ span: second.span, parts: [`${alias}.`, written.span] }];
    return [{ title: `Compare with ${alias}.${own.name}`, edits }];
  });
}
