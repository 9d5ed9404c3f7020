import { DIALECTS, type Dialect } from '../sql/dialects';
import { words } from '../text/words';

/**
 * How a function treats NULL. `exact`: the result is NULL exactly where an argument is. `strict`:
 * it is NULL there, and perhaps elsewhere. `skips`: it is NULL only where every argument is.
 */
export type NullBehaviour = 'exact' | 'strict' | 'skips' | 'never' | 'unknown';

export function nullBehaviourOf(name: string, dialect: Dialect): NullBehaviour {
  if (name === 'coalesce' || dialect.skipsNulls.includes(name)) return 'skips';
  if (DIVIDING.has(name)) return dialect.divisionByZeroIsNull ? 'strict' : 'exact';
  if (EXACT.has(name) || HASHES.has(name)) return 'exact';
  if (STRICT.has(name) || isSafeCall(name)) return 'strict';
  return NEVER_NULL.has(name) || CLOCKS.has(name) || RANDOM.has(name) ? 'never' : 'unknown';
}

/** Whether one argument that is not NULL is enough, on every engine that the dialect may be. */
export function needsOneArgument(name: string, dialect: Dialect): boolean {
  const engines = [dialect, ...dialect.fallbacks.map((other) => DIALECTS[other])];
  // CONCAT_WS needs its separator.
  return name !== 'concat_ws' && engines.every((each) => nullBehaviourOf(name, each) === 'skips');
}

/** Whether it gives NULL where its plain form would fail. */
export function isSafeCall(name: string): boolean {
  return name === 'try' || ['try_', 'safe_', 'safe.'].some((prefix) => name.startsWith(prefix));
}

export const HASHES = words(`md5 md5_hex md5_binary sha sha1 sha1_hex sha2 sha2_hex sha256 sha512
  keccak farm_fingerprint`);

/** One-to-one changes of encoding, which keep a hash a hash. */
export const ENCODINGS = words('to_hex hex to_utf8 to_base64 base64 hex_encode');

/** The same on every row of a run, and different between runs. */
export const CLOCKS = words(`current_date current_time current_timestamp current_datetime now today
  getdate sysdate systimestamp localtime localtimestamp get_current_timestamp curdate
  transaction_timestamp statement_timestamp`);

/** Different on every row. */
export const RANDOM = words(`random rand randn uuid uuid_string generate_uuid gen_random_uuid newid
  uuidv4 uuidv7 uuid_generate_v4 clock_timestamp nextval seq1 seq2 seq4 seq8 uniform
  monotonically_increasing_id`);

/** Window functions that give 1 to the row that comes first. */
export const RANKS = words('row_number rank dense_rank');
export const WHOLE_RANKINGS: ReadonlySet<string> = new Set([...RANKS, 'ntile']);
export const RANKINGS: ReadonlySet<string> = new Set([
  ...WHOLE_RANKINGS,
  'percent_rank',
  'cume_dist',
]);

/** Window functions that read one other row. */
export const OFFSETS = words('lag lead nth_value');

export const COUNTS = words('count count_if countif approx_count_distinct approx_distinct');

/** Aggregates whose result is one of their first argument's values. */
export const PICKS = words(`min max any_value arbitrary first last first_value last_value mode
  min_by max_by arg_min arg_max argmin argmax lag lead nth_value`);

/** Aggregates that pick a value by their second argument. */
export const PICKS_BY = words('min_by max_by arg_min arg_max argmin argmax');

/** Aggregates that are NULL exactly where they see no value but NULL. */
export const SKIPPING_AGGREGATES = words(`min max sum avg mean median any_value arbitrary bool_and
  bool_or booland_agg boolor_agg logical_and logical_or every string_agg product`);

/** Aggregates that give the same result however their rows are ordered. */
export const EXACT_AGGREGATES = words('min max count count_if countif bool_and bool_or');

/** Aggregates that are NULL over a single row. */
export const SAMPLE_STATISTICS = words('stddev_samp var_samp variance_samp covar_samp stddev');

export const DIVIDING = words('/ % // div mod');

const NEVER_NULL = words('array struct row map named_struct zeroifnull pi typeof');

const EXACT = new Set([
  'at time zone',
  ...words(`+ - * || negate like ilike ~ ~* rlike interval abs sign ceil ceiling floor round trunc
    lower upper lcase ucase initcap trim ltrim rtrim btrim length len char_length character_length
    left right substring substr replace translate reverse lpad rpad repeat concat greatest least
    starts_with ends_with startswith endswith position strpos instr regexp_contains regexp_like
    to_hex hex to_utf8 to_base64 date_trunc timestamp_trunc datetime_trunc extract date_part year
    quarter month day hour minute dayofweek dateadd date_add date_sub timestamp_add timestamp_sub
    datetime_add datetime_sub add_months last_day datediff date_diff timestamp_diff datetime_diff
    convert_timezone format_date format_timestamp format_datetime strftime exp`),
]);

const STRICT = words(`field index -> ->> #> #>> split split_part regexp_replace regexp_extract
  regexp_substr contains power pow sqrt ln log log10 log2 date datetime timestamp time to_date
  to_timestamp to_timestamp_ntz to_timestamp_tz to_char to_varchar to_number to_decimal to_boolean
  parse_date parse_timestamp parse_datetime strptime from_unixtime date_format json_extract
  json_extract_scalar json_value json_extract_path_text get_json_object parse_json array_length
  array_size cardinality nullifzero ieee_divide`);
