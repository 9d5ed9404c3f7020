import { words } from '../../text/words';

/** Whether some engine gives a meaning of its own to a name that no table lists. */
export function mayBeBuiltIn(name: string): boolean {
  return /^[_$@#:\d]|[$.]|^(?:current|utc|session)_|^sys[a-z]+$/i.test(name) || has(BUILT_IN, name);
}

/** Whether a function may take the word as a date part, a type, a style or a mode. */
export function mayBeKeywordArgument(word: string, call: string): boolean {
  const isOperator = !/^[a-z_]/.test(call) || has(TAKES_ONLY_VALUES, call);
  return !isOperator && (has(KEYWORDS, word.replace(/s$/i, '')) || has(KEYWORDS, word));
}

function has(set: ReadonlySet<string>, word: string): boolean {
  return set.has(word.toLowerCase());
}

const BUILT_IN = words(`
  true false null unknown nan infinity localtime localtimestamp user rowid rownum ora_rowscn
  deletexid insertxid input__file__name grouping__id file_index
`);

const TAKES_ONLY_VALUES = words('coalesce nullif lower upper abs like ilike negate greatest least');

const KEYWORDS = words(`
  millennium century decade year quarter month week day hour minute second millisecond microsecond
  nanosecond epoch epoch_second epoch_millisecond epoch_microsecond epoch_nanosecond isoyear isoweek
  isodow dow doy dayofweek dayofweekiso dayofweek_iso dayofmonth dayofyear weekday weekofyear weekiso
  week_iso iso_week yearofweek yearofweekiso timezone timezone_hour timezone_minute tzh tzm
  y yy yyy yyyy yr q qq qtr m mm mon w wk ww wy woy d dd dw dy h hh hr mi min n s ss sec ms msec us
  usec mcs ns nsec sunday monday tuesday wednesday thursday friday saturday
  bigint binary bit bool boolean bytes char date datetime datetime2 datetimeoffset decimal double
  float float64 int int64 integer json money nchar numeric nvarchar real smallint string text time
  timestamp timestamptz tinyint uniqueidentifier uuid varbinary varchar max
  nfc nfd nfkc nfkd both leading trailing utf8 round_half_even round_half_away_from_zero
  system bernoulli model table
`);
