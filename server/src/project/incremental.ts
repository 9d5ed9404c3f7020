import { asList, asText } from './data';
import type { DataMap } from './node';

type DefaultStrategy = (config: DataMap) => string;

const replacesByKey: DefaultStrategy = (config) =>
  asList(config.unique_key).length > 0 ? 'delete+insert' : 'append';

/** What each adapter's incremental materialization does when the model does not say. */
const DEFAULTS = new Map<string, DefaultStrategy>([
  ['athena', (it) => (asList(it.partitioned_by).length > 0 ? 'insert_overwrite' : 'append')],
  ['bigquery', () => 'merge'],
  ['databricks', () => 'merge'],
  ['snowflake', () => 'merge'],
  ['duckdb', () => 'delete+insert'],
  ['spark', () => 'append'],
  ['trino', () => 'append'],
]);

/** Postgres and Redshift replace by key, which is also what most other adapters come to. */
export function incrementalStrategyOf(config: DataMap, adapter: string): string | undefined {
  if (config.materialized !== 'incremental') return undefined;
  const stated = asText(config.incremental_strategy);
  if (stated && stated !== 'default') return stated;
  return (DEFAULTS.get(adapter) ?? replacesByKey)(config);
}
