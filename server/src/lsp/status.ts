import path from 'node:path';
import type { Gap, ProjectStatus } from '../../../shared/src/protocol';
import type { Fault, Node, NodeId } from '../project/node';
import { gapOfFault, type CoverageGap } from '../workspace/coverage';
import type { Analysis } from '../workspace/analysis';
import type { Digest } from '../workspace/digest';
import { relativePath } from '../workspace/reported';
import { failedChecks } from '../workspace/findings/rule-failures';
import { locationOf, rangeOf } from './ranges';
import { uriOf } from './uris';

/** How far the reading of one project has got. Asking costs nothing for a model without a gap. */
export class Progress {
  /** In their order. Undefined until the project's nodes have been listed. */
  private nodes: ReadonlyMap<NodeId, { readonly node: Node; readonly place: number }> | undefined;
  private readonly statuses = new Map<NodeId, Digest['status']>();
  private readonly gaps = new Map<NodeId, Gap>();
  private counts = noCounts();
  private faults: readonly Gap[] = [];

  constructor(private readonly analysis: Analysis) {}

  expect(nodes: readonly Node[]): void {
    this.nodes = new Map(nodes.map((node, place) => [node.id, { node, place }]));
    this.counts = noCounts();
    for (const { id, kind } of nodes) {
      if (kind !== 'model') continue;
      this.counts.models += 1;
      this.counts[this.statuses.get(id) ?? 'pending'] += 1;
    }
  }

  note(id: NodeId, { status, gap }: Digest): void {
    if (this.nodes?.get(id)?.node.kind === 'model') {
      this.counts[this.statuses.get(id) ?? 'pending'] -= 1;
      this.counts[status] += 1;
    }
    this.statuses.set(id, status);
    const file = gap && this.analysis.project.node(id)?.file;
    if (!gap || file === undefined || status === 'read') this.gaps.delete(id);
    else this.gaps.set(id, listedGap(this.analysis, { file, status, ...gap }));
  }

  /** The faults of files that are no model's. */
  setFaults(faults: readonly Fault[]): void {
    const gaps = [...failedChecks(this.analysis), ...faults.map(gapOfFault)];
    this.faults = gaps.map((gap) => listedGap(this.analysis, gap));
  }

  status(): ProjectStatus | undefined {
    const { analysis } = this;
    const { project } = analysis;
    const fault = project.fatalFault();
    if (!fault && !this.nodes) return undefined;
    const gaps = [...this.gaps]
      .map(([id, gap]) => ({ gap, place: this.nodes?.get(id)?.place ?? -1 }))
      .filter(({ place }) => place >= 0)
      .sort((a, b) => a.place - b.place)
      .map(({ gap }) => gap);
    const { dialect, from } = project.engine();
    return {
      name: project.name() || path.posix.basename(project.root),
      root: uriOf(project.root),
      dialect: dialect.name,
      dialectStated: from !== undefined,
      ...(fault ? noCounts() : this.counts),
      gaps: fault ? [] : [...this.faults, ...gaps],
      fault: fault && {
        message: fault.message,
        location: locationOf(analysis, { file: fault.file, start: 0, end: 0, ...fault.span }),
      },
    };
  }
}

function noCounts() {
  return { models: 0, read: 0, partial: 0, unread: 0, pending: 0 };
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
