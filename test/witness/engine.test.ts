import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { Engine } from '../../server/src/witness/engine/engine';
import { wasmDatabase } from './wasm';

const database = await wasmDatabase();
afterAll(() => database.close());
const ENDLESS =
  'select count(*) from range(1000000) a, range(1000000) b where a.range + b.range < 0';

test('gives the last statement’s rows, with repeated names kept apart', async () => {
  expect(
    await database.run(`select 'é;';select 1 a, 2.50 a, sum(3) b, ';é' c, null d, true e; -- ;`),
  ).toEqual({ columns: ['a', 'a', 'b', 'c', 'd', 'e'], rows: [[1, 2.5, 3, ';é', null, true]] });
  expect(await database.run('select 1 a where false')).toEqual({ columns: ['a'], rows: [] });
});

test.for([
  `date '2020-01-02'`,
  `date '1969-12-31'`,
  `date 'infinity'`,
  `timestamp '2020-01-02 03:04:05.123456'`,
  `timestamp '1969-12-31 23:59:50'`,
  `timestamp '9999-12-31 23:59:59.999999'`,
  `timestamp_ms '2020-01-02 03:04:05.1'`,
  `timestamptz '2020-01-02 03:04:00'`,
  `time '01:02:03'`,
  'interval 14 month + interval 2 day + interval 3 second',
  'interval 0 day',
  '9007199254740993',
  '[1, null, 2]',
  `[date '2020-01-02']`,
])('writes %s as DuckDB does', async (value) => {
  const { rows } = await database.run(
    `select v, v::text from (values (null), (${value}), (${value})) t(v)`,
  );
  expect(rows.map(([cell]) => cell)).toEqual(rows.map(([, text]) => text));
});

test('answers queries that overlap in order, and goes on after an error', async () => {
  const [bad, good] = await Promise.allSettled([
    database.run('select x'),
    database.run('select 2'),
  ]);
  expect(bad).toMatchObject({ reason: { message: expect.stringContaining('Binder Error') } });
  expect(good).toMatchObject({ value: { rows: [[2]] } });
});

test('reads and writes no file, and its settings are locked', async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-'));
  fs.writeFileSync(path.join(folder, 'a.csv'), 'a\n1\n');
  await expect(database.run(`from read_csv('${folder}/a.csv')`)).rejects.toThrow(/disabled/);
  await expect(database.run(`copy (select 1) to '${folder}/b.csv'`)).rejects.toThrow(/disabled/);
  await expect(database.run(`set memory_limit = '4GB'`)).rejects.toThrow(/locked/);
  const { rows } = await database.run(
    `select name from duckdb_settings() where value = 'false' and name like 'auto%extensions'`,
  );
  expect(rows.flat().sort()).toEqual(['autoinstall_known_extensions', 'autoload_known_extensions']);
  expect(fs.readdirSync(folder)).toEqual(['a.csv']);
  fs.rmSync(folder, { recursive: true });
});

test('refuses a query that wants too much memory, or gives too many rows', async () => {
  await expect(database.run("select len(repeat('x', 600000000))")).rejects.toThrow(/memory/i);
  await expect(database.run('from range(100001)')).rejects.toThrow(/over 100000 rows/);
});

test('replaces the worker after the time limit, and after a rest', async () => {
  const brief = await wasmDatabase({ timeLimitMs: 3000, idleMs: 20 });
  await expect(brief.run(ENDLESS)).rejects.toThrow(/time limit/);
  await brief.run('create table kept as select 1');
  expect((await brief.run('from kept')).rows).toEqual([[1]]);
  await setTimeout(100);
  await expect(brief.run('from kept')).rejects.toThrow(/does not exist/);
  await brief.close();
});

test('says so when its files are missing', async () => {
  const broken = new Engine({ folder: path.resolve('no-such-folder') });
  await expect(broken.run('select 1')).rejects.toThrow(/^DuckDB could not start: .*worker\.js/);
});
