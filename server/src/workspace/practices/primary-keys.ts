import { grouped } from '../../../../shared/src/grouped';
import { listed, quoted } from '../../facts/evidence';
import type { NodeId } from '../../project/node';
import type { TestResource } from '../../project/resources/resource';
import { BY_VALUE } from '../../project/steps';
import { noPrimaryKeyTest } from '../../rules/practices/unclassed';
import type { FileFix } from '../../text/edit';
import type { Analysis } from '../analysis';
import { perAnalysis } from '../per-analysis';
import { addTest } from '../test-gaps/add-test';
import { likelyGrain } from '../test-gaps/gaps';
import type { Dag, Vertex } from './dag';
import { testsOn } from './data-tests';
import { entryOf } from './places';
import type { Practice, Wording } from './practice';

export const PRIMARY_KEYS: Practice = {
  text: noPrimaryKeyTest,
  *rows(dag) {
    for (const subject of dag.subjects('model', 'snapshot', 'seed', 'source')) {
      if (!dag.setup.keyedKinds.includes(subject.kind) || subject.doubts.properties) continue;
      if (isKeyTested(subject, dag)) continue;
      const cells = {
        resource_name: subject.label,
        resource_type: subject.kind,
        model_type: dag.layerOf(subject),
        number_of_tests_on_model: testsOn(subject, dag).length,
      };
      yield { table: 'missing_primary_key_tests', subject, cells };
    }
  },
  word([{ subject }], dag) {
    const { message, columns } = adviceOn(subject, dag);
    const lead = `${quoted(subject.label)} has no primary-key test.`;
    return { at: entryOf(subject, dag), message: `${lead} ${message}`, columns };
  },
};

/** It needs the node's plan, so the server works it out between messages. */
export const grainOf = perAnalysis((analysis: Analysis, id: NodeId) => {
  const node = analysis.project.node(id);
  const model = node && analysis.model(id);
  const grain = node && model && likelyGrain(node, model);
  return grain && { columns: grain.columns.map(({ name }) => name), because: grain.because };
}, BY_VALUE);

/** Adds the uniqueness test to an entry that is there. The editor offers a new file on line 1. */
export function keyTestFixes(id: NodeId, analysis: Analysis): FileFix[] {
  const tested = analysis.project.node(id);
  const columns = grainOf(analysis, id)?.columns;
  if (!tested || !columns || !analysis.project.properties(id).at) return [];
  const added = addTest({ tested, columns }, analysis);
  const title = `Test that ${tested.label} is unique on ${columns.join(', ')}`;
  return added ? [{ title, file: added.file, edits: [added.edit] }] : [];
}

function adviceOn(subject: Vertex, dag: Dag): Pick<Wording, 'message' | 'columns'> {
  const tests = testsOn(subject, dag);
  const has = (macro: string, column: string) =>
    tests.some((test) => test.column?.toLowerCase() === column.toLowerCase() && runs(test, macro));
  const unique = tests.find((test) => test.column !== undefined && runs(test, UNIQUE))?.column;
  const grain = grainOf(dag.analysis, subject.id);
  const [only, another] = grain?.columns ?? [];
  const half = only !== undefined && another === undefined && has(UNIQUE, only) ? only : unique;
  if (half !== undefined && !has(NOT_NULL, half)) {
    const message = `${quoted(half)} is tested as \`unique\`, which passes NULLs; add \`not_null\`.`;
    return { message, columns: [half] };
  }
  if (!grain) return { message: 'Nothing says what one row of it is.' };
  const { columns, because } = grain;
  if (only === undefined) return { message: 'It has at most one row.', columns };
  return {
    message: `It should have one row per ${listed(columns, Infinity)}, ${because}.`,
    columns,
  };
}

const UNIQUE = 'dbt.test_unique';
const NOT_NULL = 'dbt.test_not_null';

/** A set of tests must stand on one column, or all on the node itself. */
function isKeyTested(vertex: Exclude<Vertex, { kind: 'exposure' }>, dag: Dag): boolean {
  return [...grouped(testsOn(vertex, dag), ({ column = '' }) => column)].some(([name, tests]) => {
    const has = (macro: string) => tests.some((test) => runs(test, macro));
    const constraints = vertex.columns.find((it) => it.name === name)?.constraints ?? [];
    return (
      dag.setup.keyTests.some((set) => set.every(has)) ||
      (has(UNIQUE) && constraints.some(({ type }) => type === 'not_null'))
    );
  });
}

/** A test that names no package runs whichever macro has its name. */
function runs({ generic, dependsOn }: TestResource, macro: string): boolean {
  const [owner, name] = macro.split('.');
  if (generic && `test_${generic.name}` === name && (generic.namespace ?? owner) === owner)
    return true;
  return dependsOn.macros.includes(`macro.${macro}`);
}
