import { describe, expect, it } from 'vitest';
import { MANIFEST_CHECKS } from '../../server/src/conventions/manifest/checks';
import { CASES } from './manifest-cases';
import { runCheck } from './run';

describe('the manifest checks', () => {
  it('each have their own code and name, and a case', () => {
    const codes = MANIFEST_CHECKS.map(({ code }) => code);
    expect(new Set(MANIFEST_CHECKS.map(({ name }) => name)).size).toBe(114);
    expect(codes).toEqual([...new Set(CASES.map(([code]) => code))]);
  });

  it.each(CASES)('%s %j', async (code, parameters, good, bad, ...marks) => {
    const run = (files: typeof good) => runCheck(files, { code, ...parameters });
    const [passing, failing] = [await run(good), await run(bad)];
    expect([...passing.messages, ...passing.notRun, ...failing.notRun]).toEqual([]);
    expect(passing.passed).toBeGreaterThan(0);
    expect(failing.marks.toSorted()).toEqual(marks);
  });

  it.each([
    ['MO006', { min_number_of_privileges: 3, max_number_of_privileges: 2 }, 'is above'],
    ['MO013', { max_number_of_lines: 0 }, 'max_number_of_lines'],
    ['MO022', { min_model_documentation_coverage_pct: 101 }, 'coverage_pct'],
    ['MO024', { permitted_sub_directories: [] }, 'include'],
    ['MO037', { keys: [1] }, 'keys'],
    ['MO038', { model_name_pattern: '(' }, 'is not closed'],
    ['MO041', {}, 'above 0'],
    ['MO055', { column_name_pattern: 'a' }, 'either'],
    ['MO056', { column_name_pattern: 'a', type_pattern: 'b', types: ['c'] }, 'not both'],
  ])('%s refuses %j', async (code, parameters, reason) => {
    await expect(runCheck({}, { code, ...parameters })).rejects.toThrow(reason);
  });
});

describe('what cannot be worked out', () => {
  const source = { 'models/s.yml': 'sources: [{name: raw, tables: [{name: t}]}]' };
  const hidden = { 'models/m.sql': 'select 1 from {{ ref(absent.name()) }}' };
  const unsure = {
    'models/m.sql': "{{ config(tags=['a'], materialized=absent.kind()) }} select 1",
  };
  const dangling = { 'models/m.sql': "select 1 from {{ ref('absent', 'n') }}" };
  const absent = { 'packages.yml': 'packages: [{package: some/absent, version: 1.0.0}]' };

  it.each([
    ['MO031', {}, hidden, 'not run'],
    ['LI003', {}, hidden, 'not run'],
    ['SO007', {}, { ...source, ...hidden }, 'not run'],
    ['SO007', {}, { ...source, ...dangling }, 'failed'],
    ['SO006', { min_number_of_models: 2 }, { ...source, ...hidden }, 'failed'],
    ['SO009', {}, { ...source, ...hidden }, 'passed'],
    ['MO038', { model_name_pattern: 'x' }, hidden, 'failed'],
    ['MO012', { permitted_materializations: ['view'] }, unsure, 'not run'],
    ['MO039', { tags: ['a'] }, unsure, 'passed'],
    ['MO039', { tags: ['b'] }, unsure, 'not run'],
    ['MO022', {}, { 'models/m.sql': 'select 1', 'models/p.yml': 'models: [{name: m' }, 'not run'],
    ['MO027', { schema_name_pattern: 'x' }, { 'models/m.sql': 'select 1' }, 'not run'],
    ['MO052', {}, { 'models/m.sql': 'select 1 from t, unnest(t.items)' }, 'not run'],
    ['MO007', { regexp_pattern: '(a+)+$' }, { 'models/m.sql': `${'a'.repeat(60)}!` }, 'not run'],
  ])('%s %j on %j: %s', async (code, parameters, files, expected) => {
    const { failed, notRun, passed } = await runCheck(
      { ...absent, ...files },
      { code, ...parameters },
    );
    const counts = { failed: failed.length, 'not run': notRun.length, passed };
    expect(counts).toEqual({ failed: 0, 'not run': 0, passed: 0, [expected]: 1 });
  });
});
