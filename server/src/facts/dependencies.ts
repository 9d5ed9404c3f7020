import { Derivation } from './derivation';
import { both, EVIDENT, isStronger, ORIGINS, type Origin, type Proof } from './evidence';
import { NONE, type Dependency, type Value } from './facts';
import { NumberTable } from './number-table';

const derivation = new Derivation();

/** Whether rows that agree on `from` agree on `to`, among those where `nonNull` are not NULL. */
export function determines(
  dependencies: readonly Dependency[],
  from: Iterable<Value>,
  to: readonly Value[],
  nonNull?: ReadonlySet<Value>,
): boolean {
  return derivation.follow(dependencies, from, { to, nonNull, weakest: undefined }).hasAll(to);
}

/** Everything that `from` determines. */
export function closure(
  dependencies: readonly Dependency[],
  from: Iterable<Value>,
  nonNull?: ReadonlySet<Value>,
): ReadonlySet<Value> {
  const search = { to: undefined, nonNull, weakest: undefined };
  return new Set(derivation.follow(dependencies, from, search).reached);
}

/** The strongest proof that `from` determines `to`, if there is one. */
export function prove(
  dependencies: readonly Dependency[],
  from: readonly Value[],
  to: readonly Value[],
  nonNull?: ReadonlySet<Value>,
): Proof | undefined {
  const attempt = (weakest?: Origin): Proof | undefined => {
    const used = derivation.follow(dependencies, from, { to, nonNull, weakest }).stepsTo(to);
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

const leading = new NumberTable();

/** The values that could take part in a proof of `targets`. */
export function leadingTo(
  dependencies: readonly Dependency[],
  targets: Iterable<Value>,
): Set<Value> {
  const found = new Set<Value>();
  const isFound = (value: Value) => leading.has(value);
  const add = (value: Value): void => {
    if (leading.has(value)) return;
    leading.set(value, 1);
    found.add(value);
  };
  leading.clear();
  for (const value of targets) add(value);
  // Later dependencies mostly build on earlier ones, so going backwards needs few passes.
  let unused = dependencies.toReversed();
  for (let size = -1; size !== found.size;) {
    size = found.size;
    unused = unused.filter(({ from, to, when }) => {
      if (!to.some(isFound)) return true;
      from.forEach(add);
      when.forEach(add);
      return false;
    });
  }
  return found;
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
