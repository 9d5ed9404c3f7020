import type { Column } from '../../server/src/plan/expression';
import type { Expression, Plan, Relation } from '../../server/src/plan/plan';
import { expressionsOf, inputsOf, operandsOf, outputOf } from '../../server/src/plan/walk';

/** The ways in which a plan breaks its contract: above all, reading a column that is not there. */
export function faultsOf(plan: Plan): string[] {
  const faults: string[] = [];
  const outputs = new Map<Relation, Set<Column>>();
  const columnsOf = (relation: Relation): Set<Column> => {
    const columns = outputs.get(relation) ?? new Set(outputOf(relation));
    outputs.set(relation, columns);
    return columns;
  };
  const need = (column: Column, among: readonly Relation[], where: string) => {
    if (!among.some((relation) => columnsOf(relation).has(column))) {
      faults.push(`${where} reads ${column.name}#${column.id}, which its input lacks`);
    }
  };

  const checked = new Set<Relation>();
  const check = (relation: Relation, outer: readonly Relation[]): void => {
    if (checked.has(relation)) return;
    checked.add(relation);
    const inputs = inputsOf(relation);
    const visible = [...inputs, ...outer, ...(relation.kind === 'window' ? [relation] : [])];
    const seen = new Set<Expression>();
    const visit = (expression: Expression): void => {
      if (seen.has(expression)) return;
      seen.add(expression);
      if (expression.kind === 'column') need(expression.column, visible, relation.kind);
      if (expression.kind === 'subquery') check(expression.query, visible);
      operandsOf(expression).forEach(visit);
    };
    expressionsOf(relation).forEach(visit);
    if (relation.kind === 'cte') {
      check(relation.cte.body, outer);
      for (const { source } of relation.items) need(source, [relation.cte.body], 'cte');
    } else if (relation.kind === 'set') {
      for (const { sources } of relation.items) {
        if (sources.length !== inputs.length) faults.push('a set item lacks a source');
        sources.forEach((source, arm) => {
          if (typeof source !== 'string') need(source, inputs.slice(arm, arm + 1), 'set');
        });
      }
    }
    for (const input of inputs) {
      const lateral = relation.kind === 'join' && relation.lateral && input === relation.right;
      check(input, lateral ? [relation.left, ...outer] : outer);
    }
  };
  check(plan.root, []);

  for (const mention of plan.mentions) {
    if (mention.kind === 'column') need(mention.column, [mention.relation], 'a mention');
  }
  if (plan.relations.some(({ id }, index) => id !== index))
    faults.push('a relation has a wrong id');
  if (plan.columns.some(({ id }, index) => id !== index)) faults.push('a column has a wrong id');
  return faults;
}
