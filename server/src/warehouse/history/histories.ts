import { grouped } from '../../../../shared/src/grouped';
import type { Node } from '../../project/node';
import type { LatestResults } from '../../store/latest-results';
import type { Recorded } from './records';

/** What was recorded of one model. Times are ISO 8601, and lists are oldest first. */
export interface History {
  readonly id: string;
  readonly name: string;
  readonly relation: string;
  /** False if the target's own relation has no record, and this is another target's. */
  readonly inTarget: boolean;
  /** Of the latest run. Null if it had no check, or if only dbt's loads are recorded. */
  readonly status: 'PASS' | 'FAIL' | null;
  /** Of the latest run, failures first. */
  readonly checks: readonly CheckResult[];
  readonly runs: readonly Run[];
  readonly loads: readonly Load[];
}

export interface CheckResult {
  readonly name: string;
  readonly origin: string;
  readonly severity: string;
  readonly status: 'PASS' | 'FAIL';
  readonly failingRows: number;
  /** How many of the runs that were read it has failed in a row, the latest included. */
  readonly failingRuns: number;
}

export interface Run {
  readonly at: string;
  readonly rows: number;
  readonly bytes: number | null;
  /** The number of checks that failed. */
  readonly failed: number;
}

export interface Load {
  readonly at: string;
  readonly recordedBy: string;
  readonly status: string | null;
  readonly rowsAdded: number | null;
  readonly rowsAffected: number | null;
  readonly seconds: number | null;
}

/** For those of the nodes that have a record. `relationOf` gives a node's name in the target. */
export function historiesOf(
  records: readonly Recorded[],
  nodes: readonly Node[],
  relationOf: (node: Node) => string | undefined,
): History[] {
  const inOrder = records.toSorted((a, b) => a.recorded_at.localeCompare(b.recorded_at));
  const byModel = grouped(inOrder, ({ model_id }) => model_id);
  return nodes.flatMap((node) => {
    const all = byModel.get(node.id) ?? [];
    const latest = all.at(-1);
    if (!latest) return [];
    // Targets that share a database share the tables, and their counts must not be mixed.
    const byRelation = grouped(all, ({ relation_name }) => comparable(relation_name));
    const own = byRelation.get(comparable(relationOf(node) ?? latest.relation_name));
    const series = own ?? byRelation.get(comparable(latest.relation_name)) ?? [];
    const relation = (own?.at(-1) ?? latest).relation_name;
    return {
      id: node.id,
      name: node.label,
      relation,
      inTarget: own !== undefined,
      ...resultsIn(series),
    };
  });
}

export function latestOf({ id, relation, inTarget, checks, runs }: History): LatestResults {
  return {
    id,
    ...(!inTarget && { elsewhere: relation }),
    checks: checks.length,
    failing: checks.flatMap(({ name, status, failingRows }) =>
      status === 'FAIL' ? { name, rows: failingRows } : [],
    ),
    runs: runs.map(({ at, rows, failed }) => ({ at, rows, failed })),
  };
}

function resultsIn(
  series: readonly Recorded[],
): Pick<History, 'status' | 'checks' | 'runs' | 'loads'> {
  const measured = series.filter((each) => each.record !== 'load_stats');
  const runs = [...grouped(measured, ({ recorded_at }) => recorded_at)].map(([at, records]) => {
    const tests = records.filter((each) => each.record === 'test_results');
    return {
      at,
      rows: records[0].row_count,
      bytes: records.find((each) => each.record === 'table_stats')?.size_bytes ?? null,
      tests: [...new Map(tests.map((test) => [test.test_name, test])).values()],
      failing: new Set(tests.flatMap((test) => (test.status === 'FAIL' ? test.test_name : []))),
    };
  });
  const checks = (runs.at(-1)?.tests ?? [])
    .map(({ test_name: name, origin, severity, status, failing_rows: failingRows }) => ({
      ...{ name, origin, severity, status, failingRows },
      failingRuns: runs.length - 1 - runs.findLastIndex(({ failing }) => !failing.has(name)),
    }))
    .sort((a, b) => b.failingRows - a.failingRows || a.name.localeCompare(b.name, 'en'));
  return {
    status: checks[0]?.status ?? null,
    checks,
    runs: runs.map(({ at, rows, bytes, failing }) => ({ at, rows, bytes, failed: failing.size })),
    loads: series
      .filter((each) => each.record === 'load_stats')
      .map((load) => ({
        at: load.recorded_at,
        recordedBy: load.recorded_by,
        status: load.status ?? null,
        rowsAdded: load.rows_added ?? null,
        rowsAffected: load.rows_affected ?? null,
        seconds: load.seconds ?? null,
      })),
  };
}

/** dbt and the scripts may quote one name differently. */
function comparable(relation: string): string {
  return relation.replace(/["`]/g, '').toLowerCase();
}
