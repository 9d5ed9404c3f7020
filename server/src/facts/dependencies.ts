import { derive } from './derivation';
import { both, EVIDENT, isStronger, ORIGINS, type Origin, type Proof } from './evidence';
import { NONE, type Dependency, type Value } from './facts';

/** Whether rows that agree on `from` agree on `to`, among those where `nonNull` are not NULL. */
export function determines(
  dependencies: readonly Dependency[],
  from: Iterable<Value>,
  to: readonly Value[],
  nonNull?: ReadonlySet<Value>,
): boolean {
  return derive(dependencies, from, { to, nonNull }).hasAll(to);
}

/** Everything that `from` determines. */
export function closure(
  dependencies: readonly Dependency[],
  from: Iterable<Value>,
  nonNull?: ReadonlySet<Value>,
): ReadonlySet<Value> {
  return derive(dependencies, from, { nonNull }).reached();
}

/** The strongest proof that `from` determines `to`, if there is one. */
export function prove(
  dependencies: readonly Dependency[],
  from: readonly Value[],
  to: readonly Value[],
  nonNull?: ReadonlySet<Value>,
): Proof | undefined {
  const attempt = (weakest?: Origin): Proof | undefined => {
    const used = derive(dependencies, from, { to, nonNull, weakest }).stepsTo(to);
    return used?.reduce((proof, each) => both(proof, each.proof), EVIDENT);
  };
  const any = attempt();
  if (!any) return undefined;
  for (const origin of ORIGINS) {
    if (!isStronger(origin, any.origin)) break;
    const stronger = attempt(origin);
    if (stronger) return stronger;
  }
  return any;
}

/**
 * The dependencies that a proof of `target` could use, given some of `from`, in their order.
 * Undefined if not even all of `from` determine it.
 */
export function usableTowards(
  dependencies: readonly Dependency[],
  from: readonly Value[],
  target: Value,
  nonNull: ReadonlySet<Value>,
): Dependency[] | undefined {
  const derivation = derive(dependencies, from, { nonNull, deadEnd: target });
  return derivation.hasAll([target]) ? derivation.applied() : undefined;
}

/** The dependencies that come into play once `from` is given, in their order. */
export function firing(
  dependencies: readonly Dependency[],
  from: Iterable<Value>,
  nonNull: ReadonlySet<Value>,
): Dependency[] {
  return derive(dependencies, from, { nonNull }).applied();
}

/** The values that could take part in a proof of `targets`. */
export function leadingTo(
  dependencies: readonly Dependency[],
  targets: Iterable<Value>,
): Set<Value> {
  const found = new Set(targets);
  // Later dependencies mostly build on earlier ones, so going backwards needs few passes.
  let unused = dependencies.toReversed();
  for (let size = -1; size !== found.size;) {
    size = found.size;
    unused = unused.filter(({ from, to, when }) => {
      if (!hasAny(found, to)) return true;
      for (const value of from) found.add(value);
      for (const value of when) found.add(value);
      return false;
    });
  }
  return found;
}

function hasAny(set: ReadonlySet<Value>, values: readonly Value[]): boolean {
  for (const value of values) if (set.has(value)) return true;
  return false;
}

export function dependency(
  from: readonly Value[],
  to: readonly Value[],
  proof: Proof = EVIDENT,
  when: readonly Value[] = NONE,
): Dependency {
  return { from, to, when, proof };
}

/** The same dependency, among rows that agree on one more value. */
export function alsoGiven({ from, to, proof, when }: Dependency, value: Value): Dependency {
  return dependency([...from, value], to, proof, when);
}

/** The same dependency, among the rows where some more values are not NULL. */
export function onlyWhen(
  { from, to, proof, when }: Dependency,
  values: readonly Value[],
): Dependency {
  return dependency(from, to, proof, when.concat(values));
}

/** Drops the conditions that are now known to be met. */
export function discharge(
  dependencies: readonly Dependency[],
  proofOfNonNull: (value: Value) => Proof | undefined,
): readonly Dependency[] {
  return dependencies.map((each) => {
    if (each.when.length === 0 || !each.when.some(proofOfNonNull)) return each;
    return dependency(
      each.from,
      each.to,
      each.when.reduce((proof, value) => both(proof, proofOfNonNull(value) ?? EVIDENT), each.proof),
      each.when.filter((value) => !proofOfNonNull(value)),
    );
  });
}
