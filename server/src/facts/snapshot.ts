import { withColumns } from './declared';
import { dependency } from './dependencies';
import { declared, listed, type Site } from './evidence';
import { NONE, type Guard, type Summary, type SummaryColumn } from './facts';
import { asVersions } from './history';
import { columnFinder } from './names';
import { causeOf, NEVER_NULL } from './nullability';
import { combined } from './provenance';
import { META_COLUMNS, type Snapshot, type StoredNode } from './storage';
import { uniqueKeyColumns, unlistedKey } from './unique-key';

/** The table that a snapshot keeps of its query's rows: their versions, with dbt's own columns. */
export function withHistory(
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
