import type * as syntax from '../../sql/syntax';

/**
 * For each column name in lower case, the qualifiers that a SELECT writes before it. `a.x` anywhere
 * shows that `a` has an `x`, whether it comes before or after a bare `x`. Subqueries are left out,
 * because their aliases may hide these.
 */
export function qualifiersIn(select: syntax.Select): Map<string, syntax.Name[]> {
  const qualifiers = new Map<string, syntax.Name[]>();
  const pending: (syntax.Grouping | undefined)[] = [select.where, select.having, select.qualify];
  const add = (expressions: readonly (syntax.Grouping | undefined)[] = []) => {
    for (const expression of expressions) pending.push(expression);
  };
  add(
    select.items
      .map((item) => (item.kind === 'expression' ? item.expression : item))
      .filter(isPart),
  );
  add(select.group?.items);
  add(select.distinct?.on);
  for (const { window } of select.windows) add(partsOfWindow(window));
  const tables = [select.from];
  for (let from = tables.pop(); from; from = tables.pop()) {
    if (from.kind === 'join') {
      add([from.on, from.match]);
      tables.push(from.left, from.right);
    } else if (from.kind === 'function') add([from.call]);
    else if ((from.kind === 'nested' || from.kind === 'hole') && from.input)
      tables.push(from.input);
  }
  while (pending.length > 0) {
    const expression = pending.pop();
    if (expression?.kind !== 'name') {
      if (expression) add(partsOf(expression));
      continue;
    }
    const [qualifier, name] = expression.path;
    if (!qualifier || !name) continue;
    const key = name.text.toLowerCase();
    const known = qualifiers.get(key);
    if (!known) qualifiers.set(key, [qualifier]);
    else if (known.at(-1)?.text !== qualifier.text) known.push(qualifier);
  }
  return qualifiers;
}

function isPart(item: syntax.Expression | syntax.SelectItem): item is syntax.Expression {
  return item.kind !== 'hole';
}

function partsOf(expression: syntax.Grouping): readonly (syntax.Grouping | undefined)[] {
  switch (expression.kind) {
    case 'grouping':
      return expression.items;
    case 'spliced':
      return expression.parts;
    case 'bracket':
    case 'field':
    case 'cast':
    case 'subquery':
      return [expression.operand];
    case 'operation':
      return expression.operands;
    case 'call':
      return [
        ...expression.arguments,
        expression.filter,
        ...expression.order.map((item) => item.expression),
        ...(expression.over ? partsOfWindow(expression.over) : []),
      ];
    case 'star':
      return [expression.operand, ...expression.replace.map((item) => item.expression)];
    case 'case':
      return [
        expression.operand,
        expression.otherwise,
        ...expression.branches.flatMap(({ when, then }) => [when, then]),
      ];
    default:
      return [];
  }
}

function partsOfWindow(window: syntax.WindowSpec): syntax.Expression[] {
  return [...window.partition, ...window.order.map((item) => item.expression)];
}
