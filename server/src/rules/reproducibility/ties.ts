import { familyOf } from '../../facts/data-types';
import { resolved } from '../../facts/definitions';
import { closure } from '../../facts/dependencies';
import type { RelationFacts, Value } from '../../facts/facts';
import { RANDOM } from '../../facts/functions';
import { inputsTo } from '../../facts/inputs';
import { assumingNonNull, type Key, keysOf } from '../../facts/keys';
import { seemsToPick } from '../../facts/looseness';
import { isNamedAsId, isNamedAsInstant } from '../../facts/names';
import { spellingOf } from '../../facts/signature';
import { usageOf, type Use } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Expression, Measure, Ordering, Plan, Relation, Sort, Window } from '../../plan/plan';
import { columnsIn, conjunctsOf, operandsOf, outputOf } from '../../plan/walk';
import { nameOfValue } from '../groupings';
import type { RuleContext } from '../rule';
import { shownName } from '../shown-name';

/** What is known of rows that agree on some expressions. */
export interface Ties {
  /** Whether they agree on this too. */
  settles(value: Expression | Column): boolean;
  /** The columns by which an expression can tell them apart. */
  openIn(expression: Expression): readonly Column[];
  /**
   * The keys of the input, or of a relation with the same rows, each with the columns that are left
   * free. The nearest comes first.
   */
  keys(of?: Relation): { readonly key: Key<Column>; readonly free: readonly Column[] }[];
}

/** Undefined if no two rows agree on them, or if what could not be read might see to that. */
export function tiesOn(
  expressions: readonly Expression[],
  input: Relation,
  context: RuleContext,
): Ties | undefined {
  const { facts, plan } = context;
  const scope = facts.over(input);
  if (expressions.some((each) => inputsTo(each, scope).unread)) return undefined;
  // Whoever sorts at random does not want the same rows each time.
  if (expressions.some((each) => isRandom(resolved(each, plan)))) return undefined;
  const given = expressions.map((each) => scope.of(each));
  // Rows with no value in a key are not what a key's test is about.
  const nonNull = assumingNonNull(given);
  const reached = closure(
    scope.facts.dependencies,
    given.map(({ value }) => value),
    nonNull,
  );
  if (reached.has(scope.input.row)) return undefined;
  const hasIn = (rows: RelationFacts, column: Column) => reached.has(valueOf(column, rows));
  const has = (column: Column) => hasIn(scope.input, column);
  const computed = new Set(
    expressions.flatMap((each) => (each.kind === 'column' ? [] : (spellingOf(each, scope) ?? []))),
  );
  const open = new Map<Expression, readonly Column[]>();
  const openIn = (part: Expression): readonly Column[] => {
    if (part.kind === 'column') return has(part.column) ? [] : [part.column];
    let columns = open.get(part);
    if (!columns) {
      const shared = computed.size > 0 && computed.has(spellingOf(part, scope) ?? '');
      columns = shared ? [] : [...new Set(operandsOf(part).flatMap(openIn))];
      open.set(part, columns);
    }
    return columns;
  };
  return {
    openIn,
    settles(value) {
      if (!('kind' in value)) return has(value);
      if (expressions.includes(value) || reached.has(scope.of(value).value)) return true;
      return inputsTo(value, scope).repeatable && openIn(value).length === 0;
    },
    keys: (of = input) =>
      (scope.input.obscured || keepsUnseenRank(input, context) ? [] : keysOf(facts.at(of)))
        .map((key) => ({ key, free: key.columns.filter((column) => !hasIn(facts.at(of), column)) }))
        // A row number makes a key of anything, and so does not show that rows can tie.
        .filter(
          ({ free }) =>
            free.length > 0 &&
            !free.some((column) => facts.at(of).columns.get(column)?.traits.rank),
        )
        .sort((a, b) => a.free.length - b.free.length),
  };
}

/** The columns of an operator's input in which tied rows can differ, as read after it or by `calls`. */
export function differingAfter(
  operator: Window | Sort,
  ties: Ties,
  context: RuleContext,
  calls: readonly Measure[] = [],
): Column[] {
  const usage = usageOf(context);
  const comesLater = ({ by, role, call }: Use) =>
    role === 'output' ||
    (by === operator ? calls.some((each) => each === call) : by.id > operator.id);
  const reads = ({ within }: Use, column: Column) =>
    !within || ties.openIn(within).includes(column) || !columnsIn(within).includes(column);
  // An ORDER BY with no LIMIT changes no row.
  const decides = ({ by, into, role }: Use) =>
    (!into || role === 'group') &&
    (role !== 'order' || by.kind !== 'sort' || by.limit !== undefined);
  const counts = (use: Use) =>
    usage.counts(use) &&
    (decides(use) ||
      (!!use.into &&
        [...usage.flowOf(use.into, () => true)].some((each) => usage.usesOf(each).some(decides))));
  return outputOf(operator.input).filter(
    (column) =>
      !ties.settles(column) &&
      usage.usesOf(column).some((use) => comesLater(use) && counts(use) && reads(use, column)),
  );
}

export function valuesOf(order: readonly Ordering[]): Expression[] {
  return order.map(({ expression }) => expression);
}

export function namesOf(expressions: readonly Expression[], plan: Plan): string[] {
  return [...new Set(expressions.map((each) => shownName(each, plan)))];
}

/** Whether a name suggests that one of the others fixes it: `week_end`, beside `week_start`. */
export function seemsFixedBy(name: string, others: readonly string[]): boolean {
  const stemOf = (each: string) => each.toLowerCase().split('_').find(Boolean);
  return (
    !isNamedAsId(name) && name !== '' && others.some((other) => stemOf(other) === stemOf(name))
  );
}

/** Whether an order has a time of day in it, on which rows seldom tie. */
export function ordersByInstant(
  order: readonly Expression[],
  input: Relation,
  { facts }: RuleContext,
): boolean {
  const scope = facts.over(input);
  return order.some((value) => {
    const { type, traits } = scope.of(value);
    if (traits.wholeDay || familyOf(type) === 'date') return false;
    return familyOf(type) === 'timestamp' || isNamedAsInstant(nameOfValue(value));
  });
}

/** Whether an ORDER BY sorts nothing: it has no items, or only such as `1` and `(select null)`. */
export function isConstantOrder(order: readonly Ordering[]): boolean {
  return valuesOf(order).every(isConstant);
}

function isConstant(expression: Expression): boolean {
  if (expression.kind === 'cast' || expression.kind === 'alias')
    return isConstant(expression.operand);
  if (expression.kind !== 'subquery') return expression.kind === 'literal';
  const { query } = expression;
  return query.kind === 'project' && query.items.every((item) => isConstant(item.expression));
}

/** The ORDER BY of the subquery or CTE that the rows come straight from, which engines often keep. */
export function isPresorted(input: Relation): boolean {
  if (input.kind === 'sort') return input.order.length > 0 || isPresorted(input.input);
  if (input.kind === 'cte') return isPresorted(input.cte.body);
  return (input.kind === 'project' || input.kind === 'filter') && isPresorted(input.input);
}

const NAMED_AS_ROW_NUMBER = /(?:^|_)(?:rn|row_?num|row_number)(?:_|$)/i;

/** After `rn = 1`, on a row number that was made out of sight, the rows have a key that is not known. */
function keepsUnseenRank(rows: Relation, context: RuleContext): boolean {
  if (rows.kind === 'cte') return keepsUnseenRank(rows.cte.body, context);
  if (rows.kind === 'project' || rows.kind === 'window')
    return keepsUnseenRank(rows.input, context);
  if (rows.kind !== 'filter') return false;
  const picks = (conjunct: Expression) =>
    NAMED_AS_ROW_NUMBER.test(nameOfValue(conjunct)) &&
    seemsToPick(conjunct, context.facts.over(rows.input));
  return conjunctsOf(rows.condition).some(picks) || keepsUnseenRank(rows.input, context);
}

function isRandom(expression: Expression): boolean {
  return expression.kind === 'call' && RANDOM.has(expression.name);
}

function valueOf(column: Column, { columns }: RelationFacts): Value {
  return columns.get(column)?.value ?? -1;
}
