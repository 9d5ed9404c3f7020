import { words } from '../text/words';

/** Words that are never a bare name. Every other keyword is one wherever it can be. */
export const RESERVED = words(`
  and as by case distinct else except from having in intersect into is join not on or select then
  union when where with`);

/** Words that a half-typed clause or expression leaves behind, so an alias needs AS before them. */
export const NO_BARE_ALIAS = words(`
  between cross end for full group ilike inner lateral left like limit natural null order outer
  over qualify right using`);

export const JOIN_WORDS = words(`
  all anti any array asof cross directed full global hash inner left loop merge natural outer
  paste positional right semi`);

/** Types that can stand before a string to make a literal. */
export const LITERAL_TYPES = words(`
  bigdecimal bigint bignumeric binary bit bool boolean box bytea char character cidr circle date
  datetime decimal double float float4 float8 geography geometry inet int int2 int4 int8 integer
  ipaddress json jsonb line lseg macaddr money name number numeric path point polygon real regclass
  smallint string text time timestamp timestamp_ltz timestamp_ntz timestamp_tz timestamptz timetz
  tinyint tsquery tsvector uint256 int256 uuid varbinary varchar xml`);

const UNITS = words(`
  century day dayofweek dayofyear decade hour isoweek isoyear microsecond millennium millisecond
  minute month nanosecond quarter second week year`);

export const INTERVAL_UNITS: ReadonlySet<string> = new Set([
  ...[...UNITS].flatMap((unit) => [unit, `${unit}s`]),
  ...words(`
    day_hour day_microsecond day_minute day_second hour_microsecond hour_minute hour_second
    minute_microsecond minute_second second_microsecond year_month`),
]);
