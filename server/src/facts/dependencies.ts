import { both, EVIDENT, isStronger, ORIGINS, type Origin, type Proof } from './evidence';
import { NONE, type Dependency, type Value } from './facts';

/** Whether rows that agree on `from` agree on `to`, among those where `nonNull` are not NULL. */
export function determines(
  dependencies: readonly Dependency[],
  from: Iterable<Value>,
  to: readonly Value[],
  nonNull?: ReadonlySet<Value>,
): boolean {
  const reached = derive(dependencies, from, { to, nonNull });
  return to.every((value) => reached.has(value));
}

/** Everything that `from` determines. */
export function closure(
  dependencies: readonly Dependency[],
  from: Iterable<Value>,
  nonNull?: ReadonlySet<Value>,
): ReadonlyMap<Value, unknown> {
  return derive(dependencies, from, { nonNull });
}

/** The strongest proof that `from` determines `to`, if there is one. */
export function prove(
  dependencies: readonly Dependency[],
  from: readonly Value[],
  to: readonly Value[],
  nonNull?: ReadonlySet<Value>,
): Proof | undefined {
  const attempt = (weakest?: Origin): Proof | undefined => {
    const used = trace(derive(dependencies, from, { to, nonNull, weakest }), to);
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

/** The values that could take part in a proof of `targets`. */
export function leadingTo(
  dependencies: readonly Dependency[],
  targets: Iterable<Value>,
): Set<Value> {
  const found = new Set(targets);
  let unused = dependencies;
  for (let size = -1; size !== found.size;) {
    size = found.size;
    const left: Dependency[] = [];
    // Later dependencies mostly build on earlier ones, so going backwards needs few passes.
    for (const each of unused.toReversed()) {
      if (!each.to.some((value) => found.has(value))) left.push(each);
      else for (const value of [...each.from, ...each.when]) found.add(value);
    }
    unused = left.reverse();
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

/** Drops the conditions that are now known to be met. */
export function discharge(
  dependencies: readonly Dependency[],
  proofOfNonNull: (value: Value) => Proof | undefined,
): readonly Dependency[] {
  return dependencies.map((each) => {
    if (!each.when.some(proofOfNonNull)) return each;
    return dependency(
      each.from,
      each.to,
      each.when.reduce((proof, value) => both(proof, proofOfNonNull(value) ?? EVIDENT), each.proof),
      each.when.filter((value) => !proofOfNonNull(value)),
    );
  });
}

interface Search {
  /** Stop once these are reached. */
  readonly to?: readonly Value[];
  readonly nonNull?: ReadonlySet<Value> | undefined;
  readonly weakest?: Origin | undefined;
}

/** Each value reached, with the dependency that reached it; undefined if it was given. */
type Derivation = Map<Value, Dependency | undefined>;

function derive(
  dependencies: readonly Dependency[],
  from: Iterable<Value>,
  { to, nonNull, weakest }: Search,
): Derivation {
  const { constants, readers } = indexOf(dependencies);
  const reached: Derivation = new Map();
  const applied = new Set<Dependency>();
  const apply = (each: Dependency): void => {
    if (each.from.length > 1) applied.add(each);
    if (weakest && isStronger(weakest, each.proof.origin)) return;
    for (const value of each.when) if (!nonNull?.has(value)) return;
    for (const value of each.to) if (!reached.has(value)) reached.set(value, each);
  };
  for (const value of from) reached.set(value, undefined);
  constants.forEach(apply);
  const has = (value: Value) => reached.has(value);
  for (const value of reached.keys()) {
    if (to?.every(has)) break;
    for (const each of readers.get(value) ?? NONE) {
      if (each.from.length === 1 || (!applied.has(each) && each.from.every(has))) apply(each);
    }
  }
  return reached;
}

function trace(derivation: Derivation, to: readonly Value[]) {
  if (!to.every((value) => derivation.has(value))) return undefined;
  const used = new Set<Dependency>();
  const needed = new Set(to);
  for (const value of needed) {
    const step = derivation.get(value);
    if (step && !used.has(step)) {
      used.add(step);
      for (const premise of step.from) needed.add(premise);
    }
  }
  return [...used].reverse();
}

interface Index {
  readonly constants: readonly Dependency[];
  readonly readers: ReadonlyMap<Value, readonly Dependency[]>;
}

const indexes = new WeakMap<readonly Dependency[], Index>();

function indexOf(dependencies: readonly Dependency[]): Index {
  const known = indexes.get(dependencies);
  if (known) return known;
  const constants: Dependency[] = [];
  const readers = new Map<Value, Dependency[]>();
  for (const each of dependencies) {
    if (each.from.length === 0) constants.push(each);
    for (const value of each.from) {
      const list = readers.get(value);
      if (list) list.push(each);
      else readers.set(value, [each]);
    }
  }
  const index = { constants, readers };
  indexes.set(dependencies, index);
  return index;
}
