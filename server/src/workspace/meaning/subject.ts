import type { Column } from '../../plan/expression';
import type { Join, Relation } from '../../plan/plan';
import type { NodeId } from '../../project/node';
import type { Place, Span } from '../../text/span';
import type { AnalysedBranch } from '../model';

/** Something that a stretch of a file names. `span` is that stretch. */
export type Subject = { readonly span: Span } & (
  | (PlanColumn & InText & { readonly kind: 'column' })
  | (InPlan &
      InText & { readonly kind: 'relation'; readonly name: string; readonly relation: Relation })
  | (InPlan & { readonly kind: 'join'; readonly join: Join })
  | { readonly kind: 'node'; readonly node: NodeId }
  /** A column of a node's table, as YAML or a seed's header names it. */
  | { readonly kind: 'output'; readonly node: NodeId; readonly column: string }
  | { readonly kind: 'macro'; readonly definition: Place }
);

export interface InPlan {
  readonly node: NodeId;
  readonly branch: AnalysedBranch;
}

export interface PlanColumn extends InPlan {
  readonly column: Column;
  /** The operator at whose output it is read, which settles whether it can be NULL there. */
  readonly relation: Relation;
}

interface InText {
  /** Where the name is in the rendered SQL. */
  readonly written: Span;
}
