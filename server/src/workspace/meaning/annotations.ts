import type { Cte } from '../../plan/plan';
import type { NodeId } from '../../project/node';
import type { Dialect } from '../../sql/dialects';
import { tokenize } from '../../sql/tokenize';
import type { Span } from '../../text/span';
import type { Analysis } from '../analysis';
import type { AnalysedBranch } from '../model';
import { cardinalityOfJoin, grainsOfRelation, type Cardinality, type Grain } from './grain';

/** A fact to show after `anchor`, which is text of the model's own file and never a tag's output. */
export type Annotation = { readonly anchor: Span } & (
  | { readonly kind: 'grain'; readonly grain: Grain }
  | { readonly kind: 'join'; readonly cardinality: Cardinality }
);

/**
 * The grain of each CTE and the cardinality of each join; undefined if the model is unread. Text
 * that is rendered several times gets one only if it is the same each time.
 */
export function annotationsOf(analysis: Analysis, id: NodeId): Annotation[] | undefined {
  const model = analysis.model(id);
  if (!model) return undefined;
  const { dialect } = analysis.project.engine();
  const byOffset = new Map<number, Annotation | undefined>();
  const note = ({ end }: Span, annotation: Annotation | undefined) => {
    const agrees = !byOffset.has(end) || saying(byOffset.get(end)) === saying(annotation);
    byOffset.set(end, agrees ? annotation : undefined);
  };
  for (const branch of model.branches) {
    const { plan, rendered } = branch;
    for (const cte of plan.ctes) {
      const opening = openingOf(cte, branch, dialect);
      const anchor = opening && rendered.map.toEditable(opening);
      if (!anchor) continue;
      const [grain] = grainsOfRelation(branch, cte.body);
      note(anchor, grain && { kind: 'grain', anchor, grain });
    }
    for (const join of plan.relations) {
      if (join.kind !== 'join') continue;
      // The words before JOIN may come from a tag.
      const { end } = join.keywords;
      const anchor =
        rendered.map.toEditable(join.keywords) ?? rendered.map.toEditable({ start: end - 1, end });
      if (!anchor) continue;
      const cardinality = cardinalityOfJoin(branch, join);
      note(anchor, cardinality && { kind: 'join', anchor, cardinality });
    }
  }
  return [...byOffset.values()]
    .filter((annotation) => annotation !== undefined)
    .sort((a, b) => a.anchor.end - b.anchor.end);
}

/** The bracket that opens a CTE's body. It usually ends its line, so a hint there moves no code. */
function openingOf(
  { nameSpan, body }: Cte,
  { rendered }: AnalysedBranch,
  dialect: Dialect,
): Span | undefined {
  const tokens = tokenize(rendered.text.slice(nameSpan.end, body.span.start), dialect);
  const as = tokens.findIndex(({ key }) => key === 'as');
  const bracket = tokens.find(({ key }, index) => index > as && key === '(');
  return bracket && { start: nameSpan.end + bracket.start, end: nameSpan.end + bracket.end };
}

function saying(annotation: Annotation | undefined): string | undefined {
  if (annotation?.kind !== 'grain') return annotation?.cardinality;
  return JSON.stringify([annotation.grain.columns, annotation.grain.ignoresNulls]);
}
