import { partsOf } from '../plan/walk';
import { asFlag, asMap } from '../project/data';
import type { Data, DataMap, Node, NodeId } from '../project/node';
import type { Dialect } from '../sql/dialects';
import { summaryColumn } from './copies';
import { bindText, nonNullIn, withColumns } from './declared';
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
  type Guard,
  type Summary,
  type SummaryColumn,
  type Value,
  type ValueSet,
} from './facts';
import { asVersions } from './history';
import { keysOfSummary, proveKey } from './keys';
import { columnFinder } from './names';
import { causeOf, detached, eitherNull, NEVER_NULL } from './nullability';
import { constantBySet } from './operators/filter';
import { combined } from './provenance';
import { unknownColumn } from './scope';
import { unionOfSets } from './value-sets';

/** How the rows of one run reach a node's table. */
export type Storage = { readonly kind: 'replaced' } | Incremental | Snapshot;

export interface Incremental {
  readonly kind: 'incremental';
  readonly strategy: string;
  /** As configured: names, or SQL expressions. */
  readonly uniqueKey: readonly string[];
  /** The columns that a run replaces whole partitions of. */
  readonly partition: readonly string[];
}

export interface Snapshot {
  readonly kind: 'snapshot';
  readonly uniqueKey: readonly string[];
  readonly names: Readonly<Record<(typeof META_COLUMNS)[number], string>>;
  /** Current rows end in NULL, and not in a far date. */
  readonly openEnded: boolean;
  readonly recordsDeletes: boolean;
}

const META_COLUMNS = [
  'dbt_scd_id',
  'dbt_updated_at',
  'dbt_valid_from',
  'dbt_valid_to',
  'dbt_is_deleted',
] as const;

export function storageOf(node: Node, config: DataMap, strategy: string | undefined): Storage {
  const uniqueKey = textsIn(config.unique_key);
  if (node.kind === 'snapshot') {
    const renamed = asMap(config.snapshot_meta_column_names);
    const names = Object.fromEntries(
      META_COLUMNS.map((name) => [name, textsIn(renamed[name])[0] ?? name]),
    );
    return {
      kind: 'snapshot',
      uniqueKey,
      names: names as Snapshot['names'],
      openEnded: !config.dbt_valid_to_current,
      recordsDeletes: config.hard_deletes === 'new_record',
    };
  }
  if (strategy === undefined || asFlag(config.full_refresh)) return { kind: 'replaced' };
  const partition = strategy === 'microbatch' ? textsIn(config.event_time) : partitionOf(config);
  return { kind: 'incremental', strategy, uniqueKey, partition };
}

export function partitionOf(config: DataMap): readonly string[] {
  const partitions = config.partition_by ?? config.partitioned_by;
  return textsIn(asMap(partitions).field ?? partitions);
}

export interface StoredNode {
  readonly node: NodeId;
  readonly storage: Storage;
  readonly dialect: Dialect;
}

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

/** The columns that a `unique_key` reads; undefined if it is absent or names something unknown. */
export function uniqueKeyColumns(
  uniqueKey: readonly string[],
  summary: Summary,
  dialect: Dialect,
): SummaryColumn[] | undefined {
  const find = columnFinder(summary.columns);
  const columns = uniqueKey.flatMap((text) => {
    const named = text.split(',').map(find);
    if (named.every((column) => column !== undefined)) return named;
    const bound = bindText(text, summary, dialect);
    if (!bound) return [undefined];
    return partsOf(bound.expression).flatMap((part) => {
      if (part.kind === 'unresolved' || part.kind === 'hole') return [undefined];
      return part.kind === 'column' ? [bound.of(part)] : [];
    });
  });
  return columns.length > 0 && columns.every((column) => column !== undefined)
    ? [...new Set(columns)]
    : undefined;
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

function withHistory(
  current: Summary,
  { names, openEnded, recordsDeletes, ...storage }: Snapshot,
  { node, dialect }: StoredNode,
): Summary {
  const site: Site = { node, kind: 'config', key: 'unique_key' };
  const added = META_COLUMNS.filter((name) => recordsDeletes || name !== 'dbt_is_deleted').map(
    (name) => names[name],
  );
  const widened = withColumns(current, [...unlistedKey(current, storage), ...added]);
  const find = columnFinder(widened.columns);
  const [id, start, end] = [
    find(names.dbt_scd_id),
    find(names.dbt_valid_from),
    find(names.dbt_valid_to),
  ];
  const meta = new Set(added.map(find));
  const columns = widened.columns.map((column): SummaryColumn => {
    if (!meta.has(column)) return column;
    const nullability =
      column === end && openEnded
        ? causeOf('snapshot', 'the open end of a current row', site)
        : NEVER_NULL;
    return {
      ...column,
      nullability,
      lineage: combined(NONE, 'computed', 'the snapshot', site),
      set: undefined,
      site,
    };
  });
  const key = uniqueKeyColumns(storage.uniqueKey, widened, dialect);
  const summary = { ...widened, columns };
  if (!id || !start || !end) return summary;

  const values = (key ?? NONE).map(({ value }) => value);
  const proof = declared(
    `the snapshot's \`unique_key\` ${listed((key ?? NONE).map(({ name }) => name))}`,
    site,
  );
  const flag = summary.valueCount;
  const dependencies = [
    dependency([id.value], [summary.row], declared('the snapshot gives each version an id', site)),
  ];
  const guards: Guard[] = [];
  if (key) {
    dependencies.push(dependency([...values, start.value], [summary.row], proof));
    dependencies.push(
      openEnded
        ? dependency(values, [summary.row], proof, [flag])
        : dependency([...values, end.value], [summary.row], proof),
    );
    const needs = [{ shape: 'is null(column)', values: [end.value] }];
    if (openEnded) guards.push({ flag, needs, nonNull: NONE, sets: NONE, proof });
  }
  return {
    ...summary,
    columns: asVersions(columns, {
      site,
      key: key ?? NONE,
      validity: [id, start, end, find(names.dbt_updated_at) ?? end],
      adjoiningEnd: end,
    }),
    dependencies: [...summary.dependencies, ...dependencies],
    guards,
    valueCount: flag + 1,
  };
}

/** A table of `select *` has its `unique_key`, though nothing else lists it. */
function unlistedKey({ open }: Summary, { uniqueKey }: Pick<Snapshot, 'uniqueKey'>) {
  return open ? uniqueKey.filter((text) => /^\w+$/.test(text)) : NONE;
}

function textsIn(data: Data | undefined): readonly string[] {
  return [data]
    .flat()
    .filter((item) => typeof item === 'string')
    .filter((text) => text.trim() !== '');
}
