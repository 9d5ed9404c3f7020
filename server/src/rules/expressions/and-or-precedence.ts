import { listed, quoted } from '../../facts/evidence';
import type { Column } from '../../plan/expression';
import type { Expression } from '../../plan/plan';
import { columnsIn } from '../../plan/walk';
import type { Span } from '../../text/span';
import { defineRule, type Fix } from '../rule';
import { partsIn } from './parts';

export const andOrPrecedence = defineRule({
  name: 'and_or_precedence',
  severity: 'warning',
  summary: 'A condition joined with AND applies to only one of the alternatives beside it.',
  why:
    'AND binds more tightly than OR, so `A or B and C` means `A or (B and C)`. When A and B are ' +
    'alternatives for one column and C tests another, C was most likely meant for both. Put ' +
    'brackets around the alternatives, or around the AND if that is what is meant.',
  quiet:
    'Brackets say what is meant, the alternatives test different columns or each has its own AND, ' +
    'a value is set apart from an IN list, or the condition breaks a tie, as in `a > x or a = x and b > y`.',
  example: {
    bad: `select order_id from {{ ref('orders') }}
where status = 'placed' or status = 'shipped' and total > 20`,
    good: `select order_id from {{ ref('orders') }}
where (status = 'placed' or status = 'shipped') and total > 20`,
  },
  *check(context) {
    for (const { expression } of partsIn(context)) {
      if (expression.kind !== 'or') continue;
      const slip = slipIn(expression.operands, 'last') ?? slipIn(expression.operands, 'first');
      if (!slip) continue;
      const { column, others, alternatives, conjunction } = slip;
      yield {
        // A trailing condition often differs between the branches of an incremental model.
        at: { span: { start: expression.span.start, end: alternatives.end } },
        about: [column.name, ...others],
        message:
          `The condition on ${listed(others)} applies to only one of the alternatives for ` +
          `${quoted(column.name)}, because AND binds more tightly than OR. Rows that meet another pass without it.`,
        fixes: [
          bracket('Put brackets around the alternatives', alternatives),
          bracket('Put brackets around the AND, to keep the meaning', conjunction),
        ],
      };
    }
  },
});

/** `end` is where the AND stands among the alternatives. */
function slipIn(written: readonly Expression[], end: 'first' | 'last') {
  const outwards = <Item>(items: readonly Item[]) => (end === 'last' ? items : items.toReversed());
  const operands = outwards(written);
  const conjunction = operands.at(-1);
  if (conjunction?.kind !== 'and' || conjunction.bracketed) return undefined;
  const [nearest, ...rest] = outwards(conjunction.operands);
  const column = nearest && testedBy(nearest);
  const alternatives = operands.slice(0, -1);
  const [farthest] = alternatives;
  if (!column || !farthest || alternatives.some((each) => testedBy(each) !== column))
    return undefined;
  if (alternatives.some((each) => each.kind === 'and') || breaksTie(farthest, nearest))
    return undefined;
  if (alternatives.some((each) => couldJoinList(each, nearest))) return undefined;
  const others = rest.flatMap(columnsIn).filter((each) => each !== column);
  if (others.length === 0) return undefined;
  return {
    column,
    others: [...new Set(others.map(({ name }) => name))],
    conjunction: conjunction.span,
    alternatives: {
      start: Math.min(farthest.span.start, nearest.span.start),
      end: Math.max(farthest.span.end, nearest.span.end),
    },
  };
}

/** The only column that a condition reads. */
function testedBy(condition: Expression): Column | undefined {
  const [first, ...others] = columnsIn(condition);
  return others.every((column) => column === first) ? first : undefined;
}

/** A value that was kept out of the IN list beside it was set apart on purpose. */
function couldJoinList(list: Expression, test: Expression): boolean {
  return list.kind === 'in' && !list.negated && test.kind === 'compare' && test.operator === '=';
}

function breaksTie(strict: Expression, equal: Expression): boolean {
  if (strict.kind !== 'compare' || equal.kind !== 'compare') return false;
  return ['<', '>'].includes(strict.operator) && equal.operator === '=';
}

function bracket(title: string, { start, end }: Span): Fix {
  const edits = [
    { span: { start, end: start }, parts: ['('] },
    { span: { start: end, end }, parts: [')'] },
  ];
  return { title, edits };
}
