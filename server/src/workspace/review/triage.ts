import { explanationIn, type Card, type Ruling } from '../../../../shared/src/review';
import type { Node } from '../../project/node';
import type { NewVerdict, VerdictRecord } from '../../store/verdicts';
import type { Analysis } from '../analysis';
import { explanationsIn, questionOnRow, rowExplanation } from '../judged/families/row-explanation';
import type { Judgment, Question } from '../judged/family';
import { judgedIn } from '../judged/judged';
import type { FailingRow, Failures } from '../judged/kept-rows';
import { subjectOf } from '../judged/pose';

/** A row that failed a test. It is in the queue whether or not it was judged. */
export interface Triaged {
  readonly id: string;
  readonly node: Node;
  readonly failures: Failures;
  readonly row: FailingRow;
  readonly question: Question;
  readonly judgment: Judgment | undefined;
}

/** The ruling does not suit the item. */
export class UnfitRuling extends Error {}

export function triagedIn(analysis: Analysis, nodes: readonly Node[]): Triaged[] {
  const { kept, judgments } = judgedIn(analysis).context;
  return nodes.flatMap((node) => {
    const tests = kept.failuresOf(node.id).sort((a, b) => (a.id < b.id ? -1 : 1));
    if (tests.length === 0) return [];
    const judged = new Map(
      judgments(node, rowExplanation.name).map((each) => [each.question.subject, each]),
    );
    return tests.flatMap((failures) =>
      failures.rows.map((row) => {
        const question = questionOnRow(node, failures, row, analysis);
        const id = subjectOf(rowExplanation, node, question);
        return { id, node, failures, row, question, judgment: judged.get(id) };
      }),
    );
  });
}

export function rowPart({ failures, row }: Triaged, { project }: Analysis): Card['row'] {
  const { test, total, at, columns } = failures;
  const isTested = (name: string) => name.toLowerCase() === test.column?.toLowerCase();
  return {
    test: test.name,
    total,
    copies: row.copies,
    readAt: at,
    cells: columns
      .map((name, index) => ({ name, value: row.cells[index] ?? null, tested: isTested(name) }))
      .sort((a, b) => Number(b.tested) - Number(a.tested)),
    explanations: Object.entries(explanationsIn(project.settings())).map(([name, criterion]) => ({
      name,
      criterion,
    })),
  };
}

/** A picked explanation is stored as agreement with that answer. */
export function storedAs(
  ruling: Ruling,
  isRow: boolean,
  { project }: Analysis,
): Pick<NewVerdict, 'verdict' | 'answer'> {
  if (ruling === 'unclear' || (!isRow && (ruling === 'agree' || ruling === 'disagree')))
    return { verdict: ruling };
  if (!isRow) throw new UnfitRuling('Only a failing row takes an explanation.');
  const [answer, known] = [explanationIn(ruling), Object.keys(explanationsIn(project.settings()))];
  if (answer !== undefined && known.includes(answer)) return { verdict: 'agree', answer };
  throw new UnfitRuling(`A failing row takes one of the explanations ${known.join(', ')}.`);
}

export function rulingOf({ verdict, family, answer }: VerdictRecord): Ruling {
  return family === rowExplanation.name && answer !== undefined ? `explained:${answer}` : verdict;
}

/** For agreement: a picked explanation agrees with the judging model if that picked it too. */
export function againstJudge(verdict: VerdictRecord, analysis: Analysis): VerdictRecord {
  if (verdict.family !== rowExplanation.name || verdict.answer === undefined) return verdict;
  const answers = judgedIn(analysis)
    .answersOn(verdict.subject)
    .filter(({ answeredBy }) => answeredBy === verdict.answeredBy);
  const seen = answers.find(({ at }) => at <= verdict.at) ?? answers[0];
  if (!seen) return { ...verdict, answeredBy: undefined };
  const agrees =
    seen.probabilities[verdict.answer] === Math.max(...Object.values(seen.probabilities));
  return { ...verdict, verdict: agrees ? 'agree' : 'disagree' };
}
