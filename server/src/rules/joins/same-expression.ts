import { signatureOf, signatureText, type Valuing } from '../../facts/signature';
import type { Expression } from '../../plan/plan';
import { withoutAlias } from '../../plan/walk';

const BY_COLUMN: Valuing = {
  of: (part) => ({ value: part.kind === 'column' ? part.column.id : -1 }),
};

/** Whether both compute the same thing from the very same columns. */
export function isSameExpression(first: Expression, second: Expression): boolean {
  const [a, b] = [withoutAlias(first), withoutAlias(second)];
  if (a.kind !== b.kind) return false;
  if (a.kind === 'column' && b.kind === 'column') return a.column === b.column;
  if (a.kind === 'unresolved' && b.kind === 'unresolved')
    return a.name === b.name && a.qualifier === b.qualifier;
  const [one, other] = [signatureOf(a, BY_COLUMN), signatureOf(b, BY_COLUMN)];
  return one !== undefined && other !== undefined && signatureText(one) === signatureText(other);
}
