import { expect, test } from 'vitest';
import { changesMarkdown } from '../../server/src/cli/changes/change-markdown';
import { code, prose } from '../../server/src/cli/markdown';
import type { ModelChange } from '../../server/src/workspace/comparison/comparison';
import type { DiffReport } from '../../shared/src/diff-report';
import { grainline, json, refused, write } from '../cli/run';
import { projectWith } from '../support/project';
import { BY_DAY, PROJECT, repositoryWith } from './repository';

function edited(): string {
  const top = repositoryWith({
    ...PROJECT,
    'models/kpis.sql': "select avg(spent) as typical from {{ ref('spend') }}",
    'models/other.sql': 'select 1 as a',
  });
  write(top, 'models/spend.sql', BY_DAY);
  return top;
}

test('each format names the change, its cause and its readers', async () => {
  const top = edited();
  const { changes } = await json<DiffReport>(top, 'diff --baseline main');
  expect(changes.find(({ kind }) => kind === 'grain_changed')).toMatchObject({
    ...{ model: 'spend', level: 'major', column: null, path: 'models/spend.sql' },
    cause: { kind: 'model', name: 'spend' },
    consumers: [{ model: 'kpis', aggregates: true }],
  });
  expect((await grainline(top, 'diff')).out).toMatch(
    /^Edit to model spend at models\/spend.sql:\d\n {2}major spend: .*\n +read by kpis \(aggregates\)/,
  );
  expect((await grainline(top, 'diff --format markdown')).out).toMatch(
    /- \*\*major\*\* `spend`: .*\n {2}- Read by `kpis` \(aggregates\)/,
  );
});

test('it gates only when asked, on the selected models', async () => {
  const top = edited();
  const exit = async (args: string) => (await grainline(top, args)).code;
  expect(await exit('diff')).toBe(0);
  expect(await exit('diff --fail-on major')).toBe(1);
  expect(await exit('diff --fail-on any --select other')).toBe(0);
  await refused(grainline(top, 'diff --baseline nope'), 'git knows no ref "nope"');
});

test('an unreadable model is a gap, and no change', async () => {
  const top = edited();
  write(top, 'models/spend.sql', 'select (');
  const { changes, gaps } = await json<DiffReport>(top, 'diff');
  expect(changes).toEqual([]);
  expect(gaps).toContainEqual(expect.objectContaining({ path: 'models/spend.sql' }));
});

test.each([
  ['`a` <b> [x](y) *z*', '`a` \\<b\\> \\[x\\](y) \\*z\\*'],
  ['`a`` @team #1 https://x', '\\`a\\`\\` @·team #·1 https:·//x'],
  ['one\n::error::two', 'one :·:·error:·:·two'],
  ['`##[error]`', '`##·[error]`'],
])('%j stays text in Markdown', (message, expected) => {
  expect(prose(message).replaceAll('\u200B', '·')).toBe(expected);
});

test('a name cannot leave its code span', () => {
  expect(code('a`` <b>\n`')).toBe('``` a`` <b> ` ```');
});

test("a comment stays within GitHub's limit, and majors lead", () => {
  const { analysis, node } = projectWith(PROJECT);
  const long = '<語'.repeat(2000);
  const changes = Array.from({ length: 900 }, (_, index): ModelChange => ({
    ...{ kind: 'column_added', node: node('spend'), message: long },
    level: index === 899 ? 'major' : index % 2 === 0 ? 'minor' : 'none',
    cause: { kind: 'macro', label: `m${index % 50}`, place: undefined },
    consumers: [{ kind: 'model', name: long, place: undefined, aggregates: true }],
  }));
  const gaps = changes.map(() => ({ file: long, status: 'unread' as const, reason: long }));
  const baseline = { analysis, label: 'main' };
  const text = changesMarkdown({ analysis, baseline, changes, gaps }).join('\n');
  expect(Buffer.byteLength(text)).toBeLessThan(65_536);
  expect(text).toMatch(/^.*\n\n\*\*Edit to macro\*\* `m49`\n\n- \*\*major\*\*/);
  expect(text).toMatch(/And the changes of \d+ more causes/);
});
