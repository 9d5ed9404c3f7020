export type Type = 'int' | 'text' | 'bool' | 'date';

export const TYPES: readonly Type[] = ['int', 'int', 'int', 'text', 'text', 'bool', 'date'];

/** So few that rows collide. No text holds the `|` and `~` that hashes are made with. */
export const LITERALS: Readonly<Record<Type, readonly string[]>> = {
  int: ['0', '1', '1', '2', '3'],
  text: ["'x'", "'x'", "'y'", "'X'", "''"],
  bool: ['true', 'false'],
  date: ["date '2026-01-01'", "date '2026-01-02'", "date '2026-02-01'"],
};

export const SQL_TYPES: Readonly<Record<Type, string>> = {
  int: 'integer',
  text: 'varchar',
  bool: 'boolean',
  date: 'date',
};

/**
 * In a template, `<int>` is any expression of that type and `<same>` one of the template's own.
 * `<#int>` is a literal, `<@int>` a column, `<any>` of any type, and `<if>` a condition.
 */
export const OF_ANY_TYPE = [
  'coalesce(<same>, <#same>)',
  'coalesce(<@same>, <@same>)',
  'coalesce(<same>, <same>, <same>)',
  'ifnull(<same>, <same>)',
  'nullif(<same>, <#same>)',
  'nullif(<same>, <same>)',
  'case when <if> then <same> end',
  'case when <if> then <same> else <same> end',
  'case when <if> then <#same> else <#same> end',
  'case when <if> then <#same> when <if> then <same> else <same> end',
  'case <@int> when 1 then <same> when <@int> then <same> else <#same> end',
  'if(<if>, <same>, <same>)',
  'greatest(<same>, <same>)',
  'least(<same>, <same>)',
];

const list = (text: string) => text.split(/\s*;\s*/).filter(Boolean);

export const OF_TYPE: Readonly<Record<Type, readonly string[]>> = {
  int: list(`(<int> + <int>); (<@int> + 1); (<@int> - 1); (1 - <@int>); (<int> - <int>);
    (<int> * <int>); (<@int> * 0); (<@int> * 2); (<int> % <int>); (<int> // <int>); (- <@int>);
    mod(<int>, 2); cast(<int> as bigint); cast(<if> as integer); try_cast(<text> as integer);
    try_cast(<int> / <int> as integer); abs(<int> - 1); sign(<int>); round(<int>, <#int>);
    cast(floor(<int> / 2) as integer); cast(ceil(<int> / 2) as integer); trunc(<int>);
    length(<text>); len(<text>); strpos(<text>, <text>); instr(<text>, <text>);
    position(<text> in <text>); year(<date>); month(<date>); day(<date>); quarter(<date>);
    dayofweek(<date>); extract(month from <date>); date_part('day', <date>);
    date_diff('day', <date>, <date>); datediff('month', <date>, <date>); ([<int>, <int>][<int>]);
    array_length([<int>]); ({'n': <int>}).n; try(cast(<text> as integer));
    try_cast(power(<int>, <#int>) as integer); cast(sqrt(abs(<int>)) as integer);
    cast(floor(random() * 2) as integer)`),
  text: list(`(<text> || <text>); (<@text> || 'x'); ('x' || <@text>); concat(<text>, <text>);
    concat(<@text>, 'x'); concat_ws('-', <text>, <text>); cast(<any> as varchar);
    cast(<@int> as varchar); try_cast(<any> as varchar); lower(<text>); upper(<text>);
    trim(<text>); ltrim(<text>, <text>); rtrim(<text>); left(<text>, <int>); right(<text>, 1);
    substring(<text>, <int>, <int>); substr(<text>, 2); replace(<text>, <text>, <text>);
    translate(<text>, 'x', 'y'); reverse(<text>); lpad(<text>, 2, 'x'); rpad(<text>, 1, 'x');
    repeat(<text>, <#int>); split_part(<text>, 'x', <int>); regexp_replace(<text>, 'x', <text>);
    regexp_extract(<text>, 'x'); strftime(<date>, '%m'); (<@text> || null); hex(<@text>);
    to_hex(<int>); typeof(<any>); cast(uuid() as varchar); md5(<text>); sha256(<text>);
    md5(cast(<@any> as varchar)); upper(md5(<@text>));
    md5(cast(<@any> as varchar) || '|' || cast(<@any> as varchar));
    md5(coalesce(cast(<@any> as varchar) || '|' || cast(<@any> as varchar), '~'));
    sha1(concat(cast(<@int> as varchar), '|', cast(<@int> as varchar)));
    md5(coalesce(cast(<@any> as varchar), '~') || '|' || coalesce(cast(<@any> as varchar), '~'))`),
  bool: list(`<if>; <if>; <if>; (not <@bool>); cast(<int> as boolean)`),
  date: list(`cast(date_trunc('month', <date>) as date); last_day(<date>); current_date;
    cast(<date> + interval 1 day as date); cast(cast(<date> as timestamp) as date);
    cast(date_add(<date>, interval (<#int>) day) as date); try_cast(<text> as date)`),
};

export const CONDITIONS = list(`<text> like 'x%'; <text> not ilike <text>; <@bool>; not <@bool>;
  <bool> is true; <bool> is not true; <bool> is false; <bool> is not false;
  <int> between <int> and <int>; <int> not between <int> and <int>; <int> in (<int>, <int>);
  <@int> not in (<int>, <#int>); <@int> in (1, null); <@int> in (<#int>); <@int> in (1, 2);
  <@text> in ('x', 'y'); <@text> not in ('x', ''); starts_with(<text>, <text>);
  contains(<text>, <text>); coalesce(<@bool>, false); coalesce(<@bool>, true);
  not coalesce(<@bool>, true); coalesce(<if>, <#bool>); not (<if>); not (<if>);
  (<@int>, <@text>) = (<@int>, <@text>); (<@int>, <@int>) <> (<@int>, 1);
  (<@int>, <@int>) in ((1, 1), (2, 0))`);

export const AGGREGATES: Readonly<Record<Type | 'any', readonly string[]>> = {
  any: list(`min(<same>); max(<@same>); any_value(<@same>); arbitrary(<@same>); first(<@same>);
    last(<@same>); mode(<@same>); arg_max(<@same>, <@int>); min_by(<@same>, <@int>)`),
  int: list(`count(*); count(*); count(<@any>); count(distinct <@any>); sum(<int>); sum(<@int>);
    count_if(<if>); approx_count_distinct(<@any>)`),
  text: list(`string_agg(<text>, ',')`),
  bool: list(`bool_and(<if>); bool_or(<@bool>)`),
  date: list(`max(<date>)`),
};

export const OFFSETS = list(`lag(<@same>); lead(<@same>, 1, <same>); lag(<@same>, 1, <#same>);
  first_value(<@same>); first_value(<@same> ignore nulls); last_value(<@same>);
  nth_value(<@same>, 2)`);

export const FRAMES = [
  '',
  '',
  '',
  'rows between unbounded preceding and unbounded following',
  'rows between unbounded preceding and current row',
  'rows between unbounded preceding and 1 preceding',
  'rows between 1 preceding and 1 following',
  'rows between 1 following and unbounded following',
  'range between current row and unbounded following',
  'rows between unbounded preceding and unbounded following exclude current row',
];
