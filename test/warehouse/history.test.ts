import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MarkupKind } from 'vscode-languageserver';
import { historyLines } from '../../server/src/cli/warehouse/history-text';
import { markupOf } from '../../server/src/lsp/features/markup';
import { nodeCard } from '../../server/src/lsp/features/relation-card';
import { DIALECTS } from '../../server/src/sql/dialects';
import { scriptsOf, type ScriptOptions } from '../../server/src/warehouse/assertions/scripts';
import { subjectsOf } from '../../server/src/warehouse/assertions/subjects';
import { metaOf } from '../../server/src/warehouse/assertions/tables';
import { historiesOf } from '../../server/src/warehouse/history/histories';
import { historyQuery } from '../../server/src/warehouse/history/query';
import { recordsIn } from '../../server/src/warehouse/history/records';
import { plainSql } from '../../server/src/warehouse/sql';
import { Analysis } from '../../server/src/workspace/analysis';
import { canonicalPath } from '../../server/src/workspace/files/disk';
import { createDiskHost } from '../../server/src/workspace/files/disk-host';
import { folderWith, grainline, read, write } from '../cli/run';
import { badLoad, FAILURES, goodLoad, runResults, SHOP, tablesIn } from './assertions-shop';

const PROJECT = {
  ...SHOP,
  'dbt_project.yml': 'name: shop\nprofile: shop',
  'profiles.yml': `shop: { target: dev, outputs: { dev: { type: duckdb, path: shop.duckdb }, prod: { type: duckdb, path: shop.duckdb, schema: prod } } }`,
};
const analysisOf = (root: string, target?: string) =>
  new Analysis(canonicalPath(root), createDiskHost(), { now: 0, target });

async function shop() {
  const root = folderWith(PROJECT);
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  onTestFinished(() => instance.closeSync());
  const run = async (statements: string) =>
    (await connection.runAndReadAll(statements))
      .getRowObjects()
      .map((row) =>
        Object.fromEntries(Object.entries(row).map(([k, v]) => [k, v === null ? null : String(v)])),
      );
  await run(`attach ':memory:' as shop; use shop; ${tablesIn('main')}`);
  const scripts = (options?: ScriptOptions, target?: string) => {
    const analysis = analysisOf(root, target);
    return scriptsOf(analysis, subjectsOf(analysis.project), options);
  };
  const { models } = scripts();
  const check = async (given = models) => {
    for (const { text } of given) await run(text);
  };
  const history = async (last = 10) => {
    const { sql } = historyQuery(metaOf(DIALECTS.duckdb), last);
    return historiesOf(
      recordsIn(await run(plainSql(sql, DIALECTS.duckdb, () => ''))),
      models.map(({ node }) => node),
      ({ id }) => models.find(({ node }) => node.id === id)?.relation,
    );
  };
  return { root, run, scripts, check, history };
}

test('an empty table and a good load pass, and a bad load fails on the right rows', async () => {
  const { run, check, history } = await shop();
  await check();
  await run(goodLoad('main'));
  await check();
  expect((await history()).map(({ status }) => status)).toEqual(['PASS', 'PASS', null, 'PASS']);
  await run(badLoad('main'));
  await check();
  await check();

  const models = await history();
  const checks = models.flatMap((model) => model.checks);
  expect(Object.fromEntries(checks.map((it) => [it.name, it.failingRows]))).toEqual(FAILURES);
  expect(checks.map((it) => it.failingRuns)).toEqual(checks.map(() => 2));
  for (const { runs, loads } of models.filter(({ name }) => /orders|plain/.test(name))) {
    expect(runs.map(({ rows }) => rows)).toEqual([0, 4, 7, 7]);
    expect(loads.map(({ rowsAdded }) => rowsAdded)).toEqual([null, 4, 3, 0]);
  }
  expect((await history(2))[0]?.runs.map(({ failed }) => failed)).toEqual([8, 8]);
  expect(historyLines(models, []).join('\n')).toMatch(
    /FAIL.* +orders +8 of 8 checks +✓✓✗✗ +7 rows \(unchanged\) +▁▅██/,
  );
});

test('the statements after a failed scan record nothing', async () => {
  const { run, scripts, check, history } = await shop();
  await check();
  const before = await history();
  const { text } = scripts().models[0]!;
  await run(text.slice(text.indexOf('insert into grainline_meta.table_stats')));
  expect(await history()).toEqual(before);
});

test("another target's results are kept apart, and shown only for want of this one's", async () => {
  const { run, scripts, check, history } = await shop();
  await run(`create schema prod; ${tablesIn('prod')} ${goodLoad('prod')}`);
  const prod = scripts({}, 'prod').models;
  await check(prod);
  expect((await history())[0]).toMatchObject({ inTarget: false, runs: [{ rows: 4 }] });
  await check();
  await check(prod);
  expect((await history())[0]).toMatchObject({ inTarget: true, runs: [{ rows: 0 }] });
});

test("each of dbt's loads is recorded once", async () => {
  const { run, scripts, history } = await shop();
  const result = (name: string, status: string, rows_affected?: number) => ({
    unique_id: `model.shop.${name}`,
    ...{ status, execution_time: 1.23456, adapter_response: { rows_affected } },
  });
  const text = runResults('one', [
    result('orders', 'success', 4),
    result('plain', 'success', -1),
    result('totals', 'error'),
    result('overall', 'skipped'),
    result('unknown', 'success', 1),
  ]);
  const { loads } = scripts({ runResults: { file: 'r.json', text } });
  await run(loads!.text + loads!.text);
  const common = { at: '2026-01-14T09:30:00.123Z', recordedBy: 'dbt', seconds: 1.235 };
  expect(await history()).toMatchObject([
    { name: 'orders', status: null, loads: [{ ...common, status: 'success', rowsAffected: 4 }] },
    { name: 'plain', loads: [{ rowsAffected: null }] },
    { name: 'totals', loads: [{ status: 'error' }] },
  ]);
  expect(() => scripts({ runResults: { file: 'r.json', text: '{}' } })).toThrow(
    /r\.json is not dbt's run_results\.json \(metadata/,
  );
});

test('--emit and --load give the results, a gate, and the lines of the hover', async () => {
  const { root, run, check } = await shop();
  await run(goodLoad('main'));
  await check();
  await run(badLoad('main'));
  await check();
  const analysis = analysisOf(root);
  const hover = (name: string) =>
    markupOf(nodeCard(analysis, `model.shop.${name}`), MarkupKind.Markdown).value;
  expect(hover('totals')).not.toContain('check');

  const { out: query } = await grainline(root, 'history --emit');
  write(root, 'rows.json', JSON.stringify(await run(query)));
  expect(await grainline(root, 'history --load rows.json')).toMatchObject({ code: 0, err: '' });
  const one = await grainline(root, 'history --load rows.json -s overall --fail-on error');
  expect(one.code).toBe(1);
  expect(one.out).toMatch(/FAIL +at_most_one_row +2 failing rows, derived/);

  expect(read(root, '.grainline/cache/.gitignore')).toBe('*\n');
  analysis.host.fileChanged(`${analysis.project.root}/.grainline/cache/history.jsonl`);
  expect(hover('totals').replace(/\d{4}-.* UTC/, 'TIME')).toContain(
    '**2 of 2 checks failed** on TIME: `key(shop)` (2 rows) and `not_null(n)` (1 row).\n\n' +
      '3 rows (+1) · last 2 runs ▆█ · results ✓✗',
  );
});

describe('a saved row', () => {
  const row = {
    ...{ record: 'table_stats', model_id: 'a', relation_name: 'a' },
    ...{ recorded_at: '2027-01-14 09:30:00', row_count: '3', size_bytes: 'NULL' },
  };

  test.each([
    '2027-01-14 09:30:00.000000 UTC',
    '2027-01-14T10:30:00+01:00',
    '2027-01-14 01:30:00 -0800',
  ])('may give its time as %s', (recorded_at) => {
    expect(recordsIn([{ ...row, recorded_at }])[0]?.recorded_at).toBe('2027-01-14T09:30:00.000Z');
  });

  test.each([
    ['recorded_at', '1/2/27 9:30'],
    ['row_count', '1.2E+07'],
  ])('is refused if a spreadsheet rewrote its %s', (column, value) => {
    expect(() => recordsIn([row, { ...row, [column]: value }])).toThrow(
      `row 2 of the result: ${column} cannot be "${value}"`,
    );
  });
});
