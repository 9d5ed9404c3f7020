import { expect, it, vi } from 'vitest';
import { canFail } from '../../server/src/workspace/findings/findings';
import { isLike } from '../../server/src/workspace/practices/like';
import { settingsFaults } from '../../server/src/workspace/settings-faults';
import { allFindings, projectWith } from '../support/project';
import { found, graph, practised, PROJECT, withVars, type Files } from './project';

const CHAIN = { stg_a: 'app.a', stg_b: 'stg_a', stg_c: 'stg_a', fct_d: 'app.b' };
const SEED = 'seeds/dbt_project_evaluator_exceptions.csv';
const excepting = (line: string) => ({
  [SEED]: `fct_name,column_name,id_to_exclude,comment\n${line},why\n`,
});
const configuring = (tree: string) => ({
  'dbt_project.yml': `${PROJECT}  dbt_project_evaluator: ${tree}\n`,
});
const TABLE = 'fct_staging_dependent_on_staging';

it.each<[string, Files, string[]]>([
  ['nothing', {}, ['stg_b', 'stg_c']],
  ['an exception', excepting(`${TABLE},child,%_b`), ['stg_c']],
  ['an exception on the parent', excepting(`${TABLE},parent,stg_a`), []],
  ['an exception to another table', excepting('fct_root_models,child,%'), ['stg_b', 'stg_c']],
  ['a disabled table', configuring(`{ marts: { dag: { ${TABLE}: { +enabled: false } } } }`), []],
  [
    'a disabled folder',
    configuring('{ marts: { dag: { enabled: "{{ target.name == \'x\' }}" } } }'),
    [],
  ],
  [
    'a table enabled again',
    configuring(`{ marts: { dag: { +enabled: false, ${TABLE}: { +enabled: true } } } }`),
    ['stg_b', 'stg_c'],
  ],
  ['a switch on the package', configuring('{ +enabled: false }'), ['stg_b', 'stg_c']],
  ['an excluded path', withVars('exclude_paths_from_project: [stg_c.sql$]'), ['stg_b']],
])("honours the evaluator's set-up: %s", (_name, files, expected) => {
  expect(
    found('staging_reads_staging', { ...CHAIN, ...files }).map((it) => it.split(' ')[0]),
  ).toEqual(expected);
});

it.each([
  ['[]', ['p @ lib/models/p.sql']],
  ['[lib]', []],
  ['[all]', []],
])('exclude_packages: %s', (names, expected) => {
  const files = {
    m: 'p',
    'packages.yml': 'packages: [{ local: lib }]',
    'lib/dbt_project.yml': 'name: lib',
    'lib/models/p.sql': 'select 1 as id',
    ...withVars(`exclude_packages: ${names}`),
  };
  expect(found('model_refs_nothing', files)).toEqual(expected);
});

it.each([
  ['stg_a__x', 'stg_%__x', true],
  ['abab', '%ab', true],
  ['a.c', 'a_c%', true],
  ['abc', 'a.c', false],
  ['ab', 'ab_', false],
  ['ab', 'a', false],
])('%s like %s is %s', (text, pattern, expected) => {
  expect(isLike(text, pattern)).toBe(expected);
});

const checked = (settings: string, files: Files = {}) =>
  allFindings(projectWith(graph({ ...CHAIN, ...files, 'grainline.yml': settings })))
    .filter(({ rule }) => /staging|contract/.test(rule))
    .map((it) => `${it.node.label} ${it.severity}${canFail(it) ? '' : ' advisory'}`)
    .sort();

it.each([
  ['practices: false', []],
  ['practices: true', ['fct_d warning', 'stg_b info advisory', 'stg_c info advisory']],
  ['practices: [enforce]', ['fct_d warning']],
  ['rules: { staging_reads_staging: { severity: error, select: stg_b } }', ['stg_b error']],
  ['practices: true\nrules: { staging_reads_staging: { severity: off } }', ['fct_d warning']],
])('check with %s', (settings, expected) => {
  expect(checked(settings)).toEqual(expected);
});

it('reports a public model once, and builds no graph while it is off', () => {
  const open = { 'models/m.sql': "{{ config(access='public') }} select 1 as id" };
  expect(checked('practices: [recommend]', open)).toEqual(['m info']);
  const project = projectWith(graph(CHAIN));
  const ids = vi.spyOn(project.analysis.project.resources, 'ids');
  allFindings(project);
  expect(ids).not.toHaveBeenCalledWith('model');
});

it('is silenced by noqa, and by waivers for a source, an exposure or a layer', () => {
  const waivers = Object.entries({
    app: 'source_is_never_used',
    board: 'exposure_rests_on_private_models',
    'layer:other': 'model_name_breaks_convention',
  }).map(([model, rule]) => `  - { model: '${model}', rule: ${rule}, reason: x }`);
  const project = projectWith(
    graph({
      ...{ a: '', b: '', c: '', d: '' },
      'models/m.sql': 'select 1 from raw.a -- noqa: GRAINLINE_HARD_CODED_REFERENCE',
      'models/e.yml': 'exposures: [{ name: board, depends_on: ["ref(\'m\')"] }]',
      'grainline.yml': `waivers:\n${waivers.join('\n')}`,
    }),
  );
  expect(settingsFaults(project.analysis)).toEqual([]);
  const silenced = practised({}, project).filter(({ suppressedBy }) => suppressedBy);
  expect(silenced.map(({ node }) => node.label).sort()).toEqual([
    'app',
    'board',
    'layer:other',
    'm',
  ]);
});
