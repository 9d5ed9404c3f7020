import { expect, test } from 'vitest';
import { keysOfSummary } from '../../server/src/facts/keys';
import { projectWith, ROOT } from '../support/project';

test('the tests of a YAML file stand while it is open and half typed', () => {
  const yaml = 'models:\n  - name: a\n    columns: [{ name: id, data_tests: [unique] }]\n';
  const { analysis, node } = projectWith({
    'models/a.sql': 'select id from t',
    'models/a.yml': yaml,
  });
  const keys = () => keysOfSummary(analysis.summary(node('a').id)!).length;
  expect(keys()).toBe(1);
  analysis.host.setBuffer(`${ROOT}/models/a.yml`, `${yaml}  - name: [`);
  expect([keys(), analysis.project.faults().length]).toEqual([1, 1]);
  analysis.host.setBuffer(`${ROOT}/models/a.yml`, 'models: []');
  expect(keys()).toBe(0);
});
