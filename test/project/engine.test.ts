import { expect, test } from 'vitest';
import { shop, type Texts } from './fixture';

const profile = (type: string) => `shop: { target: dev, outputs: { dev: { type: ${type} } } }`;
const options = { profilesFolder: '/home/me/.dbt' };

test('the dialect comes from the first place that says', () => {
  const places: [string, string, string, string][] = [
    ['grainline.yml', 'dialect: redshift', 'redshift', 'grainline.yml'],
    ['target/manifest.json', '{"metadata": {"adapter_type": "athena"', 'athena', 'manifest.json'],
    ['profiles.yml', profile('postgres'), 'postgres', 'profiles.yml'],
    ['../deploy/dbt/profiles.yml', profile('spark'), 'spark', '../deploy/dbt/profiles.yml'],
    ['/home/me/.dbt/profiles.yml', profile('duckdb'), 'duckdb', 'your own profiles.yml'],
    [
      '../requirements.txt',
      '# dbt-trino\ndbt-core\ndbt-bigquery==1',
      'bigquery',
      '../requirements.txt',
    ],
    ['.sqlfluff', '[sqlfluff]\ntemplater = dbt\ndialect = snowflake', 'snowflake', '.sqlfluff'],
  ];
  const files: Texts = { '../.git/HEAD': '', ...Object.fromEntries(places) };
  const flagged = shop(files, { ...options, dialect: 'trino' }).project.engine();
  expect(flagged).toMatchObject({ adapter: 'trino', from: '--dialect' });
  const { project, write } = shop(files, options);
  for (const [file, , adapter, from] of places) {
    expect(project.engine()).toMatchObject({ adapter, from });
    write(file, undefined);
  }
  expect(project.engine()).toMatchObject({ dialect: { name: 'generic' }, from: undefined });
});

test("another repository's profiles are not read", () => {
  const outside = { '../profiles.yml': profile('trino'), '.git/HEAD': '' };
  expect(shop(outside).project.engine().from).toBeUndefined();
  expect(shop({ '../other/profiles.yml': profile('trino') }).project.engine().from).toBeUndefined();
  expect(shop({ '../.dbt/profiles.yml': profile('trino') }).project.engine().adapter).toBe('trino');
});

test('of profiles that disagree, DuckDB is preferred', () => {
  const { project } = shop({
    'profiles/bigquery/profiles.yml': profile('bigquery'),
    'profiles/duckdb/profiles.yml': profile('duckdb'),
  });
  expect(project.engine().adapter).toBe('duckdb');
});

const targets = {
  'models/a.sql': '{{ target.name }} {{ target.type }}',
  'target/manifest.json': '{"metadata": {"adapter_type": "duckdb"',
  'profiles.yml': `shop:
    target: "{{ env_var('NOT_SET_ANYWHERE', 'local') }}"
    outputs:
      prod: { type: snowflake, password: secret }
      local: { type: duckdb, settings: { TimeZone: Europe/Oslo } }`,
};

test('the target gives its name, type and time zone', () => {
  expect(shop(targets).sql('a')).toBe('local duckdb');
  expect(shop(targets).project.engine().timeZone).toBe('Europe/Oslo');
  expect(shop(targets, { target: 'prod' }).sql('a')).toBe('prod snowflake');
});

test('an unknown target or dialect is fatal', () => {
  expect(shop(targets, { target: 'qa' }).project.fatalFault()?.message).toBe(
    'Unknown target "qa". The profile has prod, local.',
  );
  expect(shop({}, { dialect: 'oracle' }).project.fatalFault()?.message).toMatch(/dialect "oracle"/);
  expect(shop({}, { target: 'qa' }).project.fatalFault()).toBeUndefined();
});

test('an adapter with no dialect of its own keeps its type', () => {
  expect(shop({ 'profiles.yml': profile('clickhouse') }).project.engine()).toMatchObject({
    adapter: 'clickhouse',
    dialect: { name: 'generic' },
  });
});
