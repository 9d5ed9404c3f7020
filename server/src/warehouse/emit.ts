import type { Analysis } from '../workspace/analysis';
import type { Query } from './query';
import { relationNames } from './relation-names';
import { literal, nodesIn, plainSql, sql } from './sql';

/** The column by which `--load` tells whose rows it reads. */
export const QUERY_COLUMN = 'grainline_query';

/**
 * The queries as a script to run by hand. Those that are `alike`, with the same columns and types,
 * become one statement, so that there is one result to save.
 */
export function emitQueries(analysis: Analysis, queries: readonly Query[], alike = false): string {
  const { dialect } = analysis.project.engine();
  const nameOf = relationNames(
    analysis,
    queries.flatMap((query) => nodesIn(query.sql)),
  );
  const statements = queries.map((query) => {
    const named = sql`select ${literal(query.id)} as grainline_query, q.* from (\n${query.sql}\n) as q`;
    return plainSql(named, dialect, nameOf);
  });
  return queries.length === 0 ? '' : `${statements.join(alike ? '\n\nunion all\n\n' : ';\n\n')};\n`;
}
