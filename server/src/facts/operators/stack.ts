import type { Column } from '../../plan/expression';
import { revised } from '../copies';
import { commonType } from '../data-types';
import { dependency, determines, leadingTo, prove } from '../dependencies';
import { stackedDomains } from '../domains/stacks';
import { allOf, both, derived, EVIDENT, listed, type Proof, type Site } from '../evidence';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Inference,
  type RelationFacts,
  type Value,
} from '../facts';
import { minimalSets } from '../key-search';
import { assumingNonNull } from '../keys';
import { loosened } from '../looseness';
import { detached, eitherNull, proofOfNeverNull } from '../nullability';
import { lineageOfAlternatives } from '../provenance';
import { newRelation } from '../scope';
import { commonTraits } from '../traits';
import { unionOfSets } from '../value-sets';
import { constantBySet } from './filter';

/** The rows of several arms together. Their keys survive where a tag tells the arms apart. */
export function stack(
  arms: readonly RelationFacts[],
  stacks: readonly Stack[],
  { inference, site, by }: { inference: Inference; site: Site; by: string },
): RelationFacts {
  const row = inference.fresh();
  const stacked = stacks.map(({ column, parts }) => ({ column, parts, value: inference.fresh() }));
  const typed = stackedDomains(arms, stacked, { row, fresh: () => inference.fresh() });
  const columns = new Map(
    stacked.map(({ column, parts, value }, index): [Column, ColumnFacts] => [
      column,
      revised(tagged(alternatives(parts, value, by, site), by === 'UNION' && parts.every(isTag)), {
        domain: typed.domains[index],
      }),
    ]),
  );
  const valuesOf = (key: readonly Stack[]) =>
    key.flatMap(({ column }) => columns.get(column)?.value ?? []);
  const dependencies: Dependency[] = [...columns.values()].flatMap(constantBySet);
  dependencies.push(...typed.dependencies);

  const tags = stacks.filter(({ parts }) => parts.every((part) => part.set));
  if (tellApart(tags, arms.length, false) || tellApart(tags, arms.length, true)) {
    const identifying = arms.map((arm) => leadingTo(arm.dependencies, [arm.row]));
    const candidates = stacks.filter(
      (each) =>
        tags.includes(each) ||
        each.parts.some((part, index) => identifying[index]?.has(part.value)),
    );
    for (const lax of [false, true]) {
      const argumentsFor = (key: readonly Stack[], arm: RelationFacts, index: number) => {
        const parts = key.map((each) => each.parts[index]).filter((part) => part !== undefined);
        return [
          arm.dependencies,
          parts.map((part) => part.value),
          [arm.row],
          lax ? assumingNonNull(parts) : undefined,
        ] as const;
      };
      const isKey = (key: readonly Stack[]) =>
        tellApart(
          key.filter((each) => tags.includes(each)),
          arms.length,
          lax,
        ) && arms.every((arm, index) => determines(...argumentsFor(key, arm, index)));
      const pick = (members: readonly number[]) =>
        members.map((index) => candidates[index]).filter((each) => each !== undefined);
      const keys = minimalSets(candidates.length, (members) =>
        isKey(pick(members)) ? members : undefined,
      );
      for (const key of keys.map(pick)) {
        const used = key.filter((each) => tags.includes(each));
        const says = `the rows of the ${by} differ in ${listed(used.map(({ column }) => column.name))}`;
        const premises = arms.map(
          (arm, index) => prove(...argumentsFor(key, arm, index)) ?? EVIDENT,
        );
        const proof = allOf([
          // Among a few rows of literals, a column can be distinct by chance.
          by === 'VALUES' ? loosened(derived(says, site)) : derived(says, site),
          ...premises,
          ...used.flatMap(({ parts }) => parts.map((part) => tagProof(part, lax))),
        ]);
        dependencies.push(dependency(valuesOf(key), [row], proof, lax ? valuesOf(key) : NONE));
      }
    }
  }
  return newRelation(
    row,
    columns,
    dependencies,
    arms.some((arm) => arm.obscured),
  );
}

interface Stack {
  readonly column: Column;
  /** One for each arm. */
  readonly parts: readonly ColumnFacts[];
}

/** A column that takes its value from one of `parts`, depending on the row. */
export function alternatives(
  parts: readonly ColumnFacts[],
  value: Value,
  by: string,
  site: Site,
): ColumnFacts {
  // A NULL that only fills a gap has no provenance or type to speak of.
  const filled = parts.filter(
    (part) => part.set?.members.length !== 0 || part.lineage.provenance !== 'constant',
  );
  const speaking = filled.length > 0 ? filled : parts;
  return {
    value,
    nullability: eitherNull(parts.map((part) => detached(part.nullability))),
    lineage: lineageOfAlternatives(
      speaking.map((part) => part.lineage),
      by,
      site,
    ),
    repetitions: NONE,
    traits: commonTraits(speaking.map((part) => part.traits)),
    set: unionOfSets(parts.map((part) => part.set)),
    type: commonType(speaking.map((part) => part.type)),
    domain: undefined,
    references: undefined,
  };
}

function isTag({ set, traits }: ColumnFacts): boolean {
  return traits.tagsArm ?? (set?.members.length === 1 && set.proof.origin === 'derived');
}

function tagged(column: ColumnFacts, tags: boolean): ColumnFacts {
  return tags ? revised(column, { traits: { ...column.traits, tagsArm: true } }) : column;
}

function tagProof({ set, nullability }: ColumnFacts, ignoringNulls: boolean): Proof {
  return both(
    set?.proof ?? EVIDENT,
    (ignoringNulls ? undefined : proofOfNeverNull(nullability)) ?? EVIDENT,
  );
}

/** Whether rows of different arms always differ in one of the tags. */
function tellApart(tags: readonly Stack[], armCount: number, ignoringNulls: boolean): boolean {
  let groups = [Array.from({ length: armCount }, (_, index) => index)];
  for (const { parts } of tags) {
    if (groups.length === 0) break;
    if (mixesTypes(parts)) continue;
    groups = groups
      .flatMap((group) => splitBy(group, (arm) => possibleValues(parts[arm], ignoringNulls)))
      .filter((group) => group.length > 1);
  }
  return groups.every((group) => group.length <= 1);
}

function mixesTypes(parts: readonly ColumnFacts[]): boolean {
  const filled = parts.filter(({ set }) => set?.members.length);
  return filled.some(({ set }) => set?.type !== filled[0]?.set?.type);
}

function possibleValues(
  part: ColumnFacts | undefined,
  ignoringNulls: boolean,
): readonly (string | null)[] {
  const members = part?.set?.members ?? NONE;
  return ignoringNulls || (part && proofOfNeverNull(part.nullability))
    ? members
    : [...members, null];
}

/** Groups the arms that share a value, directly or through other arms. */
function splitBy(
  arms: readonly number[],
  valuesOf: (arm: number) => readonly (string | null)[],
): number[][] {
  const leaders = new Map<number, number>();
  const leaderOf = (arm: number): number => {
    let leader = arm;
    for (let next = leaders.get(leader); next !== undefined; next = leaders.get(leader))
      leader = next;
    return leader;
  };
  const holders = new Map<string | null, number>();
  for (const arm of arms) {
    for (const value of valuesOf(arm)) {
      const [ours, theirs] = [leaderOf(arm), leaderOf(holders.get(value) ?? arm)];
      if (ours !== theirs) leaders.set(ours, theirs);
      if (!holders.has(value)) holders.set(value, arm);
    }
  }
  const groups = new Map<number, number[]>();
  for (const arm of arms) {
    const group = groups.get(leaderOf(arm));
    if (group) group.push(arm);
    else groups.set(leaderOf(arm), [arm]);
  }
  return [...groups.values()];
}
