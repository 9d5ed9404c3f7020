import type { Span } from '../../text/span';
import type { Column } from '../expression';
import type { Cte, Expression, Mention, Plan, Relation, SelectScope } from '../plan';
import type { Spelling } from './names';

type WithoutId<Each> = Each extends Relation ? Omit<Each, 'id'> : never;

/** Numbers the operators and columns of one plan in the order they are made. */
export class PlanBuilder {
  readonly ctes: Cte[] = [];
  readonly selects: SelectScope[] = [];
  private readonly relations: Relation[] = [];
  private readonly columns: Column[] = [];
  private readonly mentions: Mention[] = [];

  add<const Fields extends WithoutId<Relation>>(fields: Fields): Fields & { readonly id: number } {
    const relation = Object.assign(fields, { id: this.relations.length });
    this.relations.push(relation);
    return relation;
  }

  column({ name, quoted }: Spelling, span: Span): Column {
    const id = this.columns.length;
    const column: Column = quoted ? { id, name, span, quoted } : { id, name, span };
    this.columns.push(column);
    return column;
  }

  mentionColumn(span: Span, column: Column, relation: Relation): void {
    this.mentions.push({ kind: 'column', span, column, relation });
  }

  mentionRelation(name: { span: Span; text: string }, relation: Relation): void {
    this.mentions.push({ kind: 'relation', span: name.span, name: name.text, relation });
  }

  finish(root: Relation): Plan {
    const { relations, columns, ctes, mentions, selects } = this;
    return { root, relations, columns, ctes, mentions, selects };
  }
}

/** A query that is past one of the binder's limits. */
export class BindFault extends Error {
  constructor(
    readonly span: Span,
    message: string,
  ) {
    super(message);
  }
}

export function reference(column: Column, span: Span): Expression {
  return { kind: 'column', column, span };
}

export function hole(span: Span): Expression {
  return { kind: 'hole', constant: false, span };
}

export function text(value: string, span: Span): Expression {
  return { kind: 'literal', type: 'string', value, span };
}

export function call(name: string, operands: readonly Expression[], span: Span): Expression {
  return { kind: 'call', name, arguments: operands, span };
}

export function equality(left: Expression, right: Expression, span: Span): Expression {
  return { kind: 'compare', operator: '=', left, right, span };
}

export function allOf(operands: readonly Expression[], span: Span): Expression | undefined {
  return operands.length > 1 ? { kind: 'and', operands, span } : operands[0];
}
