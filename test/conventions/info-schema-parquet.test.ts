import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { openConventions } from '../../server/src/conventions/open';
import { survey } from '../../server/src/conventions/survey';
import { Analysis } from '../../server/src/workspace/analysis';
import { FileHost } from '../../server/src/workspace/files/disk-host';
import { Findings } from '../../server/src/workspace/findings/findings';
import { memoryFiles, ROOT } from '../support/project';
import { builtEngine, closeEngines } from './built-engine';
import { runConventions } from './run';

vi.mock('../../server/src/witness/engine/engine', (original) => builtEngine(original));

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-'));
const instance = await DuckDBInstance.create();
const duckdb = await instance.connect();
afterAll(async () => {
  await closeEngines();
  instance.closeSync();
  fs.rmSync(scratch, { recursive: true });
});

const PROJECT = {
  'models/read.sql': `select id::int as id from {{ source('raw', 'people') }}`,
  'models/unread.sql': `select from from {{ source('raw', 'people') }}`,
  'models/m.yml': `models:
  - { name: read, columns: [{ name: id, data_type: bigint }] }
  - { name: unread, columns: [{ name: mail, data_type: date }, { name: n, data_type: int }] }
sources:
  - name: raw
    tables: [{ name: people, columns: [{ name: id }, { name: email, meta: { pii: true } }, { name: spare }] }]`,
};

/** What it says of `read` is out of date. */
const TABLES = {
  'dbt.project': 'select 1::bigint as schema_version',
  'dbt.models': `from (values ('model.shop.unread', true, ['MAIL'], 'select 2'), ('model.shop.read', true, ['id'], null))
    t(unique_id, enabled, grain, compiled_code)`,
  'dbt.node_columns': `from (values ('model.shop.unread', 'MAIL', 'Utf8'), ('model.shop.unread', 'N', 'Decimal128(38, 0)'), ('model.shop.read', 'ID', 'Utf8'))
    t(node_unique_id, column_name, data_type_inferred)`,
  'dbt.column_lineage': `from (values ('source.shop.raw.people', 'EMAIL', 'model.shop.unread', 'MAIL', 'mod'), ('source.shop.raw.people', 'email', 'model.shop.read', 'id', 'copy'))
    t(parent_node_unique_id, parent_column_name, child_node_unique_id, child_column_name, evolution)`,
  'dbt_rt.run_results': `select 'a' as id, 1.5::double as seconds, 7::bigint as failures, false as ok, timestamptz '2030-01-02 03:04:05+00' as made`,
};

async function write(
  target: string,
  tables: Record<string, string>,
  { version = 'v1', codec = 'snappy' } = {},
) {
  const folder = path.join(target, 'info_schema', version);
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, query] of Object.entries(tables))
    await duckdb.run(`copy (${query}) to '${folder}/${name}.parquet' (compression ${codec})`);
  return target;
}

const newTarget = () => fs.mkdtempSync(path.join(scratch, 'target-'));
const filesFor = (target: string, entry: object) => ({
  ...PROJECT,
  'dbt-bouncer.yml': stringify({ dbt_artifacts_dir: target, info_schema_checks: [entry] }),
});
const run = (target: string, entry: object) => runConventions(filesFor(target, entry));
const PII = { code: 'IS003', meta_key: 'pii' };
const written = await write(newTarget(), TABLES);

test.for([
  [PII, 'Column `MAIL` of `unread` is made from `raw.people.email`'],
  [{ code: 'IS004' }, '`mail` of `unread` is declared as `date`, but the SQL gives `Utf8`'],
  [{ code: 'IS006' }, '`unread` has one row per `MAIL`'],
  [{ code: 'IS007' }, 'what one row of `read` is'],
  [{ code: 'IS009' }, 'Column `spare` of `raw.people`'],
  [
    { code: 'IS001', sql: 'from dbt_rt.run_results, (select count(name) n from dbt.models)' },
    '`id=a, seconds=1.5, failures=7, ok=false, made=2030-01-02 03:04:05+00, n=2`',
  ],
  [
    { code: 'IS001', sql: `select grain from dbt.models where compiled_code > ''` },
    '`grain=[MAIL]`',
  ],
] as const)(
  "%j uses dbt's facts only where we have none",
  { timeout: 60_000 },
  async ([entry, says]) => {
    const { messages, notRun } = await run(written, entry);
    expect({ messages, notRun }).toEqual({ messages: [expect.stringContaining(says)], notRun: [] });
  },
);

test.for([
  ['v1', 'select 2 as schema_version', 'v1/dbt.project.parquet` is of version 2'],
  ['v1', 'select 1 as other', 'v1/dbt.project.parquet` states no version'],
  ['v2', 'select 2 as schema_version', 'info_schema/v2` is of version 2'],
])('refuses %s with %s', async ([version, project = '', reason = '']) => {
  const target = await write(newTarget(), { ...TABLES, 'dbt.project': project }, { version });
  expect(await run(target, PII)).toMatchObject({
    passed: 0,
    messages: [],
    notRun: [expect.stringContaining(reason)],
  });
});

test('reads version 1 beside a later one', async () => {
  const target = await write(await write(newTarget(), TABLES), TABLES, { version: 'v2' });
  expect((await run(target, PII)).failed).toEqual(['unread']);
});

test('a broken file costs only what it would have told', async () => {
  const target = await write(newTarget(), TABLES);
  fs.writeFileSync(`${target}/info_schema/v1/dbt.column_lineage.parquet`, 'half');
  expect(await run(target, PII)).toMatchObject({
    passed: 1,
    notRun: [expect.stringMatching(/^unread: .*column_lineage.parquet` cannot be read as Parquet/)],
  });
});

test('reads Zstandard, as dbt writes it', async () => {
  const { failed, notRun } = await run(await write(newTarget(), TABLES, { codec: 'zstd' }), PII);
  expect({ failed, notRun }).toEqual({ failed: ['unread'], notRun: [] });
});

test('follows the files as they come, and sets them aside for an unsaved model', async () => {
  const target = newTarget();
  const files = memoryFiles({ 'dbt_project.yml': 'name: shop', ...filesFor(target, PII) });
  const analysis = new Analysis(ROOT, new FileHost(files), { now: 0 });
  const findings = new Findings(analysis);
  const count = async () => {
    const conventions = await openConventions(findings, 'editor');
    return conventions && survey(conventions).findings.length;
  };
  expect(await count()).toBe(0);
  await write(target, TABLES);
  expect(await count()).toBe(1);
  analysis.host.setBuffer(`${ROOT}/models/unread.sql`, `${PROJECT['models/unread.sql']} where`);
  expect(await count()).toBe(0);
});
