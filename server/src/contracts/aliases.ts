import type { Column } from '../plan/expression';
import type { Join, Relation } from '../plan/plan';
import { columnsIn, conjunctsOf, outputOf } from '../plan/walk';
import { termsIn } from './term';
import { reachedFrom, type Terms } from './terms';

/**
 * Where a table is joined in twice, says which use of it each column belongs to. An alias is only
 * spelling, so a use is known by what it is joined on.
 */
export function usesOf(relations: readonly Relation[], terms: Terms): Map<Column, string> {
  const joins = relations.filter((relation) => relation.kind === 'join');
  const nested = new Set(joins.flatMap(({ left, right }) => [left, right]));
  const uses = new Map<Column, string>();
  for (const top of joins.filter((join) => !nested.has(join))) {
    const members = membersOf(top);
    const leaves = members.filter(({ kind }) => kind !== 'join');
    const tables = leaves.map(tablesOf);
    const repeated = leaves.filter((_, at) =>
      tables.some((it, i) => i !== at && it === tables[at]),
    );
    const among = members.filter((member) => member.kind === 'join');
    for (const leaf of repeated) {
      const use = linksOf(leaf, among, terms);
      for (const column of use === '' ? [] : outputOf(leaf)) uses.set(column, use);
    }
  }
  return uses;
}

function membersOf(relation: Relation): Relation[] {
  if (relation.kind !== 'join') return [relation];
  return [relation, ...membersOf(relation.left), ...membersOf(relation.right)];
}

/** The tables that a relation reads: a node's id, or a hard-coded name. */
export function tablesIn(relation: Relation): string[] {
  const tables = reachedFrom(relation).flatMap((each) =>
    each.kind === 'scan' ? [each.node ?? each.name.toLowerCase()] : [],
  );
  return [...new Set(tables)].sort();
}

const tablesOf = (relation: Relation) => tablesIn(relation).join();

function linksOf(leaf: Relation, joins: readonly Join[], terms: Terms): string {
  const own = new Set(outputOf(leaf));
  const names = (columns: readonly Column[]) =>
    columns
      .flatMap((column) => termsIn(terms.column(column)))
      .flatMap(({ op, table }) => (table === undefined ? [] : [op]))
      .join();
  return joins
    .flatMap(({ condition }) => (condition ? conjunctsOf(condition) : []))
    .map(columnsIn)
    .map((all) => [all.filter((it) => own.has(it)), all.filter((it) => !own.has(it))])
    .filter((sides) => sides.every((columns) => columns.length > 0))
    .map((sides) => sides.map(names).join(' to '))
    .sort()
    .join('; ');
}
