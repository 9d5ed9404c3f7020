// Facts are copied field by field. A spread would give each copy one of dozens of layouts, and
// make every later read and copy of it several times slower.
import type { Site } from './evidence';
import type { ColumnFacts, RelationFacts, SummaryColumn } from './facts';

/** The facts, with those of `changes` that are not undefined in their place. */
export function revised(facts: ColumnFacts, changes: Partial<ColumnFacts>): ColumnFacts {
  return {
    value: changes.value ?? facts.value,
    nullability: changes.nullability ?? facts.nullability,
    lineage: changes.lineage ?? facts.lineage,
    repetitions: changes.repetitions ?? facts.repetitions,
    traits: changes.traits ?? facts.traits,
    set: changes.set ?? facts.set,
    type: changes.type ?? facts.type,
    domain: changes.domain ?? facts.domain,
    references: changes.references ?? facts.references,
  };
}

export function revisedRelation(
  facts: RelationFacts,
  changes: Partial<Omit<RelationFacts, 'row'>>,
): RelationFacts {
  return {
    row: facts.row,
    columns: changes.columns ?? facts.columns,
    dependencies: changes.dependencies ?? facts.dependencies,
    guards: changes.guards ?? facts.guards,
    obscured: changes.obscured ?? facts.obscured,
    named: changes.named ?? facts.named,
    merges: changes.merges ?? facts.merges,
  };
}

/** A Map's own constructor makes a pair of each entry on the way. */
export function copyOfColumns<Name>(
  columns: ReadonlyMap<Name, ColumnFacts>,
): Map<Name, ColumnFacts> {
  const copy = new Map<Name, ColumnFacts>();
  columns.forEach((facts, name) => copy.set(name, facts));
  return copy;
}

interface Heading {
  readonly name: string;
  readonly quoted: boolean;
  readonly site?: Site | undefined;
}

export function summaryColumn(facts: ColumnFacts, { name, quoted, site }: Heading): SummaryColumn {
  const { value, nullability, lineage, repetitions, traits, set, type, domain, references } = facts;
  return {
    value,
    nullability,
    lineage,
    repetitions,
    traits,
    set,
    type,
    domain,
    references,
    name,
    quoted,
    site,
  };
}
