import { append } from '../../../../shared/src/grouped';
import type { Column } from '../../plan/expression';
import type { Expression, Plan, Relation, Scan } from '../../plan/plan';
import { outputOf, withoutAlias } from '../../plan/walk';

const flows = new WeakMap<Plan, Flow>();

export function flowOf(plan: Plan): Flow {
  const flow = flows.get(plan) ?? new Flow(plan);
  flows.set(plan, flow);
  return flow;
}

/** Which columns of one plan pass on which others' values unchanged. */
class Flow {
  private readonly sources = new Map<Column, Column[]>();
  private readonly copies = new Map<Column, Column[]>();
  private readonly scans = new Map<Column, Scan>();
  /** The columns that a select list spells out. */
  private readonly items = new Set<Column>();
  private readonly outputs: ReadonlySet<Column>;

  constructor(plan: Plan) {
    for (const relation of plan.relations) this.note(relation);
    this.outputs = new Set(outputOf(plan.root));
  }

  sourcesOf(column: Column): readonly Column[] {
    return this.sources.get(column) ?? [];
  }

  scanOf(column: Column): Scan | undefined {
    return this.scans.get(column);
  }

  /** The nearest select items or table columns behind a column: several through a union. */
  definersOf(column: Column): Column[] {
    const reached = new Set([column]);
    const isDefiner = (each: Column) => this.items.has(each) || !this.sources.has(each);
    for (const each of reached) {
      if (!isDefiner(each)) for (const source of this.sourcesOf(each)) reached.add(source);
    }
    return [...reached].filter(isDefiner);
  }

  /** The columns themselves, and all that they are carried into. */
  carriedFrom(columns: Iterable<Column>): Set<Column> {
    const reached = new Set(columns);
    for (const each of reached) for (const copy of this.copies.get(each) ?? []) reached.add(copy);
    return reached;
  }

  outputsAmong(columns: Iterable<Column>): Column[] {
    return [...columns].filter((column) => this.outputs.has(column));
  }

  private note(relation: Relation): void {
    switch (relation.kind) {
      case 'scan':
        for (const column of relation.columns) this.scans.set(column, relation);
        return;
      case 'cte':
        for (const { column, source } of relation.items) this.link(column, source);
        return;
      case 'pivot':
        for (const { column, source } of relation.groups) this.link(column, source);
        return;
      case 'unpivot':
        for (const { column, source } of relation.kept) this.link(column, source);
        return;
      case 'project':
        for (const { column, expression, written } of relation.items) {
          if (written === 'aliased' || written === 'bare') this.items.add(column);
          this.linkIfBare(column, expression);
        }
        return;
      case 'aggregate':
        for (const { column, expression } of relation.keys) this.linkIfBare(column, expression);
        return;
      case 'set':
        for (const { column, sources } of relation.items) {
          for (const source of sources) if (typeof source !== 'string') this.link(column, source);
        }
        return;
      default:
        return;
    }
  }

  private linkIfBare(column: Column, expression: Expression): void {
    const named = withoutAlias(expression);
    if (named.kind === 'column') this.link(column, named.column);
  }

  private link(column: Column, source: Column): void {
    append(this.sources, column, source);
    append(this.copies, source, column);
  }
}
