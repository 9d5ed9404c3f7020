import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { serving } from '../judge/project';
import { createWarehouse, DBT, ENGINES, type Warehouse } from './warehouse';

const HOSTILE = `It's "{{ 1 }}"; -- É`;
const LONG = 'a_status_that_makes_the_name_too_long';

const FILES = {
  'models/schema.yml': `
sources:
  - name: raw
    schema: analytics
    tables:
      - name: readings
        columns:
          - name: note
            data_tests:
              - accepted_values: { arguments: { values: [${LONG}, fine, good] } }
          - name: temp
            data_tests: [not_null]
          - name: id
            data_tests: [unique, not_null]
      - { name: vacant }
      - { name: secret }
      - { name: absent }
`,
  'models/climate.sql': `select avg(temp) as mean from {{ source('raw', 'readings') }}`,
  'tests/too_cold.sql': `select * from {{ source('raw', 'readings') }} where id = 3 -- why`,
  'tests/too_late.sql': `select id from {{ source('raw', 'readings') }} where id = 4`,
  'tests/too_soon.sql': `select id from {{ source('raw', 'readings') }} where id = 5`,
};

describe.each(ENGINES)('%s', (engine) => {
  let warehouse: Warehouse;
  beforeAll(async () => {
    warehouse = await createWarehouse(engine, FILES);
    await warehouse.sql(`
      create table analytics.readings as select n as id,
        case when n <= 3 then -9999.00 when n > 4 then n / 10.0 end as temp,
        case when n <= 5 then date '9999-12-31' else date '2020-01-01' + cast(n as int) end as until,
        case when n = 7 then 'hush-hush' else 'fine' end as note,
        case when n <= 2 then ' N/A' else 'x' end as "${HOSTILE.replaceAll('"', '""')}"
      from generate_series(1, 1200) as t (n);
      create table analytics.vacant (n int); create table analytics.secret as select 1 as n`);
    await warehouse.deny('analytics.secret');
  });
  afterAll(() => warehouse.close());

  const report = async (command: string, env: NodeJS.ProcessEnv) => {
    const ran = await warehouse.grainline([command, '--dbt', DBT, '--format', 'json'], env);
    expect(ran.status, ran.stderr).toBe(0);
    return JSON.parse(ran.stdout);
  };

  test('feeds counts placeholders, and samples for the judge', async () => {
    const { server, env } = await serving();
    warehouse.write({ 'grainline.yml': 'judge: { send_rows: true }' });
    const { tables } = await report('feeds', env);
    const aggregates = [{ model: 'climate', columns: ['mean'], direct: true }];
    expect(tables).toMatchObject([
      {
        name: 'raw.readings',
        rows: 1200,
        columns: [
          { name: 'temp', placeholders: [{ value: '-9999', rows: 3 }], aggregates },
          { name: 'until', placeholders: [{ value: '9999-12-31', rows: 5 }], aggregates: [] },
          { name: HOSTILE, placeholders: [{ value: 'n/a', rows: 2 }] },
        ],
      },
      { name: 'raw.absent', status: 'unknown', reason: expect.stringMatching(/does not exist/) },
      { name: 'raw.secret', status: 'unknown', reason: expect.stringMatching(/permission/i) },
      { name: 'raw.vacant', status: 'unknown', reason: 'it is empty' },
    ]);
    const states = server.requests.map(({ body }) => body?.state);
    expect(states).toContainEqual({
      table: 'raw.readings',
      column: 'note',
      values: ['fine', 'hush-hush'],
    });
    expect(states).toContainEqual(expect.objectContaining({ column: HOSTILE }));
  });

  test('adjudicate reads the tables that dbt named, and sends nothing', async () => {
    const { server, env } = await serving();
    warehouse.write({ 'grainline.yml': '' });
    await expect(warehouse.dbt('test', '--store-failures')).rejects.toThrow(/FAIL/);
    await warehouse.sql('drop table analytics_dbt_test__audit.too_late');
    await warehouse.deny('analytics_dbt_test__audit.too_soon');
    const byName = async () => {
      const { tests, items } = await report('adjudicate', env);
      return { items, ...Object.fromEntries(tests.map((it: { test: string }) => [it.test, it])) };
    };
    const found = await byName();
    const hashed = `source_accepted_values_raw_readings_note__${LONG}__fine__good`;
    expect(found).toMatchObject({
      [hashed]: { status: 'failing', rows: 1 },
      source_not_null_raw_readings_temp: { status: 'failing', rows: 1 },
      source_unique_raw_readings_id: { status: 'no_failures' },
      too_cold: { status: 'failing', model: 'raw.readings' },
      too_late: { status: 'unknown', reason: expect.stringMatching(/does not exist/) },
      too_soon: { status: 'unknown', reason: expect.stringMatching(/permission/i) },
    });
    const cards = await Promise.all(
      found.items.map(({ id }: { id: string }) => warehouse.grainline(['review', '--item', id])),
    );
    const text = cards.map(({ stdout }) => stdout).join('\n');
    expect(text).toContain('hush-hush');
    expect(text).toContain(HOSTILE.toLowerCase());

    // As after any later command of dbt, which overwrites the results.
    fs.rmSync(`${warehouse.root}/target/run_results.json`);
    expect((await byName())[hashed]).toMatchObject({ status: 'failing', rows: 1 });
    expect(server.requests).toEqual([]);
  });
});
