import { type Block, splitBlocks } from '../../jinja/blocks';
import type { MacroDefinition } from '../../jinja/syntax';
import bigquery from './macros/bigquery.sql';
import dbt from './macros/dbt.sql';
import duckdb from './macros/duckdb.sql';
import postgres from './macros/postgres.sql';
import snowflake from './macros/snowflake.sql';
import spark from './macros/spark.sql';
import trino from './macros/trino.sql';
import dbtDate from './stand-ins/dbt_date.sql';
import dbtUtils from './stand-ins/dbt_utils.sql';
import dbtUtilsRelations from './stand-ins/dbt_utils_relations.sql';
import fivetranUtils from './stand-ins/fivetran_utils.sql';

/** One of dbt's own macros, or our stand-in for a macro of a package that is not installed. */
export function findBuiltIn(packageName: string, name: string): MacroDefinition | undefined {
  const macros = macrosOf(packageName);
  const found = macros?.get(name)?.();
  if (found || packageName !== 'dbt_utils' || !MOVED_TO_DBT.has(name)) return found;
  return findBuiltIn('dbt', name);
}

export function builtInNames(packageName: string): readonly string[] {
  return [...(macrosOf(packageName)?.keys() ?? [])];
}

export function isBuiltInPackage(name: string): boolean {
  return SOURCES.has(name);
}

/** Built-in macros have no file that an editor could open. */
export function isBuiltInFile(file: string): boolean {
  return file === FILE;
}

const FILE = '<built-in>';
const DEFAULT_PREFIX = 'default__';

const SOURCES = new Map([
  ['dbt', [dbt, bigquery, duckdb, postgres, snowflake, spark, trino]],
  ['dbt_utils', [dbtUtils, dbtUtilsRelations]],
  ['dbt_date', [dbtDate]],
  ['fivetran_utils', [fivetranUtils]],
]);

/** dbt_utils had these until its version 1. */
const MOVED_TO_DBT = new Set(
  `any_value array_append array_concat array_construct bool_or cast_bool_to_text concat
  current_timestamp date_trunc dateadd datediff escape_single_quotes except hash intersect last_day
  length listagg position replace right safe_cast split_part string_literal type_bigint type_boolean
  type_float type_int type_numeric type_string type_timestamp`.split(/\s+/),
);

type Macros = ReadonlyMap<string, () => MacroDefinition | undefined>;

const loaded = new Map<string, Macros>();

function macrosOf(packageName: string): Macros | undefined {
  const sources = SOURCES.get(packageName);
  if (!sources || loaded.has(packageName)) return loaded.get(packageName);
  const macros = new Map<string, () => MacroDefinition | undefined>();
  for (const source of sources) {
    for (const block of splitBlocks(source, FILE, ['macro']).blocks) {
      macros.set(block.name, () => block.macro());
      if (!block.name.startsWith(DEFAULT_PREFIX)) continue;
      let dispatcher: MacroDefinition | undefined;
      macros.set(
        block.name.slice(DEFAULT_PREFIX.length),
        () => (dispatcher ??= dispatcherFor(block, source, packageName)),
      );
    }
  }
  loaded.set(packageName, macros);
  return macros;
}

/** Passes every argument by position, since a project's override may name them differently. */
function dispatcherFor(
  block: Block,
  source: string,
  packageName: string,
): MacroDefinition | undefined {
  const name = block.name.slice(DEFAULT_PREFIX.length);
  const signature = source.slice(block.nameSpan.end, block.bodySpan.start);
  const args = block.macro().parameters.map((parameter) => parameter.name);
  const call = `adapter.dispatch('${name}', '${packageName}')(${args.join(', ')})`;
  const text = `{% macro ${name}${signature}{{ return(${call}) }}{% endmacro %}`;
  return splitBlocks(text, FILE, ['macro']).blocks[0]?.macro();
}
