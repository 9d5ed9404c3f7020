import { words } from '../../text/words';

/**
 * What the binder must know of functions, by lower-case name. The lists span all dialects: a name
 * is here only if no engine gives it another kind.
 */
export const AGGREGATE_FUNCTIONS = words(`
  any any_value approx_count_distinct approx_distinct approx_most_frequent approx_percentile
  approx_percentile_accumulate approx_percentile_combine approx_quantile approx_quantiles approx_set
  approx_top_count approx_top_k approx_top_sum approximate_count_distinct approximate_jaccard_index
  approximate_similarity arbitrary arg_max arg_max_null arg_min arg_min_null argmax argmin array_agg
  array_concat_agg array_union_agg array_unique_agg arrayagg avg bit_and bit_or bit_xor bitand_agg
  bitmap_construct_agg bitmap_or_agg bitor_agg bitstring_agg bitwise_and_agg bitwise_or_agg
  bitwise_xor_agg bitxor_agg bool_and bool_or booland_agg boolor_agg boolxor_agg checksum
  collect_list collect_set corr count count_if count_min_sketch count_star countif covar_pop
  covar_samp entropy every favg first fsum geomean geometric_mean group_concat grouping grouping_id
  hash_agg histogram histogram_exact histogram_numeric hll hll_accumulate hll_combine
  hll_count.init hll_count.merge hll_count.merge_partial hll_create_sketch hll_sketch_agg
  hll_union_agg json_agg json_arrayagg json_group_array json_group_object json_group_structure
  json_object_agg json_objectagg jsonb_agg jsonb_object_agg kahan_sum kurtosis kurtosis_pop last
  list listagg logical_and logical_or mad map_agg map_union max max_by mean median min min_by minhash
  minhash_combine mode multimap_agg numeric_histogram object_agg percentile percentile_approx
  percentile_cont percentile_disc product qdigest_agg quantile quantile_cont quantile_disc range_agg
  range_intersect_agg reduce_agg regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope
  regr_sxx regr_sxy regr_syy reservoir_quantile sem set_agg set_union skew skewness some
  st_centroid_agg st_extent st_union_agg std stddev stddev_pop stddev_samp string_agg sum sumkahan
  tdigest_agg try_avg try_sum var_pop var_samp variance variance_pop variance_samp wavg weighted_avg
  xmlagg first_value last_value
`);

/** Functions and operators known to work on one row. Any other may be a user's aggregate. */
export const SCALAR_FUNCTIONS = words(`
  abs acos add_months age array array_append array_cat array_concat array_construct
  array_construct_compact array_contains array_distinct array_join array_length array_size
  array_slice array_sort array_to_string ascii asin atan atan2 btrim cardinality cbrt ceil ceiling
  char char_length character_length charindex chr coalesce collate concat concat_ws contains
  convert convert_timezone cos date date_add date_diff date_format date_from_parts date_parse
  date_part date_sub date_trunc dateadd datediff datepart datetime datetime_add datetime_diff
  datetime_sub datetime_trunc day dayname dayofmonth dayofweek dayofyear degrees div div0 div0null
  element_at ends_with endswith epoch exp extract farm_fingerprint field floor format format_date
  format_datetime format_timestamp from_unixtime get get_json_object get_path greatest hash hour
  ilike index initcap instr interval json_build_object json_extract json_extract_path_text
  json_extract_scalar json_extract_string json_object json_query json_value jsonb_build_object
  lambda last_day least left len length like list_contains list_filter list_transform ln log log10
  log2 lower lpad ltrim make_date map md5 minute mod month monthname months_between named_struct
  negate nullif nullifzero object_construct object_construct_keep_null parse_date parse_json
  parse_timestamp position pow power quarter radians regexp_contains regexp_extract regexp_like
  regexp_matches regexp_replace regexp_substr repeat replace reverse right rlike round row rpad rtrim
  safe_add safe_divide safe_multiply safe_subtract second sha1 sha2 sha256 sign sin size slice split
  split_part sqrt starts_with startswith strftime strpos strptime struct substr substring tan time
  timediff timestamp timestamp_add timestamp_diff timestamp_sub timestamp_trunc timestampadd
  timestampdiff timezone to_char to_date to_decimal to_hex to_json to_json_string to_number
  to_timestamp to_timestamp_ntz to_varchar translate trim trunc truncate try_divide try_to_date
  try_to_number try_to_timestamp unix_timestamp upper week weekofyear width_bucket year zeroifnull
`);

/** Functions in which a table's alias is more likely its row than a column of the same name. */
export const ROW_FUNCTIONS = words(`
  any_value arg_max arg_min array_agg hstore json_agg jsonb_agg list max_by min_by row_to_json
  to_json to_json_string to_jsonb
`);

/** Called without brackets. */
export const NILADIC_FUNCTIONS = words(`
  current_catalog current_date current_datetime current_role current_schema current_time
  current_timestamp current_user current_user_id localtime localtimestamp session_user sysdate
  system_user systimestamp
`);

/** Built into some engines, and ordinary column names in others. */
export const WORDS_OF_LAST_RESORT = words(`
  cmax cmin connect_by_iscycle connect_by_isleaf default file_row_number filename level oid rowid
  rownum user xmax xmin
`);

const PSEUDO_COLUMNS = words(`
  _file_name _metadata _partitiondate _partitiontime _table_suffix ctid tableoid
  $bucket $file_modified_time $file_size $partition $path $size $spectrum_oid
`);

export function isPseudoColumn(word: string): boolean {
  return PSEUDO_COLUMNS.has(word) || word.startsWith('metadata$');
}

export const DATE_PARTS = words(`
  c cent centuries century d date day dayofmonth dayofweek dayofweek_iso dayofweekiso dayofyear days
  dd dec decade decades dow dow_iso doy dw dw_iso dy epoch epoch_microsecond epoch_microseconds
  epoch_millisecond epoch_milliseconds epoch_nanosecond epoch_nanoseconds epoch_second epoch_seconds
  h hh hour hours hr hrs isodow isoweek isoyear m mi microsec microsecond microseconds mil millennia
  millennium millisec millisecond milliseconds min mins minute minutes mm mon mons month months ms
  msec msecs nanosec nanosecond nanoseconds ns nsec nsecond nseconds q qtr qtrs quarter quarters s
  sec second seconds secs timezone timezone_hour timezone_minute tzh tzm us usec usecs w week
  week_iso weekday weekday_iso weekiso weekofyear weekofyear_iso weekofyeariso weeks wk woy wy y
  year yearday yearofweek yearofweekiso years yr yrs yy yyy yyyy
`);

/** Where a function may take a bare date part, if it has at least `arity` arguments. */
export const DATE_PART_ARGUMENTS: ReadonlyMap<
  string,
  { readonly arity: number; readonly positions: readonly number[] }
> = new Map([
  ...each('date_part datepart datename pgdate_part extract', { arity: 2, positions: [0] }),
  ...each('date_trunc datetrunc', { arity: 2, positions: [0, 1] }),
  ...each('datetime_trunc time_trunc timestamp_trunc last_day trunc', { arity: 2, positions: [1] }),
  ...each('date_add dateadd timeadd timestampadd timestamp_add', { arity: 3, positions: [0] }),
  ...each('datediff timediff timestampdiff', { arity: 3, positions: [0] }),
  ...each('date_diff datetime_diff time_diff timestamp_diff', { arity: 3, positions: [0, 2] }),
]);

/** Other arguments that are keywords: a type, or a Unicode normal form. */
export const KEYWORD_ARGUMENTS: ReadonlyMap<string, number> = new Map([
  ['convert', 0],
  ['try_convert', 0],
  ['normalize', 1],
  ['normalize_and_casefold', 1],
]);

export function each<Value>(names: string, value: Value): [string, Value][] {
  return [...words(names)].map((name) => [name, value]);
}
