import { quoted } from '../../../facts/evidence';
import { feedChangedMeaning } from '../../../rules/judged/theme';
import { placeOfColumn } from '../../lineage/lineage';
import type { Family } from '../family';
import { gistOfColumn } from '../reading';

/** Identical requests drift, so a bare majority would come and go. */
const LEAST_PROBABILITY = 0.7;

export const feedMeaning: Family = {
  name: 'feed_meaning',
  version: 1,
  summary: "Whether a column's sampled values are what its name says. It needs `send_rows`.",
  type: 'choice',
  options: {
    matches_name: 'The values are the kind of thing that the name of the column says.',
    holds_something_else:
      'Nearly all of the values are another kind of thing than the name of the column says.',
    mixed: 'Some values are what the name says, and several others are another kind of thing.',
    cannot_tell: 'The name says too little, or the values are codes that could stand for anything.',
  },
  rules: [feedChangedMeaning.name],
  sendsRows: true,
  *ask(node, { analysis, kept }) {
    for (const { name: column, values } of kept.samplesOf(node.id)) {
      const name = { node: node.id, relation: node.label, column };
      const description = gistOfColumn(analysis, name);
      const question = {
        about: [column],
        instructions: 'Are `values`, a sample of `column` of `table`, what its name says?',
        title: `Does ${quoted(column)} of ${quoted(node.label)} hold what its name says?`,
        column,
        at: placeOfColumn(analysis, name) ?? { file: node.file, start: 0, end: 0 },
      };
      yield {
        state: { table: node.label, column, ...(description && { description }), values },
        questions: [question],
      };
    }
  },
  *raise(_, judgments) {
    for (const judgment of judgments) {
      const { holds_something_else: other = 0, mixed = 0 } = judgment.record.probabilities;
      const probability = Math.min(1, Number((other + mixed).toFixed(6)));
      if (probability < LEAST_PROBABILITY) continue;
      const { node, column = '', about, at } = judgment.question;
      const extent = mixed > other ? 'Some' : 'The';
      // A message goes to reports and pull requests, so it quotes no value.
      const message =
        `${extent} sampled values of ${quoted(column)} in ${quoted(node.label)} are something ` +
        'other than its name says, so what is built on it may mean something else too.';
      const rule = feedChangedMeaning.name;
      yield { rule, at, message, about, related: [], judgment, probability };
    }
  },
};
