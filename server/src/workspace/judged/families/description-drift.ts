import { originalOf } from '../../../facts/definitions';
import { quoted } from '../../../facts/evidence';
import type { Column } from '../../../plan/expression';
import type { Node } from '../../../project/node';
import type { Analysis } from '../../analysis';
import { placeOfDescription, sentencesOfDescription, type Described } from '../claims/descriptions';
import { ABOUT_GAPS, Evidence } from '../claims/evidence';
import { perAnalysis } from '../../per-analysis';
import { hasWords, oneLine } from '../claims/sentences';
import type { Ask, Family } from '../family';
import { readingOf } from '../reading';

/** A shorter description is a label, and asserts too little to be wrong. */
const MIN_WORDS = 10;
/** A page of text is background by its end, and each claim in it is checked by itself anyway. */
const MAX_LENGTH = 2000;
const MIN_PROBABILITY = 0.6;

export const descriptionDrift: Family = {
  name: 'description_drift',
  version: 1,
  summary: "Whether a model's or a column's description asserts what its SQL does not do.",
  type: 'noul',
  options: {
    true: 'The description asserts something that the code shown does differently: another grain, source, filter, formula or set of values.',
    false:
      'Everything that the description asserts agrees with the code, or cannot be seen in it. A description that leaves things out, or is vague, contradicts nothing.',
  },
  rules: ['description_contradicts_code'],
  *ask(node, { analysis }) {
    if (!node.own) return;
    const properties = analysis.project.properties(node.id);
    const isTelling = ({ description = '' }: Described) =>
      hasWords(description, MIN_WORDS) && !sharedDescriptions(analysis, undefined).has(description);
    const columns = properties.columns.filter(isTelling);
    const ofTable = isTelling(properties);
    const reading = ofTable || columns.length > 0 ? readingOf(node, analysis) : undefined;
    if (!reading) return;
    const evidence = new Evidence(reading);
    if (ofTable) yield* askAbout(properties, undefined, { node, analysis, evidence });
    for (const described of columns) {
      const column = evidence.output(described.name);
      if (column) yield* askAbout(described, column, { node, analysis, evidence });
    }
  },
  *raise(node, judgments) {
    for (const judgment of judgments) {
      const probability = judgment.record.probabilities.true ?? 0;
      if (probability < MIN_PROBABILITY) continue;
      const { at, about, column, related = [] } = judgment.question;
      yield {
        rule: 'description_contradicts_code',
        at,
        about,
        message: `The description of ${subjectOf(node, column)} seems to assert something that the SQL does not do.`,
        related,
        judgment,
        probability,
      };
    }
  },
};

function* askAbout(
  described: Described,
  column: Column | undefined,
  { node, analysis, evidence }: { node: Node; analysis: Analysis; evidence: Evidence },
): Generator<Ask> {
  const at = placeOfDescription(analysis, described);
  const sentences = sentencesOfDescription(analysis, described);
  const description = sentences.map(({ text }) => text).join('\n');
  if (!at || !hasWords(description, MIN_WORDS)) return;
  const { placeOf, branch } = evidence.reading;
  const block = sentences.find(({ place }) => place.file !== at.file);
  const name = column?.name.toLowerCase();
  const question = {
    about: name === undefined ? [] : [name],
    instructions: `\`description\` documents ${column ? 'the column in `code`' : 'a table'}, and \`code\` outlines the SQL that builds it. ${ABOUT_GAPS} Does the description contradict the code?`,
    title: `Does the description of ${subjectOf(node, name)} contradict its SQL?`,
    column: name,
    at,
    related: [
      {
        at: placeOf(column ? originalOf(column, branch.plan) : branch.plan.root),
        message: 'The SQL that it describes.',
      },
      ...(block ? [{ at: block.place, message: 'Its text is in this docs block.' }] : []),
    ],
  };
  const state = {
    description: description.slice(0, MAX_LENGTH).replace(/[\uD800-\uDBFF]$/, ''),
    code: column ? evidence.ofColumns([column]) : evidence.ofTable(),
  };
  yield { state, questions: [question] };
}

function subjectOf({ label }: Node, column: string | undefined): string {
  return quoted(column === undefined ? label : `${label}.${column}`);
}

/** Text that several models use was not written about the SQL of any one. Versions are one model. */
const sharedDescriptions = perAnalysis((analysis) => {
  const users = new Map<string, Set<string>>();
  for (const { id, name } of analysis.checked()) {
    const properties = analysis.project.properties(id);
    for (const { description } of [properties, ...properties.columns]) {
      const text = oneLine(description ?? '');
      users.set(text, (users.get(text) ?? new Set<string>()).add(name));
    }
  }
  return { has: (description: string) => (users.get(oneLine(description))?.size ?? 0) > 1 };
});
