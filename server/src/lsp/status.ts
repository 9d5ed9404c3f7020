import type { Gap, ProjectStatus } from '../../../shared/src/protocol';
import type { Fault, Node, NodeId } from '../project/node';
import { gapOfFault, type CoverageGap } from '../workspace/coverage';
import type { Analysis } from '../workspace/analysis';
import type { Digest } from '../workspace/digest';
import { relativePath } from '../workspace/inventory';
import { locationOf, rangeOf } from './ranges';
import { uriOf } from './uris';

/** How far the reading of one project has got. */
export class Progress {
  /** Undefined until the project's nodes have been listed. */
  private nodes: readonly Node[] | undefined;
  private readonly outcomes = new Map<NodeId, Pick<Digest, 'status' | 'gap'>>();
  faults: readonly Fault[] = [];

  constructor(private readonly analysis: Analysis) {}

  expect(nodes: readonly Node[]): void {
    this.nodes = nodes;
  }

  note(id: NodeId, { status, gap }: Digest): void {
    this.outcomes.set(id, { status, gap });
  }

  status(): ProjectStatus | undefined {
    const { analysis } = this;
    const { project } = analysis;
    const fault = project.fatalFault();
    if (!fault && !this.nodes) return undefined;
    const counts = { models: 0, read: 0, partial: 0, unread: 0, pending: 0 };
    const gaps: CoverageGap[] = fault ? [] : this.faults.map(gapOfFault);
    for (const { id, kind, file } of fault ? [] : (this.nodes ?? [])) {
      const outcome = this.outcomes.get(id);
      if (outcome?.gap && outcome.status !== 'read')
        gaps.push({ file, status: outcome.status, ...outcome.gap });
      if (kind !== 'model') continue;
      counts.models += 1;
      counts[outcome?.status ?? 'pending'] += 1;
    }
    const { dialect, from } = project.engine();
    return {
      name: project.name(),
      root: uriOf(project.root),
      dialect: dialect.name,
      dialectStated: from !== undefined,
      ...counts,
      gaps: gaps.map((gap) => listedGap(analysis, gap)),
      fault: fault && {
        message: fault.message,
        location: locationOf(analysis, { file: fault.file, start: 0, end: 0, ...fault.span }),
      },
    };
  }
}

export function listedGap(analysis: Analysis, { file, status, reason, span }: CoverageGap): Gap {
  return {
    uri: uriOf(file),
    path: relativePath(analysis, file),
    status,
    reason,
    range: span && rangeOf(analysis.lines(file), span),
  };
}
