import { CATALOG_CHECKS } from './catalog/checks';
import type { Check } from './check';
import { INFO_SCHEMA_CHECKS } from './info-schema/checks';
import { MANIFEST_CHECKS } from './manifest/checks';
import { RUN_RESULTS_CHECKS } from './run-results/checks';

export const CHECKS: readonly Check[] = [
  ...MANIFEST_CHECKS,
  ...CATALOG_CHECKS,
  ...RUN_RESULTS_CHECKS,
  ...INFO_SCHEMA_CHECKS,
];

export function checkCalled(nameOrCode: string): Check | undefined {
  const called = RENAMED.get(nameOrCode) ?? nameOrCode;
  return CHECKS.find(({ name, code }) => name === called || code === called);
}

/** Earlier names that dbt-bouncer still takes. */
const RENAMED = new Map([['check_model_description_contains_regex_pattern', 'MO020']]);
