import type { Column } from '../../plan/expression';
import type { Join } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { cardinalityOf } from '../cardinality';
import { copyOfColumns, revisedRelation } from '../copies';
import { alsoGiven, dependency } from '../dependencies';
import { derived } from '../evidence';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Inference,
  type RelationFacts,
} from '../facts';
import { withCountedMatches } from '../observed';
import { keysOf } from '../keys';
import { followingReference } from '../references';
import { repeatingBy } from '../repetition';
import { RowScope } from '../scope';
import { restrict, type Restricted } from './filter';
import { outerJoin } from './outer-join';
import { crossProduct, withDependencies, type Joined, type Side } from './pairs';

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

/** What holds of a lateral relation holds only among the rows that one left row gives rise to. */
function perRowOf(left: RelationFacts, join: Join, inference: Inference): RelationFacts {
  const facts = inference.factsWithin(join.right, left);
  if (!inference.isCorrelated(join.right)) return facts;
  const dependencies = facts.dependencies.map((each) => alsoGiven(each, left.row));
  return revisedRelation(facts, { dependencies });
}

/** Each row that is kept is taken to be one of its own matched pairs. */
function semiJoin(left: RelationFacts, matched: RelationFacts): RelationFacts {
  const columns = new Map([...matched.columns].filter(([column]) => left.columns.has(column)));
  return withDependencies({ ...matched, columns }, [dependency([left.row], [matched.row])]);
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
