import type { DialectName } from '../../sql/dialects';
import { identifier, literal, sql, type Sql } from '../sql';

/** What differs between engines in a script that records results. */
export interface ScriptDialect {
  readonly types: Readonly<Record<ColumnType, string>>;
  /** The time in UTC. It must be the same for every row of a statement. */
  readonly now: string;
  /** Follows the text of a time, where the session's zone would be taken otherwise. */
  readonly utcSuffix: string;
  /** A relation's size in bytes, where any role that can read the relation may ask. */
  readonly size?: (relation: NamedRelation) => Sql | undefined;
}

export type ColumnType = 'text' | 'count' | 'number' | 'time';

export interface NamedRelation {
  /** As dbt writes it. */
  readonly name: string;
  readonly parts: readonly { readonly text: string; readonly quoted: boolean }[];
  /** The name has no schema, so the session's is taken. */
  readonly isBare?: boolean;
}

const types = { text: 'varchar', count: 'bigint', number: 'double precision', time: 'timestamp' };
const standard: ScriptDialect = { types, now: 'current_timestamp', utcSuffix: '' };

export const SCRIPT_DIALECTS: Readonly<Record<DialectName, ScriptDialect>> = {
  generic: standard,
  bigquery: {
    ...standard,
    types: { ...types, text: 'string', count: 'int64', number: 'float64' },
    now: 'current_timestamp()',
    size: ({ parts: [project, dataset, table] }) =>
      project &&
      dataset &&
      table &&
      sql`(select max(size_bytes) from ${identifier(project.text)}.${identifier(dataset.text)}.__TABLES__ where table_id = ${literal(table.text)} and type = 1)`,
  },
  databricks: {
    types: { ...types, text: 'string', number: 'double' },
    now: 'current_timestamp()',
    utcSuffix: 'Z',
  },
  // AT TIME ZONE would need the ICU extension.
  duckdb: { ...standard, now: 'make_timestamp(epoch_us(current_timestamp))' },
  postgres: {
    ...standard,
    now: "(statement_timestamp() at time zone 'UTC')",
    // A view, and the parent of partitions, have a size of 0.
    size: ({ name }) => sql`nullif(pg_total_relation_size(cast(${literal(name)} as regclass)), 0)`,
  },
  redshift: { ...standard, types: { ...types, text: 'varchar(65535)' }, now: 'sysdate' },
  snowflake: {
    ...standard,
    types: { ...types, time: 'timestamp_ntz' },
    now: 'sysdate()',
    size({ parts }) {
      const [database, schema, table] = parts.map(({ text, quoted }) =>
        quoted ? text : text.toUpperCase(),
      );
      if (!database || !schema || !table) return undefined;
      return sql`(select max(bytes) from ${identifier(database, true)}.information_schema.tables where table_schema = ${literal(schema)} and table_name = ${literal(table)})`;
    },
  },
  trino: {
    ...standard,
    types: { ...types, number: 'double', time: 'timestamp(6)' },
    now: "cast(current_timestamp at time zone 'UTC' as timestamp(6))",
  },
};
