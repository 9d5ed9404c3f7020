import { attached } from '../../facts/attached';
import { closure, determines } from '../../facts/dependencies';
import { isEquality } from '../../facts/equalities';
import type { ColumnFacts, RelationFacts, Repetition, Scope, Value } from '../../facts/facts';
import { assumingNonNull } from '../../facts/keys';
import { seemsToPick } from '../../facts/looseness';
import { isNamedAsId } from '../../facts/names';
import { pinnedBy } from '../../facts/pins';
import { liveRepetitions } from '../../facts/repetition';
import type { Expression, Measure, Relation } from '../../plan/plan';
import { conjunctsOf } from '../../plan/walk';
import { nameOfValue } from '../groupings';
import type { RuleContext } from '../rule';

/** An aggregate that reads one stated value several times over. */
export interface Overcount {
  readonly call: Measure;
  /** The value's name. */
  readonly name: string;
  readonly repetition: Repetition;
  /** The rows that it aggregates. */
  readonly rows: RelationFacts;
}

const SUMS = new Set(['sum', 'fsum', 'kahan_sum']);
const AVERAGES = new Set([
  'avg',
  'mean',
  'median',
  'stddev',
  'stddev_samp',
  'stddev_pop',
  'variance',
  'var_samp',
  'var_pop',
]);
const LISTS = new Set([
  'count',
  'array_agg',
  'string_agg',
  'listagg',
  'list',
  'collect_list',
  'group_concat',
]);

/** Values that are stated for one unit, and are meant to be added once for each row that uses them. */
const PER_UNIT =
  /(?:^|_)(?:unit|price|cost|rate|weight|factor|coefficient|score|points|credits?|hours)(?:_|$)/i;

export const overcountsIn = attached((context: RuleContext): readonly Overcount[] =>
  context.relations.flatMap((relation) => overcountsOf(relation, context)),
);

function overcountsOf(relation: Relation, { facts }: RuleContext): Overcount[] {
  if (relation.kind !== 'aggregate' && relation.kind !== 'window') return [];
  if (relation.kind === 'aggregate' && relation.openKeys) return [];
  const calls: (readonly [Measure, readonly Expression[]])[] =
    relation.kind === 'window'
      ? relation.calls.map((call) => [call, call.over.partition])
      : relation.measures.map((call) => [call, relation.keys.map((key) => key.expression)]);
  const scope = facts.over(relation.input);
  return calls.flatMap(([call, grouping]) => {
    const [argument] = call.arguments;
    const sensitive = [SUMS, AVERAGES, LISTS].some((names) => names.has(call.name));
    if (!argument || !sensitive || call.distinct) return [];
    const picked = SUMS.has(call.name) ? pickedBy(argument, scope) : undefined;
    const value = picked?.value ?? scope.of(argument);
    if (value.repetitions.length === 0) return [];
    const groups = grouping.map((expression) => scope.of(expression));
    const filter = call.filter && scope.of(call.filter);
    if ([...groups, value].some(({ lineage }) => !lineage.complete)) return [];
    const rows = scope.facts;
    const name = nameOfResult(argument);
    const within = groups.map((group) => group.value);
    const ids = grouping
      .filter((each) => isNamedAsId(nameOfValue(each)))
      .map((each) => scope.of(each).value);
    return liveRepetitions(rows, value, within, picked?.pinned)
      .filter(
        (repetition) =>
          !filter || filter.repetitions.some(({ stated }) => stated === repetition.stated),
      )
      .filter((repetition) => doesHarm({ call, name, repetition, rows }, value, within))
      .filter((repetition) => !mayBeGroupedApart(repetition, ids, rows))
      .map((repetition) => ({ call, name, repetition, rows }));
  });
}

/** `case when kind = 'x' then total end` adds up what `total` does after `where kind = 'x'`. */
function pickedBy(argument: Expression, scope: Scope) {
  if (argument.kind !== 'case' || scope.of(argument).repetitions.length > 0) return undefined;
  const {
    branches: [branch, another],
    otherwise,
  } = argument;
  const addsNothing =
    !otherwise || (otherwise.kind === 'literal' && /^(?:0|null)$/.test(otherwise.value));
  if (!branch || another || !addsNothing) return undefined;
  const pins = conjunctsOf(branch.when).map((each) =>
    isEquality(each) && !seemsToPick(each, scope) ? pinnedBy(each, scope) : undefined,
  );
  if (!pins.every((pin) => pin !== undefined)) return undefined;
  return { value: scope.of(branch.then), pinned: pins.map((pin) => scope.of(pin)) };
}

function doesHarm(
  { call, name, repetition, rows }: Overcount,
  value: ColumnFacts,
  within: readonly Value[],
): boolean {
  const { stated, lookedUp, match } = repetition;
  const nonNull = assumingNonNull([value]);
  const ofStatedRow = closure(rows.dependencies, [stated], nonNull);
  // Grouped by the side that repeats it, a value is as likely to be shared out on purpose.
  const groupedByOwnSide = within.every((group) => ofStatedRow.has(group));
  if (match.key.length === 0) return groupedByOwnSide && SUMS.has(call.name);
  // A flag that was looked up counts the rows that it was looked up for.
  if (lookedUp && value.set) return false;
  if (SUMS.has(call.name)) return groupedByOwnSide || !lookedUp || !PER_UNIT.test(name);
  if (!groupedByOwnSide || (lookedUp && !match.bindsPart)) return false;
  // The average of one value is that value, however often it comes.
  if (AVERAGES.has(call.name)) return !determines(rows.dependencies, within, [stated], nonNull);
  // Counting a padded column is how matches are counted; within one row, how its partners are.
  return (
    !value.nullability.causes.some(({ kind }) => kind === 'padding') &&
    !determines(rows.dependencies, within, [stated], nonNull)
  );
}

/**
 * A lone `id` does not show what tells a table's rows apart. What is joined on and an id of that
 * table that is grouped by may do so between them.
 */
function mayBeGroupedApart(
  { stated, lookedUp, match }: Repetition,
  ids: readonly Value[],
  rows: RelationFacts,
): boolean {
  if (!lookedUp || match.foreign || match.key.join().toLowerCase() !== 'id') return false;
  return ids.some((id) => !determines(rows.dependencies, [stated], [id]));
}

/** Of a CASE, the value that it gives and not the one that it tests. */
export function nameOfResult(argument: Expression): string {
  const results =
    argument.kind === 'case' ? argument.branches.map(({ then }) => nameOfValue(then)) : [];
  return results.find(Boolean) ?? nameOfValue(argument);
}
