import { originalOf } from '../../../facts/definitions';
import { quoted } from '../../../facts/evidence';
import type { Fault, Node } from '../../../project/node';
import { faultAt } from '../../../project/yaml-positions';
import { aboutOf, claimsOf, SENTENCE_KIND } from '../claims/claims';
import { claimsFile } from '../claims/claims-file';
import { ABOUT_GAPS, Evidence } from '../claims/evidence';
import { columnsNamed } from '../claims/mentions';
import { ClaimsError, claimsFaults } from '../claims/save';
import type { Family, FamilyContext } from '../family';
import { readingOf } from '../reading';

export const claimAlignment: Family = {
  name: 'claim_alignment',
  version: 1,
  summary: 'Whether the SQL of the columns that a claim names bears the claim out.',
  type: 'choice',
  options: {
    supports: 'The code shown does what the claim says.',
    contradicts:
      'The code shown and the claim cannot both be right: it uses another formula, value or threshold, keeps rows said to be left out, drops rows said to be kept, has another grain, or makes NULL where none is promised.',
    says_nothing:
      'The code shown does not settle it: the claim is about the data, the business or another table, or the value is only copied from elsewhere.',
  },
  rules: ['code_contradicts_claim'],
  after: [SENTENCE_KIND],
  *ask(node, context) {
    const claims = claimsOf(node, context);
    const reading = claims.length > 0 ? readingOf(node, context.analysis) : undefined;
    if (!reading) return;
    const evidence = new Evidence(reading);
    for (const claim of claims) {
      const { text, column, at, related } = claim;
      const columns = columnsNamed(text, column, evidence);
      if (columns.length === 0) continue;
      const state = {
        claim: text,
        ...(column !== undefined && { said_of_column: column.toLowerCase() }),
        code: evidence.ofColumns(columns),
      };
      const question = {
        about: aboutOf(claim),
        instructions: `\`claim\` was written about a table that SQL builds. \`code\` gives the columns that it names, and the steps that decide which rows there are. ${ABOUT_GAPS} How does the code bear on the claim?`,
        title: `Does the SQL of ${quoted(node.label)} bear out “${text}”?`,
        column: column ?? (columns.length === 1 ? columns[0]?.name : undefined),
        at,
        related: [
          ...columns.map((each) => ({
            at: reading.placeOf(originalOf(each, reading.branch.plan)),
            message: `${quoted(each.name)} is ${quoted(reading.sql.definition(each))}.`,
          })),
          ...related,
        ],
      };
      yield { state, questions: [question] };
    }
  },
  *raise(node, judgments) {
    for (const judgment of judgments) {
      if (judgment.answer !== 'contradicts') continue;
      const { at, about, related = [] } = judgment.question;
      yield {
        rule: 'code_contradicts_claim',
        at,
        about,
        message: `The SQL of ${quoted(node.label)} seems to contradict “${about.at(-1) ?? ''}”`,
        related,
        judgment,
        probability: judgment.probability,
      };
    }
  },
  afterRun(context, nodes) {
    const { analysis } = context;
    const faults = [...claimsFaults(analysis), ...nodes.flatMap((it) => baseless(it, context))];
    if (faults.length === 0) return;
    const isBroken = claimsFile(analysis, undefined).faults.length > 0;
    const outcome = isBroken ? 'No claim was checked.' : 'The other claims were checked.';
    throw new ClaimsError(analysis, faults, outcome);
  },
};

/** Someone who adds a claim expects it to be checked, and must hear if it cannot be. */
function baseless(node: Node, context: FamilyContext): Fault[] {
  const added = claimsOf(node, context).flatMap(({ at, text, column }) =>
    'kind' in at && at.kind === 'yaml' ? [{ path: at.at, text, column }] : [],
  );
  const reading = added.length > 0 ? readingOf(node, context.analysis) : undefined;
  if (!reading) return [];
  const evidence = new Evidence(reading);
  const message = `This claim names no column of ${node.label}. Give it one as "column".`;
  return added
    .filter(({ text, column }) => columnsNamed(text, column, evidence).length === 0)
    .map(({ path }) => faultAt(context.analysis.project.locate(path), path.file, message));
}
