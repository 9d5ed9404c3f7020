import { quoted } from '../../facts/evidence';
import type { Join, Measure, Relation } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { nameOfResult } from '../../rules/fanout/overcounts';
import type { Claim } from '../claim';
import { againstIntended, alike, keyOf } from '../differences';
import type { Overrides } from '../emit/program';
import type { Arrange } from '../rows/aim';
import { termOf, type Term } from '../rows/terms';
import type { SeenRow } from '../trial';
import { cellText } from '../wording';
import { together, type GroupedCall } from './grouped-call';

const COUNTING = /sum|count|agg|list|concat/;

/** A join, and which of its sides it repeats. */
export interface Fanout {
  readonly join: Join;
  readonly repeated: Relation;
  readonly many: Relation;
}

export function fanoutOf(join: Join, lookedUp: boolean): Fanout {
  const isRight = lookedUp === (join.type !== 'right');
  const [repeated, many] = isRight ? [join.right, join.left] : [join.left, join.right];
  return { join, repeated, many };
}

/** Wrong: an aggregate reads one row's value twice, and gives other than it would for once. */
export function overcount(
  { join, repeated, many }: Fanout,
  grouped: GroupedCall,
  spoiled: readonly Measure[],
): Claim {
  const { operator, input, call, keys, columns } = grouped;
  const extras = [...call.arguments.slice(0, 1), ...keys];
  const intended = countingOnce(grouped, spoiled);
  const [name = ''] = extras.map(nameOfResult);
  return {
    aim: {
      through: [operator, join],
      count: rowsNeededBy(call),
      shared: repeated,
      varied: many,
      blamed: many,
      at: new Map([[operator, intoOneGroup(grouped)]]),
    },
    last: operator,
    columns,
    extras,
    intended,
    async check(trial) {
      const { rows } = await trial.rowsOf(input, { origins: [repeated, many], extras });
      const group = repeatedValue(rows, ({ origins }) => origins[0] ?? []);
      if (!group || new Set(group.map(({ origins }) => keyOf(origins))).size < 2) return undefined;
      const value = `${quoted(name)} ${cellText(group[0].extras[0])}`;
      const cause = `One row of ${quoted(nameOf(repeated))} with ${value} matches ${group.length} rows of ${quoted(nameOf(many))}`;
      return againstIntended(trial, intended, cause);
    },
  };
}

/**
 * The rows of a group that carry one stated value, where every equal value in a group is such a
 * repeat. Only then is DISTINCT what counting each once would give. A row's first extra is its value.
 */
export function repeatedValue(
  rows: readonly SeenRow[],
  stated: (row: SeenRow) => readonly unknown[],
) {
  const groups = alike(
    rows.filter(({ extras }) => extras[0] !== null),
    ({ extras }) => extras,
  );
  const isRepeat = (group: readonly SeenRow[]) =>
    new Set(group.map((row) => keyOf(stated(row)))).size === 1;
  return groups.every(isRepeat) ? groups.find(([row]) => stated(row).length > 0) : undefined;
}

/** An average of one value is that value, however often it comes, so it takes another row. */
export function rowsNeededBy({ name }: Measure): number {
  return COUNTING.test(name) ? 2 : 3;
}

export function intoOneGroup({ call, keys }: GroupedCall): Arrange {
  return (demands, row, earlier) => {
    const [argument] = call.arguments;
    const [first, second] = earlier;
    // A repeated 0 adds nothing, and an average needs a second value.
    const unlike: Term =
      argument && first && second ? termOf(argument, first) : { kind: 'constant', value: 0 };
    return (
      (!argument || demands.compare(termOf(argument, row), '<>', unlike)) &&
      (!call.filter || demands.holds(termOf(call.filter, row))) &&
      together(keys)(demands, row, earlier)
    );
  };
}

export function countingOnce(
  { operator, call }: GroupedCall,
  spoiled: readonly Measure[],
): Overrides {
  const once = <Call extends Measure>(each: Call): Call =>
    each === call || spoiled.includes(each) ? { ...each, distinct: true, order: [] } : each;
  if (operator.kind === 'window')
    return { relations: new Map([[operator, { ...operator, calls: operator.calls.map(once) }]]) };
  if (operator.kind !== 'aggregate') return {};
  const measures = operator.measures.map(once);
  return { relations: new Map([[operator, { ...operator, measures }]]) };
}
