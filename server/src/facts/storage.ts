import { asFlag, asMap } from '../project/data';
import type { Data, DataMap, Node, NodeId } from '../project/node';
import type { Dialect } from '../sql/dialects';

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

export interface StoredNode {
  readonly node: NodeId;
  readonly storage: Storage;
  readonly dialect: Dialect;
}

export const META_COLUMNS = [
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

function textsIn(data: Data | undefined): readonly string[] {
  return [data]
    .flat()
    .filter((item) => typeof item === 'string')
    .filter((text) => text.trim() !== '');
}
