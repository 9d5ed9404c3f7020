import { nameOf } from '../../facts/cardinality';
import { definitionOf } from '../../facts/definitions';
import type { Column } from '../../plan/expression';
import type { Expression, Measure, Plan, Relation } from '../../plan/plan';
import { columnsIn, outputOf } from '../../plan/walk';
import { operationsIn, type Occurrence } from '../../rules/joins/occurrences';
import type { RuleContext } from '../../rules/rule';
import type { Claim, Suspect } from '../claim';
import { againstIntended } from '../differences';
import type { Arrange } from '../rows/aim';
import type { Demands } from '../rows/demands';
import { termOf, type Row } from '../rows/terms';

export function occurrenceOf({ report, context }: Suspect): Occurrence | undefined {
  return operationsIn(context).find(({ part }) => part === report.at);
}

/** The claim that an expression gives other rows than the one that was meant. */
export function misreading(
  occurrence: Occurrence,
  { meant, cause, arrange }: { meant: Expression; cause: string; arrange: Arrange },
): Claim {
  const { part, relation, into } = occurrence;
  const intended = { expressions: new Map([[part, meant]]) };
  const both: Arrange = (demands, row, earlier) =>
    arrange(demands, row, earlier) && letsDecide(occurrence, demands, row);
  return {
    aim: { through: [relation], blamed: relation, waived: [part], at: new Map([[relation, both]]) },
    last: relation,
    columns: into ? [into] : columnsIn(part),
    intended,
    check: (trial) => againstIntended(trial, intended, cause),
  };
}

/** Demands that what stands around an expression leaves the outcome to it. */
export function letsDecide(
  { part, ancestors, call }: Occurrence,
  demands: Demands,
  row: Row,
): boolean {
  const of = (expression: Expression) => termOf(expression, row);
  const path = [...ancestors, part];
  const isRead = !call?.filter || path.includes(call.filter) || demands.holds(of(call.filter));
  return (
    isRead &&
    ancestors.every((around, depth) => {
      const inner = path[depth + 1];
      if (around.kind === 'and' || around.kind === 'or') {
        const others = around.operands.filter((each) => each !== inner).map(of);
        return others.every((it) =>
          around.kind === 'and' ? demands.holds(it) : demands.fails(it),
        );
      }
      if (around.kind !== 'case') return true;
      for (const { when, then } of around.branches) {
        if (when === inner) {
          // Taking the branch shows only if it gives something.
          demands.sketch.any([() => demands.hasValue(of(then))]);
          return true;
        }
        if (then === inner) return demands.holds(of(when));
        if (!demands.fails(of(when))) return false;
      }
      return true;
    })
  );
}

/** Demands that a row falls into the same group as the first that came. */
export function together(keys: readonly Expression[]): Arrange {
  return (demands, row, [first]) =>
    !first ||
    keys.every((key) => {
      const [ours, theirs] = [termOf(key, row), termOf(key, first)];
      return demands.compare(ours, 'not distinct', theirs);
    });
}

/** An aggregate or window call, with the rows that it takes together. */
export interface GroupedCall {
  readonly operator: Relation;
  readonly input: Relation;
  readonly call: Measure;
  readonly keys: readonly Expression[];
  /** The operator's columns that tell the groups apart, and the call's. */
  readonly columns: readonly Column[];
}

export function callAt(at: unknown, { relations }: RuleContext): GroupedCall | undefined {
  for (const operator of relations) {
    if (operator.kind === 'window') {
      const call = operator.calls.find(({ column }) => column === at);
      if (!call) continue;
      const keys = call.over.partition;
      const columns = [...[...keys, ...call.arguments].flatMap(columnsIn), call.column];
      return { operator, input: operator.input, call, keys, columns };
    }
    if (operator.kind !== 'aggregate' && operator.kind !== 'pivot') continue;
    const { input } = operator;
    const calls = operator.kind === 'pivot' ? operator.cells : operator.measures;
    const call = calls.find(({ column }) => column === at);
    if (!call) continue;
    const items = operator.kind === 'pivot' ? operator.groups : operator.keys;
    const keys = items.map((item) => ('source' in item ? read(item.source) : item.expression));
    return { operator, input, call, keys, columns: [...items, call].map(({ column }) => column) };
  }
  return undefined;
}

export function read(column: Column): Expression {
  return { kind: 'column', column, span: column.span };
}

export function nullTest(operand: Expression, negated = false): Expression {
  return { kind: 'is', test: 'null', negated, operand, span: operand.span };
}

export function connected(
  kind: 'and' | 'or',
  first: Expression,
  ...rest: Expression[]
): Expression {
  return rest.length > 0 ? { kind, operands: [first, ...rest], span: first.span } : first;
}

export function coalesced(first: Expression, ...rest: Expression[]): Expression {
  return { kind: 'call', name: 'coalesce', arguments: [first, ...rest], span: first.span };
}

/** The name of the table, CTE or aliased subquery that a column is read from. */
export function holderOf(column: Column, plan: Plan): string | undefined {
  const isNamed = (relation: Relation) =>
    relation.kind === 'scan' ||
    relation.kind === 'cte' ||
    (relation.kind === 'project' && relation.alias !== undefined);
  const holder = plan.relations.find((it) => isNamed(it) && outputOf(it).includes(column));
  if (holder) return nameOf(holder);
  const definition = definitionOf(column, plan);
  if (!definition || definition.kind === 'call') return undefined;
  const [source, other] =
    definition.kind === 'copy' ? [definition.source] : columnsIn(definition.expression);
  return source && !other ? holderOf(source, plan) : undefined;
}
