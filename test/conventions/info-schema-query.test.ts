import { afterAll, expect, test, vi } from 'vitest';
import { openConventions } from '../../server/src/conventions/open';
import { survey } from '../../server/src/conventions/survey';
import { Findings } from '../../server/src/workspace/findings/findings';
import { projectWith } from '../support/project';
import { runCheck } from './run';
import { builtEngine, closeEngines } from './built-engine';

vi.mock('../../server/src/witness/engine/engine', (original) => builtEngine(original));
afterAll(closeEngines);

const PROJECT = {
  'models/orders.sql': `select id, upper(note) as note from {{ source('raw', 'orders') }} where paid`,
  'models/totals.sql': `{{ config(tags=['daily']) }} select note, {{ n() }} as n from {{ ref('orders') }} group by 1`,
  'macros/n.sql': '{% macro n() %}count(*){% endmacro %}',
  'models/m.yml': `models:
  - { name: orders, description: "It's here", columns: [{ name: id, data_tests: [unique] }] }
sources: [{ name: raw, tables: [{ name: orders }] }]
exposures: [{ name: board, owner: { name: Ann }, depends_on: ["ref('totals')"] }]
unit_tests: [{ name: sums, model: totals, given: [], expect: { rows: [] } }]`,
};
const run = (sql: string, files = {}) => runCheck({ ...PROJECT, ...files }, { code: 'IS001', sql });

test.for([
  [`select name from dbt.models where description = ''; -- ;`, '`name=totals`'],
  [
    `select grain, tags from dbt.models order by name`,
    '`grain=[id], tags=[]`; `grain=[note], tags=[daily]`',
  ],
  [`select description from DBT."Models" where name = 'orders'`, "`description=It's here`"],
  [
    `select parent_column_name p, evolution e from dbt.column_lineage where parent_node_unique_id like 'source%' order by 1`,
    '`p=id, e=copy`; `p=note, e=mod`; `p=paid, e=scan`',
  ],
  [`select data_type_inferred t from dbt.node_columns where column_name = 'n'`, '`t=bigint`'],
  [
    `select parent_unique_id p from dbt.edges where child_unique_id = 'model.shop.totals' order by 1`,
    '`p=macro.shop.n`; `p=model.shop.orders`',
  ],
  [
    `select test_name, node_unique_id n from dbt.data_tests`,
    '`test_name=unique, n=model.shop.orders`',
  ],
  [
    `select owner_name o, model, source_name s, project_name p from dbt.exposures, dbt.unit_tests, dbt.sources, dbt.project`,
    '`o=Ann, model=totals, s=raw, p=shop`',
  ],
  [
    `select m.name from dbt.macros m anti join dbt.dag_nodes using (unique_id) where m.package_name = 'shop'`,
    '`name=n`',
  ],
])('%s', { timeout: 60_000 }, async ([sql = '', rows]) => {
  const { messages, notRun } = await run(sql);
  expect(notRun).toEqual([]);
  expect(messages.map((message) => message.replace(/^.*? none: /, ''))).toEqual([`${rows}.`]);
});

test('passes with no rows, and shows ten of many', async () => {
  const none = await run('from dbt.seeds union all by name from dbt.snapshots');
  expect(none).toMatchObject({ passed: 1, messages: [], notRun: [] });
  const [message = ''] = (await run('from range(1200)')).messages;
  expect(message).toMatch(/^The query gives 1,200 rows and should give none\. The first 10: /);
  expect(message.match(/range=/g)).toHaveLength(10);
});

test.for([
  ['select * from dbt.metrics', /metrics does not exist.*--generate-info-schema/],
  ['select * from dbt_rt.run_results', /does not exist.*--generate-info-schema/],
  ['select compiled_code from dbt.models', /"compiled_code" not found.*--generate-info-schema/],
  [`select meta ->> 'owner' from dbt.models`, /json extension.*`regexp_matches`/],
  ['select 1 +', /Parser Error/],
  [`from read_csv('dbt_project.yml')`, /disabled/],
  ['with a as (select 1) delete from dbt.models', /single SELECT/],
] as const)('%s is not run', async ([sql, reason]) => {
  expect(await run(sql)).toMatchObject({
    passed: 0,
    messages: [],
    notRun: [expect.stringMatching(reason)],
  });
});

test('no rows of lineage is no pass while a model is unread', async () => {
  const { notRun } = await run('from dbt.column_lineage where false', {
    'models/bad.sql': 'select from from',
  });
  expect(notRun).toEqual([expect.stringContaining('the lineage of `bad` is incomplete')]);
});

test.for(['select 1; select 2', 'drop table dbt.models', ''])(
  '%j is a fault of the configuration',
  async (sql) => {
    await expect(run(sql)).rejects.toThrow('exactly one SELECT');
  },
);

test('the editor does not run it', async () => {
  const config = 'info_schema_checks: [{ code: IS001, sql: select 1 }]';
  const { analysis } = projectWith({ ...PROJECT, 'dbt-bouncer.yml': config });
  const conventions = await openConventions(new Findings(analysis), 'editor');
  const [tally] = conventions ? survey(conventions).tallies : [];
  expect(tally?.notRun).toMatchObject([{ reason: expect.stringContaining('`grainline check`') }]);
});
