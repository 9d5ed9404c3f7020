import type { DuckDBConnection } from '@duckdb/node-api';
import type { AnalysedBranch } from '../../server/src/workspace/model';
import { projectWith } from '../support/project';
import { checkClaims, type Claim, type Result } from './claims';
import { SQL_TYPES } from './generate/grammar';
import { generateModel, type Model, type Parent } from './generate/queries';
import { Random } from './generate/random';
import { filesOfSeeds, generateSeeds, type Seed } from './generate/seeds';
import { propertiesOf, proposeDeclaration, withScopes } from './generate/tests';

export const QUERIES_PER_TRIAL = 20;

/** Joins of joins grow fast, and whatever is claimed of a relation holds of any part of it. */
const MAX_ROWS = 60;

export interface Outcome {
  readonly model: Model;
  /** Why DuckDB would not run it. */
  readonly refused?: string;
  /** Why it could not be analysed although DuckDB ran it. */
  readonly unread?: string | undefined;
  readonly rows: Result['rows'];
  readonly claims: readonly Claim[];
}

/** Builds one random project in DuckDB, and checks what is inferred of each model against it. */
export async function runTrial(seed: number, database: DuckDBConnection) {
  const random = new Random(seed).fork();
  const seeds = generateSeeds(random);
  await database.run(seeds.map(creationOf).join(';'));
  const files = filesOfSeeds(seeds);
  const parents: Parent[] = [...seeds];
  const outcomes: Outcome[] = [];
  const properties: object[] = [];
  const built: { model: Model; result: Result }[] = [];
  for (let index = 0; index < QUERIES_PER_TRIAL; index += 1) {
    const model = generateModel(`model_${index}`, parents, random.fork(), random.fork());
    const { name, sql, columns } = model;
    const proposed = random.times(0, 2, () => proposeDeclaration(columns, random));
    const rows = `from (${sql}) limit ${MAX_ROWS}`;
    const stored = random.chance(0.4);
    const result = await query(
      database,
      stored ? `create or replace table ${name} as ${rows}; from ${name}` : rows,
    );
    if (typeof result === 'string') {
      outcomes.push({ model, refused: result, rows: [], claims: [] });
      continue;
    }
    const declarations = proposed.filter((each) => each.holds(result.rows));
    files[`models/${name}.sql`] = sql;
    properties.push(propertiesOf(name, declarations));
    built.push({ model, result });
    if (stored && result.rows.length > 1)
      parents.push({ name, columns: withScopes(columns, declarations) });
  }

  files['models/properties.yml'] = JSON.stringify({ models: properties });
  const { analysis, node } = projectWith(files, { rules: [] });
  for (const { model, result } of built) {
    const { id, file } = node(model.name);
    // The plan of an open file is kept, and so is not worked out twice.
    analysis.host.setBuffer(file, model.sql);
    const read = analysis.model(id);
    const claims = read
      ? [
          ...checkClaims(read.summary, result),
          ...(await checkJoins(read.branches[0], model, database)),
        ]
      : [];
    outcomes.push({ model, rows: result.rows, claims, unread: analysis.digest(id).gap?.reason });
  }
  return outcomes;
}

/** Runs SQL that may call `ref`. Gives DuckDB's message if it refuses. */
export async function query(database: DuckDBConnection, sql: string): Promise<Result | string> {
  try {
    const reader = await database.runAndReadAll(sql.replaceAll(/\{\{ ref\('(\w+)'\) \}\}/g, '$1'));
    const names = reader.columnNames();
    const byName = <Item>(items: readonly Item[]) =>
      Object.fromEntries(names.map((name, index) => [name, items[index]]));
    return {
      rows: reader.getRows().map((row) => byName(row.map((cell) => cell?.toString() ?? null))),
      types: byName(reader.columnTypes().map(String)),
    };
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}

async function checkJoins(
  { relations, facts, rendered }: AnalysedBranch,
  { probes, ctes }: Model,
  database: DuckDBConnection,
): Promise<Claim[]> {
  const claims: Claim[] = [];
  for (const join of relations.filter((relation) => relation.kind === 'join')) {
    const { start } = join.keywords;
    const mark = /\/\* (\d+) \*\/$/.exec(rendered.text.slice(Math.max(0, start - 12), start));
    for (const side of ['left', 'right'] as const) {
      const probe = mark ? probes[Number(mark[1])][side] : undefined;
      if (!probe || facts.join(join)[side].count !== 'one') continue;
      const result = await query(database, `${ctes} ${probe}`);
      if (typeof result === 'string') continue;
      claims.push({
        kind: 'at most one match',
        about: `on the ${side} of ${mark?.[0] ?? ''}`,
        holds: result.rows.every(({ matches }) => matches === '1'),
        tested: result.rows.length > 0,
      });
    }
  }
  return claims;
}

function creationOf({ name, columns, rows }: Seed): string {
  const casts = columns.map(
    ({ name, type }, index) => `col${index}::${SQL_TYPES[type]} as ${name}`,
  );
  const tuples = rows.map(
    (row) =>
      `(${Object.values(row)
        .map((cell) => (cell === null ? 'null' : `'${cell}'`))
        .join()})`,
  );
  const values = tuples.join() || `(${columns.map(() => 'null').join()})`;
  return `create or replace table ${name} as
    select ${casts.join()} from (values ${values}) limit ${rows.length}`;
}
