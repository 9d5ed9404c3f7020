import { describe, expect, test } from 'vitest';
import { bindCondition } from '../../server/src/plan/bind';
import { columnsIn, outputOf } from '../../server/src/plan/walk';
import { DIALECTS } from '../../server/src/sql/dialects';
import { parseExpression } from '../../server/src/sql/parse';
import { namesOf, type Options, planOf, Printer } from './print';

describe('column names', () => {
  const pivot = "select * from t pivot (sum(c) as s for b in ('x', 2 as two))";
  const unpivot = 'select * from t unpivot (w for k in (b, c))';
  const unaliased = 'select t.a, cast(b as int), (c).f, lower(c), a + 1 from t';
  test.each([
    ['snowflake', pivot, "a 'x'_s two_s"],
    ['bigquery', pivot, 'a s_x s_two'],
    ['databricks', pivot, 'a x two'],
    ['duckdb', pivot, 'a x_s two_s'],
    ['bigquery', 'select * from t pivot (sum(c) for b in (1))', 'a _1'],
    ['duckdb', "pivot t on a in (1, 2), b in ('x') using sum(c)", '1_x 2_x'],
    ['duckdb', unpivot, 'a k w'],
    ['bigquery', unpivot, 'a w k'],
    ['postgres', unaliased, 'a b f lower _'],
    ['databricks', unaliased, 'a b f _ _'],
    ['snowflake', unaliased, 'a _ _ _ _'],
    ['snowflake', 'select * from values (1, 2)', 'column1 column2'],
    ['snowflake', "select * from table(split_to_table('a', ','))", 'seq index value'],
    ['bigquery', 'select as struct a, b from t', 'a b'],
    ['duckdb', 'select * from half', 'h ...'],
    ['duckdb', 'select columns(* exclude (a)) from t', 'b c'],
    ['duckdb', "select a, columns('x.*') from t", 'a ...'],
    ['duckdb', 'select a, b_HOLE from t', 'a ...'],
  ] as const)('%s: %s', (dialect, sql, names) => {
    expect(namesOf(sql, { dialect })).toBe(names);
  });

  test('a quoted name is marked, through stars too', () => {
    const { root } = planOf('select * from (select a as "X", b from t) s');
    expect(outputOf(root).map((column) => column.quoted)).toEqual([true, undefined]);
  });

  test('folding tells apart names that differ only in case', () => {
    const options = { dialect: 'snowflake', tables: { w: '"x" x' } } as const;
    const { root } = planOf('select X, "x" from w', options);
    const items = root.kind === 'project' ? root.items : [];
    expect(items.flatMap((item) => columnsIn(item.expression)).map(({ id }) => id)).toEqual([1, 0]);
  });
});

describe('documented names', () => {
  test.each([
    ['with s as (select * from o) select * from s', 'x ...'],
    ['select * from t, o', 'a b c x ...'],
    ['select * from o, p', '...'],
    ['select * from (select * from o, p) s', '...'],
    ['select * exclude (x) from o', '...'],
    ['select *, HOLE from o', '...'],
    ['select a from t', 'a'],
  ])('%s', (sql, names) => {
    expect(namesOf(sql, { wanted: ['x'] })).toBe(names);
  });
});

describe('roles of expanded columns', () => {
  test.each([
    ['bigquery', 'select 1 from t, unnest(a) e with offset', 'e offset!'],
    ['bigquery', 'select 1 from unnest(generate_array(1, 3)) n', 'n!'],
    ['databricks', 'select posexplode(a) from t', 'pos! col'],
    ['snowflake', 'select 1 from t, lateral flatten(a)', 'seq key path! index! value this'],
    [
      'snowflake',
      'select 1 from t, lateral flatten(a, recursive => true)',
      'seq key path! index value this',
    ],
  ] as const)('%s: %s', (dialect, sql, roles) => {
    const items = planOf(sql, { dialect }).relations.flatMap((each) =>
      each.kind === 'expand' ? each.items : [],
    );
    const marked = items.map(({ column, role }) => column.name + (role === 'position' ? '!' : ''));
    expect(marked.join(' ')).toBe(roles);
  });
});

describe('mentions', () => {
  function mentionsOf(sql: string, options?: Options): string[] {
    const plan = planOf(sql, options);
    const printer = new Printer(plan);
    return plan.mentions
      .toSorted((one, other) => one.span.start - other.span.start)
      .map((mention) => {
        const what = mention.kind === 'column' ? `${printer.column(mention.column)} in ` : '';
        return `${sql.slice(mention.span.start, mention.span.end)}: ${what}${mention.relation.kind}`;
      });
  }

  test('tables, CTEs, aliases and qualifiers', () => {
    expect(mentionsOf('with x as (select a from t) select y.a as k from x as y')).toEqual([
      'x: project',
      'a: t.a in scan',
      't: scan',
      'y: cte',
      'a: y.a in cte',
      'k: k in project',
      'x: cte',
      'y: cte',
    ]);
  });

  test('a name mentions the operator that its clause is evaluated over', () => {
    expect(mentionsOf('select a, sum(b) s from t where c group by a order by s')).toEqual([
      'a: key(t.a) in aggregate',
      'b: t.b in filter',
      's: s in project',
      't: scan',
      'c: t.c in scan',
      'a: t.a in filter',
      's: s in project',
    ]);
  });

  test('each SELECT lists its tables', () => {
    const { selects } = planOf('select (select 1 from v) from t as x join (select 1) s on true');
    expect(selects.map(({ tables }) => tables.map(({ alias }) => alias))).toEqual([
      [],
      ['x', 's'],
      ['v'],
    ]);
  });
});

test('a condition is bound over the given columns', () => {
  const parsed = parseExpression("B = 'x' and missing", DIALECTS.snowflake);
  if ('fault' in parsed) throw new Error(parsed.fault.message);
  const { condition, columns } = bindCondition(parsed.expression, ['a', 'b'], DIALECTS.snowflake);
  expect(columns.map((column) => column.name)).toEqual(['a', 'b']);
  expect(columnsIn(condition)[0]).toBe(columns[1]);
  expect(condition).toMatchObject({ operands: [{}, { kind: 'unresolved', candidates: [] }] });
});

test('ids do not depend on whitespace', () => {
  const sql =
    'with s as ( select * from o ) select x , sum ( y ) from s join t on a = z group by 1';
  const ids = (text: string) => {
    const { columns, relations } = planOf(text);
    return [columns.map(({ name }) => name), relations.map(({ kind }) => kind)];
  };
  expect(ids(sql.replaceAll(' ', '\n  '))).toEqual(ids(sql));
});

describe('large queries', () => {
  const repeat = (count: number, part: (index: number) => string, separator = ', ') =>
    Array.from({ length: count }, (_, index) => part(index)).join(separator);

  test('CTEs that each read the last one twice are bound once', () => {
    const ctes = repeat(
      60,
      (i) => `c${i + 1} as (select * from c${i} union all select * from c${i})`,
    );
    const plan = planOf(`with c0 as (select * from o), ${ctes} select x from c60`);
    expect(plan.ctes).toHaveLength(61);
    expect(plan.relations.filter(({ kind }) => kind === 'scan')).toMatchObject([
      { columns: [{ name: 'x' }] },
    ]);
  });

  test('a chain of aliases is never expanded', () => {
    const chain = repeat(3000, (i) => `x${i} + x${i} as x${i + 1}`);
    const sql = `select a as x0, ${chain} from t group by all order by x3000 + 1`;
    expect(outputOf(planOf(sql).root)).toHaveLength(3001);
  });

  test('5,000 ORs and 1,000 UNION arms stay flat', () => {
    expect(namesOf(`select a from t where ${repeat(5000, (i) => `a = ${i}`, ' or ')}`)).toBe('a');
    const { root } = planOf(repeat(1000, () => 'select a, b from t', ' union all '));
    expect(root.kind === 'set' && root.arms.length).toBe(1000);
  });

  test('too many grouping sets are a fault', () => {
    const sql = `select 1 from o group by cube (${repeat(20, (i) => `x${i}`)})`;
    expect(() => planOf(sql)).toThrow('more than 4096 grouping sets');
  });
});

test('IGNORE NULLS after an argument that is a call is about the window', () => {
  const { relations } = planOf('select lag(coalesce(a, b) ignore nulls) over (order by c) from t');
  expect(relations.find(({ kind }) => kind === 'window')).toMatchObject({
    calls: [{ name: 'lag', ignoreNulls: true }],
  });
});
