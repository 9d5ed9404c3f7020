import { expect, test } from 'vitest';
import type { CheckReport } from '../../shared/src/report';
import { folderWith, grainline, json, refused } from './run';
import { BUGGY, SHOP } from './shop';

const OLD = { ...SHOP, 'models/old.sql': BUGGY };

test('only what is new against the baseline is reported, and gates', async () => {
  const baseline = folderWith(OLD);
  const same = await grainline(folderWith(OLD), ['check', '--baseline', baseline]);
  expect(same).toMatchObject({
    code: 0,
    out: expect.stringMatching(/No new findings; \d+ already in /),
  });

  const root = folderWith({ ...OLD, 'models/added.sql': BUGGY });
  const report = await json<CheckReport>(root, `check --baseline ${baseline}`);
  expect(new Set(report.findings.map(({ model }) => model))).toEqual(new Set(['added']));
  expect(report.baseline?.existing).toBeGreaterThan(0);
  for (const format of ['sarif', 'github']) {
    const { code, out } = await grainline(root, `check --baseline ${baseline} --format ${format}`);
    expect([code, out.includes('added.sql'), out.includes('old.sql')]).toEqual([1, true, false]);
  }
});

test('a baseline that cannot be read is refused', async () => {
  await refused(grainline(folderWith(SHOP), 'check --baseline nowhere'), 'nowhere');
});

test('the classes of contract check are listed on request', async () => {
  const root = folderWith({
    ...SHOP,
    'models/p.sql': `{{ config(access='public') }} select 1 as a`,
  });
  expect((await grainline(root, 'check')).out).toContain('Not run: unversioned_breaking_change.');
  expect((await grainline(root, 'check --list-checks')).out).toMatch(
    /unenforced_constraint +not applicable +no model has a key constraint/,
  );
});
