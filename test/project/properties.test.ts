import { describe, expect, test } from 'vitest';
import type { Assertion } from '../../server/src/project/node';
import { shop, type Texts } from './fixture';

function said(assertion: Assertion): string {
  const where = assertion.where === undefined ? '' : ` where ${assertion.where}`;
  switch (assertion.kind) {
    case 'unique':
      return `${assertion.ignoresNulls ? 'unique' : 'key'} ${assertion.columns.join()}${where}`;
    case 'not_null':
      return `not_null ${assertion.column}${where}`;
    case 'accepted_values':
      return `${assertion.column} in ${JSON.stringify(assertion.values)}${where}`;
    case 'relationship':
      return `${assertion.column} -> ${assertion.to}.${assertion.field}${where}`;
    case 'determines':
      return `${assertion.from.join()} determines ${assertion.to.join()}`;
  }
}

function assertionsOf(entry: string, more: Texts = {}): string[] {
  const { properties } = shop({
    'models/a.sql': '',
    'models/b.sql': '',
    'models/s.yml': `models: [{ name: a, ${entry} }]`,
    ...more,
  });
  return properties('a').assertions.map(said);
}

describe('tests', () => {
  test.each([
    ['unique, not_null', ['unique id', 'not_null id']],
    ['{ test_name: unique, name: mine }', ['unique id']],
    ['unique: { where: live }', ['unique id where live']],
    ['not_null: { config: { where: live, error_if: "> 0" } }', ['not_null id where live']],
    ['accepted_values: { values: [Y, n, yes, 2026-01-01] }', ['id in ["Y","n",true,"2026-01-01"]']],
    [`accepted_values: { arguments: { values: [1, "'a'"], quote: false } }`, ['id in [1,"a"]']],
    [`accepted_values: { values: "{{ ['a'] }}" }`, ['id in ["a"]']],
    [`relationships: { to: "ref('b')", field: k }`, ['id -> model.shop.b.k']],
    [
      `dbt_utils.relationships_where: { to: "ref('b')", field: k, from_condition: live }`,
      ['id -> model.shop.b.k where live'],
    ],
    [
      'dbt_expectations.expect_column_values_to_be_unique: { row_condition: x, where: y }',
      ['unique id where (y) and (x)'],
    ],
    ['dbt_expectations.expect_column_values_to_not_be_null', ['not_null id']],
    ['dbt_expectations.expect_column_values_to_be_in_set: { value_set: [a] }', ['id in ["a"]']],
  ])('%s', (tests, expected) => {
    expect(assertionsOf(`columns: [{ name: id, data_tests: [${tests}] }]`)).toEqual(expected);
  });

  test.each([
    'unique: { config: { enabled: false } }',
    `unique: { enabled: "{{ var('off', false) }}" }`,
    'unique: { config: { error_if: ">10" } }',
    'unique: { warn_if: ">1" }',
    `unique: { where: "{{ var('unset') }}" }`,
    `unique: { column_name: "id % 2 || '-' || day" }`,
    'accepted_values: { values: [current_date], quote: false }',
    `accepted_values: { values: [a, "{{ var('unset') }}"] }`,
    'dbt_utils.unique_combination_of_columns: { combination_of_columns: [id, lower(b)] }',
    'my_own_test, null, 3, {}',
  ])('%s asserts nothing', (tests) => {
    expect(assertionsOf(`columns: [{ name: id, tests: [${tests}] }]`)).toEqual([]);
  });

  test.each(["(id || '-' || day)", "concat(cast(id as varchar), '-', coalesce(day, ''))"])(
    'unique on %s is a key of its columns',
    (expression) => {
      expect(assertionsOf(`tests: [{ unique: { column_name: "${expression}" } }]`)).toEqual([
        'unique id,day',
      ]);
    },
  );

  test('on a model', () => {
    expect(
      assertionsOf(`tests: [
        unique: { column_name: id },
        dbt_utils.unique_combination_of_columns: { combination_of_columns: [a, '"B c"'] },
        dbt_expectations.expect_compound_columns_to_be_unique: { column_list: [a, b] } ]`),
    ).toEqual(['unique id', 'key a,B c', 'unique a,b']);
  });

  test('dbt_project.yml configures tests by folder', () => {
    const { properties } = shop({
      'dbt_project.yml':
        'name: shop\ndata_tests: { +severity: WARN, shop: { off_here: { +enabled: false } } }',
      'models/a.sql': '',
      'models/b.sql': '',
      'models/a.yml': 'models: [{ name: a, columns: [{ name: id, tests: [unique] }] }]',
      'models/off_here/b.yml': 'models: [{ name: b, columns: [{ name: id, tests: [unique] }] }]',
    });
    expect(properties('a').assertions).toMatchObject([{ severity: 'warn', by: 'test' }]);
    expect(properties('b').assertions).toEqual([]);
  });

  test('quoted and dotted column names', () => {
    expect(
      assertionsOf(`columns: [
        { name: Order Id, quote: true, tests: [unique] },
        { name: '"Größe"', tests: [unique] },
        { name: address.city, tests: [unique] } ]`),
    ).toEqual(['unique Order Id', 'unique Größe']);
  });
});

test('constraints', () => {
  expect(
    assertionsOf(`
      constraints: [{ type: primary_key, columns: [a, b] }, { type: check, expression: a > 0 }],
      columns: [{ name: c, constraints: [
        { type: not_null }, { type: unique },
        { type: foreign_key, to: "ref('b')", to_columns: [k] },
        { type: foreign_key, expression: "{{ ref('b') }} (j)" } ] }]`),
  ).toEqual([
    ...['key a,b', 'not_null a', 'not_null b', 'not_null c', 'unique c'],
    ...['c -> model.shop.b.k', 'c -> model.shop.b.j'],
  ]);
});

test('descriptions take their docs blocks, which are read only when one is asked for', () => {
  const { properties, reads, path, write } = shop({
    'models/a.sql': '',
    'models/d.md': '{% docs id %}\nThe key.\n{% enddocs %}',
    'models/s.yml': `models: [{ name: a, columns: [{ name: id, description: "{{ doc('id') }}" }] }]`,
  });
  const [column] = properties('a').columns;
  expect(reads).not.toContain(path('models/d.md'));
  expect(column?.description).toBe('The key.');
  write('models/d.md', '{% docs id %}Another.{% enddocs %}');
  expect(properties('a').columns[0]?.description).toBe('Another.');
});

describe('seeds', () => {
  const seed = (csv: string, config = '{}') =>
    shop({ 'seeds/s.csv': csv, 'seeds/s.yml': `seeds: [{ name: s, config: ${config} }]` });

  test.each([
    ['id,name\r\n1,a\r\n', '{}', ['id', 'name']],
    ['\uFEFF"id","a,\nb"\n1,"never closed', '{}', ['id', 'a,\nb']],
    ['id;name\n', '{ delimiter: ";" }', ['id', 'name']],
    ['id\tname', '{ delimiter: "\\t" }', ['id', 'name']],
    ['"a;b"\n', '{}', ['a;b']],
    [',x,x\n', '{}', ['a', 'x', 'x_2']],
  ])('the header of %j', (csv, config, names) => {
    const { properties, project } = seed(csv, config);
    expect(properties('s').physicalColumns?.map(({ name }) => name)).toEqual(names);
    expect(project.faults()).toEqual([]);
  });

  test('column_types', () => {
    const { properties } = seed('id,zip', '{ column_types: { zip: varchar(5) } }');
    expect(properties('s').physicalColumns).toEqual([
      { name: 'id' },
      { name: 'zip', dataType: 'varchar(5)' },
    ]);
  });

  test.each([
    ['id;name\n1;a', 'split by semicolons'],
    ['"id";"name"\n1;a', 'split by semicolons'],
    ['', 'no header row'],
    ['"id,name\n1,a', 'a quote is not closed'],
    ['version https://git-lfs.github.com/spec/v1\n', 'Git LFS'],
  ])('%j leaves the columns unknown', (csv, cause) => {
    const { properties, project, shown } = seed(csv);
    expect(properties('s').physicalColumns).toBeUndefined();
    expect(project.faults().map(shown)).toEqual([expect.stringContaining(cause)]);
  });
});

describe('YAML', () => {
  const models = { 'models/shops.sql': '', 'models/visits.sql': '' };

  test('anchors, a merge with an override, and an unknown top-level key', () => {
    const { project, properties, written } = shop({
      ...models,
      'models/s.yml': `anchors:
  - &key {name: id, data_type: int, data_tests: [unique, not_null]}
models:
  - name: shops
    columns: [*key]
  - name: visits
    columns:
      - <<: *key
        data_tests: [not_null]`.replaceAll('\n', '\r\n'),
    });
    expect(properties('shops').assertions.map(said)).toEqual(['unique id', 'not_null id']);
    expect(properties('visits').assertions.map(said)).toEqual(['not_null id']);
    expect(project.faults()).toEqual([]);
    expect(written(properties('shops').assertions[0]?.at)).toBe('unique');
    const at = properties('visits').columns[0]?.at;
    expect(written(at && { ...at, path: [...at.path, 'data_type'] })).toBe('int');
    expect(written(at && { ...at, path: [...at.path, 'data_tests'] })).toBe('[not_null]');
  });

  test('the last of duplicate keys wins, and an offset leads to its path', () => {
    const text = 'models:\n  - name: shops\n    description: one\n    description: two\n';
    const { project, properties, path, written } = shop({ ...models, 'models/s.yml': text });
    const at = project.pathAt(path('models/s.yml'), text.indexOf('two'));
    expect(properties('shops').description).toBe('two');
    expect(at?.path).toEqual(['models', 0, 'description']);
    expect(written(at)).toBe('two');
    expect(project.describedIn(path('models/s.yml')).map(({ name }) => name)).toEqual(['shops']);
  });

  test.each([
    ['brackets', 'tags: [\n  a,\nb\n]\n    description: one two'],
    ['quoted text', 'description: "one\n  two"'],
  ])('%s may continue at any indentation, as in dbt', (_, rest) => {
    const text = `note: |\n  "it's [\nmodels:\n  - name: shops\n    ${rest}\n    columns: [name: id]`;
    const { project, properties, written, path } = shop({ ...models, 'models/s.yml': text });
    expect(written(properties('shops').columns[0]?.at)).toBe('name: id');
    expect(project.pathAt(path('models/s.yml'), text.length - 2)?.path.at(-1)).toBe('name');
    expect(project.faults()).toEqual([]);
    expect(properties('shops').description).toBe('one two');
  });

  const doubling = (link: (level: number) => string) => [
    'l0: &l0 { a: 1 }',
    ...Array.from({ length: 60 }, (_, n) => `l${n + 1}: &l${n + 1} ${link(n)}`),
  ];

  test.each([
    ['bad syntax', 'models:\n  - name: a\n   oops: [', /^models\/bad.yml:3: Invalid YAML/],
    ['a list at the top', '- a', /must be a mapping/],
    ['an alias bomb', doubling((n) => `[*l${n}, *l${n}]`).join('\n'), /aliases/],
    [
      'a merge bomb',
      doubling((n) => `{ a: { <<: *l${n} }, b: { <<: *l${n} } }`).join('\n'),
      /alias/,
    ],
    ['an alias of itself', 'models: &m [*m]', /alias/],
    ['deep nesting', `a: ${'['.repeat(50_000)}`, /Invalid YAML/],
  ])('%s is one fault, and costs only its file', (_, text, message) => {
    const { project, properties, shown } = shop({
      ...models,
      'models/bad.yml': text,
      'models/empty.yml': '# nothing',
      'models/odd.yml': 'models: [null, 3, { name: visits, columns: 7, config: x }]\nsources: x',
      'models/good.yml': 'models: [{ name: shops, description: fine }]',
    });
    expect(project.faults().map(shown)).toEqual([expect.stringMatching(message)]);
    expect(project.fatalFault()).toBeUndefined();
    expect(properties('shops').description).toBe('fine');
    expect(properties('visits').columns).toEqual([]);
  });

  test.each([
    ['name: shop\nmodels:\n  a: b: c\n', /^dbt_project.yml:3: Invalid YAML/],
    ['profile: shop', /^dbt_project.yml:1: The project has no name/],
  ])('dbt_project.yml as %j is fatal', (text, message) => {
    const { project, shown } = shop({ 'dbt_project.yml': text });
    const fault = project.fatalFault();
    expect(fault && shown(fault)).toMatch(message);
  });
});
