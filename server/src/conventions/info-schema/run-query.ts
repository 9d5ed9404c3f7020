import { messageOf } from '../../../../shared/src/message-of';
import { listed } from '../../facts/evidence';
import { DIALECTS } from '../../sql/dialects';
import { tokenize } from '../../sql/tokenize';
import { quoteName, quoteText } from '../../witness/emit/literals';
import { Engine } from '../../witness/engine/engine';
import type { CheckContext, Undecided } from '../check';
import { lineageOf } from './lineage';
import { OWN_TABLES } from './own-tables';
import { unknown } from './shape';
import { storedSchema, storedTable } from './stored';
import type { ColumnType, Table } from './table';

export type Answer =
  | Undecided
  | {
      readonly count: number;
      readonly columns: readonly string[];
      /** The first few. */
      readonly rows: readonly (readonly (string | null)[])[];
    };

/** Runs a user's SELECT over our tables, and over dbt's where it needs what only they have. */
export async function runQuery(sql: string, context: CheckContext): Promise<Answer> {
  const words = new Set(tokenize(sql, DIALECTS.duckdb).map(({ text }) => text.toLowerCase()));
  const isNamed = (table: string) => words.has(table.slice(table.indexOf('.') + 1));
  const stored = storedSchema(context);
  const files = new Map(stored?.status === 'read' ? stored.files : []);
  const named = [...new Set([...OWN_TABLES.keys(), ...files.keys()])].filter(isNamed);
  const attempt = async (preferred: 'ours' | 'stored') => {
    const tables = new Map<string, Table>();
    for (const name of named) {
      const [own, file] = [OWN_TABLES.get(name), files.get(name)];
      if (file !== undefined && (!own || preferred === 'stored'))
        tables.set(name, await storedTable(file, context));
      else if (own) tables.set(name, own(context));
    }
    return inTurn(() => answerOver(tables, sql));
  };
  try {
    const answer = await attempt('ours').catch((error: unknown) => {
      const lacksColumn = messageOf(error).startsWith('Binder Error');
      if (lacksColumn && named.some((name) => files.has(name))) return attempt('stored');
      throw error;
    });
    const gaps = answer.count === 0 && isNamed('column_lineage') ? untraced(context) : [];
    return gaps.length === 0
      ? answer
      : unknown(`it gives no rows, but the lineage of ${listed(gaps)} is incomplete`, context);
  } catch (error) {
    return unknown(reasonFor(messageOf(error)), context);
  }
}

const ROWS_SHOWN = 10;
/** So that no one statement nears DuckDB's limits of time and memory. */
const ROWS_A_STATEMENT = 1000;
/** Long enough for the next query of a run, so that DuckDB starts once. */
const IDLE_MS = 10_000;

let engine: Engine | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Queries share one DuckDB, so each waits until the last is done with its tables. */
function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = queue.then(work);
  queue = result.catch(() => undefined);
  return result;
}

async function answerOver(tables: ReadonlyMap<string, Table>, sql: string) {
  const database = (engine ??= new Engine({ idleMs: IDLE_MS }));
  const left = await database.run('select distinct schema_name from duckdb_tables()');
  for (const [schema] of left.rows)
    await database.run(`drop schema ${quoteName(String(schema))} cascade`);
  for (const [name, table] of tables)
    for (const statement of statementsFor(name, table)) await database.run(statement);
  // `query` takes nothing but one SELECT.
  const { columns, rows } = await database.run(
    `select count(*) over (), cast(columns(*) as varchar) from query(${quoteText(sql)}) limit ${ROWS_SHOWN}`,
  );
  return {
    count: Number(rows[0]?.[0] ?? 0),
    columns: columns.slice(1),
    rows: rows.map((row) => row.slice(1).map((cell) => (cell === null ? null : String(cell)))),
  };
}

function* statementsFor(name: string, { columns, rows }: Table): Generator<string> {
  const [schema = '', table = ''] = name.split('.').map(quoteName);
  const typed = Object.entries(columns);
  const definitions = typed.map(([column, type]) => `${quoteName(column)} ${type}`);
  yield `create schema if not exists ${schema}`;
  yield `create table ${schema}.${table} (${definitions.join(', ')})`;
  for (let start = 0; start < rows.length; start += ROWS_A_STATEMENT) {
    const values = rows
      .slice(start, start + ROWS_A_STATEMENT)
      .map((row) => `(${typed.map(([column, type]) => literal(row[column], type)).join()})`);
    yield `insert into ${schema}.${table} values ${values.join()}`;
  }
}

function literal(value: unknown, type: ColumnType): string {
  if (value === undefined || value === null) return 'NULL';
  if (type === 'VARCHAR[]' && Array.isArray(value))
    return `[${value.map((each) => literal(each, 'VARCHAR')).join()}]`;
  if (value instanceof Date) return quoteText(value.toISOString());
  if (typeof value === 'string') return quoteText(value);
  if (typeof value === 'bigint' || typeof value === 'number') return quoteText(String(value));
  return quoteText(
    JSON.stringify(value, (_, inner: unknown) =>
      typeof inner === 'bigint' ? Number(inner) : inner,
    ),
  );
}

/** The checked package's models whose lineage has gaps. */
function untraced(context: CheckContext): string[] {
  return context.resources.ids('model').flatMap((id) => {
    const model = context.resources.get(id);
    if (model?.packageName !== context.packageName || model.language === 'python') return [];
    const { gap, columns } = lineageOf(id, context);
    const hasGap =
      gap !== undefined || [...columns.values()].some((each) => each.gap !== undefined);
    return hasGap ? model.label : [];
  });
}

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [
    /Table with name .* does not exist|column .*not found|not have a column/i,
    "Some tables and columns are only in dbt 2.0's files, which `--generate-info-schema` writes",
  ],
  [
    /json extension/,
    'This DuckDB has no extensions, so match JSON with `like` or `regexp_matches`',
  ],
];

function reasonFor(message: string): string {
  const [first = ''] = message.split('\n');
  const advice = ADVICE.find(([cause]) => cause.test(first))?.[1];
  return `the query failed: ${first.replace(/[.!]$/, '')}${advice ? `. ${advice}` : ''}`;
}
