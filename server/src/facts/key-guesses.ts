import type { Column } from '../plan/expression';
import { closure } from './dependencies';
import type { RelationFacts } from './facts';
import {
  columnFinder,
  isNamedAsCategory,
  isNamedAsDimension,
  isNamedAsId,
  isNamedAsPeriod,
  isNamedAsSource,
  isNamedAsTransaction,
  isNamedAsUnionTag,
  isOwnId,
} from './names';

// What names and traits suggest of the part of a key that a join leaves free. None of it is proof:
// it withholds or grades a claim that rows repeat.

/** Whether what the join does read is likely to settle a column that it does not. */
export function isJoinedInDisguise(
  column: Column,
  side: RelationFacts,
  mentioned: ReadonlySet<Column>,
): boolean {
  const facts = side.columns.get(column);
  const read = [...mentioned].filter((each) => side.columns.has(each));
  if (!facts || read.length === 0) return false;
  if (facts.traits.partitions) return true;
  // Joined on a MIN or a MAX, it picks the row that the aggregate found.
  if (read.some((each) => side.columns.get(each)?.lineage.provenance === 'aggregated')) return true;
  // A block of a ledger has one time.
  if (
    /^block_(?:time|timestamp|date|month)$/i.test(column.name) &&
    read.some(({ name }) => /^block_(?:number|slot|height)$/i.test(name))
  )
    return true;
  if (isNamedAsPeriod(column.name)) {
    // An event has one date, which a partitioned table lists in its key to prune merges.
    if (read.some(({ name }) => /(?:time|timestamp|_at|hash|uuid)$/i.test(name))) return true;
    if (
      [...side.columns].some(([{ name }, { traits }]) => traits.partitions && isNamedAsPeriod(name))
    )
      return true;
  }
  // `year_id` is another numbering of the `fiscal_year` that the join reads.
  const unit = /^(day|date|week|month|quarter|year)_?(?:id|key)$/i.exec(column.name)?.[1];
  if (unit && read.some(({ name }) => name.toLowerCase().split('_').at(-1) === unit.toLowerCase()))
    return true;
  if (isNamedAsSource(column.name) && read.some(({ name }) => isNamedAsSource(name))) return true;
  // A tag of a few values, of which the join reads a relabelled copy.
  const follows = facts.set && closure(side.dependencies, [facts.value]);
  return read.some((each) => follows?.has(side.columns.get(each)?.value ?? -1));
}

/** The join swaps one identifier of the key for another, as `section_id` for `course_number`. */
export function hasStandIn(
  [left, another]: readonly Column[],
  bound: readonly Column[],
  joinedOn: readonly Column[],
  side: RelationFacts,
): boolean {
  if (!left || another || bound.length === 0) return false;
  // A position counts the rows of a parent, and no other id settles it.
  if (NAMES_A_POSITION.test(left.name) || isNamedAsDimension(left.name)) return false;
  const swapsId = /_(?:number|code|address)$/i.test(left.name);
  const standsIn = ({ name }: Column) =>
    (swapsId && /id$/i.test(name)) || NAMES_A_HANDLE.test(name);
  const valueOf = (column: Column) => side.columns.get(column)?.value ?? -1;
  const settled = closure(side.dependencies, bound.map(valueOf));
  return joinedOn.some(
    (each) => standsIn(each) && !isNamespace(each, side) && !settled.has(valueOf(each)),
  );
}

/** What people call a thing by, in place of its id. */
const NAMES_A_HANDLE = /(?:^|_)(?:symbol|ticker|sku|slug)$/i;

const NAMES_A_POSITION = /(?:^|_)(?:line|item|row|seq|sequence|version|block|week|month|day)_/i;

/** In `orders`, an `order_hash` has one transaction. In `order_fills` it has many. */
export function isOwnHash(
  free: readonly Column[],
  bound: readonly Column[],
  table: string,
): boolean {
  const noun = table.toLowerCase().split('_').at(-1)?.replace(/s$/, '') ?? '';
  return (
    free.every(({ name }) => isNamedAsTransaction(name)) &&
    bound.some(({ name }) => name.toLowerCase() === `${noun}_hash`)
  );
}

/**
 * Stacked sources are often told apart by a tag although their ids never clash. That is likely where
 * the join is on the table's own id, or where the other side has no such tag to join on.
 */
export function onlyTagsSource(
  column: Column,
  join: { bound: readonly Column[]; side: string; one: RelationFacts; other: RelationFacts },
): boolean {
  const { bound, side, one, other } = join;
  if (isNamedAsUnionTag(column.name))
    return (
      bound.some(({ name }) => isNamedAsId(name)) &&
      !columnFinder([...one.columns.keys()])(column.name)
    );
  const tags = other.columns.get(column)?.traits.tagsArm === true;
  return tags && !isNamedAsSource(column.name) && bound.some(({ name }) => isOwnId(name, side));
}

/** A column that is in a key only to keep sources or partitions apart. */
export function isNamespace(column: Column, side: RelationFacts): boolean {
  return isNamedAsSource(column.name) || side.columns.get(column)?.traits.partitions === true;
}

/** `order_id` is foreign in `payments`; in `order_totals` it may well be unique. */
export function isForeignKey([column, another]: readonly Column[], table: string): boolean {
  const entity = another ? undefined : /^(.+)_id$/i.exec(column?.name ?? '')?.[1];
  if (!column || entity === undefined || isOwnId(column.name, table)) return false;
  return !table.toLowerCase().includes(entity.toLowerCase());
}

/** Many `payments` share a day or a currency; in `dates` or `currencies` it is a second key. */
export function isSharedAttribute(
  [column, another]: readonly Column[],
  [id]: readonly Column[],
  table: string,
): boolean {
  const entity = /^(.+)_id$/i.exec(id?.name ?? '')?.[1]?.toLowerCase();
  if (!column || another || !entity || !table.toLowerCase().includes(entity)) return false;
  if (column.name.toLowerCase().includes(entity) || /calendar|date|day|period|time/.test(entity))
    return false;
  return /_(?:on|date)$/i.test(column.name) || isNamedAsCategory(column.name);
}
