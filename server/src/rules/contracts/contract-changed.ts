import type { RuleText } from '../rule';

/** It compares two analyses, so the workspace raises it and there is no `check`. */
export const contractChanged: RuleText = {
  name: 'contract_changed',
  severity: 'warning',
  summary: "A saved edit changed a model's contract: its grain, its columns or its filters.",
  why:
    'Models that read it were written for the old meaning: a sum over it may now count a value ' +
    'twice, or take a default for a real value. The finding stands on the line that caused the ' +
    'change and names them. It is a warning if the change is major, and a hint otherwise. It ' +
    'appears in the editor only, and goes when the edit is undone, accepted or committed.',
  quiet: 'The rewrite keeps the meaning, or a fact is only hidden by SQL that cannot be read.',
};
