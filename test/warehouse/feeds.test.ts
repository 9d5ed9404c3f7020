import fs from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { censusQuery } from '../../server/src/warehouse/feeds/census';
import { resultOf, survey } from '../../server/src/warehouse/feeds/survey';
import { knownFeed } from '../../server/src/warehouse/feeds/tables';
import { plainSql } from '../../server/src/warehouse/sql';
import { folderWith, grainline, read, write } from '../cli/run';
import { serving } from '../judge/project';
import { opened } from '../review/project';
import { fakeDbt } from './fake-dbt';

const FILES = {
  'dbt_project.yml': 'name: shop\n',
  'grainline.yml': 'dialect: duckdb\n',
  'models/raw.yml': 'sources: [{ name: raw, tables: [{ name: t, columns: [{ name: x }] }] }]',
  'models/total.sql': `select sum(x) as total from {{ source('raw', 't') }}`,
};

test.each([
  ['case when n = 1 then -9999.0 else n / 7 end', ['-9999']],
  ['case when n < 5 then 999 else n % 90 end', ['999']],
  ['case when n < 500 then -9999 else -n end', ['-9999']],
  ['n', []],
  ['-n', []],
  ['case when n = 1 then -9999.05 else n end', []],
  ['[199, 499, 999][n % 3 + 1]', []],
  [`date '1960-01-01' + n::int * 4`, []],
  [`case when n < 200 then date '1970-01-01' else date '1960-01-01' + n::int end`, ['1970-01-01']],
  [`case when n = 1 then date '2999-01-01' else date '2020-01-01' end`, ['2099 or later']],
  [`['NA', 'DE', 'none'][n % 3 + 1]`, []],
  [`case when n = 1 then 'NA' else (n % 50)::text end`, ['na']],
])('the placeholders of %s', async (value, expected) => {
  const { analysis } = opened(folderWith(FILES));
  const feed = knownFeed(analysis, analysis.project.nodesNamed('raw.t')[0]!);
  const { dialect } = analysis.project.engine();
  const table = `(select ${value} as x from generate_series(1, 12000) as s (n))`;
  const connection = await (await DuckDBInstance.create()).connect();
  const text = plainSql(censusQuery(feed, dialect).sql, dialect, () => table);
  const rows = (await connection.runAndReadAll(text)).getRowObjectsJson() as never;
  connection.closeSync();
  const result = resultOf(analysis, feed, { kind: 'rows', rows });
  const found = 'columns' in result && result.columns.flatMap((it) => it.placeholders);
  expect(found && found.map((it) => it.value)).toEqual(expected);
});

const SECRET = 'hush-hush';
const REPLIES = [
  { match: 'grainline_names', rows: [{ grainline_names: '{"x":null}' }] },
  { match: 'ntile', rows: [{ column_no: 1, v: SECRET }] },
  { match: 'grainline_total', rows: [{ grainline_total: 1, x: SECRET }] },
  {
    match: 'cell_class',
    rows: [
      { column_name: 'column:x', cell_class: 'number:-9999', row_count: 4, distinct_count: 1 },
    ],
  },
];

test.skipIf(process.platform === 'win32').each([
  ['columns', 'grainline_names', { status: 'unknown', reason: 'no answer in 2 s' }, []],
  ['counts', 'cell_class', { status: 'unknown', reason: 'no answer in 2 s' }, []],
  ['sample', 'ntile', { status: 'has_placeholders' }, ['raw.t was not sampled: no answer in 2 s']],
])("a time-out on a table's %s costs only that", async (_, match, result, faults) => {
  const settings = { 'grainline.yml': 'dialect: duckdb\njudge: { send_rows: true }' };
  const { analysis } = opened(folderWith({ ...FILES, ...settings }));
  const { dbt } = fakeDbt([{ match, hang: true }, ...REPLIES]);
  const found = await survey(analysis, analysis.project.nodesNamed('raw.t'), {
    dbt,
    timeoutSeconds: 2,
  });
  const [feed] = found.feeds;
  expect(resultOf(analysis, feed!, found.results.outcomes.get(feed!.node.id))).toMatchObject(
    result,
  );
  expect([found.faults, found.sampled.length]).toEqual([faults, match === 'cell_class' ? 1 : 0]);
});

const TEST = { name: 'odd_x', schema: 'audit', alias: 'odd_x', attached_node: 'source.shop.raw.t' };

test.skipIf(process.platform === 'win32')(
  'values leave only under send_rows, and are never committed',
  async () => {
    const root = folderWith({
      ...FILES,
      'run/manifest.json': JSON.stringify({ nodes: { 'test.shop.odd_x': TEST } }),
      'run/run_results.json': JSON.stringify({
        args: { store_failures: true },
        results: [{ unique_id: 'test.shop.odd_x', status: 'fail', failures: 1 }],
      }),
    });
    const { dbt } = fakeDbt(REPLIES);
    const { server, env } = await serving({
      answer: ({ criteria }) => ['mixed', 'staff'].find((option) => option in criteria),
    });
    const run = async (args: string) =>
      (await grainline(root, args, { ...env, GRAINLINE_DBT: dbt })).out;
    const sent = () => server.requests.filter(({ text }) => text.includes(SECRET)).length;
    const allow = (rows: boolean, model = 'a') =>
      write(
        root,
        'grainline.yml',
        `dialect: duckdb
judge: { send_rows: ${rows}, model: ${model} }
adjudicate: { explanations: { staff: One of ours. } }`,
      );

    allow(false);
    expect(await run('feeds')).toMatch(/x +-9999 in 4 rows.*\s+aggregated in `total.total`/);
    expect(await run('adjudicate --artifacts run')).toContain('1 row to explain');
    const { queue } = opened(root);
    const { id } = queue.items().find(({ kind }) => kind === 'row')!;
    expect(queue.card(id)?.row?.cells).toEqual([{ name: 'x', value: SECRET, tested: false }]);
    expect(() => queue.record({ id, verdict: 'agree' }, 'human')).toThrow(/wrong, staff/);
    queue.record({ id, verdict: 'explained:staff' }, 'human');
    expect(sent()).toBe(0);

    allow(true);
    expect(await run('feeds')).toContain('Some sampled values of `x`');
    await run('judge row_explanation');
    expect(sent()).toBe(2);
    expect(await run('check --format json')).toContain('feed_changed_meaning');
    const item = opened(root).queue.card(id)?.item;
    expect(item).toMatchObject({ ruling: 'explained:staff', answer: 'staff' });

    // Another judging model would ask again, were it allowed to.
    allow(false, 'b');
    await run('judge');
    expect(sent()).toBe(2);
    for (const folder of ['.grainline/verdicts', '.grainline/judgments'])
      for (const file of fs.readdirSync(`${root}/${folder}`))
        expect(read(root, `${folder}/${file}`)).not.toContain(SECRET);
    expect(read(root, '.grainline/cache/rows/.gitignore')).toBe('*\n');
  },
  60_000,
);
