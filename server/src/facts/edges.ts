import type { Expression, Relation } from '../plan/plan';
import { columnsIn, expressionsOf, expressionsOfCall } from '../plan/walk';
import type { NodeId } from '../project/node';
import { NONE, type ParentColumn, type PlanFacts, type RelationFacts, type Summary } from './facts';

/** What a model does with one parent. Columns are named as the parent names them. */
export interface Edge {
  readonly node: NodeId | undefined;
  readonly relation: string;
  /** They reach the output unchanged. */
  readonly carried: readonly string[];
  /** They reach the output only through an expression. */
  readonly transformed: readonly string[];
  /** They do not reach the output. */
  readonly dropped: readonly string[];
  readonly joinedOn: readonly string[];
  /** They decide which rows there are: in a filter, a grouping, a partition or an order. */
  readonly shapesRows: readonly string[];
  readonly aggregated: readonly string[];
}

/** A column's uses are the sum of these. */
const USES = { carried: 1, transformed: 2, joinedOn: 4, shapesRows: 8, aggregated: 16 } as const;

type Use = keyof typeof USES;
type Source = Omit<ParentColumn, 'column'>;

/** One analysed branch of a model. */
export interface EdgeInput {
  readonly relations: readonly Relation[];
  readonly facts: PlanFacts;
  readonly summary: Summary;
}

export function edgesOf(self: NodeId, branches: readonly EdgeInput[]): Edge[] {
  const parents = new Map<string, { source: Source; uses: Map<string, number> }>();
  const parentOf = (source: Source) => {
    const name = source.node ?? source.relation;
    let parent = parents.get(name);
    if (!parent) parents.set(name, (parent = { source, uses: new Map() }));
    return parent;
  };
  const note = (sources: readonly ParentColumn[], use?: Use): void => {
    for (const source of sources) {
      const { uses } = parentOf(source);
      uses.set(source.column, (uses.get(source.column) ?? 0) | (use ? USES[use] : 0));
    }
  };

  for (const { relations, facts, summary } of branches) {
    const noteIn = (expressions: readonly Expression[], input: RelationFacts, use: Use): void => {
      for (const expression of expressions)
        for (const column of columnsIn(expression))
          note(input.columns.get(column)?.lineage.sources ?? NONE, use);
    };
    for (const relation of relations) {
      if (relation.kind === 'scan') {
        parentOf({ node: relation.node, relation: relation.name });
        for (const { lineage } of facts.at(relation).columns.values()) note(lineage.sources);
      } else if (relation.kind === 'join') {
        noteIn(expressionsOf(relation), facts.join(relation).matched, 'joinedOn');
      } else if (relation.kind === 'aggregate') {
        noteIn(
          relation.keys.map((key) => key.expression),
          facts.at(relation.input),
          'shapesRows',
        );
        noteIn(
          relation.measures.flatMap(expressionsOfCall),
          facts.at(relation.input),
          'aggregated',
        );
      } else if (
        relation.kind === 'filter' ||
        relation.kind === 'distinct' ||
        (relation.kind === 'sort' && relation.limit)
      ) {
        noteIn(expressionsOf(relation), facts.at(relation.input), 'shapesRows');
      } else if (relation.kind === 'window') {
        const windows = relation.calls.flatMap(({ over }) => [
          ...over.partition,
          ...over.order.map((item) => item.expression),
        ]);
        noteIn(windows, facts.at(relation.input), 'shapesRows');
      }
    }
    for (const { lineage } of summary.columns)
      note(lineage.sources, lineage.change ? 'transformed' : 'carried');
  }

  parents.delete(self);
  return [...parents.values()].map(({ source: { node, relation }, uses }) => {
    const names = [...uses.keys()];
    const sums = [...uses.values()];
    const where = (among: number, exactly: number): readonly string[] => {
      const found = names.filter((_, index) => ((sums[index] ?? 0) & among) === exactly);
      return found.length === 0 ? NONE : found;
    };
    const used = (use: Use) => where(USES[use], USES[use]);
    const shown = USES.carried | USES.transformed;
    return {
      node,
      relation,
      carried: used('carried'),
      transformed: where(shown, USES.transformed),
      dropped: where(shown, 0),
      joinedOn: used('joinedOn'),
      shapesRows: used('shapesRows'),
      aggregated: used('aggregated'),
    };
  });
}
