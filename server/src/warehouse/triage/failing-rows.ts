import type { Project } from '../../project/project';
import type { FailingRow, KeptRows } from '../../workspace/judged/kept-rows';
import { shortHash } from '../../workspace/short-hash';
import type { Outcome, Query, Row } from '../query';
import { runQueries, type RunOptions } from '../run';
import { joined, literal, sql } from '../sql';
import type { StoredTest } from './stored-tests';

export type TestResult = { readonly id: string; readonly test: string; readonly model?: string } & (
  | { readonly status: 'failing'; readonly rows: number; readonly read: number }
  | { readonly status: 'no_failures' }
  | { readonly status: 'unknown'; readonly reason: string }
);

const TOTAL = 'grainline_total';
/** A card cannot show more of a value. */
const MAX_CELL_LENGTH = 200;

export function rowsQuery({ id, test, table }: StoredTest, most: number): Query {
  const name = joined([table.database ?? [], table.schema, table.name].flat(), '.');
  const text = sql`select count(*) over () as grainline_total, t.* from ${name} as t limit ${literal(most)}`;
  return { id, label: test.name, sql: text, keepsSpaces: true };
}

/**
 * Of the tests that the last run says nothing about, those that have a table. Listing the schema
 * costs one start of dbt, and asking for each table that is not there would cost one each.
 */
export async function withTables(
  project: Project,
  tests: readonly StoredTest[],
  options: RunOptions,
): Promise<StoredTest[]> {
  const listingOf = (test: StoredTest) => JSON.stringify([test.table.database, test.schema]);
  const bySchema = new Map(tests.map((test) => [listingOf(test), test]));
  const { name: dialect } = project.engine().dialect;
  const queries = [...bySchema].map(([id, { table, schema }]): Query => {
    const owner = OWNERS[dialect] ?? ['database'];
    const view = joined(
      [...owner.flatMap((part) => table[part] ?? []), sql`INFORMATION_SCHEMA.TABLES`],
      '.',
    );
    const text = sql`select table_name from ${view} where lower(table_schema) = ${literal(schema.toLowerCase())}`;
    return { id, label: `the tables of ${schema}`, sql: text };
  });
  const { outcomes } = await runQueries(project, queries, options);
  return tests.filter((test) => {
    const listing = outcomes.get(listingOf(test));
    if (listing?.kind !== 'rows') return test.state === 'configured';
    return listing.rows.some((row) => row.table_name?.toLowerCase() === test.alias.toLowerCase());
  });
}

/** What INFORMATION_SCHEMA belongs to, where that is not the database. */
const OWNERS: Readonly<Record<string, readonly ('database' | 'schema')[]>> = {
  bigquery: ['database', 'schema'],
  duckdb: [],
};

/** Keeps what was read. Where nothing could be, the rows of an earlier reading stay. */
export function keepRows(
  stored: StoredTest,
  outcome: Outcome | undefined,
  kept: KeptRows,
): TestResult {
  const { id, test, node, state } = stored;
  const head = { id, test: test.name, ...(node && { model: node.label }) };
  const unknown = (reason: string) => ({ ...head, status: 'unknown', reason }) as const;
  if (state === 'not_stored')
    return unknown('it failed, and stored no rows: run it with --store-failures');
  if (state !== 'passed' && !node)
    return unknown('it reads no model, seed or source of this project');
  if (outcome && outcome.kind !== 'rows') return unknown(outcome.message);
  if (state !== 'passed' && !outcome) return unknown('its table is missing, or may not be read');
  const [first] = outcome?.rows ?? [];
  if (!outcome || !first || !node) {
    if (state === 'failed') return unknown('it failed in the last run, and its table is now empty');
    kept.forget(id);
    return { ...head, status: 'no_failures' };
  }
  const columns = Object.keys(first).filter((name) => name !== TOTAL);
  const read = outcome.rows.length;
  const total = Math.max(read, Number(first[TOTAL]?.replace(/\.0$|\D/g, '') ?? 0));
  const rows = distinctRows(id, columns, outcome.rows);
  kept.keep({ type: 'failures', id, node: node.id, test, total, columns, rows });
  return { ...head, status: 'failing', rows: total, read };
}

function distinctRows(id: string, columns: readonly string[], rows: readonly Row[]): FailingRow[] {
  const found = new Map<string, FailingRow>();
  for (const row of rows) {
    const values = columns.map((name) => row[name] ?? null);
    const hash = shortHash(JSON.stringify([id, columns, values]));
    const cells = values.map((value) =>
      value && value.length > MAX_CELL_LENGTH
        ? `${value.slice(0, MAX_CELL_LENGTH).replace(/[\uD800-\uDBFF]$/, '')}…`
        : value,
    );
    found.set(hash, { hash, cells, copies: (found.get(hash)?.copies ?? 0) + 1 });
  }
  return [...found.values()];
}
