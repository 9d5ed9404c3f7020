import type { Span } from '../../text/span';
import type { Column } from '../expression';
import type { Expression } from '../plan';
import { operandsOf } from '../walk';

/** A subquery's read of an outer column is pointed at the grouping key once that exists. */
export interface ColumnReference {
  readonly kind: 'column';
  readonly span: Span;
  column: Column;
}

/** What an expression reads, as bits. */
export const READS = {
  input: 1,
  measure: 2,
  window: 4,
  expansion: 8,
  hole: 16,
  varying: 32,
} as const;

export interface Traits {
  /** Equal for expressions that differ only in aliases, qualifiers and brackets. */
  readonly shape: number;
  readonly reads: number;
}

/** Compares and classifies the expressions of one SELECT, visiting each node once. */
export class Structure {
  /** Columns that are not plain input: lifted calls, and an outer query's (which read nothing). */
  readonly origins = new Map<Column, number>();
  /** By the id of a subquery's plan. */
  readonly correlations = new Map<number, readonly ColumnReference[]>();
  private readonly traits = new Map<Expression, Traits>();
  private readonly shapes = new Map<string, number>();

  of(expression: Expression): Traits {
    let traits = this.traits.get(expression);
    if (!traits) {
      traits = expression.kind === 'alias' ? this.of(expression.operand) : this.compute(expression);
      this.traits.set(expression, traits);
    }
    return traits;
  }

  reads(expression: Expression, bits: number): boolean {
    return (this.of(expression).reads & bits) !== 0;
  }

  shapeOfColumn(column: Column): number {
    return this.number(`column ${column.id}`);
  }

  private compute(expression: Expression): Traits {
    let key = `${expression.kind} ${this.detailOf(expression)}`;
    let reads = this.ownReads(expression);
    for (const operand of operandsOf(expression)) {
      const traits = this.of(operand);
      key += `\0${traits.shape}`;
      reads |= traits.reads;
    }
    return { shape: this.number(key), reads };
  }

  private number(key: string): number {
    const shape = this.shapes.get(key) ?? this.shapes.size;
    this.shapes.set(key, shape);
    return shape;
  }

  private ownReads(expression: Expression): number {
    switch (expression.kind) {
      case 'column':
        return this.origins.get(expression.column) ?? READS.input;
      case 'unresolved':
        return READS.input;
      case 'hole':
        return expression.constant ? 0 : READS.hole;
      case 'word':
        return expression.varies ? READS.varying : 0;
      case 'subquery':
        return this.correlations.get(expression.query.id)?.length ? READS.input : 0;
      default:
        return 0;
    }
  }

  private detailOf(expression: Expression): string | number {
    switch (expression.kind) {
      case 'column':
        return expression.column.id;
      case 'literal':
        return `${expression.type} ${expression.value}`;
      case 'hole':
        return this.shapes.size;
      case 'unresolved':
        return `${expression.qualifier ?? ''}.${expression.name}`.toLowerCase();
      case 'word':
        return expression.word;
      case 'compare':
        return expression.operator;
      case 'is':
        return `${expression.test} ${String(expression.negated)}`;
      case 'between':
      case 'in':
        return String(expression.negated);
      case 'cast':
        return [expression.type.name, expression.safe, ...expression.type.parameters].join(' ');
      case 'call':
        return expression.name;
      case 'subquery':
        return expression.query.id;
      default:
        return '';
    }
  }
}

/** A copy of an expression with each direct part replaced. */
export function mapOperands(
  expression: Expression,
  map: (operand: Expression) => Expression,
): Expression {
  switch (expression.kind) {
    case 'column':
    case 'literal':
    case 'hole':
    case 'unresolved':
    case 'word':
      return expression;
    case 'alias':
    case 'not':
    case 'is':
    case 'cast':
      return { ...expression, operand: map(expression.operand) };
    case 'and':
    case 'or':
      return { ...expression, operands: expression.operands.map(map) };
    case 'compare':
      return { ...expression, left: map(expression.left), right: map(expression.right) };
    case 'between': {
      const { operand, low, high } = expression;
      return { ...expression, operand: map(operand), low: map(low), high: map(high) };
    }
    case 'in':
      return { ...expression, operand: map(expression.operand), list: expression.list.map(map) };
    case 'case':
      return {
        ...expression,
        branches: expression.branches.map((each) => ({
          when: map(each.when),
          then: map(each.then),
        })),
        otherwise: expression.otherwise && map(expression.otherwise),
      };
    case 'call':
      return { ...expression, arguments: expression.arguments.map(map) };
    case 'subquery':
      return expression.operand ? { ...expression, operand: map(expression.operand) } : expression;
  }
}
