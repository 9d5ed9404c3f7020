import type { RuleWithExample } from '../rule';

/** It must work on SQL that cannot be parsed, so the workspace raises it. */
export const unknownRef: RuleWithExample = {
  name: 'unknown_ref',
  severity: 'error',
  summary: 'A model refs a model, a version or a source that does not exist or is disabled.',
  why:
    'dbt refuses to compile the project. Until then nothing is known of the missing parent, so ' +
    'other findings may be hidden. Correct the name, or restore what it named.',
  quiet:
    'The ref is not saved yet; a package that could hold it is not installed; it names another ' +
    'project; a YAML file that could declare it cannot be read; or what is disabled may be ' +
    'enabled by the environment, or by a project that installs this one.',
  example: {
    bad: `select order_id from {{ ref('ordrs') }}`,
    good: `select order_id from {{ ref('orders') }}`,
  },
};
