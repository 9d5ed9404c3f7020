import type { Column } from '../../plan/expression';
import type { Expression } from '../../plan/plan';
import { columnsIn, conjunctsOf, withoutAlias } from '../../plan/walk';
import { revised, revisedRelation } from '../copies';
import { dependency, discharge } from '../dependencies';
import { refineDomain } from '../domains';
import { equatedBy, isEquality, setsShared, type Equality } from '../equalities';
import { both, derived, listed, supporting, type Proof, type Site } from '../evidence';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Guard,
  type Inference,
  type RelationFacts,
  type Signature,
  type Value,
  type ValueSet,
} from '../facts';
import { afterChoosing } from '../history';
import { inputsTo } from '../inputs';
import { afterPicking, seemsToPick } from '../looseness';
import { knowing, proofOfNeverNull } from '../nullability';
import { perhapsFiltered } from '../null-sources';
import { pinnedBy } from '../pins';
import { rejectedBy } from '../rejection';
import { forgettingNarrowed } from '../repetition';
import { RowScope } from '../scope';
import { conditionSignature, signatureText } from '../signature';
import { dependenciesOfMembers } from '../subqueries';
import { confinedBy, intersectionOfSets } from '../value-sets';

export interface Restricted {
  readonly facts: RelationFacts;
  /** The dependencies that hold only because of the condition. */
  readonly learnt: readonly Dependency[];
  /** Those of the input and of the condition's own expressions, which hold either way. */
  readonly before: readonly Dependency[];
  readonly nonNull: readonly Value[];
}

/** The rows of `input` on which a condition is true. `verb` is how evidence names the clause. */
export function restrict(
  input: RelationFacts,
  condition: Expression,
  { inference, site, verb }: { inference: Inference; site: Site; verb: 'filtered' | 'joined' },
): Restricted {
  const scope = new RowScope(inference, input, site);
  const learnt: Dependency[] = [];
  const nonNull = new Map<Value, Proof>();
  const proofOfNonNull = (value: Value) => nonNull.get(value);
  const sets: { value: Value; set: ValueSet }[] = [];
  const met = new Map<string, Proof>();
  const equalities: Equality[] = [];
  const narrowing: (readonly ColumnFacts[])[] = [];
  let obscured = input.obscured;

  const conjuncts = conjunctsOf(condition).flatMap((each) => conjunctsOf(withoutAlias(each)));
  for (const conjunct of conjuncts) {
    const names = [...new Set(columnsIn(conjunct).map((column) => column.name))];
    const proof = supporting(
      derived(names.length > 0 ? `${verb} on ${listed(names)}` : verb, site),
    );
    const inputs = inputsTo(conjunct, scope);
    if (inputs.unread) obscured = true;
    if (!isEquality(conjunct)) narrowing.push(inputs.columns);
    for (const value of rejectedBy(conjunct, scope))
      if (!nonNull.has(value)) nonNull.set(value, proof);
    const pinned = pinnedBy(conjunct, scope);
    if (pinned) learnt.push(dependency(NONE, [scope.name(pinned)], proof));
    for (const sides of pinned ? NONE : equatedBy(conjunct)) {
      const [left, right] = [scope.name(sides[0]), scope.name(sides[1])];
      equalities.push({ sides, proof });
      learnt.push(dependency([left], [right], proof), dependency([right], [left], proof));
    }
    learnt.push(...unmatchedBy(conjunct, scope, proof));
    learnt.push(...dependenciesOfMembers(conjunct, scope, proof));
    const confined = confinedBy(conjunct, scope, proof);
    if (confined) sets.push(confined);
    const signature = input.guards.length > 0 ? conditionSignature(conjunct, scope) : undefined;
    if (signature) met.set(signatureText(signature), proof);
  }

  sets.push(...setsShared(equalities, sets, scope));
  const proofOf = (need: Signature) => {
    const spelt = met.get(signatureText(need));
    if (spelt || !need.among) return spelt;
    const column = [...input.columns.values()].find(({ value }) => value === need.values[0]);
    return column && proofOfAmong(refineColumn(column, proofOfNonNull, sets), need.among);
  };
  const evaluated = scope.facts;
  const guards = evaluated.guards.flatMap((guard): Guard[] => {
    const proofs = guard.needs.map(proofOf);
    const proof = proofs.reduce<Proof>((all, each) => (each ? both(all, each) : all), guard.proof);
    const needs = guard.needs.filter((_, index) => !proofs[index]);
    if (needs.length > 0)
      return [needs.length < proofs.length ? { ...guard, needs, proof } : guard];
    for (const value of [guard.flag, ...guard.nonNull])
      if (!nonNull.has(value)) nonNull.set(value, proof);
    sets.push(...guard.sets);
    return [];
  });
  for (const { parts, value } of input.merges) {
    const proof = [...input.columns.values()]
      .filter((column) => parts.includes(column.value))
      .map((column) => proofOfNeverNull(refineColumn(column, proofOfNonNull, NONE).nullability))
      .find(Boolean);
    if (proof && !nonNull.has(value)) nonNull.set(value, proof);
  }
  const hidden = conjuncts.some((conjunct) => conjunct.kind === 'hole' && !conjunct.constant);
  const columns = new Map<Column, ColumnFacts>();
  (hidden ? perhapsFiltered(input.columns) : input.columns).forEach((facts, column) =>
    columns.set(column, refineColumn(facts, proofOfNonNull, sets)),
  );
  for (const compared of narrowing) forgettingNarrowed(columns, compared, compared);
  const picks = conjuncts.filter((conjunct) => seemsToPick(conjunct, scope));
  for (const pick of picks)
    forgettingNarrowed(columns, inputsTo(pick, scope).columns, [...columns.values()]);
  for (const { value } of sets) learnt.push(...onlyValue(columns, value));
  const dependencies = discharge(evaluated.dependencies.concat(learnt), proofOfNonNull);
  return {
    facts: revisedRelation(evaluated, {
      columns: afterChoosing(columns, conjuncts, scope),
      dependencies:
        picks.length > 0 && verb !== 'joined' ? afterPicking(dependencies, input) : dependencies,
      guards,
      obscured,
    }),
    learnt,
    before: evaluated.dependencies,
    nonNull: [...nonNull.keys()],
  };
}

/** `right.id is null`, where only padding can make it so, keeps the rows that found no match. */
function unmatchedBy(conjunct: Expression, scope: RowScope, proof: Proof): Dependency[] {
  if (conjunct.kind !== 'is' || conjunct.test !== 'null' || conjunct.negated) return [];
  const { causes, otherwiseNever } = scope.of(conjunct.operand).nullability;
  const [cause, another] = causes;
  if (!otherwiseNever || another || cause?.flag === undefined || cause.paddedRow === undefined)
    return [];
  return [dependency(NONE, [cause.flag, cause.paddedRow], both(proof, otherwiseNever))];
}

/** A column, once some values are known not to be NULL or to lie in a set. */
export function refineColumn(
  facts: ColumnFacts,
  proofOfNonNull: (value: Value) => Proof | undefined,
  sets: Guard['sets'],
): ColumnFacts {
  const nullability = knowing(facts.nullability, facts.value, proofOfNonNull);
  let { set } = facts;
  for (const each of sets) if (each.value === facts.value) set = intersectionOfSets(set, each.set);
  const domain = facts.domain && refineDomain(facts.domain, sets);
  return nullability === facts.nullability && set === facts.set && domain === facts.domain
    ? facts
    : revised(facts, { nullability, set, domain });
}

/** Proof that every row passes a test against a list. */
function proofOfAmong(
  { set, nullability }: ColumnFacts,
  { set: list, negated }: NonNullable<Signature['among']>,
): Proof | undefined {
  const never = proofOfNeverNull(nullability);
  if (!never || set?.type !== list.type) return undefined;
  const passes = set.members.every((member) => list.members.includes(member) !== negated);
  return passes ? both(set.proof, never) : undefined;
}

function onlyValue(columns: RelationFacts['columns'], value: Value): Dependency[] {
  for (const facts of columns.values()) {
    if (facts.value === value) return constantBySet(facts);
  }
  return [];
}

/** A column with one possible value and no NULL is a constant. */
export function constantBySet({ value, set, nullability }: ColumnFacts): Dependency[] {
  if (!set || set.members.length > 1) return [];
  if (set.members.length === 0) return [dependency(NONE, [value], set.proof)];
  const never = proofOfNeverNull(nullability);
  return [
    never
      ? dependency(NONE, [value], both(set.proof, never))
      : dependency(NONE, [value], set.proof, [value]),
  ];
}
