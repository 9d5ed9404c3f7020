import type { Span } from '../../text/span';
import type {
  Call,
  Expression,
  From,
  Grouping,
  Literal,
  Name,
  Operation,
  Query,
  Select,
  Star,
} from '../syntax';

// Builders for the nodes that several rules make, often for syntax that is shorthand for them.

export function operation(
  span: Span,
  operator: string,
  operands: readonly Expression[],
  negated = false,
): Operation {
  return { kind: 'operation', span, operator, negated, operands };
}

export function stringLiteral(span: Span, value: string): Literal {
  return { kind: 'literal', span, type: 'string', value };
}

export function hole(span: Span, constant = false): Expression {
  return { kind: 'hole', span, constant };
}

export function plainCall(span: Span, name: string, operands: readonly Expression[]): Call {
  const path = [impliedName(span, name)];
  return {
    kind: 'call',
    span,
    name,
    path,
    arguments: operands,
    distinct: false,
    ignoreNulls: false,
    order: [],
  };
}

/** A name that is not in the text. Its span is empty. */
export function impliedName({ start }: Span, text: string): Name {
  return { span: { start, end: start }, text, quoted: false, unknown: false };
}

export function star(span: Span): Star {
  return { kind: 'star', span, qualifier: [], except: [], replace: [], rename: [] };
}

export function selectAll(span: Span, from: From): Select {
  const items = [star({ start: span.start, end: span.start })];
  return { kind: 'select', span, items, from, windows: [], holes: [] };
}

export function subquery(query: Query, alias?: Name): Extract<From, { kind: 'subquery' }> {
  return { kind: 'subquery', span: query.span, query, lateral: false, alias };
}

/** A hole that ends a clause on its own, unlike that of `a = HOLE`, may hold further clauses. */
export function trailingHole(last: Grouping | undefined): Span | undefined {
  const part = last?.kind === 'spliced' ? last.parts.at(-1) : last;
  return part?.kind === 'hole' && !part.constant ? part.span : undefined;
}
