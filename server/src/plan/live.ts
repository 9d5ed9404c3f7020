import type { Plan, Relation } from './plan';
import { expressionsOf, inputsOf, partsOf } from './walk';

/** The operators that the result depends on, in the plan's order: an unused CTE's are not. */
export function liveRelations(plan: Plan): Relation[] {
  const live = new Set([plan.root]);
  for (const relation of live) for (const source of sourcesOf(relation)) live.add(source);
  return plan.relations.filter((relation) => live.has(relation));
}

/** Every relation that an operator reads: its inputs, its CTE's body, its subqueries. */
export function sourcesOf(relation: Relation): readonly Relation[] {
  if (relation.kind === 'cte') return [relation.cte.body];
  const sources = [...inputsOf(relation)];
  for (const expression of expressionsOf(relation)) {
    if (expression.kind === 'column' || expression.kind === 'literal') continue;
    for (const part of partsOf(expression)) if (part.kind === 'subquery') sources.push(part.query);
  }
  return sources;
}
