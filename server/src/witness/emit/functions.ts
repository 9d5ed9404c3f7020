import type { DialectName } from '../../sql/dialects';
import { overloadOf, overloads, type Overload } from './overloads';
import { NOW } from './program';

/**
 * The only scalar functions that are ever emitted, beside those of dates.ts and operators.ts. All
 * are pure and need no extension. Byte strings are held as text.
 */
export function functionOf(
  name: string,
  arity: number,
  dialect: DialectName,
): Overload | undefined {
  return overloadOf(overloadsOf(dialect), name, arity);
}

export function overloadsOf(dialect: DialectName): readonly Overload[] {
  return OWN[dialect]?.concat(COMMON) ?? COMMON;
}

const COMMON = overloads(String.raw`
  coalesce (T...) T = coalesce($*)
  nullif (T, T) T = nullif($1, $2)
  try (T) T = TRY($1)
  zeroifnull (num) num = coalesce($1, 0)
  nullifzero (num) num = nullif($1, 0)
  greatest_ignore_nulls (T...) T = greatest($*)
  least_ignore_nulls (T...) T = least($*)
  xor boolxor (bool, bool) bool = $1 <> $2
  negate (num) num = -$1
  abs (num) num = abs($1)
  sign (num) int = sign($1)
  ceil ceiling (num) num = ceil($1)
  floor (num) num = floor($1)
  round (num) num = round($1)
  round (num, int) num = round($1, $2::INTEGER)
  trunc truncate (num) num = trunc($1)
  trunc truncate (num, int) num = trunc($1 * pow(10, $2)) / pow(10, $2)
  pow power ** (real, real) real = pow($1, $2)
  sqrt (real) real = sqrt($1)
  cbrt (real) real = cbrt($1)
  square (num) num = $1 * $1
  exp (real) real = exp($1)
  ln (real) real = ln($1)
  log log10 (real) real = log10($1)
  log2 (real) real = log2($1)
  log (real, real) real = ln($2) / ln($1)
  sin (real) real = sin($1)
  cos (real) real = cos($1)
  tan (real) real = tan($1)
  asin (real) real = asin($1)
  acos (real) real = acos($1)
  atan (real) real = atan($1)
  atan2 (real, real) real = atan2($1, $2)
  radians (real) real = radians($1)
  degrees (real) real = degrees($1)
  pi () real = pi()
  isnan is_nan (real) bool = isnan($1)
  isinf is_inf is_infinite (real) bool = isinf($1)
  isfinite is_finite (real) bool = isfinite($1)
  mod (num, num) num = $1 % $2
  div (num, num) int = trunc($1 / $2)
  safe_divide try_divide (real, real) real = $1 / nullif($2, 0)
  ieee_divide (real, real) real = $1 / $2
  div0 (real, real) real = CASE WHEN $2 = 0 THEN $1 * 0 ELSE $1 / $2 END
  div0null (real, real) real = CASE WHEN coalesce($2, 0) = 0 THEN $1 * 0 ELSE $1 / $2 END
  safe_add try_add (num, num) num = $1 + $2
  safe_subtract try_subtract (num, num) num = $1 - $2
  safe_multiply try_multiply (num, num) num = $1 * $2
  & bitand bitwise_and (int, int) int = $1 & $2
  | bitor bitwise_or (int, int) int = $1 | $2
  << bitshiftleft bitwise_left_shift shiftleft (int, int) int = $1 << $2
  >> bitshiftright bitwise_right_shift shiftright (int, int) int = $1 >> $2
  lower lcase (text) text = lower($1)
  upper ucase (text) text = upper($1)
  initcap (text) text = array_to_string([upper(w[1]) || lower(w[2:]) FOR w IN regexp_extract_all($1, '[\pL\pN]+|[^\pL\pN]+')], '')
  trim btrim (text) text = trim($1)
  trim btrim (text, text) text = trim($1, $2)
  ltrim (text) text = ltrim($1)
  ltrim (text, text) text = ltrim($1, $2)
  rtrim (text) text = rtrim($1)
  rtrim (text, text) text = rtrim($1, $2)
  length len char_length character_length (text) int = length($1)
  octet_length byte_length (text) int = strlen($1)
  left (text, int) text = left($1, $2)
  right (text, int) text = right($1, $2)
  substr substring (text, int) text = substr($1, $2)
  substr substring (text, int, int) text = substr($1, $2, $3)
  replace (text, text) text = replace($1, $2, '')
  replace (text, text, text) text = replace($1, $2, $3)
  translate (text, text, text) text = translate($1, $2, $3)
  reverse (text) text = reverse($1)
  repeat (text, int) text = repeat($1, $2)
  lpad (text, int) text = lpad($1, $2::INTEGER, ' ')
  lpad (text, int, text) text = lpad($1, $2::INTEGER, $3)
  rpad (text, int) text = rpad($1, $2::INTEGER, ' ')
  rpad (text, int, text) text = rpad($1, $2::INTEGER, $3)
  chr char (int) text = chr($1::INTEGER)
  ascii unicode (text) int = unicode($1)
  starts_with startswith ^@ (text, text) bool = starts_with($1, $2)
  ends_with endswith (text, text) bool = suffix($1, $2)
  contains (text, text) bool = contains($1, $2)
  contains_substr (text, text) bool = contains(lower($1), lower($2))
  strpos instr (text, text) int = strpos($1, $2)
  position charindex locate (text, text) int = strpos($2, $1)
  split_part (text, text, int) text = CASE WHEN $1 IS NOT NULL THEN split_part($1, $2, $3) END
  split string_split str_split string_to_array split_to_array (text, text) texts = string_split($1, $2)
  split (text) texts = string_split($1, ',')
  regexp_split regexp_split_to_array string_split_regex (text, text) texts = string_split_regex($1, $2)
  levenshtein editdistance edit_distance levenshtein_distance (text, text) int = levenshtein($1, $2)
  regexp_contains regexp_like regexp_matches rlike (text, text) bool = regexp_matches($1, $2)
  regexp_full_match (text, text) bool = regexp_full_match($1, $2)
  ~* (text, text) bool = regexp_matches($1, $2, 'i')
  !~* (text, text) bool = NOT regexp_matches($1, $2, 'i')
  regexp_replace (text, text) text = regexp_replace($1, $2, '', 'g')
  regexp_replace (text, text, text) text = regexp_replace($1, $2, $3, 'g')
  regexp_extract regexp_substr (text, text) text = regexp_extract_all($1, $2)[1]
  regexp_extract (text, text, int) text = regexp_extract_all($1, $2, $3::INTEGER)[1]
  regexp_extract_all regexp_substr_all (text, text) texts = regexp_extract_all($1, $2)
  regexp_count (text, text) int = len(regexp_extract_all($1, $2))
  md5 md5_hex (text) text = md5($1)
  sha sha1 sha1_hex (text) text = sha1($1)
  sha2 sha2_hex sha256 (text) text = sha256($1)
  sha2 sha2_hex (text, int) text = sha256($1)
  to_utf8 from_utf8 (text) text = $1
  to_char to_varchar string (any) text = $1
  to_number to_decimal to_numeric (num) int = round($1)
  to_number to_decimal to_numeric (real, int, int) real = round($1, $3::INTEGER)
  try_to_number try_to_decimal try_to_numeric (text) int = round(TRY_CAST($1 AS DOUBLE))
  try_to_number try_to_decimal try_to_numeric (text, int, int) real = round(TRY_CAST($1 AS DOUBLE), $3::INTEGER)
  to_double (real) real = $1
  try_to_double (text) real = TRY_CAST($1 AS DOUBLE)
  to_boolean try_to_boolean (bool) bool = $1
  to_variant (T) T = $1
  array array_construct list_value (T...) list = [$*]
  array array_construct () list = []
  array_construct_compact (T...) list = [e FOR e IN [$*] IF e IS NOT NULL]
  array_length array_size cardinality size (list) int = len($1)
  array_length (list, int) int = nullif(len($1), 0)
  array_contains list_contains (list, T) bool = list_contains($1, $2)
  array_to_string array_join (texts, text) text = array_to_string($1, $2)
  array_concat array_cat list_concat (list, list) list = $1 || $2
  array_append list_append (list, T) list = list_append($1, $2)
  array_distinct list_distinct (list) list = list_sort(list_distinct($1))
  array_sort list_sort sort_array (list) list = list_sort($1)
  array_reverse list_reverse (list) list = list_reverse($1)
  array_max list_max (list) T = list_aggregate($1, 'max')
  array_min list_min (list) T = list_aggregate($1, 'min')
  arrays_overlap list_has_any (list, list) bool = list_has_any($1, $2)
  element_at try_element_at list_extract (list, int) T = $1[$2]
  generate_array (int, int) ints = generate_series($1, $2)
  generate_array (int, int, int) ints = generate_series($1, $2, $3)
  array_generate_range (int, int) ints = range($1, $2)
  generate_date_array (date, date) dates = generate_series($1::TIMESTAMP, $2::TIMESTAMP, INTERVAL 1 DAY)
  generate_date_array (date, date, span) dates = generate_series($1::TIMESTAMP, $2::TIMESTAMP, $3)
  generate_timestamp_array (stamp, stamp, span) stamps = generate_series($1, $2, $3)
  row (any...) text = row($*)
  current_date today curdate () date = TIMESTAMP '${NOW}'
  current_time localtime () time = TIMESTAMP '${NOW}'
  current_timestamp current_datetime now getdate sysdate systimestamp localtimestamp () stamp = '${NOW}'
  get_current_timestamp transaction_timestamp statement_timestamp () stamp = '${NOW}'
  current_timestamp localtimestamp (any) stamp = '${NOW}'
  current_date (any) date = TIMESTAMP '${NOW}'
  current_datetime (any) stamp = '${NOW}'
  date to_date from_iso8601_date (moment) date = $1
  try_to_date (text) date = TRY_CAST($1 AS DATE)
  timestamp datetime to_timestamp to_timestamp_ntz to_timestamp_tz to_timestamp_ltz from_iso8601_timestamp (moment) stamp = $1
  try_to_timestamp try_to_timestamp_ntz try_to_timestamp_tz (text) stamp = TRY_CAST($1 AS TIMESTAMP)
  time to_time (stamp) time = $1
  time make_time time_from_parts (int, int, real) time = make_time($1, $2, $3)
  date make_date (int, int, int) date = make_date($1, $2, $3)
  date_from_parts datefromparts (int, int, int) date = make_date($1, 1, 1) + to_months(($2 - 1)::INTEGER) + to_days(($3 - 1)::INTEGER)
  datetime make_timestamp timestamp_from_parts (int, int, int, int, int, real) stamp = make_timestamp($*)
  add_months (moment, int) moment = $1 + to_months($2::INTEGER)
  last_day last_day_of_month (date) date = last_day($1)
  age (stamp, stamp) span = age($1, $2)
  from_unixtime timestamp_seconds (real) stamp = make_timestamp(($1 * 1000000)::BIGINT)
  timestamp_millis (int) stamp = make_timestamp($1 * 1000)
  timestamp_micros (int) stamp = make_timestamp($1)
  date_from_unix_date (int) date = DATE '1970-01-01' + $1::INTEGER
  unix_date (date) int = $1 - DATE '1970-01-01'
  to_unixtime epoch (stamp) real = epoch($1)
  unix_seconds unix_timestamp (stamp) int = floor(epoch($1))
  unix_millis (stamp) int = epoch_ms($1)
  unix_micros (stamp) int = epoch_us($1)
  dayname (moment) text = dayname($1)
  monthname (moment) text = monthname($1)
`);

const EPOCH_SECONDS = 'to_timestamp (real) stamp = make_timestamp(($1 * 1000000)::BIGINT)';

const OWN: Readonly<Partial<Record<DialectName, readonly Overload[]>>> = {
  bigquery: overloads(String.raw`
    log (real) real = ln($1)
    log (real, real) real = ln($1) / ln($2)
    ^ (int, int) int = xor($1, $2)
    to_hex (text) text = $1
    substr substring (text, int, int) text = substr($1, CASE WHEN $2 = 0 THEN 1 ELSE $2 END, $3)
    regexp_extract regexp_substr (text, text) text = regexp_extract_all($1, $2, regexp_matches($2, '(^|[^\\])\([^?]')::INTEGER)[1]
    datetime (date, time) stamp = $1 + $2
  `),
  databricks: overloads(String.raw`
    log (real) real = ln($1)
    ^ (int, int) int = xor($1, $2)
    split (text, text) texts = string_split_regex($1, $2)
    substr substring (text, int, int) text = substr($1, CASE WHEN $2 = 0 THEN 1 ELSE $2 END, $3)
    regexp_extract (text, text) text = regexp_extract($1, $2, 1)
    regexp_extract (text, text, int) text = CASE WHEN $1 IS NOT NULL THEN coalesce(regexp_extract_all($1, $2, $3::INTEGER)[1], '') END
    regexp_replace (text, text, text) text = regexp_replace($1, $2, regexp_replace($3, '\$(\d)', '\\\1', 'g'), 'g')
    date_add dateadd (date, int) date = $1 + $2::INTEGER
    date_sub (date, int) date = $1 - $2::INTEGER
    datediff date_diff (date, date) int = $1 - $2
    get (list, int) T = $1[$2 + 1]
  `),
  duckdb: overloads(`
    ^ (real, real) real = pow($1, $2)
    ${EPOCH_SECONDS}
    epoch_ms (int) stamp = make_timestamp($1 * 1000)
    regexp_extract (text, text) text = regexp_extract($1, $2)
    regexp_extract (text, text, int) text = CASE WHEN $1 IS NOT NULL THEN coalesce(regexp_extract_all($1, $2, $3::INTEGER)[1], '') END
    regexp_replace (text, text, text) text = regexp_replace($1, $2, $3)
    regexp_replace (text, text, text, text) text = regexp_replace($*)
    array_concat array_cat list_concat (list, list) list = list_concat($1, $2)
    hash (any...) int = hash($*) >> 1
  `),
  postgres: overloads(`
    ^ (real, real) real = pow($1, $2)
    ${EPOCH_SECONDS}
    regexp_replace (text, text, text) text = regexp_replace($1, $2, $3)
    regexp_replace (text, text, text, text) text = regexp_replace($*)
  `),
  redshift: overloads(`
    ^ (real, real) real = pow($1, $2)
    regexp_substr (text, text) text = regexp_extract($1, $2)
  `),
  snowflake: overloads(`
    regexp_like rlike (text, text) bool = regexp_full_match($1, $2)
    substr substring (text, int, int) text = substr($1, CASE WHEN $2 = 0 THEN 1 ELSE $2 END, $3)
    split_part (text, text, int) text = CASE WHEN $1 IS NOT NULL THEN split_part($1, $2, CASE WHEN $3 = 0 THEN 1 ELSE $3 END) END
    array_contains (T, list) bool = list_contains($2, $1)
    dayname (moment) text = strftime($1, '%a')
    monthname (moment) text = strftime($1, '%b')
  `),
  trino: overloads(String.raw`
    contains (list, T) bool = list_contains($1, $2)
    to_hex (text) text = upper(regexp_replace($1, '^0x', ''))
    from_hex (text) text = '0x' || lower(regexp_replace($1, '^0x', ''))
    split_part (text, text, int) text = string_split($1, $2)[$3]
    regexp_replace (text, text, text) text = regexp_replace($1, $2, regexp_replace($3, '\$(\d)', '\\\1', 'g'), 'g')
  `),
};
