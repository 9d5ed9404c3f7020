import type { Column } from '../plan/expression';
import type { Expression, Relation } from '../plan/plan';
import { columnsIn, conjunctsOf, outputOf, withoutAlias } from '../plan/walk';
import { conjunctsIn, requiredBy } from './conditions';
import type { Terms } from './terms';

/** What later filters ask of a relation's columns. It decides what an outer join amounts to. */
export interface Demands {
  /** They must not be NULL. */
  readonly present: ReadonlySet<Column>;
  /** They must be NULL, by these tests. */
  readonly absent: ReadonlyMap<Column, Expression>;
}

export const NO_DEMANDS: Demands = { present: new Set(), absent: new Map() };

export function withCondition(demands: Demands, condition: Expression, terms: Terms): Demands {
  const [present, absent] = [new Set(demands.present), new Map(demands.absent)];
  for (const written of conjunctsOf(condition)) {
    const conjuncts = conjunctsIn(terms.of(written));
    const required = conjuncts.flatMap(requiredBy);
    const [only, another] = conjuncts;
    for (const column of columnsIn(written)) {
      const value = terms.column(column);
      if (required.includes(value)) present.add(column);
      if (!another && only?.op === 'is null' && only.parts[0] === value)
        absent.set(column, written);
    }
  }
  return { present, absent };
}

/** Those that are about a relation's own output. */
export function demandsOn(relation: Relation, demands: Demands): Demands {
  if (demands.present.size + demands.absent.size === 0) return demands;
  return moved(
    demands,
    outputOf(relation).map((column) => [column, column]),
  );
}

/** The same demands, on the columns that a relation passes on unchanged. */
export function demandsBelow(relation: Relation, demands: Demands): Demands {
  switch (relation.kind) {
    case 'cte':
      return moved(
        demands,
        relation.items.map(({ column, source }) => [column, source]),
      );
    case 'project':
    case 'aggregate': {
      const items = relation.kind === 'project' ? relation.items : relation.keys;
      const copies = items.flatMap(({ column, expression }): [Column, Column][] => {
        const source = withoutAlias(expression);
        return source.kind === 'column' ? [[column, source.column]] : [];
      });
      return moved(demands, copies);
    }
    case 'set': {
      const copies = relation.items.flatMap(({ column, sources }) =>
        sources.flatMap((source): [Column, Column][] =>
          typeof source === 'string' ? [] : [[column, source]],
        ),
      );
      return moved(demands, copies);
    }
    default:
      return demands;
  }
}

export function demandsText({ present, absent }: Demands): string {
  return [present, absent.keys()]
    .map((columns) => [...columns].map(({ id }) => id).join())
    .join('|');
}

function moved(
  { present, absent }: Demands,
  copies: readonly (readonly [Column, Column])[],
): Demands {
  const result = { present: new Set<Column>(), absent: new Map<Column, Expression>() };
  for (const [column, source] of copies) {
    const test = absent.get(column);
    if (present.has(column)) result.present.add(source);
    if (test) result.absent.set(source, test);
  }
  return result;
}
