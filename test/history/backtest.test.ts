import fs from 'node:fs';
import { expect, test } from 'vitest';
import { backtestReport, backtestText } from '../../server/src/cli/changes/backtest-report';
import { backtest, type BacktestOptions } from '../../server/src/workspace/history/backtest';
import { BUGGY, RULE } from '../cli/shop';
import { analysisOf, commit, PROJECT, repositoryWith, shallowCloneOf, under } from './repository';

const FIXED = BUGGY.replace('where', 'and');

function reportOn(root: string, options: Partial<BacktestOptions> = {}) {
  const present = analysisOf(root);
  return backtestReport(present, backtest(present, { range: 'HEAD', maxCommits: 99, ...options }));
}

/** "model: outcome, from subject to subject", for each finding of a rule. */
function lives(root: string, options: Partial<BacktestOptions> = {}, rule = RULE) {
  const { fixed, unfixed } = reportOn(root, options);
  return [...fixed, ...unfixed]
    .filter((each) => each.rule === rule)
    .map(
      ({ model, outcome, appeared, ended }) =>
        `${model}: ${outcome}, ${appeared?.subject ?? '?'} to ${ended?.subject ?? 'now'}`,
    );
}

function withBug(): string {
  const top = repositoryWith(PROJECT);
  commit(top, 'Add', { 'models/a.sql': BUGGY });
  return top;
}

test('a fix counts whatever its commit says, and a reformat is no fix', () => {
  const top = withBug();
  commit(top, 'Fix the join', { 'models/a.sql': `\n\n${BUGGY.replaceAll('\n', '\n  ')}` });
  commit(top, 'Tidy \x1B[2J', { 'models/a.sql': FIXED });
  expect(lives(top)).toEqual(['a: fixed, Add to Tidy \x1B[2J']);
  const text = backtestText(reportOn(top)).join('\n');
  expect(text).toContain('models/a.sql:7');
  expect(text).not.toContain('\x1B[2J');
});

test.each([
  ['removed, Add to Edit', null],
  ['unreadable, Add to now', `${FIXED} (((`],
  ['unreadable, Add to now', BUGGY.replace(/where.*/, '{{ unknown_macro() }}')],
  ['silenced, Add to now', BUGGY.replace(/\n$/, ' -- noqa\n')],
])('%s is not fixed', (life, text) => {
  const top = withBug();
  commit(top, 'Edit', { 'models/a.sql': text });
  expect(lives(top)).toEqual([`a: ${life}`]);
});

test('a finding outlives a broken model, a broken project, a rename and a move of its code', () => {
  const top = withBug();
  commit(top, 'Break', { 'models/a.sql': 'select (' });
  commit(top, 'Break more', { 'dbt_project.yml': 'name: [' });
  commit(top, 'Restore', { ...PROJECT, 'models/a.sql': BUGGY });
  commit(top, 'Rename', { 'models/a.sql': null, 'models/marts/b.sql': BUGGY });
  commit(top, 'Extract', { 'models/marts/b.sql': 'select 1 as a', 'models/c.sql': BUGGY });
  commit(top, 'Rename and fix', { 'models/c.sql': null, 'models/d.sql': FIXED });
  expect(lives(top)).toEqual(['c: fixed, Add to Rename and fix']);
  expect(reportOn(top).commits.skipped).toBe(1);
});

test('a fix in a macro counts, in a project whose models are reached through a link', () => {
  const macro = (word: string) => `{% macro keep() %}${word}{% endmacro %}`;
  const top = repositoryWith({ ...under('dbt', PROJECT), 'dbt/lib/keep.sql': macro('where') });
  fs.symlinkSync('lib', `${top}/dbt/macros`);
  commit(top, 'Add', { 'dbt/models/a.sql': BUGGY.replace('where', '{{ keep() }}') });
  commit(top, 'Elsewhere', { 'README.md': '' });
  commit(top, 'Macro', { 'dbt/lib/keep.sql': macro('and') });
  const { fixed, commits } = reportOn(`${top}/dbt`);
  expect(fixed).toMatchObject([{ rule: RULE, ended: { subject: 'Macro' }, modelEdited: false }]);
  expect(commits.replayed).toBe(3);
});

test('deleting the test that a finding rests on is no fix', () => {
  const top = repositoryWith(PROJECT);
  commit(top, 'Add', {
    'models/a.sql': `select sum(o.total) as total from {{ ref('orders') }} as o
      join {{ ref('order_items') }} as i on i.order_id = o.order_id`,
  });
  commit(top, 'Drop tests', { 'seeds/properties.yml': null });
  expect(lives(top, {}, 'join_fanout')).toEqual(['a: reassessed, Add to Drop tests']);
});

test('a range, a count or a selector bounds the replay', () => {
  const top = withBug();
  commit(top, 'Mend', { 'models/a.sql': FIXED });
  expect(lives(top, { range: 'HEAD~1' })).toEqual(['a: open, Add to now']);
  expect(lives(top, { range: 'HEAD~1..' })).toEqual(['a: fixed, ? to Mend']);
  expect(reportOn(top, { maxCommits: 2 }).commits).toMatchObject({ replayed: 2, cutBy: 'limit' });
  expect(lives(top, { select: 'spend' })).toEqual([]);
  expect(() => lives(top, { range: 'HEAD..HEAD' })).toThrow('no commit in "HEAD..HEAD"');
  expect(() => lives(shallowCloneOf(top))).toThrow(/shallow clone.*--unshallow/);
  expect(reportOn(shallowCloneOf(top, '--depth=2')).commits.cutBy).toBe('shallow');
});
