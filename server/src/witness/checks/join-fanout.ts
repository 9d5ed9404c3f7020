import { listed, quoted, sameSite } from '../../facts/evidence';
import { columnFinder } from '../../facts/names';
import type { Column } from '../../plan/expression';
import type { Expression } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { columnsIn, outputOf } from '../../plan/walk';
import { overcountsIn } from '../../rules/fanout/overcounts';
import { relationsOf, type RuleContext } from '../../rules/rule';
import type { Claim, Claims } from '../claim';
import { againstIntended, alike, indexesIn, keyOf } from '../differences';
import { referenceTo } from '../emit/steps';
import { namedIn } from '../present';
import type { Arrange } from '../rows/aim';
import { connected } from './expressions';
import { callAt } from './grouped-call';
import { fanoutOf, overcount, type Fanout } from './overcount';

/** Wrong: one row of a side is counted twice, or comes out twice. */
export const joinFanout: Claims = function* ({ report, context }) {
  const join = relationsOf(context, 'join').find((each) => each === report.at);
  if (!join) return;
  const site = context.facts.siteOf(join);
  const spoiled = overcountsIn(context).filter((each) => sameSite(each.repetition.site, site));
  const grouped = callAt(report.related?.[0]?.at, context);
  const known = spoiled.find(({ call }) => call === grouped?.call);
  const { left, right } = context.facts.join(join);
  const [joined, first] = join.type === 'right' ? [left, right] : [right, left];
  // A table that is looked up by its whole key repeats on purpose, until something adds it up.
  const repeatsJoined = first.count === 'many' && (grouped !== undefined || joined.count !== 'one');
  const sides = known ? [known.repetition.lookedUp] : [false, ...(repeatsJoined ? [true] : [])];
  for (const lookedUp of sides) {
    const fanout = fanoutOf(join, lookedUp);
    const names = report.fixes?.length ? namedIn(report.message) : [];
    const pairs = forgottenPairs(fanout, names, context);
    if (pairs.length > 0) yield mismatch(fanout, pairs, grouped?.operator ?? join);
    if (grouped)
      yield overcount(
        fanout,
        grouped,
        spoiled.map(({ call }) => call),
      );
    else yield duplication(fanout);
  }
};

type Pair = readonly [Column, Column];

/** The named columns of the other side's key that both sides have, and the join leaves out. */
function forgottenPairs(
  { join, repeated, many }: Fanout,
  names: readonly string[],
  context: RuleContext,
) {
  const match = context.facts.join(join)[many === join.right ? 'right' : 'left'];
  const compared = join.condition ? columnsIn(join.condition) : [];
  const [ours, theirs] = [repeated, many].map((side) => columnFinder(outputOf(side).toReversed()));
  const free = match.count === 'many' && names.length > 0 ? match.free : names;
  return [...new Set(free)].flatMap((name): Pair[] => {
    const [own, other] = [ours?.(name), theirs?.(name)];
    return join.condition && own && other && !compared.includes(other) ? [[own, other]] : [];
  });
}

/** The row matches its true partner, and also one that the whole key would have kept away. */
function mismatch(fanout: Fanout, pairs: readonly Pair[], last: Claim['last']): Claim {
  const { join, repeated, many } = fanout;
  const equal = pairs.map(([own, other]): Expression => {
    return {
      kind: 'compare',
      operator: '=',
      left: referenceTo(own),
      right: referenceTo(other),
      span: join.span,
    };
  });
  const whole = join.condition && connected('and', join.condition, ...equal);
  const intended = {
    expressions: new Map(join.condition && whole ? [[join.condition, whole]] : []),
  };
  const arrange: Arrange = (demands, row, [first]) => {
    const each = (operator: '=' | '<>') =>
      pairs.map(
        ([own, other]) =>
          () =>
            demands.compare(row.get(own), operator, row.get(other)),
      );
    return first ? demands.sketch.any(each('<>')) : each('=').every((demand) => demand());
  };
  const { aim, columns } = duplication(fanout);
  const names = listed(pairs.map(([, { name }]) => name));
  return {
    aim: { ...aim, through: [last, join], at: new Map([[join, arrange]]) },
    last,
    columns: last === join ? [...columns, ...pairs.flat()] : outputOf(last),
    intended,
    async check(trial) {
      const { rows } = await trial.rowsOf(join, { origins: [repeated, many] });
      const [group] = alike(rows, ({ origins }) => origins[0] ?? []).filter(
        ([{ origins }]) => origins[0]?.length,
      );
      const cause = `One row of ${quoted(nameOf(repeated))} matches ${group?.length ?? 0} rows of ${quoted(nameOf(many))} that differ in ${names}`;
      return group && againstIntended(trial, intended, cause);
    },
  };
}

/** One row of the repeated side is behind several rows of the result. */
export function duplication({ join, repeated, many }: Fanout): Claim {
  return {
    aim: { through: [join], count: 2, shared: repeated, varied: many, blamed: many },
    last: join,
    columns: join.condition ? columnsIn(join.condition) : [],
    async check(trial) {
      const result = await trial.result({ origins: [repeated, many] });
      const [group] = alike(result.rows, ({ origins }) => origins[0] ?? []).filter(
        (rows) =>
          rows[0].origins[0]?.length === 1 &&
          new Set(rows.map(({ origins }) => keyOf(origins))).size > 1,
      );
      if (!group) return undefined;
      const explanation =
        `One row of ${quoted(nameOf(repeated))} matches ${group.length} rows of ${quoted(nameOf(many))}: ` +
        `it is in the result ${group.length === 2 ? 'twice' : `${group.length} times`}.`;
      const marked = indexesIn(result, (row) => group.includes(row));
      return { explanation, result, marked, columns: [] };
    },
  };
}
