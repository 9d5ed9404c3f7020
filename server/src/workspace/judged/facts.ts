import type { Node } from '../../project/node';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import { columnRole, isRoleVetoed } from './families/column-role';
import { edgeGrain, isEdgeVetoed } from './families/edge-grain';
import { judgedGrainOf, keyMembership } from './families/key-membership';
import { nullMeaning } from './families/null-meaning';
import { predicateIntent } from './families/predicate-intent';
import type { Family, Judgment } from './family';
import { judgedIn, type Judged } from './judged';

/** What a judging model holds to be so. It is shown with its probability, and proves nothing. */
export interface JudgedFact {
  readonly kind: 'grain' | 'role' | 'null_meaning' | 'predicate_intent' | 'edge_grain';
  readonly family: string;
  /** The grain's columns; otherwise the one column, condition or parent that it is about. */
  readonly about: readonly string[];
  /** The output column, for a role and a NULL's meaning. */
  readonly column?: string | undefined;
  /** The family's option. For the grain, `true`. */
  readonly answer: string;
  /** The answer in words: "foreign key". For the grain, its columns with commas between. */
  readonly text: string;
  readonly probability: number;
  /** The column, the condition or the join. For the grain, the start of the model. */
  readonly place: Place | undefined;
}

/**
 * A node's judged facts. Left out are answers that are stale, that say "none of these", that an
 * exact fact rules out, or that a person disagreed with.
 */
export function judgedFactsOf(
  analysis: Analysis,
  node: Node,
  { trusted }: Judged = judgedIn(analysis),
): JudgedFact[] {
  const factsOf = (
    kind: JudgedFact['kind'],
    { name }: Family,
    isVetoed?: (judgment: Judgment, analysis: Analysis) => boolean,
  ) =>
    trusted
      .judgments(node, name)
      .filter((each) => !NO_MATCH.includes(each.answer) && !isVetoed?.(each, analysis))
      .map(({ question: { about, column, at }, answer, probability }): JudgedFact => {
        const place = 'kind' in at ? analysis.locate(at) : at;
        const text = answer.replaceAll('_', ' ');
        return { kind, family: name, about, column, answer, text, probability, place };
      });
  const grain = judgedGrainOf(node, trusted);
  const grains = (grain ? [grain] : []).map(({ columns, probability }): JudgedFact => ({
    kind: 'grain',
    family: keyMembership.name,
    about: columns,
    answer: 'true',
    text: columns.join(', '),
    probability,
    place: analysis.placeOf(node.id),
  }));
  return [
    ...grains,
    ...factsOf('role', columnRole, isRoleVetoed),
    ...factsOf('null_meaning', nullMeaning),
    ...factsOf('predicate_intent', predicateIntent),
    ...factsOf('edge_grain', edgeGrain, isEdgeVetoed),
  ];
}

/** The mark that a judged fact or finding bears wherever it is shown: "judged 0.85". */
export function judgedMark(probability: number): string {
  return `judged ${probability.toFixed(2)}`;
}

const NO_MATCH = ['other', 'cannot_tell'];
