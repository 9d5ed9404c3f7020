import { columnFinder, isNamedAsId } from '../../facts/names';
import type { Lineage, ManyMatches, Repetition } from '../../facts/facts';
import type { Column } from '../../plan/expression';
import type { Join, Relation } from '../../plan/plan';
import { columnsIn, outputOf } from '../../plan/walk';
import type { Fix, RuleContext } from '../rule';
import { severityOf } from './wording';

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
  return pairs && { names: match.free, fixes: completion(join, pairs, context) };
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
  { facts, output, node }: RuleContext,
): Pair[] | undefined {
  const joinedOn = join.condition ? columnsIn(join.condition) : [];
  const [ours, theirs] = [facts.at(one).columns, facts.at(many).columns];
  const [findOurs, findTheirs] = [columnFinder([...ours.keys()]), columnFinder([...theirs.keys()])];
  const sourceOf = (lineage: Lineage | undefined) => {
    const [source, another] = lineage?.change ? [] : (lineage?.sources ?? []);
    return source && !another ? `${source.relation}.${source.column}` : undefined;
  };
  const pairs = names.flatMap((name) => {
    const [own, other] = [findOurs(name), findTheirs(name)];
    if (!own || !other || joinedOn.includes(own)) return [];
    // What an earlier outer join looked up is not part of what identifies the row.
    if (
      ours
        .get(own)
        ?.nullability.causes.some(({ site, kind }) => kind === 'padding' && site.node === node.id)
    )
      return [];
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
