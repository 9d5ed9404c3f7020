import { DuckDBInstance } from '@duckdb/node-api';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, grainline, refused, write } from '../cli/run';
import { opened } from '../review/project';

const STATUSES = { odd: 'fail', fine: 'pass', idle: 'skipped' };
const ODD = 'test.shop.odd';

/** `odd` failed in the last run and `fine` passed. `idle` stores its failures, and did not run. */
function project(): string {
  const tests = Object.entries(STATUSES).map(([name, status]) => ({
    ...{ unique_id: `test.shop.${name}`, status, failures: status === 'fail' ? 3 : 0 },
    ...{ name, schema: 'audit', alias: name, attached_node: 'model.shop.m' },
    config: { store_failures: true },
  }));
  return folderWith({
    'dbt_project.yml': `name: shop\ntarget-path: "{{ env_var('NOT_SET', 'built') }}"`,
    'grainline.yml': 'dialect: duckdb',
    'models/m.sql': 'select status from raw.orders',
    'built/manifest.json': JSON.stringify({
      nodes: Object.fromEntries(tests.map((each) => [each.unique_id, each])),
    }),
    'built/run_results.json': JSON.stringify({ results: tests }),
  });
}

function cardsIn(root: string) {
  const { queue } = opened(root);
  const rows = queue.items().flatMap(({ id }) => queue.card(id)?.row ?? []);
  return rows.map(({ cells, copies }) => `${JSON.stringify(cells[0]?.value)} x${copies}`).sort();
}

test('--emit reads the tables that may hold failures, and --load makes cards of the rows', async () => {
  const root = project();
  const instance = await DuckDBInstance.create();
  onTestFinished(() => instance.closeSync());
  const connection = await instance.connect();
  await connection.run(`create schema audit; create table audit.idle (status text);
    create table audit.odd as from (values ('lost'), ('lost'), (null)) as t (status)`);
  const { out: script } = await grainline(root, 'adjudicate --emit --rows 2');
  const results = [];
  for (const statement of script.split(';').filter((each) => each.trim()))
    results.push((await connection.runAndReadAll(statement)).getRowObjectsJson());
  expect(results.map(({ length }) => length)).toEqual([2, 0]);

  write(root, 'rows.json', JSON.stringify(results));
  const { code, out } = await grainline(root, 'adjudicate --load rows.json --format json');
  expect([code, JSON.parse(out)]).toMatchObject([
    0,
    {
      tests: [
        { test: 'odd', status: 'failing', rows: 3, read: 2 },
        { test: 'fine', status: 'no_failures' },
        { test: 'idle', status: 'unknown', reason: 'no row was loaded for it' },
      ],
    },
  ]);
  expect(cardsIn(root)).toEqual(['"lost" x2']);
});

test.each([
  ['CSV', `grainline_query,grainline_total,status\n${ODD},2,placed \n${ODD},2,\n`, '"placed " x1'],
  [
    "psql's table",
    ` grainline_query | grainline_total | status\n-+-+-\n ${ODD} | 2 | placed \n ${ODD} | 2 | \n`,
    '"placed" x1',
  ],
])("in %s, a value's spaces are kept unless they may be padding", async (_, text, card) => {
  const root = project();
  write(root, 'rows.csv', text);
  await grainline(root, 'adjudicate --load rows.csv');
  expect(cardsIn(root)).toEqual([card, 'null x1']);
});

test('the rows of another query are refused, and the cards stay', async () => {
  const root = project();
  const header = 'grainline_query,grainline_total,status';
  write(root, 'ours.csv', `${header}\n${ODD},1,lost`);
  write(root, 'other.csv', `${header}\n${ODD},1,new\nhistory,1,a`);
  await grainline(root, 'adjudicate --load ours.csv');
  await refused(grainline(root, 'adjudicate --load other.csv'), 'other.csv:3: "history" is not');
  expect(cardsIn(root)).toEqual(['"lost" x1']);
});
