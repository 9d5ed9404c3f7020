import type { RuleText } from '../rule';

export const migrationBreaksReader: RuleText = {
  name: 'migration_breaks_reader',
  severity: 'error',
  summary: 'An application migration drops, renames or narrows a column that is still read.',
  why: 'The next load fails, or fills the column with NULL.',
  quiet: 'Nothing names the column any more.',
};
