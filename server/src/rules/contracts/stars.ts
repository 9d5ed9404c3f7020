import type { Column } from '../../plan/expression';
import type { Project, Relation, Scan } from '../../plan/plan';
import { columnsIn, inputsOf, outputOf } from '../../plan/walk';

/** What decides which columns a relation has. */
export interface Shape {
  /** The tables whose columns reach it through stars alone. */
  readonly scans: readonly Scan[];
  /** The selects that hold those stars, outermost first. */
  readonly selects: readonly Project[];
  /** False if the engine names some of its columns: a pivot's, an unnest's, a bare expression's. */
  readonly exact: boolean;
}

export function shapeOf(relation: Relation): Shape {
  const [scans, selects] = [[] as Scan[], [] as Project[]];
  let exact = true;
  const reached = new Set([relation]);
  for (const each of reached) {
    let next: readonly Relation[] = [];
    if (each.kind === 'scan') scans.push(each);
    else if (each.kind === 'cte') next = [each.cte.body];
    else if (each.kind === 'set') next = each.byName ? each.arms : each.arms.slice(0, 1);
    else if (each.kind === 'project') {
      next = starredBy(each);
      if (next.length > 0) selects.push(each);
      exact &&= each.items.every(({ column, written }) => column.name || written === 'helper');
    } else if (PASSING.includes(each.kind)) next = inputsOf(each);
    else exact = false;
    for (const input of next) reached.add(input);
  }
  return { scans, selects, exact };
}

const PASSING: readonly Relation['kind'][] = ['filter', 'join', 'window', 'distinct', 'sort'];

/** The tables of a select's FROM that its stars list. */
function starredBy({ items, passesOn, input }: Project): Relation[] {
  const starred = new Set<Column>(
    items.flatMap(({ written, expression }) => (written === 'star' ? columnsIn(expression) : [])),
  );
  const tables = [...passesOn];
  const pending = starred.size > 0 ? [input] : [];
  for (const each of pending) {
    if (each.kind === 'aggregate') {
      for (const { column, expression } of each.keys)
        if (starred.has(column)) for (const source of columnsIn(expression)) starred.add(source);
      pending.push(each.input);
    } else if (PASSING.includes(each.kind)) pending.push(...inputsOf(each));
    else if (outputOf(each).some((column) => starred.has(column))) tables.push(each);
  }
  return tables;
}
