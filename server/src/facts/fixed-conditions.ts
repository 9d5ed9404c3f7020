import type { Expression } from '../plan/plan';
import { withoutAlias } from '../plan/walk';

/** The outcome of a condition that is written to have only one, such as `true` or `1 = 0`. */
export function fixedOutcomeOf(condition: Expression): boolean | undefined {
  const part = withoutAlias(condition);
  if (part.kind === 'literal') return part.type === 'boolean' ? part.value === 'true' : undefined;
  if (part.kind !== 'compare' || (part.operator !== '=' && part.operator !== '<>'))
    return undefined;
  const [left, right] = [numberOf(part.left), numberOf(part.right)];
  if (Number.isNaN(left) || Number.isNaN(right)) return undefined;
  return (left === right) === (part.operator === '=');
}

function numberOf(part: Expression): number {
  return part.kind === 'literal' && part.type === 'number' ? Number(part.value) : NaN;
}
