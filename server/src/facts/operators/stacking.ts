import type { Column } from '../../plan/expression';
import type { Expression, SetOperation, Unpivot, Values } from '../../plan/plan';
import { revisedRelation } from '../copies';
import { commonType } from '../data-types';
import { dependency } from '../dependencies';
import { commonDomain, domainOfColumn } from '../domains';
import { derived, listed, type Site } from '../evidence';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Inference,
  type RelationFacts,
  type Value,
} from '../facts';
import { loosened } from '../looseness';
import { causeOf, knowing, NEVER_NULL, proofOfNeverNull } from '../nullability';
import { combined } from '../provenance';
import { newRelation, RowScope, unknownColumn } from '../scope';
import { NO_VALUES } from '../value-sets';
import { unrepeated } from './grouping';
import { alternatives, stack } from './stack';

export function factsOfSetOperation(set: SetOperation, inference: Inference): RelationFacts {
  const site = inference.siteOf(set);
  const arms = set.arms.map((arm) => inference.factsOf(arm));
  const sourceOf = (
    source: Column | 'padded' | 'unknown' | undefined,
    arm: RelationFacts | undefined,
  ) => {
    if (source === 'padded') return paddedColumn(inference.fresh(), site);
    return (
      (typeof source === 'object' ? arm?.columns.get(source) : undefined) ??
      unknownColumn(inference.fresh())
    );
  };
  const [first] = arms;
  let facts: RelationFacts;
  if (set.operator === 'union' || !first) {
    const stacks = set.items.map(({ column, sources }) => ({
      column,
      parts: arms.map((arm, index) => sourceOf(sources[index], arm)),
    }));
    facts = stack(arms, stacks, { inference, site, by: 'UNION' });
  } else {
    // INTERSECT and EXCEPT keep some of the first arm's rows.
    const columns = new Map(
      set.items.map(({ column, sources }): [Column, ColumnFacts] => {
        const parts = arms.map((arm, index) => sourceOf(sources[index], arm));
        // The other arms widen the type, although they give no value.
        const type = commonType(parts.map((part) => part.type));
        const own = { ...sourceOf(sources[0], first), type };
        if (set.operator !== 'intersect') return [column, own];
        const never = parts.map((part) => proofOfNeverNull(part.nullability)).find(Boolean);
        return [column, { ...own, nullability: knowing(own.nullability, own.value, () => never) }];
      }),
    );
    facts = { ...first, columns: unrepeated(columns) };
  }
  if (set.all || set.open) return facts;
  const values = [...new Set([...facts.columns.values()].map((column) => column.value))];
  const distinct = dependency(
    values,
    [facts.row],
    loosened(derived(`${set.operator.toUpperCase()} removes duplicates`, site)),
  );
  return revisedRelation(facts, { dependencies: [...facts.dependencies, distinct] });
}

/** VALUES is a union of single rows. */
export function factsOfValues(values: Values, inference: Inference): RelationFacts {
  const site = inference.siteOf(values);
  const row = inference.fresh();
  const single = newRelation(row, new Map(), [
    dependency(NONE, [row], derived('a single row', site)),
  ]);
  const scope = new RowScope(inference, single, site);
  const stacks = values.columns.map((column, index) => ({
    column,
    parts: values.rows.map((cells) =>
      cells[index] ? scope.of(cells[index]) : unknownColumn(inference.fresh()),
    ),
  }));
  // A hole in a row may stand for any number of further rows.
  const holed =
    values.open ||
    values.rows.some((cells) => cells.some((cell) => cell.kind === 'hole' && !cell.constant));
  if (holed)
    return newRelation(
      row,
      new Map(values.columns.map((column) => [column, unknownColumn(inference.fresh())])),
      NONE,
      true,
    );
  if (values.rows.length > 1) {
    const facts = stack(
      values.rows.map(() => single),
      stacks,
      { inference, site, by: 'VALUES' },
    );
    return { ...facts, dependencies: [...facts.dependencies, ...binaryKeys(values, facts, site)] };
  }
  return {
    ...scope.facts,
    columns: new Map(stacks.flatMap(({ column, parts: [only] }) => (only ? [[column, only]] : []))),
  };
}

/**
 * Bytes have no value sets to tell rows apart by, but hex literals of one length compare as written.
 * Where one such column repeats, another's key would hide the declared pair that warns of it.
 */
function binaryKeys({ columns, rows }: Values, facts: RelationFacts, site: Site): Dependency[] {
  const hex = columns
    .map((column, index) => ({
      column,
      spellings: rows.flatMap((cells) => hexOf(cells[index]) ?? []),
    }))
    .filter(({ spellings }) => spellings.length === rows.length);
  if (hex.some(({ spellings }) => new Set(spellings).size < rows.length)) return [];
  return hex.flatMap(({ column, spellings }) => {
    const value = facts.columns.get(column)?.value;
    if (value === undefined || new Set(spellings.map(({ length }) => length)).size > 1) return [];
    const says = `the rows of the VALUES differ in ${listed([column.name])}`;
    return [dependency([value], [facts.row], loosened(derived(says, site)))];
  });
}

function hexOf(cell: Expression | undefined): string | undefined {
  const isHex =
    cell?.kind === 'literal' && cell.type !== 'string' && /^0x[\da-f]+$/.test(cell.value);
  return isHex ? cell.value : undefined;
}

export function factsOfUnpivot(unpivot: Unpivot, inference: Inference): RelationFacts {
  const site = inference.siteOf(unpivot);
  const input = inference.factsOf(unpivot.input);
  const read = (source: Column) => input.columns.get(source) ?? unknownColumn(inference.fresh());
  const columns = new Map(unpivot.kept.map(({ column, source }) => [column, read(source)]));
  const { labels } = unpivot;
  const label: ColumnFacts = {
    ...unknownColumn(inference.fresh()),
    nullability: NEVER_NULL,
    lineage: combined(NONE, 'constant', 'UNPIVOT', site),
    set: labels && { type: 'string', members: labels, proof: derived('UNPIVOT', site) },
  };
  columns.set(unpivot.label, label);
  for (const { column, sources } of unpivot.cells) {
    const cell = alternatives(
      sources.length > 0 ? sources.map(read) : [unknownColumn(-1)],
      inference.fresh(),
      'UNPIVOT',
      site,
    );
    const dropsNulls = !unpivot.includeNulls && unpivot.cells.length === 1;
    const lineage = combined([cell.lineage], 'computed', 'UNPIVOT', site);
    const domains = sources.map(read).map(domainOfColumn);
    const domain = domains.every((each) => each !== undefined) ? commonDomain(domains) : undefined;
    columns.set(column, {
      ...cell,
      lineage,
      domain,
      ...(dropsNulls && { nullability: NEVER_NULL }),
    });
  }
  const row = inference.fresh();
  const dependencies = [...input.dependencies, dependency([row], [input.row])];
  if (!labels || new Set(labels).size === labels.length) {
    dependencies.push(
      dependency(
        [input.row, label.value],
        [row],
        derived('UNPIVOT gives a row for each column', site),
      ),
    );
  }
  return { ...newRelation(row, columns, dependencies, input.obscured), guards: input.guards };
}

function paddedColumn(value: Value, site: Site): ColumnFacts {
  return {
    ...unknownColumn(value),
    nullability: causeOf('by_name', 'an arm of a UNION BY NAME that lacks it', site),
    lineage: combined(NONE, 'constant', 'a literal', site),
    set: NO_VALUES,
  };
}
