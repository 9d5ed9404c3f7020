import type { Column } from '../../plan/expression';
import type { Join } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { conjunctsOf } from '../../plan/walk';
import { revised, revisedRelation } from '../copies';
import { alsoGiven, dependency, leadingTo, onlyWhen, prove } from '../dependencies';
import { both, derived, quoted } from '../evidence';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Merge,
  type Nullability,
  type NullCause,
  type RelationFacts,
  type Value,
} from '../facts';
import { inputsTo } from '../inputs';
import { proveKey } from '../keys';
import { proofOfNeverNull, withCause } from '../nullability';
import { once } from '../once';
import { RowScope } from '../scope';
import { isSureToMatch } from '../sure-match';
import { crossProduct, withDependencies, type Joined, type Side } from './pairs';

/** The matched pairs, and the unmatched rows with the other side padded. */
export function outerJoin(joined: Joined, left: Side, right: Side): RelationFacts {
  const { join, restricted, matched } = joined;
  const flags = [left.flag, right.flag].filter((flag) => flag !== undefined);
  const padded = [padSide(joined, left, right), padSide(joined, right, left)] as const;
  const facts = crossProduct(...padded, matched.row);
  // What the condition showed holds of the rows that met it. The cross product adds two of its own.
  const inputs = left.facts.dependencies.length + right.facts.dependencies.length + 2;
  const ofMatches = matched.dependencies
    .filter((each, index) => index >= inputs || each !== restricted.before[index])
    .map((each) => onlyWhen(each, flags));
  const added = [...ofMatches, dependency([facts.row], flags)];
  if (join.type !== 'full') {
    const [kept, optional] = join.type === 'left' ? [left, right] : [right, left];
    added.push(...lookupDependencies(joined, kept, optional));
    return revisedRelation(withDependencies(facts, added), { obscured: matched.obscured });
  }
  const { merges, dependencies } = fullJoinMerges(joined, left, right, facts);
  return {
    ...withDependencies(facts, [
      ...added,
      ...dependencies,
      ...onlyMatch(left, right),
      ...onlyMatch(right, left),
    ]),
    merges: [...facts.merges, ...merges],
    obscured: matched.obscured,
  };
}

/** In a FULL join, a real row with at most one match appears once. */
function onlyMatch({ facts, flag, matches }: Side, other: Side): Dependency[] {
  if (matches.count !== 'one' || flag === undefined) return [];
  return [dependency([facts.row], [other.facts.row], matches.proof, [flag])];
}

function padSide(
  { join, inference, restricted, matched }: Joined,
  side: Side,
  other: Side,
): RelationFacts {
  const { facts, flag } = side;
  if (flag === undefined) return facts;
  const cause: NullCause = {
    kind: 'padding',
    says: `the ${join.type} join to ${quoted(nameOf(join.right))}`,
    site: inference.siteOf(join),
    flag,
    paddedRow: facts.row,
    opposite: other.flag,
    unlikely: isSureToMatch(join, matched) || undefined,
  };
  // A FULL join keeps this side's unmatched rows too, so the condition says nothing of them.
  const source = join.type === 'full' ? facts : matched;
  const implies = join.type === 'full' ? [flag] : [flag, ...restricted.nonNull];
  const identifying = leadingTo(facts.dependencies, [facts.row]);
  const columns = new Map<Column, ColumnFacts>();
  const dependencies = [
    dependency([facts.row], [flag]),
    dependency(NONE, [flag], undefined, [flag]),
  ];
  const padded = once((nullability: Nullability) => withCause(nullability, cause, implies));
  for (const [column, original] of facts.columns) {
    const each = source.columns.get(column) ?? original;
    columns.set(column, revised(each, { nullability: padded(each.nullability) }));
    const never = identifying.has(each.value) && proofOfNeverNull(each.nullability);
    if (never) dependencies.push(dependency([each.value], [flag], never));
  }
  // Padded rows all agree, but can look like a real row whose values are NULL.
  const own = source.dependencies.slice(...rangeOf(side, other, join, source === facts));
  for (const each of own) dependencies.push(alsoGiven(each, flag));
  const guards = facts.guards.map((guard) => ({ ...guard, nonNull: NONE }));
  return revisedRelation(facts, { columns, dependencies, guards });
}

/** Where a side's own dependencies stand among those of the matched rows. */
function rangeOf(side: Side, other: Side, join: Join, alone: boolean): [number, number] {
  const start = alone || side.relation === join.left ? 0 : other.facts.dependencies.length;
  return [start, start + side.facts.dependencies.length];
}

/** With at most one match, the columns that the condition reads determine the row it finds. */
function lookupDependencies(joined: Joined, kept: Side, optional: Side): Dependency[] {
  const { join, inference, matched } = joined;
  const found = [optional.facts.row, ...(optional.flag === undefined ? [] : [optional.flag])];
  const dependencies: Dependency[] = [];
  const scope = new RowScope(inference, matched, inference.siteOf(join));
  const inputs =
    join.condition && !join.lateral && !join.nearest ? inputsTo(join.condition, scope) : undefined;
  const read = inputs?.repeatable
    ? inputs.columns.map(({ value }) => value).filter((value) => shows(kept, value))
    : undefined;
  const candidates = [
    ...(join.condition || join.lateral ? [] : [NONE]),
    ...(read ? [read] : []),
    [kept.facts.row],
  ];
  for (const from of candidates) {
    const proof = prove(matched.dependencies, from, [optional.facts.row]);
    if (!proof) continue;
    dependencies.push(dependency(from, found, proof));
    break;
  }
  // A column that the condition fixes is that constant or, where there is no match, NULL.
  for (const each of joined.restricted.learnt) {
    if (each.when.length > 0 || !each.to.every((value) => shows(optional, value))) continue;
    dependencies.push(optional.flag === undefined ? each : alsoGiven(each, optional.flag));
  }
  return dependencies;
}

function shows({ facts }: Side, value: Value): boolean {
  for (const column of facts.columns.values()) if (column.value === value) return true;
  return false;
}

/** Joined on a key of both sides, a FULL join has one row for each COALESCE of that key. */
function fullJoinMerges(
  { join, inference, matched }: Joined,
  left: Side,
  right: Side,
  padded: RelationFacts,
) {
  const site = inference.siteOf(join);
  const scopes = [
    new RowScope(inference, left.facts, site),
    new RowScope(inference, right.facts, site),
  ] as const;
  const pairs: [ColumnFacts, ColumnFacts][] = [];
  const owner = new RowScope(inference, matched, site);
  for (const conjunct of join.condition ? conjunctsOf(join.condition) : []) {
    if (conjunct.kind !== 'compare' || conjunct.operator !== '=')
      return { merges: NONE, dependencies: NONE };
    const on = (side: Side) =>
      [conjunct.left, conjunct.right].find((operand) => {
        const { columns, repeatable } = inputsTo(operand, owner);
        return repeatable && columns.length > 0 && columns.every(({ value }) => shows(side, value));
      });
    const [ours, theirs] = [on(left), on(right)];
    if (!ours || !theirs) return { merges: NONE, dependencies: NONE };
    pairs.push([scopes[0].of(ours), scopes[1].of(theirs)]);
  }
  const partsOf = (side: Side, { value }: ColumnFacts) =>
    side.facts.merges.find((merge) => merge.value === value)?.parts ?? [value];
  const merges: Merge[] = pairs.map(([ours, theirs]) => ({
    parts: [...partsOf(left, ours), ...partsOf(right, theirs)],
    value: inference.fresh(),
  }));
  const values = merges.map((merge) => merge.value);
  const dependencies = [dependency([padded.row], values)];
  const [ours, theirs] = ([0, 1] as const).map((index) =>
    proveKey(
      scopes[index].facts,
      pairs.map((pair) => pair[index]),
      { ignoringNulls: true },
    ),
  );
  if (ours && theirs && pairs.length > 0) {
    const nevers = pairs.flat().flatMap((column) => proofOfNeverNull(column.nullability) ?? []);
    const strict = nevers.length === pairs.length * 2;
    const proof = [
      theirs,
      ...(strict ? nevers : []),
      derived('a full join on a key of both sides', site),
    ].reduce(both, ours);
    dependencies.push(dependency(values, [padded.row], proof, strict ? NONE : values));
  }
  return { merges, dependencies };
}
