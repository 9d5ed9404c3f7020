import type { Cell } from '../../../shared/src/witness';
import { closure } from '../facts/dependencies';
import type { ColumnFacts, Guard, RelationFacts, Value, ValueSet } from '../facts/facts';
import { assumingNonNull } from '../facts/keys';
import { unquoted } from '../facts/names';
import { verdictOf } from '../facts/nullability';
import type { NodeId } from '../project/node';
import type { SqlType } from './emit/program';

/** An input, with what is declared or derived of its rows. */
export interface Table {
  readonly label: string;
  readonly node: NodeId | undefined;
  readonly columns: readonly TableColumn[];
  readonly facts: RelationFacts;
}

export interface TableColumn {
  readonly name: string;
  readonly type: SqlType;
  readonly facts: ColumnFacts | undefined;
}

export type Data = ReadonlyMap<Table, readonly (readonly Cell[])[]>;

/** A reader takes in no more rows of one table than this at a glance. */
export const MAX_ROWS = 6;

/** A row's cells. One whose value is not settled yet is undefined. */
type Cells = readonly (Cell | undefined)[];

/** Whether the rows respect every key, dependency, not-null, value set and relationship. */
export function isAllowed(data: Data): boolean {
  return [...data].every(
    ([table, rows]) =>
      rows.every(
        (row, index) =>
          isAllowedRow(table, row) &&
          rows.slice(0, index).every((other) => isAllowedPair(table, row, other)),
      ) &&
      referencesOf(table, data.keys()).every(({ from, target, to }) =>
        rows.every(
          (row) => row[from] === null || data.get(target)?.some((it) => same(it[to], row[from])),
        ),
      ),
  );
}

/** The relationships that lead to another input. A table that is not read can hold any value. */
export function referencesOf(table: Table, tables: Iterable<Table>) {
  const all = [...tables];
  return table.columns.flatMap(({ facts }, from) => {
    const reference = facts?.references;
    const target = reference && all.find(({ node }) => node === reference.node);
    const to = target ? positionIn(target, unquoted(reference.column)) : -1;
    return target && to >= 0 ? [{ from, target, to }] : [];
  });
}

export function positionIn({ columns }: Table, name: string): number {
  const exact = columns.findIndex((column) => column.name === name);
  const lower = name.toLowerCase();
  return exact >= 0 ? exact : columns.findIndex((column) => column.name.toLowerCase() === lower);
}

/** The values on which two rows must agree, given the columns on which they do. */
export function agreedBy(
  table: Table,
  rows: readonly [Cells, Cells],
  agrees: (position: number) => boolean,
): ReadonlySet<Value> {
  const factsWhere = (test: (position: number) => boolean) =>
    table.columns.flatMap(({ facts }, position) => (facts && test(position) ? [facts] : []));
  const nonNull = assumingNonNull(factsWhere((at) => rows.every((row) => row[at] !== null)));
  for (const guard of table.facts.guards)
    if (rows.every((row) => mayApply(guard, table, row))) nonNull.add(guard.flag);
  const agreed = factsWhere(agrees).map(({ value }) => value);
  return closure(table.facts.dependencies, agreed, nonNull);
}

/** The positions that are NULL whenever this one is, such as the rest of a padded side. */
export function nullWith({ columns }: Table, position: number): number[] {
  const own = columns[position]?.facts;
  if (!own) return [];
  const { causes, otherwiseNever } = own.nullability;
  const flag = otherwiseNever && causes.length === 1 ? causes[0]?.flag : undefined;
  return columns.flatMap(({ facts }, at) =>
    facts?.nullability.implies.some((value) => value === own.value || value === flag) ? [at] : [],
  );
}

export function membersOf({ type, members }: ValueSet): Cell[] {
  if (type === 'string') return [...members];
  return members.map((member) => (type === 'number' ? Number(member) : member === 'true'));
}

/** Equal once the types are set aside: 1 and '1', or a day and its midnight. */
export function same(a: Cell | undefined, b: Cell | undefined): boolean {
  if (a === null || b === null || a === undefined || b === undefined) return a === b;
  return String(a).replace(/ 00:00:00$/, '') === String(b).replace(/ 00:00:00$/, '');
}

function isAllowedRow(table: Table, row: readonly Cell[]): boolean {
  const guards = table.facts.guards.filter((guard) => mayApply(guard, table, row));
  const shown = new Map<Value, Cell>();
  return table.columns.every(({ facts }, position) => {
    const cell = row[position] ?? null;
    if (!facts) return true;
    const { value, nullability, set } = facts;
    if (cell === null) {
      return (
        verdictOf(nullability) !== 'never' &&
        !guards.some(({ nonNull }) => nonNull.includes(value)) &&
        nullWith(table, position).every((at) => row[at] === null)
      );
    }
    if (!same(shown.get(value) ?? cell, cell)) return false;
    shown.set(value, cell);
    const guarded = guards.flatMap(({ sets }) => sets.filter((each) => each.value === value));
    return [set, ...guarded.map((each) => each.set)].every((each) => !each || holds(each, cell));
  });
}

function isAllowedPair(table: Table, a: readonly Cell[], b: readonly Cell[]): boolean {
  const agreed = agreedBy(table, [a, b], (at) => same(a[at], b[at]));
  return (
    !agreed.has(table.facts.row) &&
    table.columns.every(({ facts }, at) => !facts || !agreed.has(facts.value) || same(a[at], b[at]))
  );
}

/** A test's `where` that cannot be worked out is taken to hold, so that no test is broken. */
function mayApply({ needs }: Guard, table: Table, row: Cells): boolean {
  return needs.every(({ shape, values, among }) => {
    const position = table.columns.findIndex(({ facts }) => facts && facts.value === values[0]);
    const cell = row[position];
    if (shape === 'is null(column)') return position >= 0 && cell === null;
    if (!among || position < 0) return true;
    return cell !== undefined && cell !== null && holds(among.set, cell) !== among.negated;
  });
}

function holds(set: ValueSet, cell: Cell): boolean {
  return membersOf(set).some((member) => same(member, cell));
}
