import type { Column } from '../plan/expression';
import type { Cte, Join, Plan, Relation } from '../plan/plan';
import { expressionsOf, inputsOf, outputOf, partsOf } from '../plan/walk';
import type { NodeId } from '../project/node';
import type { BranchName } from '../project/rendering';
import type { Dialect } from '../sql/dialects';
import { summaryColumn } from './copies';
import type { Site } from './evidence';
import type {
  ColumnFacts,
  Inference,
  JoinFacts,
  Parent,
  PlanFacts,
  RelationFacts,
  Summary,
  Value,
} from './facts';
import { restrict } from './operators/filter';
import { factsOfAggregate, factsOfDistinct, factsOfPivot, factsOfSort } from './operators/grouping';
import { factsOfJoin } from './operators/join';
import {
  factsOfCteRead,
  factsOfExpand,
  factsOfOpaque,
  factsOfProject,
  factsOfScan,
} from './operators/reading';
import { factsOfSetOperation, factsOfUnpivot, factsOfValues } from './operators/stacking';
import { factsOfWindow } from './operators/window';
import { RowScope } from './scope';
import { summarise } from './summary';

export interface PlanContext {
  readonly node: NodeId;
  readonly branch: BranchName;
  readonly dialect: Dialect;
  readonly parent: (node: NodeId) => Parent | undefined;
}

/** Up to this many, CTEs are analysed where they are read, and so see any enclosing query. */
const MAX_RECURSIVE_CTES = 50;

/** Works out the facts of every operator of a plan. */
export function inferFacts(plan: Plan, context: PlanContext): PlanFacts {
  const inference = new PlanInference(plan, context);
  // In the order written, so that a long chain of CTEs does not become a deep recursion.
  if (plan.ctes.length > MAX_RECURSIVE_CTES)
    for (const { body } of plan.ctes) inference.factsOf(body);
  inference.factsOf(plan.root);
  return {
    at: (relation) => inference.factsOf(relation),
    join: (join) => inference.joinFacts(join),
    siteOf: (part) => inference.siteOf(part),
    over: (input) =>
      'kind' in input
        ? new RowScope(inference, inference.factsOf(input), inference.siteOf(input))
        : new RowScope(inference, input, inference.siteOf(plan.root)),
  };
}

class PlanInference implements Inference {
  readonly dialect: Dialect;
  readonly parent: PlanContext['parent'];
  private next: Value = 0;
  private readonly facts = new Map<Relation, RelationFacts>();
  private readonly joins = new Map<Join, JoinFacts>();
  private readonly free = new Map<Relation, ReadonlySet<Column | undefined>>();
  private readonly readers = new Map<Cte, number>();
  private readonly summaries = new Map<Cte, Summary>();
  private readonly enclosing: RelationFacts[] = [];

  constructor(
    plan: Plan,
    private readonly context: PlanContext,
  ) {
    this.dialect = context.dialect;
    this.parent = context.parent;
    for (const relation of plan.relations) {
      if (relation.kind === 'cte')
        this.readers.set(relation.cte, (this.readers.get(relation.cte) ?? 0) + 1);
    }
  }

  fresh(count = 1): Value {
    this.next += count;
    return this.next - count;
  }

  siteOf(part: Relation | Column): Site {
    const { node, branch } = this.context;
    return { node, kind: 'kind' in part ? 'relation' : 'column', branch, id: part.id };
  }

  factsOf(relation: Relation): RelationFacts {
    let facts = this.facts.get(relation);
    if (!facts) {
      facts = this.compute(relation);
      this.facts.set(relation, facts);
    }
    return facts;
  }

  factsWithin(relation: Relation, outer: RelationFacts): RelationFacts {
    this.enclosing.push(outer);
    try {
      return this.factsOf(relation);
    } finally {
      this.enclosing.pop();
    }
  }

  outerColumn(column: Column): ColumnFacts | undefined {
    return this.enclosing.findLast((facts) => facts.columns.has(column))?.columns.get(column);
  }

  isCorrelated(relation: Relation): boolean {
    return this.freeColumns(relation).size > 0;
  }

  noteJoin(join: Join, facts: JoinFacts): void {
    this.joins.set(join, facts);
  }

  joinFacts(join: Join): JoinFacts {
    this.factsOf(join);
    const facts = this.joins.get(join);
    if (!facts) throw new Error('a join was analysed without its cardinality');
    return facts;
  }

  private compute(relation: Relation): RelationFacts {
    switch (relation.kind) {
      case 'scan':
        return factsOfScan(
          relation,
          relation.node === undefined ? undefined : this.context.parent(relation.node),
          this,
        );
      case 'cte':
        return factsOfCteRead(
          relation,
          this.factsOf(relation.cte.body),
          this.sharedSummary(relation.cte),
          this,
        );
      case 'values':
        return factsOfValues(relation, this);
      case 'expand':
        return factsOfExpand(relation, this);
      case 'opaque':
        return factsOfOpaque(relation, this);
      case 'filter': {
        const clause = { inference: this, site: this.siteOf(relation), verb: 'filtered' } as const;
        return restrict(this.factsOf(relation.input), relation.condition, clause).facts;
      }
      case 'project':
        return factsOfProject(relation, this);
      case 'join':
        return factsOfJoin(relation, this);
      case 'aggregate':
        return factsOfAggregate(relation, this);
      case 'window':
        return factsOfWindow(relation, this);
      case 'distinct':
        return factsOfDistinct(relation, this);
      case 'sort':
        return factsOfSort(relation, this);
      case 'set':
        return factsOfSetOperation(relation, this);
      case 'pivot':
        return factsOfPivot(relation, this);
      case 'unpivot':
        return factsOfUnpivot(relation, this);
    }
  }

  private sharedSummary(cte: Cte): Summary | undefined {
    if ((this.readers.get(cte) ?? 0) < 2) return undefined;
    let summary = this.summaries.get(cte);
    if (!summary) {
      const facts = this.factsOf(cte.body);
      const columns = [...facts.columns].map(([{ name }, column]) =>
        summaryColumn(column, { name, quoted: false, site: undefined }),
      );
      summary = summarise(facts, columns, { open: false, passesOn: [] });
      this.summaries.set(cte, summary);
    }
    return summary;
  }

  freeColumns(relation: Relation): ReadonlySet<Column | undefined> {
    const known = this.free.get(relation);
    if (known) return known;
    const inputs = relation.kind === 'cte' ? [relation.cte.body] : inputsOf(relation);
    const free = new Set(inputs.flatMap((input) => [...this.freeColumns(input)]));
    for (const part of expressionsOf(relation).flatMap(partsOf)) {
      if (part.kind === 'column') free.add(part.column);
      // A name that could not be resolved may be anyone's.
      else if (part.kind === 'unresolved' || (part.kind === 'hole' && !part.constant))
        free.add(undefined);
      else if (part.kind === 'subquery')
        for (const column of this.freeColumns(part.query)) free.add(column);
    }
    if (free.size > 0)
      for (const input of inputs) for (const column of outputOf(input)) free.delete(column);
    this.free.set(relation, free);
    return free;
  }
}
