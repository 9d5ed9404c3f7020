import { expect, test } from 'vitest';
import { runCheck, type Texts } from './run';

const SOURCE = `sources:
  - name: raw
    tables:
      - name: people
        columns:
          - { name: id, data_type: integer, data_tests: [unique] }
          - { name: email, description: Where we write, config: { meta: { pii: true } } }
          - { name: born, data_type: date, meta: { pii: [] } }`;
const PEOPLE = `{{ source('raw', 'people') }}`;
const UNREAD = `select from from ${PEOPLE}`;
const EPHEMERAL = `{{ config(materialized='ephemeral') }}`;
const PII = { meta_key: 'pii' };

interface Case {
  readonly sql: string;
  /** The rest of the YAML entry of `m`. */
  readonly yaml?: string;
  /** The SQL of the model `up`. */
  readonly up?: string;
  readonly files?: Texts;
  readonly given?: object;
  readonly dialect?: string;
  /** What is underlined. With neither this nor `notRun`, it passes. */
  readonly marks?: readonly string[];
  readonly says?: string;
  readonly notRun?: string;
}

const column = (fields: string) => `columns: [{ ${fields} }]`;
const PUBLIC = 'access: public';

const CASES: Record<string, Record<string, Case>> = {
  IS002: {
    'a copy with no entry': {
      sql: `with a as (select email as mail from ${PEOPLE}) select * from a`,
      marks: ['m.sql:1 «email as mail»'],
      says: 'copies `raw.people.email`',
    },
    'a copy with an entry': {
      sql: `select * from ${PEOPLE}`,
      yaml: column('name: EMAIL'),
      marks: ['m.yml:1 «EMAIL»'],
    },
    'a described copy': {
      sql: `select email from ${PEOPLE}`,
      yaml: column('name: email, description: x'),
    },
    'a changed value': { sql: `select lower(email) as email from ${PEOPLE}` },
    'through an ephemeral model': {
      up: `${EPHEMERAL} select email from ${PEOPLE}`,
      sql: `select email from {{ ref('up') }}`,
      marks: ['m.sql:1 «email»'],
    },
    'unread SQL': { sql: UNREAD, notRun: 'could not be read' },
    'unread SQL with nothing to inherit': { sql: 'select from from' },
  },
  IS003: {
    'a changed value': {
      given: PII,
      sql: `select md5(email) as h, born from ${PEOPLE}`,
      marks: ['m.sql:1 «md5(email) as h»'],
    },
    'a false flag': {
      given: PII,
      sql: `select email from ${PEOPLE}`,
      yaml: column('name: email, meta: { pii: false }'),
      marks: ['m.yml:1 «email»'],
    },
    'a star in a union': {
      given: PII,
      sql: `select 1 as a, 2 as b, 3 as c union all select * from ${PEOPLE}`,
      notRun: 'could not be traced',
    },
    'a flagged copy': {
      given: PII,
      sql: `select email from ${PEOPLE}`,
      yaml: column('name: email, meta: { pii: true }'),
    },
    'only a filter and a rank': {
      given: PII,
      sql: `select rank() over (order by email) as n from ${PEOPLE} where email > ''`,
    },
    'an unknown macro': {
      given: PII,
      sql: `select {{ absent.mask('email') }} as e from ${PEOPLE}`,
      notRun: 'could not be read',
    },
  },
  IS004: {
    'another family': {
      sql: `select id from ${PEOPLE}`,
      yaml: column('name: id, data_type: varchar(9)'),
      marks: ['m.yml:1 «varchar(9)»'],
      says: 'the SQL gives `integer`',
    },
    'the same family': {
      sql: `select id::smallint as id from ${PEOPLE}`,
      yaml: column('name: id, data_type: BIGINT'),
    },
    'a count as a decimal': {
      sql: `select count(*) as n from ${PEOPLE}`,
      yaml: column('name: n, data_type: numeric'),
      marks: ['m.yml:1 «numeric»'],
    },
    'a count as a number on Snowflake': {
      dialect: 'snowflake',
      sql: `select count(*) as n from ${PEOPLE}`,
      yaml: column('name: n, data_type: number'),
    },
    'a type of no family': {
      sql: `select id from ${PEOPLE}`,
      yaml: column('name: id, data_type: uuid'),
    },
    'an unknown type': {
      sql: `select email from ${PEOPLE}`,
      yaml: column('name: email, data_type: int'),
      notRun: 'no sure type for `email`',
    },
  },
  IS005: {
    'a literal': {
      sql: `select id, 'web' as channel from ${PEOPLE}`,
      marks: [`m.sql:1 «'web' as channel»`],
    },
    'an excluded literal': {
      given: { exclude_column_name_pattern: 'chan' },
      sql: `select 'web' as channel from ${PEOPLE}`,
    },
    'a count and a row number': {
      sql: `select count(*) as n, row_number() over () as r from ${PEOPLE}`,
    },
    'a literal stacked on a star': {
      sql: `select 1 as a union all select * from ${PEOPLE}`,
      notRun: 'could not be traced',
    },
    'no parents': { sql: 'select 1 as a' },
    'a column that the SQL lacks': {
      sql: `select id from ${PEOPLE}`,
      yaml: column('name: gone'),
      marks: ['m.yml:1 «gone»'],
    },
    'a column that a star may give': {
      sql: `select * from ${PEOPLE}`,
      yaml: column('name: other'),
    },
    'an unknown macro': {
      sql: `select {{ absent.f() }} as e from ${PEOPLE}`,
      notRun: 'could not be read',
    },
    'unread SQL': { sql: UNREAD, yaml: column('name: id'), notRun: 'could not be read' },
  },
  IS006: {
    'a derived grain': {
      sql: `select email, born from ${PEOPLE} group by 1, 2`,
      yaml: 'description: x',
      marks: ['m.yml:1 «m»'],
      says: 'one row per `email` and `born`, but no test',
    },
    'a tested grain': {
      sql: `select id from ${PEOPLE}`,
      yaml: column('name: id, data_tests: [unique]'),
    },
    'a test that allows failures': {
      sql: `select id from ${PEOPLE}`,
      yaml: column('name: id, data_tests: [unique: { config: { error_if: ">9" } }]'),
    },
    'a test of something else': {
      sql: `select id, email from ${PEOPLE}`,
      yaml: `columns: [{ name: email, constraints: [type: primary_key] }, { name: id, data_tests: [unique] }]`,
      marks: ['m.yml:1 «type: primary_key»'],
      says: 'test covers `id`',
    },
    'a test of a hash of it': {
      sql: `select md5(email) as h, email from ${PEOPLE}`,
      yaml: `columns: [{ name: email, constraints: [type: primary_key] }, { name: h, data_tests: [unique] }]`,
    },
    'one row': { sql: `select count(*) as n from ${PEOPLE}` },
    'no grain': { sql: `select email from ${PEOPLE}` },
    'unread SQL': { sql: UNREAD, notRun: 'could not be read' },
  },
  IS007: {
    'no key': {
      sql: `select email from ${PEOPLE}`,
      marks: [`m.sql:1 «select email from ${PEOPLE}»`],
    },
    'a derived key': { sql: `select distinct email from ${PEOPLE}` },
    'an inherited key': { sql: `select id from ${PEOPLE}` },
    'a configured key': { sql: `{{ config(unique_key='email') }} select email from ${PEOPLE}` },
    'a tested key on unread SQL': { sql: UNREAD, yaml: column('name: a, data_tests: [unique]') },
    'unread SQL': { sql: UNREAD, notRun: 'could not be read' },
  },
  IS008: {
    'two models on': {
      given: PII,
      up: `select lower(email) as e, id from ${PEOPLE}`,
      sql: `select id, e from {{ ref('up') }}`,
      yaml: PUBLIC,
      marks: ['m.sql:1 «e»'],
      says: 'made from `raw.people.email`',
    },
    'its own flag': {
      given: PII,
      sql: 'select 1 as a',
      yaml: `${PUBLIC}, ${column('name: a, meta: { pii: true }')}`,
      marks: ['m.yml:1 «a»'],
    },
    'only a filter': { given: PII, sql: `select id from ${PEOPLE} where email > ''`, yaml: PUBLIC },
    'left out of a star': {
      given: PII,
      sql: `select * exclude (email) from ${PEOPLE}`,
      yaml: PUBLIC,
    },
    'not public': { given: PII, sql: `select email from ${PEOPLE}` },
    'a column of an unread parent': {
      given: PII,
      up: UNREAD,
      sql: `select e from {{ ref('up') }}`,
      yaml: PUBLIC,
      notRun: 'SQL of `up`',
    },
    'a star over an unread parent': {
      given: PII,
      up: UNREAD,
      sql: `select * from {{ ref('up') }}`,
      yaml: PUBLIC,
      notRun: 'SQL of `up`',
    },
  },
  IS009: {
    'dropped after an import': {
      sql: `with a as (select * from ${PEOPLE}) select id from a where born > now()`,
      marks: ['s.yml:7 «email»'],
    },
    'a join and a grouping': {
      sql: `select count(*) from ${PEOPLE} a join t on t.id = a.id group by a.email, a.born`,
    },
    'an order and a subquery': {
      sql: `select id from ${PEOPLE} a where exists (select 1 from t where t.e = a.email) order by born`,
    },
    'a whole row': { sql: `select to_json(p) as j from ${PEOPLE} p` },
    'shared between readers': {
      up: `select id, email from ${PEOPLE}`,
      sql: `select born from ${PEOPLE}`,
    },
    'a star in a union': { sql: `select 1 as a, 2 as b, 3 as c union all select * from ${PEOPLE}` },
    'no reader': { sql: 'select 1' },
    'an unread reader': {
      up: `select id from ${PEOPLE}`,
      sql: UNREAD,
      notRun: 'could not be read',
    },
    'a Python reader': {
      sql: `select id from ${PEOPLE}`,
      files: { 'models/p.py': `def model(dbt, session):\n  return dbt.source("raw", "people")` },
      notRun: 'Python',
    },
    'a reader that only names it': {
      sql: `-- depends_on: ${PEOPLE}\nselect 1`,
      notRun: 'not in a query',
    },
  },
};

const ROWS = Object.entries(CASES).flatMap(([code, cases]) =>
  Object.entries(cases).map(([name, each]) => [code, name, each] as const),
);

test.for(ROWS)('%s: %s', async ([code, , each]) => {
  const { sql, yaml, up, given, dialect, marks = [], says = '', notRun } = each;
  const files = {
    'models/s.yml': SOURCE,
    'models/m.sql': sql,
    ...(yaml && { 'models/m.yml': `models: [{ name: m, ${yaml} }]` }),
    ...(up && { 'models/up.sql': up }),
    ...each.files,
  };
  const result = await runCheck(files, { code, ...given }, dialect);
  expect(result.marks).toEqual(marks.map((mark) => `models/${mark}`));
  expect(result.messages.join()).toContain(says);
  expect(result.notRun).toEqual(notRun ? [expect.stringContaining(notRun)] : []);
});
