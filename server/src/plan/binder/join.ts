import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Column } from '../expression';
import type { Computed, Expression, Join, Relation } from '../plan';
import { allOf, call, equality, hole } from './builder';
import { bindExpression } from './expressions';
import { keyOf, type Spelling, spellingOf } from './names';
import type { Meaning, Namespace } from './namespace';
import { expressionOf, meaningOf } from './resolve';
import { Scope } from './scope';

/** Binds a join's condition, and adds the right side's tables to the scope, which has the left's. */
export function joinSides(
  join: syntax.Join,
  sides: Pick<Join, 'left' | 'right' | 'lateral'>,
  rightTables: Namespace,
  scope: Scope,
): Relation {
  const { builder } = scope.environment;
  const { span, type, written, keywords, method } = join;
  const filters = type === 'semi' || type === 'anti';
  const { pairs, unknown } = pairsOf(join, scope, rightTables);

  const conditions = pairs.map((pair) => equality(pair.leftValue, pair.rightValue, pair.span));
  conditions.push(...unknown.map(hole));
  if (method === 'positional') conditions.push({ kind: 'word', word: method, varies: true, span });
  let both = scope;
  if (filters) {
    both = new Scope(scope.environment, scope.select);
    both.tables.absorb(scope.tables);
  }
  both.tables.absorb(rightTables);
  for (const condition of [join.on, join.match]) {
    if (condition) conditions.push(bindExpression(condition, both));
  }
  // In an ASOF join, the last USING column is the one that need only be near.
  const near = method === 'asof' && !join.match ? pairs.at(-1) : undefined;
  if (near) {
    const { leftValue: left, rightValue: right } = near;
    conditions[pairs.length - 1] = {
      kind: 'compare',
      operator: '>=',
      left,
      right,
      span: near.span,
    };
  }

  const merged: Computed[] = (type === 'full' ? pairs : []).map((pair) => ({
    column: builder.column(pair.name, pair.span),
    expression: call('coalesce', [pair.leftValue, pair.rightValue], pair.span),
  }));
  const relation = builder.add({
    kind: 'join',
    span,
    type,
    written,
    keywords,
    ...sides,
    condition: allOf(conditions, span),
    nearest: method === 'asof' || method === 'positional',
    merged,
  });

  const shared = pairs.map((pair, index) => {
    const column = merged[index]?.column;
    const takesRight = type === 'right' || (type === 'inner' && !pair.left.column && !near);
    const kept: Meaning = column ? { column, relation } : takesRight ? pair.right : pair.left;
    if (kept.column && join.using) builder.mentionColumn(pair.span, kept.column, kept.relation);
    return { ...pair, kept };
  });
  if (!filters && shared.length > 0) scope.tables.share(shared);
  return relation;
}

interface Pair {
  readonly name: Spelling;
  readonly span: Span;
  readonly left: Meaning;
  readonly right: Meaning;
  readonly leftValue: Expression;
  readonly rightValue: Expression;
}

/** The columns that USING or NATURAL equates, and the places that may stand for more of them. */
function pairsOf(join: syntax.Join, left: Scope, rightTables: Namespace) {
  const pairs: Pair[] = [];
  const unknown: Span[] = [];
  if (!join.using && join.written !== 'natural') return { pairs, unknown };
  const right = new Scope(left.environment, left.select, rightTables);
  const add = (name: Spelling, span: Span) => {
    const [one, other] = [meaningOf(name, left), meaningOf(name, right)];
    const leftValue = valueOf(one, name, span, left.tables);
    const rightValue = valueOf(other, name, span, rightTables);
    pairs.push({ name, span, left: one, right: other, leftValue, rightValue });
  };
  for (const name of join.using ?? []) {
    if (name.unknown) unknown.push(name.span);
    else add(spellingOf(name), name.span);
  }
  if (join.written === 'natural') {
    const common = new Map<string, Column>();
    for (const { listing } of left.tables.sources) {
      for (const column of listing.columns) {
        const isNew = column.name !== '' && !common.has(keyOf(column));
        if (isNew && rightTables.listed(column)) common.set(keyOf(column), column);
      }
    }
    for (const column of common.values()) add(column, join.keywords);
    if (left.tables.open.length + rightTables.open.length > 0) unknown.push(join.keywords);
  }
  return { pairs, unknown };
}

function valueOf(meaning: Meaning, name: Spelling, span: Span, tables: Namespace): Expression {
  const value = expressionOf(meaning, name, span);
  if (value.kind !== 'unresolved' || value.candidates.length > 0) return value;
  return { ...value, searched: tables.sources.map((source) => source.relation) };
}
