import type { Node } from '../../project/node';
import { identifier, joined, literal, sql, verbatim, type Sql } from '../sql';
import { nameOfCheck, type Check, type CheckedColumn } from './checks';
import type { NamedRelation } from './engines';
import { insertion, tableIn, type Meta } from './tables';

/**
 * What records one run of a relation's checks. Only the first statement reads the relation. Each
 * later one copies from the table before it what it does not hold yet, so no temporary table or
 * transaction is needed, and a runner that goes on after an error records nothing twice.
 */
export function recordingStatements(
  meta: Meta,
  node: Node,
  relation: NamedRelation,
  checks: readonly Check[],
): Sql[] {
  const owner = {
    model_id: literal(node.id),
    model: literal(node.label),
    relation_name: literal(relation.name),
  };
  const isOurs = sql`model_id = ${owner.model_id} and relation_name = ${owner.relation_name}`;
  const now = verbatim(meta.engine.now);
  const from = verbatim(relation.name);
  const [results, stats, loads] = [
    tableIn(meta, 'test_results'),
    tableIn(meta, 'table_stats'),
    tableIn(meta, 'load_stats'),
  ];

  const testResults = sql`${insertion(meta, 'test_results', {
    checked_at: now,
    ...owner,
    test_name: sql`test_name`,
    kind: sql`kind`,
    origin: sql`origin`,
    severity: sql`severity`,
    status: sql`case when failing_rows = 0 then 'PASS' else 'FAIL' end`,
    failing_rows: sql`failing_rows`,
    row_count: sql`row_count`,
  })}
from (
${failingRows(from, checks)}
) as results`;

  const counted =
    checks.length === 0
      ? sql`from (select ${now} as checked_at, count(*) as row_count from ${from}) as run`
      : sql`from (
  select checked_at, row_count from ${results}
  where ${isOurs}
  order by checked_at desc limit 1
) as run
where not exists (
  select 1 from ${stats} as known
  where ${isOurs} and known.checked_at = run.checked_at
)`;
  const tableStats = sql`${insertion(meta, 'table_stats', {
    checked_at: sql`checked_at`,
    ...owner,
    row_count: sql`row_count`,
    size_bytes: meta.engine.size?.(relation),
  })}
${counted}`;

  const loadStats = sql`${insertion(meta, 'load_stats', {
    loaded_at: sql`checked_at`,
    ...owner,
    recorded_by: literal('assertions'),
    row_count: sql`row_count`,
    rows_added: sql`rows_added`,
  })}
from (
  select checked_at, row_count, row_count - lag(row_count) over (order by checked_at) as rows_added
  from ${stats}
  where ${isOurs}
  order by checked_at desc limit 1
) as run
where not exists (
  select 1 from ${loads} as known
  where ${isOurs} and known.recorded_by = 'assertions' and known.loaded_at = run.checked_at
)`;
  return [...(checks.length > 0 ? [testResults] : []), tableStats, loadStats];
}

/** One row for each check, from one scan. */
function failingRows(from: Sql, checks: readonly Check[]): Sql {
  // Some engines let an alias hide a column, so these are names that no model has.
  const each = (separator: string, write: (check: Check, flag: Sql, place: Sql) => Sql) =>
    joined(
      checks.map((check, index) =>
        write(check, verbatim(`grainline_${index + 1}`), literal(index + 1)),
      ),
      separator,
    );
  return sql`  select
    checks.test_name, checks.kind, checks.origin, checks.severity, counts.row_count,
    case checks.place
      ${each('\n      ', (_, flag, place) => sql`when ${place} then counts.${flag}`)}
    end as failing_rows
  from (
    select
      count(*) as row_count,
      ${each(',\n      ', (_, flag) => sql`count(flags.${flag}) as ${flag}`)}
    from (
      select
        ${each(',\n        ', (check, flag) => sql`case when ${failure(check)} then 1 end as ${flag}`)}
      from ${from}
    ) as flags
  ) as counts
  cross join (
    ${each(
      '\n    union all ',
      (check, _, place) =>
        sql`select ${place} as place, ${literal(nameOfCheck(check))} as test_name, ${literal(check.kind)} as kind, ${literal(check.origin)} as origin, ${literal(check.severity)} as severity`,
    )}
  ) as checks`;
}

/** True of a row that breaks the check. */
function failure(check: Check): Sql {
  const where = check.where === undefined ? [] : [sql`(${verbatim(check.where)})`];
  const all = (...conditions: Sql[]) => joined([...where, ...conditions], ' and ');
  switch (check.kind) {
    case 'assert':
      return sql`not (${verbatim(check.condition)})`;
    case 'not_null':
      return all(sql`${named(check.column)} is null`);
    case 'unique': {
      // Unlike COUNT(DISTINCT), a window takes several columns and NULLs alike in every engine.
      const columns = check.columns.map(named);
      const partition = columns.length > 0 ? sql`partition by ${joined(columns)}` : sql``;
      const counted = where.length > 0 ? sql`case when ${all()} then 1 end` : sql`*`;
      const present = check.ignoresNulls ? columns.map((column) => sql`${column} is not null`) : [];
      return all(...present, sql`count(${counted}) over (${partition}) > 1`);
    }
  }
}

function named({ name, quoted }: CheckedColumn): Sql {
  return identifier(name, quoted);
}
