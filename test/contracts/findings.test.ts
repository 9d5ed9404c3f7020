import { expect, it, vi } from 'vitest';
import { changeFindings } from '../../server/src/workspace/comparison/changes';
import { compare } from './change-cases';

const PROJECT = {
  'macros/by.sql': '{% macro by() %}\ncustomer_id\n{% endmacro %}',
  'models/spend.sql':
    "select {{ by() }}, sum(total) as spend from {{ ref('orders') }} group by all",
  'models/passed.sql': "select * from {{ ref('spend') }}",
  'models/mean.sql': "select avg(spend) as mean from {{ ref('spend') }}",
  'models/apart.sql': "select * from {{ ref('products') }}",
};

function findingsAfter(edit: Record<string, string>) {
  const comparison = compare(PROJECT, { ...PROJECT, ...edit });
  return changeFindings(comparison).map(({ raised: { at, severity, message } }) => {
    const file = 'file' in at ? at.file : '';
    return `${severity} ${file}: ${message}`;
  });
}

it('tells what follows downstream on the line that caused it', () => {
  const sql = "select customer_id, sum(total) as spend from {{ ref('orders') }} group by 1, status";
  expect(findingsAfter({ 'models/spend.sql': sql })).toEqual([
    'warning /project/models/spend.sql: The grain moved: it was one row per `customer_id`, and ' +
      'now no key is known. It is read by `mean` and `passed`; `mean` aggregates over it. It also ' +
      'changes `passed`.',
  ]);
});

it('marks the macro that was edited, and a minor change as a hint', () => {
  const macro = '{% macro by() %}\ncustomer_id, status\n{% endmacro %}';
  expect(findingsAfter({ 'macros/by.sql': macro })).toEqual([
    expect.stringMatching(/^warning \/project\/macros\/by.sql: In `spend`: The grain moved/),
    expect.stringMatching(/^info \/project\/macros\/by.sql: In `spend`: `status` was added/),
  ]);
});

it('suspects only what an edit reaches, and analyses no further than its effect', () => {
  const tidied = PROJECT['models/spend.sql'].replace('group by all', 'group by 1');
  const comparison = compare(PROJECT, { ...PROJECT, 'models/spend.sql': tidied });
  const asked = vi.spyOn(comparison.baseline, 'contract');
  expect(comparison.suspects()).toEqual(
    ['spend', 'mean', 'passed'].map((name) => `model.store.${name}`),
  );
  expect(comparison.all().changes).toEqual([]);
  expect(asked.mock.calls).toEqual([['model.store.spend']]);
});
