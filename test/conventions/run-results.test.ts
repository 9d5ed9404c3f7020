import { expect, test } from 'vitest';
import { runCheck } from './run';

const PROJECT = {
  'models/orders.sql': 'select 1 as id',
  'models/inlined.sql': `{{ config(materialized='ephemeral') }} select 1 as id`,
};
const ran = (result: object) => ({
  ...PROJECT,
  'target/run_results.json': JSON.stringify({
    results: [{ unique_id: 'model.shop.orders', ...result }],
  }),
});
const TIME = { code: 'RR001', max_execution_time_seconds: 60 };
const BILL = { code: 'RR002', max_gigabytes_billed: 2 };

test.for<[Record<string, unknown>, object, { messages?: string[]; notRun?: string[] }]>([
  [TIME, { execution_time: 60 }, {}],
  [
    TIME,
    { execution_time: 60.0042 },
    { messages: ['`orders` took 60.004 s in the last run, and may take 60 s.'] },
  ],
  [TIME, {}, { notRun: ['orders: its result has no `execution_time`'] }],
  [
    TIME,
    { unique_id: 'model.shop.gone' },
    { notRun: ['orders: it is not in `target/run_results.json`'] },
  ],
  [BILL, { adapter_response: { bytes_billed: 2e9 } }, {}],
  [BILL, { adapter_response: {} }, {}],
  [
    BILL,
    { adapter_response: { bytes_billed: 2.54e9 } },
    { messages: ['`orders` was billed for 2.5 GB in the last run, and the limit is 2 GB.'] },
  ],
  [
    BILL,
    { adapter_response: { code: 'OK' } },
    { notRun: ['orders: its result has no `bytes_billed`, which only BigQuery reports'] },
  ],
])('%j on %j', async ([entry, result, expected]) => {
  const { messages, notRun } = await runCheck(ran(result), entry);
  expect({ messages, notRun }).toEqual({ messages: [], notRun: [], ...expected });
});

test.for([TIME, BILL])('$code is not run without results', async (entry) => {
  expect(await runCheck(PROJECT, entry)).toMatchObject({
    passed: 0,
    notRun: ['`target/run_results.json` does not exist. Run `dbt build`, which writes it.'],
  });
});

test('a slow test is marked where it is written', async () => {
  const files = {
    ...ran({ unique_id: 'test.shop.slow', execution_time: 99 }),
    'tests/slow.sql': 'select 1',
  };
  expect((await runCheck(files, TIME)).marks).toEqual(['tests/slow.sql:1 «select 1»']);
});
