/** Everything that differs between SQL engines. Code reads these fields, never the name. */
export interface Dialect {
  readonly name: DialectName;
  /** dbt adapter types that speak it. The first is `target.type` when no profile says. */
  readonly adapters: readonly string[];
  /** The character that dbt puts around identifiers. */
  readonly quote: '"' | '`';
  readonly doubleQuotedStrings: boolean;
  readonly backslashEscapes: boolean;
  readonly tripleQuotes: boolean;
  /** What starts a comment that runs to the end of the line, beside `--`. */
  readonly lineComment?: '#' | '//';
  readonly nestedComments: boolean;
  /** Whether the dots of `` `project.dataset.table` `` part names. */
  readonly quotedPaths: boolean;
  /** Whether `a[b:c]` is a slice, and not a subscript by the JSON path `b:c`. */
  readonly slices: boolean;
  /** Whether `select a: b` names `b`, and is no JSON path. */
  readonly prefixAliases: boolean;
  /** Whether `a -> b` can read JSON, and so need not be a lambda. */
  readonly jsonArrows: boolean;
  /** Whose readings to try, in order, on a text that this dialect's own does not fit. */
  readonly fallbacks: readonly DialectName[];
  /** The case that unquoted names take. With `none`, even quoted names match in any case. */
  readonly folding: 'upper' | 'lower' | 'none';
  /** In GROUP BY, HAVING and QUALIFY, which wins when a select alias hides an input column. */
  readonly aliasHidesColumn: boolean;
  /** Where NULL sorts when the query does not say. */
  readonly nullOrder: 'largest' | 'smallest' | 'last' | 'unknown';
  readonly integerDivision: 'truncates' | 'exact' | 'unknown';
  /** Whether SUM of a BIGINT, such as a count, is a decimal. */
  readonly sumOfBigintIsDecimal: boolean;
  /** Whether `~` must match the whole string, and does not search in it. */
  readonly tildeMatchesWhole: boolean;
  /** What the type TIMESTAMP holds. */
  readonly plainTimestamp: 'naive' | 'instant';
  /** Whether the session's time zone is used to convert between instants and naive timestamps. */
  readonly convertsBySessionZone: boolean;
  /** Whether FIRST_VALUE, LAST_VALUE and NTH_VALUE see the whole partition when no frame is written. */
  readonly endsSeeWholePartition: boolean;
  /** Beside the clock, functions that give an instant. */
  readonly instantFunctions: readonly string[];
  /** What a spatial value is when nothing says. */
  readonly shapes: 'geometry' | 'geography' | 'either';
  /** Whether dividing by zero can give NULL, and not an error or infinity. */
  readonly divisionByZeroIsNull: boolean;
  /** Whether a plain CAST of a bad value can give NULL, and not an error. */
  readonly failedCastIsNull: boolean;
  /** Functions that give NULL for any NULL argument elsewhere, and skip NULL arguments here. */
  readonly skipsNulls: readonly string[];
  /** Whether COUNT_IF can give NULL, and not 0, when it has nothing to count. */
  readonly countIfCanBeNull: boolean;
  /** Where a select alias can be read before GROUP BY: in later items, or in WHERE and ON too. */
  readonly lateralAliases: 'none' | 'select' | 'everywhere';
  /** Whether `a, b JOIN c` means `a, (b JOIN c)`. */
  readonly commaJoinsLast: boolean;
  /** Whether a subquery in FROM may read the tables before it without saying LATERAL. */
  readonly implicitLateral: boolean;
  /** Whether `*` leaves a USING column where the left side has it, and does not put it first. */
  readonly usingKeepsPosition: boolean;
  /** Whether `a.b` can be a field of the column `a`. */
  readonly dottedFields: boolean;
  /** Whether a table's alias can stand for its whole row. */
  readonly tableAsValue: boolean;
  /** Whether a date part is a function's last argument, and not its first. */
  readonly datePartLast: boolean;
  /** Besides a column, the select items that have a usable name without an alias. */
  readonly namedItems: readonly ('field' | 'cast' | 'call')[];
  /** What names the one column of a function in FROM. */
  readonly elementName: 'alias' | 'function';
  /** Whether UNNEST of an array of structs gives a column for each field. */
  readonly unnestSpreadsStructs: boolean;
  /** How PIVOT names a column: `'value'_alias`, `alias_value` or `value_alias`. */
  readonly pivotNames: 'quoted' | 'prefixed' | 'suffixed' | 'suffixed if several';
  /** Whether UNPIVOT puts its label column after its value columns. */
  readonly unpivotLabelLast: boolean;
  /** Whether `a.f(b)` can mean `f(a, b)`. */
  readonly chainsCalls: boolean;
  /** Functions that return rows in a select list here, and one value elsewhere. */
  readonly returnsRows: readonly string[];
  /** The names of the columns of VALUES. */
  readonly valuesColumns: { readonly prefix: string; readonly first: number };
}

export type DialectName = (typeof DIALECT_NAMES)[number];

export const DIALECT_NAMES = [
  'generic',
  'bigquery',
  'databricks',
  'duckdb',
  'postgres',
  'redshift',
  'snowflake',
  'trino',
] as const;

const common: Omit<Dialect, 'name'> = {
  adapters: ['default'],
  quote: '"',
  doubleQuotedStrings: false,
  backslashEscapes: false,
  tripleQuotes: false,
  nestedComments: false,
  quotedPaths: false,
  slices: false,
  prefixAliases: false,
  jsonArrows: false,
  fallbacks: [],
  folding: 'none',
  aliasHidesColumn: false,
  nullOrder: 'unknown',
  integerDivision: 'unknown',
  sumOfBigintIsDecimal: false,
  tildeMatchesWhole: false,
  plainTimestamp: 'naive',
  convertsBySessionZone: true,
  endsSeeWholePartition: false,
  instantFunctions: [],
  shapes: 'either',
  divisionByZeroIsNull: true,
  failedCastIsNull: false,
  countIfCanBeNull: true,
  skipsNulls: ['concat', 'concat_ws', 'greatest', 'least'],
  lateralAliases: 'everywhere',
  commaJoinsLast: true,
  implicitLateral: true,
  usingKeepsPosition: false,
  dottedFields: true,
  tableAsValue: true,
  datePartLast: false,
  namedItems: ['field', 'cast'],
  elementName: 'alias',
  unnestSpreadsStructs: true,
  pivotNames: 'suffixed',
  unpivotLabelLast: false,
  chainsCalls: false,
  returnsRows: [],
  valuesColumns: { prefix: 'column', first: 1 },
};

export const DIALECTS: Readonly<Record<DialectName, Dialect>> = {
  generic: {
    ...common,
    name: 'generic',
    convertsBySessionZone: false,
    quotedPaths: true,
    slices: true,
    jsonArrows: true,
    fallbacks: ['snowflake', 'bigquery', 'duckdb'],
  },
  bigquery: {
    ...common,
    name: 'bigquery',
    plainTimestamp: 'instant',
    convertsBySessionZone: false,
    shapes: 'geography',
    countIfCanBeNull: false,
    adapters: ['bigquery'],
    tripleQuotes: true,
    lineComment: '#',
    quotedPaths: true,
    quote: '`',
    doubleQuotedStrings: true,
    backslashEscapes: true,
    aliasHidesColumn: true,
    nullOrder: 'smallest',
    integerDivision: 'exact',
    divisionByZeroIsNull: false,
    skipsNulls: [],
    lateralAliases: 'none',
    commaJoinsLast: false,
    implicitLateral: false,
    datePartLast: true,
    namedItems: ['field'],
    pivotNames: 'prefixed',
    unpivotLabelLast: true,
  },
  databricks: {
    ...common,
    name: 'databricks',
    plainTimestamp: 'instant',
    countIfCanBeNull: false,
    adapters: ['databricks', 'spark', 'glue'],
    nestedComments: true,
    quote: '`',
    doubleQuotedStrings: true,
    backslashEscapes: true,
    nullOrder: 'smallest',
    integerDivision: 'exact',
    failedCastIsNull: true,
    skipsNulls: ['concat_ws', 'greatest', 'least'],
    lateralAliases: 'select',
    implicitLateral: false,
    tableAsValue: false,
    elementName: 'function',
    pivotNames: 'suffixed if several',
    valuesColumns: { prefix: 'col', first: 1 },
  },
  duckdb: {
    ...common,
    name: 'duckdb',
    tildeMatchesWhole: true,
    instantFunctions: ['to_timestamp', 'make_timestamptz'],
    shapes: 'geometry',
    adapters: ['duckdb', 'motherduck'],
    nestedComments: true,
    slices: true,
    prefixAliases: true,
    jsonArrows: true,
    nullOrder: 'last',
    integerDivision: 'exact',
    usingKeepsPosition: true,
    namedItems: ['field'],
    elementName: 'function',
    unnestSpreadsStructs: false,
    chainsCalls: true,
    valuesColumns: { prefix: 'col', first: 0 },
  },
  postgres: {
    ...common,
    name: 'postgres',
    sumOfBigintIsDecimal: true,
    instantFunctions: ['to_timestamp', 'make_timestamptz'],
    adapters: ['postgres', 'alloydb', 'timescaledb', 'greenplum'],
    nestedComments: true,
    slices: true,
    jsonArrows: true,
    folding: 'lower',
    nullOrder: 'largest',
    integerDivision: 'truncates',
    divisionByZeroIsNull: false,
    lateralAliases: 'none',
    implicitLateral: false,
    dottedFields: false,
    namedItems: ['field', 'cast', 'call'],
    returnsRows: ['generate_series', 'json_object_keys', 'regexp_matches'],
  },
  redshift: {
    ...common,
    name: 'redshift',
    adapters: ['redshift'],
    nestedComments: true,
    backslashEscapes: true,
    nullOrder: 'largest',
    integerDivision: 'truncates',
    divisionByZeroIsNull: false,
    skipsNulls: ['greatest', 'least'],
    implicitLateral: false,
    tableAsValue: false,
    namedItems: ['field', 'cast', 'call'],
    unnestSpreadsStructs: false,
    returnsRows: ['generate_series'],
  },
  snowflake: {
    ...common,
    name: 'snowflake',
    endsSeeWholePartition: true,
    instantFunctions: ['to_timestamp_tz', 'to_timestamp_ltz'],
    shapes: 'geography',
    adapters: ['snowflake'],
    lineComment: '//',
    backslashEscapes: true,
    folding: 'upper',
    nullOrder: 'largest',
    integerDivision: 'exact',
    divisionByZeroIsNull: false,
    skipsNulls: [],
    implicitLateral: false,
    dottedFields: false,
    tableAsValue: false,
    namedItems: [],
    pivotNames: 'quoted',
  },
  trino: {
    ...common,
    name: 'trino',
    shapes: 'geometry',
    countIfCanBeNull: false,
    adapters: ['trino', 'athena', 'presto', 'starburst'],
    nullOrder: 'last',
    integerDivision: 'truncates',
    divisionByZeroIsNull: false,
    skipsNulls: ['concat_ws'],
    lateralAliases: 'none',
    implicitLateral: false,
    tableAsValue: false,
    namedItems: ['field'],
    valuesColumns: { prefix: '_col', first: 0 },
  },
};

/** The dialect of a dbt adapter type, or of a dialect's own name. */
export function dialectOf(adapter: string): Dialect | undefined {
  const name = adapter.toLowerCase();
  return Object.values(DIALECTS).find((each) => each.name === name || each.adapters.includes(name));
}
