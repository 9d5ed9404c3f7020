import { allOf, both, EVIDENT, sameSite, type Proof, type Site } from './evidence';
import { NONE, type Nullability, type NullCause, type NullCauseKind, type Value } from './facts';
import { union } from './rejection';

export const NEVER_NULL: Nullability = { causes: NONE, otherwiseNever: EVIDENT, implies: NONE };
export const UNKNOWN_NULLS: Nullability = {
  causes: NONE,
  otherwiseNever: undefined,
  implies: NONE,
};

/** One cause is enough to show; a few more let a later filter clear them all. */
const MAX_CAUSES = 4;

/** Each outer join of a chain adds its flag and its keys. To drop some only loses a fact. */
export const MAX_IMPLIED = 16;

export function verdictOf(nullability: Nullability): 'never' | 'maybe' | 'unknown' {
  if (nullability.causes.length > 0) return 'maybe';
  return nullability.otherwiseNever ? 'never' : 'unknown';
}

export function proofOfNeverNull({ causes, otherwiseNever }: Nullability): Proof | undefined {
  return causes.length === 0 ? otherwiseNever : undefined;
}

/** After a filter or a test showed some values not to be NULL. */
export function knowing(
  nullability: Nullability,
  value: Value,
  proofOf: (value: Value) => Proof | undefined,
): Nullability {
  const proof = proofOf(value);
  if (proof) return proofOfNeverNull(nullability) ? nullability : neverNull(proof);
  for (const { flag } of nullability.causes)
    if (flag !== undefined && proofOf(flag)) return withoutClearedCauses(nullability, proofOf);
  return nullability;
}

function withoutClearedCauses(
  nullability: Nullability,
  proofOf: (value: Value) => Proof | undefined,
): Nullability {
  const cleared = (cause: NullCause) =>
    cause.flag === undefined ? undefined : proofOf(cause.flag);
  const proofs = nullability.causes.flatMap((cause) => cleared(cause) ?? []);
  return {
    causes: nullability.causes.filter((cause) => !cleared(cause)),
    otherwiseNever: nullability.otherwiseNever && both(nullability.otherwiseNever, allOf(proofs)),
    implies: nullability.implies,
  };
}

export function withCause(
  nullability: Nullability,
  cause: NullCause,
  implies: readonly Value[] = NONE,
): Nullability {
  const { causes, otherwiseNever } = eitherNull([onlyBy(cause), nullability]);
  return {
    causes,
    otherwiseNever,
    implies: union([implies, nullability.implies]).slice(0, MAX_IMPLIED),
  };
}

/** For a value that is NULL only if one of the parts is. */
export function eitherNull(parts: readonly Nullability[]): Nullability {
  let proof: Proof | undefined = EVIDENT;
  const causes: NullCause[] = [];
  for (const part of parts) {
    proof = proof && part.otherwiseNever && both(proof, part.otherwiseNever);
    for (const cause of part.causes) {
      if (causes.some((other) => isSameCause(cause, other))) continue;
      if (causes.length < MAX_CAUSES) causes.push(cause);
      else proof = undefined;
    }
  }
  if (causes.length > 0) return { causes, otherwiseNever: proof, implies: NONE };
  if (proof === EVIDENT) return NEVER_NULL;
  return proof ? neverNull(proof) : UNKNOWN_NULLS;
}

/** For a value taken from other rows, of which this row's flags say nothing. */
export function detached(nullability: Nullability): Nullability {
  if (nullability.implies.length === 0 && nullability.causes.length === 0) return nullability;
  const causes = nullability.causes.map(({ kind, says, site, unlikely }) =>
    nullCause(kind, says, site, unlikely),
  );
  return { causes, otherwiseNever: nullability.otherwiseNever, implies: NONE };
}

export function causeOf(kind: NullCauseKind, says: string, site: Site): Nullability {
  return onlyBy(nullCause(kind, says, site));
}

function nullCause(kind: NullCauseKind, says: string, site: Site, unlikely?: true): NullCause {
  return { kind, says, site, flag: undefined, paddedRow: undefined, opposite: undefined, unlikely };
}

function onlyBy(cause: NullCause): Nullability {
  return { causes: [cause], otherwiseNever: EVIDENT, implies: NONE };
}

export function neverNull(proof: Proof): Nullability {
  return { causes: NONE, otherwiseNever: proof, implies: NONE };
}

/** For a value that is NULL only if both are. */
export function bothNull(a: Nullability, b: Nullability): Nullability {
  const [first, second] = [proofOfNeverNull(a), proofOfNeverNull(b)];
  if (first && second?.origin !== 'derived') return a;
  if (second) return b;
  const opposed = (cause: NullCause, other: Nullability) =>
    cause.opposite !== undefined && other.causes.some(({ flag }) => flag === cause.opposite);
  if (a.causes.some((cause) => opposed(cause, b))) {
    return eitherNull([
      { ...a, causes: a.causes.filter((cause) => !opposed(cause, b)) },
      { ...b, causes: b.causes.filter((cause) => !opposed(cause, a)) },
    ]);
  }
  return a.causes.length > 0 && b.causes.length > 0 ? eitherNull([b, a]) : UNKNOWN_NULLS;
}

export function isSameCause(a: NullCause, b: NullCause): boolean {
  return a.kind === b.kind && a.flag === b.flag && sameSite(a.site, b.site);
}
