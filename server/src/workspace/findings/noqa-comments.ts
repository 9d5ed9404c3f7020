import type { RenderedBranch } from '../../project/rendering';
import { directiveIn, type Directive } from '../../rules/noqa';
import type { Dialect } from '../../sql/dialects';
import { tokenize } from '../../sql/tokenize';

/** The comments are found in the rendered SQL, so that one in a string or in Jinja is not. */
export function directivesInSql(
  source: string,
  branches: readonly RenderedBranch[],
  dialect: Dialect,
): Directive[] {
  if (!/noqa/i.test(source)) return [];
  const directives = new Map<number, Directive>();
  for (const { text, map } of branches) {
    for (const token of tokenize(text, dialect, { comments: true })) {
      const at =
        token.kind === 'comment'
          ? map.toEditable({ start: token.start, end: token.start + 1 })
          : undefined;
      if (!at) continue;
      const closing = source.startsWith('/*', at.start) ? /\*\/|$/g : /[\r\n]|$/g;
      closing.lastIndex = at.start;
      const directive = directiveIn(source.slice(at.start, closing.exec(source)?.index), at.start);
      if (directive) directives.set(at.start, directive);
    }
  }
  return [...directives.values()].sort((a, b) => a.span.start - b.span.start);
}

/** For a file that is not rendered, in which a comment is told by its mark alone. */
export function directivesInFile(file: string, text: string): Directive[] {
  if (!/noqa/i.test(text)) return [];
  return [...text.matchAll(/\.ya?ml$/i.test(file) ? IN_YAML : IN_CODE)].flatMap(
    (comment) => directiveIn(comment[0], comment.index) ?? [],
  );
}

const IN_YAML = /(?<=^|\s)#.*noqa.*/gim;
/** A migration, a reader or a model that cannot be rendered, in whatever language. */
const IN_CODE = /(?<=^|[\s;,)])(?:#|--|\/\/|\/\*).*noqa.*/gim;
