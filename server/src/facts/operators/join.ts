import type { Column } from '../../plan/expression';
import type { Join } from '../../plan/plan';
import { conjunctsOf } from '../../plan/walk';
import { cardinalityOf, nameOf } from '../cardinality';
import { copyOfColumns, revised, revisedRelation } from '../copies';
import { alsoGiven, dependency, leadingTo, onlyWhen, prove } from '../dependencies';
import { both, derived, quoted } from '../evidence';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Inference,
  type Matches,
  type Merge,
  type NullCause,
  type Nullability,
  type RelationFacts,
  type Value,
} from '../facts';
import { withCountedMatches } from '../observed';
import { inputsTo } from '../inputs';
import { keysOf, proveKey } from '../keys';
import { proofOfNeverNull, withCause } from '../nullability';
import { once } from '../once';
import { followingReference } from '../references';
import { repeatingBy } from '../repetition';
import { newRelation, RowScope } from '../scope';
import { isSureToMatch } from '../sure-match';
import { restrict, type Restricted } from './filter';

export function factsOfJoin(join: Join, inference: Inference): RelationFacts {
  const site = inference.siteOf(join);
  const left = inference.factsOf(join.left);
  const right = join.lateral ? perRowOf(left, join, inference) : inference.factsOf(join.right);
  const pairs = crossProduct(left, right, inference.fresh());
  const restricted: Restricted = join.condition
    ? restrict(pairs, join.condition, { inference, site, verb: 'joined' })
    : { facts: pairs, learnt: NONE, before: pairs.dependencies, nonNull: NONE };
  const inherent: Dependency[] = [];
  if (join.nearest)
    inherent.push(
      dependency([left.row], [right.row], derived('an ASOF join takes one match', site)),
    );
  // Each row of a lateral relation is made for one left row.
  if (join.lateral && inference.isCorrelated(join.right))
    inherent.push(dependency([right.row], [left.row]));
  const matched = withDependencies(restricted.facts, inherent);
  const byKeys = cardinalityOf(
    join,
    {
      left,
      right,
      matched,
      condition: join.condition,
      scope: new RowScope(inference, matched, site),
    },
    site,
  );
  const matches = withCountedMatches(byKeys, join, { left, right, matched }, inference.parent);
  const flags = {
    right: join.type === 'left' || join.type === 'full' ? inference.fresh() : undefined,
    left: join.type === 'right' || join.type === 'full' ? inference.fresh() : undefined,
  };
  inference.noteJoin(join, {
    right: matches.right,
    left: matches.left,
    columns: pairs.columns,
    matched,
    flags,
  });
  if (join.type === 'anti') return left;
  if (join.type === 'semi') return semiJoin(left, matched);

  const sides = {
    left: { relation: join.left, facts: left, flag: flags.left, matches: matches.right },
    right: { relation: join.right, facts: right, flag: flags.right, matches: matches.left },
  };
  const joined: Joined = { join, inference, restricted, matched };
  const facts =
    join.type === 'inner'
      ? matched
      : followingReference(join, outerJoin(joined, sides.left, sides.right), flags, {
          left,
          right,
        });
  const repeats = matches.left.count === 'many' || matches.right.count === 'many';
  if (!repeats && join.merged.length === 0) return facts;
  const columns = copyOfColumns(facts.columns);
  markRepeated(columns, sides.left, sides.right, joined);
  if (join.right.kind !== 'expand') markRepeated(columns, sides.right, sides.left, joined);
  if (join.merged.length === 0) return revisedRelation(facts, { columns });
  const scope = new RowScope(
    inference,
    revisedRelation(facts, { columns: copyOfColumns(columns) }),
    site,
  );
  for (const { column, expression } of join.merged) {
    const merged = scope.define(column, expression);
    columns.set(column, merged);
  }
  return revisedRelation(scope.facts, { columns });
}

interface Joined {
  readonly join: Join;
  readonly inference: Inference;
  readonly restricted: Restricted;
  readonly matched: RelationFacts;
}

interface Side {
  readonly relation: Join['left'];
  readonly facts: RelationFacts;
  /** Present if this side is padded. */
  readonly flag: Value | undefined;
  /** The other side's rows, for each of this side's. */
  readonly matches: Matches;
}

/** What holds of a lateral relation holds only among the rows that one left row gives rise to. */
function perRowOf(left: RelationFacts, join: Join, inference: Inference): RelationFacts {
  const facts = inference.factsWithin(join.right, left);
  if (!inference.isCorrelated(join.right)) return facts;
  const dependencies = facts.dependencies.map((each) => alsoGiven(each, left.row));
  return revisedRelation(facts, { dependencies });
}

function crossProduct(left: RelationFacts, right: RelationFacts, row: Value): RelationFacts {
  const columns = copyOfColumns(left.columns);
  right.columns.forEach((facts, column) => columns.set(column, facts));
  const rows = [left.row, right.row];
  return revisedRelation(newRelation(row, NO_COLUMNS), {
    columns,
    dependencies: left.dependencies.concat(right.dependencies, [
      dependency([row], rows),
      dependency(rows, [row]),
    ]),
    guards: left.guards.concat(right.guards),
    merges: left.merges.concat(right.merges),
    obscured: left.obscured || right.obscured,
  });
}

const NO_COLUMNS: RelationFacts['columns'] = new Map();

function withDependencies(facts: RelationFacts, added: readonly Dependency[]): RelationFacts {
  if (added.length === 0) return facts;
  return revisedRelation(facts, { dependencies: facts.dependencies.concat(added) });
}

/** Each row that is kept is taken to be one of its own matched pairs. */
function semiJoin(left: RelationFacts, matched: RelationFacts): RelationFacts {
  const columns = new Map([...matched.columns].filter(([column]) => left.columns.has(column)));
  return withDependencies({ ...matched, columns }, [dependency([left.row], [matched.row])]);
}

function outerJoin(joined: Joined, left: Side, right: Side): RelationFacts {
  const { join, restricted, matched } = joined;
  const flags = [left.flag, right.flag].filter((flag) => flag !== undefined);
  const padded = [padSide(joined, left, right), padSide(joined, right, left)] as const;
  const facts = crossProduct(...padded, matched.row);
  // What the condition showed holds of the rows that met it.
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

function markRepeated(
  columns: Map<Column, ColumnFacts>,
  side: Side,
  other: Side,
  { join, inference }: Joined,
): void {
  if (side.matches.count !== 'many') return;
  const repeated = repeatingBy({
    stated: side.facts.row,
    by: other.facts.row,
    site: inference.siteOf(join),
    side: nameOf(side.relation),
    grain: keysOf(side.facts)[0]?.columns.map((column) => column.name),
    match: side.matches,
    lookedUp: side.relation === (join.type === 'right' ? join.left : join.right),
  });
  for (const column of side.facts.columns.keys()) {
    const facts = columns.get(column);
    if (facts) columns.set(column, repeated(facts));
  }
}
