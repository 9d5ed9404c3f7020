import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { versionCheckReport } from '../../server/src/cli/changes/version-check';
import { stampsReport, stampsText } from '../../server/src/cli/changes/version-stamps';
import { EXAMPLE_PROJECT } from '../../server/src/rules/example-project';
import { projectWith } from '../support/project';
import { folderWith, grainline, read, refused, write, type Files } from './run';

const select = (columns: string) => `select ${columns} from {{ ref('orders') }}\n`;
const [OLD, MINOR, MAJOR] = ['order_id, total', 'order_id, total, status', 'order_id'].map(select);
const entry = (body: string) => `models:\n  - name: m\n${body}`;
const versioned = (version: string) => entry(`    meta: { version: ${version} }\n`);

/** A project whose model `m` had one SQL and now has another. */
function edited(before: Files, after: Files) {
  const base = { ...EXAMPLE_PROJECT, 'models/m.sql': OLD, ...before };
  const [baseline, root] = [folderWith(base), folderWith({ ...base, ...after })];
  const run = (flags = {}) =>
    versionCheckReport(root, { format: 'json', baseline, ...flags }).models;
  return { baseline, root, run };
}

describe('version-check', () => {
  it.each([
    ['1.2', '1.2', MINOR, 'owed', '1.3'],
    ['1.2', '1.3', MINOR, 'risen', null],
    ['1.2', '2.0', MINOR, 'risen', null],
    ['1.2', '1.3', MAJOR, 'owed', '2.0'],
    ['1.2', '2', MAJOR, 'risen', null],
    ['2.2', '1.9', MINOR, 'owed', '2.3'],
    ['1.9', '1.10', MINOR, 'risen', null],
    ['1.10', '1.10', MINOR, 'owed', '1.11'],
    ['1.10', '1.2', MINOR, 'owed', '1.11'],
    ['v1.2.7', 'v1.2.8', MINOR, 'owed', 'v1.3.0'],
    ['1.2', 'beta', MINOR, 'invalid', null],
    ['1.2', 'null', MINOR, 'owed', '1.3'],
    ['null', 'null', MAJOR, 'owed', '2.0'],
    ['null', '1.0', MAJOR, 'risen', null],
  ])('%s to %s (%#)', (before, after, sql, status, needed) => {
    const { run } = edited(
      { 'models/s.yml': versioned(before) },
      { 'models/s.yml': versioned(after), 'models/m.sql': sql },
    );
    expect(run()).toMatchObject([{ model: 'm', status, needed }]);
  });

  it('reads the earlier version and SQL from a dbt target', () => {
    const model = {
      ...{ unique_id: 'model.a.m', resource_type: 'model', name: 'm', package_name: 'a' },
      ...{ original_file_path: 'models/m.sql', fqn: ['a', 'm'], raw_code: 'select 1 as a, 2 as b' },
      config: { meta: { version: '1.2' } },
    };
    const manifest = { metadata: { project_name: 'a' }, nodes: { 'model.a.m': model } };
    const baseline = folderWith({ 'manifest.json': JSON.stringify(manifest) });
    const at = (version: string) => {
      const files = { 'models/m.sql': 'select 1 as a', 'models/s.yml': versioned(version) };
      const root = folderWith({ 'dbt_project.yml': 'name: a', ...files });
      return versionCheckReport(root, { format: 'json', baseline }).models;
    };
    expect(at('1.3')).toMatchObject([{ status: 'owed', before: '1.2', needed: '2.0' }]);
    expect(at('2.0')).toMatchObject([{ status: 'risen' }]);
  });

  it('asks nothing of a rewrite, a new model, or on request a model with no version', () => {
    const rewritten = { 'models/m.sql': `select * from (${OLD}) x`, 'models/new.sql': OLD };
    expect(edited({}, rewritten).run()).toEqual([]);
    expect(edited({}, { 'models/m.sql': MAJOR }).run({ onlyVersioned: true })).toEqual([]);
  });

  const inYaml = (before: string, after: string) => ['models/s.yml', before, after] as const;
  const SHARED = 'x: &x { owner: me, version: "1.2" }\n';
  it.each([
    inYaml(
      entry('    meta:\n      version: 1.2  # why\n'),
      entry('    meta:\n      version: 1.3  # why\n'),
    ),
    inYaml(versioned('1.9'), versioned('"1.10"')),
    inYaml(versioned("'1.9'"), versioned("'1.10'")),
    inYaml(
      entry('    meta: {owner: me} # c\n'),
      entry('    meta: {owner: me, version: "1.1"} # c\n'),
    ),
    inYaml(
      entry('    meta:\n      version: # c\n'),
      entry('    meta:\n      version: "1.1" # c\n'),
    ),
    inYaml(
      entry('    config:\n# end\n'),
      entry('    config:\n      meta:\n        version: "1.1"\n# end\n'),
    ),
    inYaml(
      entry('    description: |\n      Text\n\n  # next\n'),
      entry(
        '    description: |\n      Text\n    config:\n      meta:\n        version: "1.1"\n\n  # next\n',
      ),
    ),
    inYaml('models: [{ name: m }]', 'models: [{ name: m, config: { meta: { version: "1.1" } } }]'),
    inYaml(
      SHARED + entry('    meta: *x\n'),
      SHARED + entry('    meta: { <<: *x, version: "1.3" }\n'),
    ),
    inYaml(`v: &v 1.10\n${versioned('*v')}`, `v: &v 1.10\n${versioned('"1.11"')}`),
    inYaml(
      'models:\n- name: other # c\n',
      'models:\n- name: other # c\n- name: m\n  config:\n    meta:\n      version: "1.1"\n',
    ),
  ])('edits %s minimally (%#)', (file, before, after) => {
    const { root, run } = edited(
      { [file]: before, 'models/other.sql': OLD },
      { 'models/m.sql': MINOR },
    );
    expect(run({ bump: true })[0]?.edit?.path).toBe(file);
    expect(read(root, file)).toBe(before);
    expect(run({ write: true })).toMatchObject([{ status: 'bumped' }]);
    expect(read(root, file)).toBe(after);
    expect(run()).toMatchObject([{ status: 'risen' }]);
  });

  it.each([
    ['{{ config(meta={"version": "1.9"}) }}\n', '{{ config(meta={"version": "1.10"}) }}\n'],
    [
      "{{ config({'meta': {'version': 1.10}}) }}\n",
      "{{ config({'meta': {'version': '1.11'}}) }}\n",
    ],
  ])('edits config() (%#)', (before, after) => {
    const { root, run } = edited(
      { 'models/m.sql': before + OLD },
      { 'models/m.sql': before + MINOR },
    );
    run({ write: true });
    expect(read(root, 'models/m.sql')).toBe(after + MINOR);
  });

  it("overrides an inherited version in a new file, and leaves the folder's alone", () => {
    const project =
      'name: store\nprofile: store\nmodels:\n  store:\n    +meta: { version: 1.10 }\n';
    const { root, run } = edited({ 'dbt_project.yml': project }, { 'models/m.sql': MINOR });
    expect(run({ write: true })).toMatchObject([{ status: 'bumped', edit: { creates: true } }]);
    expect(read(root, 'models/m.yml')).toBe(
      `version: 2\n${entry('    config:\n      meta:\n        version: "1.11"\n')}`,
    );
    expect(read(root, 'dbt_project.yml')).toBe(project);
  });

  it.each([
    [entry('    meta: &x { version: 1.2 }\n  - { name: other, meta: *x }\n'), 'm'],
    [entry('    meta: { version: 1.2 }\n    versions: [{ v: 1, defined_in: m }]\n'), 'm.v1'],
  ])('uses config() where the YAML is shared, or is under versions (%#)', (yaml, model) => {
    const { root, run } = edited(
      { 'models/s.yml': yaml, 'models/other.sql': OLD },
      { 'models/m.sql': MINOR },
    );
    expect(run({ write: true })).toMatchObject([{ model, status: 'bumped' }]);
    expect(read(root, 'models/s.yml')).toBe(yaml);
    expect(read(root, 'models/m.sql')).toBe(`{{ config(meta={'version': '1.3'}) }}\n${MINOR}`);
  });

  it('leaves a computed version to its owner', () => {
    const yaml = versioned(`"{{ var('v', '1.2') }}"`);
    const { root, run } = edited({ 'models/s.yml': yaml }, { 'models/m.sql': MINOR });
    const [model] = run({ write: true });
    expect(model).toMatchObject({ status: 'owed', needed: '1.3' });
    expect(model?.obstacle).toContain('not written out');
    expect(read(root, 'models/s.yml')).toBe(yaml);
  });

  it('writes nothing while a file that may hold the version is broken', () => {
    const { root, run } = edited({ 'models/s.yml': versioned('[7.0') }, { 'models/m.sql': MINOR });
    expect(run({ write: true })[0]?.obstacle).toContain('models/s.yml cannot be read');
    expect(read(root, 'models/m.sql')).toBe(MINOR);
  });

  it('raises the models downstream too, in one file', () => {
    const yaml = (version: string) =>
      `${versioned(version)}  - { name: child, meta: { version: ${version} } }\n`;
    const { root, run } = edited(
      { 'models/s.yml': yaml('9.1'), 'models/child.sql': `select * from {{ ref('m') }}` },
      { 'models/m.sql': MAJOR },
    );
    run({ write: true });
    expect(read(root, 'models/s.yml')).toBe(yaml('10.0'));
  });

  it.each<[string, (text: string) => Buffer]>([
    ['UTF-8 with a mark', (text) => Buffer.from(`\uFEFF${text}`)],
    ['UTF-16LE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16BE with no mark', (text) => Buffer.from(text, 'utf16le').swap16()],
    ['Windows-1252', (text) => Buffer.from(text.replace('€', '\x80'), 'latin1')],
  ])('keeps %s and CRLF', (_, encode) => {
    const bytes = (body: string) => encode(`# café €\n${entry(body)}`.replaceAll('\n', '\r\n'));
    const { root, run } = edited({}, { 'models/m.sql': MINOR });
    fs.writeFileSync(`${root}/models/s.yml`, bytes(''));
    run({ write: true });
    expect(fs.readFileSync(`${root}/models/s.yml`)).toEqual(
      bytes('    config:\n      meta:\n        version: "1.1"\n'),
    );
  });

  it('exits 1 until the version has risen, and 2 without a baseline to read', async () => {
    const { root, baseline } = edited({ 'models/s.yml': versioned('1.2') }, {});
    write(root, 'models/m.sql', MAJOR);
    const run = (...flags: string[]) => grainline(root, ['version-check', '--baseline', ...flags]);
    const owed = await run(baseline, '--bump');
    expect(owed.code).toBe(1);
    expect(owed.out).toContain('-     meta: { version: 1.2 }\n  +     meta: { version: 2.0 }');
    expect((await run(baseline, '--write')).code).toBe(0);
    await refused(run('./missing'), 'does not exist');
  });
});

describe('version-stamps', () => {
  const model = (column: string, config = `meta={'version': '1.10'}`) =>
    `{{ config(${config}) }} ${select(`order_id, ${column}`)}`;
  function stamps(files: Files) {
    const { analysis } = projectWith(files);
    return stampsReport({ analysis, nodes: analysis.checked() }, true);
  }

  it.each([
    [`'1.10' as logic_version`, 'stamped'],
    [`cast('v1.10' as varchar) as _model_version`, 'stamped'],
    [`1.10 as logic_version`, 'stamped'],
    [`'1.10' as version`, 'stamped'],
    [`'{{ env_var("SHA") }}' as git_sha`, 'stamped'],
    [`'1.1' as logic_version`, 'mismatch'],
    [`cast('1.9' as varchar) as logic_version`, 'mismatch'],
    [`'3' as api_version`, 'missing'],
    [`status as model_version`, 'missing'],
    [`) as logic_version`, 'unknown'],
  ])('%s is %s', (column, status) => {
    expect(stamps({ 'models/m.sql': model(column), 'models/z.sql': OLD }).models[0]?.status).toBe(
      status,
    );
  });

  it("lists incremental models first, and takes no parent's stamp for a child's", () => {
    const report = stamps({
      'models/a.sql': model(`'1.10' as logic_version`),
      'models/b.sql': `select * from {{ ref('a') }}`,
      'models/e.sql': model('total', `materialized='ephemeral'`),
      'models/z.sql': model('total', `materialized='incremental'`),
    });
    expect(report.models.map((it) => `${it.model} ${it.status}`)).toEqual([
      'z missing',
      'a stamped',
      'b missing',
    ]);
    expect(report.models[2]?.recommendation).toMatch(/ as b_logic_version$/);
    expect(stampsText(report).at(-1)).toBe('1 of 3 models stamped, 2 not (1 incremental).');
  });

  it('recommends a line that it then accepts, unless YAML has shortened the version', () => {
    const line = stamps({ 'models/m.sql': OLD }).models[0]?.recommendation ?? '';
    const sql = select(`order_id, ${line}`);
    const after = (version: string) =>
      stamps({ 'models/m.sql': sql, 'models/s.yml': versioned(version) });
    expect(after('"1.10"').models).toMatchObject([{ status: 'stamped', literal: '1.10' }]);
    expect(stampsText(after('1.10')).join('\n')).toContain('Put the version in quotes');
  });
});
