import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { applied } from '../../server/src/text/edit';
import { unitTestOf } from '../../server/src/witness/unit-test/save';
import type { Cell, Witness } from '../../shared/src/witness';
import { projectWith, ROOT } from '../support/project';

const SQL = "select sum(total) as total from {{ ref('orders') }}, {{ ref('store', 'payments') }}";
const DESCRIBED = 'models:\n  - name: m # Ours.\n';

const table = (name: string, columns: string[], rows: Cell[][], shown: string[] = []) => ({
  name,
  columns,
  rows,
  marked: [],
  shown,
});
const WITNESS: Witness = {
  inputs: [table('orders', ['total', 'on', 'a: b'], [[30, 'yes', null]])],
  results: [table('result', ['total', 'at'], [[60, 'now']])],
  expected: table('expected', ['total', 'at'], [[30, 'now']], ['total']),
  explanation: '',
  whole: true,
};

function saved(files: Record<string, string>, witness: Partial<Witness> = {}) {
  const { analysis, node } = projectWith({ 'models/m.sql': SQL, ...files });
  const made = unitTestOf(
    { node: node('m'), rule: 'join_fanout', witness: { ...WITNESS, ...witness } },
    analysis,
  );
  if ('reason' in made) return { reason: made.reason };
  const file = made.file.slice(ROOT.length + 1);
  return {
    name: made.name,
    file,
    text: made.change && applied(files[file] ?? '', [made.change.edit]),
  };
}

test('gives every parent, one row to a line, and expects the columns that matter', () => {
  expect(saved({ 'models/s.yml': DESCRIBED }).text).toBe(`${DESCRIBED}
unit_tests:
  - name: m_join_fanout
    description: "Guards against join_fanout."
    model: m
    given:
      - input: "ref('orders')"
        rows:
          - { total: 30, "on": "yes", "a: b": null }
      - input: "ref('store', 'payments')"
        rows: []
    expect:
      rows:
        - { total: 30 }
`);
});

test.for([
  ['CRLF', DESCRIBED.replaceAll('\n', '\r\n')],
  ['no last line ending', DESCRIBED.trimEnd()],
  ['an empty key', `unit_tests:\n${DESCRIBED}`],
  ['a list in brackets', `unit_tests: []\n${DESCRIBED}`],
  ['braces', '{ models: [{ name: m }] }\n'],
  ['only comments', '# Nothing yet.'],
])('only inserts, in a file with %s', ([, before = '']) => {
  const { text = '' } = saved({ 'models/m.yml': before });
  const shared = [...before].findIndex((letter, index) => letter !== text[index]);
  expect(shared < 0 || text.endsWith(before.slice(shared))).toBe(true);
  expect(/[^\r]\n/.test(text)).toBe(!before.includes('\r'));
  expect(load(text)).toMatchObject({ unit_tests: [{ expect: { rows: [{ total: 30 }] } }] });
});

test('makes a file for a model that has none', () => {
  expect(saved({})).toMatchObject({
    file: 'models/m.yml',
    text: expect.stringMatching(/^version: 2\nunit_tests:/),
  });
});

test('knows its own test in any file, and takes a name that is free', () => {
  const elsewhere = { 'models/deep/tests.yml': saved({}).text ?? '' };
  expect(saved(elsewhere)).toEqual({ name: 'm_join_fanout', file: 'models/deep/tests.yml' });
  expect(saved(elsewhere, { inputs: [] }).name).toBe('m_join_fanout_2');
});

test('says which run of an incremental model it tests', () => {
  const files = { 'models/m.sql': `{{ config(materialized='incremental') }} ${SQL}` };
  expect(saved(files).text).toContain('is_incremental: false');
  expect(saved(files, { incremental: true }).text).toMatch(/is_incremental: true[^]*input: this/);
});

test.for<[string, Partial<Witness>, RegExp]>([
  ['a slice', { whole: false }, /Only a part/],
  ['no expected rows', { expected: undefined }, /not known/],
  ['a test that would pass', { expected: WITNESS.results[0] }, /not known/],
  ['a hard-coded table', { inputs: [table('raw.x', ['a'], [[1]])] }, /`raw.x` is not one/],
])('refuses %s', ([, witness, reason]) => {
  expect(saved({}, witness).reason).toMatch(reason);
});

test.for(['models: [', 'a: &list []\nunit_tests: *list\n'])('leaves %j alone', (text) => {
  expect(saved({ 'models/m.yml': text }).reason).toMatch(/models\/m.yml cannot be edited/);
});
