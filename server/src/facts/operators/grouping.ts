import type { Column } from '../../plan/expression';
import type { Aggregate, Distinct, Measure, Pivot, Sort } from '../../plan/plan';
import { isOpen } from '../../plan/walk';
import { revised, revisedRelation } from '../copies';
import { dependency, determines } from '../dependencies';
import { withoutRow } from '../domains';
import { allOf, both, derived, listed, type Site } from '../evidence';
import { NONE, type ColumnFacts, type Inference, type RelationFacts, type Value } from '../facts';
import { EXACT_AGGREGATES } from '../functions';
import { afterMerging, withoutHistory } from '../history';
import { groupingProof } from '../looseness';
import { detached, proofOfNeverNull, withCause } from '../nullability';
import { once } from '../once';
import { newRelation, RowScope } from '../scope';
import { spellingOfCall } from '../signature';
import { unionOfSets } from '../value-sets';

/**
 * A group is taken to be one of its own rows, with the measures added. What holds of all input
 * rows holds of those few, so every dependency survives, and the keys now determine the row.
 */
export function factsOfAggregate(aggregate: Aggregate, inference: Inference): RelationFacts {
  const site = inference.siteOf(aggregate);
  const scope = new RowScope(inference, inference.factsOf(aggregate.input), site);
  const keys = new Map(
    aggregate.keys.map(({ column, expression }) => {
      const facts = scope.define(column, expression);
      // A later key may be a hash of this one.
      scope.name(expression);
      return [column, facts];
    }),
  );
  if (aggregate.sets) return groupingSets(aggregate, keys, scope, inference);
  return grouped(scope, keys, aggregate.measures, { site, open: aggregate.openKeys });
}

export function factsOfPivot(pivot: Pivot, inference: Inference): RelationFacts {
  const site = inference.siteOf(pivot);
  const scope = new RowScope(inference, inference.factsOf(pivot.input), site);
  const keys = new Map(
    pivot.groups.map(({ column, source }) => [
      column,
      scope.of({ kind: 'column', column: source, span: source.span }),
    ]),
  );
  const facts = grouped(scope, keys, pivot.cells, { site, open: pivot.openGroups });
  if (!pivot.otherwise) return facts;
  const fallback = scope.of(pivot.otherwise);
  const columns = new Map(facts.columns);
  for (const { column } of pivot.cells) {
    const cell = columns.get(column);
    const set = unionOfSets([cell?.set, fallback.set]);
    if (cell) columns.set(column, { ...cell, nullability: fallback.nullability, set });
  }
  return { ...facts, columns };
}

export function factsOfDistinct(distinct: Distinct, inference: Inference): RelationFacts {
  const site = inference.siteOf(distinct);
  const input = inference.factsOf(distinct.input);
  const scope = new RowScope(inference, input, site);
  if (distinct.on) {
    const values = distinct.on.expressions.map((expression) => scope.name(expression));
    scope.depend(dependency(values, [input.row], derived('DISTINCT ON keeps one row', site)));
    const chosen = [...input.columns].map(
      ([column, facts]) => [column, withoutHistory(facts)] as const,
    );
    return { ...scope.facts, columns: new Map(chosen) };
  }
  if (isOpen(distinct.input)) return { ...input, columns: afterMerging(unrepeated(input.columns)) };
  const values = [...new Set([...input.columns.values()].map((column) => column.value))];
  scope.depend(
    dependency(
      values,
      [input.row],
      groupingProof(derived('DISTINCT', site), distinctSource(distinct, inference), values.length),
    ),
  );
  return revisedRelation(scope.facts, {
    columns: afterMerging(statedWithin(input, input.columns)),
  });
}

/** The rows before the select list dropped the columns that told them apart. */
function distinctSource({ input }: Distinct, inference: Inference): RelationFacts {
  return inference.factsOf(input.kind === 'project' ? input.input : input);
}

export function factsOfSort(sort: Sort, inference: Inference): RelationFacts {
  const input = inference.factsOf(sort.input);
  if (sort.limit?.count === undefined || sort.limit.count > 1) return input;
  const proof = derived(`LIMIT ${sort.limit.count}`, inference.siteOf(sort));
  return { ...input, dependencies: [...input.dependencies, dependency(NONE, [input.row], proof)] };
}

function grouped(
  scope: RowScope,
  keys: ReadonlyMap<Column, ColumnFacts>,
  measures: readonly Measure[],
  { site, open }: { site: Site; open: boolean },
): RelationFacts {
  const { row } = scope.input;
  const single = keys.size === 0 && !open;
  const columns = afterMerging(open ? unrepeated(keys) : statedWithin(scope.facts, keys));
  const group = open ? undefined : [...keys.values()].map(({ value }) => value);
  const spelt = new Map<string, Value>();
  const calls = measures.map((measure) => {
    const facts = scope.call(measure, keys.size === 0, group);
    const spelling = identityOf(measure, scope);
    if (spelling === undefined) return [measure.column, facts] as const;
    const value = spelt.get(spelling) ?? facts.value;
    spelt.set(spelling, value);
    return [measure.column, revised(facts, { value })] as const;
  });
  for (const [column, facts] of calls) columns.set(column, facts);
  if (single) {
    return newRelation(row, columns, [
      dependency(NONE, [row], derived('aggregated with no GROUP BY', site)),
    ]);
  }
  scope.depend(
    dependency(
      [row],
      calls.map(([, facts]) => facts.value),
    ),
  );
  if (open) return { ...scope.facts, columns, obscured: true };
  const values = [...new Set([...keys.values()].map((key) => key.value))];
  const says = `grouped by ${listed([...keys.keys()].map((column) => column.name))}`;
  scope.depend(
    dependency(values, [row], groupingProof(derived(says, site), scope.input, values.length)),
  );
  return revisedRelation(scope.facts, { columns, named: new Map(), merges: NONE });
}

/** Equal for calls that give one value, so that HAVING says something of the select list. */
function identityOf(measure: Measure, scope: RowScope): string | undefined {
  const { name } = measure;
  const repeatable = EXACT_AGGREGATES.has(name) || name === 'sum' || name === 'avg';
  return repeatable ? spellingOfCall(measure, scope) : undefined;
}

/** A value stays repeated only if the columns kept still identify the row that states it. */
function statedWithin(
  facts: RelationFacts,
  kept: ReadonlyMap<Column, ColumnFacts>,
): Map<Column, ColumnFacts> {
  const values = [...kept.values()].map((column) => column.value);
  const identified = new Map<number, boolean>();
  const isIdentified = (stated: number) => {
    const known = identified.get(stated) ?? determines(facts.dependencies, values, [stated]);
    identified.set(stated, known);
    return known;
  };
  return withRepetitions(
    kept,
    once((all) => all.filter(({ stated }) => isIdentified(stated))),
  );
}

export function unrepeated(columns: ReadonlyMap<Column, ColumnFacts>): Map<Column, ColumnFacts> {
  return withRepetitions(columns, () => NONE);
}

function withRepetitions(
  columns: ReadonlyMap<Column, ColumnFacts>,
  change: (repetitions: ColumnFacts['repetitions']) => ColumnFacts['repetitions'],
): Map<Column, ColumnFacts> {
  const changed = new Map<Column, ColumnFacts>();
  columns.forEach((facts, column) => {
    const repeated = facts.repetitions.length > 0;
    changed.set(
      column,
      repeated ? revised(facts, { repetitions: change(facts.repetitions) }) : facts,
    );
  });
  return changed;
}

/** A subtotal is no row of the input, so no dependency survives. */
function groupingSets(
  aggregate: Aggregate,
  keys: ReadonlyMap<Column, ColumnFacts>,
  scope: RowScope,
  inference: Inference,
): RelationFacts {
  const { sets = [], measures } = aggregate;
  const site = inference.siteOf(aggregate);
  const columns = new Map<Column, ColumnFacts>();
  [...keys].forEach(([column, facts], index) => {
    const always = sets.every((set) => set.includes(index));
    const plain = detached(facts.nullability);
    const nullability = always
      ? plain
      : withCause(plain, { kind: 'rollup', says: 'a subtotal row', site });
    const domain = facts.domain && withoutRow(facts.domain);
    columns.set(column, {
      ...facts,
      value: inference.fresh(),
      nullability,
      repetitions: NONE,
      domain,
    });
  });
  const values = [...columns.values()].map((column) => column.value);
  for (const measure of measures) {
    const facts = scope.call(
      measure,
      sets.some((set) => set.length === 0),
    );
    columns.set(measure.column, { ...facts, nullability: detached(facts.nullability) });
  }
  const row = inference.fresh();
  const spellings = new Set(sets.map((set) => [...new Set(set)].sort().join()));
  if (aggregate.openKeys || spellings.size < sets.length)
    return newRelation(row, columns, NONE, true);
  // A subtotal's NULL looks like a real one, unless there are no real ones.
  const nevers = [...keys.values()].flatMap((key) => proofOfNeverNull(key.nullability) ?? []);
  const proof = derived(
    `grouping sets of ${listed([...keys.keys()].map((column) => column.name))}`,
    site,
  );
  const key =
    nevers.length === keys.size
      ? dependency(values, [row], both(proof, allOf(nevers)))
      : dependency(values, [row], proof, values);
  return newRelation(row, columns, [key], scope.input.obscured);
}
