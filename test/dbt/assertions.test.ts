import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { History } from '../../server/src/warehouse/history/histories';
import { badLoad, FAILURES, goodLoad, SCRIPTS, SHOP, tablesIn } from '../warehouse/assertions-shop';
import { createWarehouse, DBT, ENGINES, PASSWORD, type Warehouse } from './warehouse';

// The tests of an engine are the steps of one story, since each call of dbt takes seconds.
describe.each(ENGINES)('%s', (engine) => {
  let warehouse: Warehouse;
  beforeAll(async () => {
    warehouse = await createWarehouse(engine, {
      ...SHOP,
      'models/built.sql': `{{ config(materialized='table') }} select 1 as "Mixed" union select 2`,
    });
    await warehouse.sql(tablesIn('analytics') + goodLoad('analytics'));
  });
  afterAll(() => warehouse.close());

  const script = (file: string) => fs.readFileSync(path.join(warehouse.root, 'out', file), 'utf8');
  // A session's time zone must not reach what is recorded.
  const run = (...files: string[]) =>
    warehouse.sql(`set timezone = 'Asia/Tokyo'; ${files.map(script).join('')}`);
  const history = (...flags: string[]) => warehouse.grainline(['history', '--dbt', DBT, ...flags]);

  test('before any script has run, history says what to do', async () => {
    const { status, stderr } = await history();
    expect(status).toBe(2);
    expect(stderr).toMatch(/grainline_meta could not be read: .*\n.*grainline assertions/);
  });

  test('two loads and a build by dbt are recorded and read back', async () => {
    await warehouse.dbt('run', '--select', 'built');
    const flags = ['--out', 'out', '--run-results', 'target/run_results.json'];
    expect(await warehouse.grainline(['assertions', ...flags])).toMatchObject({
      status: 0,
      stderr: '',
    });
    const start = Date.now();
    await run(...SCRIPTS, 'built.sql', '_grainline_loads.sql');
    await warehouse.sql(badLoad('analytics'));
    await run(...SCRIPTS, '_grainline_loads.sql');

    const { status, stdout, stderr } = await history('--format', 'json');
    expect(status, stderr).toBe(0);
    const [built, ...models] = (JSON.parse(stdout) as { models: History[] }).models;
    const checks = models.flatMap((model) => model.checks);
    expect(Object.fromEntries(checks.map((it) => [it.name, it.failingRows]))).toEqual(FAILURES);
    const bytes = engine === 'postgres' ? expect.any(Number) : null;
    expect(models[0]).toMatchObject({
      ...{ name: 'orders', status: 'FAIL', inTarget: true },
      runs: [
        { rows: 4, failed: 0, bytes },
        { rows: 7, failed: 8, bytes },
      ],
      loads: [{ rowsAdded: null }, { rowsAdded: 3 }],
    });
    expect(Math.abs(Date.parse(models[0]!.runs[0]!.at) - start)).toBeLessThan(600_000);
    expect(built).toMatchObject({
      status: 'PASS',
      loads: [
        { recordedBy: 'dbt', status: 'success', rowsAffected: 2 },
        { recordedBy: 'assertions' },
      ],
    });
  });

  test('a script scans its table once', async () => {
    const [, query] = /(insert into grainline_meta.test_results[^]*?as results;)/.exec(
      script('orders.sql'),
    )!;
    if (engine === 'postgres') {
      const plan = JSON.stringify(await warehouse.sql(`begin; explain analyze ${query} rollback;`));
      expect(plan.match(/Scan on orders [^"]*loops=\d+/g)).toEqual([
        expect.stringMatching(/loops=1$/),
      ]);
    } else {
      const plan = await warehouse.sql(`explain (format json) ${query}`);
      expect(JSON.stringify(plan).match(/SEQ_SCAN/g)).toHaveLength(1);
    }
  });

  test('a missing table fails its script, and records nothing', async () => {
    const count = () => warehouse.sql('select count(*) as n from grainline_meta.test_results');
    const before = await count();
    await warehouse.sql('drop table analytics.totals');
    await expect(run('totals.sql')).rejects.toThrow(/totals/);
    expect(await count()).toEqual(before);
  });

  test('a denied permission is told, and the results on disk stay', async () => {
    const cache = () => fs.readFileSync(`${warehouse.root}/.grainline/cache/history.jsonl`, 'utf8');
    const before = cache();
    await warehouse.deny('grainline_meta.table_stats');
    const { status, stderr } = await history();
    expect(status).toBe(2);
    expect(stderr).toMatch(/could not be read: .*permission/i);
    expect(stderr).not.toContain(PASSWORD);
    expect(stderr).not.toContain('first run');
    expect(cache()).toBe(before);
  });
});
