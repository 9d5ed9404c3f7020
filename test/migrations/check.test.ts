import { expect, it } from 'vitest';
import { checkMigrations, migrationFolders } from '../../server/src/workspace/migrations/check';
import { projectWith } from '../support/project';

const SOURCES = `
sources:
  - name: app
    schema: shop
    loaded_at_field: "cast(seen_at as timestamp)"
    tables:
      - name: people
        identifier: users
        columns:
          - name: id
          - name: email
`;
const BASE = {
  '../.git/HEAD': 'ref: refs/heads/main',
  '../db/migrations/1_users.sql':
    'create table users (id int, email text, age int, seen_at timestamp);',
  'models/sources.yml': SOURCES,
  'models/stg.sql':
    "with s as (select * from {{ source('app', 'people') }})\nselect id, email as mail from s where age > 1",
};

function check(migration: string, files: Record<string, string> = {}) {
  const { analysis, findings } = projectWith({
    ...BASE,
    '../db/migrations/2_change.sql': migration,
    ...files,
  });
  const { raised, classes } = checkMigrations(analysis);
  const all = raised.flatMap((each) => findings.settle(each.node, each.raised));
  const marked = ({ file, start, end }: { file: string; start: number; end: number }) =>
    `${file.split('/').at(-1)}: ${analysis.host.read(file)?.text?.slice(start, end)}`;
  const status = (name: string) => classes.find((each) => each.name === name);
  return { analysis, all, classes, status, marked, places: all.map(({ place }) => marked(place)) };
}

it('lands on each reader, and cites the migration', () => {
  const { all, places, marked } = check('\nalter table users rename email to mail;');
  expect(places).toEqual(['sources.yml: email', 'stg.sql: email']);
  expect(all[1].message).toBe(
    'This model reads `users.email`, which the migration ../db/migrations/2_change.sql:2 renames to `mail`.',
  );
  expect(marked(all[1].related[0].place)).toBe(
    '2_change.sql: alter table users rename email to mail',
  );
});

it.for<[string, ...string[]]>([
  ['alter table users drop age', 'stg.sql: age'],
  ['alter table shop.users drop age', 'stg.sql: age'],
  ['alter table users drop seen_at', 'sources.yml: "cast(seen_at as timestamp)"'],
  ['alter table users alter age type smallint', 'stg.sql: age'],
  ['drop table users', 'sources.yml: users', "stg.sql: {{ source('app', 'people') }}"],
  ['alter table audit.users drop age'],
  ['alter table people drop age'],
  ['alter table users drop mail'],
])('%s', ([sql, ...expected]) => expect(check(sql).places).toEqual(expected));

it('follows a column through a star', () => {
  const { places } = check('alter table users drop age', {
    'models/stg.sql': "select * from {{ source('app', 'people') }}",
    'models/adults.sql': "select id from {{ ref('stg') }} where age > 17",
  });
  expect(places).toEqual(['adults.sql: age']);
});

it('is quiet once the declared type fits the narrower one', () => {
  const sql = 'alter table users alter email type varchar(40)';
  expect(
    check(sql, { 'models/sources.yml': `${SOURCES}            data_type: varchar(40)` }).places,
  ).toEqual([]);
  expect(
    check(sql, { 'models/sources.yml': `${SOURCES}            data_type: text` }).places,
  ).toHaveLength(2);
});

it("leaves alone another system's table of the same name", () => {
  const other = (columns: string) => ({
    'models/crm.yml': `sources: [{ name: crm, tables: [{ name: users, columns: [${columns}] }] }]`,
  });
  const sql = 'alter table users drop email';
  const different = check(sql, other('{ name: email }, { name: stage }, { name: owner }'));
  expect(different.places).toEqual(['sources.yml: email', 'stg.sql: email']);
  const alike = check(sql, other('{ name: email }'));
  expect(alike.places).toEqual([]);
  expect(alike.status('Sources of migrated tables')?.reason).toContain('`crm.users`');
});

it('is quiet if another application still has the column', () => {
  const other = { '../billing/migrations/1.sql': BASE['../db/migrations/1_users.sql'] };
  expect(check('alter table users drop age', other).places).toEqual([]);
});

it('reads SQL outside dbt', () => {
  const { places, status } = check('alter table users drop seen_at; drop table logins', {
    'models/sources.yml': SOURCES.replace(/ +loaded_at.*\n/, ''),
    '../reports/a.sql':
      'select o.seen_at, u.seen_at from orders o join users u on u.id = o.id where o.id = $1',
    '../reports/b.sql':
      'select seen_at from users join orders using (id); select id as seen_at from users order by seen_at',
    '../reports/c.sql': "with users as (select 1 as seen_at) select seen_at, 'logins' from users",
    '../reports/d.sql': 'update users set seen_at = now(); select 1 from logins',
    '../reports/e.sql': 'select from users where (',
  });
  expect(places).toEqual(['a.sql: seen_at', 'd.sql: seen_at', 'd.sql: logins']);
  expect(status('Raw SQL readers')).toMatchObject({
    status: 'not_run',
    reason: expect.stringContaining('reports/e.sql:1'),
  });
});

it('reads Debezium include lists', () => {
  const { places, status } = check('alter table users drop phone; drop table logins', {
    '../cdc/a.json':
      '{\n\t"config": {"column.include.list": "public.users.id, public\\\\.users\\\\.(id|phone)"}}',
    '../cdc/b.properties':
      '#table.include.list=public.logins\ndebezium.source.table.include.list=public.users,\\\n  public.logins\n',
    '../cdc/c.yaml':
      'spec:\n  config:\n    column.include.list: public.users.*,public.users.phone_2,public.staff.phone\n    column.exclude.list: public.users.phone',
  });
  expect(places).toEqual([
    'a.json: public\\\\.users\\\\.(id|phone)',
    'b.properties: public.logins',
  ]);
  expect(status('Debezium include lists')).toMatchObject({ status: 'checked', reason: '3 files' });
});

it('never calls an unread migration clean', () => {
  const { status } = check('alter table users dorp age');
  expect(status('SQL migrations')).toMatchObject({
    status: 'not_run',
    reason: expect.stringContaining('2_change.sql:1'),
  });
  expect(status('Rails migrations')?.status).toBe('not_applicable');
});

it('skips what is ignored, installed, hidden or run backwards', () => {
  const sql = 'alter table users drop age';
  const paths = [
    'node_modules/x/migrations/3.sql',
    'env/migrations/3.sql',
    '.old/migrations/3.sql',
    'copy/migrations/3.sql',
    'db/migrations/3.down.sql',
  ];
  const files = Object.fromEntries(paths.map((path) => [`../${path}`, sql]));
  const { analysis, places } = check('', {
    ...files,
    '../env/pyvenv.cfg': '',
    '../.gitignore': 'copy/',
  });
  expect([places, migrationFolders(analysis)]).toEqual([[], ['/db/migrations']]);
});

it('keeps its answer until something that it read changes', () => {
  const { analysis } = check('alter table users drop age');
  const before = checkMigrations(analysis);
  analysis.host.setBuffer('/project/README.md', 'text');
  expect(checkMigrations(analysis)).toBe(before);
  analysis.host.setBuffer('/db/migrations/2_change.sql', '');
  expect(checkMigrations(analysis).raised).toEqual([]);
});

it('is silenced by a noqa in a raw SQL reader', () => {
  const { all } = check('alter table users drop age', {
    '../reports/a.sql': 'select age from users; -- noqa: GRAINLINE_MIGRATION_BREAKS_READER',
    '../reports/b.sql': 'select age from users;',
  });
  const silenced = all.filter(({ suppressedBy }) => suppressedBy?.kind === 'noqa');
  expect(silenced.map(({ place }) => place.file)).toEqual(['/reports/a.sql']);
});
