import { definitionOf, originalOf } from '../../facts/definitions';
import { listed, quoted } from '../../facts/evidence';
import type { ColumnFacts } from '../../facts/facts';
import { usageOf } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Relation, SetOperation } from '../../plan/plan';
import { defineRule, type Fix, relationsOf, type Report, type RuleContext } from '../rule';
import { readSameRows } from './mirrors';
import { isAlwaysNull } from './parts';

export const unionColumnOrder = defineRule({
  name: 'union_column_order',
  severity: 'error',
  summary: 'A branch of a UNION lists a column at another position than the first branch does.',
  why:
    'UNION, INTERSECT and EXCEPT match columns by position and take their names from the first ' +
    'branch, so the values of this branch land in another column. List the columns in the same ' +
    'order, or match them BY NAME where the engine can.',
  quiet:
    'The operation is BY NAME, the branch only uses other names, the displaced items are all NULL ' +
    'or the same constant, nothing reads them, or the branch mirrors the first one: the same rows ' +
    'with two columns exchanged, as in from and to.',
  example: {
    bad: `select order_id, amount from {{ ref('payments') }}
union all
select amount, order_id from {{ ref('refunds') }}`,
    good: `select order_id, amount from {{ ref('payments') }}
union all
select order_id, amount from {{ ref('refunds') }}`,
  },
  *check(context) {
    for (const set of relationsOf(context, 'set')) {
      if (set.byName) continue;
      const homes = new Map(set.items.map((item) => [keyOf(item.column), item]));
      homes.delete('');
      for (const index of set.arms.keys()) {
        const displaced = index === 0 ? [] : displacedIn(set, index, homes);
        const report = displaced.length > 0 && reportOn(set, index, displaced, context);
        if (report) yield report;
      }
    }
  },
});

type Item = SetOperation['items'][number];

/** A branch's column, which lands in the item `at` and is named like the item `home`. */
interface Displaced {
  readonly column: Column;
  readonly at: Item;
  readonly home: Item;
}

function displacedIn(set: SetOperation, arm: number, homes: ReadonlyMap<string, Item>) {
  return set.items.flatMap((at): Displaced[] => {
    const column = sourceOf(at, arm);
    if (!column || keyOf(column) === keyOf(at.column)) return [];
    const home = homes.get(keyOf(column));
    const atHome = home && sourceOf(home, arm);
    return home && atHome && keyOf(atHome) !== keyOf(column) ? [{ column, at, home }] : [];
  });
}

function reportOn(
  set: SetOperation,
  index: number,
  displaced: readonly Displaced[],
  context: RuleContext,
): Report | undefined {
  const [firstArm, arm] = [set.arms[0], set.arms[index]];
  if (!firstArm || !arm) return undefined;
  const { columns } = context.facts.at(arm);
  const usage = usageOf(context);
  const harmful = displaced.filter(({ column, at, home }) => {
    const [facts, atHome] = [column, sourceOf(home, index)].map(
      (each) => each && columns.get(each),
    );
    if (isAlwaysNull(facts) || sameConstant(facts, atHome)) return false;
    return usage.matters(at.column) || usage.matters(home.column);
  });
  const [first] = harmful;
  if (!first) return undefined;
  const moved = displaced.map(({ column }) => column);
  if (exchangesPairs(displaced, index, context) && readSameRows(firstArm, arm, moved, context.plan))
    return undefined;
  const others = harmful.slice(1).map(({ column }) => column.name);
  return {
    at: first.column,
    about: [String(index), ...harmful.map(({ column }) => keyOf(column)).sort()],
    message:
      `${quoted(first.column.name)} of this branch lands in the column ${quoted(first.at.column.name)}: ` +
      `${set.operator.toUpperCase()} matches columns by position, not by name.` +
      (others.length > 0 ? ` Also out of place: ${listed(others)}.` : ''),
    related: [
      { at: first.at.column, message: 'What the first branch has at this position' },
      { at: first.home.column, message: `Where the first branch has ${quoted(first.column.name)}` },
    ],
    fixes: reordering(displaced, index, arm, context),
  };
}

/** Whether each column takes the place of one that takes its place, and is read as that one is. */
function exchangesPairs(displaced: readonly Displaced[], arm: number, { plan }: RuleContext) {
  const origin = (column: Column | undefined) => column && keyOf(originalOf(column, plan));
  return displaced.every(({ column, at, home }) => {
    const partner = sourceOf(home, arm);
    return (
      partner && keyOf(partner) === keyOf(at.column) && origin(column) === origin(sourceOf(home, 0))
    );
  });
}

/** Only where the items are written out, only trade places, and no ordinal can point at them. */
function reordering(
  displaced: readonly Displaced[],
  index: number,
  arm: Relation,
  { plan }: RuleContext,
): Fix[] {
  const places = new Set(displaced.map(({ at }) => at));
  const select = arm.kind === 'distinct' && !arm.on ? arm.input : arm;
  if (select.kind !== 'project' || displaced.some(({ home }) => !places.has(home))) return [];
  const starred = new Set(
    select.items.flatMap(({ column, written }) => (written === 'star' ? [column] : [])),
  );
  const edits = displaced.flatMap(({ column, home }) => {
    const place = sourceOf(home, index);
    const written = place && !starred.has(place) && definitionOf(place, plan)?.by === select;
    return written ? [{ span: place.span, parts: [column.span] }] : [];
  });
  const grouped = displaced.filter(({ column }) => {
    const definition = definitionOf(column, plan);
    const read = definition?.kind === 'copy' ? definitionOf(definition.source, plan) : undefined;
    return read?.by.kind === 'aggregate' && read.kind !== 'call';
  });
  if (edits.length < displaced.length || (grouped.length > 0 && grouped.length < displaced.length))
    return [];
  return [{ title: 'Put the columns in the order of the first branch', edits }];
}

function sameConstant(a: ColumnFacts | undefined, b: ColumnFacts | undefined): boolean {
  const [ours, theirs] = [a, b].map((facts) =>
    facts?.lineage.provenance === 'constant' ? facts.set?.members.join() : undefined,
  );
  return ours !== undefined && ours === theirs;
}

function sourceOf({ sources }: Item, arm: number): Column | undefined {
  const source = sources[arm];
  return typeof source === 'string' ? undefined : source;
}

function keyOf({ name }: Column): string {
  return name.toLowerCase();
}
