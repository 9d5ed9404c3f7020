import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Expression, Filter, Ordering, ProjectItem, Relation, WindowCall } from '../plan';
import { expressionsOfCall } from '../walk';
import { call, reference, text } from './builder';
import { bindOrdering } from './calls';
import { bindExpression } from './expressions';
import { bindFrom } from './from';
import { Grouping } from './grouping';
import { type Bound, Listing } from './listing';
import { spellingOf, UNNAMED } from './names';
import { bindSortValue, orderByAll, OverProject, sorted, type SortValue } from './ordering';
import { type Clause, type Environment, type Read, Scope, type Use } from './scope';
import { SelectList } from './select-list';
import { READS } from './structure';
import { holeOver, opaque, renamed } from './tables';

/**
 * Binds one SELECT with the ORDER BY and LIMIT that follow it. Every expression is first bound over
 * the FROM clause; the operators are built after that, when all aggregates and windows are known.
 */
export function bindSelect(
  select: syntax.Select,
  query: Pick<syntax.Query, 'order' | 'limit'>,
  environment: Environment,
  use: Use,
): Bound {
  const { builder } = environment;
  const { span } = select;
  const scope = new Scope(environment, select);
  const from = select.from ? bindFrom(select.from, scope) : withoutFrom(select, scope);
  const tables = scope.tables.sources.map(({ alias, relation }) => {
    return { alias: alias?.name ?? '', relation };
  });
  builder.selects.push({
    span: { start: span.start, end: query.order?.span.end ?? span.end },
    tables,
  });

  const clauses = bindClauses(select, query.order, scope, use);
  const bound = new Stack(select, scope, clauses).build(from, query, use);
  return select.as === 'struct' && use.asValue ? asStruct(bound, span, environment) : bound;
}

/** One row of no columns, unless a hole ends the select list and so may hold a FROM clause. */
function withoutFrom({ items, span }: syntax.Select, scope: Scope): Relation {
  const { environment } = scope;
  const last = items.at(-1);
  const unaliased = last?.kind === 'expression' && !last.alias ? last.expression : undefined;
  if (!last || (last.kind !== 'hole' && unaliased?.kind !== 'spliced')) {
    return environment.builder.add({ kind: 'values', span, columns: [], rows: [[]], open: false });
  }
  const unknown = opaque('hole', last.span, environment);
  scope.tables.add({ ...unknown, anyAlias: true });
  return unknown.relation;
}

type Condition = Exclude<Filter['clause'], 'sample'>;
type Clauses = ReturnType<typeof bindClauses>;

function bindClauses(
  select: syntax.Select,
  order: syntax.OrderBy | undefined,
  scope: Scope,
  use: Use,
) {
  const condition = (clause: Clause, written: syntax.Expression | undefined) => {
    scope.clause = clause;
    return written && bindExpression(written, scope);
  };
  for (const { name, window } of select.windows) scope.namedWindows.add(spellingOf(name), window);
  scope.clause = 'select';
  const list = new SelectList(scope);
  for (const item of select.items) {
    if (select.as === 'value' && !use.asValue) list.addFields(item);
    else list.add(item);
  }
  const where = condition('where', select.where);
  scope.clause = 'group';
  const grouping = new Grouping(scope);
  if (select.group) grouping.bind(select.group, list);
  const having = condition('having', select.having);
  const qualify = condition('qualify', select.qualify);
  scope.clause = 'order';
  const on = select.distinct?.on?.map((value) => bindSortValue(value, list, scope));
  const sort = (order?.items ?? []).map((item) => {
    return { item, value: bindSortValue(item.expression, list, scope) };
  });
  return { list, where, grouping, having, qualify, on, sort };
}

/** Builds the operators of one SELECT, from the inside out. */
class Stack {
  private readonly grouped: boolean;
  /** What each clause is evaluated over. */
  private readonly inputs: Partial<Record<Clause | 'window', Relation>> = {};

  constructor(
    private readonly select: syntax.Select,
    private readonly scope: Scope,
    private readonly clauses: Clauses,
  ) {
    const { group, having } = select;
    // Some engines take HAVING with no aggregate for a filter of rows.
    const filtersRows = clauses.having && scope.structure.reads(clauses.having, READS.input);
    this.grouped = !!group || scope.measures.length > 0 || (!!having && !filtersRows);
  }

  build(from: Relation, query: Pick<syntax.Query, 'order' | 'limit'>, use: Use): Bound {
    const { select, scope, clauses } = this;
    const { environment } = scope;
    const { builder } = environment;
    const { list, grouping } = clauses;
    const { span, distinct } = select;
    const { items, listing } = list.complete((item) => {
      if (list.open) grouping.groupByAll(item);
      return this.lift(item.expression);
    });
    const input = this.buildInput(from);

    const output = new OverProject(items, scope);
    const read = ({ selected, expression }: SortValue) =>
      selected ? expression : output.read(this.lift(expression));
    const expressions = clauses.on?.map(read);
    const order = query.order?.all
      ? orderByAll(query.order.all, listing)
      : clauses.sort.map(({ item, value }) => bindOrdering(item, read(value)));
    const hasHelpers = output.helpers.length > 0;
    items.push(...output.helpers);

    const { open, passesOn } = list;
    const alias = hasHelpers ? undefined : use.alias;
    const project = builder.add({ kind: 'project', span, input, items, open, passesOn, alias });
    this.recordMentions(project);

    let relation: Relation = project;
    const maybeDistinct = this.holeBeforeItems();
    if (maybeDistinct) relation = holeOver(relation, maybeDistinct, true, environment);
    if (distinct) {
      const on = expressions && { expressions, order };
      relation = builder.add({ kind: 'distinct', span: distinct.span, input: relation, on });
    }
    const limit = query.limit ?? select.top;
    const maybeOrder = query.limit && !query.order ? this.holeAtEnd() : undefined;
    if (maybeOrder) relation = holeOver(relation, maybeOrder, false, environment);
    relation = sorted(relation, order, { order: query.order, limit }, environment);
    if (!hasHelpers) return { relation, listing };
    const name = use.alias === undefined ? undefined : { text: use.alias };
    return renamed({ relation, listing }, [], { span, alias: name }, environment);
  }

  /** Everything between the FROM clause and the Project. */
  private buildInput(from: Relation): Relation {
    const { select, scope, clauses, inputs } = this;
    const { builder } = scope.environment;
    const { grouping } = clauses;
    const { keys } = grouping;
    const expandsBefore = this.firstReaderOfExpansions();
    const lift = (operand: Expression) => this.lift(operand);

    inputs.where = from;
    let relation = this.filtered(from, 'where', clauses.where);
    if (expandsBefore === 'group') relation = this.expanded(relation, (operand) => operand);
    inputs.group = relation;
    if (this.grouped) {
      const maybeGroup = this.holeForGroupBy();
      relation = builder.add({
        kind: 'aggregate',
        span: select.group?.span ?? select.span,
        input: relation,
        keys,
        openKeys: grouping.openKeys || maybeGroup !== undefined,
        sets: grouping.sets,
        measures: scope.measures,
      });
      if (maybeGroup) relation = holeOver(relation, maybeGroup, true, scope.environment);
    }
    relation = this.holesAfter('group', relation);
    if (expandsBefore === 'having') relation = this.expanded(relation, lift);
    inputs.having = relation;
    relation = this.filtered(relation, 'having', clauses.having && this.lift(clauses.having));
    inputs.window = relation;
    const [first] = scope.windows;
    if (first) {
      const calls = this.grouped ? scope.windows.map((each) => this.liftCall(each)) : scope.windows;
      relation = builder.add({ kind: 'window', span: first.column.span, input: relation, calls });
    }
    inputs.qualify = relation;
    relation = this.filtered(relation, 'qualify', clauses.qualify && this.lift(clauses.qualify));
    if (expandsBefore === 'select') relation = this.expanded(relation, lift);
    inputs.select = inputs.order = relation;
    return relation;
  }

  /** Calls that return rows are evaluated last, unless an earlier clause reads their values. */
  private firstReaderOfExpansions(): 'group' | 'having' | 'select' {
    const { expansions, structure, measures, windows } = this.scope;
    if (expansions.length === 0) return 'select';
    const { grouping, having, qualify } = this.clauses;
    const reads = (values: readonly (Expression | undefined)[], bits: number = READS.expansion) =>
      values.some((value) => value && structure.reads(value, bits));
    const operands = expansions.flatMap(({ expand }) => expand.arguments);
    const keys = grouping.keys.map((key) => key.expression);
    if (reads(operands, READS.window)) return 'select';
    if (reads([...keys, ...measures.flatMap(expressionsOfCall)])) return 'group';
    return reads([having, qualify, ...windows.flatMap(expressionsOfCall)]) ? 'having' : 'select';
  }

  private filtered(input: Relation, clause: Condition, condition: Expression | undefined) {
    if (!condition) return input;
    const { builder } = this.scope.environment;
    const { span } = this.select[clause] ?? condition;
    return this.holesAfter(clause, builder.add({ kind: 'filter', span, clause, input, condition }));
  }

  /** A hole that ends a clause may hold later ones, which can only drop rows. */
  private holesAfter(clause: Condition | 'group', input: Relation): Relation {
    const found = this.select.holes.find(({ after }) => after === clause);
    return found ? holeOver(input, found.span, false, this.scope.environment) : input;
  }

  /** A hole that stands where the GROUP BY of an aggregating query would. */
  private holeForGroupBy(): Span | undefined {
    const { group, from, where, holes, items } = this.select;
    if (group) return undefined;
    if (where) return holes.find(({ after }) => after === 'where')?.span;
    if (from) return holeAtEndOf(from);
    return items.findLast((item) => item.kind === 'hole')?.span;
  }

  /** A hole that ends the SELECT, and so may hold the ORDER BY of a LIMIT that follows. */
  private holeAtEnd(): Span | undefined {
    const { from, holes, span } = this.select;
    const last = holes.at(-1)?.span ?? (from && holeAtEndOf(from));
    return last?.end === span.end ? last : undefined;
  }

  /** `SELECT HOLE a`: the hole may be DISTINCT. Groups are distinct already, so they survive it. */
  private holeBeforeItems(): Span | undefined {
    const [first, second] = this.select.items;
    if (this.grouped || this.select.distinct || first?.kind !== 'hole') return undefined;
    return second && second.span.start <= first.span.start ? first.span : undefined;
  }

  private expanded(input: Relation, lift: (operand: Expression) => Expression): Relation {
    let left = input;
    for (const { expand, outer } of this.scope.expansions) {
      expand.arguments = expand.arguments.map(lift);
      left = this.scope.environment.builder.add({
        kind: 'join',
        span: expand.span,
        keywords: expand.span,
        type: outer ? 'left' : 'inner',
        written: 'cross',
        left,
        right: expand,
        lateral: true,
        nearest: false,
        merged: [],
      });
    }
    return left;
  }

  private lift(expression: Expression): Expression {
    return this.grouped ? this.clauses.grouping.liftWhole(expression) : expression;
  }

  private liftCall(window: WindowCall): WindowCall {
    const lift = (value: Expression) =>
      this.scope.structure.of(value).reads === 0 ? value : this.lift(value);
    const liftOrder = (order: readonly Ordering[]) =>
      order.map((item) => ({ ...item, expression: lift(item.expression) }));
    const { over } = window;
    return {
      ...window,
      arguments: window.arguments.map(lift),
      filter: window.filter && lift(window.filter),
      order: liftOrder(window.order),
      over: { ...over, partition: over.partition.map(lift), order: liftOrder(over.order) },
    };
  }

  private recordMentions(project: Relation): void {
    const { scope, inputs } = this;
    const { builder } = scope.environment;
    const inputOf = ({ clause, inside }: Read) => inputs[inside === 'window' ? 'window' : clause];
    for (const read of scope.reads) {
      const early =
        read.clause === 'where' || read.clause === 'group' || read.inside === 'aggregate';
      const moved = early ? undefined : this.clauses.grouping.moved.get(read.reference);
      const beforeAggregate = read.clause !== 'where' && this.grouped && !moved;
      const relation = beforeAggregate ? inputs.group : inputOf(read);
      if (relation) builder.mentionColumn(read.span, moved ?? read.reference.column, relation);
    }
    for (const { span, column } of scope.itemReads) builder.mentionColumn(span, column, project);
  }
}

function holeAtEndOf(from: syntax.From): Span | undefined {
  if (from.kind === 'hole') return from.span;
  if (from.kind !== 'join') return undefined;
  let last = from.on;
  while (last?.kind === 'operation' || last?.kind === 'spliced') {
    last = (last.kind === 'operation' ? last.operands : last.parts).at(-1);
  }
  if (last?.kind === 'hole' && !last.constant && last.span.end === from.span.end) return last.span;
  return from.on ? undefined : holeAtEndOf(from.right);
}

function asStruct(
  { relation: input, listing }: Bound,
  span: Span,
  environment: Environment,
): Bound {
  const { builder, dialect } = environment;
  const fields = listing.columns.flatMap((field) => [
    text(field.name, span),
    reference(field, span),
  ]);
  const column = builder.column(UNNAMED, span);
  const items: ProjectItem[] = [
    { column, expression: call('struct', fields, span), written: 'bare' },
  ];
  const relation = builder.add({ kind: 'project', span, input, items, open: false, passesOn: [] });
  return { relation, listing: new Listing(dialect, [column]) };
}
