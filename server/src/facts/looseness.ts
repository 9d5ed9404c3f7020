// A key says that some columns tell rows apart, not that all of them are needed: people group by a
// customer's id and its name. Before a column of a key counts as evidence that a join repeats
// rows, there must be reason to think that it really varies.
import type { Expression } from '../plan/plan';
import { withoutAlias } from '../plan/walk';
import { dependency, prove } from './dependencies';
import type { Proof } from './evidence';
import type { Dependency, RelationFacts, Scope } from './facts';
import { assumingNonNull } from './keys';
import { pinnedBy } from './pins';

/** Past this width, most of a grouping's columns only describe the others. */
const MAX_FIRM_WIDTH = 4;

/**
 * The proof of the key that GROUP BY or DISTINCT makes. It is firm only if the input had a firm
 * key, for then we know which of its columns depend on which.
 */
export function groupingProof(proof: Proof, input: RelationFacts, width: number): Proof {
  const columns = [...input.columns.values()];
  const known =
    width <= MAX_FIRM_WIDTH &&
    prove(
      input.dependencies,
      columns.map(({ value }) => value),
      [input.row],
      assumingNonNull(columns),
    );
  return width < 2 || (known && !known.loose) ? proof : loosened(proof);
}

export function loosened(proof: Proof): Proof {
  return proof.loose ? proof : { origin: proof.origin, steps: proof.steps, loose: true };
}

const PICKING =
  /(?:^|_)(?:current|latest|primary|recent|first|last|main|default|rn|rnk|rank|row|rownum|seq|valid_to|end)(?:_|\d|$)/i;

/** Whether a condition reads as choosing one row of several, as `is_current` and `rn = 1` do. */
export function seemsToPick(conjunct: Expression, scope: Scope): boolean {
  const pinned = pinnedBy(conjunct, scope);
  const part = pinned && withoutAlias(pinned);
  return part?.kind === 'column' && PICKING.test(part.column.name) && !scope.of(part).traits.rank;
}

/** After such a choice, a narrower key than any we know may hold. */
export function afterPicking(
  dependencies: readonly Dependency[],
  { row }: RelationFacts,
): readonly Dependency[] {
  return dependencies.map((each) =>
    each.to.includes(row) ? dependency(each.from, each.to, loosened(each.proof), each.when) : each,
  );
}
