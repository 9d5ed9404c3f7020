import { expect } from 'vitest';
import type { Database } from '../../server/src/witness/database';
import { witnessOf } from '../../server/src/witness/find';
import type { Cell, Witness, WitnessTable } from '../../shared/src/witness';
import { projectWith, type TestOptions, type TestProject } from '../support/project';

export type Files = Readonly<Record<string, string>>;

/** In these tests `@orders` stands for a ref. */
export function exampleWith(sql: string, files: Files = {}, options?: TestOptions): TestProject {
  const all = Object.entries({ ...files, 'models/example.sql': sql });
  const refs = (text: string) => text.replace(/@(\w+)/g, "{{ ref('$1') }}");
  return projectWith(Object.fromEntries(all.map(([path, text]) => [path, refs(text)])), options);
}

export function findingOf({ findings, node }: TestProject, rule: string) {
  const finding = findings.of(node('example').id).find((each) => each.rule === rule);
  if (!finding) throw new Error(`${rule} finds nothing`);
  return finding;
}

export async function witnessIn(project: TestProject, rule: string, database: Database) {
  const outcome = await witnessOf(findingOf(project, rule), project.findings, database);
  if (outcome.kind !== 'found') throw new Error(outcome.reason);
  return outcome.witness;
}

/** Makes a table of each input, under its parent's name. */
export async function load({ inputs }: Witness, database: Database): Promise<void> {
  const literal = (cell: Cell) =>
    typeof cell === 'string'
      ? `${/^\d{4}-..-../.test(cell) ? (cell.length > 10 ? 'timestamp ' : 'date ') : ''}'${cell}'`
      : String(cell);
  for (const { name, columns, rows } of inputs) {
    const nothing = columns.map((column) => (/_id$|amount/.test(column) ? 'null' : 'null::text'));
    const values = rows.length > 0 ? rows.map((row) => row.map(literal)) : [nothing];
    await database.run(
      `create or replace table ${name} as from (values ${values.map((row) => `(${row.join()})`).join()})
       t(${columns.join()}) limit ${rows.length}`,
    );
  }
}

/** DuckDB, given the SQL as written and not as translated, returns these rows. */
export async function expectRows(sql: string, table: WitnessTable | undefined, database: Database) {
  const { rows, columns } = await database.run(sql.replaceAll('@', ''));
  const sorted = (all: readonly (readonly Cell[])[] = []) =>
    all.map((row) => JSON.stringify(row)).sort();
  expect(columns).toEqual(table?.columns);
  expect(sorted(rows)).toEqual(sorted(table?.rows));
}

/** Runs the inputs' declared tests as SQL, apart from the facts that the search goes by. */
export async function expectTestsToPass(
  { inputs }: Witness,
  project: TestProject,
  database: Database,
) {
  const { project: declared } = project.analysis;
  for (const { name, rows } of inputs) {
    expect(rows.length).toBeLessThanOrEqual(6);
    for (const test of declared.properties(project.node(name).id).assertions) {
      let failing: string | undefined;
      if (test.kind === 'not_null') failing = `from ${name} where ${test.column} is null`;
      else if (test.kind === 'unique')
        failing = `select 1 from ${name} where ${test.columns.map((it) => `${it} is not null`).join(' and ')}
          group by ${test.columns.join()} having count(*) > 1`;
      else if (test.kind === 'accepted_values')
        failing = `from ${name} where ${test.column}::text not in ('${test.values.join("', '")}')`;
      else if (test.kind === 'determines')
        failing = `select 1 from ${name} group by ${test.from.join()}
          having count(distinct (${test.to.join()})) > 1`;
      else if (test.kind === 'relationship')
        failing = `from ${name} a where a.${test.column} is not null and not exists
          (from ${declared.node(test.to ?? '')?.name} b where b.${test.field} = a.${test.column})`;
      if (failing) expect((await database.run(failing)).rows, failing).toEqual([]);
    }
  }
}
