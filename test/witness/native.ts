import { DuckDBInstance, type DuckDBValue } from '@duckdb/node-api';
import type { Database } from '../../server/src/witness/database';
import type { Cell } from '../../shared/src/witness';

/** A `Database` on native DuckDB, which starts much sooner than the WebAssembly one. */
export async function nativeDatabase(): Promise<Database> {
  const instance = await DuckDBInstance.create(':memory:', {
    threads: '1',
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    enable_external_access: 'false',
  });
  const connection = await instance.connect();
  return {
    async run(sql) {
      const reader = await connection.runAndReadAll(sql);
      return {
        columns: reader.columnNames(),
        rows: reader.getRows().map((row) => row.map(cellOf)),
      };
    },
    close() {
      connection.closeSync();
      instance.closeSync();
      return Promise.resolve();
    },
  };
}

function cellOf(value: DuckDBValue): Cell {
  if (typeof value === 'bigint')
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value === null || typeof value !== 'object') return value;
  return 'toDouble' in value ? value.toDouble() : value.toString();
}
