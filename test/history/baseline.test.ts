import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { BaselineError, openBaseline } from '../../server/src/workspace/comparison/baseline';
import { Comparison } from '../../server/src/workspace/comparison/comparison';
import { folderWith, write } from '../cli/run';
import {
  analysisOf,
  BY_CUSTOMER,
  BY_DAY,
  commit,
  git,
  PROJECT,
  repositoryWith,
  shallowCloneOf,
  under,
} from './repository';

/** The text of each of the baseline's own models. */
function modelsAt(root: string, name: string) {
  const { project } = openBaseline(analysisOf(root), name).analysis;
  const models = project.nodes().filter(({ kind, own }) => kind === 'model' && own);
  return Object.fromEntries(models.map(({ id, name }) => [name, project.text(id)]));
}

function textAt(root: string, name: string, file: string) {
  return openBaseline(analysisOf(root), name).analysis.host.read(`${root}/${file}`)?.text;
}

describe('a git ref', () => {
  test('has what was committed, and reading it leaves the index alone', () => {
    const top = repositoryWith({ ...PROJECT, 'models/é "old".sql': 'select 1 as a' });
    fs.rmSync(`${top}/models/é "old".sql`);
    write(top, 'models/spend.sql', BY_DAY);
    write(top, 'models/new.sql', 'select 2 as a');
    const index = fs.readFileSync(`${top}/.git/index`);
    expect(modelsAt(top, 'main')).toEqual({ spend: BY_CUSTOMER, 'é "old"': 'select 1 as a' });
    expect(fs.readFileSync(`${top}/.git/index`)).toEqual(index);
  });

  test('with three dots is where the branches part', () => {
    const top = repositoryWith(PROJECT);
    git(top, 'branch', 'topic');
    commit(top, 'Move on', { 'models/spend.sql': BY_DAY });
    git(top, 'switch', 'topic');
    expect(modelsAt(top, 'main').spend).toBe(BY_DAY);
    expect(modelsAt(top, 'main...').spend).toBe(BY_CUSTOMER);
  });

  test('reaches local packages, links and submodules elsewhere in the repository', () => {
    const vendor = repositoryWith({
      'dbt_project.yml': 'name: v',
      'models/v.sql': 'select 1 as v',
    });
    const top = repositoryWith({
      ...under('dbt/shop', PROJECT),
      'dbt/shop/packages.yml': 'packages: [{local: ../../core}, {local: ../../vendor}]',
      'core/dbt_project.yml': 'name: core',
      'core/models/core.sql': 'select 1 as c',
      'common/linked.sql': 'select 1 as l',
    });
    fs.symlinkSync('../../../common', `${top}/dbt/shop/models/common`);
    fs.symlinkSync('..', `${top}/dbt/shop/models/loop`);
    fs.symlinkSync('nowhere.sql', `${top}/dbt/shop/models/broken.sql`);
    git(top, 'submodule', 'add', vendor, 'vendor');
    commit(top, 'Link');
    commit(`${top}/vendor`, 'Edit', { 'models/v.sql': 'select 2 as v' });
    write(top, 'core/models/core.sql', 'select 2 as c');
    write(top, 'common/linked.sql', 'select 2 as l');
    expect(modelsAt(`${top}/dbt/shop`, 'HEAD')).toEqual({
      spend: BY_CUSTOMER,
      core: 'select 1 as c',
      linked: 'select 1 as l',
      v: 'select 1 as v',
    });
  });

  test('finds a project that has moved, and has no models where there was none', () => {
    const top = repositoryWith({ 'README.md': '' });
    commit(top, 'Add', under('old', PROJECT));
    git(top, 'mv', 'old', 'new');
    expect(modelsAt(`${top}/new`, 'HEAD')).toEqual({ spend: BY_CUSTOMER });
    expect(modelsAt(`${top}/new`, 'HEAD~1')).toEqual({});
    expect(openBaseline(analysisOf(`${top}/new`), 'HEAD~1').absent).toBe(true);
  });

  test('takes from the present what is ignored, installed, built or a setting', () => {
    const top = repositoryWith({
      ...PROJECT,
      '.gitignore': 'generated/',
      'grainline.yml': 'dialect: snowflake',
      'target/manifest.json': '{"old": 1}',
    });
    const present = {
      'models/generated/made.sql': 'select 1 as a',
      'dbt_packages/p/dbt_project.yml': 'name: p',
      'target/manifest.json': '{}',
      'grainline.yml': 'dialect: bigquery',
    };
    for (const [name, text] of Object.entries(present)) write(top, name, text);
    for (const [name, text] of Object.entries(present))
      expect(textAt(top, 'HEAD', name)).toBe(text);
    expect(Object.keys(modelsAt(top, 'HEAD'))).toEqual(['made', 'spend']);
  });

  test('has its own domain types, under the present settings', () => {
    const typed = (type: string) =>
      `types: { ${type}: {} }\nmodels:\n  spend:\n    columns: { spent: { type: ${type} } }\n`;
    const top = repositoryWith({ ...PROJECT, 'grainline.yml': `fail_on: info\n${typed('usd')}` });
    const changes = () => {
      const present = analysisOf(top);
      const { analysis } = openBaseline(present, 'HEAD');
      expect(analysis.project.settings().fail_on).toBe('error');
      return new Comparison(present, analysis).all().changes;
    };
    write(top, 'grainline.yml', typed('usd'));
    expect(changes()).toEqual([]);
    write(top, 'grainline.yml', typed('eur'));
    expect(changes()).toMatchObject([
      { kind: 'type_changed', level: 'major', cause: { label: 'grainline.yml' } },
    ]);
    fs.rmSync(`${top}/grainline.yml`);
    expect(changes()).toMatchObject([{ message: expect.stringContaining('no domain type') }]);
    commit(top, 'Break the settings', { 'grainline.yml': 'models: [' });
    write(top, 'grainline.yml', typed('eur'));
    expect(changes()).toEqual([]);
  });

  test('is read in the present dialect, though nothing named it then', () => {
    const top = repositoryWith({ 'dbt_project.yml': 'name: a', 'models/a.sql': 'select 1 as a' });
    write(top, 'requirements.txt', 'dbt-snowflake');
    const { project } = openBaseline(analysisOf(top), 'HEAD').analysis;
    expect(project.engine().dialect.name).toBe('snowflake');
  });

  test("has the checkout's line ends", () => {
    const top = repositoryWith(PROJECT);
    write(top, 'models/spend.sql', BY_DAY.replaceAll('\n', '\r\n'));
    expect(modelsAt(top, 'HEAD').spend).toBe(BY_CUSTOMER.replaceAll('\n', '\r\n'));
  });

  test('gives the start of a large seed, and the real file for an LFS pointer', () => {
    const top = repositoryWith({
      ...PROJECT,
      'seeds/big.csv': `a,b\n${'1,2\n'.repeat(400_000)}`,
      'seeds/kept.csv': 'version https://git-lfs.github.com/spec/v1\n',
    });
    write(top, 'seeds/kept.csv', 'c,d\n');
    const { host } = openBaseline(analysisOf(top), 'HEAD').analysis;
    expect(host.readStart(`${top}/seeds/big.csv`)?.text).toHaveLength(2 ** 17);
    expect(host.readStart(`${top}/seeds/kept.csv`)?.text).toBe('c,d\n');
  });
});

describe('a folder', () => {
  test('may be the project, or a checkout that holds it among others', () => {
    const root = folderWith({ ...PROJECT, 'models/spend.sql': BY_DAY });
    const other = folderWith({ ...under('b', PROJECT), 'a/dbt_project.yml': 'name: another' });
    expect(modelsAt(root, other)).toEqual({ spend: BY_CUSTOMER });
    expect(modelsAt(root, `${other}/b`)).toEqual({ spend: BY_CUSTOMER });
  });

  test('shares a package that is named by an absolute path', () => {
    const core = folderWith({ 'dbt_project.yml': 'name: core', 'models/c.sql': 'select 1 as c' });
    const files = { ...PROJECT, 'packages.yml': `packages: [{ local: '${core}' }]` };
    const other = folderWith(under('far/below', files));
    expect(modelsAt(folderWith(files), other).c).toBe('select 1 as c');
  });

  test("may be a dbt target, whose SQL is the manifest's under the present vars", () => {
    const sql = "select 1 as {{ var('name', 'fallback') }}";
    const root = folderWith({
      'dbt_project.yml': 'name: a\nvars: {name: chosen}',
      'models/m.sql': '',
    });
    const model = {
      ...{ unique_id: 'model.a.m', resource_type: 'model', name: 'm', package_name: 'a' },
      ...{ original_file_path: 'models/m.sql', fqn: ['a', 'm'], raw_code: sql, config: {} },
    };
    const manifest = { metadata: { project_name: 'a' }, nodes: { 'model.a.m': model } };
    const target = folderWith({ 'manifest.json': JSON.stringify(manifest) });
    const { analysis } = openBaseline(analysisOf(root), target);
    expect(analysis.summary('model.a.m')?.columns.map(({ name }) => name)).toEqual(['chosen']);
    expect(analysis.lines(`${root}/models/m.sql`).text).toBe(sql);
  });
});

describe('a refusal names the cause', () => {
  function refuses(root: string, name: string, message: RegExp) {
    const open = () => openBaseline(analysisOf(root), name);
    expect(open).toThrow(BaselineError);
    expect(open).toThrow(message);
  }

  test('an unknown ref, even one that looks like an option', () => {
    const top = repositoryWith(PROJECT);
    for (const name of ['nope', '--all', '-h', 'main\nmain', 'nope...', 'HEAD:models'])
      refuses(top, name, /git knows no ref/);
  });

  test('a shallow clone', () => {
    const top = repositoryWith(PROJECT);
    git(top, 'branch', 'old');
    commit(top, 'Next');
    refuses(shallowCloneOf(top), 'HEAD~1', /shallow clone.*--unshallow.*fetch-depth: 0/);
    const both = shallowCloneOf(top, '--no-single-branch');
    refuses(both, 'origin/old...', /no commit in common in this shallow clone/);
    refuses(both, 'old', /Did you mean "origin\/old"/);
  });

  test('no repository, and no git', () => {
    const root = folderWith(PROJECT);
    refuses(root, 'main', /is not in a git repository/);
    vi.stubEnv('PATH', root);
    onTestFinished(() => void vi.unstubAllEnvs());
    refuses(root, 'main', /git .* is not on PATH/);
  });

  test('a folder that is missing, empty or broken', () => {
    const root = folderWith(PROJECT);
    refuses(root, `${root}/nope`, /does not exist/);
    refuses(root, folderWith({}), /neither a manifest.json nor the dbt project "store"/);
    refuses(root, folderWith({ 'manifest.json': '{"nod' }), /not a complete dbt manifest/);
    refuses(root, folderWith({ 'dbt_project.yml': 'name: [' }), /dbt_project.yml of the baseline/);
  });
});
