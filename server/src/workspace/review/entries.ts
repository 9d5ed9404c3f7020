import type { Reach } from '../../../../shared/src/report';
import type { QueueItem } from '../../../../shared/src/review';
import type { Named, Node } from '../../project/node';
import { isConvention } from '../../../../shared/src/convention-names';
import type { NewVerdict, VerdictRecord } from '../../store/verdicts';
import type { Analysis } from '../analysis';
import type { Finding } from '../findings/findings';
import { isRestedOn } from '../judged/families';
import { rowExplanation } from '../judged/families/row-explanation';
import type { Judgment } from '../judged/family';
import { judgedIn } from '../judged/judged';
import { BlastRadius } from '../lineage/reach';
import type { Verdicts } from '../findings/verdicts';
import { rulingOf, triagedIn, type Triaged } from './triage';

/** One thing to rule on: an exact finding, a failing row, or a judgment with the finding that it raises. */
export interface Entry {
  readonly id: string;
  readonly evidence: string;
  readonly node: Named;
  readonly finding: Finding | undefined;
  readonly judgment?: Judgment | undefined;
  readonly triaged?: Triaged;
  readonly reach: Reach;
  /** What a verdict on it says that it is about. */
  readonly names: Omit<NewVerdict, 'subject' | 'evidence' | 'verdict' | 'by' | 'note'>;
}

/** Where exact findings stand among judgments: a rule must be right nine times in ten. */
const EXACT_CERTAINTY = 0.9;

const SEVERITY_ORDER = { error: 0, warning: 1, info: 2, none: 3 };

/** In the order of review, which docs/review.md describes. */
export function entriesOf(
  analysis: Analysis,
  found: readonly Finding[],
  nodes: readonly Node[],
): Entry[] {
  const reviewable = found.filter(({ suppressedBy: by }) => !by || by.kind === 'verdict');
  const judged = judgedIn(analysis);
  const judgments = nodes
    .flatMap((node) => judged.of(node))
    .filter(({ stale, question }) => !stale && question.family.name !== rowExplanation.name);
  const rows = triagedIn(analysis, nodes);
  const reachOf = reachIn(analysis, [
    ...[...reviewable, ...rows].map(({ node }) => node),
    ...judgments.map(({ question }) => question.node),
  ]);

  const exact = reviewable
    .filter((finding) => !finding.judged)
    .map((finding): Entry => {
      const { id, evidence, node, rule } = finding;
      const names = { rule, model: node.label };
      return { id, evidence, node, finding, reach: reachOf(node), names };
    });
  const byId = new Map(reviewable.map((finding) => [finding.id, finding]));
  const asked = judgments.map((judgment): Entry => {
    const { subject: id, stateHash: evidence, node, family, column } = judgment.question;
    const raised = byId.get(id);
    const finding = raised?.evidence === evidence ? raised : undefined;
    const names = {
      rule: finding?.rule,
      model: node.label,
      family: family.name,
      version: family.version,
      answeredBy: judgment.record.answeredBy,
      answer: judgment.answer,
    };
    return { id, evidence, node, finding, judgment, reach: reachOf(node, column), names };
  });
  const failing = rows.map((triaged): Entry => {
    const { id, node, row, question, judgment } = triaged;
    const { name: family, version } = rowExplanation;
    const names = { model: node.label, family, version, answeredBy: judgment?.record.answeredBy };
    const reach = reachOf(node, question.column);
    return { id, evidence: row.hash, node, finding: undefined, judgment, triaged, reach, names };
  });
  return [...exact, ...asked, ...failing].sort(inOrderOfReview);
}

/** A verdict on one answer says nothing of another, though the state is the same. */
export function verdictOn(entry: Entry, verdicts: Verdicts): VerdictRecord | undefined {
  // An explanation is the person's own, and stands whatever is judged later.
  const answer = entry.triaged ? undefined : entry.judgment?.answer;
  return verdicts.on({ id: entry.id, evidence: entry.evidence, answer });
}

export function itemOf(entry: Entry, verdict: VerdictRecord | undefined): QueueItem {
  const { id, evidence, node, judgment, finding, triaged } = entry;
  return {
    id,
    evidence,
    kind: triaged ? 'row' : judgment ? 'judged' : 'exact',
    model: node.label,
    ...(finding && { rule: finding.rule, severity: finding.severity }),
    ...(triaged && { family: rowExplanation.name }),
    ...(judgment && {
      family: judgment.question.family.name,
      answer: judgment.answer,
      probability: judgment.probability,
    }),
    ...(isAdvisory(entry) && { advisory: true }),
    ...(verdict?.by === 'human' && { ruling: rulingOf(verdict) }),
  };
}

function isAdvisory({ judgment, triaged }: Entry): boolean {
  return !triaged && judgment !== undefined && !isRestedOn(judgment.question.family);
}

function inOrderOfReview(a: Entry, b: Entry): number {
  // Identical requests drift by more than a hundredth, so finer differences are ties.
  const certainty = ({ judgment }: Entry) =>
    Math.round((judgment?.probability ?? EXACT_CERTAINTY) * 100);
  const severity = ({ finding }: Entry) => SEVERITY_ORDER[finding?.severity ?? 'none'];
  const start = ({ finding }: Entry) => finding?.place.start ?? 0;
  // A new check can have hundreds of breaches, and none of them is a wrong result.
  const isBreach = ({ finding }: Entry) => Number(isConvention(finding?.rule ?? ''));
  return (
    isBreach(a) - isBreach(b) ||
    Number(isAdvisory(a)) - Number(isAdvisory(b)) ||
    certainty(a) - certainty(b) ||
    severity(a) - severity(b) ||
    b.reach.models + b.reach.exposures.length - a.reach.models - a.reach.exposures.length ||
    b.reach.columns - a.reach.columns ||
    (a.node.label === b.node.label ? start(a) - start(b) : a.node.label < b.node.label ? -1 : 1)
  );
}

function reachIn(analysis: Analysis, nodes: readonly Named[]) {
  const radius = new BlastRadius(analysis, [...new Set(nodes.map(({ id }) => id))]);
  const ofModel = new Map<string, Reach>();
  return ({ id }: Named, column?: string): Reach => {
    if (column !== undefined) return radius.ofColumn({ node: id, relation: id, column });
    const reach = ofModel.get(id) ?? radius.ofModel(id);
    ofModel.set(id, reach);
    return reach;
  };
}
