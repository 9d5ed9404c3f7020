import type { Dialect } from '../../sql/dialects';
import { WarehouseError } from '../error';
import { identifier, joined, sql, verbatim, type Sql } from '../sql';
import { SCRIPT_DIALECTS, type ColumnType, type ScriptDialect } from './engines';

/** Where results are recorded, and in which dialect. */
export interface Meta {
  readonly schema: Sql;
  readonly dialect: Dialect;
  readonly engine: ScriptDialect;
}

export const DEFAULT_SCHEMA = 'grainline_meta';

const OWNER = { model_id: 'text', model: 'text', relation_name: 'text' } as const;

/** Users query these, and tables that exist are never altered: a column cannot be added or renamed. */
export const TABLES = {
  test_results: {
    checked_at: 'time',
    ...OWNER,
    test_name: 'text',
    kind: 'text',
    origin: 'text',
    severity: 'text',
    status: 'text',
    failing_rows: 'count',
    row_count: 'count',
  },
  table_stats: { checked_at: 'time', ...OWNER, row_count: 'count', size_bytes: 'count' },
  load_stats: {
    loaded_at: 'time',
    ...OWNER,
    recorded_by: 'text',
    row_count: 'count',
    rows_added: 'count',
    invocation_id: 'text',
    status: 'text',
    rows_affected: 'count',
    seconds: 'number',
  },
} as const satisfies Record<string, Record<string, ColumnType>>;

export type Table = keyof typeof TABLES;

/** `schema` is a name, or a database's and a name with a dot between. */
export function metaOf(dialect: Dialect, schema = DEFAULT_SCHEMA): Meta {
  if (!/^(?:[\w-]+\.)?[\w-]+$/.test(schema))
    throw new WarehouseError(`--schema: "${schema}" is not SCHEMA or DATABASE.SCHEMA.`);
  const parts = schema.split('.').map((part) => identifier(part));
  return {
    schema: schema === DEFAULT_SCHEMA ? verbatim(schema) : joined(parts, '.'),
    dialect,
    engine: SCRIPT_DIALECTS[dialect.name],
  };
}

export function tableIn({ schema }: Meta, table: Table): Sql {
  return sql`${schema}.${verbatim(table)}`;
}

export function creations(meta: Meta): Sql[] {
  const tables = Object.entries(TABLES).map(([table, columns]) => {
    const list = Object.entries<ColumnType>(columns).map(
      ([name, type]) => `${name} ${meta.engine.types[type]}`,
    );
    return sql`create table if not exists ${meta.schema}.${verbatim(table)} (\n  ${verbatim(list.join(',\n  '))}\n)`;
  });
  return [sql`create schema if not exists ${meta.schema}`, ...tables];
}

/** `insert ... select`, up to its FROM. Columns without a value are left NULL. */
export function insertion<Name extends Table>(
  meta: Meta,
  table: Name,
  values: Partial<Record<keyof (typeof TABLES)[Name], Sql>>,
): Sql {
  const given = Object.entries<Sql | undefined>(values).flatMap(([name, value]) =>
    value ? { name, value } : [],
  );
  const names = verbatim(given.map(({ name }) => name).join(', '));
  const list = joined(
    given.map(({ value }) => value),
    ',\n  ',
  );
  return sql`insert into ${tableIn(meta, table)}\n  (${names})\nselect\n  ${list}`;
}

export function typed({ engine }: Meta, value: Sql, type: ColumnType): Sql {
  return sql`cast(${value} as ${verbatim(engine.types[type])})`;
}
