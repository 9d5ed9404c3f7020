import type * as syntax from '../../sql/syntax';
import type { Column } from '../expression';
import type { SetOperation } from '../plan';
import { type Bound, Listing, type Reach, type Supplier } from './listing';
import { keyOf, type Spelling, spellingOf } from './names';
import type { Environment } from './scope';

type Sources = SetOperation['items'][number]['sources'];
type AddColumn = (name: Spelling, sources: Sources) => Column;

/** Lines up the columns of a set operation's arms. */
export function combineArms(
  operation: syntax.SetOperation,
  arms: readonly Bound[],
  { builder, dialect }: Environment,
): Bound {
  const { span, operator, all, byName } = operation;
  const items: SetOperation['items'][number][] = [];
  const add: AddColumn = (name, sources) => {
    const first = sources.find((source) => typeof source !== 'string');
    const column = builder.column(name, first?.span ?? span);
    items.push({ column, sources });
    return column;
  };
  const listings = arms.map((arm) => arm.listing);
  const supplier = byName
    ? alignByName(listings, operation.keeps, add)
    : alignByPosition(listings, add);
  const columns = items.map((item) => item.column);
  const fields = { span, operator, all, byName, items, open: supplier !== undefined };
  const relation = builder.add({ kind: 'set', ...fields, arms: arms.map((arm) => arm.relation) });
  return { relation, listing: new Listing(dialect, columns, supplier) };
}

/**
 * The first arm names the columns. Where an arm is open, a position is certain only before its
 * first star and after its last, or if both arms pass on the same table in the same place.
 */
function alignByPosition(arms: readonly Listing[], add: AddColumn): Supplier | undefined {
  const [first, ...others] = arms;
  if (!first) return undefined;
  const { head, tail, layout } = first;
  const fromStart = new Map(head.map((column, index) => [column, index]));
  const fromEnd = new Map(first.open ? tail.map((column, i) => [column, i - tail.length]) : []);
  const sourceIn = (arm: Listing, column: Column): Sources[number] => {
    const start = fromStart.get(column);
    if (start !== undefined) {
      const end = first.open ? undefined : arm.tail.at(start - head.length);
      return arm.head[start] ?? (arm.open ? end : undefined) ?? 'unknown';
    }
    const end = fromEnd.get(column);
    if (end !== undefined) return arm.tail.at(end) ?? 'unknown';
    const alike = layout !== undefined && arm.layout === layout && arm.head.length === head.length;
    return (alike ? arm.demand(column) : undefined) ?? 'unknown';
  };
  const copies = new Map<Column, Column>();
  const copy = (column: Column): Column => {
    const made = add(column, [column, ...others.map((arm) => sourceIn(arm, column))]);
    copies.set(column, made);
    return made;
  };
  for (const column of first.columns) copy(column);
  if (!first.open) return undefined;
  const copied = (columns: readonly Column[]) => columns.flatMap((each) => copies.get(each) ?? []);
  return {
    reach: (name) => first.reach(name),
    supply(name) {
      const column = first.demand(name);
      return column && copy(column);
    },
    head: copied(head),
    tail: copied(tail),
    layout,
  };
}

function alignByName(
  arms: readonly Listing[],
  keeps: syntax.SetOperation['keeps'],
  add: AddColumn,
): Supplier | undefined {
  const sourcesOf = (name: Spelling): Sources =>
    arms.map((arm) => arm.find(name) ?? (arm.reach(name) === 'none' ? 'padded' : 'unknown'));
  if (typeof keeps === 'object') {
    for (const name of keeps.map(spellingOf)) add(name, sourcesOf(name));
    return undefined;
  }
  const naming = keeps ? arms.slice(0, 1) : arms;
  const inAll = (name: Spelling) => arms.every((arm) => arm.reach(name) !== 'none');
  const seen = new Set<string>();
  for (const column of naming.flatMap((arm) => arm.columns)) {
    if (seen.has(keyOf(column)) || (keeps === 'common' && !inAll(column))) continue;
    seen.add(keyOf(column));
    add(column, sourcesOf(column));
  }
  if (!naming.some((arm) => arm.open)) return undefined;

  const suppliers = (name: Spelling) => naming.filter((arm) => arm.reach(name) !== 'none');
  return {
    reach(name): Reach {
      if (keeps === 'common' && !inAll(name)) return 'none';
      const [first, second] = suppliers(name);
      return second ? 'unclear' : (first?.reach(name) ?? 'none');
    },
    supply(name) {
      const possible = keeps === 'common' ? arms : suppliers(name);
      // With several open arms, any one of them may be the only one that has the column.
      if (possible.length === 1 || keeps === 'common') for (const arm of possible) arm.demand(name);
      return add(name, sourcesOf(name));
    },
  };
}
