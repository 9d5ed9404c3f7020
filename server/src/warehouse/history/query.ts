import type { NodeId } from '../../project/node';
import type { ColumnType } from '../assertions/engines';
import { tableIn, TABLES, typed, type Meta, type Table } from '../assertions/tables';
import type { Query } from '../query';
import { joined, literal, sql, verbatim, type Sql } from '../sql';

/** A longer list would not fit a command line on Windows. The rows are then picked on arrival. */
const MAX_LISTED_MODELS = 50;

/** What all three tables are read into, beside `record` and `recorded_at`. */
const COLUMNS = {
  model_id: 'text',
  relation_name: 'text',
  test_name: 'text',
  origin: 'text',
  severity: 'text',
  status: 'text',
  recorded_by: 'text',
  failing_rows: 'count',
  row_count: 'count',
  size_bytes: 'count',
  rows_added: 'count',
  rows_affected: 'count',
  seconds: 'number',
} as const satisfies Record<string, ColumnType>;

/**
 * The `last` runs and loads of each relation: every check of the latest run, and the failures of
 * the others. It is one query, so a missing schema costs one call of dbt and `--load` takes one file.
 */
export function historyQuery(meta: Meta, last: number, only?: readonly NodeId[]): Query {
  const picked =
    only && only.length <= MAX_LISTED_MODELS
      ? sql`\n  where model_id in (${joined(only.map((id) => literal(id)))})`
      : sql``;
  const recent = (table: Table, time: Sql, series: Sql, also = sql``) => {
    const cells = Object.entries(COLUMNS).map(([name, type]) =>
      name in TABLES[table]
        ? verbatim(name)
        : sql`${typed(meta, literal(null), type)} as ${verbatim(name)}`,
    );
    return sql`select ${literal(table)} as record, ${time} as recorded_at, ${joined(cells)}
from (
  select t.*, dense_rank() over (partition by ${series} order by ${time} desc) as recency
  from ${tableIn(meta, table)} as t${picked}
) as ranked
where recency <= ${literal(last)}${also}`;
  };
  const relation = sql`model_id, relation_name`;
  const arms = [
    recent('test_results', sql`checked_at`, relation, sql` and (recency = 1 or status <> 'PASS')`),
    recent('table_stats', sql`checked_at`, relation),
    recent('load_stats', sql`loaded_at`, sql`${relation}, recorded_by`),
  ];
  return { id: 'history', label: 'the recorded results', sql: joined(arms, '\nunion all\n') };
}
