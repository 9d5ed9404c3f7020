import type { Column } from '../../plan/expression';
import type { Expression, Join } from '../../plan/plan';
import { columnsIn, expressionsOf, operandsOf, outputOf } from '../../plan/walk';
import type { RuleContext } from '../rule';

/** Whether the joined side only decides which rows match: no value of it is shown or used. */
export function isOnlyProbed(join: Join, { relations, plan }: RuleContext): boolean {
  if (join.type !== 'inner' && join.type !== 'left') return false;
  // Where the list is open, a star may show columns that we do not know of.
  if (join.right.kind === 'expand' || ('open' in plan.root && plan.root.open)) return false;
  const theirs = new Set(outputOf(join.right));
  const reads = (part: Expression): boolean => {
    if (part.kind === 'is' && part.test === 'null' && part.operand.kind === 'column') return false;
    if (part.kind === 'column') return theirs.has(part.column);
    return part.kind === 'unresolved' || part.kind === 'hole' || operandsOf(part).some(reads);
  };
  const follow = (column: Column, source: Column | string): void => {
    if (typeof source === 'object' && theirs.has(source)) theirs.add(column);
  };
  for (const relation of relations) {
    if (relation.id <= join.id) continue;
    if (relation.kind === 'cte')
      relation.items.forEach(({ column, source }) => follow(column, source));
    else if (relation.kind === 'set')
      relation.items.forEach(({ column, sources }) =>
        sources.forEach((source) => follow(column, source)),
      );
    else if (relation.kind === 'project') {
      for (const { column, expression } of relation.items)
        if (reads(expression)) theirs.add(column);
    } else if (relation.kind === 'filter' && join.type === 'left') {
      // An anti join keeps only the rows that have no match to repeat them.
      if (columnsIn(relation.condition).some((column) => theirs.has(column))) return false;
    } else if (relation.kind !== 'filter' && expressionsOf(relation).some(reads)) return false;
  }
  return !outputOf(plan.root).some((column) => theirs.has(column));
}
