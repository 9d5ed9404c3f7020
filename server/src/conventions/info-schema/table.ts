import type { CheckContext } from '../check';

/** A table of the Information Schema, ours or dbt's. */
export interface Table {
  /** Each column's DuckDB type. */
  readonly columns: Readonly<Record<string, ColumnType>>;
  readonly rows: readonly Row[];
}

export type ColumnType = 'VARCHAR' | 'VARCHAR[]' | 'BOOLEAN' | 'BIGINT' | 'DOUBLE' | 'TIMESTAMPTZ';

export type Row = Readonly<Record<string, unknown>>;

export type TableMaker = (context: CheckContext) => Table;

export type Columns<Item> = Readonly<Record<string, Column<Item, unknown>>>;

interface Column<Item, Value> {
  readonly type: ColumnType;
  readonly of: (item: Item, context: CheckContext) => Value | undefined;
}

/** A table with a row for each item. */
export function table<Item>(
  itemsOf: (context: CheckContext) => readonly Item[],
  columns: Columns<NoInfer<Item>>,
): TableMaker {
  const entries = Object.entries(columns);
  return (context) => ({
    columns: Object.fromEntries(entries.map(([name, { type }]) => [name, type])),
    rows: itemsOf(context).map((item) =>
      Object.fromEntries(entries.map(([name, { of }]) => [name, of(item, context)])),
    ),
  });
}

export const text = columnOf<string>('VARCHAR');
export const list = columnOf<readonly string[]>('VARCHAR[]');
export const flag = columnOf<boolean>('BOOLEAN');
export const integer = columnOf<number>('BIGINT');

function columnOf<Value>(type: ColumnType) {
  return <Item>(of: Column<Item, Value>['of']): Column<Item, Value> => ({ type, of });
}
