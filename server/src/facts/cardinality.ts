import type { Column } from '../plan/expression';
import type { Expression, Join, Relation } from '../plan/plan';
import { nameOf } from '../plan/relation-name';
import { columnsIn, conjunctsOf } from '../plan/walk';
import { closure, determines, prove } from './dependencies';
import { isEquality } from './equalities';
import { derived, type Site } from './evidence';
import type { JoinFacts, Matches, RelationFacts, Scope } from './facts';
import {
  hasStandIn,
  isForeignKey,
  isJoinedInDisguise,
  isNamespace,
  isOwnHash,
  isSharedAttribute,
  onlyTagsSource,
} from './key-guesses';
import { keysOf } from './keys';
import { loosened, seemsToPick } from './looseness';

/** The two sides of a join, and the pairs of their rows that meet `condition`. */
export interface Pairing extends Record<'left' | 'right' | 'matched', RelationFacts> {
  readonly condition: Expression | undefined;
  /** Over the matched rows. */
  readonly scope: Scope;
}

/** How many rows of each side of a join can match one row of the other. */
export function cardinalityOf(
  join: Join,
  pairing: Pairing,
  site: Site,
): Pick<JoinFacts, 'left' | 'right'> {
  const { left, right, matched, condition } = pairing;
  const conjuncts = condition ? conjunctsOf(condition) : [];
  const linking = conjuncts.filter((conjunct) => {
    const columns = columnsIn(conjunct);
    return [left, right].every((side) => columns.some((column) => side.columns.has(column)));
  });
  const mentioned = new Set(linking.flatMap(columnsIn));
  const matches = (one: RelationFacts, other: RelationFacts, relation: Relation): Matches => {
    const proof = prove(matched.dependencies, [one.row], [other.row]);
    if (proof) return { count: 'one', proof };
    const side = nameOf(relation);
    if (relation.kind === 'expand') {
      const says = `${relation.name.toUpperCase()} gives a row for each element`;
      return {
        count: 'many',
        side,
        key: [],
        free: [],
        bindsPart: false,
        crossed: false,
        foreign: false,
        oneToMany: true,
        proof: derived(says, site),
      };
    }
    // What could not be read may have made the match unique, and so may a range or a pattern.
    if (other.obscured || (matched.obscured && !one.obscured)) return { count: 'unknown' };
    if (!linking.every(isEquality)) return { count: 'unknown' };
    const best = nearestKey(one, other, matched);
    // A key that is joined on through an expression was not forgotten.
    if (!best || best.free.every((column) => mentioned.has(column))) return { count: 'unknown' };
    const names = (columns: readonly Column[]) => columns.map((column) => column.name);
    const free = best.free.filter((column) => !mentioned.has(column));
    const joinedOn = [...mentioned].filter((column) => other.columns.has(column));
    const picked = conjuncts.some(
      (each) =>
        columnsIn(each).every((column) => other.columns.has(column)) &&
        seemsToPick(each, pairing.scope),
    );
    if (picked || free.every((column) => isJoinedInDisguise(column, other, mentioned)))
      return { count: 'unknown' };
    const bound = best.key.columns.filter((column) => !free.includes(column));
    const doubtful = hasStandIn(free, bound, joinedOn, other) || isOwnHash(free, bound, side);
    return {
      count: 'many',
      side,
      key: names(best.key.columns),
      free: names(free),
      bindsPart: bound.some((column) => !isNamespace(column, other)),
      crossed: linking.length === 0,
      foreign: isForeignKey(joinedOn, side) || isSharedAttribute(joinedOn, best.key.columns, side),
      ...(free.every((column) => onlyTagsSource(column, { bound, side, one, other })) && {
        acrossSources: true,
      }),
      oneToMany: determines(matched.dependencies, [other.row], [one.row]),
      proof: doubtful ? loosened(best.key.proof) : best.key.proof,
    };
  };
  return { right: matches(left, right, join.right), left: matches(right, left, join.left) };
}

/** The key of `other` that the join comes nearest to covering is the one that it was meant to. */
function nearestKey(one: RelationFacts, other: RelationFacts, matched: RelationFacts) {
  const keys = keysOf(other);
  const bound = keys.length > 0 ? closure(matched.dependencies, [one.row]) : undefined;
  return keys
    .map((key) => {
      const free = key.columns.filter(
        (column) => !bound?.has(other.columns.get(column)?.value ?? -1),
      );
      return { key, free, missed: Number(free.length === key.columns.length) };
    })
    .filter(({ free }) => free.length > 0)
    .sort((a, b) => a.missed - b.missed || a.free.length - b.free.length)[0];
}
