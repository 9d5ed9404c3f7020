import type { Expression, Relation } from '../plan/plan';
import { expressionsOf, inputsOf, isOpen, partsOf, withoutAlias } from '../plan/walk';
import { dependency, determines, prove } from './dependencies';
import { fieldsOf } from './equalities';
import { both, type Proof } from './evidence';
import type { Dependency, Scope, Value } from './facts';
import { EXACT_AGGREGATES, RANDOM } from './functions';

/**
 * Whether a scalar subquery is an aggregate that the rows it reads settle, as in
 * `(select max(day) from t where t.id = o.id)`. It is then a function of the outer columns in it.
 */
export function isSettledAggregate(query: Relation): boolean {
  const body = query.kind === 'project' ? query.input : undefined;
  if (body?.kind !== 'aggregate' || body.keys.length > 0 || body.openKeys) return false;
  if (!body.measures.every(({ name }) => EXACT_AGGREGATES.has(name))) return false;
  return !drawsLots(query) && !drawsLots(body) && readsPlainly(body.input);
}

/** The rows that pass `(a, b) in (select x, y ...)` share the dependencies among `x` and `y`. */
export function dependenciesOfMembers(
  conjunct: Expression,
  scope: Scope & { name(expression: Expression): Value },
  proof: Proof,
): Dependency[] {
  const test = withoutAlias(conjunct);
  if (test.kind !== 'subquery' || test.form !== 'in' || test.negated || !test.operand) return [];
  if (scope.isCorrelated(test.query) || isOpen(test.query)) return [];
  const { columns, dependencies } = scope.query(test.query);
  const fields = fieldsOf(test.operand);
  if (fields.length !== columns.size) return [];
  const pairs = [...columns.values()].flatMap(({ value }, index) => {
    const field = fields[index];
    return field ? [{ inner: value, field }] : [];
  });
  const inner = (some: typeof pairs) => some.map((pair) => pair.inner);
  const outer = (some: typeof pairs) => some.map(({ field }) => scope.name(field));
  return pairs.flatMap((target) => {
    let from = pairs.filter((pair) => pair !== target);
    for (const pair of pairs) {
      const fewer = from.filter((each) => each !== pair);
      if (determines(dependencies, inner(fewer), [target.inner])) from = fewer;
    }
    const premise = prove(dependencies, inner(from), [target.inner]);
    return premise ? [dependency(outer(from), outer([target]), both(premise, proof))] : [];
  });
}

/** A CTE is evaluated apart from the outer row, so what it holds does not matter here. */
function readsPlainly(relation: Relation): boolean {
  if (relation.kind === 'scan' || relation.kind === 'cte') return true;
  const plain = ['filter', 'project', 'join'].includes(relation.kind);
  return plain && !drawsLots(relation) && inputsOf(relation).every(readsPlainly);
}

function drawsLots(relation: Relation): boolean {
  return expressionsOf(relation)
    .flatMap(partsOf)
    .some((part) => part.kind === 'subquery' || (part.kind === 'call' && RANDOM.has(part.name)));
}
