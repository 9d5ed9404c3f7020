import { summaryColumn } from './copies';
import { nonNullIn, withColumns } from './declared';
import { dependency, determines, discharge } from './dependencies';
import { stackedDomains } from './domains/stacks';
import {
  allOf,
  both,
  declared,
  derived,
  isRowWise,
  listed,
  type Proof,
  type Site,
} from './evidence';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Summary,
  type SummaryColumn,
  type Value,
  type ValueSet,
} from './facts';
import { keysOfSummary, proveKey } from './keys';
import { columnFinder } from './names';
import { detached, eitherNull } from './nullability';
import { constantBySet } from './operators/filter';
import { unknownColumn } from './scope';
import { withHistory } from './snapshot';
import type { Incremental, StoredNode } from './storage';
import { uniqueKeyColumns, unlistedKey } from './unique-key';
import { unionOfSets } from './value-sets';

/**
 * What holds of a table, from what holds of each batch written to it: the full-refresh one, then
 * the incremental one if it differs (undefined if that could not be read).
 */
export function storedSummary(
  full: Summary,
  later: readonly (Summary | undefined)[],
  stored: StoredNode,
): Summary {
  const { storage } = stored;
  if (storage.kind === 'replaced') return full;
  const table = accumulated(full, later);
  const added =
    storage.kind === 'snapshot'
      ? withHistory(table, storage, stored)
      : withPreservedKeys(
          withColumns(table, unlistedKey(table, storage)),
          [full, ...later],
          storage,
          stored,
        );
  return { ...added, dependencies: discharge(added.dependencies, nonNullIn(added.columns)) };
}

/** Rows of different runs share only what holds of each row by itself. */
function accumulated(full: Summary, later: readonly (Summary | undefined)[]): Summary {
  const finders = later.map((summary) => columnFinder(summary?.columns ?? NONE));
  let { valueCount } = full;
  const spellings = new Map<Value, string>();
  const typed = stackedDomains(
    [full],
    full.columns.map((column) => ({ value: column.value, parts: [column] })),
    { row: full.row, fresh: () => valueCount++ },
  );
  const columns = full.columns.map((column, position): SummaryColumn => {
    const all = [column, ...finders.map((find) => find(column.name) ?? unknownColumn(-1))];
    const nullability = eitherNull(all.map((each) => detached(each.nullability)));
    // Both branches have the same causes, each at its own site.
    const causes = nullability.causes.filter(
      (cause, index, list) => list.findIndex(({ says }) => says === cause.says) === index,
    );
    // Two columns are one value only if they are on every branch.
    const spelling = all
      .map(({ value }) => (value < 0 ? column.name : value))
      .slice(1)
      .join();
    if (!spellings.has(column.value)) spellings.set(column.value, spelling);
    const set = unionOfSets(all.map((each) => each.set));
    const facts: ColumnFacts = {
      value: spellings.get(column.value) === spelling ? column.value : valueCount++,
      nullability: { causes, otherwiseNever: nullability.otherwiseNever, implies: NONE },
      lineage: column.lineage,
      repetitions: NONE,
      traits: column.traits,
      set: set && mayNameTheRun(set) ? undefined : set,
      type: column.type,
      domain: typed.domains[position],
      // The row that an earlier run referred to may be gone.
      references: undefined,
    };
    return summaryColumn(facts, column);
  });
  const shown = new Set(columns.map(({ value }) => value));
  const computed = full.dependencies.filter(
    ({ from, when, proof }) =>
      from.length > 0 && [...from, ...when].every((value) => shown.has(value)) && isRowWise(proof),
  );
  const dependencies = [
    dependency([full.row], [...shown]),
    ...computed.filter((each) => holdsIn(later, full, each)),
    ...columns.flatMap(constantBySet),
    ...typed.dependencies,
  ];
  return {
    ...full,
    columns,
    dependencies,
    valueCount,
    guards: NONE,
    obscured: full.obscured || later.some((each) => each?.obscured ?? true),
  };
}

/** A date or a batch number may have come from Jinja, and then differs from run to run. */
function mayNameTheRun({ members, proof }: ValueSet): boolean {
  return proof.origin === 'derived' && members.some((member) => /\d{4}/.test(member));
}

function holdsIn(
  others: readonly (Summary | undefined)[],
  full: Summary,
  { from, to, when }: Dependency,
): boolean {
  return others.every((other) => {
    if (!other) return false;
    const find = columnFinder(other.columns);
    const translate = (values: readonly Value[]) =>
      values.map(
        (value) =>
          find(full.columns.find((column) => column.value === value)?.name ?? '')?.value ?? -1,
      );
    return determines(other.dependencies, translate(from), translate(to), new Set(translate(when)));
  });
}

function withPreservedKeys(
  table: Summary,
  batches: readonly (Summary | undefined)[],
  storage: Incremental,
  { node, dialect }: StoredNode,
): Summary {
  const { strategy, partition } = storage;
  const uniqueKey = uniqueKeyColumns(storage.uniqueKey, table, dialect);
  const valuesOf = (columns: readonly SummaryColumn[]) => columns.map(({ value }) => value);
  const site: Site = { node, kind: 'config', key: 'unique_key' };
  const added: Dependency[] = [];
  // A NULL never matches, so rows with one are written again.
  if (strategy === 'merge' && uniqueKey) {
    const proof = declared(
      `the merge \`unique_key\` ${listed(uniqueKey.map(({ name }) => name))}`,
      site,
    );
    added.push(dependency(valuesOf(uniqueKey), [table.row], proof, valuesOf(uniqueKey)));
  }

  const overwrites = strategy === 'insert_overwrite' || strategy === 'microbatch';
  const replacedBy = overwrites
    ? partition.length === 0
      ? []
      : uniqueKeyColumns(partition, table, dialect)
    : ['merge', 'delete+insert'].includes(strategy)
      ? uniqueKey
      : undefined;
  const [full] = batches;
  const find = columnFinder(table.columns);
  for (const key of full && replacedBy ? keysOfSummary(full) : NONE) {
    const values = valuesOf(key.columns.map((column) => find(column.name) ?? column));
    const old = valuesOf(replacedBy ?? NONE);
    // A run removes the earlier row with this key only if the key says which rows to remove.
    if (!determines(table.dependencies, values, old)) continue;
    const proofs = batches.map((batch) => keyIn(batch, key.columns, key.ignoresNulls));
    if (!proofs.every((proof) => proof !== undefined)) continue;
    const proof = both(allOf(proofs), derived(`kept by the ${strategy} strategy`, site));
    added.push(
      dependency(values, [table.row], proof, [
        ...(key.ignoresNulls ? values : NONE),
        ...(overwrites ? NONE : old),
      ]),
    );
  }
  return { ...table, dependencies: [...table.dependencies, ...added] };
}

function keyIn(
  batch: Summary | undefined,
  key: readonly SummaryColumn[],
  ignoringNulls: boolean,
): Proof | undefined {
  const find = columnFinder(batch?.columns ?? NONE);
  const columns = key.map(({ name }) => find(name));
  return batch && columns.every((column) => column !== undefined)
    ? proveKey(batch, columns, { ignoringNulls })
    : undefined;
}
