import type { ReportColumn, ReportPlace } from '../../../../../shared/src/report';
import type { Agreement } from '../../../../../shared/src/review';
import type { Node } from '../../../project/node';
import type { Analysis } from '../../analysis';
import { reportPlace } from '../../reported';
import { agreementOf } from '../../review/agreement';
import { sameConcept } from '../families/same-concept';
import type { Judgment, Posed } from '../family';
import { judgedIn } from '../judged';
import { haveOneName } from './column-pairs';

/** What the stored answers of `same_concept` come to. Each list has its surest pair first. */
export interface Concepts {
  /** How many distinct pairs are asked about, and how many of them have a fresh answer. */
  readonly pairs: number;
  readonly judged: number;
  /** One concept under different names. */
  readonly synonyms: readonly JudgedPair[];
  /** One name for different concepts. */
  readonly homonyms: readonly JudgedPair[];
  /** The project joins on them, and yet they were judged different. */
  readonly doubtedJoins: readonly JudgedPair[];
  /** On joined pairs: `same` agrees, `different` disagrees and `unsettled` is unclear. */
  readonly agreement: Agreement;
}

export interface JudgedPair extends Partial<ReportPlace> {
  readonly columns: readonly [ReportColumn, ReportColumn];
  readonly probability: number;
  readonly joined: boolean;
}

/** A pair is listed only if the answer is well ahead of the other two together. */
const MIN_PROBABILITY = 0.7;

export function conceptsOf(analysis: Analysis, nodes: readonly Node[]): Concepts {
  const judged = judgedIn(analysis);
  const asked = nodes.flatMap((node) => judged.asks(node, sameConcept));
  const fresh = nodes.flatMap((node) => judged.context.judgments(node, sameConcept.name));
  const trusted = new Set(
    nodes.flatMap((node) => judged.trusted.judgments(node, sameConcept.name).map(subjectOf)),
  );
  const overruled = new Set(
    fresh.filter((each) => !trusted.has(subjectOf(each))).map(({ question }) => pairKey(question)),
  );
  // Several models may have one pair. One that joins on it speaks for the rest.
  const byPair = new Map<string, Judgment>();
  for (const each of fresh)
    if (!byPair.get(pairKey(each.question))?.question.label)
      byPair.set(pairKey(each.question), each);
  const all = [...byPair.values()];

  const answering = (option: string) =>
    all
      .filter(({ answer, probability }) => answer === option && probability >= MIN_PROBABILITY)
      .filter(({ question }) => !overruled.has(pairKey(question)))
      .sort((a, b) => b.probability - a.probability)
      .map((each) => pairOf(analysis, each));
  const isOneName = ({ columns: [a, b] }: JudgedPair) => haveOneName(a.column, b.column);
  const different = answering('different');
  const joins = all.filter(({ question }) => question.label);
  return {
    pairs: new Set(asked.flatMap(({ questions }) => questions.map(pairKey))).size,
    judged: all.length,
    synonyms: answering('same').filter((pair) => !isOneName(pair)),
    homonyms: different.filter(isOneName),
    doubtedJoins: different.filter(({ joined }) => joined),
    agreement: agreementOf(
      joins.map(({ answer }) => ({
        verdict: answer === 'same' ? 'agree' : answer === 'different' ? 'disagree' : 'unclear',
      })),
    ),
  };
}

function pairOf(analysis: Analysis, { question, probability }: Judgment): JudgedPair {
  const [relation = '', column = '', otherRelation = '', otherColumn = ''] = question.about;
  const place = 'kind' in question.at ? analysis.locate(question.at) : question.at;
  return {
    columns: [
      { relation, column },
      { relation: otherRelation, column: otherColumn },
    ],
    probability,
    joined: question.label !== undefined,
    ...(place && reportPlace(analysis, place)),
  };
}

function pairKey({ about }: Posed): string {
  return about.join('\n').toLowerCase();
}

function subjectOf({ question }: Judgment): string {
  return question.subject;
}
