import { determines } from '../../facts/dependencies';
import { assumingNonNull } from '../../facts/keys';
import { columnFinder, isNamedAsId } from '../../facts/names';
import type { ColumnFacts, Lineage, ManyMatches, Repetition } from '../../facts/facts';
import { usageOf } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Join, Relation } from '../../plan/plan';
import { columnsIn, outputOf, partsOf } from '../../plan/walk';
import type { Fix, RuleContext } from '../rule';
import { isDeclared, severityOf } from './wording';

/** The part of a compound key that a join leaves out although the repeated side has it too. */
export function forgottenColumns(
  join: Join,
  { lookedUp }: Repetition,
  match: ManyMatches,
  context: RuleContext,
): { readonly names: readonly string[]; readonly fixes: readonly Fix[] } | undefined {
  // A table that is looked up by its whole key is joined as it should be.
  if (!match.bindsPart || (lookedUp && match.oneToMany) || severityOf(match) === 'info')
    return undefined;
  if (followsAnEntity(match)) return undefined;
  const sides =
    lookedUp === (join.type !== 'right')
      ? ([join.right, join.left] as const)
      : ([join.left, join.right] as const);
  const pairs = unjoinedPairs(join, sides, match.free, context);
  if (
    pairs &&
    !isDeclared(match) &&
    pairs.every(({ own }) => isSecondId(own, join, sides[0], context))
  )
    return undefined;
  return pairs && { names: match.free, fixes: completion(join, pairs, context) };
}

/** Where an order is known to have one customer, a grouping by both ids has one row per order. */
function isSecondId(
  own: Column,
  { condition }: Join,
  side: Relation,
  { facts }: RuleContext,
): boolean {
  const { columns, dependencies } = facts.at(side);
  const [read, another] = (condition ? columnsIn(condition) : []).flatMap(
    (column) => columns.get(column) ?? [],
  );
  const value = columns.get(own)?.value;
  if (!read || another || value === undefined || !isNamedAsId(own.name)) return false;
  return determines(dependencies, [read.value], [value], assumingNonNull([read]));
}

/** `coalesce(a.x, b.x)`: the join is there to look `x` up. */
function isFilledIn({ own, other }: Pair, context: RuleContext): boolean {
  return usageOf(context)
    .usesOf(other)
    .flatMap(({ within }) => (within ? partsOf(within) : []))
    .some(
      (part) =>
        part.kind === 'call' &&
        part.name === 'coalesce' &&
        [own, other].every((column) => columnsIn(part).includes(column)),
    );
}

/** Two events of one entity, joined on its id, each have a time and a transaction of their own. */
function followsAnEntity({ key, free }: ManyMatches): boolean {
  const isTime = (name: string) => /(?:time|timestamp|_at)$/i.test(name);
  const isTransaction = (name: string) => /(?:^|_)(?:tx|txn|transaction)_hash$/i.test(name);
  return (
    free.some(isTime) &&
    free.some(isTransaction) &&
    key.every((name) => free.includes(name) || (isNamedAsId(name) && !/number$/i.test(name)))
  );
}

interface Pair {
  readonly own: Column;
  readonly other: Column;
}

/** The columns of these names on each side, if both have them all and the join reads none. */
export function unjoinedPairs(
  join: Join,
  [one, many]: readonly [Relation, Relation],
  names: readonly string[],
  context: RuleContext,
): Pair[] | undefined {
  const { facts, output, node } = context;
  const joinedOn = join.condition ? columnsIn(join.condition) : [];
  const [ours, theirs] = [facts.at(one).columns, facts.at(many).columns];
  const [findOurs, findTheirs] = [columnFinder([...ours.keys()]), columnFinder([...theirs.keys()])];
  const sourceOf = (lineage: Lineage | undefined) => {
    const [source, another] = lineage?.change ? [] : (lineage?.sources ?? []);
    return source && !another ? `${source.relation}.${source.column}` : undefined;
  };
  const isPadded = (column: ColumnFacts | undefined) =>
    column?.nullability.causes.some(
      ({ site, kind }) => kind === 'padding' && site.node === node.id,
    ) === true;
  const pairs = names.flatMap((name) => {
    const [own, other] = [findOurs(name), findTheirs(name)];
    if (!own || !other || joinedOn.includes(own)) return [];
    if (join.type === 'left' && isFilledIn({ own, other }, context)) return [];
    // What an earlier outer join looked up is not part of what identifies the row.
    if (isPadded(ours.get(own)) || (many === join.left && isPadded(theirs.get(other)))) return [];
    const sources = [sourceOf(ours.get(own)?.lineage), sourceOf(theirs.get(other)?.lineage)];
    const shown = output.columns.filter(({ lineage }) => sources.includes(sourceOf(lineage) ?? ''));
    // A model that shows both columns means them to differ, as in a list of pairs.
    return new Set(shown.map(({ value }) => value)).size > 1 ? [] : [{ own, other }];
  });
  return pairs.length === names.length ? pairs : undefined;
}

export function completion(join: Join, pairs: readonly Pair[], { plan }: RuleContext): Fix[] {
  const { condition } = join;
  const tables = plan.selects.flatMap((select) => select.tables);
  const qualified = (column: Column) => {
    const alias = tables.find(({ relation }) => outputOf(relation).includes(column))?.alias;
    return alias && !column.quoted ? `${alias}.${column.name}` : undefined;
  };
  const tests = pairs.map(({ own, other }) => [qualified(other), qualified(own)]);
  if (
    join.written !== 'on' ||
    !condition ||
    condition.kind === 'or' ||
    !tests.flat().every(Boolean)
  )
    return [];
  const text = tests.map((sides) => sides.join(' = ')).join(' and ');
  return [
    {
      title: `Also join on ${text}`,
      edits: [{ span: { start: join.span.end, end: join.span.end }, parts: [` and ${text}`] }],
    },
  ];
}
