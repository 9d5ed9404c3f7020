// The worker thread's entry. It is bundled apart, beside the WebAssembly.
import path from 'node:path';
import { parentPort } from 'node:worker_threads';
import { createDuckDB, DEFAULT_RUNTIME, VoidLogger } from '@duckdb/duckdb-wasm/blocking';
import type { DuckDBConnection } from '@duckdb/duckdb-wasm/blocking';
import { cellsOf } from './cells';
import type { Reply } from './replies';

const SETTINGS = `
  set autoinstall_known_extensions = false;
  set autoload_known_extensions = false;
  set allow_community_extensions = false;
  set memory_limit = '256MB';
  set temp_directory = '';
  set enable_external_access = false;
  set lock_configuration = true`;

/** No handful of rows gives more, short of a series or a runaway join. */
const MAX_ROWS = 100_000;

/** DuckDB's own limit misses what a single value takes, such as a huge list. */
const MAX_MEMORY_BYTES = 512 * 2 ** 20;

limitMemory();
void connect().then((connection) => {
  parentPort?.on('message', (sql: string) => parentPort?.postMessage(answer(connection, sql)));
  parentPort?.postMessage(answer(connection, 'select 1'));
});

/** The module makes its own memory, and asks through this method whenever it wants more. */
function limitMemory(): void {
  const { prototype } = WebAssembly.Memory;
  const grow = Reflect.get(prototype, 'grow');
  prototype.grow = function (this: WebAssembly.Memory, pages: number) {
    if (this.buffer.byteLength + pages * 2 ** 16 > MAX_MEMORY_BYTES)
      throw new RangeError('Out of memory');
    return grow.call(this, pages);
  };
}

async function connect(): Promise<DuckDBConnection> {
  const build = { mainModule: path.join(__dirname, 'duckdb-eh.wasm'), mainWorker: '' };
  // Unlike the runtime for Node, the default one has no way to a file.
  const database = await createDuckDB({ mvp: build, eh: build }, new VoidLogger(), DEFAULT_RUNTIME);
  await database.instantiate(() => undefined);
  database.open({ query: { castDecimalToDouble: true, castBigIntToDouble: false } });
  const connection = database.connect();
  connection.query(SETTINGS);
  return connection;
}

/** Of several statements, DuckDB answers with the first that has rows. So the last is run apart. */
function lastResult(connection: DuckDBConnection, sql: string) {
  if (!sql.includes(';')) return connection.query(sql);
  const bytes = Buffer.from(sql);
  const { offsets } = connection.useUnsafe((database) => database.tokenize(sql));
  const isEnd = (offset: number | undefined) => bytes[offset ?? -1] === ';'.charCodeAt(0);
  const start = offsets.findLast((offset, index) => !isEnd(offset) && isEnd(offsets[index - 1]));
  if (start !== undefined) connection.query(bytes.toString('utf8', 0, start));
  return connection.query(bytes.toString('utf8', start));
}

function answer(connection: DuckDBConnection, sql: string): Reply {
  try {
    const table = lastResult(connection, sql);
    if (table.numRows > MAX_ROWS)
      return { kind: 'error', message: `The query gave over ${MAX_ROWS} rows.`, fatal: false };
    const { fields } = table.schema;
    const columns = fields.map((_, index) => cellsOf(table.getChildAt(index)));
    const rows = Array.from({ length: table.numRows }, (_, row) =>
      columns.map((cells) => cells[row] ?? null),
    );
    return { kind: 'rows', rows: { columns: fields.map(({ name }) => name), rows } };
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    // DuckDB's own errors arrive as a plain Error. Any other kind unwound its stack halfway.
    const isOrderly = error instanceof Error && error.name === 'Error';
    return { kind: 'error', message, fatal: !isOrderly || /^(FATAL|INTERNAL) Error/.test(message) };
  }
}
