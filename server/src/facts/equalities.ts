import type { Expression } from '../plan/plan';
import { NONE, type ColumnFacts, type Guard, type Scope, type Value } from './facts';
import { both, type Proof } from './evidence';
import { intersectionOfSets } from './value-sets';

/** The pairs of expressions that a conjunct equates; `(a, b) = (c, d)` has two. */
export function equatedBy(conjunct: Expression): (readonly [Expression, Expression])[] {
  if (conjunct.kind !== 'compare' || !['=', 'not distinct'].includes(conjunct.operator)) return [];
  const [left, right] = [fieldsOf(conjunct.left), fieldsOf(conjunct.right)];
  if (left.length !== right.length) return [[conjunct.left, conjunct.right]];
  return left.flatMap((field, index) => (right[index] ? [[field, right[index]] as const] : []));
}

export function isEquality(conjunct: Expression): boolean {
  return (
    conjunct.kind === 'compare' &&
    (conjunct.operator === '=' || conjunct.operator === 'not distinct')
  );
}

/** The fields of a row value, or else the expression itself. */
export function fieldsOf(expression: Expression): readonly Expression[] {
  const isRow = expression.kind === 'call' && expression.name === 'row';
  return isRow ? expression.arguments : [expression];
}

export interface Equality {
  readonly sides: readonly [Expression, Expression];
  readonly proof: Proof;
}

/** Columns that are equal have only the values that each of them can have. */
export function setsShared(
  equalities: readonly Equality[],
  confined: Guard['sets'],
  scope: Scope,
): Guard['sets'] {
  const hasSet = ({ sides }: Equality) =>
    sides.some((side) => side.kind === 'column' && scope.of(side).set);
  if (confined.length === 0 && !equalities.some(hasSet)) return NONE;
  const groups = new Map<Value, { columns: ColumnFacts[]; proof: Proof }>();
  for (const { sides, proof } of equalities) {
    if (!sides.every(({ kind }) => kind === 'column')) continue;
    const parts = sides
      .map((side) => scope.of(side))
      .map((column) => groups.get(column.value) ?? { columns: [column], proof });
    const group = {
      columns: [...new Set(parts.flatMap(({ columns }) => columns))],
      proof: parts.reduce((all, part) => both(all, part.proof), proof),
    };
    for (const { value } of group.columns) groups.set(value, group);
  }
  return [...new Set(groups.values())].flatMap(({ columns, proof }) => {
    const [first, ...rest] = columns.flatMap(({ value, set }) => [
      ...(set ? [set] : []),
      ...confined.filter((each) => each.value === value).map((each) => each.set),
    ]);
    if (!first || rest.some(({ type }) => type !== first.type)) return [];
    const common = rest.reduce(intersectionOfSets, first);
    const set = { ...common, proof: both(common.proof, proof) };
    return columns.map(({ value }) => ({ value, set }));
  });
}
