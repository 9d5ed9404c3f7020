import { describe, expect, it } from 'vitest';
import { PRACTICE_TEXTS } from '../../server/src/rules/practices/theme';
import { applied } from '../../server/src/text/edit';
import { fixesOf } from '../../server/src/workspace/findings/fixes';
import { PRACTICES } from '../../server/src/workspace/practices/breaches';
import { projectWith } from '../support/project';
import { found, graph, practised, PROJECT, SOURCES, withVars, type Files } from './project';

const YAML = 'models/staging/app/sources.yml';
const VIEWS = {
  'dbt_project.yml': `${PROJECT.replace('table', 'view')}vars: { chained_views_threshold: 2 }`,
};
const exposure = (...on: string[]) => ({
  'models/e.yml': `exposures:\n  - name: board\n    depends_on:\n${on.map((it) => `      - ${it}\n`).join('')}`,
});
const described = (rest: string) => ({
  m: 'app.a',
  'models/m.yml': `models:\n  - name: m\n    ${rest.replace(/, (?=description|columns|config)/g, '\n    ')}\n`,
});
const tested = (tests: string, rest = '') =>
  described(`columns: [{ name: id, data_tests: [${tests}], ${rest} }]`);
const sql = (text: string) => ({ 'models/m.sql': text });

const CASES: Record<string, [string, Files, ...string[]][]> = {
  staging_reads_downstream: [
    [
      'by prefix or folder, once',
      { int_a: '', 'marts/b': '', stg_c: 'int_a b' },
      "stg_c @ ref('int_a')",
    ],
    ['base is earlier', { base_a: '', stg_c: 'base_a' }],
  ],
  staging_reads_staging: [
    ['at the ref', { stg_a: '', stg_b: 'stg_a' }, "stg_b @ ref('stg_a')"],
    ['the nearest folder counts', { 'staging/base/a': '', stg_b: 'a' }],
  ],
  reads_raw_source_outside_staging: [
    [
      'three tables, one finding',
      { stg_a: '', fct_x: 'stg_a app.a app.b' },
      "fct_x @ source('app', 'a')",
    ],
    ['beside a model', { a: '', x: 'a app.b' }, "x @ source('app', 'b')"],
    ['beside a seed', { stg_x: 'orders app.b' }],
  ],
  source_declared_twice: [
    [
      'by identifier',
      { m: '', [YAML]: `${SOURCES}      - { name: c, identifier: a }` },
      'app.c @ c',
    ],
    [
      'in an unknown place',
      {
        m: '',
        [YAML]: `${SOURCES}      - { name: c, identifier: a }\n    schema: "{{ env_var('S') }}"`,
      },
    ],
  ],
  hard_coded_reference: [
    ['without its alias', sql('select 1 from raw.a x join raw.b y on true'), 'm @ raw.a'],
    ['in a var', sql("select 1 from {{ var('t', 'a') }}"), "m @ {{ var('t', 'a') }}"],
    ['under the target', sql('select 1 from {{ target.schema }}.a'), 'm @ {{ target.schema }}.a'],
    ['quoted', sql('select 1 from "a"'), 'm @ "a"'],
    ['one word', sql('select 1 from dual')],
    [
      'comments and EXTRACT',
      sql("select extract(day from o.ordered_on) from {{ ref('orders') }} o {# from a.b #}"),
    ],
    ['an unknown ref', sql("select 1 from {{ ref('gone') }}")],
    ['this', sql('select 1 from {{ this }}')],
  ],
  exposure_rests_on_private_models: [
    ['once', { m: '', ...exposure("ref('m')", "source('app', 'a')") }, "board @ ref('m')"],
    ['public', { ...described('access: public'), ...exposure("ref('m')") }],
  ],
  exposure_rests_on_views: [
    ['a view', { m: '', ...VIEWS, ...exposure("ref('m')") }, "board @ ref('m')"],
    [
      'a source',
      { m: '', ...exposure("ref('m')", "source('app', 'a')") },
      "board @ source('app', 'a')",
    ],
    [
      'an unknown materialization',
      {
        ...sql("{{ config(materialized=env_var('M')) }} select 1"),
        ...VIEWS,
        ...exposure("ref('m')"),
      },
    ],
  ],
  long_chain_of_views: [
    ['by the longest path', { a: 'app.a', b: 'a', c: 'a b', d: 'a c', ...VIEWS }, "d @ ref('c')"],
    ['tables', { a: '', b: 'a', c: 'b', d: 'c', ...withVars('chained_views_threshold: 2') }],
    ['a cycle', { a: 'b', b: 'a', c: 'b', ...VIEWS }],
  ],
  model_name_breaks_convention: [
    [
      'in a layer or none',
      { 'marts/a': '', b: '', 'marts/dim_c': '' },
      'b @ models/b.sql',
      'a @ models/marts/a.sql',
    ],
    ['a time spine', described('time_spine: { standard_granularity_column: id }')],
    ['own layers', { 'gold/g_a': '', ...withVars('model_types: [gold], gold_prefixes: g_') }],
    [
      'most of five',
      { 'marts/a': '', 'marts/b': '', 'marts/c': '', fct_d: '', fct_e: '' },
      'layer:marts @ store',
    ],
    [
      'half of six',
      { a: '', b: '', c: '', rpt_d: '', rpt_e: '', rpt_f: '' },
      ...['a', 'b', 'c'].map((it) => `${it} @ models/${it}.sql`),
    ],
  ],
  file_in_unexpected_directory: [
    ["another layer's folder", { 'marts/int_a': '', int_b: '' }, 'int_a @ models/marts/int_a.sql'],
    [
      "not its source's folder",
      { 'staging/stg_a': 'app.a', 'staging/app/stg_b': 'app.b' },
      'stg_a @ models/staging/stg_a.sql',
    ],
    ['a source, once', { m: '', [YAML]: '', 'models/s.yml': SOURCES }, 'app @ app'],
    [
      'tests, once',
      { m: '', 'models/y/m.yml': tested('unique, not_null')['models/m.yml'] },
      'm @ m',
    ],
    [
      'a prefix of two layers',
      {
        'gold/rpt_a': '',
        ...withVars('model_types: [other, gold], gold_prefixes: rpt_, gold_folder_name: gold'),
      },
    ],
  ],
  source_freshness_undeclared: [
    ['all tables', { m: '' }, 'app @ app'],
    [
      'one table',
      { m: '', [YAML]: `${SOURCES}        freshness: { warn_after: { count: 1, period: day } }` },
      'app.a @ a',
    ],
    [
      'inherited',
      { m: '', [YAML]: `${SOURCES}    freshness: { error_after: { count: 1, period: day } }` },
    ],
  ],
  public_model_without_contract: [
    ['at the access', described('access: public'), 'm @ public'],
    ['enforced', described('access: public, config: { contract: { enforced: true } }')],
  ],
  model_has_many_leaf_children: [
    ['three', { m: '', a: 'm', b: 'm', c: 'm', ...exposure("ref('c')") }, 'm @ models/m.sql'],
    ['one is no leaf', { m: '', a: 'm', b: 'm', c: 'm', d: 'c' }],
    [
      'a threshold',
      {
        m: '',
        a: 'm',
        b: 'm',
        c: 'm',
        ...withVars(
          'dbt_project_evaluator: { models_fanout_threshold: 4 }, models_fanout_threshold: 2',
        ),
      },
    ],
  ],
  source_read_directly_by_many_models: [
    ['two', { x: 'app.a', y: 'app.a', z: 'app.b' }, 'app.a @ a'],
  ],
  rejoins_an_upstream_concept: [
    ['at the one between', { a: '', b: 'a', c: 'a b' }, "c @ ref('b')"],
    ['it is reused', { a: '', b: 'a', c: 'a b', d: 'b' }],
    [
      'it may be reused',
      { a: '', b: 'a', c: 'a b', ...sql("select * from {{ absent.pick('b') }}") },
    ],
  ],
  too_many_joins: [
    [
      'at the threshold',
      {
        m: 'orders stock refunds',
        n: 'orders stock',
        ...withVars('too_many_joins_threshold: "{{ 3 if target.type == \'duckdb\' else 9 }}"'),
      },
      "m @ ref('refunds')",
    ],
  ],
  model_refs_nothing: [
    ['constants', { m: '', n: 'm' }, 'm @ models/m.sql'],
    ['a hard-coded table says it', sql('select 1 from raw.a')],
    ['an absent macro', sql('{{ absent.spine() }}')],
    ['an unknown ref', { m: 'gone' }],
  ],
  no_primary_key_test: [
    ['unique alone', tested('unique'), 'm @ m'],
    [
      'on two columns',
      described(
        'columns: [{ name: a, data_tests: [unique] }, { name: b, data_tests: [not_null] }]',
      ),
      'm @ m',
    ],
    ['both', tested('unique, not_null')],
    ['a constraint', tested('unique', 'constraints: [{ type: not_null }]')],
    [
      'a combination',
      described(
        'data_tests: [{ dbt_utils.unique_combination_of_columns: { combination_of_columns: [id] } }]',
      ),
    ],
    [
      'own macros',
      { ...tested('keys.primary'), ...withVars('primary_key_test_macros: [[keys.test_primary]]') },
    ],
    [
      'sources',
      { m: '', ...withVars('enforced_primary_key_node_types: [source]') },
      'app.a @ a',
      'app.b @ b',
    ],
    ['broken YAML', { m: '', 'models/m.yml': 'models:\n  - name: m\n   x: [' }],
  ],
  source_is_never_used: [
    ['one table', { m: 'app.a' }, 'app.b @ b'],
    ['all tables', { m: '' }, 'app @ app'],
    ['an exposure reads it', { m: 'app.a', ...exposure("source('app', 'b')") }],
    [
      'an excluded model reads it',
      { m: 'app.a', 'old/n': 'app.b', ...withVars('exclude_paths_from_project: [/OLD/]') },
    ],
    ['an absent macro may read it', sql("{{ absent.union_all('app') }}")],
  ],
  model_has_no_description: [
    ['with no entry', { m: '' }, 'm @ models/m.sql'],
    ['public, once', described('access: public'), 'm @ m'],
    [
      'a public column',
      described('access: public, description: x, columns: [{ name: id }]'),
      'm @ m',
    ],
    ['a private column', described('description: x, columns: [{ name: id }]')],
  ],
  source_has_no_description: [
    [
      'the source and a table',
      { m: '', [YAML]: `${SOURCES}        description: x` },
      'app @ app',
      'app.a @ a',
    ],
    [
      'an excluded table',
      {
        m: '',
        [YAML]: `${SOURCES}    description: x`,
        ...withVars('exclude_paths_from_project: [app.a]'),
      },
      'app.b @ b',
    ],
  ],
};

describe.each(Object.entries(CASES))('%s', (rule, cases) => {
  it.each(cases)('%s', (_name, files, ...expected) => {
    expect(found(rule, files)).toEqual(expected);
  });
});

it('works out and tests each practice that has a text', () => {
  const names = PRACTICE_TEXTS.map(({ name }) => name).sort();
  expect(PRACTICES.map(({ text }) => text.name).sort()).toEqual(names);
  expect(Object.keys(CASES).sort()).toEqual(names);
});

it.each([
  [{ stg_x: 'app.a app.b' }, 'adjudicate', 'info'],
  [{ fct_x: 'app.a app.b' }, 'enforce', 'warning'],
])('classes a reader of several sources by its worst fault', (files, name, severity) => {
  const reads = practised(files).filter(({ rule }) => rule === 'reads_raw_source_outside_staging');
  expect(reads).toMatchObject([{ class: name, severity }]);
});

it('names the columns of a missing key test, and adds the test', () => {
  const project = projectWith(
    graph({
      ...described('description: x'),
      ...sql("select customer_id, count(*) as n from {{ ref('orders') }} group by 1"),
    }),
  );
  const [finding] = practised({}, project).filter(({ rule }) => rule === 'no_primary_key_test');
  expect(finding?.columns).toEqual(['customer_id']);
  const [fix] = finding ? fixesOf(finding, project.findings) : [];
  const text = fix ? applied(project.analysis.lines(fix.file).text, fix.edits) : '';
  const after = project.analysis.host.trying(fix?.file ?? '', text, () => practised({}, project));
  expect(after.find(({ rule }) => rule === 'no_primary_key_test')?.message).toContain(
    '`customer_id` is tested as `unique`, which passes NULLs',
  );
});
