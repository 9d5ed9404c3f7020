import { isEquality } from '../../facts/equalities';
import { listed } from '../../facts/evidence';
import { keysOf } from '../../facts/keys';
import { isNamedAsId, isNamedAsInstant, isNamedAsPeriod } from '../../facts/names';
import { type Usage, usageOf, type Use } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Relation, Window, WindowCall } from '../../plan/plan';
import { columnsIn, conjunctsOf, outputOf } from '../../plan/walk';
import { words } from '../../text/words';
import { defineRule, type Related, type RuleContext } from '../rule';
import { isWideAndLoose, namesAnEvent } from './likelihood';
import { namesOf, seemsFixedBy, type Ties, tiesOn, valuesOf } from './ties';
import { likenessOf, picksFirst, specOf, windowCallsIn } from './windows';

export const windowPartitionMissesKey = defineRule({
  name: 'window_partition_misses_key',
  severity: 'warning',
  summary: 'A window runs across a grain column, and its result is then used per value of it.',
  why:
    'A first-row pick, a running sum or a LAG that is not partitioned by one of the grain columns ' +
    'mixes the rows of all its values: one of them gets the first row and the others none, or a ' +
    "balance includes its neighbours'. Add the column to PARTITION BY.",
  quiet:
    'The window is a total or a share, the column is in its ORDER BY or is named like an attribute ' +
    'of one that it has (`pool_name`, beside `pool_id`), it is named as a reading (`value`, `price`), it marks single events or only describes the ' +
    'rows of a long GROUP BY, one function is used at both levels, ' +
    "it is an id whose name or title is fixed (`pool_id`, after `pool_name = 'main'`), " +
    'the result is not grouped, joined or listed by that column, or no key is known.',
  example: {
    bad: `with daily as (
  select customer_id, status, ordered_on, sum(total) as total
  from {{ ref('orders') }} group by 1, 2, 3
)
select customer_id, status, ordered_on,
  sum(total) over (partition by customer_id order by ordered_on) as running_total
from daily`,
    good: `with daily as (
  select customer_id, status, ordered_on, sum(total) as total
  from {{ ref('orders') }} group by 1, 2, 3
)
select customer_id, status, ordered_on,
  sum(total) over (partition by customer_id, status order by ordered_on) as running_total
from daily`,
  },
  yieldsTo: ['unordered_ranking_window'],
  *check(context) {
    const reported = new Set<string>();
    for (const { window, call } of windowCallsIn(context)) {
      const { name, over } = call;
      if (over.order.length === 0) continue;
      const picks = picksFirst(call, context);
      if (!picks && !runsAlong(call)) continue;
      const found = picks ? missOfPick(window, call, context) : missOfRun(window, call, context);
      const own = namesOf(specOf(call), context.plan);
      const missing = (found?.missing ?? [])
        .map((column) => column.name)
        .filter((one) => !own.includes(one) && !seemsFixedBy(one, own) && !namesAnEvent(one))
        .filter((one) => !NAMES_A_READING.test(one) && !hasFixedLabel(one, window, context));
      if (!found || missing.length === 0) continue;
      const likeness = likenessOf(window, call);
      if (reported.has(likeness)) continue;
      reported.add(likeness);
      const effect = picks
        ? `only one ${listed(missing)} gets a first row for each ${listed(namesOf(over.partition, context.plan))}`
        : `the result for one ${listed(missing)} takes in the rows of the others`;
      yield {
        at: call.column,
        about: [name, ...namesOf([...over.partition, ...call.arguments], context.plan), ...missing],
        message: `${name.toUpperCase()} is not partitioned by ${listed(missing)}, by which its result is then used: ${effect}.`,
        related: [found.evidence],
      };
    }
  },
});

/** Aggregates that are used to lift the one value that a CASE lets through. */
const KEEPS_ONE = words('min max any_value arbitrary bool_or logical_or boolor_agg');

/** What a series holds at each moment. A GROUP BY that lists it only removes duplicates. */
const NAMES_A_READING = /(?:^|_)(?:val|value|amount|price|balance)$/i;

interface Suspect {
  readonly window: Window;
  readonly call: WindowCall;
  readonly ties: Ties;
  readonly usage: Usage;
}

interface Miss {
  readonly missing: readonly Column[];
  readonly evidence: Related;
}

/** Whoever keeps one `pool_name` means one `pool_id`. */
function hasFixedLabel(id: string, { input }: Window, { facts }: RuleContext): boolean {
  const thing = /^(.+)_id$/.exec(id.toLowerCase())?.[1];
  if (thing === undefined) return false;
  const labels = [`${thing}_name`, `${thing}_title`];
  return [...facts.at(input).columns].some(
    ([{ name }, { set }]) => labels.includes(name.toLowerCase()) && set?.members.length === 1,
  );
}

function missOfPick(window: Window, call: WindowCall, context: RuleContext): Miss | undefined {
  if (call.over.partition.length === 0) return undefined;
  const usage = usageOf(context);
  const ties = tiesOn(specOf(call), window.input, context);
  const found = ties && usedPerGroup({ window, call, ties, usage }, true, context);
  if (found) return found;
  // An order with no ties settles which row is first, and not among which rows.
  const rivals = tiesOn(call.over.partition, window.input, context);
  return rivals && pickedForFinerGrain({ window, call, ties: rivals, usage }, context);
}

function missOfRun(window: Window, call: WindowCall, context: RuleContext): Miss | undefined {
  const ties = tiesOn(specOf(call), window.input, context);
  if (!ties) return undefined;
  const suspect = { window, call, ties, usage: usageOf(context) };
  if (call.over.partition.length === 0)
    return crossesSeries(suspect) ? listedPerSeries(suspect, context) : undefined;
  const found = usedPerGroup(suspect, false, context);
  if (found || hasBothLevels(suspect)) return found;
  return besideFinerWindow(suspect) ?? listedPerSeries(suspect, context);
}

/** With no partition, only a table of one series for each thing shows that one was meant. */
function crossesSeries({ window, call, ties }: Suspect): boolean {
  const [nearest] = ties.keys();
  const ordered = valuesOf(call.over.order).flatMap(columnsIn);
  return (
    nearest?.key.columns.length === 2 &&
    ordered.every(({ name }) => isNamedAsPeriod(name)) &&
    !nearest.free.some(({ name }) => placesInTime(name)) &&
    !window.calls.some(({ name, over }) => name === call.name && over.partition.length > 0)
  );
}

function placesInTime(name: string): boolean {
  return isNamedAsPeriod(name) || isNamedAsInstant(name);
}

/** The picked row is read into a grouping, or joined to a table, whose grain has a column more. */
function pickedForFinerGrain(suspect: Suspect, context: RuleContext): Miss | undefined {
  const { call, ties, usage } = suspect;
  const leading = valuesOf(call.over.order.slice(0, 1)).flatMap(columnsIn);
  const readers = [...usage.copiesOf(call.column)].flatMap((column) => usage.usesOf(column));
  for (const { operator, extra } of usesByPartition(suspect, context)) {
    const isRead =
      operator.kind === 'join'
        ? readers.some(({ by }) => by.kind === 'filter' && by.id < operator.id)
        : readers.some((use) => use.by === operator && KEEPS_ONE.has(use.call?.name ?? ''));
    if (!isRead || ties.keys().some(({ free }) => free.every((each) => extra.includes(each))))
      continue;
    const grain = grainAt(operator, namesOf(call.over.partition, context.plan), context);
    const missing = extra.filter(
      (column) =>
        grain.includes(column.name.toLowerCase()) &&
        !leading.includes(column) &&
        !placesInTime(column.name),
    );
    if (missing.length > 0) return usedBy(operator, missing);
  }
  return undefined;
}

/** The model's tested key, or the firm keys of a join's sides that hold the whole partition. */
function grainAt(operator: Relation, partition: readonly string[], context: RuleContext): string[] {
  if (operator.kind !== 'join') return declaredGrain(context);
  return [operator.left, operator.right]
    .flatMap((side) => keysOf(context.facts.at(side)))
    .filter(({ proof }) => !proof.loose)
    .map(({ columns }) => columns.map(({ name }) => name.toLowerCase()))
    .filter((key) => partition.every((name) => key.includes(name.toLowerCase())))
    .flat();
}

/** The later groupings and joins by the whole partition, with the unsettled columns beside it. */
function* usesByPartition({ window, call, ties, usage }: Suspect, context: RuleContext) {
  const carried = (column: Column) => usage.flowOf(column, staysOneValue);
  const partition = call.over.partition.flatMap(columnsIn).map(carried);
  const beside = outputOf(window.input).filter((column) => !ties.settles(column));
  for (const operator of context.relations) {
    const by = operator.id > window.id ? columnsUsedBy(operator) : [];
    if (by.length === 0 || !partition.every((flow) => by.some((column) => flow.has(column))))
      continue;
    const extra = beside.filter((column) => [...carried(column)].some((each) => by.includes(each)));
    yield { operator, extra };
  }
}

function usedBy(operator: Relation, missing: readonly Column[]): Miss {
  const verb = operator.kind === 'join' ? 'joined' : 'grouped';
  const message = `The result is ${verb} by ${listed(missing.map(({ name }) => name))} here`;
  return { missing, evidence: { at: operator, message } };
}

function runsAlong({ name, over: { frame } }: WindowCall): boolean {
  if (name === 'lag' || name === 'lead') return true;
  return name === 'sum' && (!frame || frame.from !== -Infinity || frame.to !== Infinity);
}

/** The result is later grouped or joined by the partition and by a grain column beside it. */
function usedPerGroup(suspect: Suspect, picks: boolean, context: RuleContext): Miss | undefined {
  const { call, ties, usage } = suspect;
  const readers = [...usage.copiesOf(call.column)].flatMap((column) => usage.usesOf(column));
  for (const { operator, extra } of usesByPartition(suspect, context)) {
    const picksValue = readers.some(
      (use) => use.by === operator && KEEPS_ONE.has(use.call?.name ?? ''),
    );
    const declared = picks && picksValue ? declaredGrain(context) : [];
    // Using the whole key only finds the row again.
    const grain = ties.keys().flatMap(({ key, free }) => {
      const ordered = valuesOf(call.over.order).flatMap(columnsIn);
      const whole = key.columns.every(
        (column) =>
          extra.includes(column) || call.over.partition.flatMap(columnsIn).includes(column),
      );
      return !whole && (picksValue || key.columns.some((each) => ordered.includes(each)))
        ? free
        : [];
    });
    const missing = extra.filter(
      (column) => grain.includes(column) || declared.includes(column.name.toLowerCase()),
    );
    if (missing.length === 0 || (operator.kind === 'aggregate' && !picksValue)) continue;
    return usedBy(operator, missing);
  }
  return undefined;
}

/**
 * Another window over the same rows and order has this partition and a grain column more. A row
 * number shows what a series is even where no key does.
 */
function besideFinerWindow({ window, call, ties, usage }: Suspect): Miss | undefined {
  const own = call.over.partition.flatMap(columnsIn);
  const grain = ties.keys().flatMap(({ free }) => free);
  for (const other of orderedAlike(window, call)) {
    const theirs = other.over.partition.flatMap(columnsIn);
    const missing = theirs.filter(
      (column) =>
        (other.name === 'row_number' ? !ties.settles(column) : grain.includes(column)) &&
        usage.isOutput(column),
    );
    if (missing.length > 0 && own.every((column) => theirs.includes(column)))
      return {
        missing,
        evidence: { at: other.column, message: 'This window is partitioned by it' },
      };
  }
  return undefined;
}

/** Whoever uses one function over this partition and over a finer one means both. */
function hasBothLevels({ window, call }: Suspect): boolean {
  const width = call.over.partition.length;
  const alike = orderedAlike(window, call);
  const level = [call, ...alike.filter(({ over }) => over.partition.length === width)];
  return alike.some(
    ({ name, over }) => over.partition.length > width && level.some((each) => each.name === name),
  );
}

function orderedAlike(window: Window, call: WindowCall): WindowCall[] {
  const orderOf = ({ over }: WindowCall) =>
    valuesOf(over.order)
      .flatMap(columnsIn)
      .map(({ id }) => id)
      .join();
  return window.calls.filter((other) => other !== call && orderOf(other) === orderOf(call));
}

/** The partition and the order are part of a key, and the result is listed or joined by the rest too. */
function listedPerSeries(suspect: Suspect, context: RuleContext): Miss | undefined {
  const { call, ties, usage } = suspect;
  const own = specOf(call).flatMap(columnsIn);
  // An order that goes down to an id is a sequence of events, and not a series for each of a few things.
  if (namesOf(valuesOf(call.over.order), context.plan).some(isNamedAsId)) return undefined;
  const [nearest] = ties.keys();
  if (!nearest || !own.every((column) => nearest.key.columns.includes(column))) return undefined;
  if (nearest.free.some(({ name }) => namesAnEvent(name))) return undefined;
  if (isWideAndLoose(nearest.key) && !nearest.free.some(({ name }) => isNamedAsId(name)))
    return undefined;
  const joinedOn = [...usesByPartition(suspect, context)].flatMap(({ operator, extra }) =>
    operator.kind === 'join' ? extra : [],
  );
  if (!nearest.free.every((column) => usage.isOutput(column) || joinedOn.includes(column)))
    return undefined;
  const at = nearest.key.proof.steps[0]?.site ?? context.plan.root;
  const message = `There is one row for each ${listed(nearest.key.columns.map(({ name }) => name))}`;
  return { missing: nearest.free, evidence: { at, message } };
}

function columnsUsedBy(operator: Relation): Column[] {
  if (operator.kind === 'aggregate')
    return operator.keys.flatMap(({ expression }) => columnsIn(expression));
  if (operator.kind !== 'join' || !operator.condition) return [];
  return conjunctsOf(operator.condition).filter(isEquality).flatMap(columnsIn);
}

/** A copy, or a function of the column alone, such as LOWER. */
function staysOneValue({ role, within }: Use): boolean {
  return (role === 'value' || role === 'group') && (!within || columnsIn(within).length === 1);
}

function declaredGrain({ properties }: RuleContext): string[] {
  return properties.assertions
    .flatMap((assertion) => (assertion.kind === 'unique' ? assertion.columns : []))
    .map((name) => name.toLowerCase());
}
