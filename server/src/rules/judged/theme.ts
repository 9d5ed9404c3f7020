import type { RuleText } from '../rule';

// Each rests on stored answers of a judging model, so the workspace raises them.

const UNJUDGED = '`grainline judge` has not been run since the model last changed';

export const grainUnresolved: RuleText = {
  name: 'grain_unresolved',
  severity: 'info',
  summary: "Nothing proves a model's grain, and a column is judged neither in it nor out of it.",
  why:
    'Whoever joins to the model has to guess what one row is, and a wrong guess repeats rows. ' +
    'Say which columns identify a row, with a uniqueness test or `keys` in `grainline.yml`. It ' +
    'rests on the family `key_membership`, and `p` is the probability that the column is in the grain.',
  quiet:
    'The SQL or a test gives the model a key; the column is kept (0.70 or more) or dropped ' +
    `(0.35 or less); or ${UNJUDGED}.`,
};

export const identifierOutsideGrain: RuleText = {
  name: 'identifier_outside_grain',
  severity: 'info',
  summary: "A column is judged to identify the model's rows, but is no part of its grain.",
  why:
    'A reader will count or join on it as if it were unique. If it is, add a `unique` test. If ' +
    'it is not, the model is finer than its name says, or a join repeats its rows. It rests on ' +
    'the family `column_role`, and `p` is the probability of the role, or of a judged grain if that is lower.',
  quiet:
    'The probability is under 0.80; no grain is known or judged; the column is part of any key; ' +
    `a \`relationships\` test says that it points at another table; or ${UNJUDGED}.`,
};

export const measureInsideGrain: RuleText = {
  name: 'measure_inside_grain',
  severity: 'info',
  summary: "A column is judged to be a measure, but is part of the model's grain.",
  why:
    'Rows are told apart by an amount, so two equal amounts merge into one row and two different ' +
    'ones split a row in two. Aggregate the column instead of grouping by it. It rests on the ' +
    'family `column_role`, and `p` is the probability of the role, or of a judged grain if that is lower.',
  quiet:
    'The probability is under 0.80; the model has a key without the column; its type is not a ' +
    `number; the grouping is so wide that most of it only describes the rest; or ${UNJUDGED}.`,
};

const descriptionContradictsCode: RuleText = {
  name: 'description_contradicts_code',
  severity: 'info',
  summary: 'A description is judged to assert what the SQL does not do.',
  why:
    'People choose a model by its description, and dbt never checks one. Mend the description, or ' +
    'the SQL if the description says what was meant. It rests on the family `description_drift`, ' +
    'and `p` is the probability of a contradiction.',
  quiet:
    'The probability is under 0.60; the description is only incomplete, has fewer than ten ' +
    `words, or is shared with other models; or ${UNJUDGED}.`,
};

const codeContradictsClaim: RuleText = {
  name: 'code_contradicts_claim',
  severity: 'info',
  summary: 'A sentence of a description or a SQL comment is judged to be contradicted by the code.',
  why:
    'A sentence that was true before an edit misleads the next reader. Mend the sentence or the ' +
    'code. It rests on the family `claim_alignment`, and `p` is the probability of a ' +
    'contradiction. One sentence gives a judging model little to go on, so keep this rule a hint.',
  quiet:
    'The sentence is no claim, but a reason, history or an instruction; it names no column; the ' +
    `code says nothing either way; or ${UNJUDGED}.`,
};

export const hopMultipliesRows: RuleText = {
  name: 'hop_multiplies_rows',
  severity: 'info',
  summary: "A join is judged to repeat a parent's rows, in a model that reads as if it kept them.",
  why:
    'Every count and sum over the model is then too high. Reduce the joined table to one row for ' +
    'each match, or test that it has one. It rests on the family `edge_grain`, and `p` is the ' +
    'probability that rows are silently multiplied.',
  quiet:
    'Keys settle how many rows the join matches, so that the exact rules speak; the joined table ' +
    'is aggregated first; the parent is only an arm of a UNION; a key shows that no row is ' +
    `repeated; the model has a uniqueness test; or ${UNJUDGED}.`,
};

export const feedChangedMeaning: RuleText = {
  name: 'feed_changed_meaning',
  severity: 'info',
  summary: "A column's sampled values are judged to be something other than its name says.",
  why:
    'When a supplier shifts or reuses a column, its type often stays and every test passes. Look ' +
    'at the sample in `grainline review`, then mend the load or rename the column. It rests on ' +
    'the family `feed_meaning`, and `p` is the probability that all or some values are something ' +
    'else. For a source or a seed, it counts as a finding of the first model that reads it.',
  quiet:
    'The probability is under 0.70; no model reads the table; `judge.send_rows` is off; or ' +
    '`grainline feeds` has not sampled the column on this machine.',
};

export const JUDGED_RULES: readonly RuleText[] = [
  grainUnresolved,
  identifierOutsideGrain,
  measureInsideGrain,
  descriptionContradictsCode,
  codeContradictsClaim,
  hopMultipliesRows,
  feedChangedMeaning,
];
