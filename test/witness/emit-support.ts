import type { Database, Rows } from '../../server/src/witness/database';
import type {
  InputRow,
  Program,
  SelectOptions,
  Subject,
} from '../../server/src/witness/emit/program';
import type { Cell } from '../../shared/src/witness';
import type { TestProject } from '../support/project';

export function subjectOf({ analysis, node }: TestProject, name: string): Subject {
  const branch = analysis.model(node(name).id)?.branches[0];
  if (!branch)
    throw new Error(`${name} was not read: ${analysis.digest(node(name).id).gap?.reason}`);
  const { plan, facts, rendered } = branch;
  return { plan, facts, text: rendered.text, dialect: analysis.project.engine().dialect };
}

/** Rows by the table's label and the column's name. What is left out is NULL. */
export type Tables = Record<string, Record<string, Cell>[] | undefined>;

export function loading(program: Program, tables: Tables): string {
  const rowsOf = ({ label, columns }: Program['inputs'][number]): InputRow[] =>
    (tables[label] ?? []).map((row) => columns.map(({ name }) => row[name] ?? null));
  return program.load(new Map(program.inputs.map((input) => [input, rowsOf(input)])));
}

export function resultOf(
  database: Database,
  program: Program,
  tables: Tables,
  options?: SelectOptions,
): Promise<Rows> {
  return database.run(loading(program, tables) + program.result(options).sql);
}
