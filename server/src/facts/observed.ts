import type { Expression, Join, Relation } from '../plan/plan';
import { nameOf } from '../plan/relation-name';
import { outputOf } from '../plan/walk';
import type { NodeId } from '../project/node';
import { withColumns } from './declared';
import { closure, dependency, determines } from './dependencies';
import { supporting, type Proof } from './evidence';
import {
  NONE,
  type Duplicates,
  type JoinFacts,
  type Matches,
  type Parent,
  type RelationFacts,
  type Summary,
} from './facts';
import { assumingNonNull } from './keys';
import { loosened } from './looseness';
import { columnFinder } from './names';
import { equatedOn, passingOf, type Passing } from './passing';

/** What a count in the warehouse found of some columns. */
export interface CountedKey {
  readonly columns: readonly string[];
  /** Two rows agree on them, and have no NULL there. */
  readonly repeats: boolean;
  readonly hasNulls: boolean;
  readonly proof: Proof;
}

type Parents = (node: NodeId) => Parent | undefined;

/** Adds what counts say, and withdraws what they refute. One that names a missing column says nothing. */
export function withCounts(known: Summary, counts: readonly CountedKey[]): Summary {
  if (counts.length === 0) return known;
  const names = counts.flatMap(({ columns }) => columns);
  let summary = known.open ? withColumns(known, names) : known;
  const find = columnFinder(summary.columns);
  // Duplicates come last, so that they win over an older count of fewer columns.
  for (const count of counts.toSorted((a, b) => Number(a.repeats) - Number(b.repeats))) {
    const columns = count.columns.map(find);
    if (!columns.every((column) => column !== undefined)) continue;
    const values = columns.map(({ value }) => value);
    const { dependencies, row, duplicates = NONE } = summary;
    if (!count.repeats) {
      // A count does not show that each column of a key is needed.
      const proof = values.length > 1 ? loosened(count.proof) : count.proof;
      const key = dependency(values, [row], proof, count.hasNulls ? values : NONE);
      summary = { ...summary, dependencies: [...dependencies, key] };
      continue;
    }
    const nonNull = assumingNonNull(columns);
    const certain = dependencies.filter(({ proof }) => proof.origin === 'derived');
    const settled = closure(certain, values, nonNull);
    // The SQL cannot give these duplicates, so the table was built from other SQL.
    if (settled.has(row)) continue;
    const isRefuted = closure(dependencies, values, nonNull).has(row);
    summary = {
      ...summary,
      dependencies: dependencies.filter(
        ({ from, proof }) =>
          !isRefuted || proof.origin === 'derived' || !from.every((value) => settled.has(value)),
      ),
      duplicates: [...duplicates, { columns: count.columns, proof: count.proof }],
    };
  }
  return summary;
}

/** The counted duplicates of a parent that a model passes on, because it keeps every row. */
export function duplicatesPassedOn(root: Relation, parents: Parents): Duplicates[] {
  const passing = passingOf(root);
  return duplicatesBehind(passing, parents).flatMap(({ columns, proof }) => {
    const find = columnFinder(
      outputOf(root).map((shown) => ({ shown, name: passing?.sourceOf(shown)?.name ?? '' })),
    );
    const kept = columns.flatMap((name) => find(name)?.shown.name ?? []);
    return kept.length > 0 ? [{ columns: kept, proof }] : [];
  });
}

type Sides = Pick<JoinFacts, 'left' | 'right'>;

/** A join's cardinality, where counted duplicates show that a side has several matches. */
export function withCountedMatches(
  byKeys: Sides,
  join: Join,
  facts: Readonly<Record<keyof Sides | 'matched', RelationFacts>>,
  parents: Parents,
): Sides {
  const of = (side: keyof Sides, other: keyof Sides): Matches => {
    const known = byKeys[side];
    if (known.count === 'one') return known;
    const counted = duplicatesMatched(join.condition, join[side], parents);
    if (!counted) return known;
    if (known.count === 'many') {
      // The count removes any doubt that the rest of the key matters.
      const steps = known.proof.steps.toSpliced(1, 0, ...supporting(counted.proof).steps);
      const proof = { origin: counted.proof.origin, steps };
      return { ...known, foreign: true, acrossSources: undefined, counted, proof };
    }
    // No column is known to tell the copies apart, so a name stands for whatever does.
    const key = [`copy of ${counted.columns.join(', ')}`];
    return {
      count: 'many',
      side: nameOf(join[side]),
      key,
      free: key,
      bindsPart: false,
      crossed: false,
      foreign: true,
      oneToMany: determines(facts.matched.dependencies, [facts[side].row], [facts[other].row]),
      counted,
      proof: counted.proof,
    };
  };
  return { left: of('left', 'right'), right: of('right', 'left') };
}

/** Counted duplicates in all that a join's condition asks of one of its sides. */
function duplicatesMatched(
  condition: Expression | undefined,
  side: Relation,
  parents: Parents,
): Duplicates | undefined {
  const passing = passingOf(side);
  const counted = duplicatesBehind(passing, parents);
  if (counted.length === 0) return undefined;
  const { columns, only } = equatedOn(condition, side);
  if (!only || columns.length === 0) return undefined;
  const found = counted.find((each) => {
    const find = columnFinder(each.columns.map((name) => ({ name })));
    return columns.every((column) => find(passing?.sourceOf(column)?.name ?? ''));
  });
  return found && { columns: columns.map(({ name }) => name), proof: found.proof };
}

/** Any filter may have taken the duplicates out. */
function duplicatesBehind(passing: Passing | undefined, parents: Parents): readonly Duplicates[] {
  if (passing?.scan.node === undefined || passing.filtered) return NONE;
  return parents(passing.scan.node)?.summary.duplicates ?? NONE;
}
