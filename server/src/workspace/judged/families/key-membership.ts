import { quoted } from '../../../facts/evidence';
import { identifierTest } from '../../../facts/identifiers';
import { keysOfSummary } from '../../../facts/keys';
import { isNamedAsPeriod, isNamedAsSource, isNamedAsTime, isOwnId } from '../../../facts/names';
import type { Node } from '../../../project/node';
import { grainUnresolved } from '../../../rules/judged/theme';
import type { Analysis } from '../../analysis';
import type { Family, FamilyContext, Judgment } from '../family';
import { groupingsOf, joinsOf, outputColumns, parentKeysOf, type OutputColumn } from '../outline';
import { nameOf } from '../plain-sql';
import { readingOf, type Reading } from '../reading';

/** Between these, a column is neither in the grain nor out of it. */
const KEPT = 0.7;
const DROPPED = 0.35;
/** A grain is rarely wider than five columns, and the likeliest come first. */
const MAX_CANDIDATES = 10;

export const keyMembership: Family = {
  name: 'key_membership',
  version: 1,
  summary: 'Which columns identify a row, where the SQL proves no key.',
  type: 'noul',
  options: {
    true: 'It is needed: it is the id of the thing that one row stands for, or two rows can agree on the rest of that set and differ only in it, as with a line number, a version or the period of a periodic table.',
    false:
      'It is not needed: it describes the row, says when something happened to it, or points at another thing that follows from the row, such as its owner or its kind.',
  },
  rules: [grainUnresolved.name],
  *ask(node, { analysis }) {
    const reading = readingOf(node, analysis);
    if (!reading || reading.model.gap || keysOfSummary(reading.model.own).length > 0) return;
    const parentKeys = parentKeysOf(reading, analysis);
    const candidates = candidatesOf(reading, parentKeys);
    const [joins, grouping] = [joinsOf(reading), groupingsOf(reading)];
    const tested = keysOfSummary(reading.model.summary).map((key) => key.columns.map(nameOf));
    yield {
      state: {
        ...reading.heading,
        candidates: Object.fromEntries(candidates.map((it) => [it.name, it.expression])),
        ...(joins.length > 0 && { joins }),
        ...(grouping.length > 0 && { grouping }),
        ...(Object.keys(parentKeys).length > 0 && { parent_keys: parentKeys }),
      },
      questions: candidates.map(({ name, at }) => ({
        about: [name],
        instructions: `Take the smallest set of \`candidates\` that tells the rows of \`table\` apart. Is the column ${JSON.stringify(name)} needed in that set?`,
        title: `Is ${quoted(name)} part of what identifies a row of ${quoted(node.label)}?`,
        column: name,
        at,
        label: labelOf(name, tested, candidates),
      })),
    };
  },
  *raise(node, judgments, { analysis }) {
    if (hasExactKey(node, analysis)) return;
    for (const judgment of judgments) {
      const probability = membership(judgment);
      if (probability >= KEPT || probability <= DROPPED) continue;
      const { at, about, column = '' } = judgment.question;
      const message = `Nothing proves the grain of ${quoted(node.label)}, and ${quoted(column)} may or may not be part of it. A uniqueness test would settle it.`;
      yield { rule: grainUnresolved.name, at, about, message, related: [], judgment, probability };
    }
  },
};

export interface JudgedGrain {
  readonly columns: readonly string[];
  /** That of its least certain column, kept or dropped. */
  readonly probability: number;
  /** The answer that it is no stronger than. */
  readonly weakest: Judgment;
}

/** Undefined if an exact key is known, or unless every candidate is either kept or dropped. */
export function judgedGrainOf(node: Node, context: FamilyContext): JudgedGrain | undefined {
  const judgments = context.judgments(node, keyMembership.name);
  const [weakest] = judgments.toSorted((a, b) => a.probability - b.probability);
  if (!weakest || hasExactKey(node, context.analysis)) return undefined;
  const [ask] = keyMembership.ask(node, context);
  const kept = judgments.filter((each) => membership(each) >= KEPT);
  const dropped = judgments.filter((each) => membership(each) <= DROPPED);
  if (kept.length === 0 || kept.length + dropped.length !== ask?.questions.length) return undefined;
  const columns = kept.flatMap(({ question }) => question.column ?? []);
  return { columns, probability: weakest.probability, weakest };
}

function membership({ record: { probabilities } }: Judgment): number {
  return probabilities.true ?? 1 - (probabilities.false ?? 1);
}

function hasExactKey(node: Node, analysis: Analysis): boolean {
  const summary = analysis.summary(node.id);
  return summary !== undefined && keysOfSummary(summary).length > 0;
}

/** The model's own tests play no part, so that an answer can be checked against them. */
function candidatesOf(reading: Reading, parentKeys: Record<string, string[]>): OutputColumn[] {
  const identifies = identifierTest(reading.branch.relations, reading.branch.facts);
  const promise = ({ name, facts }: OutputColumn): number => {
    const { provenance, sources } = facts.lineage;
    if (provenance === 'constant' && !facts.traits.tagsArm) return 0;
    if (isOwnId(name, reading.heading.table)) return 5;
    if (provenance === 'aggregated') return 0;
    const inParentKey = sources.some(({ relation, column }) =>
      parentKeys[relation.toLowerCase()]?.includes(column.toLowerCase()),
    );
    if (inParentKey || facts.traits.rank || facts.traits.tagsArm) return 4;
    if (isNamedAsSource(name) || NAMES_A_POSITION.test(name)) return 4;
    if (identifies(name, facts)) return 3;
    if (isNamedAsPeriod(name) || /(?:^|_)(?:code|hash)$/i.test(name)) return 2;
    return isNamedAsTime(name) ? 1 : 0;
  };
  return outputColumns(reading)
    .map((column) => ({ column, promise: promise(column) }))
    .filter((each) => each.promise > 0)
    .sort((a, b) => b.promise - a.promise || (a.column.name < b.column.name ? -1 : 1))
    .slice(0, MAX_CANDIDATES)
    .map(({ column }) => column);
}

const NAMES_A_POSITION = /(?:^|_)(?:no|num|seq|sequence|version|index|position)$/i;

/** Of two tested keys either could be the answer, and a key outside the candidates is none. */
function labelOf(name: string, keys: readonly string[][], candidates: readonly OutputColumn[]) {
  const offered = keys.filter((key) => key.every((it) => candidates.some((c) => c.name === it)));
  if (offered.length === 0) return undefined;
  if (offered.every((key) => key.includes(name))) return 'true';
  return offered.some((key) => key.includes(name)) ? undefined : 'false';
}
