import type { Fault, Node } from '../project/node';
import type { Span } from '../text/span';
import type { Analysis } from './analysis';

/** How much of a project could be read. Only SQL models are counted; snapshots can be gaps too. */
export interface Coverage {
  readonly models: number;
  readonly read: number;
  readonly partial: number;
  readonly unread: number;
  readonly gaps: readonly CoverageGap[];
}

export interface CoverageGap {
  readonly file: string;
  readonly status: 'partial' | 'unread';
  readonly reason: string;
  readonly span?: Span | undefined;
}

export function coverageOf(analysis: Analysis, nodes: readonly Node[]): Coverage {
  const counts = { models: 0, read: 0, partial: 0, unread: 0 };
  const gaps: CoverageGap[] = [];
  for (const { id, kind, file } of nodes) {
    const { status, gap } = analysis.digest(id);
    if (status !== 'read' && gap) gaps.push({ file, status, ...gap });
    if (kind !== 'model') continue;
    counts.models += 1;
    counts[status] += 1;
  }
  return { ...counts, gaps };
}

/** A broken YAML or macro file is as much a gap as a broken model. */
export function gapOfFault({ file, span, message }: Fault): CoverageGap {
  return { file, status: 'unread', reason: message, span };
}
