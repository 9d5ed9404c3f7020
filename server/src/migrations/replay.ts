import type { Place } from '../text/span';
import { narrows, type ColumnType } from './column-type';
import { isDefaultSchema, tableText } from './operation';
import type { Migration, Operation, TableChange, TableName } from './operation';

/** What a history of migrations leaves under one table's name. Columns are keyed in lower case. */
export interface TableState {
  readonly table: TableName;
  /** Set if nothing has this name any more. */
  readonly gone: Loss | undefined;
  readonly losses: ReadonlyMap<string, Loss>;
  /** Every column that the history mentions. */
  readonly seen: ReadonlySet<string>;
  /** It never had any other. */
  readonly complete: boolean;
}

export type Loss = { readonly at: Place } & (
  | { readonly kind: 'dropped' }
  | { readonly kind: 'renamed'; readonly to: string }
  | { readonly kind: 'narrowed'; readonly from: ColumnType; readonly to: ColumnType }
);

/** Runs migrations in order, so that what was put back is not lost. */
export function replay(
  history: readonly { readonly file: string; readonly migration: Migration }[],
): TableState[] {
  const tables = new Map<string, Table>();
  for (const { file, migration } of history) {
    for (const operation of migration.operations) {
      if (operation.kind === 'unknown') doubt(tables, operation);
      else apply(tables, operation, { file, ...operation.span });
    }
  }
  return [...tables.values()];
}

interface Table {
  table: TableName;
  gone: Loss | undefined;
  complete: boolean;
  readonly columns: Map<string, ColumnType | undefined>;
  readonly losses: Map<string, Loss>;
  readonly seen: Set<string>;
}

function blank(table: TableName): Table {
  const parts = { columns: new Map(), losses: new Map(), seen: new Set<string>() };
  return { table, gone: undefined, complete: false, ...parts };
}

/** An unqualified name means the default schema's table, or else the only table of that name. */
function keyOf(tables: ReadonlyMap<string, Table>, { schema, name }: TableName): string {
  const bare = name.toLowerCase();
  if (!isDefaultSchema(schema)) return tableText({ schema, name }).toLowerCase();
  if (schema !== undefined || tables.has(bare)) return bare;
  const [only, ...others] = [...tables.keys()].filter((key) => key.endsWith(`.${bare}`));
  return only !== undefined && others.length === 0 ? only : bare;
}

function apply(tables: Map<string, Table>, change: TableChange, at: Place): void {
  const key = keyOf(tables, change.table);
  const table = tables.get(key) ?? blank(change.table);
  tables.set(key, table);
  switch (change.kind) {
    case 'create_table':
      tables.set(key, succeed(table, { ...blank(change.table), complete: change.complete }));
      return;
    case 'drop_table':
      table.gone ??= { kind: 'dropped', at };
      return;
    case 'rename_table': {
      const to = { schema: change.to.schema ?? table.table.schema, name: change.to.name };
      const target = keyOf(tables, to);
      if (target === key) return;
      const gone: Loss = { kind: 'renamed', to: tableText(change.to), at };
      tables.set(key, { ...structuredClone(table), gone });
      tables.set(target, succeed(tables.get(target), { ...table, table: to, gone: undefined }));
      return;
    }
    default:
      // A table that can be altered exists, whatever brought it back.
      if (table.gone) tables.set(key, blank(change.table));
      alter(tables.get(key) ?? table, change, at);
  }
}

/** A table that takes another's name, as when SQLite rebuilds one, lacks what it does not have. */
function succeed(earlier: Table | undefined, later: Table): Table {
  if (!earlier || !later.complete) return later;
  // `CREATE TABLE IF NOT EXISTS` over a table that does.
  if (!earlier.gone) return earlier.seen.size > 0 && later.seen.size === 0 ? earlier : later;
  const { at } = earlier.gone;
  for (const column of earlier.seen) {
    later.seen.add(column);
    const [from, to] = [earlier.columns.get(column), later.columns.get(column)];
    if (later.columns.has(column)) {
      if (from && to && narrows(from, to))
        later.losses.set(column, { kind: 'narrowed', from, to, at });
    } else if (!later.losses.has(column)) {
      const loss = earlier.losses.get(column);
      later.losses.set(column, loss && loss.kind !== 'narrowed' ? loss : { kind: 'dropped', at });
    }
  }
  return later;
}

function alter(
  { columns, losses, seen }: Table,
  change: Extract<TableChange, { column: string }>,
  at: Place,
): void {
  const column = change.column.toLowerCase();
  const loss = losses.get(column);
  seen.add(column);
  switch (change.kind) {
    case 'add_column':
      if (columns.has(column)) return;
      columns.set(column, change.type);
      losses.delete(column);
      return;
    case 'drop_column':
      columns.delete(column);
      if (!loss || loss.kind === 'narrowed') losses.set(column, { kind: 'dropped', at });
      return;
    case 'rename_column': {
      const to = change.to.toLowerCase();
      if (to === column) return;
      seen.add(to);
      columns.set(to, columns.get(column)).delete(column);
      losses.delete(to);
      for (const [name, each] of losses) {
        if (each.kind === 'renamed' && each.to.toLowerCase() === column)
          losses.set(name, { ...each, to: change.to });
      }
      losses.set(column, { kind: 'renamed', to: change.to, at });
      return;
    }
    case 'retype_column': {
      const before = columns.get(column) ?? change.was;
      const [from, to] = [loss?.kind === 'narrowed' ? loss.from : before, change.type];
      columns.set(column, to);
      losses.delete(column);
      if (!from || !to || !narrows(from, to)) return;
      const cause = loss?.kind === 'narrowed' && !narrows(before, to) ? loss.at : at;
      losses.set(column, { kind: 'narrowed', from, to, at: cause });
    }
  }
}

function doubt(
  tables: Map<string, Table>,
  { words, table: target }: Extract<Operation, { kind: 'unknown' }>,
): void {
  const targetKey = target && keyOf(tables, target);
  for (const [key, table] of tables) {
    if (key !== targetKey && !words.has(table.table.name.toLowerCase())) continue;
    table.complete = false;
    if (key === targetKey || table.gone) tables.set(key, blank(table.table));
    for (const word of words) {
      table.losses.delete(word);
      table.columns.delete(word);
    }
  }
}
