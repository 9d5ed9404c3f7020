import { asMap, asText, dig } from '../../project/data';
import type { Data } from '../../project/node';
import { defineArtifact } from '../artifact';

export const CATALOG = defineArtifact(
  'catalog.json',
  'Build the project, then run `dbt docs generate`, or on dbt 2.0 `dbt compile --write-catalog`.',
  ({ nodes, sources }) =>
    new Map(
      Object.entries({ ...asMap(nodes), ...asMap(sources) }).map(([id, table]) => [
        id,
        tableFrom(table),
      ]),
    ),
);

/** What the warehouse said of a relation. */
export interface CatalogTable {
  /** On BigQuery, the fields of a struct too. */
  readonly columns: readonly CatalogColumn[];
  /** The statistics that are numbers. Their names differ between adapters. */
  readonly statistics: Readonly<Record<string, number>>;
}

export interface CatalogColumn {
  readonly name: string;
  readonly dataType: string | undefined;
  readonly comment: string;
}

function tableFrom(table: Data | undefined): CatalogTable {
  const columns = Object.entries(asMap(dig(table, 'columns'))).map(([key, column]) => ({
    name: asText(dig(column, 'name')) ?? key,
    dataType: asText(dig(column, 'type')),
    comment: asText(dig(column, 'comment')) ?? '',
  }));
  const stats = asMap(dig(table, 'stats'));
  const hasStats = stats.has_stats === undefined || Boolean(dig(stats, 'has_stats', 'value'));
  const numbers = Object.entries(hasStats ? stats : {}).flatMap(([key, statistic]) => {
    const value = dig(statistic, 'value');
    return typeof value === 'number' ? [[key, Math.trunc(value)] as const] : [];
  });
  return { columns, statistics: Object.fromEntries(numbers) };
}
