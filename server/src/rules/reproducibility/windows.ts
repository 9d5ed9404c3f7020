import { RANKS } from '../../facts/functions';
import { usageOf } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Expression, Window, WindowCall } from '../../plan/plan';
import { columnsIn, partsOf, withoutAlias } from '../../plan/walk';
import { words } from '../../text/words';
import { relationsOf, type RuleContext } from '../rule';
import { shownName } from '../shown-name';
import { differingAfter, type Ties, valuesOf } from './ties';

/** Functions that give each row of a tie its own result. */
export const POSITIONAL = words('row_number ntile lag lead');

/** Functions that give one row's value to the rest of its partition. */
export const ENDS = words('first_value last_value nth_value');

/** The window calls that the result depends on. */
export function windowCallsIn(context: RuleContext): { window: Window; call: WindowCall }[] {
  return relationsOf(context, 'window').flatMap((window) =>
    window.calls
      .filter(({ column }) => usageOf(context).matters(column))
      .map((call) => ({ window, call })),
  );
}

/** Whether its result depends on which of two tied rows comes first. */
export function tellsTiesApart({ name, over: { frame } }: WindowCall): boolean {
  if (POSITIONAL.has(name) || ENDS.has(name)) return true;
  return frame?.unit === 'rows' && (frame.from !== -Infinity || frame.to !== Infinity);
}

/** A window's partition and order. */
export function specOf({ over }: WindowCall): Expression[] {
  return [...over.partition, ...valuesOf(over.order)];
}

/** Equal for calls of one function over one window, which have their faults in common. */
export function likenessOf(window: Window, call: WindowCall): string {
  const columns = specOf(call).flatMap(columnsIn);
  return [window.id, call.name, call.over.partition.length, ...columns.map(({ id }) => id)].join();
}

/** The names of what would change if tied rows came in another order. */
export function atStake(window: Window, call: WindowCall, ties: Ties, context: RuleContext) {
  const read = call.name === 'ntile' ? [] : call.arguments.slice(0, 1);
  const unsettled = read
    .filter((value) => !ties.settles(value))
    .map((value) => shownName(value, context.plan));
  if (ENDS.has(call.name)) return unsettled;
  const differs = (other: WindowCall) =>
    (tellsTiesApart(other) && !ENDS.has(other.name)) ||
    !(isOnePerPartition(other, context) ? other.over.partition : specOf(other)).every((value) =>
      ties.settles(value),
    );
  const others = window.calls.filter((other) => other !== call && differs(other));
  const kept = differingAfter(window, ties, context, others);
  return [...new Set([...unsettled, ...kept.map((column) => shownName(column, context.plan))])];
}

function isOnePerPartition(
  { name, over: { frame } }: WindowCall,
  { engine }: RuleContext,
): boolean {
  if (frame) return frame.from === -Infinity && frame.to === Infinity && !frame.excludes;
  return ENDS.has(name) && engine.dialect.endsSeeWholePartition;
}

/** Whether a condition later asks for the rows that a ranking puts first. */
export function picksFirst(call: WindowCall, context: RuleContext): boolean {
  if (!RANKS.has(call.name)) return false;
  const usage = usageOf(context);
  const asksFirst = (condition: Expression, rank: Column) =>
    partsOf(condition).some((part) => {
      if (part.kind !== 'compare') return false;
      const sides = [part.left, part.right].map(withoutAlias);
      const bound = ['<', '>'].includes(part.operator) ? '2' : '1';
      return (
        sides.some((side) => side.kind === 'column' && side.column === rank) &&
        sides.some((side) => side.kind === 'literal' && side.value === bound)
      );
    });
  return [...usage.copiesOf(call.column)].some((rank) =>
    usage.usesOf(rank).some(({ within }) => within && asksFirst(within, rank)),
  );
}
