import type { RuleText } from '../rule';

/** It compares two analyses, so the workspace raises it and there is no `check`. */
export const contractChanged: RuleText = {
  name: 'contract_changed',
  severity: 'warning',
  summary: "A saved model's grain differs from the snapshot's.",
  why:
    'Models that read it were written for the old grain: a sum over it may now count a value ' +
    'twice, and a join to it may repeat rows. The finding names them. It appears in the editor ' +
    'only, and goes when the edit is undone or committed.',
  quiet: 'The rewrite keeps the meaning, or a key is only hidden by SQL that cannot be read.',
};
