import { expect, test } from 'vitest';
import { shop } from './fixture';

const yaml = (testOfA: string) => `models:
  - { name: a, columns: [{ name: id, tests: [${testOfA}] }] }
  - { name: b, description: "{{ doc('b') }}", columns: [{ name: id, tests: [unique] }] }`;

const files = {
  'models/a.sql': 'select 1 as id',
  'models/b.sql': "select id from {{ ref('a') }}",
  'models/c.sql': 'select 3',
  'models/s.yml': yaml('unique'),
};

/** Opens the project with a step that reads all about `b`, and counts that step's runs. */
function watchingB() {
  const opened = shop(files);
  const { project, host, path } = opened;
  const id = 'model.shop.b';
  let runs = 0;
  const step = host.memo(() => {
    runs++;
    return [
      ...[project.node(id), project.nodesIn(path('models/b.sql')), project.parents(id)],
      ...[project.config(id), project.properties(id), project.render(id), project.text(id)],
      project.resolve({ kind: 'ref', name: 'a' }, 'shop'),
    ];
  });
  step(undefined);
  return { ...opened, runs: () => (step(undefined), runs) };
}

test('asking about one model reads only it and its parents', () => {
  const { reads, path } = watchingB();
  expect(reads.filter((file) => file.endsWith('.sql')).sort()).toEqual(
    ['models/a.sql', 'models/b.sql'].map(path),
  );
});

test('a project can be read in steps, each of which reads one file at most', () => {
  const { project, reads } = shop(files);
  const written = () => reads.filter((file) => file.includes('/models/')).length;
  const counts = Array.from(project.prepare(), written);
  expect(counts).toEqual([1, 2, 3, 4]);
});

test("a source's columns are looked for among seeds without reading other models", () => {
  const { project, reads, path } = shop({
    ...files,
    'models/raw.yml': 'sources: [{ name: raw, tables: [{ name: t }] }]',
    'models/d.sql': "{{ adapter.get_columns_in_relation(source('raw', 't')) }}",
  });
  project.render('model.shop.d');
  expect(reads.filter((file) => file.endsWith('.sql'))).toEqual([path('models/d.sql')]);
});

test.each([
  ['typing in its parent', 'models/a.sql', 'select 2 as id'],
  ['disabling another model', 'models/c.sql', '{{ config(enabled=false) }}'],
  ['adding a model', 'models/d.sql', 'select 4'],
  ['removing a model', 'models/c.sql', undefined],
  ["changing another model's test", 'models/s.yml', yaml('not_null')],
  ['describing another model', 'models/s.yml', `${yaml('unique')}\n  - { name: c }`],
  ['adding a var', 'dbt_project.yml', 'name: shop\nprofile: shop\nvars: { a: 1 }'],
  ["another model's settings", 'grainline.yml', 'models: { c: { keys: [[id]] } }'],
])('%s does not disturb a model', (_, file, text) => {
  const { runs, write } = watchingB();
  write(file, text);
  expect(runs()).toBe(1);
});

test.each([
  ['disabling its parent', 'models/a.sql', '{{ config(enabled=false) }}'],
  ['removing its entry', 'models/s.yml', ''],
  ['a folder config', 'dbt_project.yml', 'name: shop\nprofile: shop\nmodels: { +tags: x }'],
  ['its settings', 'grainline.yml', 'models: { b: { keys: [[id]] } }'],
])('%s does', (_, file, text) => {
  const { runs, write } = watchingB();
  write(file, text);
  expect(runs()).toBe(2);
});

test('nodes keep their identity', () => {
  const { project, write } = shop(files);
  const before = project.nodes();
  write('models/a.sql', "{{ config(materialized='table') }}");
  write('models/s.yml', 'models: [{ name: c }, { name: a }]');
  expect(project.nodes()).toBe(before);
  write('models/d.sql', '');
  expect(project.nodes().filter((node) => before.includes(node))).toHaveLength(3);
});
