import { sameSite } from '../../facts/evidence';
import type { ColumnFacts, NullCause, Scope, Value } from '../../facts/facts';
import { isKnownNullSource } from '../../facts/null-sources';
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

export function isSameCause(a: NullCause, b: NullCause): boolean {
  return a.kind === b.kind && a.flag === b.flag && sameSite(a.site, b.site);
}

/**
 * Leaves out the inputs whose NULL the surrounding expression tests for or has ruled out.
 * `vouches` says which neighbouring conjuncts count as ruling it out.
 */
export function unguarded(
  inputs: readonly NullInput[],
  { part, ancestors, call }: Occurrence,
  scope: Scope,
  vouches: (conjunct: Expression) => boolean = () => true,
): readonly NullInput[] {
  if (inputs.length === 0) return inputs;
  const handled: Value[] = [];
  if (call?.filter && call.filter !== (ancestors[0] ?? part))
    handled.push(...rejectedBy(call.filter, scope));
  for (const each of partsOf(ancestors[0] ?? part)) {
    if (each.kind === 'is' && each.test === 'null') handled.push(...neededBy(each.operand, scope));
  }
  ancestors.forEach((ancestor, depth) => {
    const inner = ancestors[depth + 1] ?? part;
    const conditions =
      ancestor.kind === 'and'
        ? ancestor.operands.filter((each) => each !== inner && vouches(each))
        : ancestor.kind === 'case'
          ? ancestor.branches.filter(({ then }) => then === inner).map(({ when }) => when)
          : [];
    for (const condition of conditions) handled.push(...rejectedBy(condition, scope));
  });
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
