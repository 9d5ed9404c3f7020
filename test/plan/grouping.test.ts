import { describePlans } from './describe-plans';

describePlans('keys', [
  [
    'ordinals and aliases',
    'duckdb',
    'select a, b + 1 as x, count(*) from t group by 1, x',
    't | group t.a, @x(+(t.b, 1)) | select key(t.a), key(@x(+(t.b, 1))) as x, count()',
  ],
  [
    'qualifiers and brackets do not matter',
    'duckdb',
    'select (t.a + (b)) * 2 from t group by a + t.b',
    't | group +(t.a, t.b) | select *(key(+(t.a, t.b)), 2)',
  ],
  [
    'a constant key is matched only as a whole item',
    'duckdb',
    "select 'x' as k, concat('x', a) from t group by 1, a",
    "t | group 'x', t.a | select key('x') as k, concat('x', key(t.a))",
  ],
  [
    'ALL leaves out constants and aggregates',
    'duckdb',
    "select a, 1 as one, current_date, sum(b) as s, s + 1, c || 'x' from t group by all",
    "t | group t.a, ||(t.c, 'x') | select key(t.a), 1 as one, current_date(), sum(t.b) as s, +(@s(sum(t.b)), 1), key(||(t.c, 'x'))",
  ],
  [
    'ALL over an open star',
    'duckdb',
    'select x from (select * from o group by all)',
    'o | group o.x ... | select key(o.x) ... | select x',
  ],
  [
    'ROLLUP',
    'duckdb',
    'select a, grouping(b) from t group by a, rollup (b, c)',
    't | group t.a, t.b, t.c (0,1,2) (0,1) (0) | select key(t.a), grouping(t.b)',
  ],
  [
    'CUBE',
    'duckdb',
    'select 1 from t group by cube (a, b)',
    't | group t.a, t.b (0,1) (0) (1) () | select 1',
  ],
  [
    'GROUPING SETS',
    'duckdb',
    'select 1 from t group by grouping sets ((a, b), a, ())',
    't | group t.a, t.b (0,1) (0) () | select 1',
  ],
]);

describePlans('measures', [
  [
    'an ungrouped column is any value',
    'postgres',
    'select upper(b) from t group by a',
    't | group t.a | select upper(any_value(t.b))',
  ],
  [
    'an unknown function of an ungrouped column aggregates',
    'postgres',
    'select round(my_agg(b)), my_f(a) from t group by a',
    't | group t.a | select round(my_agg(t.b)), my_f(key(t.a))',
  ],
  [
    'so does one with aggregate syntax',
    'postgres',
    'select my_agg(distinct b order by c) filter (where a) from t',
    't | group | select my_agg(distinct t.b by t.c) if t.a',
  ],
  [
    'a window over an aggregate',
    'duckdb',
    'select sum(sum(b)) over (partition by a order by count(*)) from t group by a',
    't | group t.a | window | select sum(sum(t.b)) over (key(t.a); count())',
  ],
  [
    'named windows are spelled out',
    'duckdb',
    'select rank() over w2 from t window w1 as (partition by a), w2 as (w1 order by b desc)',
    't | window | select rank() over (t.a; t.b desc)',
  ],
  [
    'QUALIFY reads an alias',
    'snowflake',
    'select row_number() over (order by a) as n from t where b qualify n = 1',
    't | where t.b | window | qualify @n(row_number() over (; t.a)) = 1 | select row_number() over (; t.a) as n',
  ],
]);

describePlans('ordering', [
  [
    'an output name beats a column',
    'duckdb',
    'select b as a from t order by a desc, 1 limit 3',
    't | select t.b as a | sort a desc, a limit 3',
  ],
  [
    'an expression of selected values needs no helper',
    'duckdb',
    'select distinct a from t order by lower(t.a)',
    't | select t.a | distinct | sort lower(a)',
  ],
  [
    'anything else does',
    'duckdb',
    'select a from t order by b',
    't | select t.a, t.b helper | sort _ | select a',
  ],
  [
    'an aggregate may appear only there',
    'duckdb',
    'select a from t group by a order by sum(b)',
    't | group t.a | select key(t.a), sum(t.b) helper | sort _ | select a',
  ],
  [
    'DISTINCT ON',
    'postgres',
    'select distinct on (b) a from t order by b, a',
    't | select t.a, t.b helper | distinct on _ | sort _, a | select a',
  ],
  ['ALL', 'duckdb', 'select a, b from t order by all', 't | select t.a, t.b | sort a, b'],
  [
    'after a set operation',
    'duckdb',
    'select a from t union select d from u order by a limit 1',
    'union [t | select t.a] [u | select u.d] -> a/d | sort a limit 1',
  ],
]);
