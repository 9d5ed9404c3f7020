import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { seedCsv } from '../../server/src/warehouse/export/csv';
import { schemaYaml } from '../../server/src/warehouse/export/schema';
import { SEEDS } from '../../server/src/warehouse/export/seeds';
import { stampOf } from '../../server/src/warehouse/export/stamp';
import { canonicalPath } from '../../server/src/workspace/files/disk';
import { folderWith, grainline, read, refused, write } from '../cli/run';
import { allFindings, projectWith } from '../support/project';
import { AWKWARD, SHOP, STORE } from './export-support';

const PROJECT = { 'dbt_project.yml': 'name: shop\n', ...SHOP, ...STORE };
const OUT = 'seeds/grainline';
const rowsOf = (root: string, name: string) =>
  parse<Record<string, string>>(read(root, `${OUT}/grainline_${name}.csv`), { columns: true });
const filesOf = (root: string) =>
  fs.readdirSync(`${root}/${OUT}`).map((name) => read(root, `${OUT}/${name}`));

function committed(root: string): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: root, stdio: 'pipe' })
      .toString()
      .trim();
  git('init');
  git('add', '.');
  git('commit', '--no-gpg-sign', '-m', 'Start');
  return git('rev-parse', 'HEAD');
}

it('writes what is known, stamped, and the same again though a model reads the seeds', async () => {
  const root = folderWith({
    ...PROJECT,
    'models/open.sql': `select * from {{ ref('grainline_findings') }}`,
  });
  const commit = committed(root);
  expect(await grainline(root, `export --out ${OUT}`)).toMatchObject({ code: 0, err: '' });
  const first = filesOf(root);
  const stamp = { git_commit: commit, git_dirty: 'false' };
  expect(rowsOf(root, 'inventory').at(-1)).toMatchObject({
    ...{ model_name: 'totals', column_name: 'doubled', provenance: 'computed' },
    ...{ source_columns: '["orders.total"]', column_description: "'-1 if unknown", ...stamp },
  });
  expect(rowsOf(root, 'findings')).toMatchObject([
    { model_name: 'totals', start_line: '1', ...stamp },
  ]);
  expect(
    rowsOf(root, 'judgments').map((it) => [it.option_name, it.probability, it.is_latest]),
  ).toEqual([
    ['label', '0.25', 'false'],
    ['measure', '0.75', 'false'],
    ['label', '1e-7', 'true'],
    ['measure', '0.9999999', 'true'],
  ]);
  expect(rowsOf(root, 'verdicts')).toMatchObject([
    { note_text: `'${AWKWARD}`, given_at: '2026-03-01 10:00:00' },
  ]);
  expect(rowsOf(root, 'observations')).toMatchObject([
    { outcome: 'unique', total_rows: '5000000000' },
  ]);
  expect(rowsOf(root, 'edges')).toMatchObject([
    { parent_name: 'orders', parent_column: 'order_id', column_use: 'carried' },
    {
      parent_column: 'total',
      column_use: 'transformed',
      shapes_rows: 'true',
      model_columns: '["doubled"]',
    },
  ]);
  await grainline(root, 'export');
  expect(filesOf(root)).toEqual(first);
});

it('stamps a dirty tree, and does without git', () => {
  const root = canonicalPath(folderWith({ 'shop/a.sql': '' }));
  const stamp = () => stampOf(`${root}/shop`, [`${root}/shop/own.csv`]);
  expect(stamp()).toEqual({});
  const commit = committed(root);
  write(root, 'shop/own.csv', 'a');
  write(root, 'elsewhere.txt', 'a');
  expect(stamp()).toEqual({ commit, dirty: false });
  write(root, 'shop/b.sql', 'select 1');
  expect(stamp()).toEqual({ commit, dirty: true });
});

it.each([
  [`${OUT}/grainline_edges.csv`, 'did not write'],
  [`${OUT}/_grainline_seeds.yml`, 'did not write'],
  ['seeds/grainline_edges.csv', 'already named grainline_edges'],
])("writes nothing if %s is someone's own", async (file, message) => {
  const root = folderWith({ ...PROJECT, [file]: 'version: 2\n' });
  await refused(grainline(root, 'export'), message);
  expect(read(root, file)).toBe('version: 2\n');
  expect(fs.existsSync(`${root}/${OUT}/grainline_inventory.csv`)).toBe(false);
});

it.each([
  ['bigquery', 'string', 'int64'],
  ['postgres', 'varchar', 'bigint'],
])('has types for %s, and raises no finding', (adapter, text, integer) => {
  const seeds = SEEDS.map((seed): [string, string] => [
    `${OUT}/${seed.name}.csv`,
    seedCsv(seed, []),
  ]);
  const project = projectWith(
    { ...Object.fromEntries(seeds), [`${OUT}/schema.yml`]: schemaYaml(SEEDS) },
    { adapter },
  );
  expect(project.analysis.project.config(project.node('grainline_findings').id)).toMatchObject({
    column_types: { rule_name: text, start_line: integer },
  });
  expect([...allFindings(project), ...project.analysis.project.faults()]).toEqual([]);
});

it.each([
  ['+1', `"'+1"`],
  [' @a', `"' @a"`],
  ['\tx', `"'\tx"`],
  ['a\0b\r\nc', '"a\uFFFDb\nc"'],
  ['€'.repeat(3000), `"${'€'.repeat(2665)}…"`],
])('keeps text as text: case %#', (text, cell) => {
  const seed = {
    name: 'a',
    description: '',
    columns: [{ name: 'b', type: 'text', description: '' } as const],
  };
  expect(seedCsv(seed, [[text]])).toBe(`b\n${cell}\n`);
});
