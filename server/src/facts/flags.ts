import type { Expression } from '../plan/plan';
import { conjunctsOf } from '../plan/walk';
import { familyOf } from './data-types';
import { dependency } from './dependencies';
import { EVIDENT } from './evidence';
import { NONE, type Dependency, type Guard, type Scope, type Value } from './facts';
import { pinnedBy } from './pins';
import { conditionSignature, signatureText } from './signature';

/**
 * What a filter on a flag column will show: `is_latest`, made as `rn = 1` or with a CASE around
 * that, pins `rn`; `is_current`, made as `valid_to is null`, switches on what that condition does.
 */
export function flagGuards(
  expression: Expression,
  value: Value,
  scope: Scope,
  fresh: () => Value,
): { readonly guards: readonly Guard[]; readonly dependencies: readonly Dependency[] } {
  const flag = flagOf(expression);
  if (!flag) return { guards: NONE, dependencies: NONE };
  const conjuncts = conjunctsOf(flag.condition);
  const ranks = conjuncts.flatMap((conjunct) => {
    const pinned = pinnedBy(conjunct, scope);
    return pinned?.kind === 'column' && scope.of(pinned).traits.rank
      ? [scope.of(pinned).value]
      : [];
  });
  const met =
    scope.input.guards.length === 0
      ? NONE
      : conjuncts.flatMap((each) => conditionSignature(each, scope) ?? []).map(signatureText);
  const switched = scope.input.guards.filter(({ needs }) =>
    needs.every((need) => met.some((text) => text === signatureText(need))),
  );
  if (ranks.length === 0 && switched.length === 0) return { guards: NONE, dependencies: NONE };

  const needs = [{ shape: flag.shape, values: [value] }];
  // A guard's flag says only that its condition holds, which this flag being set shows too.
  const guards = switched.map((guard) => ({ ...guard, needs }));
  if (ranks.length === 0) return { guards, dependencies: NONE };
  const raised = fresh();
  return {
    guards: [...guards, { flag: raised, needs, nonNull: ranks, sets: NONE, proof: EVIDENT }],
    dependencies: [dependency(NONE, ranks, EVIDENT, [raised])],
  };
}

/** The condition that a flag stands for, and the shape of a filter that asks for it. */
function flagOf(expression: Expression): { condition: Expression; shape: string } | undefined {
  if (['compare', 'is', 'and'].includes(expression.kind))
    return { condition: expression, shape: 'column' };
  if (expression.kind === 'cast') {
    const flag = flagOf(expression.operand);
    const counted = flag?.shape === 'column' && familyOf(expression.type) === 'integer';
    return counted ? { ...flag, shape: '=(column,1)' } : flag;
  }
  if (expression.kind !== 'case' || expression.branches.length !== 1) return undefined;
  const {
    branches: [branch],
    otherwise,
  } = expression;
  if (branch?.then.kind !== 'literal' || branch.then.type === 'null') return undefined;
  const { type, value } = branch.then;
  if (otherwise && (otherwise.kind !== 'literal' || otherwise.value === value)) return undefined;
  if (type === 'boolean')
    return { condition: branch.when, shape: value === 'true' ? 'column' : 'not(column)' };
  return {
    condition: branch.when,
    shape: `=(column,${type === 'string' ? JSON.stringify(value) : value})`,
  };
}
