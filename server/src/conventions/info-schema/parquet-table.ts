import { parquetReadObjects, parquetSchema, type SchemaTree } from 'hyparquet';
import { messageOf } from '../../../../shared/src/message-of';
import { CodecError, openParquet } from '../../warehouse/parquet-file';
import type { ColumnType, Table } from './table';

/** All of a file's columns, or those of `wanted` that it has. */
export async function readTable(path: string, wanted?: readonly string[]): Promise<Table> {
  const opened = await openParquet(path);
  const fields = parquetSchema(opened.metadata).children.filter(
    ({ element }) => wanted?.includes(element.name) ?? true,
  );
  const columns = Object.fromEntries(fields.map((field) => [field.element.name, typeOf(field)]));
  return { columns, rows: await parquetReadObjects({ ...opened, columns: Object.keys(columns) }) };
}

/** Follows the file's name. How dbt compresses its files is not the user's to choose. */
export function faultOf(error: unknown): string {
  if (!(error instanceof CodecError)) return `cannot be read as Parquet: ${messageOf(error)}`;
  return `is compressed with ${error.codec}, which cannot be read here`;
}

function typeOf({ element }: SchemaTree): ColumnType {
  const meaning = element.logical_type?.type ?? element.converted_type ?? '';
  if (meaning === 'LIST') return 'VARCHAR[]';
  if (meaning.startsWith('TIMESTAMP') || meaning === 'DATE') return 'TIMESTAMPTZ';
  if (meaning === 'DECIMAL' || element.type === 'DOUBLE' || element.type === 'FLOAT')
    return 'DOUBLE';
  if (element.type === 'INT32' || element.type === 'INT64') return 'BIGINT';
  return element.type === 'BOOLEAN' ? 'BOOLEAN' : 'VARCHAR';
}
