import type { Column } from '../plan/expression';
import type { Expression, Relation } from '../plan/plan';
import { columnsIn, conjunctsOf, expressionsOf } from '../plan/walk';
import type { ColumnFacts, ParentColumn, PlanFacts } from './facts';
import { keysOf } from './keys';
import { isNamedAsId } from './names';

/**
 * Makes a test of whether a column identifies something and does not just describe it: it is a
 * parent's key, the model joins on it, or it is named as an id.
 */
export function identifierTest(
  relations: readonly Relation[],
  facts: PlanFacts,
): (name: string, column: ColumnFacts) => boolean {
  const identifying = new Set<string>();
  const nameOf = ({ relation, column }: ParentColumn) => `${relation}.${column}`.toLowerCase();
  const add = (column: ColumnFacts | undefined): void => {
    if (column && !column.lineage.change)
      for (const source of column.lineage.sources) identifying.add(nameOf(source));
  };
  for (const relation of relations) {
    if (relation.kind === 'scan') {
      const scanned = facts.at(relation);
      for (const { columns } of keysOf(scanned))
        if (columns.length === 1 && columns[0]) add(scanned.columns.get(columns[0]));
    } else if (relation.kind === 'join') {
      const { matched } = facts.join(relation);
      for (const column of expressionsOf(relation).flatMap(equatedColumns))
        add(matched.columns.get(column));
    }
  }
  return (name, { lineage }) =>
    isNamedAsId(name) ||
    (!lineage.change &&
      lineage.sources.some(
        (source) => identifying.has(nameOf(source)) || isNamedAsId(source.column),
      ));
}

function equatedColumns(condition: Expression): Column[] {
  return conjunctsOf(condition).flatMap((conjunct) => {
    if (conjunct.kind !== 'compare' || conjunct.operator !== '=') return [];
    const [left, right] = [columnsIn(conjunct.left), columnsIn(conjunct.right)];
    return left.length > 0 && right.length > 0 ? [...left, ...right] : [];
  });
}
