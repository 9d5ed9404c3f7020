import { definitionOf, originalOf } from '../../facts/definitions';
import { closure, determines } from '../../facts/dependencies';
import { derived, listed, type Proof } from '../../facts/evidence';
import type { ColumnFacts, RelationFacts, Value } from '../../facts/facts';
import { assumingNonNull, keysOf } from '../../facts/keys';
import {
  columnFinder,
  isNamedAsId,
  isNamedAsOwner,
  isNamedAsTime,
  isOwnId,
} from '../../facts/names';
import type { Column } from '../../plan/expression';
import { columnsIn } from '../../plan/walk';
import { nameOfValue } from '../groupings';
import { isSameColumn } from '../joins/known-keys';
import type { Branch, RuleContext } from '../rule';
import { isPeriodOf, looksLikeAttribute } from './attributes';
import { grainMaker, type GrainMaker } from './grain-maker';

/** A grain of which a claimed key is only a part. */
export interface FinerGrain {
  readonly grain: readonly string[];
  /** The grain's columns that the claimed key does not determine. */
  readonly rest: readonly string[];
  readonly proof: Proof;
  /**
   * What the rest are: named like `attributes` of the key; `doubtful`, since the data may well
   * determine them; or further `dimensions`.
   */
  readonly reading: 'attributes' | 'doubtful' | 'dimensions';
  /** The joins that repeat the claimed key, and its columns. */
  readonly causes: readonly object[];
}

interface Member {
  readonly name: string;
  readonly facts: ColumnFacts;
}

interface Grain {
  readonly members: readonly Member[];
  readonly proof: Proof;
}

/** With more columns than this left over, a grouping only removes duplicates of wide rows. */
const MAX_REST = 3;
/** A longer GROUP BY mostly lists attributes, because SQL makes it name all that is selected. */
const MAX_PLAIN_GRAIN = 3;

/** The model's grain, if on every branch it is finer than the named columns. */
export function finerGrain(names: readonly string[], { model, node }: RuleContext) {
  if (!model.complete) return undefined;
  const [first] = model.branches;
  const found = finerIn(first, names, node.id);
  return found && model.branches.slice(1).every((branch) => finerIn(branch, names, node.id))
    ? found
    : undefined;
}

function finerIn(branch: Branch, names: readonly string[], self: string): FinerGrain | undefined {
  const output = branch.facts.at(branch.plan.root);
  const find = columnFinder([...output.columns.keys()]);
  const columns = names.flatMap((name) => find(name) ?? []);
  const claimed = membersOf(columns, output);
  if (claimed.length < names.length) return undefined;
  const nonNull = assumingNonNull(claimed.map(({ facts }) => facts));
  const bound = closure(output.dependencies, valuesOf(claimed), nonNull);
  if (bound.has(output.row)) return undefined;
  const constants = closure(output.dependencies, []);

  const [best] = grainsOf(branch, output)
    .flatMap((grain) => {
      const rest = grain.members.filter(
        ({ name, facts }) => !bound.has(facts.value) && !isPeriodOf(name, names),
      );
      const shared = grain.members.filter((member) => !rest.includes(member));
      const isPart =
        shared.some(({ facts }) => !constants.has(facts.value)) &&
        determines(output.dependencies, valuesOf(shared), valuesOf(claimed), nonNull);
      return isPart && rest.length > 0 ? [{ ...grain, rest }] : [];
    })
    .sort((a, b) => a.rest.length - b.rest.length);
  if (!best || best.rest.length > MAX_REST) return undefined;

  const { members, rest, proof } = best;
  const maker = grainMaker(branch, proof, self);
  // What could not be read upstream may determine the rest, but the model's own GROUP BY stands.
  if (maker === undefined || (output.obscured && maker !== 'grouping')) return undefined;
  const joins = claimed
    .flatMap(({ facts }) => facts.repetitions)
    .flatMap(({ site }) =>
      site.node === self && 'id' in site ? (branch.plan.relations[site.id] ?? []) : [],
    );
  return {
    grain: members.map(({ name }) => name),
    rest: rest.map(({ name }) => name),
    proof,
    reading: rest.every((member) => isLookedUpOnce(member, branch))
      ? 'attributes'
      : readingOf(output.obscured ? 'other' : maker, claimed, rest, widthOf(columns, branch)),
    causes: [...joins, ...claimed.map(({ facts }) => facts)],
  };
}

/** A table that is joined on `code = 'x'` alone is read for one row, whose values are constants. */
function isLookedUpOnce({ facts: { lineage } }: Member, { relations, facts }: Branch): boolean {
  const [source, another] = lineage.sources;
  if (!source || another) return false;
  return relations.some((join) => {
    if (join.kind !== 'join' || !join.condition) return false;
    const theirs = facts.at(join.right).columns;
    if (![...theirs.values()].some((each) => each.lineage.sources.includes(source))) return false;
    const { matched } = facts.join(join);
    const constants = closure(matched.dependencies, []);
    const read = columnsIn(join.condition);
    const isFlag = (column: Column) => /^(?:is|has)_/i.test(column.name);
    return (
      read.some((column) => theirs.has(column) && !isFlag(column)) &&
      read.every((column) => constants.has(matched.columns.get(column)?.value ?? -1))
    );
  });
}

function readingOf(
  maker: GrainMaker,
  claimed: readonly Member[],
  rest: readonly Member[],
  width: number,
): FinerGrain['reading'] {
  const key = claimed.map(({ name }) => name);
  const describesKey = ({ name, facts: { lineage } }: Member) =>
    looksLikeAttribute(name, key) ||
    (!lineage.change && lineage.sources.some(({ column }) => looksLikeAttribute(column, key)));
  if (rest.every((member) => describesKey(member) || isMadeFrom(member, claimed)))
    return 'attributes';
  const all = [...claimed, ...rest];
  const isPlainPair = all.length === 2 && all.every(({ facts }) => !facts.lineage.change);
  const lacksAnId = rest.length === 1 && rest.every(({ name }) => isNamedAsId(name));
  const addsADimension =
    rest.length === 1 || rest.some(({ name }) => isNamedAsId(name) || isNamedAsTime(name));
  const isPlain = (width + rest.length <= MAX_PLAIN_GRAIN && addsADimension) || lacksAnId;
  const sure = {
    // A label that a UNION gave each arm upstream: the arms seldom share a key.
    parent: isPlain && !rest.every(({ facts }) => facts.set?.proof.origin === 'derived'),
    grouping: isPlain,
    distinct: isPlainPair,
    other: false,
  }[maker];
  return sure ? 'dimensions' : 'doubtful';
}

/** Past a UNION, the facts no longer know what each arm computed from the key alone. */
function isMadeFrom({ facts: { lineage } }: Member, key: readonly Member[]): boolean {
  const carried = key.flatMap(({ facts }) => (facts.lineage.change ? [] : facts.lineage.sources));
  return (
    lineage.provenance === 'computed' &&
    lineage.complete &&
    lineage.sources.length > 1 &&
    lineage.sources.every((source) => carried.some((each) => isSameColumn(each, source)))
  );
}

/** A surrogate key is as wide as what it is made from. */
function widthOf(key: readonly Column[], { plan }: Branch): number {
  const parts = key.flatMap((column) => {
    const made = definitionOf(originalOf(column, plan), plan);
    return made?.kind === 'expression' ? columnsIn(made.expression) : [column];
  });
  return Math.max(key.length, new Set(parts).size);
}

/** Whether the key is the id of what the model lists, and the rest only says whose that is. */
export function onlyAddsOwner(
  { rest }: FinerGrain,
  key: readonly string[],
  model: string,
): boolean {
  return rest.every(isNamedAsOwner) && key.every((name) => isOwnId(name, model));
}

/** The output's keys, and the groupings that tell its rows apart even if they are not selected. */
function grainsOf({ relations, facts }: Branch, output: RelationFacts): Grain[] {
  const isKey = (members: readonly Member[]) =>
    determines(output.dependencies, valuesOf(members), [output.row]);
  const shown = keysOf(output).map(({ columns, proof }) => ({
    members: membersOf(columns, output),
    proof,
  }));
  const hidden = relations.flatMap((relation): Grain[] => {
    if (relation.kind !== 'aggregate' || relation.openKeys || relation.sets) return [];
    const grouped = facts.at(relation).columns;
    let members = relation.keys.flatMap(({ column, expression }) => {
      const known = grouped.get(column);
      return known ? [{ name: column.name || nameOfValue(expression), facts: known }] : [];
    });
    if (!isKey(members)) return [];
    const says = `grouped by ${listed(members.map(({ name }) => name))}`;
    for (const member of members.toReversed()) {
      const fewer = members.filter((other) => other !== member);
      if (isKey(fewer)) members = fewer;
    }
    return [{ members, proof: derived(says, facts.siteOf(relation)) }];
  });
  return [...shown, ...hidden];
}

function membersOf(columns: readonly Column[], output: RelationFacts): Member[] {
  return columns.flatMap((column) => {
    const facts = output.columns.get(column);
    return facts ? [{ name: column.name, facts }] : [];
  });
}

function valuesOf(members: readonly Member[]): Value[] {
  return members.map(({ facts }) => facts.value);
}
