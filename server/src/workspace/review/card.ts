import { counted } from '../../../../shared/src/counted';
import type { Reach } from '../../../../shared/src/report';
import type { Card } from '../../../../shared/src/review';
import type { Site } from '../../facts/evidence';
import type { Data } from '../../project/node';
import { RULE_TEXTS } from '../../rules/catalogue';
import type { VerdictRecord } from '../../store/verdicts';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import { familiesLedTo } from '../judged/families';
import type { Judgment } from '../judged/family';
import { judgedIn } from '../judged/judged';
import { itemOf, type Entry } from './entries';
import { excerptOf } from './excerpt';
import { rowPart, rulingOf } from './triage';

/** Enough to see the clause that a place is in. */
const LINES_AROUND = 4;

export function cardOf(entry: Entry, verdict: VerdictRecord | undefined, analysis: Analysis): Card {
  const { node, finding, judgment, triaged, reach } = entry;
  const question = judgment?.question ?? triaged?.question;
  const locate = (at: Place | Site) => ('kind' in at ? analysis.locate(at) : at);
  const place = finding?.place ?? (question && locate(question.at));
  const related = [
    ...(finding?.related ?? []),
    ...(question?.related ?? []).map(({ at, message }) => ({ place: locate(at), message })),
  ].flatMap((each) => (each.place ? { message: each.message, place: each.place } : []));
  const distinct = new Map(related.map((each) => [JSON.stringify(each), each]));
  return {
    item: itemOf(entry, verdict),
    title: finding?.message ?? question?.title ?? '',
    claim: claimOf(entry),
    effect: effectOf(entry),
    summary:
      RULE_TEXTS.find(({ name }) => name === finding?.rule)?.summary ??
      judgment?.question.family.summary,
    excerpt: excerptOf(place ?? { file: node.file, start: 0, end: 0 }, LINES_AROUND, analysis),
    related: [...distinct.values()].map(({ message, place: at }) => ({
      message,
      excerpt: excerptOf(at, 0, analysis),
    })),
    judgment: judgment && judgmentPart(judgment, analysis),
    row: triaged && rowPart(triaged, analysis),
    reach: {
      ...reach,
      column: question?.column,
      exposures: [...reach.exposures],
      text: reachSentence(question?.column ?? node.label, reach),
    },
    verdict: verdict && {
      verdict: rulingOf(verdict),
      by: verdict.by,
      at: verdict.at,
      note: verdict.note,
    },
  };
}

function claimOf({ finding, judgment, triaged }: Entry): string {
  if (triaged) return 'Pick what explains this row.';
  if (!judgment) return 'The finding is right.';
  const { answer, question } = judgment;
  const word =
    question.family.type === 'noul' ? (answer === 'true' ? 'yes' : 'no') : `\`${answer}\``;
  return `The answer is ${word}${finding ? ', and the finding is right' : ''}.`;
}

function effectOf({ finding, judgment, triaged }: Entry): string {
  if (triaged) return 'Your pick is stored with a hash of the row, and none of its values.';
  if (finding) return 'Disagreeing dismisses it for the team.';
  const [next] = judgment ? familiesLedTo(judgment.question.family) : [];
  if (next && judgment?.question.family.rules.length === 0)
    return `This answer raises no finding itself, but decides what \`${next.name}\` asks.`;
  return judgment?.question.family.rules.length === 0
    ? 'No finding rests on this family, so a verdict only measures agreement.'
    : 'This answer raises no finding. A verdict counts toward the gate of its family.';
}

function judgmentPart({ question, record }: Judgment, analysis: Analysis): Card['judgment'] {
  const { family, node, subject } = question;
  const ask = judgedIn(analysis)
    .asks(node, family)
    .find(({ questions }) => questions.some((each) => each.subject === subject));
  return {
    question: question.title,
    answeredBy: record.answeredBy,
    version: family.version,
    options: Object.entries(family.options).map(([name, criterion]) => ({
      name,
      criterion,
      probability: record.probabilities[name] ?? 0,
    })),
    state: Object.entries(ask?.state ?? {}).map(([name, data]) => ({ name, text: textOf(data) })),
    label: question.label,
  };
}

/** A list or a mapping has a line for each entry, and what is nested in one stays on its line. */
function textOf(data: Data, separator = '\n'): string {
  if (typeof data !== 'object' || data === null) return String(data);
  return Object.entries(data)
    .map(([key, value]) => (Array.isArray(data) ? '' : `${key}: `) + textOf(value as Data, '; '))
    .join(separator);
}

function reachSentence(name: string, { models, columns, exposures }: Reach): string {
  const parts = Object.entries({ model: models, column: columns, exposure: exposures.length })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => counted(count, noun));
  return parts.length === 0
    ? `Nothing in the project reads \`${name}\`.`
    : `\`${name}\` reaches ${new Intl.ListFormat('en-GB').format(parts)}.`;
}
