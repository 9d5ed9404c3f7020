import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createWarehouse, DBT, ENGINES, PASSWORD, type Warehouse } from './warehouse';

const HOSTILE = `Id"; drop table raw.orders; -- {{ 1 }} '%s\\`;
const HOSTILE_SQL = `"${HOSTILE.replaceAll('"', '""')}"`;
const SOURCES = ['orders', 'customers', 'lines', 'vacant', 'missing', 'locked', 'odd'];

interface Report {
  readonly observations: readonly Readonly<Record<string, string | number | string[]>>[];
  readonly stoppedHolding: readonly { readonly message: string }[];
  readonly raised: readonly { readonly rule: string; readonly model: string }[];
}

describe.each(ENGINES)('%s', (engine) => {
  let warehouse: Warehouse;
  beforeAll(async () => {
    const tables = SOURCES.map((name) => ({
      name,
      columns: { odd: [{ name: HOSTILE, quote: true }], orders: [], lines: [] }[name] ?? [
        { name: 'id' },
      ],
    }));
    warehouse = await createWarehouse(engine, {
      'models/sources.yml': JSON.stringify({ sources: [{ name: 'raw', tables }] }).replace(
        '{{ 1 }}',
        "{{ '{' }}{ 1 }}",
      ),
      'models/revenue.sql': `select c.region, sum(o.total) as revenue
        from {{ source('raw', 'orders') }} as o
        join {{ source('raw', 'customers') }} as c on c.id = o.customer_id
        group by c.region`,
    });
    await warehouse.sql(`create schema raw;
      create table raw.orders as select n as id, n % 3 as customer_id, 10 as total from generate_series(1, 1200) as t (n);
      create table raw.customers as select n as id, 'north' as region from generate_series(0, 2) as t (n);
      create table raw.lines as select * from (values (1, 23, 5), (12, 3, 6), (1, 3, null)) as t (a, b, c);
      create table analytics.revenue as select 'north' as region, 1 as revenue;
      create table raw.vacant (id integer);
      create table raw.locked as select 1 as id;
      create table raw.odd as select 1 as ${HOSTILE_SQL};`);
    await warehouse.deny('raw.locked');
  });
  afterAll(() => warehouse.close());

  const probe = async (...args: string[]) => {
    const ran = await warehouse.grainline(['probe', '--format', 'json', ...args], {
      GRAINLINE_DBT: DBT,
    });
    expect(ran.status, ran.stderr + ran.stdout).toBe(0);
    expect(ran.stdout + ran.stderr).not.toContain(PASSWORD);
    const report = JSON.parse(ran.stdout) as Report;
    const byKey = Object.fromEntries(
      report.observations.map((each) => [`${each.model}:${each.columns}`, each]),
    );
    return { ...report, byKey };
  };

  test('with no dbt on the PATH, it plans and emits, and says why it cannot count', async () => {
    const env = { PATH: warehouse.root, GRAINLINE_DBT: '' };
    const ran = await warehouse.grainline(['probe'], env);
    expect([ran.status, ran.stderr]).toEqual([
      2,
      expect.stringContaining('dbt is not on the PATH'),
    ]);
    const plan = await warehouse.grainline(['probe', '--dry-run'], env);
    expect(plan.stdout).toMatch(/raw\.customers +1 +id +a join relies on it/);
    expect(fs.existsSync(`${warehouse.root}/.grainline`)).toBe(false);

    const keys = [
      '--key',
      `raw.odd:${HOSTILE_SQL}`,
      '--key',
      'raw.lines:a,b',
      '--key',
      'raw.lines:a',
      '--key',
      'revenue:region',
    ];
    const emitted = await warehouse.grainline(['probe', '--emit', ...keys], env);
    warehouse.write({ 'counts.json': JSON.stringify(await warehouse.sql(emitted.stdout)) });
    expect((await probe('--load', 'counts.json')).byKey).toMatchObject({
      [`raw.odd:${HOSTILE}`]: { result: 'unique', rows: 1 },
      'raw.lines:a,b': { result: 'unique', rows: 3 },
      'revenue:region': { result: 'unique', rows: 1 },
      'raw.lines:a': { result: 'has_duplicates', distinct: 2, mostCopies: 2 },
    });
  });

  test('counts what it can, beside a missing table, a denied one and a hostile name', async () => {
    const keys = [
      'customers:id',
      'lines:a,b',
      'lines:b',
      'lines:C',
      'locked:id',
      'missing:id',
      `odd:${HOSTILE_SQL}`,
      'orders:id',
      'vacant:id',
    ];
    const { byKey } = await probe(...keys.flatMap((key) => ['--key', `raw.${key}`]));
    expect(byKey).toMatchObject({
      'raw.customers:id': { result: 'unique', rows: 3, target: 'dev' },
      'raw.lines:a,b': { result: 'unique', distinct: 3 },
      'raw.lines:b': { result: 'has_duplicates', distinct: 2 },
      'raw.lines:C': { result: 'has_nulls', rows: 3, nonNull: 2 },
      'raw.locked:id': { result: 'unknown', message: expect.stringMatching(/permission/i) },
      'raw.missing:id': { result: 'unknown', message: expect.stringContaining('does not exist') },
      [`raw.odd:${HOSTILE}`]: { result: 'unique' },
      'raw.orders:id': { result: 'unique', rows: 1200 },
      'raw.vacant:id': { result: 'unknown', reason: 'empty' },
    });
  });

  test('reports a key that stopped holding, and the sum that it spoils', async () => {
    await warehouse.sql(`insert into raw.customers values (1, 'south')`);
    const { stoppedHolding, raised } = await probe();
    expect(stoppedHolding).toMatchObject([
      {
        message: expect.stringMatching(
          /`raw.customers` had one row per `id`.* 1 duplicate \(4 rows on dev/,
        ),
      },
    ]);
    expect(raised).toMatchObject([{ rule: 'join_fanout', model: 'revenue' }]);
    const { stdout } = await warehouse.grainline(['check']);
    expect(stdout).toMatch(/key_stopped_holding/);
  });
});
