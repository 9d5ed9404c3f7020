import { familyOf, typeText, type TypeFamily } from '../../../facts/data-types';
import { listed, quoted } from '../../../facts/evidence';
import type { SummaryColumn } from '../../../facts/facts';
import { keysOfSummary, proveKey } from '../../../facts/keys';
import { columnFinder, isNamedAsId } from '../../../facts/names';
import type { Node } from '../../../project/node';
import { identifierOutsideGrain, measureInsideGrain } from '../../../rules/judged/theme';
import type { Analysis } from '../../analysis';
import { batchesOf } from '../batches';
import type { Family, FamilyContext, Judgment } from '../family';
import { outputColumns, type OutputColumn } from '../outline';
import { nameOf } from '../plain-sql';
import { readingOf, type Reading } from '../reading';
import { judgedGrainOf } from './key-membership';

/** A role is firm enough for a finding, or for a change of contract, from here on. */
export const CONFIDENT_ROLE = 0.8;
/** Past this width, most of a grouping's columns only describe the others. */
const MAX_GRAIN_WIDTH = 6;

export const columnRole: Family = {
  name: 'column_role',
  version: 1,
  summary: 'What part a column plays: an identifier, a measure, a time and so on.',
  type: 'choice',
  options: {
    identifier: 'The id of the very thing that one row of this table stands for.',
    foreign_key: 'The id of another thing, which many rows of this table may point at.',
    measure: 'A quantity that makes sense summed or averaged: an amount, a count, a duration.',
    dimension: 'One of a limited set of kinds, places or periods that rows are grouped by.',
    event_time: 'When something happened, starts or ends in the world that the table describes.',
    audit_time: 'When the record was loaded, synced or processed by a system.',
    status: 'The stage that the thing is in, or a yes-or-no flag on it.',
    free_text: 'Prose that someone typed: a note, a comment, a message.',
    attribute: 'A detail of one thing that is neither summed nor grouped by: a name, an address.',
    geometry: 'A point, a shape or a coordinate.',
    other: 'None of these, or the name and the expression do not show it.',
  },
  rules: [identifierOutsideGrain.name, measureInsideGrain.name],
  *ask(node, { analysis }) {
    const reading = readingOf(node, analysis);
    if (!reading) return;
    const [key] = keysOfSummary(reading.model.own);
    const describe = ({ facts, expression }: OutputColumn) => ({
      expression,
      provenance: facts.lineage.provenance,
      ...(facts.type && { type: typeText(facts.type) }),
      ...(key && { in_key: key.columns.includes(facts) }),
    });
    for (const batch of batchesOf(outputColumns(reading).filter(isOpenQuestion))) {
      yield {
        state: {
          ...reading.heading,
          columns: Object.fromEntries(batch.map((column) => [column.name, describe(column)])),
        },
        questions: batch.map(({ name, at }) => ({
          about: [name],
          instructions: `What part does the column ${JSON.stringify(name)} of \`columns\` play in \`table\`?`,
          title: `What part does ${quoted(name)} play in ${quoted(node.label)}?`,
          column: name,
          at,
          label: labelOf(name, reading),
        })),
      };
    }
  },
  *raise(node, judgments, context) {
    const firm = judgments.filter(
      (each) =>
        each.probability >= CONFIDENT_ROLE &&
        ['identifier', 'measure'].includes(each.answer) &&
        !isRoleVetoed(each, context.analysis),
    );
    const grain = firm.length > 0 ? grainOf(node, context) : undefined;
    if (!grain) return;
    for (const judgment of firm) {
      const { at, about, column = '' } = judgment.question;
      const probability = Math.min(judgment.probability, grain.probability);
      const found = { at, about, related: [], judgment, probability };
      if (judgment.answer === 'identifier' && grain.lacks(column)) {
        const message = `${quoted(column)} reads as the id of a row of ${quoted(node.label)}, but ${grain.text}. If it repeats, counts and joins on it are wrong; if not, give it a \`unique\` test.`;
        yield { ...found, rule: identifierOutsideGrain.name, message };
      } else if (judgment.answer === 'measure' && grain.needs(column)) {
        const message = `${quoted(column)} reads as a measure, but ${grain.text}. Rows with equal values merge, and rows with different values stay apart.`;
        yield { ...found, rule: measureInsideGrain.name, message };
      }
    }
  },
};

/** Whether a type or a `relationships` test rules a judged role out. */
export function isRoleVetoed({ question, answer }: Judgment, analysis: Analysis): boolean {
  const columns = analysis.summary(question.node.id)?.columns ?? [];
  const column = columnFinder(columns)(question.column ?? '');
  const type = familyOf(column?.type) ?? (column?.set?.type === 'string' ? 'text' : 'other');
  if (answer === 'measure') return !!column?.references || NO_QUANTITIES.includes(type);
  return type === 'boolean' && !['status', 'dimension', 'attribute', 'other'].includes(answer);
}

const NO_QUANTITIES: readonly TypeFamily[] = ['text', 'boolean', 'date', 'timestamp'];
const SHAPES: readonly (string | undefined)[] = ['unprojected', 'projected', 'geography'];

/** A single value plays no part, and a shape is known for one. */
function isOpenQuestion({ facts: { lineage, traits } }: OutputColumn): boolean {
  return (lineage.provenance !== 'constant' || !!traits.tagsArm) && !SHAPES.includes(traits.form);
}

/** A unique column can be a name or a day too, so only an id-like one is labelled. */
function labelOf(name: string, { model: { summary } }: Reading): string | undefined {
  const column = columnFinder(summary.columns)(name);
  const proof = column && proveKey(summary, [column], { ignoringNulls: true });
  if (column?.references) return proof ? undefined : 'foreign_key';
  return proof?.origin === 'declared' && isNamedAsId(name) ? 'identifier' : undefined;
}

interface Grain {
  readonly text: string;
  readonly probability: number;
  readonly lacks: (column: string) => boolean;
  readonly needs: (column: string) => boolean;
}

/** The exact keys, or else the judged grain. */
function grainOf(node: Node, context: FamilyContext): Grain | undefined {
  const summary = context.analysis.summary(node.id);
  if (!summary) return undefined;
  const judged = judgedGrainOf(node, context);
  const keys = judged
    ? [judged.columns]
    : keysOfSummary(summary).map(({ columns }) => columns.map(nameOf));
  const [first] = keys;
  if (!first || keys.some((key) => key.length === 0)) return undefined;
  const find = columnFinder(summary.columns);
  const isAccountedFor = (column: SummaryColumn | undefined) =>
    !column || !!column.references || !!proveKey(summary, [column], { ignoringNulls: true });
  return {
    text: `the ${judged ? 'judged ' : ''}grain is ${listed(first)}`,
    probability: judged?.probability ?? 1,
    lacks: (name) => !keys.some((key) => key.includes(name)) && !isAccountedFor(find(name)),
    needs: (name) => first.length <= MAX_GRAIN_WIDTH && keys.every((key) => key.includes(name)),
  };
}
