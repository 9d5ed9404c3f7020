import type { Expression } from '../plan/plan';
import { withoutAlias } from '../plan/walk';
import type { Scope } from './facts';
import { MIRRORED } from './signature';

/** The expression that has just one value on the rows where a conjunct is true. */
export function pinnedBy(conjunct: Expression, scope: Scope): Expression | undefined {
  const condition = withoutAlias(conjunct);
  switch (condition.kind) {
    case 'column':
      return condition;
    case 'not': {
      const operand = withoutAlias(condition.operand);
      if (operand.kind === 'is') return pinnedBy({ ...operand, negated: !operand.negated }, scope);
      return operand.kind === 'column' ? operand : undefined;
    }
    case 'is':
      return condition.negated ? undefined : condition.operand;
    case 'in':
      return !condition.negated &&
        condition.list.length === 1 &&
        condition.list[0]?.kind === 'literal'
        ? condition.operand
        : undefined;
    case 'compare': {
      const { left, right, operator } = condition;
      const [operand, bound, test] =
        left.kind === 'literal' ? [right, left, MIRRORED[operator]] : [left, right, operator];
      if (bound.kind !== 'literal') return undefined;
      if (test === '=' || test === 'not distinct') return operand;
      const onlyFirst =
        (test === '<=' && bound.value === '1') || (test === '<' && bound.value === '2');
      return onlyFirst && scope.of(operand).traits.rank ? operand : undefined;
    }
    default:
      return undefined;
  }
}
