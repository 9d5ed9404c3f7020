import type { RuleText } from '../rule';

/** It rests on stored counts and not on a plan, so the workspace raises it. */
export const keyStoppedHolding: RuleText = {
  name: 'key_stopped_holding',
  severity: 'warning',
  summary: 'A count in the warehouse contradicts a key that is declared, or that held before.',
  why:
    'Every join on that key now repeats rows, and every sum after it is too large. Mend the data ' +
    'or the model, build it, and run `grainline probe` again. It is an error where a test, a ' +
    'constraint or a setting declares the key, unless that test only warns. NULLs are reported ' +
    'in a key that was counted before with none.',
  quiet:
    'Nothing was counted; the count failed or the table was empty; the test has a `where`; the ' +
    'key held only on another target; or the SQL of the model, or of one that it is built from, ' +
    'has changed since the count.',
};
