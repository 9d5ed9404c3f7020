import { expect, it } from 'vitest';
import { allFindings, projectWith } from '../support/project';

it('gives evidence once, however many turns of a loop repeat it', () => {
  const project = projectWith({
    'models/m.sql': `{% for kind in ['a', 'b', 'c'] %}
      select '{{ kind }}' as kind, customer_id, status from {{ ref('orders') }} group by 1, 2, 3
      {{ 'union all' if not loop.last }}{% endfor %}`,
    'models/m.yml': `models:
  - name: m
    data_tests:
      - dbt_utils.unique_combination_of_columns: { combination_of_columns: [kind, customer_id] }`,
  });
  const finding = allFindings(project).find(({ rule }) => rule === 'grain_contradicts_test');
  expect(finding?.related.filter(({ message }) => message.startsWith('Grouped'))).toHaveLength(1);
});
