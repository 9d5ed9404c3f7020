import { counted } from '../../../shared/src/counted';
import type { Fault, NodeId } from '../project/node';
import type { Analysis } from '../workspace/analysis';
import { coverageOf, gapOfFault, type CoverageGap } from '../workspace/coverage';
import { clipped, firstOf } from './answer';
import type { Session } from './session';

const MAX_GAPS = 4;
const MAX_REASON = 200;

/** A file of which an answer knows too little. */
export interface Unread {
  readonly status: CoverageGap['status'];
  readonly text: string;
}

/** Silence about a file that could not be read would pass for good news. */
export function unreadText(given: readonly Unread[], heading = 'Not fully read'): string[] {
  const gaps = [...new Map(given.map((gap) => [gap.text, gap])).values()].sort(
    (a, b) => Number(b.status === 'unread') - Number(a.status === 'unread'),
  );
  if (gaps.length === 0) return [];
  return [
    `${heading} (${counted(gaps.length, 'file')}), so this answer may miss something:`,
    ...firstOf(
      gaps,
      MAX_GAPS,
      ({ status, text }) => `  ${status} ${text}`,
      (more) => `  … +${more} more`,
    ),
  ];
}

/** Those of some nodes, and the project's broken YAML and macro files. */
export function unreadAmong(session: Session, analysis: Analysis, ids: Iterable<NodeId>): Unread[] {
  const { project } = analysis;
  const nodes = [...ids].flatMap((id) => project.node(id) ?? []);
  const gaps = [...project.faults().map(gapOfFault), ...coverageOf(analysis, nodes).gaps];
  const python = nodes
    .filter(({ language }) => language === 'python')
    .map(({ file }) => gapOfFault({ file, message: 'Python models are not analysed' }));
  return [...gaps, ...python].map((gap) => unreadOf(session, analysis, gap));
}

export function unreadOf(session: Session, analysis: Analysis, gap: CoverageGap): Unread {
  return {
    status: gap.status,
    text: faultText(session, analysis, { ...gap, message: gap.reason }),
  };
}

export function faultText(session: Session, analysis: Analysis, fault: Fault): string {
  const { file, span, message } = fault;
  return `${session.where(analysis, { file, start: span?.start })}: ${clipped(message, MAX_REASON)}`;
}
