import type { Cell, Witness, WitnessTable } from '../../../../shared/src/witness';
import { rowsOf } from '../../../../shared/src/witness-report';
import type { DataMap, Named, Node } from '../../project/node';
import type { Reference } from '../../project/rendering';
import type { Analysis } from '../../workspace/analysis';
import { rowsAsSql } from './sql-rows';

/** A finding's witness, and all else that its test needs. It outlasts the finding. */
export interface TestSubject {
  readonly node: Named;
  readonly rule: string;
  readonly witness: Witness;
}

/** Why a witness makes no test, as a sentence. */
export interface Untestable {
  readonly reason: string;
}

/** An entry of `unit_tests:`, but for its name. */
export function entryOf(subject: TestSubject, analysis: Analysis): { entry: DataMap } | Untestable {
  const { rule, witness } = subject;
  const { project } = analysis;
  const node = project.node(subject.node.id);
  const { expected, results, whole, incremental = false } = witness;
  if (node?.kind !== 'model') return { reason: 'dbt has unit tests only for models.' };
  if (!whole) return { reason: 'Only a part of the model was run, and dbt tests whole models.' };
  const rows = expected && results[0] && tellingRows(expected, results[0]);
  if (!rows) return { reason: 'The rows that the model should give are not known.' };

  const parents = new Map<string, { input: string; parent: Node | undefined }>();
  for (const reference of project.references(node.id)) {
    const [id, input] = [project.resolve(reference, node.packageName), callOf(reference)];
    parents.set(id ?? input, { input, parent: id === undefined ? id : project.node(id) });
  }
  if (incremental) parents.set(node.id, { input: 'this', parent: node });
  const unused = new Set(witness.inputs);
  const given = [...parents.values()].map(({ input, parent }) => {
    const table = witness.inputs.find((each) => parent && isOf(each, parent));
    if (table) unused.delete(table);
    // dbt takes a fixture's types from the parent's table, and an ephemeral model has none.
    if (parent && project.config(parent.id).materialized === 'ephemeral') {
      const sql = rowsAsSql(table, analysis.summary(parent.id), project.engine().dialect);
      // It is rendered as a YAML value, and again as a model.
      return { input, format: 'sql', rows: verbatim(verbatim(sql)) };
    }
    return { input, rows: table ? fixtureOf(table) : [] };
  });
  const [stranger] = unused;
  if (stranger)
    return {
      reason: `dbt can give rows only to a model's own refs and sources, and \`${stranger.name}\` is not one.`,
    };

  const asksIfIncremental =
    project.config(node.id).materialized === 'incremental' ||
    project.text(node.id)?.includes('is_incremental');
  const entry = {
    description: `Guards against ${rule}.`,
    model: node.name,
    ...(node.version !== undefined && { versions: { include: [versionOf(node.version)] } }),
    ...(asksIfIncremental && { overrides: { macros: { is_incremental: incremental } } }),
    given,
    expect: { rows: fixtureOf(rows) },
  };
  return { entry };
}

type Rows = Pick<WitnessTable, 'columns' | 'rows'>;

/**
 * The expected rows, in the columns that matter if those are enough to tell them from the result.
 * Other columns may change for good reasons, or differ between DuckDB and the warehouse.
 */
function tellingRows(expected: WitnessTable, result: WitnessTable): Rows | undefined {
  const only = ({ columns, rows }: Rows, names: readonly string[]) =>
    rows.map((row) => names.map((name) => row[columns.indexOf(name)] ?? null));
  const bag = (table: Rows, names: readonly string[]) =>
    only(table, names)
      .map((row) => JSON.stringify(row))
      .sort()
      .join('\n');
  const columns = [expected.shown, expected.columns].find(
    (names) => names.length > 0 && bag(expected, names) !== bag(result, names),
  );
  return columns && { columns, rows: only(expected, columns) };
}

function fixtureOf({ columns, rows }: Rows): DataMap[] {
  const kept = (cell: Cell) => (typeof cell === 'string' ? verbatim(cell) : cell);
  return rowsOf({ columns, rows: rows.map((row) => row.map(kept)) });
}

/** dbt renders each YAML value, which would run its tags and alter its line endings. */
function verbatim(text: string): string {
  return /\{[{%#]|\r|\n$/.test(text) ? `{{ ${JSON.stringify(text)} }}` : text;
}

function isOf({ name }: WitnessTable, node: Node): boolean {
  return name === node.label;
}

function callOf(reference: Reference): string {
  const quoted = (name: string) => (name.includes("'") ? `"${name}"` : `'${name}'`);
  if (reference.kind === 'source')
    return `source(${quoted(reference.sourceName)}, ${quoted(reference.name)})`;
  const { packageName, name, version } = reference;
  const names = [packageName, name].filter((each) => each !== undefined).map(quoted);
  const pin =
    version === undefined ? [] : [`v=${/^\d+$/.test(version) ? version : quoted(version)}`];
  return `ref(${[...names, ...pin].join(', ')})`;
}

function versionOf(version: string): string | number {
  return String(Number(version)) === version ? Number(version) : version;
}
