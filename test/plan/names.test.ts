import { describePlans } from './describe-plans';

describePlans('CTEs', [
  [
    'a later CTE reads an earlier one',
    'duckdb',
    'with x as (select a from t), y as (select a as k from x) select k from y',
    'y{x{t | select t.a} | select x.a as k} | select y.k',
  ],
  [
    'a CTE hides a table, but not from itself',
    'duckdb',
    'with t as (select b from t) select * from t',
    't{t | select t.b} | select t.b',
  ],
  [
    'an inner CTE hides an outer one only inside',
    'duckdb',
    'with x as (select a from t) select * from (with x as (select d from u) select * from x) s, x',
    'x{u | select u.d} | select x.d | inner [x{t | select t.a}] | select d, x.a',
  ],
  [
    'a column list renames the first columns',
    'postgres',
    'with x (k) as (select a, b from t) select * from x',
    'x{t | select t.a, t.b | select a as k, b} | select x.k, x.b',
  ],
  [
    "a recursive CTE reads itself with its anchor's columns",
    'postgres',
    'with recursive r (n) as (select 1 union all select n + 1 from r) select n from r',
    'r{union [values () | select 1] [recursion | select +(recursion.n, 1)] -> / | select _ as n} | select r.n',
  ],
  [
    'RECURSIVE may be left out',
    'snowflake',
    'with r as (select a from t union all select a from r) select a from r',
    'r{union [t | select t.a] [recursion | select recursion.a] -> a/a} | select r.a',
  ],
  [
    'VALUES takes a column list',
    'duckdb',
    'select k from (values (1, 2), (3, 4)) x (k)',
    'values (1, 2) (3, 4) | select col0 as k, col1 | select k',
  ],
]);

describePlans('subqueries', [
  [
    'a subquery reads the outer query',
    'duckdb',
    'select a from t where not exists (select 1 from u where u.a = t.a and d = b)',
    't | where not exists{u | where (u.a = t.a and u.d = t.b) | select 1} | select t.a',
  ],
  [
    'the inner table wins',
    'duckdb',
    'select 1 from t where a in (select a from u)',
    't | where t.a in{u | select u.a} | select 1',
  ],
  [
    'an open inner table wins in its select list',
    'duckdb',
    'select 1 from t where a in (select a from o)',
    't | where t.a in{o | select o.a} | select 1',
  ],
  [
    'either may be meant in a condition',
    'duckdb',
    'select 1 from t where exists (select 1 from o where x = a)',
    't | where exists{o | where o.x = a?o/t | select 1} | select 1',
  ],
  [
    'a correlated read in a grouped query is of the key',
    'duckdb',
    'select (select max(d) from u where u.a = t.a) from t group by a',
    't | group t.a | select scalar{u | where u.a = key(t.a) | group | select max(u.d)}',
  ],
  [
    'LATERAL sees the left side',
    'postgres',
    'select k from t, lateral (select b as k) s',
    't | inner lateral [values () | select t.b as k] | select k',
  ],
  [
    'DuckDB needs no LATERAL',
    'duckdb',
    'select k from t, (select b as k) s',
    't | inner lateral [values () | select t.b as k] | select k',
  ],
  [
    'Postgres does',
    'postgres',
    'select k from t, (select b as k) s',
    't | inner [values () | select b? as k] | select k',
  ],
]);

describePlans('lateral aliases', [
  [
    'an alias is read by a later item',
    'duckdb',
    'select a + 1 as x, x * 2 as y from t',
    't | select +(t.a, 1) as x, *(@x(+(t.a, 1)), 2) as y',
  ],
  [
    "the table's column beats the alias",
    'duckdb',
    'select a * 2 as a, a as again from t',
    't | select *(t.a, 2) as a, t.a as again',
  ],
  [
    'over an open table the alias wins',
    'snowflake',
    'select f(p) as x, x as y from o where x > 0',
    'o | where @x(f(o.p)) > 0 | select f(o.p) as x, @x(f(o.p)) as y',
  ],
  [
    'unless its own definition shows the column',
    'snowflake',
    'select x * 2 as x, x as again from o',
    'o | select *(o.x, 2) as x, o.x as again',
  ],
  [
    'or the dialect has no lateral aliases',
    'postgres',
    'select f(p) as x, x as y from o',
    'o | select f(o.p) as x, o.x as y',
  ],
  [
    "an aggregate's alias is not read inside an aggregate",
    'snowflake',
    'select sum(p) as x, max(x) from o',
    'o | group | select sum(o.p) as x, max(o.x)',
  ],
  [
    'GROUP BY prefers the column',
    'snowflake',
    'select f(a) as a from t group by a',
    't | group t.a | select f(key(t.a)) as a',
  ],
  [
    "BigQuery's prefers the alias",
    'bigquery',
    'select f(a) as a from t group by a',
    't | group @a(f(t.a)) | select key(@a(f(t.a))) as a',
  ],
  [
    'HAVING takes the alias over an ungrouped column',
    'duckdb',
    'select sum(b) as b from t group by a having b > 1',
    't | group t.a | having @b(sum(t.b)) > 1 | select sum(t.b) as b',
  ],
  [
    'ON may read an alias',
    'snowflake',
    'select b + 1 as k from t join u on k = d',
    't | inner [u] on @k(+(t.b, 1)) = u.d | select +(t.b, 1) as k',
  ],
]);

describePlans('case', [
  [
    'folding picks among names that differ in case',
    'snowflake',
    'select x, "x" from (select 1 as "x", 2 as x) s',
    'values () | select 1 as x, 2 as x | select x, x',
  ],
  ['any case is the fallback', 'postgres', 'select "A" from t', 't | select t.a'],
  ['a schema may qualify a table', 'postgres', 'select s.o.x from s.o', 's.o | select o.x'],
]);

describePlans('words', [
  [
    'a date part is no column',
    'snowflake',
    "select dateadd(day, 1, day), date_trunc(month, x), date_trunc('day', month) from o",
    "o | select dateadd(<day>, 1, o.day), date_trunc(<month>, o.x), date_trunc('day', o.month)",
  ],
  [
    "BigQuery's comes last",
    'bigquery',
    'select date_trunc(day, month), date_diff(x, y, week(monday)) from o',
    'o | select date_trunc(o.day, <month>), date_diff(o.x, o.y, <week(monday)>)',
  ],
  [
    "Spark's two-argument DATEDIFF has none",
    'databricks',
    'select datediff(day, x) from o',
    'o | select datediff(o.day, o.x)',
  ],
  [
    'niladic functions and pseudo-columns',
    'snowflake',
    'select current_date, metadata$filename, s.nextval from t',
    't | select current_date(), <metadata$filename>, <s.nextval>',
  ],
  [
    "a lambda's parameter hides a column",
    'duckdb',
    'select list_transform(b, a -> a + c), [x.k for x in b] from t',
    "t | select list_transform(t.b, lambda(+(<a>, t.c))), list_transform(t.b, lambda(field(<x>, 'k')))",
  ],
  [
    "a table's alias is its row",
    'bigquery',
    'select to_json(u), u from u',
    'u | select to_json(row(u.a, u.d)), row(u.a, u.d)',
  ],
  [
    'a table named like its column is the column',
    'snowflake',
    'select source from source',
    'source | select source.source',
  ],
]);

describePlans('paths', [
  [
    'table, column, field',
    'bigquery',
    'select t.a.x, b.y.z from t',
    "t | select field(t.a, 'x'), field(field(t.b, 'y'), 'z')",
  ],
  [
    'a struct column of an open table',
    'bigquery',
    'select s.x from o',
    "o | select field(o.s, 'x')",
  ],
  [
    'a misspelt alias in Snowflake is unresolved',
    'snowflake',
    'select s.x from o',
    'o | select x?',
  ],
  [
    'a JSON path',
    'snowflake',
    'select a:x.y::int from t',
    "t | select field(field(t.a, 'x'), 'y')::int",
  ],
  [
    'the fields of a struct are open',
    'bigquery',
    'select x from (select a.* from t)',
    "t | select field(t.a, 'x') ... | select x",
  ],
  ['a chained call', 'duckdb', 'select a.lower() from t', 't | select lower(t.a)'],
]);

describePlans('canonical forms', [
  [
    'conditionals are CASE',
    'snowflake',
    'select iff(a, 1, 2), nvl2(a, 1, 2), decode(a, 1, 2, null, 3, 4), case a when 1 then 2 end from t',
    't | select case(t.a, 1, 2), case(t.a is not null, 1, 2), case(t.a = 1, 2, t.a not distinct null, 3, 4), case(t.a = 1, 2)',
  ],
  [
    'null functions',
    'snowflake',
    'select ifnull(a, b), nvl(a, b), equal_null(a, b), a is not distinct from b, a not like b from t',
    't | select coalesce(t.a, t.b), coalesce(t.a, t.b), t.a not distinct t.b, t.a not distinct t.b, not(like(t.a, t.b))',
  ],
  [
    'a qualified function is another function',
    'bigquery',
    'select safe.parse_date(a, b) from t',
    't | select safe.parse_date(t.a, t.b)',
  ],
  [
    'SELECT AS STRUCT in an expression is one column',
    'bigquery',
    'select array(select as struct a, d from u) from t',
    "t | select array{u | select u.a, u.d | select struct('a', a, 'd', d)}",
  ],
]);

describePlans('shared names', [
  [
    'two tables with one alias',
    'trino',
    'select x.b, x.d from t x, u x',
    't | inner [u] | select x.b, x.d',
  ],
  [
    'an UNNEST alias hides a column',
    'bigquery',
    'select b from t, unnest(a) as b',
    't | inner lateral [unnest(t.a)] | select b.b',
  ],
  [
    'a subquery reads an outer alias',
    'snowflake',
    'select a + 1 as k, (select max(d) + k from u) from t group by a',
    't | group t.a | select +(key(t.a), 1) as k, scalar{u | group | select +(max(u.d), @k(+(key(t.a), 1)))}',
  ],
  [
    'a renamed column can be sorted by',
    'snowflake',
    'select * rename (x as y) from o order by y',
    'o | select o.x as y ... | sort y',
  ],
  [
    'a window reads an expanded value',
    'duckdb',
    'select unnest(a) as k, rank() over (order by k) from t',
    't | inner lateral [unnest(t.a)] | window | select unnest.unnest as k, rank() over (; @k(unnest.unnest))',
  ],
  [
    'IGNORE NULLS does not make a scalar function an aggregate',
    'snowflake',
    'select last_value(coalesce(a, b) ignore nulls) over (order by c) from t',
    't | window | select last_value(coalesce(t.a, t.b)) over (; t.c)',
  ],
]);
