import type { RuleText } from '../rule';

// They read other rules' findings, so the workspace raises them and they have no `check`.

export const unusedSuppression: RuleText = {
  name: 'unused_suppression',
  severity: 'info',
  summary: 'A `noqa` code or a waiver silences nothing, or a code names no rule.',
  why:
    'A suppression that outlives its finding will hide the next real one at that place, and a ' +
    'misspelt code never silenced anything. The quick fix removes it.',
  quiet:
    'The model or one of its parents was not read in full, or the rule did not run on it. Bare ' +
    "`noqa` comments, codes that end in `*` and other tools' codes (`DBLECT_` too) are left alone.",
};

export const expiredWaiver: RuleText = {
  name: 'expired_waiver',
  severity: 'info',
  summary: "A waiver's `until` date has passed.",
  why:
    'It no longer silences anything, so its findings count again. Mend them and remove the ' +
    'waiver, which the quick fix does, or give it a later date.',
  quiet: 'The waiver has no date, or its last day (in UTC) is today or later.',
};

export const SUPPRESSION_RULES: readonly RuleText[] = [unusedSuppression, expiredWaiver];
