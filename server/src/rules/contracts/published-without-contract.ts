import type { RuleWithExample } from '../rule';

const MODEL = `select order_id from {{ ref('orders') }}`;

/** It reads exposures and other projects, so the workspace raises it. */
export const publishedWithoutContract: RuleWithExample = {
  name: 'published_without_contract',
  severity: 'info',
  summary: 'A published model has no contract that dbt can enforce.',
  why:
    'A model is published if it is public, or an exposure or another project reads it. Those ' +
    'readers are not rebuilt with it, so a dropped or retyped column reaches them unannounced. ' +
    'Enforce a contract on a table, a view, or an incremental model whose `on_schema_change` is ' +
    '`fail` or `append_new_columns`.',
  quiet: 'Only this project reads the model, or an ODCS data contract names it.',
  example: {
    bad: MODEL,
    good: MODEL,
    files: { 'models/example.yml': 'models:\n  - name: example\n    config: { access: public }\n' },
    mendedFiles: {
      'models/example.yml': `models:
  - name: example
    config: { access: public, contract: { enforced: true } }
    columns:
      - { name: order_id, data_type: integer }
`,
    },
  },
};
