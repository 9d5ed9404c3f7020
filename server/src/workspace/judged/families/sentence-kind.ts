import { quoted } from '../../../facts/evidence';
import { hasSql } from '../../model';
import { aboutOf, SENTENCE_KIND } from '../claims/claims';
import { saveClaims } from '../claims/save';
import { statementsOf, type Statement } from '../claims/statements';
import type { Family } from '../family';

export const sentenceKind: Family = {
  name: SENTENCE_KIND,
  version: 1,
  summary: 'Which sentences of descriptions and comments are claims that can be checked.',
  type: 'choice',
  options: {
    claim_about_output:
      'It says what the result holds now: what one row stands for, or that a column is unique, is never empty, has certain values or is in a certain unit.',
    claim_about_rule:
      'It says what the code does now: which rows are kept or left out, how tables are matched, or how a value is calculated or chosen.',
    rationale: 'It gives a reason or a purpose: why something is done, or who uses the result.',
    history: 'It tells what used to be so, or what was changed, when or by whom.',
    instruction: 'It tells a reader what to do or to avoid, or it plans future work.',
    not_a_statement:
      'None of these: a title, a link, a question, a scrap of code, or a label that only says a name in other words.',
  },
  rules: [],
  *ask(node, { analysis }) {
    if (!node.own || !hasSql(node)) return;
    for (const statement of statementsOf(analysis, node.id)) {
      const question = {
        about: aboutOf(statement),
        instructions:
          '`sentence` was written about a table that SQL builds, in the place that `found_in` gives. What kind of sentence is it?',
        title: `What kind of sentence is “${statement.text}”, said of ${quoted(node.label)}?`,
        column: statement.column,
        at: statement.place,
      };
      // With no name in the state, a sentence that many models share is asked about once.
      const state = { sentence: statement.text, found_in: whereWritten(statement) };
      yield { state, questions: [question] };
    }
  },
  afterRun: saveClaims,
};

function whereWritten({ writtenIn, column }: Statement): string {
  if (writtenIn === 'comment') return 'a comment in the SQL';
  return column === undefined ? "the table's description" : "a column's description";
}
