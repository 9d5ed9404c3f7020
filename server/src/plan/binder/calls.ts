import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Expression, Measure, Ordering, WindowCall } from '../plan';
import { call, hole, reference } from './builder';
import { expandInSelect } from './expand';
import {
  AGGREGATE_FUNCTIONS,
  DATE_PART_ARGUMENTS,
  DATE_PARTS,
  KEYWORD_ARGUMENTS,
  ROW_FUNCTIONS,
} from './functions';
import { spellingOf, UNNAMED } from './names';
import { findQualifier, isListed, rowOf } from './resolve';
import type { BindExpression, Scope } from './scope';
import { READS } from './structure';
import { returnsRows } from './table-functions';

/** Binds a function call. One that aggregates, ranks or returns rows becomes a column. */
export function bindCall(written: syntax.Call, scope: Scope, bind: BindExpression): Expression {
  const { span, over } = written;
  const { name, receiver } = calleeOf(written, scope);
  const node = receiver ? { ...written, arguments: [receiver, ...written.arguments] } : written;
  const canLift =
    scope.clause !== 'from' && scope.clause !== 'where' && scope.inside !== 'aggregate';

  const allowsWindow = scope.clause !== 'group' && scope.clause !== 'having';
  if (canLift && over && allowsWindow) {
    const window = scope.within('window', () => ({
      ...bindMeasure(node, name, scope, bind),
      over: bindWindow(over, scope, bind),
    }));
    scope.windows.push(window);
    scope.structure.origins.set(window.column, READS.window);
    return reference(window.column, span);
  }
  if (canLift && !over && scope.clause !== 'group' && aggregates(node, name)) {
    const measure = scope.within('aggregate', () => bindMeasure(node, name, scope, bind));
    scope.measures.push(measure);
    scope.structure.origins.set(measure.column, READS.measure);
    return reference(measure.column, span);
  }
  const operands = bindArguments(node, name, scope, bind);
  if (written.path.some((part) => part.unknown)) return hole(span);
  if (canLift && returnsRows(name, scope.environment.dialect)) {
    const [column] = expandInSelect(node, operands, [], scope).columns;
    return column ? reference(column, span) : hole(span);
  }
  return canonical(name, operands, span);
}

export function bindOrdering(item: syntax.Ordering, expression: Expression): Ordering {
  return { span: item.span, expression, descending: item.descending, nulls: item.nulls };
}

/** A qualified function keeps its qualifier, since `safe.f` and `my.f` do not behave as `f` does. */
function calleeOf(node: syntax.Call, scope: Scope): { name: string; receiver?: syntax.Expression } {
  const [first] = node.path;
  const qualifier = node.path.slice(0, -1);
  const last = qualifier.at(-1);
  if (!first || !last) return { name: node.name };
  const prefix = qualifier.map((part) => part.text.toLowerCase()).join('.');
  if (prefix === 'pg_catalog') return { name: node.name };
  const isColumn =
    scope.lambdaParameters.includes(prefix) ||
    (qualifier.length > 1 ? findQualifier([first], scope) !== undefined : isListed(first, scope));
  if (!isColumn || !scope.environment.dialect.chainsCalls)
    return { name: `${prefix}.${node.name}` };
  const span = { start: first.span.start, end: last.span.end };
  return { name: node.name, receiver: { kind: 'name', path: qualifier, span } };
}

function aggregates({ distinct, filter, order, limit }: syntax.Call, name: string): boolean {
  if (AGGREGATE_FUNCTIONS.has(name)) return true;
  return distinct || order.length > 0 || filter !== undefined || limit !== undefined;
}

function bindMeasure(node: syntax.Call, name: string, scope: Scope, bind: BindExpression): Measure {
  const [first] = node.arguments;
  const countsRows =
    name === 'count' && !node.distinct && first?.kind === 'star' && first.qualifier.length === 0;
  const operands = countsRows ? [] : bindArguments(node, name, scope, bind);
  return {
    name,
    arguments: operands,
    distinct: node.distinct,
    // In `lag(f(x) IGNORE NULLS)` the words follow the inner call, and are about the outer one.
    ignoreNulls: node.ignoreNulls || (first?.kind === 'call' && first.ignoreNulls && !first.over),
    filter: node.filter && bind(node.filter, scope),
    order: node.order.map((item) => bindOrdering(item, bind(item.expression, scope))),
    limit: node.limit && bind(node.limit, scope),
    column: scope.environment.builder.column(UNNAMED, node.span),
  };
}

function bindWindow(
  spec: syntax.WindowSpec,
  scope: Scope,
  bind: BindExpression,
): WindowCall['over'] {
  let { partition, order, frame } = spec;
  const unknown: Expression[] = [];
  const used = new Set<syntax.WindowSpec>();
  for (let { base } = spec; base;) {
    const named = base.unknown ? undefined : scope.namedWindows.first(spellingOf(base));
    if (!named || used.has(named)) {
      unknown.push(hole(base.span));
      break;
    }
    used.add(named);
    if (partition.length === 0) ({ partition } = named);
    if (order.length === 0) ({ order } = named);
    frame ??= named.frame;
    ({ base } = named);
  }
  const orderings = order.map((item) => bindOrdering(item, bind(item.expression, scope)));
  return {
    span: spec.span,
    partition: [...partition.map((expression) => bind(expression, scope)), ...unknown],
    order:
      orderings.length > 0
        ? orderings
        : unknown.map((expression) => ({ span: expression.span, expression, descending: false })),
    frame: frame && { unit: frame.unit, from: frame.from, to: frame.to, excludes: frame.excludes },
  };
}

function bindArguments(
  node: syntax.Call,
  name: string,
  scope: Scope,
  bind: BindExpression,
): Expression[] {
  const keyword = keywordPosition(node, scope);
  return node.arguments.map((argument, index) => {
    const { span } = argument;
    const word = index === keyword ? wordOf(argument) : undefined;
    if (word !== undefined) return { kind: 'word', word, varies: false, span };
    const alias = index === 0 && argument.kind === 'name' ? argument.path : [];
    const [only] = alias;
    if (only && alias.length === 1 && ROW_FUNCTIONS.has(name)) {
      const table = scope.environment.dialect.tableAsValue
        ? findQualifier(alias, scope)
        : undefined;
      if (table && !table.source.value && !isListed(only, scope)) {
        scope.environment.builder.mentionRelation(only, table.source.relation);
        return rowOf([table.source], span, scope, table.owner);
      }
    }
    return bind(argument, scope);
  });
}

/** Which argument is a date part or another keyword, if any is. */
function keywordPosition(node: syntax.Call, scope: Scope): number | undefined {
  const takes = DATE_PART_ARGUMENTS.get(node.name);
  if (!takes) return KEYWORD_ARGUMENTS.get(node.name);
  if (node.arguments.length < takes.arity) return undefined;
  const { positions } = takes;
  const quoted = node.arguments.some(
    (argument, index) =>
      positions.includes(index) &&
      argument.kind === 'literal' &&
      DATE_PARTS.has(argument.value.toLowerCase()),
  );
  if (quoted) return undefined;
  const parts = positions.filter((position) => {
    const argument = node.arguments[position];
    if (argument?.kind === 'call') return argument.name === 'week' && position > 0;
    return argument !== undefined && DATE_PARTS.has(wordOf(argument) ?? '');
  });
  return scope.environment.dialect.datePartLast ? parts.at(-1) : parts[0];
}

/** A bare word, or one with brackets after it: `week(monday)`, `varchar(10)`. */
function wordOf(argument: syntax.Expression): string | undefined {
  if (argument.kind === 'call') {
    const inner = argument.arguments.map((each) =>
      each.kind === 'literal' ? each.value : wordOf(each),
    );
    return inner.includes(undefined) ? undefined : `${argument.name}(${inner.join(', ')})`;
  }
  const only = argument.kind === 'name' && argument.path.length === 1 && argument.path[0];
  return only && !only.unknown ? only.text.toLowerCase() : undefined;
}

function canonical(name: string, operands: readonly Expression[], span: Span): Expression {
  const [first, second, third] = operands;
  if (!first) return call(name, operands, span);
  const isNull = (negated: boolean): Expression => {
    return { kind: 'is', test: 'null', negated, operand: first, span: second ? first.span : span };
  };
  switch (name) {
    case 'ifnull':
    case 'nvl':
      return call('coalesce', operands, span);
    case 'isnull':
      return second ? call('coalesce', operands, span) : isNull(false);
    case 'isnotnull':
      return isNull(true);
    case 'equal_null':
      if (!second) break;
      return { kind: 'compare', operator: 'not distinct', left: first, right: second, span };
    case 'if':
    case 'iff':
    case 'iif':
    case 'nvl2': {
      if (!second) break;
      const when = name === 'nvl2' ? isNull(true) : first;
      return { kind: 'case', branches: [{ when, then: second }], otherwise: third, span };
    }
    // With a namespace and a name it is a hash, and not random.
    case 'uuid_string':
      return call(second ? 'uuid_v5' : name, operands, span);
    case 'decode':
      if (third) return decode(first, operands.slice(1), span);
  }
  return call(name, operands, span);
}

function decode(left: Expression, rest: readonly Expression[], span: Span): Expression {
  const branches = rest.flatMap((right, index) => {
    const then = rest[index + 1];
    if (index % 2 === 1 || !then) return [];
    // DECODE matches NULL with NULL.
    const operator = right.kind === 'literal' && right.type !== 'null' ? '=' : 'not distinct';
    const when: Expression = { kind: 'compare', operator, left, right, span: right.span };
    return [{ when, then }];
  });
  return { kind: 'case', branches, otherwise: rest.length % 2 ? rest.at(-1) : undefined, span };
}
