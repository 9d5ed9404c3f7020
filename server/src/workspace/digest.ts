import { SqlGrain } from '../contracts/sql-grain';
import { edgesOf, type Edge } from '../facts/edges';
import type { Summary } from '../facts/facts';
import type { Node } from '../project/node';
import type { BranchName } from '../project/rendering';
import type { Directive } from '../rules/noqa';
import type { Span } from '../text/span';
import type { Gap, ReadModel } from './model';
import type { Checked, Raised } from './findings/raised';

export type Status = 'read' | 'partial' | 'unread';

/** What is kept of every node's analysis, once its plan and its facts are let go. */
export interface Digest {
  readonly status: Status;
  readonly gap: Gap | undefined;
  /** The nodes of a cycle of refs that it is part of, itself first. */
  readonly cycle?: readonly Node[];
  /** Undefined if it is unread. */
  readonly summary: Summary | undefined;
  /** The keys that the SQL alone gives. For the whole contract, see `Analysis.contract`. */
  readonly contract: SqlGrain | undefined;
  readonly edges: readonly Edge[];
  readonly raised: readonly Raised[];
  readonly directives: readonly Directive[];
  readonly spans: Partial<Record<BranchName, PlanSpans>>;
}

/** The rendered start and end of each operator and column, by id. */
type PlanSpans = Readonly<Record<'relation' | 'column', Int32Array>>;

export function digestOf(
  node: Node,
  model: ReadModel,
  { raised, directives, failure }: Checked,
): Digest {
  const gap =
    model.gap && failure
      ? { ...model.gap, reason: `${model.gap.reason}; ${failure.reason}` }
      : (model.gap ?? failure);
  return {
    status: gap ? 'partial' : 'read',
    gap,
    summary: model.summary,
    contract: new SqlGrain(model.own),
    edges: edgesOf(node.id, model.branches),
    raised,
    directives,
    spans: Object.fromEntries(
      model.branches.map(({ rendered, plan }) => [
        rendered.name,
        { relation: packed(plan.relations), column: packed(plan.columns) },
      ]),
    ),
  };
}

export function unreadDigest(gap: Gap | undefined): Digest {
  return {
    status: 'unread',
    gap,
    summary: undefined,
    contract: undefined,
    edges: [],
    raised: [],
    directives: [],
    spans: {},
  };
}

export function renderedSpan(
  { spans }: Digest,
  { branch, kind, id }: { branch: BranchName; kind: keyof PlanSpans; id: number },
): Span | undefined {
  const [start, end] = spans[branch]?.[kind].subarray(2 * id, 2 * id + 2) ?? [];
  return start === undefined || end === undefined ? undefined : { start, end };
}

function packed(parts: readonly { readonly span: Span }[]): Int32Array {
  const offsets = new Int32Array(2 * parts.length);
  parts.forEach(({ span }, index) => {
    offsets[2 * index] = span.start;
    offsets[2 * index + 1] = span.end;
  });
  return offsets;
}
