import { quoted } from '../../../facts/evidence';
import type { Summary } from '../../../facts/facts';
import { keysOfSummary } from '../../../facts/keys';
import type { Join, Relation, Scan } from '../../../plan/plan';
import { expressionsOf, inputsOf, partsOf } from '../../../plan/walk';
import type { Node } from '../../../project/node';
import { hopMultipliesRows } from '../../../rules/judged/theme';
import type { Analysis } from '../../analysis';
import type { Family, Judgment } from '../family';
import { filtersOf, groupingsOf, joinText, listedSteps, parentKeysOf } from '../outline';
import { flowInto } from '../plain-sql';
import { readingOf, type Reading } from '../reading';

export const edgeGrain: Family = {
  name: 'edge_grain',
  version: 1,
  summary: "What becomes of a parent's rows, where no key says how many rows a join matches.",
  type: 'choice',
  options: {
    same_thing:
      'Each join looks up one matching row, so a row of the table is still one row of the parent.',
    deliberately_coarser:
      'Rows are grouped on purpose, so a row of the table sums up many rows of the parent, each counted once.',
    silently_multiplied:
      'A join can match several rows for one parent row, such as its items, events or versions, while the table is named or described as if it still had each parent row once.',
    different_entity:
      'The table is named or described as being about something else, such as the joined rows or pairs of the two, so several rows for one parent row are intended.',
    cannot_tell: 'The names and the joins do not show which of these it is.',
  },
  rules: [hopMultipliesRows.name],
  *ask(node, { analysis }) {
    const reading = readingOf(node, analysis);
    if (!reading || reading.model.gap) return;
    for (const [parent, joins] of unsettledJoins(reading)) {
      const [first] = joins;
      if (!first || keepsApart(reading.model.own, parent)) continue;
      const involved = new Set([parent, ...joins.flatMap((it) => reading.sql.tablesOf(it.right))]);
      const keys = Object.entries(parentKeysOf(reading, analysis)).filter(([it]) =>
        involved.has(it),
      );
      const filters = filtersOf(reading);
      const grouping = groupingsOf(reading);
      const tested = grouping.length === 0 && keepsApart(reading.model.summary, parent);
      const question = {
        about: [parent],
        instructions:
          'The SQL that builds `table` starts from the rows of `parent` and makes the `joins`. What is a row of `table`, next to a row of `parent`?',
        title: `What is a row of ${quoted(node.label)}, next to a row of ${quoted(parent)}?`,
        at: reading.placeOf(first),
        related: joins.slice(1).map((join) => ({
          at: reading.placeOf(join),
          message: 'No key says how many rows this join matches either',
        })),
        label: tested ? 'same_thing' : undefined,
      };
      yield {
        state: {
          ...reading.heading,
          parent,
          joins: listedSteps(joins.map((join) => joinText(join, reading))),
          ...(filters.length > 0 && { filters }),
          ...(grouping.length > 0 && { grouping }),
          ...(keys.length > 0 && { keys: Object.fromEntries(keys) }),
        },
        questions: [question],
      };
    }
  },
  *raise(node, judgments, { analysis }) {
    for (const judgment of judgments) {
      if (judgment.answer !== 'silently_multiplied' || isEdgeVetoed(judgment, analysis)) continue;
      const { at, about, related = [] } = judgment.question;
      const joins = related.length > 0 ? 'This join, or a later one,' : 'This join';
      const message = `${joins} seems to repeat rows of ${quoted(about[0] ?? '')}, while ${quoted(node.label)} reads as if it had each once. Counts and sums over it would be too high.`;
      const { probability } = judgment;
      yield { rule: hopMultipliesRows.name, at, about, message, related, judgment, probability };
    }
  },
};

/** A model with a uniqueness test multiplies nothing silently: it says what a row is, and checks. */
export function isEdgeVetoed({ question, answer }: Judgment, analysis: Analysis): boolean {
  return answer === 'silently_multiplied' && isTestedUnique(question.node, analysis);
}

function isTestedUnique({ id }: Node, { project }: Analysis): boolean {
  return project.properties(id).assertions.some(({ kind, where }) => kind === 'unique' && !where);
}

/** The joins that may repeat rows, by the table whose rows they start from, in the SQL's order. */
function unsettledJoins({ branch }: Reading): Map<string, Join[]> {
  const byParent = new Map<string, Join[]>();
  const joins = flowInto(branch.plan.root).filter((each) => each.kind === 'join');
  for (const join of joins.sort((a, b) => a.span.start - b.span.start)) {
    if (join.type === 'semi' || join.type === 'anti' || join.nearest) continue;
    const [kept, added] = join.type === 'right' ? (['right', 'left'] as const) : SIDES;
    if (branch.facts.join(join)[added].count !== 'unknown' || isReduced(join[added])) continue;
    const parts = expressionsOf(join).flatMap(partsOf);
    const parent = leadingScan(join[kept])?.name.toLowerCase();
    if (parent === undefined || parts.some(({ kind }) => kind === 'hole')) continue;
    byParent.set(parent, [...(byParent.get(parent) ?? []), join]);
  }
  return byParent;
}

const SIDES = ['left', 'right'] as const;

/** Someone who aggregated or ranked a table before joining it has thought about its grain. */
function isReduced(side: Relation): boolean {
  return flowInto(side).some(({ kind }) =>
    ['aggregate', 'distinct', 'pivot', 'window'].includes(kind),
  );
}

/** Undefined where the rows are no longer one table's: after a UNION or a grouping. */
function leadingScan(relation: Relation): Scan | undefined {
  for (let step: Relation | undefined = relation; step;) {
    if (step.kind === 'scan') return step;
    if (['set', 'aggregate', 'pivot', 'unpivot'].includes(step.kind)) return undefined;
    if (step.kind === 'join' && step.type === 'right') step = step.right;
    else step = step.kind === 'cte' ? step.cte.body : inputsOf(step)[0];
  }
  return undefined;
}

/** A key that is made of the parent's columns alone shows that none of its rows is there twice. */
function keepsApart(summary: Summary, parent: string): boolean {
  return keysOfSummary(summary).some(({ columns }) =>
    columns.every(
      ({ lineage: { sources, complete, provenance } }) =>
        complete &&
        provenance !== 'ranked' &&
        sources.length > 0 &&
        sources.every(({ relation }) => relation.toLowerCase() === parent),
    ),
  );
}
