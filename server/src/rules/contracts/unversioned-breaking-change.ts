import type { RuleWithExample } from '../rule';

const BEFORE = `select order_id, total from {{ ref('orders') }}`;
const AFTER = `select order_id from {{ ref('orders') }}`;

/** It compares two analyses, so the workspace raises it. */
export const unversionedBreakingChange: RuleWithExample = {
  name: 'unversioned_breaking_change',
  severity: 'error',
  summary: 'A public or contracted model has a major change, and no new version to carry it.',
  why:
    'Its readers were promised the old grain and columns, and get no time to move. Put the change ' +
    'in a new version, and give the old one a `deprecation_date`. It needs a baseline: ' +
    '`check --baseline REF`, or the snapshot in the editor.',
  quiet:
    'The model was neither public nor contracted in the baseline; the change is minor; a version ' +
    'was added and the old one has a `deprecation_date`; that date has passed; or only an ODCS ' +
    'data contract names the model, and its major version rose.',
  example: {
    baseline: BEFORE,
    bad: AFTER,
    good: BEFORE,
    files: { 'models/example.yml': 'models:\n  - name: example\n    config: { access: public }\n' },
    mendedFiles: {
      'models/example_v2.sql': AFTER,
      'models/example.yml': `models:
  - name: example
    config: { access: public }
    latest_version: 2
    versions:
      - { v: 1, defined_in: example, deprecation_date: 2030-06-30 }
      - { v: 2 }
`,
    },
  },
};
