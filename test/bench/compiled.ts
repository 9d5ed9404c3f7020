import { withEphemerals } from '../../server/src/project/context/ephemeral';
import { DIALECTS } from '../../server/src/sql/dialects';
import { tokenize } from '../../server/src/sql/tokenize';
import { openBuilt } from './built';
import { percent, type Row } from './table';

/** Over the models that we read with no hole and dbt compiled. Differences go to standard error. */
export async function compareWithDbt(root: string): Promise<Row> {
  const { analysis, models, nodes, query } = await openBuilt(root);
  const counts = { compared: 0, sameTokens: 0, described: 0, sameColumns: 0, open: 0 };
  for (const { id } of models) {
    const compiled = nodes[id]?.compiled_code;
    const { status, summary } = analysis.digest(id);
    if (status !== 'read' || !summary || compiled === undefined) continue;
    counts.compared += 1;
    const [ours, theirs] = [withEphemerals(analysis.project, id) ?? '', compiled].map(tokens);
    if (agree(`${id} tokens`, ours, theirs)) counts.sameTokens += 1;

    const described = await query(`describe ${compiled}`);
    if (!described) continue;
    if (summary.open) {
      counts.open += 1;
      continue;
    }
    counts.described += 1;
    const names = described.getRows().map(([name]) => String(name).toLowerCase());
    if (
      agree(
        `${id} columns`,
        summary.columns.map(({ name }) => name.toLowerCase()),
        names,
      )
    )
      counts.sameColumns += 1;
  }
  return {
    Project: analysis.project.name(),
    'Models with no hole': counts.compared,
    'Same tokens': `${counts.sameTokens} (${percent(counts.sameTokens, counts.compared)})`,
    'Same columns': `${counts.sameColumns} of ${counts.described} (${percent(counts.sameColumns, counts.described)})`,
    'Open column list': counts.open,
  };
}

/** The start of the run is known only to the millisecond. */
function tokens(sql: string): string[] {
  return tokenize(sql, DIALECTS.duckdb).map(({ start, end }) =>
    sql.slice(start, end).replace(/(:\d\d\.\d{3})\d{3}/, '$1'),
  );
}

function agree(what: string, ours: readonly string[], theirs: readonly string[]): boolean {
  const longer = ours.length > theirs.length ? ours : theirs;
  const at = longer.findIndex((_, index) => ours[index] !== theirs[index]);
  const near = (list: readonly string[]) => list.slice(Math.max(0, at - 2), at + 5).join(' ');
  if (at >= 0) console.error(`${what}: ours "${near(ours)}", dbt's "${near(theirs)}"`);
  return at < 0;
}
