import type { DialectName } from '../../sql/dialects';
import { sql, type Sql } from '../sql';

/** How an engine says the two things that standard SQL cannot. */
export interface Spelling {
  /** A value of any type as text. */
  readonly text: (value: Sql) => Sql;
  /** The row `grainline_row` as a JSON object, where the case of a column's name matters. */
  readonly json?: Sql;
}

const varchar = (value: Sql) => sql`cast(${value} as varchar)`;

/** On BigQuery and Trino, a cast refuses arrays and structs. */
export const SPELLINGS: Readonly<Record<DialectName, Spelling>> = {
  generic: { text: (value) => sql`cast(${value} as varchar(4000))` },
  bigquery: { text: (value) => sql`if(${value} is null, null, format('%t', ${value}))` },
  databricks: { text: (value) => sql`cast(${value} as string)` },
  duckdb: { text: varchar, json: varchar(sql`to_json(grainline_row)`) },
  postgres: { text: varchar, json: varchar(sql`to_json(grainline_row)`) },
  redshift: { text: varchar },
  snowflake: { text: varchar, json: sql`to_json(object_construct_keep_null(*))` },
  trino: { text: (value) => sql`if(${value} is null, null, format('%s', ${value}))` },
};
