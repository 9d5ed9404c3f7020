import { expect, it } from 'vitest';
import { reachesGate } from '../../server/src/cli/changes/compare';
import { versionVerdicts } from '../../server/src/workspace/versions/owed';
import { compare } from './change-cases';

it.each([false, true])('a judged change gates and owes a version only if earned: %s', (earned) => {
  const comparison = compare(
    { 'models/m.sql': 'select 1 as a, 2 as b' },
    { 'models/m.sql': 'select 1 as a' },
  );
  const { present: analysis, baseline } = comparison;
  const judged = { family: 'column_role', probability: 0.9, earned };
  const changes = comparison.all().changes.map((change) => ({ ...change, judged }));
  const compared = { analysis, baseline: { analysis: baseline, label: 'main' }, changes, gaps: [] };
  expect(reachesGate(compared, 'major')).toBe(earned);
  expect(versionVerdicts(analysis, baseline, changes)).toHaveLength(Number(earned));
});
