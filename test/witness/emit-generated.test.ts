import { afterAll, beforeAll, expect, it } from 'vitest';
import type { Database, Rows } from '../../server/src/witness/database';
import { emitProgram } from '../../server/src/witness/emit/emit';
import { generateModel } from '../facts/generate/queries';
import { Random } from '../facts/generate/random';
import { filesOfSeeds, generateSeeds } from '../facts/generate/seeds';
import { SQL_TYPES } from '../facts/generate/grammar';
import { projectWith } from '../support/project';
import { loading, resultOf, subjectOf } from './emit-support';
import { nativeDatabase } from './native';

const QUERIES = Number(process.env.GRAINLINE_QUERIES ?? 80);
const SEED = Number(process.env.GRAINLINE_SEED ?? 1);
const QUERIES_PER_PROJECT = 20;

/** Where a query does not say which row wins, DuckDB's choice need not be the program's. */
const ARBITRARY =
  /\b(?:row_number|ntile|lag|lead|first_value|last_value|nth_value|any_value|first|last|limit|distinct on|string_agg|arg_m\w+|m\w+_by|mode|rows between)\b/i;

let database: Database;
beforeAll(async () => {
  database = await nativeDatabase();
});
afterAll(() => database.close());

const bagOf = ({ rows }: Rows) =>
  rows
    .map((row) =>
      JSON.stringify(
        row.map((cell) =>
          cell === null
            ? null
            : String(typeof cell === 'number' ? Number(cell.toPrecision(10)) : cell),
        ),
      ),
    )
    .sort()
    .join('\n');

it(
  'gives the rows that DuckDB gives for the query as written',
  { timeout: 60_000 + QUERIES * 1000 },
  async () => {
    const counts = { ran: 0, whole: 0, equal: 0, equalWithRows: 0, arbitrary: 0 };
    const faults: string[] = [];
    for (let seed = SEED; seed < SEED + QUERIES / QUERIES_PER_PROJECT; seed += 1) {
      const random = new Random(seed).fork();
      const seeds = generateSeeds(random);
      for (const { name, columns, rows } of seeds) {
        await database.run(
          `create or replace table ${name} (${columns.map((each) => `${each.name} ${SQL_TYPES[each.type]}`).join()})`,
        );
        const tuples = rows.map(
          (row) =>
            `(${Object.values(row)
              .map((cell) => (cell === null ? 'null' : `'${cell}'`))
              .join()})`,
        );
        if (rows.length > 0) await database.run(`insert into ${name} values ${tuples.join()}`);
      }
      const models = Array.from({ length: QUERIES_PER_PROJECT }, (_, index) =>
        generateModel(`model_${index}`, seeds, random.fork(), random.fork()),
      );
      const files = Object.fromEntries(models.map(({ name, sql }) => [`models/${name}.sql`, sql]));
      const properties = seeds.map(({ name, columns }) => ({
        name,
        columns: columns.map((column) => ({
          name: column.name,
          data_type: SQL_TYPES[column.type],
        })),
      }));
      const untyped = projectWith({ ...filesOfSeeds(seeds), ...files }, { rules: [] });
      const project = projectWith(
        {
          ...filesOfSeeds(seeds),
          ...files,
          'seeds/properties.yml': JSON.stringify({ seeds: properties }),
        },
        { rules: [] },
      );
      const tables = Object.fromEntries(seeds.map(({ name, rows }) => [name, [...rows]]));
      for (const { name, sql } of models) {
        const expected = await database
          .run(sql.replaceAll(/\{\{ ref\('(\w+)'\) \}\}/g, '$1'))
          .catch(() => undefined);
        if (!expected) continue;
        counts.ran += 1;
        const fault = (what: string) => faults.push(`seed ${seed}, ${name}: ${what}\n${sql}`);
        const program = emitProgram(subjectOf(project, name));
        try {
          const inferred = emitProgram(subjectOf(untyped, name));
          await database.run(
            `${loading(inferred, {})} DESCRIBE ${inferred.result({ origins: inferred.inputs }).sql}`,
          );
          const actual = await resultOf(database, program, tables);
          if (!program.whole || /current_date|now\(|today\(|current_timestamp/.test(sql)) continue;
          counts.whole += 1;
          if (bagOf(actual) === bagOf(expected)) {
            counts.equal += 1;
            if (actual.rows.length > 0) counts.equalWithRows += 1;
          } else if (
            ARBITRARY.test(sql) &&
            bagOf(actual) !== bagOf(await resultOf(database, program, tables, { ties: 'last' }))
          )
            counts.arbitrary += 1;
          else fault(`\n${bagOf(actual).slice(0, 300)}\nand not\n${bagOf(expected).slice(0, 300)}`);
        } catch (error) {
          fault(String(error).slice(0, 300));
        }
      }
    }
    if (process.env.GRAINLINE_QUERIES) console.table(counts);
    expect(faults).toEqual([]);
    expect(counts.whole).toBeGreaterThan(QUERIES * 0.75);
    expect(counts.equal).toBeGreaterThan(counts.whole * 0.93);
    expect(counts.equalWithRows).toBeGreaterThan(QUERIES * 0.4);
  },
);
