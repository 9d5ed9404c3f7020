import type { DialectName } from '../../sql/dialects';
import type { Engine } from '../project';

/** How a dbt adapter differs from dbt's base adapter. */
export interface AdapterTraits {
  /** `target.type`. */
  readonly type: string;
  /** The prefixes that `adapter.dispatch` tries, in order. */
  readonly prefixes: readonly string[];
  /** The same among dbt's own macros, where an adapter borrows those of its dialect. */
  readonly builtInPrefixes: readonly string[];
  readonly quotesByDefault: boolean;
  /** What `Column.translate_type` gives, by upper-case name. */
  readonly typeLabels: ReadonlyMap<string, string>;
}

export function traitsOf({ adapter, dialect }: Engine): AdapterTraits {
  const parent = PARENTS.get(adapter);
  const own = parent === undefined ? [adapter] : [adapter, parent];
  const family = FAMILIES[dialect.name];
  return {
    type: adapter,
    prefixes: [...new Set([...own, 'default'])],
    builtInPrefixes: [...new Set([...own, ...family.prefixes, 'default'])],
    quotesByDefault: !UNQUOTED.has(adapter),
    typeLabels: new Map(Object.entries(family.typeLabels)),
  };
}

const PARENTS = new Map([
  ['redshift', 'postgres'],
  ['alloydb', 'postgres'],
  ['timescaledb', 'postgres'],
  ['greenplum', 'postgres'],
  ['databricks', 'spark'],
  ['glue', 'spark'],
]);

const UNQUOTED = new Set(['snowflake', 'spark', 'glue']);

interface Family {
  readonly prefixes: readonly string[];
  readonly typeLabels: Readonly<Record<string, string>>;
}

const BASE_LABELS = { STRING: 'TEXT' };

const FAMILIES: Readonly<Record<DialectName, Family>> = {
  generic: { prefixes: [], typeLabels: BASE_LABELS },
  bigquery: {
    prefixes: ['bigquery'],
    typeLabels: { TEXT: 'STRING', FLOAT: 'FLOAT64', INTEGER: 'INT64' },
  },
  databricks: { prefixes: ['spark'], typeLabels: { LONG: 'bigint' } },
  duckdb: { prefixes: ['duckdb'], typeLabels: BASE_LABELS },
  postgres: { prefixes: ['postgres'], typeLabels: BASE_LABELS },
  redshift: { prefixes: ['redshift', 'postgres'], typeLabels: BASE_LABELS },
  snowflake: { prefixes: ['snowflake'], typeLabels: BASE_LABELS },
  trino: { prefixes: ['trino'], typeLabels: { STRING: 'VARCHAR', FLOAT: 'DOUBLE' } },
};
