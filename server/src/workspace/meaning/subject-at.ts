import type { Column } from '../../plan/expression';
import type { Join, Mention, Relation } from '../../plan/plan';
import type { Node, NodeId } from '../../project/node';
import type { Call } from '../../project/rendering';
import { encloses, touches, type Place, type Span } from '../../text/span';
import type { Analysis } from '../analysis';
import type { AnalysedBranch } from '../model';
import { headingsOf } from './headings';
import { referenceAt, wordAt } from './written';
import { subjectInYaml } from './yaml-subject';
import type { Subject } from './subject';

/**
 * What an offset of a file names. Text in a Jinja loop, or in both branches of `is_incremental()`,
 * names several things; those of the full refresh come first.
 */
export function subjectsAt(analysis: Analysis, file: string, offset: number): Subject[] {
  const { project } = analysis;
  const nodes = project.nodesIn(file);
  const [first] = nodes;
  if (first?.language === 'csv') return headingAt(analysis, first, offset);
  const bound = nodes.flatMap((node) =>
    node.language === 'sql' ? subjectsInSql(analysis, node, offset) : [],
  );
  if (bound.length > 0) return bound;

  // A ref in YAML, in a macro, in a branch not taken or in a template that does not render.
  const written = referenceAt(analysis.lines(file).text, offset);
  if (written) {
    const node = project.resolve(written.reference, first?.packageName ?? project.name());
    return node === undefined ? [] : [{ kind: 'node', node, span: written.span }];
  }
  const inYaml = /\.ya?ml$/.test(file) ? subjectInYaml(analysis, file, offset) : undefined;
  return inYaml ? [inYaml] : [];
}

function subjectsInSql(analysis: Analysis, { id, file }: Node, offset: number): Subject[] {
  const word = wordAt(analysis.lines(file).text, offset);
  const calls = (analysis.project.render(id).branches ?? [])
    .flatMap((branch) => branch.calls)
    .filter(({ span }) => touches(span, offset))
    .sort((a, b) => lengthOf(a.span) - lengthOf(b.span));
  const called = calls
    .filter(({ span }) => encloses(calls[0]?.span ?? span, span))
    .flatMap(subjectOfCall);
  if (called[0]?.kind === 'node') return called;
  const named = (analysis.model(id)?.branches ?? []).flatMap((branch) =>
    subjectsInBranch(id, branch, offset, word),
  );
  // `{{ cents('amount') }}` is the column on `amount`, and the macro everywhere else.
  const onArgument = named.filter(({ span }) => span === word);
  if (called.length > 0) return onArgument.length > 0 ? onArgument : called;
  return named;
}

function subjectOfCall(call: Call): Subject[] {
  const { span } = call;
  if (call.kind === 'reference' && call.node !== undefined)
    return [{ kind: 'node', node: call.node, span }];
  const definition: Place | undefined = call.kind === 'macro' ? call.definition : undefined;
  return definition ? [{ kind: 'macro', definition, span }] : [];
}

function subjectsInBranch(
  node: NodeId,
  branch: AnalysedBranch,
  offset: number,
  word: Span & { readonly text: string },
): Subject[] {
  const { plan, rendered } = branch;
  // A cursor at the end of a word still means that word.
  const ranges = rendered.map.toRendered(word.text && offset === word.end ? offset - 1 : offset);
  return ranges.flatMap((range): Subject[] => {
    const output = range.verbatim ? range : trimmed(rendered.text, range);
    const around = plan.mentions.filter(({ span }) => encloses(span, output));
    const [mention] = around.sort((a, b) => lengthOf(a.span) - lengthOf(b.span));
    if (mention && output.start < output.end)
      return [{ ...partOf(mention), node, branch, span: rendered.map.toSource(mention.span) }];
    if (range.verbatim) {
      const join = plan.relations.find(
        (each): each is Join => each.kind === 'join' && encloses(each.keywords, range),
      );
      return join
        ? [{ kind: 'join', join, node, branch, span: rendered.map.toSource(join.keywords) }]
        : [];
    }
    const passed = plan.mentions.find(
      (each) =>
        word.text !== '' &&
        encloses(range, each.span) &&
        (each.kind === 'column' ? each.column.name : each.name).toLowerCase() ===
          word.text.toLowerCase(),
    );
    return passed ? [{ ...partOf(passed), node, branch, span: word }] : [];
  });
}

function partOf(
  mention: Mention,
):
  | { kind: 'column'; column: Column; relation: Relation; written: Span }
  | { kind: 'relation'; name: string; relation: Relation; written: Span } {
  return { ...mention, written: mention.span };
}

function headingAt(analysis: Analysis, seed: Node, offset: number): Subject[] {
  return headingsOf(analysis, seed)
    .filter(({ span }) => touches(span, offset))
    .map(({ name, span }) => ({ kind: 'output', node: seed.id, column: name, span }));
}

function trimmed(text: string, { start, end }: Span): Span {
  const part = text.slice(start, end);
  return { start: end - part.trimStart().length, end: start + part.trimEnd().length };
}

function lengthOf({ start, end }: Span): number {
  return end - start;
}
