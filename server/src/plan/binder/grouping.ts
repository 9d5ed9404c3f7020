import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Column } from '../expression';
import type { Computed, Expression, Measure } from '../plan';
import { operandsOf } from '../walk';
import { BindFault, reference } from './builder';
import { bindExpression } from './expressions';
import { SCALAR_FUNCTIONS } from './functions';
import { type Spelling, UNNAMED } from './names';
import type { Scope, Selected } from './scope';
import type { SelectList } from './select-list';
import { mapOperands, READS } from './structure';

/** Postgres's own limit, and a CUBE of twelve columns. */
const MAX_GROUPING_SETS = 4096;

type Sets = number[][];

/** The keys of one SELECT, and the rewriting of its expressions to read the Aggregate. */
export class Grouping {
  readonly keys: Computed[] = [];
  openKeys = false;
  sets: Sets | undefined;
  /** The column that each column reference was turned into. */
  readonly moved = new Map<Expression, Column>();
  private readonly indexByShape = new Map<number, number>();
  private readonly carried = new Map<number, Column>();
  private readonly lifted = new Map<Expression, Expression>();
  private readonly ungrouped = new Map<Expression, boolean>();
  private readonly made = new Set<Column>();
  private all: Span | undefined;

  constructor(private readonly scope: Scope) {}

  bind(group: syntax.GroupBy, list: SelectList): void {
    this.all = group.all;
    if (group.all) {
      this.openKeys = list.open;
      for (const item of list.known) this.groupByAll(item);
    }
    const factors = group.items.map((item) => this.setsOf(item, list));
    if (factors.some((sets) => sets.length !== 1)) this.sets = product(factors, group.span);
    this.scope.isGrouped = (column) =>
      this.openKeys || this.indexByShape.has(this.scope.structure.shapeOfColumn(column));
  }

  /** Under GROUP BY ALL, makes a select item a key unless it is constant or aggregated. */
  groupByAll({ column, expression }: Selected): void {
    const { reads } = this.scope.structure.of(expression);
    if (!this.all || reads === 0 || reads & (READS.measure | READS.window)) return;
    // A hole may be an aggregate.
    if (reads & READS.hole) this.openKeys = true;
    else this.addKey(expression, column, this.all);
  }

  /** A select item or a clause's whole expression. A constant matches a key only there,
   * unless subtotals can make that key NULL. */
  liftWhole(expression: Expression): Expression {
    const key = this.keyOf(expression);
    return key ? this.replace(expression, key) : this.lift(expression);
  }

  private lift(expression: Expression): Expression {
    let lifted = this.lifted.get(expression);
    if (!lifted) {
      lifted = this.liftOnce(expression);
      this.lifted.set(expression, lifted);
    }
    return lifted;
  }

  private liftOnce(expression: Expression): Expression {
    if (expression.kind === 'alias') {
      return { ...expression, operand: this.liftWhole(expression.operand) };
    }
    if (!this.sets && this.scope.structure.of(expression).reads === 0) return expression;
    const key = this.keyOf(expression);
    if (key) return this.replace(expression, key);
    const ungrouped = this.isUngrouped(expression);
    if (ungrouped && (expression.kind === 'column' || expression.kind === 'unresolved')) {
      return this.replace(expression, this.carry(expression));
    }
    if (ungrouped && expression.kind === 'call' && this.mayAggregate(expression)) {
      const { name, arguments: operands, span } = expression;
      return this.replace(expression, this.addMeasure(name, operands, UNNAMED, span));
    }
    if (expression.kind === 'subquery') {
      for (const read of this.scope.structure.correlations.get(expression.query.id) ?? []) {
        const value = reference(read.column, read.span);
        if (this.scope.structure.reads(value, READS.input) && !this.made.has(read.column)) {
          read.column = this.keyOf(value) ?? this.carry(value);
        }
      }
    }
    return mapOperands(expression, (operand) => this.lift(operand));
  }

  private mayAggregate(call: Extract<Expression, { kind: 'call' }>): boolean {
    const initial = call.name.charAt(0);
    const isOperator = call.name.includes(' ') || initial.toUpperCase() === initial.toLowerCase();
    if (this.openKeys || isOperator || SCALAR_FUNCTIONS.has(call.name)) return false;
    return !this.scope.structure.reads(call, READS.measure | READS.window);
  }

  private isUngrouped(expression: Expression): boolean {
    let ungrouped = this.ungrouped.get(expression);
    if (ungrouped === undefined) {
      ungrouped =
        this.scope.structure.reads(expression, READS.input) &&
        !this.keyOf(expression) &&
        (expression.kind === 'column' ||
          expression.kind === 'unresolved' ||
          operandsOf(expression).some((operand) => this.isUngrouped(operand)));
      this.ungrouped.set(expression, ungrouped);
    }
    return ungrouped;
  }

  private replace(expression: Expression, column: Column): Expression {
    if (expression.kind === 'column') this.moved.set(expression, column);
    const { span, bracketed } = expression;
    return bracketed ? { kind: 'column', column, span, bracketed } : reference(column, span);
  }

  private keyOf(expression: Expression): Column | undefined {
    const index = this.indexByShape.get(this.scope.structure.of(expression).shape);
    return index === undefined ? undefined : this.keys[index]?.column;
  }

  private carry(value: Expression): Column {
    const { shape } = this.scope.structure.of(value);
    const column =
      this.carried.get(shape) ?? this.addMeasure('any_value', [value], nameOf(value), value.span);
    this.carried.set(shape, column);
    return column;
  }

  private addMeasure(name: string, operands: readonly Expression[], label: Spelling, span: Span) {
    const column = this.scope.environment.builder.column(label, span);
    const plain = { distinct: false, ignoreNulls: false, order: [] };
    const measure: Measure = { column, name, arguments: operands, ...plain };
    this.scope.measures.push(measure);
    this.made.add(column);
    return column;
  }

  private addKey(expression: Expression, name: Spelling, span: Span): number {
    const { shape } = this.scope.structure.of(expression);
    let index = this.indexByShape.get(shape);
    if (index === undefined) {
      index = this.keys.length;
      const column = this.scope.environment.builder.column(name, span);
      this.keys.push({ column, expression });
      this.made.add(column);
      this.indexByShape.set(shape, index);
    }
    return index;
  }

  private setsOf(item: syntax.Grouping, list: SelectList): Sets {
    if (item.kind !== 'grouping') return [this.keysOf(item, list)];
    const parts = item.items.map((part) => this.setsOf(part, list));
    if (item.form === 'list') return product(parts, item.span);
    if (item.form === 'sets') return parts.flat();
    const units = parts.map((sets) => sets.flat());
    if (item.form === 'cube')
      return product(
        units.map((unit) => [unit, []]),
        item.span,
      );
    return [...units.map((_, index) => units.slice(0, units.length - index).flat()), []];
  }

  private keysOf(item: syntax.Expression, list: SelectList): number[] {
    const { scope } = this;
    const { span } = item;
    if (item.kind === 'spliced' || (item.kind === 'operation' && item.operator === 'row')) {
      const parts = item.kind === 'spliced' ? item.parts : item.operands;
      return parts.flatMap((part) => this.keysOf(part, list));
    }
    const position = ordinalOf(item);
    const selected = position === undefined ? undefined : list.leading[position];
    if (selected) {
      scope.itemReads.push({ span, column: selected.column });
      if (!scope.structure.reads(selected.expression, READS.measure | READS.window)) {
        return [this.addKey(selected.expression, selected.column, span)];
      }
    }
    const expression = position === undefined ? bindExpression(item, scope) : undefined;
    if (!expression || expression.kind === 'hole' || item.kind === 'star') {
      this.openKeys = true;
      return [];
    }
    return [this.addKey(expression, nameOf(expression), span)];
  }
}

/** The index of the select item that a plain number stands for. */
export function ordinalOf(expression: syntax.Expression): number | undefined {
  if (expression.kind !== 'literal' || expression.type !== 'number') return undefined;
  const position = Number(expression.value);
  return Number.isInteger(position) && position > 0 ? position - 1 : undefined;
}

function nameOf(expression: Expression): Spelling {
  if (expression.kind === 'alias' || expression.kind === 'unresolved') return expression;
  return expression.kind === 'column' ? expression.column : UNNAMED;
}

function product(factors: readonly Sets[], span: Span): Sets {
  let sets: Sets = [[]];
  for (const factor of factors) {
    if (sets.length * factor.length > MAX_GROUPING_SETS) {
      throw new BindFault(span, `GROUP BY makes more than ${MAX_GROUPING_SETS} grouping sets.`);
    }
    sets = sets.flatMap((set) => factor.map((more) => [...new Set([...set, ...more])]));
  }
  return sets;
}
