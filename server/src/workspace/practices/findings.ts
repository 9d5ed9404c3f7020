import { messageOf } from '../../../../shared/src/message-of';
import type { PracticeBasis } from '../../../../shared/src/practices-report';
import type { NodeId } from '../../project/node';
import { modelRefsNothing } from '../../rules/practices/adjudicate';
import { hardCodedReference } from '../../rules/practices/enforce';
import type { Finding, Findings } from '../findings/findings';
import { judgedMark } from '../judged/facts';
import { ANSWER_WORDS, exceptionJudged } from '../judged/families/practice-exception';
import { judgedIn } from '../judged/judged';
import { breachesOf, type Breach } from './breaches';
import type { Practice } from './practice';

export interface PracticeFinding {
  readonly finding: Finding;
  readonly breach: Breach;
  readonly basis: PracticeBasis;
}

export interface Practised {
  readonly found: readonly PracticeFinding[];
  /** A rule that threw costs only its own findings. */
  readonly failures: readonly { readonly rule: string; readonly reason: string }[];
}

/** The findings of these practices, suppressed or not, with what a judging model makes of them. */
export function practiceFindings(
  findings: Findings,
  practices: readonly Practice[],
  isMeant: (breach: Breach) => boolean,
): Practised {
  const failures: Practised['failures'][number][] = [];
  const found = practices.flatMap((practice) => {
    try {
      return breachesOf(findings.analysis, practice)
        .filter(isMeant)
        .flatMap((breach) => settled(breach, findings));
    } catch (error) {
      failures.push({ rule: practice.text.name, reason: messageOf(error) });
      return [];
    }
  });
  const explained = new Set(
    found.flatMap(({ finding }) =>
      finding.rule === hardCodedReference.name ? finding.node.id : [],
    ),
  );
  const repeats = ({ finding: { rule, node } }: PracticeFinding) =>
    rule === modelRefsNothing.name && explained.has(node.id);
  return { found: found.filter((each) => !repeats(each)), failures };
}

/** An exposure goes with its parents, and a source or a layer with any of its members. */
export function isWithin(
  { subject, members, others }: Breach,
  only: ReadonlySet<NodeId> | undefined,
): boolean {
  const parents = members[0]?.kind === 'exposure' ? others : [];
  return !only || [subject, ...members, ...parents].some(({ id }) => only.has(id));
}

function settled(breach: Breach, findings: Findings): PracticeFinding[] {
  return findings.settle(breach.subject, [breach.raised]).map((finding) => {
    const { basis } = breach;
    if (basis.class !== 'adjudicate') return { finding, breach, basis };
    // A team that raises the severity has made up its mind.
    const advised = { ...finding, advisory: finding.severity === 'info' };
    const judgment = exceptionJudged(breach, judgedIn(findings.analysis).trusted);
    const words = judgment && ANSWER_WORDS[judgment.answer];
    if (!judgment || !words) return { finding: advised, breach, basis };
    const { answer, probability } = judgment;
    const message = `${finding.message} ${words} (${judgedMark(probability)}).`;
    return {
      finding: { ...advised, message },
      breach,
      basis: { ...basis, exception: { answer, probability } },
    };
  });
}
