import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Expression, Plan, Relation } from '../../server/src/plan/plan';
import { outputOf } from '../../server/src/plan/walk';
import type { Database } from '../../server/src/witness/database';
import { emitProgram } from '../../server/src/witness/emit/emit';
import type { Program, ProgramOptions, SelectOptions } from '../../server/src/witness/emit/program';
import { projectWith } from '../support/project';
import { loading, resultOf, subjectOf, type Tables } from './emit-support';
import { nativeDatabase } from './native';

let database: Database;
beforeAll(async () => {
  database = await nativeDatabase();
});
afterAll(() => database.close());

const refs = (sql: string) => sql.replaceAll(/@(\w+)/g, "{{ ref('$1') }}");

function read(sql: string, adapter?: string) {
  return subjectOf(projectWith({ 'models/model.sql': refs(sql) }, { adapter, rules: [] }), 'model');
}

const programOf = (sql: string, adapter?: string, options?: ProgramOptions) =>
  emitProgram(read(sql, adapter), options);

const rowsOf = async (program: Program, tables: Tables, options?: SelectOptions) =>
  (await resultOf(database, program, tables, options)).rows;

const inputsOf = ({ inputs }: Program) =>
  Object.fromEntries(
    inputs.map(({ label, columns }) => [
      label,
      columns.map(({ name, type }) => `${name} ${type}`).join(', '),
    ]),
  );

function find<Kind extends Relation['kind']>({ relations }: Plan, kind: Kind) {
  const found = relations.find(
    (relation): relation is Extract<Relation, { kind: Kind }> => relation.kind === kind,
  );
  if (!found) throw new Error(`the plan has no ${kind}`);
  return found;
}

const SHOP: Tables = {
  orders: [
    { order_id: 1, customer_id: 7, total: 30 },
    { order_id: 2, customer_id: 7, total: 5 },
  ],
  order_items: [
    { order_id: 1, quantity: 1 },
    { order_id: 1, quantity: 2 },
  ],
};

const REVENUE = `with o as (select * from @orders)
  select customer_id, sum(total) as "Revenue" from o left join @order_items i using (order_id) group by 1`;

describe('inputs', () => {
  it('have only the columns that are read, and the result has the model’s names', async () => {
    const program = programOf(REVENUE);
    expect(inputsOf(program)).toEqual({
      orders: 'order_id BIGINT, customer_id BIGINT, total BIGINT',
      order_items: 'order_id BIGINT',
    });
    expect(program.whole).toBe(true);
    expect(await resultOf(database, program, SHOP)).toEqual({
      columns: ['customer_id', 'Revenue'],
      rows: [[7, 65]],
    });
  });

  it('are shared by the scans of one parent, in any case', () => {
    const program = programOf(
      'select a.x, b.Y from raw.t a join RAW.T b on a.y = b.X and a.y > 1.5',
      'snowflake',
    );
    expect(program.inputs.map(({ columns }) => columns.map(({ type }) => type))).toEqual([
      ['DOUBLE', 'DOUBLE'],
    ]);
  });

  it.each([
    ["select 1 as n from t where x > '2026-01-01 10:00'", 'x TIMESTAMP'],
    ['select 1 as n from t where x = current_date', 'x DATE'],
    ['select dateadd(day, n, x) as m from t', 'n BIGINT, x TIMESTAMP'],
    ["select 1 as n from t where order_id like 'a%'", 'order_id VARCHAR'],
    ['select x from t where y union all select 1', 'x BIGINT, y BOOLEAN'],
    ['select x::date as d from t', 'x DATE'],
    [
      'select due_date - 1 as d, paid_at, is_paid, note from t',
      'due_date DATE, paid_at TIMESTAMP, is_paid BOOLEAN, note VARCHAR',
    ],
    ['select f.value + 1 as n from t, lateral flatten(input => t.x) f', 'x BIGINT[]'],
  ])('are typed by use: %s', (sql, expected) => {
    expect(inputsOf(programOf(sql, 'snowflake')).t.split(', ').sort()).toEqual(
      expected.split(', ').sort(),
    );
  });
});

describe('origins', () => {
  it('show a row that is counted twice', async () => {
    const program = programOf(REVENUE);
    expect(await rowsOf(program, SHOP, { origins: program.inputs })).toEqual([
      [7, 65, '[0, 0, 1]', '[0, 1]'],
    ]);
  });

  it('are given at any operator, and are empty where a join padded', async () => {
    const subject = read(REVENUE);
    const program = emitProgram(subject);
    const join = find(subject.plan, 'join');
    const { sql, columns } = program.select(join, {
      origins: [join.left, program.inputs[1]],
    });
    expect(columns.map(({ name }) => name)).toEqual([
      'order_id',
      'customer_id',
      'total',
      'order_id',
    ]);
    const { rows } = await database.run(loading(program, SHOP) + sql);
    expect(rows.map((row) => [row[2], ...row.slice(columns.length)])).toEqual([
      [30, '[0]', '[0]'],
      [30, '[0]', '[1]'],
      [5, '[1]', '[]'],
    ]);
  });

  it('pass through a union and a self-join', async () => {
    const program =
      programOf(`select a.order_id from @orders a join @orders b on a.order_id < b.order_id
      union select order_id from @order_items union select 9`);
    expect(await rowsOf(program, SHOP, { origins: program.inputs })).toEqual([
      [1, '[0, 1]', '[0, 1]'],
      [9, '[]', '[]'],
    ]);
  });
});

describe('ties', () => {
  it.each([
    'select total from @orders qualify row_number() over (order by customer_id) = 1',
    'select distinct on (customer_id) total from @orders',
    'select total from @orders order by customer_id limit 1',
    'select any_value(total) as total from @orders',
    'select max_by(total, customer_id) as total from @orders',
    'select distinct first_value(total) over (order by customer_id) as total from @orders',
  ])('follow the order of the rows: %s', async (sql) => {
    const program = programOf(sql);
    expect(await rowsOf(program, SHOP)).toEqual([[30]]);
    expect(await rowsOf(program, SHOP, { ties: 'last' })).toEqual([[5]]);
    expect(await rowsOf(program, { orders: SHOP.orders?.toReversed() })).toEqual([[5]]);
  });

  it('stay where peers count alike', async () => {
    const program = programOf(
      'select rank() over w as r, sum(total) over w as s from @orders window w as (order by customer_id)',
    );
    expect(await rowsOf(program, SHOP)).toEqual([
      [1, 35],
      [1, 35],
    ]);
  });
});

describe('overrides', () => {
  it('replace an operator, or an expression by one that contains it', async () => {
    const subject = read(
      'select o.order_id from @orders o left join @order_items i using (order_id) where i.quantity > 1',
    );
    const [join, { condition }] = [find(subject.plan, 'join'), find(subject.plan, 'filter')];
    const { span } = condition;
    const line: Expression = { kind: 'column', column: outputOf(join.right)[1], span };
    const isPadded: Expression = { kind: 'is', test: 'null', negated: false, operand: line, span };
    const lenient = {
      expressions: new Map([
        [condition, { kind: 'or', operands: [condition, isPadded], span } as Expression],
      ]),
    };
    const inner = { ...lenient, relations: new Map([[join, { ...join, type: 'inner' as const }]]) };
    const program = emitProgram(subject, { variants: [lenient, inner] });
    const tables = { ...SHOP, order_items: [{ order_id: 1, line_no: 1, quantity: 2 }] };
    expect(await rowsOf(program, tables)).toEqual([[1]]);
    expect(await rowsOf(program, tables, { overrides: lenient })).toEqual([[1], [2]]);
    expect(await rowsOf(program, tables, { overrides: inner })).toEqual([[1]]);
  });
});

describe('slices and stand-ins', () => {
  it('makes an input of a cut', async () => {
    const subject = read(
      'with spend as (select customer_id, sum(total) as spent from @orders group by 1) select spent * 2 as twice from spend',
    );
    const program = emitProgram(subject, { cuts: [subject.plan.ctes[0].body] });
    expect(inputsOf(program)).toEqual({ spend: 'spent BIGINT' });
    expect(program.standIns.map(({ says }) => says)).toEqual([
      'the rows of `spend` are given as an input',
    ]);
    expect(await rowsOf(program, { spend: [{ spent: 4 }] })).toEqual([[8]]);
  });

  it('reads an unknown function of one input from a column of it', async () => {
    const program = programOf(`with o as (select coupon as code, order_id from @orders)
      select udf(code) as a from o join @order_items using (order_id) where UDF(o.code) > 1`);
    expect(program.whole).toBe(false);
    expect(inputsOf(program).orders).toBe('order_id BIGINT, UDF(o.code) BIGINT');
    expect(await rowsOf(program, { ...SHOP, orders: [{ order_id: 1, 'UDF(o.code)': 3 }] })).toEqual(
      [[3], [3]],
    );
  });

  it('makes up a function of several inputs', async () => {
    const program = programOf(
      'select udf(total, quantity) as a from @orders join @order_items using (order_id)',
    );
    expect(program.standIns).toMatchObject([{ kind: 'computed', text: 'udf(total, quantity)' }]);
    const items = [1, 2, 1].map((quantity) => ({ order_id: 1, quantity }));
    const [one, other, again] = await rowsOf(program, { ...SHOP, order_items: items });
    expect(one).toEqual(again);
    expect(one).not.toEqual(other);
  });

  it('needs none for a column that is not wanted', () => {
    const subject = read('select order_id, udf(coupon) as a from @orders');
    const program = emitProgram(subject, { outputs: outputOf(subject.plan.root).slice(0, 1) });
    expect(program).toMatchObject({ standIns: [], whole: false });
  });

  it.each([
    'with recursive r as (select 1 as n union all select n + 1 from r where n < 3) select n from r',
    "select x from read_csv('orders.csv')",
    'select x from {{ unknown_macro() }}',
  ])('cuts at what cannot be run: %s', async (sql) => {
    const program = programOf(sql);
    expect(program.standIns).toMatchObject([{ kind: 'cut' }]);
    expect(program.result().sql).not.toContain('read_csv');
    await expect(rowsOf(program, {})).resolves.toBeDefined();
  });
});

it('feeds a scan from its parent’s query', async () => {
  const files = {
    'models/lines.sql': refs(
      'select o.*, i.quantity from @orders o join @order_items i using (order_id)',
    ),
    'models/revenue.sql': refs('select sum(total) as revenue from @lines'),
  };
  const project = projectWith(files, { rules: [] });
  const feeds = new Map([[project.node('lines').id, subjectOf(project, 'lines')]]);
  const program = emitProgram(subjectOf(project, 'revenue'), { feeds });
  expect(inputsOf(program)).toEqual({
    orders: 'order_id BIGINT, total BIGINT',
    order_items: 'order_id BIGINT',
  });
  expect(await rowsOf(program, SHOP, { origins: [program.inputs[0]] })).toEqual([[60, '[0, 0]']]);
});

it('keeps names and text as they are', async () => {
  const program = programOf(`select "a""; --" || '''$1 $& ); --' as "b"" from x; --" from t`);
  const result = await resultOf(database, program, { t: [{ 'a"; --': "it's\\" }] });
  expect(result).toEqual({ columns: ['b" from x; --'], rows: [["it's\\'$1 $& ); --"]] });
});

it('gives up on select aliases that double at each step', () => {
  const items = Array.from({ length: 60 }, (_, index) => `a${index} + a${index} as a${index + 1}`);
  const program = programOf(`select total as a0, ${items.join()} from @orders`, 'snowflake');
  expect(() => program.result()).toThrow('too long');
});
