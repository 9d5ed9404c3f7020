import type { Column } from '../../plan/expression';
import type { Expression, SetOperation, Unpivot, Values } from '../../plan/plan';
import { revised, revisedRelation } from '../copies';
import { commonType } from '../data-types';
import { dependency, determines, leadingTo, prove } from '../dependencies';
import { commonDomain, domainOfColumn } from '../domains';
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
import {
  causeOf,
  detached,
  eitherNull,
  knowing,
  NEVER_NULL,
  proofOfNeverNull,
} from '../nullability';
import { combined, lineageOfAlternatives } from '../provenance';
import { newRelation, RowScope, unknownColumn } from '../scope';
import { commonTraits } from '../traits';
import { NO_VALUES, unionOfSets } from '../value-sets';
import { constantBySet } from './filter';
import { unrepeated } from './grouping';

export function factsOfSetOperation(set: SetOperation, inference: Inference): RelationFacts {
  const site = inference.siteOf(set);
  const arms = set.arms.map((arm) => inference.factsOf(arm));
  const sourceOf = (
    source: Column | 'padded' | 'unknown' | undefined,
    arm: RelationFacts | undefined,
  ) => {
    if (source === 'padded') return paddedColumn(inference.fresh(), site);
    return (
      (typeof source === 'object' ? arm?.columns.get(source) : undefined) ??
      unknownColumn(inference.fresh())
    );
  };
  const [first] = arms;
  let facts: RelationFacts;
  if (set.operator === 'union' || !first) {
    const stacks = set.items.map(({ column, sources }) => ({
      column,
      parts: arms.map((arm, index) => sourceOf(sources[index], arm)),
    }));
    facts = stack(arms, stacks, { inference, site, by: 'UNION' });
  } else {
    // INTERSECT and EXCEPT keep some of the first arm's rows.
    const columns = new Map(
      set.items.map(({ column, sources }): [Column, ColumnFacts] => {
        const parts = arms.map((arm, index) => sourceOf(sources[index], arm));
        // The other arms widen the type, although they give no value.
        const type = commonType(parts.map((part) => part.type));
        const own = { ...sourceOf(sources[0], first), type };
        if (set.operator !== 'intersect') return [column, own];
        const never = parts.map((part) => proofOfNeverNull(part.nullability)).find(Boolean);
        return [column, { ...own, nullability: knowing(own.nullability, own.value, () => never) }];
      }),
    );
    facts = { ...first, columns: unrepeated(columns) };
  }
  if (set.all || set.open) return facts;
  const values = [...new Set([...facts.columns.values()].map((column) => column.value))];
  const distinct = dependency(
    values,
    [facts.row],
    loosened(derived(`${set.operator.toUpperCase()} removes duplicates`, site)),
  );
  return revisedRelation(facts, { dependencies: [...facts.dependencies, distinct] });
}

/** VALUES is a union of single rows. */
export function factsOfValues(values: Values, inference: Inference): RelationFacts {
  const site = inference.siteOf(values);
  const row = inference.fresh();
  const single = newRelation(row, new Map(), [
    dependency(NONE, [row], derived('a single row', site)),
  ]);
  const scope = new RowScope(inference, single, site);
  const stacks = values.columns.map((column, index) => ({
    column,
    parts: values.rows.map((cells) =>
      cells[index] ? scope.of(cells[index]) : unknownColumn(inference.fresh()),
    ),
  }));
  // A hole in a row may stand for any number of further rows.
  const holed =
    values.open ||
    values.rows.some((cells) => cells.some((cell) => cell.kind === 'hole' && !cell.constant));
  if (holed)
    return newRelation(
      row,
      new Map(values.columns.map((column) => [column, unknownColumn(inference.fresh())])),
      NONE,
      true,
    );
  if (values.rows.length > 1) {
    const facts = stack(
      values.rows.map(() => single),
      stacks,
      { inference, site, by: 'VALUES' },
    );
    return { ...facts, dependencies: [...facts.dependencies, ...binaryKeys(values, facts, site)] };
  }
  return {
    ...scope.facts,
    columns: new Map(stacks.flatMap(({ column, parts: [only] }) => (only ? [[column, only]] : []))),
  };
}

/**
 * Bytes have no value sets to tell rows apart by, but hex literals of one length compare as written.
 * Where one such column repeats, another's key would hide the declared pair that warns of it.
 */
function binaryKeys({ columns, rows }: Values, facts: RelationFacts, site: Site): Dependency[] {
  const hex = columns
    .map((column, index) => ({
      column,
      spellings: rows.flatMap((cells) => hexOf(cells[index]) ?? []),
    }))
    .filter(({ spellings }) => spellings.length === rows.length);
  if (hex.some(({ spellings }) => new Set(spellings).size < rows.length)) return [];
  return hex.flatMap(({ column, spellings }) => {
    const value = facts.columns.get(column)?.value;
    if (value === undefined || new Set(spellings.map(({ length }) => length)).size > 1) return [];
    const says = `the rows of the VALUES differ in ${listed([column.name])}`;
    return [dependency([value], [facts.row], loosened(derived(says, site)))];
  });
}

function hexOf(cell: Expression | undefined): string | undefined {
  const isHex =
    cell?.kind === 'literal' && cell.type !== 'string' && /^0x[\da-f]+$/.test(cell.value);
  return isHex ? cell.value : undefined;
}

export function factsOfUnpivot(unpivot: Unpivot, inference: Inference): RelationFacts {
  const site = inference.siteOf(unpivot);
  const input = inference.factsOf(unpivot.input);
  const read = (source: Column) => input.columns.get(source) ?? unknownColumn(inference.fresh());
  const columns = new Map(unpivot.kept.map(({ column, source }) => [column, read(source)]));
  const { labels } = unpivot;
  const label: ColumnFacts = {
    ...unknownColumn(inference.fresh()),
    nullability: NEVER_NULL,
    lineage: combined(NONE, 'constant', 'UNPIVOT', site),
    set: labels && { type: 'string', members: labels, proof: derived('UNPIVOT', site) },
  };
  columns.set(unpivot.label, label);
  for (const { column, sources } of unpivot.cells) {
    const cell = alternatives(
      sources.length > 0 ? sources.map(read) : [unknownColumn(-1)],
      inference.fresh(),
      'UNPIVOT',
      site,
    );
    const dropsNulls = !unpivot.includeNulls && unpivot.cells.length === 1;
    const lineage = combined([cell.lineage], 'computed', 'UNPIVOT', site);
    const domains = sources.map(read).map(domainOfColumn);
    const domain = domains.every((each) => each !== undefined) ? commonDomain(domains) : undefined;
    columns.set(column, {
      ...cell,
      lineage,
      domain,
      ...(dropsNulls && { nullability: NEVER_NULL }),
    });
  }
  const row = inference.fresh();
  const dependencies = [...input.dependencies, dependency([row], [input.row])];
  if (!labels || new Set(labels).size === labels.length) {
    dependencies.push(
      dependency(
        [input.row, label.value],
        [row],
        derived('UNPIVOT gives a row for each column', site),
      ),
    );
  }
  return { ...newRelation(row, columns, dependencies, input.obscured), guards: input.guards };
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

interface Stack {
  readonly column: Column;
  /** One for each arm. */
  readonly parts: readonly ColumnFacts[];
}

function stack(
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

function paddedColumn(value: Value, site: Site): ColumnFacts {
  return {
    ...unknownColumn(value),
    nullability: causeOf('by_name', 'an arm of a UNION BY NAME that lacks it', site),
    lineage: combined(NONE, 'constant', 'a literal', site),
    set: NO_VALUES,
  };
}
