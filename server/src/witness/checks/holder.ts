import { definitionOf } from '../../facts/definitions';
import type { Column } from '../../plan/expression';
import type { Plan, Relation } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { columnsIn, outputOf } from '../../plan/walk';

/** The name of the table, CTE or aliased subquery that a column is read from. */
export function holderOf(column: Column, plan: Plan): string | undefined {
  const isNamed = (relation: Relation) =>
    relation.kind === 'scan' ||
    relation.kind === 'cte' ||
    (relation.kind === 'project' && relation.alias !== undefined);
  const holder = plan.relations.find((it) => isNamed(it) && outputOf(it).includes(column));
  if (holder) return nameOf(holder);
  const definition = definitionOf(column, plan);
  if (!definition || definition.kind === 'call') return undefined;
  const [source, other] =
    definition.kind === 'copy' ? [definition.source] : columnsIn(definition.expression);
  return source && !other ? holderOf(source, plan) : undefined;
}
