import { describePlans } from './describe-plans';

describePlans('open relations', [
  [
    'the only open table has the name',
    'duckdb',
    'select x, a from t, o',
    't | inner [o] | select o.x, t.a',
  ],
  [
    'a documented column wins',
    'duckdb',
    'select h from half, o',
    'half | inner [o] | select half.h',
  ],
  [
    'so does one used with a qualifier later on',
    'duckdb',
    'select x from o, p where p.x > 0',
    'o | inner [p] | where p.x > 0 | select p.x',
  ],
  ['otherwise it is not guessed', 'duckdb', 'select x from o, p', 'o | inner [p] | select x?o/p'],
  ['a closed table lacks it', 'duckdb', 'select x, t.y from t', 't | select x?, y?'],
  [
    'a name is threaded through stars and CTEs',
    'duckdb',
    'with s as (select * from o), r as (select * from s) select x from r',
    'r{s{o | select o.x ...} | select s.x ...} | select r.x',
  ],
  [
    'a star lists what its own query uses',
    'duckdb',
    'select * from o where x',
    'o | where o.x | select o.x ...',
  ],
  [
    'two open stars leave it unresolved',
    'duckdb',
    'select x from (select * from o, p) s',
    'o | inner [p] | select x?o/p ... | select x',
  ],
  [
    'an excluded name stays excluded',
    'duckdb',
    'select x, y from (select * exclude (x) from o) s',
    'o | select o.y ... | select x?, y',
  ],
  [
    'and so does a renamed one',
    'snowflake',
    'select x, y from (select * rename (x as y) from o) s',
    'o | select o.x as y ... | select x?, y',
  ],
  [
    'star modifiers',
    'duckdb',
    'select * exclude (a) replace (b + 1 as b) rename (c as z) from t',
    't | select +(t.b, 1) as b, t.c as z',
  ],
  ["a star's pattern", 'snowflake', "select * ilike '%B' from t", 't | select t.b'],
]);

describePlans('set operations', [
  [
    'by position',
    'duckdb',
    'select a, b from t union all select d, a from u',
    'union [t | select t.a, t.b] [u | select u.d, u.a] -> a/d b/a',
  ],
  [
    'by name',
    'duckdb',
    'select a, b from t union all by name select d, a from u',
    'union [t | select t.a, t.b] [u | select u.d, u.a] -> a/a b/padded padded/d',
  ],
  [
    "an open arm's columns are unknown",
    'duckdb',
    'select x from (select * from o union all select * from p)',
    'union [o | select o.x ...] [p | select ...] -> x/unknown ... | select x',
  ],
  [
    'except at its ends',
    'duckdb',
    'select 1 as k, *, 2 as z from o union all select 3 as l, *, 4 as y from p',
    'union [o | select 1 as k, 2 as z ...] [p | select 3 as l, 4 as y ...] -> k/l z/y ...',
  ],
  [
    'or where both arms pass on one table',
    'duckdb',
    'select x from (select * from o union all select * from o)',
    'union [o | select o.x ...] [o | select o.x ...] -> x/x ... | select x',
  ],
  [
    'by name with one open arm',
    'duckdb',
    'select x from (select a from t union all by name select * from o)',
    'union [t | select t.a] [o | select o.x ...] -> a/unknown padded/x ... | select x',
  ],
]);

describePlans('holes', [
  [
    'in a select list',
    'duckdb',
    'select x from (select a, HOLE from t)',
    't | select t.a, HOLE ... | select x',
  ],
  ['with an alias', 'duckdb', 'select HOLE as x from t', 't | select HOLE as x'],
  [
    'after an item, the key survives',
    'duckdb',
    'select a HOLE from t group by a',
    't | group t.a | select key(t.a) ...',
  ],
  [
    'before an item it may be DISTINCT',
    'duckdb',
    'select HOLE a from t',
    't | select HOLE as a ... | hole',
  ],
  [
    'in GROUP BY',
    'duckdb',
    'select a, count(*) from t group by a, HOLE',
    't | group t.a ... | hole drops | select key(t.a), count()',
  ],
  [
    'an ordinal past one',
    'duckdb',
    'select a, HOLE, b from t group by 1, 3',
    't | group t.a ... | select key(t.a), any_value(t.b) ...',
  ],
  [
    'after a condition',
    'duckdb',
    'select a from t where b = 1 HOLE',
    't | where (t.b = 1 and HOLE) | hole drops | select t.a',
  ],
  [
    'after FROM',
    'duckdb',
    'select a, x from t HOLE where b',
    't | hole ... | where t.b | select t.a, hole.x',
  ],
  [
    'where GROUP BY would be',
    'duckdb',
    'select a, count(*) from t HOLE',
    't | hole ... | group ... | hole | select any_value(t.a), count()',
  ],
  [
    'or after WHERE',
    'duckdb',
    'select a, count(*) from t where b = 1 HOLE',
    't | where (t.b = 1 and HOLE) | hole drops | group ... | hole | select any_value(t.a), count()',
  ],
  ['as a table', 'duckdb', 'select x from HOLE', 'hole ... | select hole.x'],
  ['as more arms', 'duckdb', '(select a from t) HOLE', 't | select t.a | hole'],
  [
    'after ORDER BY',
    'duckdb',
    'select a from t order by a HOLE',
    't | select t.a | sort HOLE | hole drops',
  ],
  [
    'as more CTEs',
    'duckdb',
    'with x as (select 1), HOLE select k from y',
    'hole ... | select hole.k',
  ],
]);

describePlans('holes that may hold FROM', [
  ['after an item', 'duckdb', 'select 1 as k, x HOLE', 'hole ... | select 1 as k, hole.x ...'],
  ['as the whole select list', 'duckdb', 'select HOLE', 'hole ... | select ...'],
  ['but not one with an alias', 'duckdb', 'select HOLE as k', 'values () | select HOLE as k'],
]);
