import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { DIALECT_NAMES, DIALECTS } from '../../server/src/sql/dialects';
import { parseQuery } from '../../server/src/sql/parse';
import { checksOf, nameOfCheck } from '../../server/src/warehouse/assertions/checks';
import { writeScripts } from '../../server/src/warehouse/assertions/folder';
import { recordingStatements } from '../../server/src/warehouse/assertions/statements';
import { relationsOf } from '../../server/src/warehouse/assertions/relations';
import { subjectsOf } from '../../server/src/warehouse/assertions/subjects';
import { metaOf } from '../../server/src/warehouse/assertions/tables';
import { historyQuery } from '../../server/src/warehouse/history/query';
import { plainSql } from '../../server/src/warehouse/sql';
import { settingsFaults } from '../../server/src/workspace/settings-faults';
import { folderWith, grainline, read, write } from '../cli/run';
import { projectWith } from '../support/project';
import { runResults, SCRIPTS, SHOP } from './assertions-shop';

function checked(sql: string, files: Record<string, string> = {}) {
  const { analysis, node } = projectWith({ 'models/m.sql': sql, ...files });
  const { checks, faults, omissions } = checksOf(analysis, node('m'));
  const placed = (list: typeof faults) =>
    list.map(
      ({ file, span, message }) => `${analysis.lines(file).lineAt(span!.start) + 1}: ${message}`,
    );
  return {
    names: checks.map((it) => `${it.origin} ${it.severity} ${nameOfCheck(it)}`),
    faults: placed(faults),
    omissions: placed(omissions),
  };
}
const asserting = (condition: string, sql = 'select id, amount from t') =>
  checked(sql, {
    'grainline.yml': `models:\n  m:\n    assert:\n      - ${JSON.stringify(condition)}`,
  });
const testing = (column: string, tests: string) => ({
  'models/m.yml': `models:\n  - name: m\n    columns:\n      - { name: ${column}, data_tests: ${tests} }`,
});

describe('checks', () => {
  test('what a test declares is not checked again as derived', () => {
    const files = testing('id', '[{ unique: { config: { severity: warn } } }, not_null]');
    expect(checked('select id from t', files).names).toEqual([
      'declared warn unique(id)',
      'declared error not_null(id)',
    ]);
  });

  test('a derived key that is stricter than the declared one is checked too', () => {
    expect(checked('select id from t group by id', testing('id', '[unique]')).names).toEqual([
      'declared error unique(id)',
      'derived error key(id)',
    ]);
  });

  test.each([
    ['gone', '[unique]', /^4: unique is left out. "m" has no column "gone"/],
    ['id', '[{ unique: { config: { where: "id > __3_days__" } } }]', /^4: .*"where".*__3_days__/],
  ])('a test on %s that cannot be written is left out, with its line', (column, tests, message) => {
    expect(checked('select id from t', testing(column, tests))).toEqual({
      names: [],
      faults: [],
      omissions: [expect.stringMatching(message)],
    });
  });

  test.each([
    ['amount > 0) or (true', 'not one SQL expression'],
    ['amount > 0; select 1', 'not one SQL expression'],
    ['amount > 0, id > 0', 'not one SQL expression'],
    ["amount > 'open", 'not one SQL expression'],
    ['amount > 0 /* open', 'not one SQL expression'],
    ['-- nothing', 'not one SQL expression'],
    ['amuont > 0', 'no column "amuont". The nearest is "amount".'],
    ['m.amount > 0', "without a table's name"],
    ['1 = 1', 'names no column of "m"'],
    ['sum(amount) > 0', 'aggregates and windows'],
    ['lag(amount) over (order by id) < amount', 'aggregates and windows'],
    ["amount > {{ var('least') }}", 'Jinja'],
    ['amount > $1', 'parameter $1'],
  ])('the assert %s is an error on its line', (condition, cause) => {
    const { names, faults } = asserting(condition);
    expect(names).toEqual([]);
    expect(faults).toEqual([expect.stringMatching(/^4: /)]);
    expect(faults[0]).toContain(cause);
  });

  test.each([
    ['AMOUNT\n  >= 0 /* why */ -- not', 'AMOUNT >= 0'],
    ["cast(id as text) <> '-- {{ x }}'", "cast(id as text) <> '-- {{ x }}'"],
    ['id <= (select max(id) from other)', 'id <= (select max(id) from other)'],
    ['extract(year from current_date) > id', 'extract(year from current_date) > id'],
  ])('the assert %j is accepted', (condition, text) => {
    expect(asserting(condition).names).toEqual([`declared error assert ${text}`]);
  });

  test('any name may be a column where the list is open', () => {
    expect(asserting('other > 0', 'select * from t').names).toHaveLength(1);
  });

  test('an assert in config() is placed there', () => {
    const sql = `\n{{ config(meta={'grainline': {'assert': ['id > 0', 'gone > 0']}}) }} select id from t`;
    expect(checked(sql)).toMatchObject({
      names: ['declared error assert id > 0'],
      faults: [expect.stringMatching(/^2: .*"gone"/)],
    });
  });

  test.each([
    ['duckdb', 'select id from t', 'gone > 0', ['grainline.yml: gone > 0']],
    ['duckdb', 'select * from t', 'id >', ['grainline.yml: id >']],
    ['duckdb', 'select * from t', 'gone > 0', []],
    ['duckdb', 'select from where', 'gone > 0', []],
    ['generic', 'select id from t', 'id >', []],
  ])(
    'on %s, over `%s`, the assert %s gives the settings faults %j',
    (dialect, sql, condition, expected) => {
      const text = `models: { m: { assert: [${condition}] } }`;
      const { analysis } = projectWith({ 'models/m.sql': sql, 'grainline.yml': text }, { dialect });
      const marked = settingsFaults(analysis).map(
        ({ file, span }) => `${path.basename(file)}: ${text.slice(span?.start, span?.end)}`,
      );
      expect(marked).toEqual(expected);
    },
  );

  test('an assert need fit only one version of a model to be a valid setting', () => {
    const { analysis } = projectWith({
      'models/m_v1.sql': 'select id from t',
      'models/m_v2.sql': 'select id, total from t',
      'models/m.yml': 'models: [{ name: m, versions: [{ v: 1 }, { v: 2 }] }]',
      'grainline.yml': 'models: { m: { assert: [total > 0, gone > 0] } }',
    });
    expect(settingsFaults(analysis)).toMatchObject([
      { message: expect.stringContaining('"gone"') },
    ]);
  });

  test('a seed is a subject only if it has an assert', () => {
    const { project } = projectWith({
      'seeds/a.csv': 'n\n1\n',
      'seeds/b.csv': 'n\n1\n',
      'grainline.yml': 'models: { a: { assert: [n > 0] } }',
    }).analysis;
    expect(subjectsOf(project).flatMap((it) => (it.kind === 'seed' ? it.name : []))).toEqual(['a']);
  });
});

test.each(DIALECT_NAMES)('every query parses as %s, and one reads the table', (name) => {
  const { analysis, node } = projectWith(
    {
      'models/m.sql': 'select id, count(*) as n from t group by id',
      'profiles.yml': `store: { outputs: { dev: { type: ${name}, database: d, schema: s } } }`,
    },
    { dialect: name },
  );
  const meta = metaOf(DIALECTS[name], 'other-db.results');
  const relation = relationsOf(analysis, [node('m')])(node('m'))!;
  const { checks } = checksOf(analysis, node('m'));
  const texts = [
    ...recordingStatements(meta, node('m'), relation, checks),
    historyQuery(meta, 3, [node('m').id]).sql,
  ].map((each) => plainSql(each, meta.dialect, () => ''));
  for (const text of texts)
    expect(parseQuery(text.slice(text.indexOf('select')), meta.dialect)).not.toHaveProperty(
      'fault',
    );
  expect(texts.join().split(`from ${relation.name}`)).toHaveLength(2);
});

describe('names', () => {
  const projectOn = (output: string, config = '') =>
    projectWith({
      'profiles.yml': `store: { target: dev, outputs: { dev: { ${output} } } }`,
      'models/m.sql': `{{ config(${config}) }} select 1 as n`,
    });

  test.each([
    ['type: postgres, dbname: d, schema: s', '', '"d"."s"."m"'],
    ['type: postgres, dbname: d, schema: s', "schema='fin', alias='x'", '"d"."s_fin"."x"'],
    ['type: postgres, schema: s', '', '"s"."m"'],
    ['type: postgres, dbname: d', '', undefined],
    ['type: postgres, dbname: d, schema: "{{ env_var(\'NO_SUCH\') }}"', '', undefined],
    ['type: postgres, dbname: d', "schema='fin'", undefined],
  ])('{ %s } with config(%s) gives %s', (output, config, name) => {
    const { analysis, node } = projectOn(output, config);
    expect(relationsOf(analysis, [node('m')])(node('m'))?.name).toBe(name);
  });
});

describe('the folder', () => {
  const script = (file: string) => ({ file, text: 'select 1;\n' });

  test('only stale scripts of this project are removed', () => {
    const folder = folderWith({ 'mine.sql': 'select 2' });
    writeScripts(folder, 'shop', ['a.sql', 'b.sql', 'c.sql'].map(script), () => true);
    writeScripts(folder, 'other', [script('d.sql')], () => true);
    write(folder, 'copy.sql', read(folder, 'c.sql'));
    write(folder, 'c.sql', `\uFEFF${read(folder, 'c.sql').replaceAll('\n', '\r\n')}`);
    const isCurrent = (file: string) => file === 'a.sql' || file === 'b.sql';
    expect(writeScripts(folder, 'shop', [script('a.sql')], isCurrent)).toEqual(['c.sql']);
    expect(fs.readdirSync(folder)).toEqual(['a.sql', 'b.sql', 'copy.sql', 'd.sql', 'mine.sql']);
  });

  test("someone's own file stops everything", () => {
    const folder = folderWith({ 'b.sql': 'select 2' });
    writeScripts(folder, 'shop', [script('old.sql')], () => true);
    expect(() => writeScripts(folder, 'shop', ['a.sql', 'b.sql'].map(script), () => false)).toThrow(
      /will not overwrite .*b\.sql/,
    );
    expect(fs.readdirSync(folder)).toEqual(['b.sql', 'old.sql']);
    expect(read(folder, 'b.sql')).toBe('select 2');
  });
});

describe('the command', () => {
  const PROJECT = {
    ...SHOP,
    'dbt_project.yml': 'name: shop\nprofile: shop',
    'profiles.yml': 'shop: { target: dev, outputs: { dev: { type: duckdb, path: shop.duckdb } } }',
  };

  test.each([
    ['postgres', '"m"'],
    ['snowflake', 'm'],
    ['bigquery', '`m`'],
  ])('with no profile, leaves the default schema to the %s session', async (dialect, name) => {
    const root = folderWith({
      'dbt_project.yml': 'name: shop\nprofile: nowhere',
      'models/m.sql': 'select 1 as n',
      'models/custom.sql': "{{ config(schema='fin') }} select 1 as n",
    });
    const { code, out, err } = await grainline(root, `assertions --out out --dialect ${dialect}`);
    expect([code, fs.readdirSync(path.join(root, 'out'))]).toEqual([0, ['m.sql']]);
    expect(read(root, 'out/m.sql')).toContain(`from ${name}`);
    expect(err).toContain('builds m, so the scripts look in the schema of the session');
    expect(out).toContain('Skipped custom: no profile says');
  });

  test('writes a script for each table, and a selection removes only what has no model', async () => {
    const root = folderWith(PROJECT);
    const first = await grainline(root, 'assertions --out out');
    expect(first).toMatchObject({ code: 0, err: '' });
    expect(first.out).toContain('Wrote 4 scripts to out, with 11 checks: 8 declared, 3 derived.');
    expect(first.out).toContain('Skipped passing: an ephemeral model has no table.');
    expect(fs.readdirSync(path.join(root, 'out'))).toEqual(SCRIPTS);

    fs.rmSync(path.join(root, 'models/plain.sql'));
    const second = await grainline(
      root,
      'assertions --out out -s totals --separate-setup --format json',
    );
    expect(JSON.parse(second.out)).toMatchObject({
      scripts: [{ model: 'totals', file: 'totals.sql', relation: '"shop"."main"."totals"' }],
      setup: '_grainline_setup.sql',
      removed: ['plain.sql'],
    });
    expect(read(root, 'out/totals.sql')).not.toContain('create ');
    expect(read(root, 'out/_grainline_setup.sql')).toContain('create schema');
  });

  test.each([
    ['--out models/checks', {}, 'dbt would read the scripts'],
    [
      '--out out',
      { 'grainline.yml': 'models:\n  plain:\n    assert: [gone > 0]' },
      'grainline.yml:3:14: ',
    ],
    [
      '--out out --run-results r.json',
      { 'r.json': runResults('a', [], 'compile') },
      'loads nothing',
    ],
  ])('%s is refused, and nothing is written', async (flags, files, message) => {
    const root = folderWith({ ...PROJECT, ...files });
    const { code, err } = await grainline(root, `assertions ${flags}`);
    expect([code, err]).toEqual([2, expect.stringContaining(message)]);
    expect(fs.existsSync(path.join(root, flags.split(' ')[1]!))).toBe(false);
  });
});
