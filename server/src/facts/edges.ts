import type { Expression, Relation } from '../plan/plan';
import { columnsIn, expressionsOf, expressionsOfCall } from '../plan/walk';
import type { NodeId } from '../project/node';
import type { ParentColumn, PlanFacts, RelationFacts, Summary } from './facts';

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

type Use = Exclude<keyof Edge, 'node' | 'relation' | 'dropped'>;

/** One analysed branch of a model. */
export interface EdgeInput {
  readonly relations: readonly Relation[];
  readonly facts: PlanFacts;
  readonly summary: Summary;
}

export function edgesOf(self: NodeId, branches: readonly EdgeInput[]): Edge[] {
  const parents = new Map<
    string,
    { source: ParentColumn | Omit<ParentColumn, 'column'>; uses: Map<string, Set<Use>> }
  >();
  const parentOf = (source: Omit<ParentColumn, 'column'>) => {
    const parent = parents.get(source.node ?? source.relation) ?? {
      source,
      uses: new Map<string, Set<Use>>(),
    };
    parents.set(source.node ?? source.relation, parent);
    return parent;
  };
  const note = (sources: readonly ParentColumn[], use?: Use): void => {
    for (const source of sources) {
      const { uses } = parentOf(source);
      const known = uses.get(source.column) ?? new Set();
      uses.set(source.column, use ? known.add(use) : known);
    }
  };

  for (const { relations, facts, summary } of branches) {
    const noteIn = (expressions: readonly Expression[], input: RelationFacts, use: Use): void => {
      for (const column of expressions.flatMap(columnsIn))
        note(input.columns.get(column)?.lineage.sources ?? [], use);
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
    const where = (test: (known: ReadonlySet<Use>) => boolean) =>
      [...uses].filter(([, known]) => test(known)).map(([name]) => name);
    const used = (use: Use) => where((known) => known.has(use));
    return {
      node,
      relation,
      carried: used('carried'),
      transformed: where((known) => known.has('transformed') && !known.has('carried')),
      dropped: where((known) => !known.has('transformed') && !known.has('carried')),
      joinedOn: used('joinedOn'),
      shapesRows: used('shapesRows'),
      aggregated: used('aggregated'),
    };
  });
}
