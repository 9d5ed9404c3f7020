import type { PlanFacts } from '../../facts/facts';
import type { Column } from '../../plan/expression';
import type { Expression, Join } from '../../plan/plan';
import { columnsIn, conjunctsOf, partsOf } from '../../plan/walk';

/** A conjunct of a join's condition that equates its two sides. */
export interface Equality {
  readonly conjunct: Expression;
  /** What it reads of the join's left side, wherever that is written. */
  readonly left: Expression;
  readonly right: Expression;
}

export function equalitiesOf(join: Join, facts: PlanFacts): Equality[] {
  if (!join.condition || join.lateral) return [];
  const [left, right] = [facts.at(join.left).columns, facts.at(join.right).columns];
  const readsOnly = (operand: Expression, side: ReadonlyMap<Column, unknown>) => {
    const columns = columnsIn(operand);
    return columns.length > 0 && columns.every((column) => side.has(column));
  };
  return conjunctsOf(join.condition).flatMap((conjunct) => {
    if (conjunct.kind !== 'compare' || conjunct.operator !== '=') return [];
    const { left: first, right: second } = conjunct;
    if (readsOnly(first, left) && readsOnly(second, right))
      return [{ conjunct, left: first, right: second }];
    return readsOnly(second, left) && readsOnly(first, right)
      ? [{ conjunct, left: second, right: first }]
      : [];
  });
}

/** Whether some part of it may read columns that the plan does not show. */
export function isPartlyUnread(expression: Expression): boolean {
  return partsOf(expression).some(
    (part) =>
      part.kind === 'unresolved' ||
      part.kind === 'subquery' ||
      (part.kind === 'word' && part.varies) ||
      (part.kind === 'hole' && !part.constant),
  );
}
