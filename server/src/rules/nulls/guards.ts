import type { ColumnFacts, NullCause, Scope, Value } from '../../facts/facts';
import { isKnownNullSource } from '../../facts/null-sources';
import { isSameCause } from '../../facts/nullability';
import { neededBy, rejectedBy } from '../../facts/rejection';
import type { Expression } from '../../plan/plan';
import { operandsOf, partsOf } from '../../plan/walk';
import type { Occurrence } from '../joins/occurrences';

/** A column that can make an expression NULL. */
export interface NullInput {
  readonly name: string;
  readonly facts: ColumnFacts;
  readonly cause: NullCause;
}

/** The known NULL sources that reach an expression's result from its columns. */
export function nullInputsOf(expression: Expression, scope: Scope): NullInput[] {
  const inputs = partsOf(expression).flatMap((part) => {
    if (part.kind !== 'column') return [];
    const facts = scope.of(part);
    return facts.nullability.causes
      .filter(isKnownNullSource)
      .map((cause) => ({ name: part.column.name, facts, cause }));
  });
  if (inputs.length === 0) return inputs;
  const { causes } = scope.of(expression).nullability;
  return inputs.filter(({ cause }) => causes.some((each) => isSameCause(each, cause)));
}

/** Leaves out the inputs whose NULL the surrounding expression tests for or has ruled out. */
export function unguarded(
  inputs: readonly NullInput[],
  occurrence: Occurrence,
  scope: Scope,
  vouches?: Vouches,
): readonly NullInput[] {
  if (inputs.length === 0) return inputs;
  const { part, ancestors } = occurrence;
  const handled = conditionsAround(occurrence, vouches).flatMap((each) => rejectedBy(each, scope));
  for (const each of partsOf(ancestors[0] ?? part)) {
    if (each.kind === 'is' && each.test === 'null') handled.push(...neededBy(each.operand, scope));
  }
  const exposed = new Set<Value>();
  const expose = (each: Expression): void => {
    const isHandled = (operand: Expression) =>
      operand.kind === 'column' && handled.includes(scope.of(operand).value);
    // One argument that is there is enough for a COALESCE.
    if (each.kind === 'call' && each.name === 'coalesce' && each.arguments.some(isHandled)) return;
    if (each.kind === 'column') exposed.add(scope.of(each).value);
    operandsOf(each).forEach(expose);
  };
  expose(part);
  const read = partsOf(part).flatMap((each) =>
    each.kind === 'column' ? scope.of(each).value : [],
  );
  handled.push(...read.filter((value) => !exposed.has(value)));
  return inputs.filter(
    ({ facts, cause }) =>
      !handled.includes(facts.value) && (cause.flag === undefined || !handled.includes(cause.flag)),
  );
}

/** Which neighbouring conjuncts count as ruling NULL out. */
type Vouches = (conjunct: Expression) => boolean;

/** What is true wherever a part counts: its neighbours under AND, its WHEN, its call's FILTER. */
export function conditionsAround(
  { part, ancestors, call }: Occurrence,
  vouches: Vouches = () => true,
): Expression[] {
  const conditions = ancestors.flatMap((ancestor, depth) => {
    const inner = ancestors[depth + 1] ?? part;
    if (ancestor.kind === 'and')
      return ancestor.operands.filter((each) => each !== inner && vouches(each));
    if (ancestor.kind !== 'case') return [];
    return ancestor.branches.filter(({ then }) => then === inner).map(({ when }) => when);
  });
  if (call?.filter && call.filter !== (ancestors[0] ?? part)) conditions.push(call.filter);
  return conditions;
}

/** Whether something around it puts another value in the place of its NULL. */
export function hasNullHandled({ ancestors }: Occurrence): boolean {
  return ancestors.some(
    (each) =>
      each.kind === 'is' ||
      (each.kind === 'call' && ['coalesce', 'zeroifnull'].includes(each.name)),
  );
}

export function sourceOfNull({ site }: NullCause) {
  return { at: site, message: 'Where the NULL comes from' };
}
