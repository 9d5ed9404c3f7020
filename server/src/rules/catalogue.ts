import { contractChanged } from './contracts/contract-changed';
import { migrationBreaksReader } from './contracts/migration-breaks-reader';
import { missingColumn } from './contracts/missing-column';
import { publishedWithoutContract } from './contracts/published-without-contract';
import { selectStarPastStaging } from './contracts/select-star-past-staging';
import { semanticBreak } from './contracts/semantic-break';
import { unenforcedConstraint } from './contracts/unenforced-constraint';
import { unknownRef } from './contracts/unknown-ref';
import { unversionedBreakingChange } from './contracts/unversioned-breaking-change';
import { DOMAIN_RULES } from './domains/theme';
import { EXPRESSION_RULES } from './expressions/theme';
import { FANOUT_RULES } from './fanout/theme';
import { keyStoppedHolding } from './grain/key-stopped-holding';
import { GRAIN_RULES } from './grain/theme';
import { JOIN_RULES } from './joins/theme';
import { JUDGED_RULES } from './judged/theme';
import { REPRODUCIBILITY_RULES } from './reproducibility/theme';
import { NULL_RULES } from './nulls/theme';
import { PRACTICE_THEMES } from './practices/theme';
import type { Rule, RuleText } from './rule';
import { SUPPRESSION_RULES } from './suppression/theme';

/** The rules that read a model's plan, by theme. */
const THEMES: Readonly<Record<string, readonly Rule[]>> = {
  'Fan-out': FANOUT_RULES,
  Joins: JOIN_RULES,
  NULL: NULL_RULES,
  'Sets and expressions': EXPRESSION_RULES,
  Reproducibility: REPRODUCIBILITY_RULES,
  'Grain, incremental models and tests': GRAIN_RULES,
  'Domain types': DOMAIN_RULES,
  Contracts: [missingColumn, unenforcedConstraint, selectStarPastStaging],
};

export const RULES: readonly Rule[] = Object.values(THEMES).flat();

/** With those that the workspace raises. */
export const DOCUMENTED_THEMES: Readonly<Record<string, readonly RuleText[]>> = {
  ...THEMES,
  Contracts: [
    contractChanged,
    unknownRef,
    missingColumn,
    unversionedBreakingChange,
    publishedWithoutContract,
    unenforcedConstraint,
    selectStarPastStaging,
    migrationBreaksReader,
    semanticBreak,
  ],
  Counted: [keyStoppedHolding],
  Judged: JUDGED_RULES,
  ...PRACTICE_THEMES,
  Suppressions: SUPPRESSION_RULES,
};

/** Every rule that a finding or a setting can name. */
export const RULE_TEXTS: readonly RuleText[] = Object.values(DOCUMENTED_THEMES).flat();

const FOR_PUBLISHED = new Set(RULES.filter((rule) => rule.onlyIfPublished).map(({ name }) => name));

export function needsPublication(rule: string): boolean {
  return FOR_PUBLISHED.has(rule);
}
