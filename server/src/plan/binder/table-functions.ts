import type { Dialect } from '../../sql/dialects';
import { words } from '../../text/words';
import { each } from './functions';

export interface TableFunction {
  /** Undefined for one column, named after the function or its alias. */
  readonly columns?: readonly string[];
  /** The columns that are never NULL and differ on each row of one call. */
  readonly positions?: readonly string[];
  /** It has further columns in some engines, or for some arguments. */
  readonly more?: 'unlikely' | 'likely';
  /** Its one column counts from a start to an end. */
  readonly series?: boolean;
  /** It gives a row of NULLs for an empty input. */
  readonly outer?: boolean;
}

const EXPLODE: TableFunction = { columns: ['col'], more: 'unlikely' };
const POSEXPLODE: TableFunction = { columns: ['pos', 'col'], positions: ['pos'], more: 'unlikely' };
const VARIANT_EXPLODE: TableFunction = { columns: ['pos', 'key', 'value'], positions: ['pos'] };
const ANY_COLUMNS: TableFunction = { columns: [], more: 'likely' };

const TABLE_FUNCTIONS: ReadonlyMap<string, TableFunction> = new Map<string, TableFunction>([
  ['unnest', {}],
  [
    'flatten',
    { columns: ['seq', 'key', 'path', 'index', 'value', 'this'], positions: ['path', 'index'] },
  ],
  ...each('split_to_table strtok_split_to_table', {
    columns: ['seq', 'index', 'value'],
    positions: ['index'],
  }),
  ['generator', { columns: [] }],
  ['explode', EXPLODE],
  ['explode_outer', { ...EXPLODE, outer: true }],
  ['posexplode', POSEXPLODE],
  ['posexplode_outer', { ...POSEXPLODE, outer: true }],
  ['variant_explode', VARIANT_EXPLODE],
  ['variant_explode_outer', { ...VARIANT_EXPLODE, outer: true }],
  ...each('inline stack json_tuple', ANY_COLUMNS),
  ['inline_outer', { ...ANY_COLUMNS, outer: true }],
  ...each('generate_series generate_subscripts', { series: true }),
  // Its column is `range` in DuckDB and `id` in Spark.
  ['range', { series: true, more: 'unlikely' }],
  ...each('regexp_split_to_table string_to_table json_object_keys jsonb_object_keys', {}),
  ...each('jsonb_path_query regexp_matches', {}),
  ...each(
    'json_array_elements json_array_elements_text jsonb_array_elements jsonb_array_elements_text',
    { columns: ['value'] },
  ),
  ...each('json_each_text jsonb_each jsonb_each_text', { columns: ['key', 'value'] }),
  ...each<TableFunction>('json_each json_tree', { columns: ['key', 'value'], more: 'unlikely' }),
]);

export function tableFunction(name: string): TableFunction {
  return TABLE_FUNCTIONS.get(name) ?? ANY_COLUMNS;
}

/** In a select list these give one array or one boolean, unless the dialect says otherwise. */
const USUALLY_SCALAR = words(
  'flatten range generator generate_series regexp_matches json_object_keys',
);

/** Whether a call in a select list multiplies the rows. */
export function returnsRows(name: string, dialect: Dialect): boolean {
  if (!TABLE_FUNCTIONS.has(name)) return false;
  return !USUALLY_SCALAR.has(name) || dialect.returnsRows.includes(name);
}

/** Functions that give an array of distinct values, none of them NULL. */
export const SERIES_FUNCTIONS = words(
  'generate_array generate_date_array generate_timestamp_array generate_series range sequence',
);

/** Other functions whose arrays hold no structs. */
export const SCALAR_ARRAY_FUNCTIONS = words(`
  json_extract_array json_extract_string_array json_keys json_query_array json_value_array
  regexp_extract_all regexp_split_to_array split string_to_array to_code_points
`);
