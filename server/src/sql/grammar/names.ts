import { HOLE } from '../../text/span';
import { NO_BARE_ALIAS, RESERVED } from '../keywords';
import type { Name } from '../syntax';
import { endsList, startsClause, startsName, startsOperand } from './lookahead';
import type { Parser } from './parser';

export function parseName(parser: Parser, what = 'a name'): Name {
  if (parser.at('[')) return parseSquareName(parser);
  if (!startsName(parser) && !parser.atHole()) parser.expected(what);
  return takeName(parser);
}

/** T-SQL's `[order id]`, where only a name can stand. */
function parseSquareName(parser: Parser): Name {
  const { start } = parser.token;
  parser.skipBrackets();
  const span = parser.since(start);
  const text = parser.text.slice(start + 1, span.end - 1);
  return { span, text, quoted: true, unknown: text.includes(HOLE) };
}

/** The current token, whatever it is, as a name. */
export function takeName(parser: Parser): Name {
  const { kind, start, end, text, unknown } = parser.advance();
  return { span: { start, end }, text, quoted: kind === 'quoted' || kind === 'string', unknown };
}

/** Any word can follow a dot, but in `select t. from x` the name is still to be typed. */
export function parseNameAfterDot(parser: Parser): Name {
  const { kind, key } = parser.token;
  if (key === '[') return parseSquareName(parser);
  const isKeyword = RESERVED.has(key) || key === 'end' || startsClause(parser);
  if (kind === 'symbol' || kind === 'end' || (isKeyword && !parser.glued())) {
    parser.fail(`Expected a name after \`${parser.previous.text}\`.`, parser.previous);
  }
  return takeName(parser);
}

export function parsePath(parser: Parser): Name[] {
  const path = [parseName(parser)];
  while (parser.accept('.')) path.push(parseNameAfterDot(parser));
  return path;
}

/** A column's name, less any qualifier. */
export function parseColumnName(parser: Parser): Name {
  let name = parseName(parser, 'a column name');
  while (parser.accept('.')) name = parseNameAfterDot(parser);
  return name;
}

/** Parts `` `project.dataset.table` `` at its dots, where the dialect does. */
export function splitQuotedPath(parser: Parser, name: Name): Name[] {
  const splits = parser.dialect.quotedPaths && parser.text[name.span.start] === '`';
  if (!splits || !name.text.includes('.')) return [name];
  let start = name.span.start + 1;
  return name.text.split('.').map((text) => {
    const span = { start, end: start + text.length };
    start = span.end + 1;
    return { span, text, quoted: true, unknown: text.includes(HOLE) };
  });
}

/** `AS name`, or a bare name. */
export function parseAlias(parser: Parser): Name | undefined {
  if (parser.accept('as')) return parseNameAfterAs(parser);
  return startsBareAlias(parser) ? takeName(parser) : undefined;
}

function startsBareAlias(parser: Parser): boolean {
  if (!startsName(parser)) return false;
  return !NO_BARE_ALIAS.has(parser.token.key) || parser.at(',', 1) || parser.at('from', 1);
}

/** Even a reserved word will do, if what follows shows that it starts no clause. */
export function parseNameAfterAs(parser: Parser): Name {
  const { kind } = parser.token;
  const isWord =
    kind === 'word' && (parser.at(',', 1) || parser.at('from', 1) || parser.at(')', 1));
  return isWord || kind === 'string' ? takeName(parser) : parseName(parser, 'an alias');
}

/** Items between commas. A hole may bring its own commas, and the last item may have one. */
export function parseList<Item>(parser: Parser, parseItem: (parser: Parser) => Item): Item[] {
  const items = [parseItem(parser)];
  while (continuesList(parser)) items.push(parseItem(parser));
  return items;
}

export function continuesList(parser: Parser): boolean {
  if (parser.accept(',')) return !endsList(parser);
  return parser.atHole() || (parser.afterHole() && startsOperand(parser));
}

export function parseBracketedList<Item>(
  parser: Parser,
  parseItem: (parser: Parser) => Item,
): Item[] {
  return parser.bracketed(() => parseList(parser, parseItem));
}

/** `(a, b)`, or one item with no brackets. */
export function parseOneOrList<Item>(parser: Parser, parseItem: (parser: Parser) => Item): Item[] {
  return parser.at('(') ? parseBracketedList(parser, parseItem) : [parseItem(parser)];
}
