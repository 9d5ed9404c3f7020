import { columnsOf } from '../../facts/declared';
import { unquoted } from '../../facts/names';
import type { NodeId, YamlPath } from '../../project/node';
import type { Span } from '../../text/span';
import type { Analysis } from '../analysis';
import type { Subject } from './subject';
import { wordAt } from './written';

const TEST_KEYS: readonly unknown[] = ['tests', 'data_tests', 'constraints'];

/** A node's name, a column's name, or a test, in a file of properties. */
export function subjectInYaml(
  analysis: Analysis,
  file: string,
  offset: number,
): Subject | undefined {
  const { project } = analysis;
  const at = project.pathAt(file, offset);
  const { text } = analysis.lines(file);
  const word = wordAt(text, offset);
  if (!at || word.text === '') return undefined;
  const span = { start: word.start, end: word.end };
  const nameOf = (entry: YamlPath): Span =>
    project.locate({ file, path: [...entry.path, 'name'] }) ?? span;
  const isWord = (name: string) => unquoted(name).toLowerCase() === word.text.toLowerCase();

  for (const { id: node } of project.describedIn(file)) {
    const { at: entry, columns, assertions } = project.properties(node);
    const output = (column: string, of: NodeId = node, named: Span = span): Subject => ({
      kind: 'output',
      node: of,
      column: unquoted(column),
      span: named,
    });
    for (const assertion of assertions.filter((each) => stepsBelow(each.at, at))) {
      const isField = assertion.kind === 'relationship' && at.path.at(-1) === 'field';
      if (isField && assertion.to !== undefined) return output(assertion.field, assertion.to);
      const named = columnsOf(assertion).find(isWord);
      if (named !== undefined) return output(named);
    }
    for (const column of columns) {
      const [key] = stepsBelow(column.at, at) ?? [];
      if (key === 'name') return output(column.name, node, nameOf(column.at));
      if (TEST_KEYS.includes(key)) return output(column.name);
    }
    const [key] = (entry && stepsBelow(entry, at)) ?? [];
    if (entry && key === 'name') return { kind: 'node', node, span: nameOf(entry) };
    if (TEST_KEYS.includes(key)) return { kind: 'node', node, span };
  }
  return undefined;
}

/** The rest of the path to a value, if it lies within `outer`. */
function stepsBelow(outer: YamlPath, inner: YamlPath): YamlPath['path'] | undefined {
  const within =
    outer.file === inner.file && outer.path.every((step, index) => inner.path[index] === step);
  return within ? inner.path.slice(outer.path.length) : undefined;
}
