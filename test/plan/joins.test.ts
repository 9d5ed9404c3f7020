import { describePlans } from './describe-plans';

describePlans('USING', [
  [
    'its columns come first',
    'postgres',
    'select * from u join v using (d)',
    'u | inner [v] on u.d = v.d | select u.d, u.a, v.a, v.e',
  ],
  [
    'DuckDB leaves them in place',
    'duckdb',
    'select * from u join v using (d)',
    'u | inner [v] on u.d = v.d | select u.a, u.d, v.a, v.e',
  ],
  [
    'twice',
    'postgres',
    'select * from t join u using (a) join v using (d, a)',
    't | inner [u] on t.a = u.a | inner [v] on (u.d = v.d and t.a = v.a) | select u.d, t.a, t.b, t.c, v.e',
  ],
  [
    'twice in DuckDB',
    'duckdb',
    'select * from t join u using (a) right join v using (d, a)',
    't | inner [u] on t.a = u.a | right [v] on (u.d = v.d and t.a = v.a) | select v.a, t.b, t.c, v.d, v.e',
  ],
  [
    "a RIGHT join takes the right side's",
    'postgres',
    'select a, t.a from t right join u using (a)',
    't | right [u] on t.a = u.a | select u.a, t.a',
  ],
  [
    'a FULL join merges them',
    'postgres',
    'select a from t full join u using (a)',
    't | full [u] on t.a = u.a | select coalesce(t.a, u.a)',
  ],
  [
    'NATURAL',
    'postgres',
    'select * from u natural join v',
    'u | inner [v] on (u.a = v.a and u.d = v.d) | select u.a, u.d, v.e',
  ],
  [
    'NATURAL over an open table',
    'postgres',
    'select 1 from u natural join o',
    'u | inner [o] on HOLE | select 1',
  ],
]);

describePlans('shape', [
  [
    'a comma binds last',
    'postgres',
    'select 1 from t, u right join v on u.d = v.d',
    't | inner [u | right [v] on u.d = v.d] | select 1',
  ],
  [
    'but not in BigQuery',
    'bigquery',
    'select 1 from t, u right join v on u.d = v.d',
    't | inner [u] | right [v] on u.d = v.d | select 1',
  ],
  [
    'brackets',
    'postgres',
    'select e from t left join (u join v using (d)) on t.a = u.a',
    't | left [u | inner [v] on u.d = v.d] on t.a = u.a | select v.e',
  ],
  [
    'a semi join hides its right side',
    'duckdb',
    'select * from t semi join u on t.a = u.a',
    't | semi [u] on t.a = u.a | select t.a, t.b, t.c',
  ],
  [
    'ASOF',
    'duckdb',
    'select 1 from t asof join u on t.a >= u.a',
    't | inner nearest [u] on t.a >= u.a | select 1',
  ],
  [
    'a name in two tables is unresolved',
    'postgres',
    'select a from t, u',
    't | inner [u] | select a?t/u',
  ],
]);

describePlans('expansion', [
  [
    'UNNEST with names',
    'trino',
    'select x, n from t cross join unnest(a) with ordinality as e (x, n)',
    't | inner lateral [unnest(t.a)] | select e.x, e.n',
  ],
  [
    "BigQuery's alias is the element",
    'bigquery',
    'select e, e.k, n from t, unnest(a) as e with offset as n',
    "t | inner lateral [unnest(t.a)] | select e.e, field(e.e, 'k'), e.n",
  ],
  [
    'an unnamed array of structs gives its fields',
    'bigquery',
    'select (select value from unnest(a) where key = b) from t',
    't | select scalar{unnest(t.a) | where unnest.key = t.b | select unnest.value}',
  ],
  [
    'an implicit array join',
    'bigquery',
    'select e.k from t left join t.a as e',
    "t | left lateral [unnest(t.a)] | select field(e.e, 'k')",
  ],
  [
    'FLATTEN, outer',
    'snowflake',
    'select f.value, index from t, lateral flatten(input => a, outer => true) f',
    't | left lateral [flatten(t.a, true)] | select f.value, f.index',
  ],
  [
    'LATERAL VIEW OUTER',
    'databricks',
    'select i, x from t lateral view outer posexplode(a) e as i, x',
    't | left lateral [posexplode(t.a)] | select e.i, e.x',
  ],
  [
    'in a select list',
    'duckdb',
    'select a, unnest(b) as x from t where c',
    't | where t.c | inner lateral [unnest(t.b)] | select t.a, unnest.unnest as x',
  ],
  [
    'before a GROUP BY that reads it',
    'postgres',
    'select unnest(b) as x, count(*) from t group by 1',
    't | inner lateral [unnest(t.b)] | group unnest.unnest | select key(unnest.unnest) as x, count()',
  ],
  [
    'with several names',
    'databricks',
    'select explode(b) as (k, w) from t',
    't | inner lateral [explode(t.b)] | select explode.k as k, explode.w as w',
  ],
  [
    'a series',
    'postgres',
    'select n from generate_series(1, 3) as n',
    'generate_series(1, 3) | select n.n',
  ],
]);

describePlans('pivots', [
  [
    'PIVOT',
    'snowflake',
    "select * from t pivot (sum(c) for b in ('x', 'y'))",
    "t | pivot sum(t.c) if t.b = 'x', sum(t.c) if t.b = 'y' | select a, 'x', 'y'",
  ],
  [
    'a dynamic PIVOT',
    'duckdb',
    'select a, x from (pivot t on b using sum(c))',
    't | pivot sum(t.c) if <pivot> ... | select a, x ... | select a, x',
  ],
  [
    'UNPIVOT',
    'snowflake',
    'select * from t unpivot (w for k in (b, c))',
    't | unpivot t.b/t.c as B/C | select a, k, w',
  ],
  [
    'UNPIVOT of an open table',
    'snowflake',
    'select x, w from o unpivot (w for k in (b, c))',
    'o | unpivot o.b/o.c as B/C ... | select x, w',
  ],
]);
