import type { Literal } from '../plan/expression';
import type { Expression } from '../plan/plan';
import { conjunctsOf } from '../plan/walk';
import { familyOf } from './data-types';
import { allOf, both, EVIDENT, type Proof } from './evidence';
import { NONE, type ColumnFacts, type Scope, type Value, type ValueSet } from './facts';
import { isNullLiteral } from './rejection';

/** A larger set is a list of data, not of categories. */
const MAX_MEMBERS = 2000;

/** Of a column that holds nothing but NULL. It fits any type. */
export const NO_VALUES: ValueSet = { type: 'string', members: NONE, proof: EVIDENT };

export function valueSetOf(expression: Expression, scope: Scope): ValueSet | undefined {
  if (isNullLiteral(expression)) return NO_VALUES;
  const anyOf = (parts: readonly Expression[]) =>
    unionOfSets(parts.map((part) => valueSetOf(part, scope)));
  switch (expression.kind) {
    case 'column':
    case 'alias':
      return scope.of(expression).set;
    case 'literal':
      return setOfLiterals([expression], EVIDENT);
    case 'cast': {
      const set = valueSetOf(expression.operand, scope);
      const family = familyOf(expression.type);
      const kept = set?.members.every((member) => {
        if (set.type === 'boolean') return family === 'boolean';
        if (set.type === 'number') return family === 'integer' && Number.isInteger(Number(member));
        const padded = ['char', 'character'].includes(expression.type.name);
        return (
          family === 'text' &&
          !padded &&
          member.length <= (expression.type.parameters[0] ?? Infinity)
        );
      });
      return kept ? set : undefined;
    }
    case 'case': {
      const { branches, otherwise } = expression;
      return unionOfSets([
        ...branches.map(({ when, then }) => setOfResult(then, when, scope)),
        otherwise ? valueSetOf(otherwise, scope) : NO_VALUES,
      ]);
    }
    case 'call':
      if (expression.name === 'nullif') return anyOf(expression.arguments.slice(0, 1));
      return expression.name === 'coalesce' ? anyOf(expression.arguments) : undefined;
    default:
      return undefined;
  }
}

/** In `case when x = 'a' then x end`, the condition confines the result. */
function setOfResult(result: Expression, when: Expression, scope: Scope): ValueSet | undefined {
  const set = valueSetOf(result, scope);
  if (result.kind !== 'column') return set;
  const confined = confinedBy(when, scope, EVIDENT);
  return confined?.value === scope.of(result).value ? intersectionOfSets(set, confined.set) : set;
}

export function unionOfSets(sets: readonly (ValueSet | undefined)[]): ValueSet | undefined {
  const known = sets.filter((set) => set !== undefined);
  if (known.length < sets.length) return undefined;
  const filled = known.filter((set) => set.members.length > 0);
  const [first = NO_VALUES] = filled;
  if (filled.some((set) => set.type !== first.type)) return undefined;
  const members = [...new Set(filled.flatMap((set) => set.members))];
  if (members.length > MAX_MEMBERS) return undefined;
  return { type: first.type, members, proof: allOf(known.map((set) => set.proof)) };
}

/** Where both hold. Sets of different types are compared by the engine's rules, not ours. */
export function intersectionOfSets(known: ValueSet | undefined, added: ValueSet): ValueSet {
  if (!known) return added;
  if (known.type !== added.type) return known;
  const allowed = new Set(added.members);
  const members = known.members.filter((member) => allowed.has(member));
  if (members.length === known.members.length) return known;
  if (members.length === allowed.size) return added;
  return { type: known.type, members, proof: both(known.proof, added.proof) };
}

export function setOfLiterals(
  literals: readonly Omit<Literal, 'kind'>[],
  proof: Proof,
): ValueSet | undefined {
  const sets = literals.map(({ type, value }): ValueSet | undefined => {
    if (type === 'null') return NO_VALUES;
    if (type === 'binary') return undefined;
    const member = type === 'number' ? shortestForm(value) : value;
    return member === undefined ? undefined : { type, members: [member], proof };
  });
  return sets.length === 1 ? sets[0] : unionOfSets(sets);
}

/** The set that a condition confines one column to, on the rows where it is true. */
export function confinedBy(
  condition: Expression,
  scope: Scope,
  proof: Proof,
): { readonly value: Value; readonly set: ValueSet } | undefined {
  if (condition.kind === 'or') {
    const arms = condition.operands.map((operand) =>
      conjunctsOf(operand).flatMap((conjunct) => confinedBy(conjunct, scope, proof) ?? []),
    );
    for (const { value } of arms[0] ?? NONE) {
      const set = unionOfSets(arms.map((arm) => arm.find((part) => part.value === value)?.set));
      if (set) return { value, set };
    }
    return undefined;
  }
  const test = literalTestOf(condition);
  const listed = test && setOfLiterals(test.literals, proof);
  if (!test || !listed || (test.operand.kind !== 'column' && test.operand.kind !== 'alias'))
    return undefined;
  const { value, set: known } = scope.of(test.operand);
  if (!test.negated) return { value, set: listed };
  if (known?.type !== listed.type) return undefined;
  const members = known.members.filter((member) => !listed.members.includes(member));
  return { value, set: { type: known.type, members, proof: both(known.proof, proof) } };
}

/** The column of which every known value meets one of the conditions, if there is one. */
export function proofOfCover(
  conditions: readonly Expression[],
  scope: Scope,
): { readonly column: ColumnFacts; readonly proof: Proof } | undefined {
  const tests = conditions
    .flatMap((condition) => (condition.kind === 'or' ? condition.operands : [condition]))
    .flatMap((condition) => literalTestOf(condition) ?? [])
    .filter(({ operand, negated }) => !negated && operand.kind === 'column');
  const column = tests[0] && scope.of(tests[0].operand);
  if (!column?.set) return undefined;
  const own = tests.filter(({ operand }) => scope.of(operand).value === column.value);
  const listed = setOfLiterals(
    own.flatMap(({ literals }) => literals),
    EVIDENT,
  );
  if (listed?.type !== column.set.type) return undefined;
  const covered = new Set(listed.members);
  const { members, proof } = column.set;
  return members.every((member) => covered.has(member)) ? { column, proof } : undefined;
}

interface LiteralTest {
  readonly operand: Expression;
  readonly literals: readonly Extract<Expression, { kind: 'literal' }>[];
  readonly negated: boolean;
}

/** `x = 'a'`, `x <> 'a'`, `x in ('a', 'b')` or `x not in ('a', 'b')`, either way round or under NOT. */
export function literalTestOf(condition: Expression): LiteralTest | undefined {
  if (condition.kind === 'not') {
    const inner = literalTestOf(condition.operand);
    return inner && { ...inner, negated: !inner.negated };
  }
  const test = (operand: Expression, list: readonly Expression[], negated: boolean) => {
    const literals = list.filter((item) => item.kind === 'literal');
    return literals.length === list.length ? { operand, literals, negated } : undefined;
  };
  if (condition.kind === 'in') return test(condition.operand, condition.list, condition.negated);
  if (condition.kind !== 'compare' || !['=', '<>'].includes(condition.operator)) return undefined;
  const { left, right, operator } = condition;
  return test(left, [right], operator === '<>') ?? test(right, [left], operator === '<>');
}

/** A double keeps any number of this many digits apart from the others. */
const EXACT_DIGITS = 15;

/** Undefined for a number that a double cannot hold exactly. */
function shortestForm(number: string): string | undefined {
  const value = Number(number);
  return number.length <= EXACT_DIGITS && Number.isFinite(value) ? String(value) : undefined;
}
