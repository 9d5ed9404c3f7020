import type { Column } from '../plan/expression';
import type { Expression, Join, Relation } from '../plan/plan';
import { columnsIn, conjunctsOf } from '../plan/walk';
import { closure, determines, prove } from './dependencies';
import { derived, type Site } from './evidence';
import type { JoinFacts, Matches, RelationFacts, Scope } from './facts';
import { keysOf } from './keys';
import { loosened, seemsToPick } from './looseness';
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

/** The two sides of a join, and the pairs of their rows that meet `condition`. */
export interface Pairing extends Record<'left' | 'right' | 'matched', RelationFacts> {
  readonly condition: Expression | undefined;
  /** Over the matched rows. */
  readonly scope: Scope;
}

/** How many rows of each side of a join can match one row of the other. */
export function cardinalityOf(
  join: Join,
  pairing: Pairing,
  site: Site,
): Pick<JoinFacts, 'left' | 'right'> {
  const { left, right, matched, condition } = pairing;
  const conjuncts = condition ? conjunctsOf(condition) : [];
  const linking = conjuncts.filter((conjunct) => {
    const columns = columnsIn(conjunct);
    return [left, right].every((side) => columns.some((column) => side.columns.has(column)));
  });
  const mentioned = new Set(linking.flatMap(columnsIn));
  const matches = (one: RelationFacts, other: RelationFacts, relation: Relation): Matches => {
    const proof = prove(matched.dependencies, [one.row], [other.row]);
    if (proof) return { count: 'one', proof };
    const side = nameOf(relation);
    if (relation.kind === 'expand') {
      const says = `${relation.name.toUpperCase()} gives a row for each element`;
      return {
        count: 'many',
        side,
        key: [],
        free: [],
        bindsPart: false,
        crossed: false,
        foreign: false,
        oneToMany: true,
        proof: derived(says, site),
      };
    }
    // What could not be read may have made the match unique, and so may a range or a pattern.
    if (other.obscured || (matched.obscured && !one.obscured)) return { count: 'unknown' };
    if (!linking.every(isEquality)) return { count: 'unknown' };
    const best = nearestKey(one, other, matched);
    // A key that is joined on through an expression was not forgotten.
    if (!best || best.free.every((column) => mentioned.has(column))) return { count: 'unknown' };
    const names = (columns: readonly Column[]) => columns.map((column) => column.name);
    const free = best.free.filter((column) => !mentioned.has(column));
    const joinedOn = [...mentioned].filter((column) => other.columns.has(column));
    const picked = conjuncts.some(
      (each) =>
        columnsIn(each).every((column) => other.columns.has(column)) &&
        seemsToPick(each, pairing.scope),
    );
    if (picked || free.every((column) => isJoinedInDisguise(column, other, mentioned)))
      return { count: 'unknown' };
    const bound = best.key.columns.filter((column) => !free.includes(column));
    const doubtful = hasStandIn(free, bound, joinedOn, other) || isOwnHash(free, bound, side);
    return {
      count: 'many',
      side,
      key: names(best.key.columns),
      free: names(free),
      bindsPart: bound.some((column) => !isNamespace(column, other)),
      crossed: linking.length === 0,
      foreign: isForeignKey(joinedOn, side) || isSharedAttribute(joinedOn, best.key.columns, side),
      ...(free.every((column) => onlyTagsSource(column, { bound, side, one, other })) && {
        acrossSources: true,
      }),
      oneToMany: determines(matched.dependencies, [other.row], [one.row]),
      proof: doubtful ? loosened(best.key.proof) : best.key.proof,
    };
  };
  return { right: matches(left, right, join.right), left: matches(right, left, join.left) };
}

export function isEquality(conjunct: Expression): boolean {
  return (
    conjunct.kind === 'compare' &&
    (conjunct.operator === '=' || conjunct.operator === 'not distinct')
  );
}

/** Whether what the join does read is likely to settle a column that it does not. */
function isJoinedInDisguise(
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
function hasStandIn(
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
function isOwnHash(free: readonly Column[], bound: readonly Column[], table: string): boolean {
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
function onlyTagsSource(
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
function isNamespace(column: Column, side: RelationFacts): boolean {
  return isNamedAsSource(column.name) || side.columns.get(column)?.traits.partitions === true;
}

/** `order_id` is foreign in `payments`; in `order_totals` it may well be unique. */
function isForeignKey([column, another]: readonly Column[], table: string): boolean {
  const entity = another ? undefined : /^(.+)_id$/i.exec(column?.name ?? '')?.[1];
  if (!column || entity === undefined || isOwnId(column.name, table)) return false;
  return !table.toLowerCase().includes(entity.toLowerCase());
}

/** Many `payments` share a day or a currency; in `dates` or `currencies` it is a second key. */
function isSharedAttribute(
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

/** The key of `other` that the join comes nearest to covering is the one that it was meant to. */
function nearestKey(one: RelationFacts, other: RelationFacts, matched: RelationFacts) {
  const keys = keysOf(other);
  const bound = keys.length > 0 ? closure(matched.dependencies, [one.row]) : undefined;
  return keys
    .map((key) => {
      const free = key.columns.filter(
        (column) => !bound?.has(other.columns.get(column)?.value ?? -1),
      );
      return { key, free, missed: Number(free.length === key.columns.length) };
    })
    .filter(({ free }) => free.length > 0)
    .sort((a, b) => a.missed - b.missed || a.free.length - b.free.length)[0];
}

/** What a user would call a relation: its table's or CTE's name; for a join, its first table's. */
export function nameOf(relation: Relation): string {
  switch (relation.kind) {
    case 'scan':
      return relation.name;
    case 'cte':
      return relation.cte.name;
    case 'expand':
      return relation.alias || relation.name;
    case 'join':
      return nameOf(relation.left);
    case 'project':
      return relation.alias ?? nameOf(relation.input);
    case 'values':
    case 'set':
      return 'a subquery';
    default:
      return relation.input ? nameOf(relation.input) : 'a subquery';
  }
}
