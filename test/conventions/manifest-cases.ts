import type { Texts } from './run';

/** A check's code, its parameters, a project that passes, one that fails, and what is marked in it. */
export type Case = readonly [string, Record<string, unknown>, Texts, Texts, ...string[]];

const ONE = 'select 1 as id';
const ref = (name: string) => `{{ ref('${name}') }}`;
const raw = (name: string) => `{{ source('raw', '${name}') }}`;
const reads = (...parents: string[]) => `select 1 as id\nfrom ${parents.join('\njoin ')}`;
const configured = (config: string) => `-- About it.\n{{ config(${config}) }} ${ONE}`;

const sql = (text: string): Texts => ({ 'models/m.sql': text });
const config = (text: string) => sql(configured(text));
/** The fields are on line 3 of the YAML file, and each of `more` is on a line after it. */
const entry = (section: string, name: string, fields: string, ...more: string[]) =>
  [`${section}:`, `  - name: ${name}`, ...[fields, ...more].map((line) => `    ${line}`)].join(
    '\n',
  );
const model = (fields = '', ...more: string[]) => ({
  ...sql(ONE),
  'models/p.yml': entry('models', 'm', fields, ...more),
});
const columns = (...each: string[]) =>
  model('columns:', ...each.map((fields) => `  - {${fields}}`));
const describedIn = (path: string, file: string) => ({
  [path]: ONE,
  [file]: entry('models', 'm', ''),
});
const seed = (fields = '') => ({
  'seeds/s.csv': 'id\n1\n',
  'seeds/p.yml': entry('seeds', 's', fields),
});
const snapshot = (settings: string, fields = '') => ({
  'snapshots/s.sql': `{% snapshot s %}\n{{ config(${settings}) }}\nselect 1 from ${ref('m')}\n{% endsnapshot %}`,
  'snapshots/p.yml': entry('snapshots', 's', fields),
  ...sql(ONE),
});
const macro = (signature: string, body = '1', file = 'macros/f.sql') => ({
  [file]: `-- Macros.\n{% macro ${signature} %}\n${body}\n{% endmacro %}`,
});
const inSchema = (name: string) => ({
  ...config(`schema='${name}'`),
  ...macro('generate_schema_name(custom, node)', '{{ custom }}'),
});
const describedMacro = (fields: string, file = 'macros/p.yml') => ({
  ...macro('f(a, b)'),
  [file]: entry('macros', 'f', fields),
});
/** The table `raw.t` is on line 5. */
const source = (table = '', fields = '', file = 'models/s.yml') => ({
  [file]: entry('sources', 'raw', fields, 'tables:', `  - {name: t, ${table}}`),
});
const sources = { 'models/s.yml': entry('sources', 'raw', 'tables: [{name: t}, {name: u}]') };
const exposure = (fields: string, settings = '') => ({
  'models/e.yml': entry('exposures', 'e', fields, 'type: dashboard'),
  ...config(settings),
});
const ON_M = `depends_on: ["ref('m')"]`;
const semantic = (access: string) => ({
  ...model(`access: ${access}`),
  'models/e.yml': entry('semantic_models', 'e', "model: ref('m')"),
});
const unitTest = (on: string, given = 'dict', expect = 'dict') => ({
  'models/u.yml': entry(
    'unit_tests',
    'u',
    `model: ${on}`,
    `given: [{input: this, format: ${given}}]`,
    `expect: {format: ${expect}}`,
  ),
});
const test = (settings: string) =>
  columns(`name: id, data_tests: [{unique: {config: {${settings}}}}]`);
const related = (to: string, field: string) =>
  columns(
    `name: a_fk, data_tests: [{relationships: {arguments: {to: "ref('${to}')", field: ${field}}}}]`,
  );
const versioned = (version: string) => model('versions:', `  - {v: ${version}, defined_in: m}`);
/** Models by name, each with the names of the models that it reads. */
const graph = (parents: Record<string, string[]>): Texts =>
  Object.fromEntries(
    Object.entries(parents).map(([name, each]) => [
      `models/${name}.sql`,
      each.length > 0 ? reads(...each.map(ref)) : ONE,
    ]),
  );

const IN_SQL = `models/m.sql:1 «${ONE}»`;
const IN_YAML = 'models/p.yml:2 «m»';
const SOURCE = 'models/s.yml:5 «t»';
const SNAPSHOT = 'snapshots/p.yml:2 «s»';
const MACRO = 'macros/f.sql:2 «f»';
const OWNER = { keys: ['owner'] };
const META = 'config: {meta: {owner: me}}';
const TEXT = 'description: What it is.';
const FLAGS = { column_name_pattern: 'is_', types: ['boolean'] };
const rule = (code: string) => `dbt-bouncer.yml:2 «${code}»`;

// prettier-ignore
export const CASES: readonly Case[] = [
  ['EX001', {}, exposure(ON_M), exposure('depends_on: []'), 'models/e.yml:3 «[]»'],
  ['EX002', {}, exposure(ON_M, "access='public'"), exposure(ON_M), `models/e.yml:3 «"ref('m')"»`],
  ['EX003', {}, exposure(ON_M, "materialized='table'"), exposure(ON_M), `models/e.yml:3 «"ref('m')"»`],
  ['EX004', {}, exposure(TEXT), exposure('description: N/A'), 'models/e.yml:3 «N/A»'],
  ['EX005', OWNER, exposure(META), exposure(''), 'models/e.yml:2 «e»'],
  ['EX006', {}, exposure('owner: {email: a@b.c}'), exposure('owner: {name: Al}'), 'models/e.yml:3 «Al»'],
  ['LI001', { upstream_path_pattern: 'models/a' }, graph({ a: [], m: ['a'] }), graph({ a: [], b: [], m: ['a', 'b'] }), `models/m.sql:3 «ref('b')»`],
  ['LI002', {}, graph({ a: [], m: ['a'] }), { ...seed(), ...graph({ m: ['s'] }) }, `models/m.sql:2 «ref('s')»`],
  ['LI003', {}, graph({ a: [], m: ['a'] }), { ...source(), ...sql(reads(raw('t'))) }, `models/m.sql:2 «source('raw', 't')»`],
  ['MA001', {}, describedMacro(''), describedMacro('arguments: [{name: b}]'), 'macros/p.yml:2 «f»', 'macros/p.yml:3 «b»'],
  ['MA002', { regexp_pattern: '.*ifnull.*' }, macro('f()'), macro('f()', 'x + ifnull(a, b)'), 'macros/f.sql:3 «ifnull»'],
  ['MA003', {}, describedMacro(TEXT), macro('f(a, b)'), MACRO],
  ['MA004', OWNER, describedMacro('meta: {owner: me}'), describedMacro(''), 'macros/p.yml:2 «f»'],
  ['MA005', {}, { ...macro('f()'), ...sql('select {{ f() }}') }, macro('f(a, b)'), MACRO],
  ['MA005', {}, { ...macro('f()'), ...sql('select 1 {% if is_incremental() %}{{ f() }}{% endif %}') }, { ...macro('f(a, b)'), ...sql('select 1 {# {{ f() }} #}') }, MACRO],
  ['MA005', {}, macro('generate_alias_name(a, b)'), { ...macro('f(a, b)'), ...sql('select f()') }, MACRO],
  ['MA005', {}, { ...macro('f()'), 'dbt_project.yml': 'name: shop\non-run-end: "{{ f() }}"' }, macro('f(a, b)'), MACRO],
  ['MA006', { max_number_of_arguments: 1 }, macro('f(a)'), macro('f(a, b)'), MACRO],
  ['MA007', { max_number_of_lines: 3 }, macro('f()'), macro('f()', '1\n2\n3'), 'macros/f.sql:5 «3»'],
  ['MA008', {}, macro('test_f(model)'), macro('g()'), 'macros/f.sql:2 «g»'],
  ['MA009', { macro_name_pattern: 'g' }, macro('g()'), macro('f(a, b)'), MACRO],
  ['MA010', {}, describedMacro('', 'macros/_macros.yml'), describedMacro(''), 'macros/p.yml:2 «f»'],
  ['MA010', {}, { ...macro('f()', '1', 'macros/a/f.sql'), 'macros/a/_a__macros.yml': entry('macros', 'f', '') }, macro('f(a, b)'), MACRO],
  ['ME001', { project_name_pattern: 'sh' }, {}, { 'dbt_project.yml': 'name: mall' }, rule('ME001')],
  ['MO001', { access: 'protected' }, model(), model('access: public'), 'models/p.yml:3 «public»'],
  ['MO002', {}, model(), model('access: public'), 'models/p.yml:3 «public»'],
  ['MO003', { privilege_pattern: 'select' }, config("grants={'select': ['a']}"), config("grants={'all': ['a']}"), "models/m.sql:2 «grants={'all': ['a']}»"],
  ['MO004', { privilege: 'select' }, config("grants={'select': ['a']}"), sql(ONE), IN_SQL],
  ['MO005', {}, model('config: {contract: {enforced: true}}'), model(), IN_YAML],
  ['MO005', {}, { 'models/m.py': 'def model(dbt, session): pass' }, sql(ONE), IN_SQL],
  ['MO006', { min_number_of_privileges: 1 }, config("grants={'select': ['a']}"), sql(ONE), IN_SQL],
  ['MO007', { regexp_pattern: '(?i).*nvl\\(' }, sql(ONE), sql('\n\nselect\n  NVL(a, b)'), 'models/m.sql:4 «NVL(»'],
  ['MO007', { regexp_pattern: 'select' }, sql(`-- Anchored.\n${ONE}`), sql(`\n${ONE}`), 'models/m.sql:2 «select»'],
  ['MO008', {}, sql("select count(*), 2 * 3, 'select *' from t -- select *"), sql(`with a as (select * from ${ref('x')})\nselect 1, a.* from a`), 'models/m.sql:1 «*»', 'models/m.sql:2 «a.*»'],
  ['MO008', {}, sql('{# select * #} select {{ "*" }} from t'), sql('{% if a %} select 1 {% else %}\nselect distinct * {% endif %} from t'), 'models/m.sql:2 «*»'],
  ['MO008', {}, sql('from t |> select a'), sql('with u as ( {{ union_all() }} )\nselect u.* from u'), 'models/m.sql:2 «u.*»'],
  ['MO009', {}, sql('select extract(day from t.at) from t -- from a.b'), sql('select 1 from t\njoin {{ target.schema }}.u using (id)'), 'models/m.sql:2 «{{ target.schema }}.u»'],
  ['MO009', {}, sql('select select extract(day from t.at), a is distinct from t.b'), sql('select select 1\nfrom db.raw.t'), 'models/m.sql:2 «db.raw.t»'],
  ['MO010', {}, sql("select ';'"), sql('select\n1;\n'), 'models/m.sql:2 «;»'],
  ['MO011', {}, config("materialized='incremental', unique_key='id'"), config("materialized='incremental', unique_key=[]"), "models/m.sql:2 «materialized='incremental'»"],
  ['MO012', { permitted_materializations: ['view'] }, sql(ONE), config("materialized='table'"), "models/m.sql:2 «materialized='table'»"],
  ['MO012', { permitted_materializations: ['view'] }, sql(ONE), { ...sql(ONE), 'dbt_project.yml': 'name: shop\nmodels: {+materialized: table}' }, IN_SQL],
  ['MO013', { max_number_of_lines: 2 }, sql('\nselect\n1\n\n'), sql('select\n1,\n  2,\n3'), 'models/m.sql:3 «2,»'],
  ['MO014', OWNER, columns(`name: a, ${META}`), columns(`name: a, ${META}`, 'name: b'), 'models/p.yml:5 «b»'],
  ['MO015', { column_name_pattern: '_fk' }, related('m', 'id'), columns('name: a', 'name: a_fk'), 'models/p.yml:5 «a_fk»'],
  ['MO015', { column_name_pattern: '_fk', target_column_pattern: '_pk', target_model_pattern: '^m$' }, related('m', 'a_pk'), related('m', 'id'), `models/p.yml:4 «{relationships: {arguments: {to: "ref('m')", field: id}}}»`],
  ['MO016', {}, columns('name: a, data_type: int'), columns('name: a', 'name: b'), 'models/p.yml:4 «a»', 'models/p.yml:5 «b»'],
  ['MO017', { required_constraint_types: ['check'] }, model('config: {materialized: table}', 'constraints: [{type: check}]'), model('config: {materialized: table}'), IN_YAML],
  ['MO018', {}, columns('name: a, constraints: [{type: primary_key}]'), columns('name: a, constraints: [{type: primary_key}]', 'name: b, constraints: [{type: primary_key}]'), 'models/p.yml:5 «primary_key»'],
  ['MO019', {}, { ...columns('name: a, description: One'), 'models/n.sql': ONE, 'models/q.yml': entry('models', 'n', 'columns: [{name: a}]') }, { ...columns('name: a, description: One'), 'models/n.sql': ONE, 'models/q.yml': entry('models', 'n', 'columns: [{name: a, description: Two}]') }, 'models/q.yml:3 «Two»'],
  ['MO020', { regexp_pattern: '.*Grain' }, model('description: "A.\\nGrain: id"'), model(TEXT), 'models/p.yml:3 «What it is.»'],
  ['MO021', {}, model(TEXT), sql(ONE), IN_SQL],
  ['MO021', { min_description_length: 11 }, model(TEXT), model('description: Short'), 'models/p.yml:3 «Short»'],
  ['MO022', { min_model_documentation_coverage_pct: 50 }, { ...model(TEXT), 'models/n.sql': ONE }, model(), rule('MO022')],
  ['MO023', {}, model(), describedIn('models/a/m.sql', 'models/p.yml'), IN_YAML],
  ['MO024', { include: 'models/', permitted_sub_directories: ['a'] }, { 'models/a/b/m.sql': ONE }, { ...sql(ONE), 'models/b/n.sql': ONE }, `models/b/n.sql:1 «${ONE}»`, IN_SQL],
  ['MO025', { file_name_pattern: 'n\\.sql' }, { 'models/n.sql': ONE }, sql(ONE), IN_SQL],
  ['MO026', {}, describedIn('models/staging/crm/m.sql', 'models/_stg_crm__models.yml'), describedIn('models/staging/crm/m.sql', 'models/_crm__models.yml'), 'models/_crm__models.yml:2 «m»'],
  ['MO026', { layout: 'per_model' }, describedIn('models/m.sql', 'models/m.yml'), model(), IN_YAML],
  ['MO027', { schema_name_pattern: 'stg' }, inSchema('stg'), inSchema('x'), "models/m.sql:2 «schema='x'»"],
  ['MO028', { required_macros: ['shop.f'] }, { ...macro('f()'), ...sql('select {{ f() }}') }, sql(ONE), IN_SQL],
  ['MO029', {}, { ...sources, ...sql(reads(raw('t'), raw('t'))) }, { ...sources, ...sql(reads(raw('t'), raw('u'))) }, `models/m.sql:3 «source('raw', 'u')»`],
  ['MO030', {}, exposure(ON_M), sql(ONE), IN_SQL],
  ['MO031', {}, { ...source(), ...sql(reads(raw('t'))) }, sql(ONE), IN_SQL],
  ['MO032', { min_downstream_models: 2 }, graph({ m: [], a: ['m'] }), graph({ m: [], a: ['m'], b: ['m'] }), IN_SQL],
  ['MO033', { max_chained_views: 2 }, graph({ a: [], b: ['a'] }), graph({ a: [], b: ['a'], m: ['b'] }), `models/m.sql:2 «ref('b')»`],
  ['MO034', { max_downstream_models: 1 }, graph({ m: [], a: ['m'] }), graph({ m: [], a: ['m'], b: ['m'] }), IN_SQL],
  ['MO035', { max_upstream_models: 1 }, graph({ a: [], m: ['a'] }), graph({ a: [], b: [], m: ['a', 'b'] }), `models/m.sql:3 «ref('b')»`],
  ['MO036', { keys: ['team'] }, config("labels={'team': 'a'}"), model(), IN_YAML],
  ['MO037', { keys: [{ owner: ['name'] }] }, model('config: {meta: {owner: {name: null}}}'), model(META), IN_YAML],
  ['MO037', { keys: ['owner', 'team'], criteria: 'one' }, model(META), model('config: {meta: {owner: a, team: b}}'), IN_YAML],
  ['MO038', { model_name_pattern: 'stg_' }, { 'models/stg_m.sql': ONE }, sql(ONE), IN_SQL],
  ['MO039', { tags: ['a', 'b'] }, config("tags=['a', 'b']"), model('config: {tags: a}'), IN_YAML],
  ['MO039', { tags: ['a', 'b'], criteria: 'any' }, config("tags='b'"), sql(ONE), IN_SQL],
  ['MO040', { test_names: ['unique'] }, test(''), columns('name: id, data_tests: [not_null]'), IN_YAML],
  ['MO041', { min_number_of_schema_tests: 1 }, test(''), model(), IN_YAML],
  ['MO042', {}, test(''), columns('name: id, data_tests: [not_null]'), IN_YAML],
  ['MO043', {}, { ...model(), ...unitTest('m') }, model(), IN_YAML],
  ['MO044', {}, { ...sql(ONE), 'tests/t.sql': reads(ref('m')) }, model(), rule('MO044')],
  ['MO045', {}, versioned('1'), model(), IN_YAML],
  ['MO046', { version_pattern: '\\d' }, versioned('1'), versioned('beta'), 'models/p.yml:4 «beta»'],
  ['MO047', {}, { ...versioned('1'), 'models/n.sql': reads("{{ ref('m', v=1) }}") }, { ...versioned('1'), 'models/n.sql': reads(ref('m')) }, `models/n.sql:2 «ref('m')»`],
  ['MO048', {}, { ...sources, ...sql(reads(raw('t'), raw('u'))) }, { ...sources, 'models/a.sql': ONE, ...sql(reads(ref('a'), raw('t'))) }, `models/m.sql:3 «source('raw', 't')»`],
  ['MO049', {}, graph({ a: [], b: ['a'], c: ['b'], m: ['a', 'b'] }), graph({ a: [], b: ['a'], m: ['a', 'b'] }), `models/m.sql:3 «ref('b')»`],
  ['MO050', {}, snapshot(''), sql(ONE), IN_SQL],
  ['MO051', {}, model(), sql(ONE), IN_SQL],
  ['MO052', {}, sql('select 1 from a natural join b join c on 1 = c.id'), sql('select 1 from a cross join b\njoin c on 1 = 1'), 'models/m.sql:1 «cross join»', 'models/m.sql:2 «1 = 1»'],
  ['MO052', { allow_explicit_cross_join: true }, sql('select 1 from a cross join b join c on true'), sql('select 1 from a, b\nleft join c'), 'models/m.sql:1 «,»', 'models/m.sql:2 «left join»'],
  ['MO053', { column_name_pattern: 'id', test_name: 'unique' }, test(''), columns('name: a, data_tests: [unique]', 'name: id'), 'models/p.yml:5 «id»'],
  ['MO054', {}, columns(`name: a, ${TEXT}`), columns('name: a, description: abc'), 'models/p.yml:4 «a»'],
  ['MO055', FLAGS, columns('name: is_a', 'name: b, data_type: boolean'), columns('name: is_a, data_type: int'), 'models/p.yml:4 «is_a»'],
  ['MO056', { column_name_pattern: 'is_', type_pattern: 'bool' }, columns('name: is_a, data_type: int'), columns('name: b, data_type: boolean'), 'models/p.yml:4 «b»'],
  ['MO057', { column_name_pattern: '[a-z]+' }, columns('name: ab'), columns('name: aB'), 'models/p.yml:4 «aB»'],
  ['MO058', { require_explicit_alias: true }, config("alias='m'"), sql(ONE), IN_SQL],
  ['MO058', { alias_pattern: 'm' }, sql(ONE), config("alias='x'"), "models/m.sql:2 «alias='x'»"],
  ['SE001', { seed_column_name_pattern: '[a-z]' }, seed('columns: [{name: aB}]'), seed('columns: [{name: Ab}]'), 'seeds/p.yml:3 «Ab»'],
  ['SE002', {}, seed('columns: [{name: a, data_type: int}]'), seed('columns: [{name: a}]'), 'seeds/p.yml:3 «a»'],
  ['SE003', {}, seed(TEXT), seed(), 'seeds/p.yml:2 «s»'],
  ['SE004', OWNER, seed(META), seed(), 'seeds/p.yml:2 «s»'],
  ['SE005', {}, { ...seed(), ...unitTest('s') }, seed(), 'seeds/p.yml:2 «s»'],
  ['SE006', { seed_name_pattern: 'raw_' }, { 'seeds/raw_s.csv': 'id\n' }, seed(), 'seeds/p.yml:2 «s»'],
  ['SM001', {}, semantic('public'), semantic('protected'), `models/e.yml:3 «ref('m')»`],
  ['SN001', {}, snapshot('', TEXT), snapshot(''), SNAPSHOT],
  ['SN002', OWNER, snapshot('', META), snapshot(''), SNAPSHOT],
  ['SN003', { tags: ['a'] }, snapshot("tags=['a']"), snapshot(''), SNAPSHOT],
  ['SN004', {}, snapshot("unique_key='id'"), snapshot(''), 'snapshots/s.sql:2 «{{ config() }}»'],
  ['SN005', { snapshot_name_pattern: 'snap' }, { 'snapshots/s.sql': `{% snapshot snap %}${ONE}{% endsnapshot %}` }, snapshot(''), 'snapshots/s.sql:2 «{{ config() }}»'],
  ['SN006', {}, snapshot("strategy='check', check_cols='all'"), snapshot("strategy='timestamp'"), "snapshots/s.sql:2 «strategy='timestamp'»"],
  ['SO001', {}, source(TEXT), source('', TEXT), SOURCE],
  ['SO002', { file_name_pattern: '_' }, source('', '', 'models/_s.yml'), source(), SOURCE],
  ['SO003', {}, source('', '', 'models/staging/crm/_crm__sources.yml'), source(), SOURCE],
  ['SO004', {}, source('', 'freshness: {warn_after: {count: 0, period: day}}'), source('freshness: {warn_after: {count: 1}}'), SOURCE],
  ['SO005', {}, sources, { ...source(), 'models/z.yml': entry('sources', 'z', 'schema: raw', 'tables: [{name: u, identifier: t}]') }, SOURCE, 'models/z.yml:4 «u»'],
  ['SO006', { min_number_of_models: 2 }, { ...source(), ...sql(reads(raw('t'))), 'models/n.sql': reads(raw('t')) }, { ...source(), ...sql(reads(raw('t'))) }, SOURCE],
  ['SO007', {}, { ...source(), ...sql(reads(raw('t'))) }, { ...source(), 'tests/t.sql': reads(raw('t')) }, SOURCE],
  ['SO008', {}, { ...source(), ...sql(reads(raw('t'))) }, { ...source(), 'models/a/m.sql': reads(raw('t')) }, `models/a/m.sql:2 «source('raw', 't')»`],
  ['SO009', {}, { ...source(), ...sql(reads(raw('t'))) }, { ...source(), ...sql(reads(raw('t'))), 'models/n.sql': reads(raw('t')) }, SOURCE],
  ['SO010', {}, source('', 'loader: airbyte'), source(), 'models/s.yml:2 «raw»'],
  ['SO011', { keys: ['team'] }, source('config: {meta: {labels: {team: a}}}'), source(), SOURCE],
  ['SO012', OWNER, source(META), source(), SOURCE],
  ['SO013', { column_name_pattern: 'email', meta_key: 'pii' }, source('columns: [{name: email, meta: {pii: true}}]'), source('columns: [{name: email, meta: {pii: false}}]'), 'models/s.yml:5 «email»'],
  ['SO014', { source_name_pattern: 'raw' }, { 'models/s.yml': entry('sources', 'a', 'tables: [{name: raw_t}]') }, source(), SOURCE],
  ['SO015', { tags: ['a'] }, source('', 'tags: [a]'), source(), SOURCE],
  ['SO016', {}, source('columns: [{name: id, data_tests: [unique]}]'), source(), SOURCE],
  ['SO017', {}, source('', TEXT), source(TEXT), 'models/s.yml:2 «raw»'],
  ['TE001', OWNER, test('meta: {owner: me}'), test(''), 'models/p.yml:4 «{unique: {config: {}}}»'],
  ['TE002', { tags: ['a'] }, test('tags: [a]'), { 'tests/t.sql': ONE }, `tests/t.sql:1 «${ONE}»`],
  ['TE003', {}, test('where: a > 1'), test(''), 'models/p.yml:4 «{unique: {config: {}}}»'],
  ['TE003', { regexp_pattern: 'day' }, test('where: day > 1'), test('where: a > 1'), 'models/p.yml:4 «a > 1»'],
  ['UT001', { include: 'models/m' }, { ...graph({ m: [], n: [] }), ...unitTest('m') }, { ...graph({ m: [], n: [] }), ...unitTest('n') }, rule('UT001')],
  ['UT002', { permitted_formats: ['dict'] }, { ...sql(ONE), ...unitTest('m', 'csv') }, { ...sql(ONE), ...unitTest('m', 'dict', 'csv') }, 'models/u.yml:5 «csv»'],
  ['UT003', { permitted_formats: ['dict'] }, { ...sql(ONE), ...unitTest('m', 'dict', 'csv') }, { ...sql(ONE), ...unitTest('m', 'csv') }, 'models/u.yml:4 «csv»'],
];
