import type { Span } from '../../text/span';
import type { Cte, With } from '../syntax';
import { holdsQuery, startsName } from './lookahead';
import { parseBracketedList, parseName, takeName } from './names';
import type { Parser } from './parser';
import { parseColumnDefinition } from './table';

/** A hole before the first keyword may hold a WITH of its own. */
export function parseWith(parser: Parser): With | undefined {
  const { start } = parser.token;
  const holes: Span[] = [];
  while (standsForCtes(parser)) holes.push(parser.takeSpan());
  if (!parser.accept('with') && holes.length === 0) return undefined;
  const recursive = !parser.at('as', 1) && parser.accept('recursive');
  const ctes: Cte[] = [];
  for (let isDue = holes.length === 0; ;) {
    if (standsForCtes(parser)) {
      holes.push(parser.takeSpan());
      isDue = false;
    } else if (parser.accept(',')) {
      isDue = !parser.at('select');
    } else if (parser.atHole() && !startsCte(parser)) {
      if (isDue) holes.push({ start: parser.token.start, end: parser.token.end });
      break;
    } else if (
      isDue ||
      (startsCte(parser) && (parser.afterHole() || parser.atHole() || parser.at('with', -1)))
    ) {
      ctes.push(parseCte(parser));
      isDue = false;
    } else {
      break;
    }
  }
  return { span: parser.since(start), recursive, ctes, holes };
}

/** A hole is CTEs if more of them, or the query that reads them, come after it. */
function standsForCtes(parser: Parser): boolean {
  if (!parser.atHole() || startsCte(parser)) return false;
  if (parser.atHole(1) || parser.at('select', 1) || parser.at('with', 1) || holdsQuery(parser, 1))
    return true;
  if (!parser.at(',', 1)) return startsCte(parser, 1);
  return startsCte(parser, 2) || parser.atHole(2) || parser.at('select', 2);
}

function startsCte(parser: Parser, ahead = 0): boolean {
  if (!startsName(parser, ahead) && !parser.atHole(ahead)) return false;
  const as = parser.at('(', ahead + 1) ? parser.afterBracket(ahead + 1) : ahead + 1;
  if (!parser.at('as', as)) return false;
  return (
    parser.at('(', as + 1) ||
    parser.at('materialized', as + 1) ||
    parser.at('not', as + 1) ||
    parser.atHole(as + 1)
  );
}

function parseCte(parser: Parser): Cte {
  // Snowflake lets each CTE say that it is recursive.
  if (parser.at('recursive') && startsName(parser, 1)) parser.advance();
  const name =
    parser.token.kind === 'string' ? takeName(parser) : parseName(parser, 'the name of a CTE');
  const columns =
    parser.at('(') && !holdsQuery(parser)
      ? parseBracketedList(parser, parseColumnDefinition)
      : undefined;
  if (parser.accept('using', 'key')) parser.skipBrackets();
  if (!holdsQuery(parser)) parser.expect('as');
  if (!parser.accept('materialized')) parser.accept('not', 'materialized');
  const query = parser.atHole()
    ? holeQuery(parser.takeSpan())
    : parser.bracketed(() => parser.query());
  skipSearchAndCycle(parser);
  return { span: parser.since(name.span.start), name, columns, query };
}

function holeQuery(span: Span): Cte['query'] {
  return { span, body: { kind: 'hole', span } };
}

function skipSearchAndCycle(parser: Parser): void {
  const skipThrough = (keyword: string) => {
    while (parser.token.kind !== 'end' && !parser.at(keyword)) parser.advance();
    parser.expect(keyword);
    parseName(parser);
  };
  if (parser.accept('search')) skipThrough('set');
  if (parser.accept('cycle')) skipThrough('using');
}
