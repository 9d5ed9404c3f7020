import { quoted } from '../../../facts/evidence';
import type { Node } from '../../../project/node';
import { resolvePath } from '../../../project/paths';
import { BUILT_IN_EXPLANATIONS, type Settings } from '../../../project/settings';
import type { Place } from '../../../text/span';
import type { Analysis } from '../../analysis';
import { placeOfColumn } from '../../lineage/lineage';
import type { Family, Question } from '../family';
import type { FailingRow, Failures } from '../kept-rows';

const NO_MATCH = { cannot_tell: 'The row and the test do not show which of these it is.' };

export const rowExplanation: Family = {
  name: 'row_explanation',
  version: 1,
  summary: 'Why a row failed a test, for the triage list. It needs `send_rows`.',
  type: 'choice',
  options: { ...BUILT_IN_EXPLANATIONS, ...NO_MATCH },
  optionsUnder: (settings) => ({ ...explanationsIn(settings), ...NO_MATCH }),
  rules: [],
  sendsRows: true,
  *ask(node, { analysis, kept }) {
    for (const failures of kept.failuresOf(node.id)) {
      const { name, kind, column, detail } = failures.test;
      const test = { name: kind ?? name, ...(column && { column }), ...(detail && { detail }) };
      for (const row of failures.rows) {
        const cells = failures.columns.map((each, at) => [each, row.cells[at] ?? null] as const);
        yield {
          state: { table: node.label, test, row: Object.fromEntries(cells) },
          questions: [questionOnRow(node, failures, row, analysis)],
        };
      }
    }
  },
};

/** What a person may pick, in order. */
export function explanationsIn({ adjudicate }: Settings): Readonly<Record<string, string>> {
  return { ...BUILT_IN_EXPLANATIONS, ...adjudicate.explanations };
}

export function questionOnRow(
  node: Node,
  { test }: Failures,
  { hash }: FailingRow,
  analysis: Analysis,
): Question {
  const on = test.column === undefined ? '' : `${quoted(test.column)} of `;
  return {
    about: [test.name, hash],
    instructions:
      '`row` was returned as a failure by `test`, a check on `table`. What explains it?',
    title: `Why did this row fail ${quoted(test.kind ?? test.name)} on ${on}${quoted(node.label)}?`,
    column: test.column,
    at: placeOfTest(node, test, analysis) ?? { file: node.file, start: 0, end: 0 },
  };
}

/** Of a test that asserts nothing we know, the nearest place is its column's entry. */
function placeOfTest(
  { id, label }: Node,
  { kind, column, path }: Failures['test'],
  analysis: Analysis,
): Place | undefined {
  const { project, host } = analysis;
  const file = path === undefined ? undefined : resolvePath(project.root, path);
  const text = file?.startsWith(`${project.root}/`) ? host.read(file)?.text : undefined;
  if (file && text !== undefined) return { file, start: 0, end: text.trimEnd().length };
  const { assertions, columns, at } = project.properties(id);
  const isOurs = (name: string) => name.toLowerCase() === column?.toLowerCase();
  const stated = assertions.find(
    (it) =>
      it.name === kind &&
      ('column' in it
        ? isOurs(it.column)
        : 'columns' in it && (!column || it.columns.some(isOurs))),
  );
  const entry = stated?.at ?? columns.find(({ name }) => isOurs(name))?.at ?? at;
  return (
    (entry && project.locate(entry)) ??
    placeOfColumn(analysis, { node: id, relation: label, column: column ?? '' })
  );
}
