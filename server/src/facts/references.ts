import type { Column } from '../plan/expression';
import type { Join, Relation } from '../plan/plan';
import { discharge } from './dependencies';
import { both, type Proof } from './evidence';
import type { ColumnFacts, JoinFacts, RelationFacts, Value } from './facts';
import { unquoted } from './names';
import { knowing, proofOfNeverNull } from './nullability';

/**
 * An outer join that follows a `relationships` test to the whole of its target finds a match for
 * every value, so it pads only the rows where the reference is NULL.
 */
export function followingReference(
  join: Join,
  padded: RelationFacts,
  flags: JoinFacts['flags'],
  sides: Readonly<Record<'left' | 'right', RelationFacts>>,
): RelationFacts {
  if (join.type !== 'left' && join.type !== 'right') return padded;
  const optional = join.type === 'left' ? 'right' : 'left';
  const equated = soleEquatedPair(join);
  const [from, to] = [join.type, optional].map((side) =>
    equated.map((column) => sides[side as typeof optional].columns.get(column)).find(Boolean),
  );
  const [flag, reference] = [flags[optional], from?.references];
  if (!from || !to || !reference || flag === undefined || !keepsEveryRow(join[optional]))
    return padded;
  const [source] = to.lineage.change ? [] : to.lineage.sources;
  const column = unquoted(reference.column).toLowerCase();
  if (source?.node !== reference.node || source.column.toLowerCase() !== column) return padded;

  const never = proofOfNeverNull(from.nullability);
  if (never) return neverPadded(padded, flag, both(reference.proof, never));
  return withColumns(padded, (each) => {
    if (each.value !== from.value) return each;
    const implies = [flag, ...each.nullability.implies];
    return { ...each, nullability: { ...each.nullability, implies } };
  });
}

function neverPadded(facts: RelationFacts, flag: Value, proof: Proof): RelationFacts {
  const proofOf = (value: Value) => (value === flag ? proof : undefined);
  const refined = withColumns(facts, (each) => ({
    ...each,
    nullability: knowing(each.nullability, each.value, proofOf),
  }));
  return { ...refined, dependencies: discharge(facts.dependencies, proofOf) };
}

function withColumns(
  facts: RelationFacts,
  change: (column: ColumnFacts) => ColumnFacts,
): RelationFacts {
  const columns = new Map<Column, ColumnFacts>();
  for (const [column, each] of facts.columns) columns.set(column, change(each));
  return { ...facts, columns };
}

/** The two columns of a join whose whole condition is that they are equal. */
function soleEquatedPair({ condition, nearest }: Join): Column[] {
  if (nearest || condition?.kind !== 'compare' || condition.operator !== '=') return [];
  const { left, right } = condition;
  return left.kind === 'column' && right.kind === 'column' ? [left.column, right.column] : [];
}

/** Whether it is one table, with no row left out. */
function keepsEveryRow(relation: Relation): boolean {
  let inner = relation;
  while (inner.kind === 'cte' || inner.kind === 'project' || inner.kind === 'window')
    inner = inner.kind === 'cte' ? inner.cte.body : inner.input;
  return inner.kind === 'scan';
}
