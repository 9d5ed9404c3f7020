import { HOLE } from '../../text/span';
import { words } from '../../text/words';
import { NO_BARE_ALIAS } from '../keywords';
import type { Call, Expression, From, Name, TableFunction, Values } from '../syntax';
import { parseCall } from './call';
import { holdsQuery, startsName, startsOperand } from './lookahead';
import {
  parseBracketedList,
  parseName,
  parseNameAfterAs,
  parseNameAfterDot,
  splitQuotedPath,
  takeName,
} from './names';
import { plainCall, subquery } from './nodes';
import type { Parser } from './parser';
import { skipTableOptions, startsSample } from './table-options';
import { parseType } from './type';

/** One relation with its alias. `parseJoins` reads what brackets hold, if it is no query. */
export function parseTable(parser: Parser, parseJoins: (parser: Parser) => From): From {
  const { start } = parser.token;
  const prefix = parser.dialect.prefixAliases && parser.at(':', 1) ? takeName(parser) : undefined;
  if (prefix) parser.advance();
  const table = parseUnaliased(parser, parseJoins);
  skipTableOptions(parser);
  const before = parsePosition(parser);
  const { alias = prefix, columns } = parseTableAlias(parser);
  const position = before ?? parsePosition(parser);
  parser.accept('final');
  skipTableOptions(parser);
  const span = parser.since(start);
  if (table.kind === 'function') return { ...table, span, alias, columns, position };
  if (table.kind === 'table' && position) {
    // BigQuery's `t.items with offset` and Redshift's `t.items as item at i` unnest with no call.
    const call = plainCall(table.span, 'unnest', [
      { kind: 'name', span: table.span, path: table.path },
    ]);
    return { kind: 'function', span, call, lateral: true, alias, columns, position };
  }
  return { ...table, span, alias, columns };
}

type Table = Exclude<From, { kind: 'join' | 'sample' }>;

function parseUnaliased(parser: Parser, parseJoins: (parser: Parser) => From): Table {
  const { start } = parser.token;
  const lateral = parser.accept('lateral');
  if (holdsQuery(parser)) {
    const query = parser.bracketed(() => parser.query());
    return { kind: 'subquery', span: parser.since(start), query, lateral };
  }
  if (parser.at('(')) {
    const input = parser.bracketed(() => parseJoins(parser));
    return { kind: 'nested', span: parser.since(start), input };
  }
  if (parser.at('values') && startsOperand(parser, 1) && !startsName(parser, 1)) {
    const body = parseValues(parser);
    return subquery({ span: body.span, body });
  }
  if (parser.atHole() && !parser.at('.', 1) && !(parser.glued(1) && parser.at('-', 1))) {
    parser.advance();
    if (parser.at('(') && parser.glued()) parser.skipBrackets();
    return { kind: 'hole', span: parser.since(start) };
  }
  if (parser.token.kind === 'parameter' || parser.at('@')) return parseStage(parser);
  if (parser.at('(', 2) && parser.accept('rows', 'from'))
    return skipOpaque(parser, start, 'rows from');
  if (parser.at('unpivot') && startsName(parser, 1)) {
    parser.advance();
    parser.operand();
    return { kind: 'opaque', span: parser.since(start), construct: 'unpivot' };
  }
  if (startsName(parser, 1) && (parser.at('only') || parser.at('stream'))) parser.advance();
  return parseNamed(parser, start, lateral);
}

/** Table functions whose arguments are a language of their own. */
const OPAQUE_FUNCTIONS = words('graph_table json_table openjson semantic_view xmltable');

function parseNamed(parser: Parser, start: number, lateral: boolean): Table {
  if (parser.at('(', 1) && OPAQUE_FUNCTIONS.has(parser.token.key)) {
    return skipOpaque(parser, start, parser.advance().key);
  }
  const pathStart = parser.token.start;
  const path = parseTablePath(parser);
  if (!parser.at('(')) return { kind: 'table', span: parser.since(start), path };
  const call = parseCall(parser, pathStart, path);
  const span = parser.since(start);
  if (call.kind !== 'call') return { kind: 'hole', span };
  const [argument] = call.arguments;
  if (!argument || (call.name !== 'table' && call.name !== 'identifier')) {
    return { kind: 'function', span, call, lateral };
  }
  return unwrapTable(call, argument, lateral);
}

/** `TABLE(x)` and `IDENTIFIER(x)` are what `x` is, or names. */
function unwrapTable({ span }: Call, argument: Expression, lateral: boolean): Table {
  if (argument.kind === 'call') return { kind: 'function', span, call: argument, lateral };
  if (argument.kind === 'subquery')
    return { kind: 'subquery', span, query: argument.query, lateral };
  if (argument.kind === 'name') return { kind: 'table', span, path: argument.path };
  if (argument.kind === 'hole') return { kind: 'hole', span };
  if (argument.kind !== 'literal') return { kind: 'opaque', span, construct: 'identifier' };
  const path = argument.value.split('.').map((part) => {
    const quoted = part.startsWith('"') || part.startsWith('`');
    return { span: argument.span, text: quoted ? part.slice(1, -1) : part, quoted, unknown: false };
  });
  return { kind: 'table', span, path };
}

function skipOpaque(parser: Parser, start: number, construct: string): Table {
  parser.skipBrackets();
  return { kind: 'opaque', span: parser.since(start), construct };
}

/** `@stage/path/file.csv (file_format => 'csv')`, or a variable that names a table. */
function parseStage(parser: Parser): Table {
  const { start } = parser.advance();
  while (parser.glued() && parser.token.kind !== 'end' && !AFTER_STAGE.has(parser.token.key))
    parser.advance();
  if (parser.at('(')) parser.skipBrackets();
  return { kind: 'opaque', span: parser.since(start), construct: 'stage' };
}

const AFTER_STAGE = words('( ) , ;');

export function parseTablePath(parser: Parser): Name[] {
  // DuckDB reads a file by its name in a string.
  const first =
    parser.token.kind === 'string'
      ? takeName(parser)
      : (parseTemporaryName(parser) ?? parseName(parser, 'a table'));
  const path = splitQuotedPath(parser, extendName(parser, first));
  while (parser.accept('.')) {
    if (parser.at('.')) continue;
    for (const name of splitQuotedPath(parser, extendName(parser, parseNameAfterDot(parser))))
      path.push(name);
  }
  return path;
}

/** `#sales` and `##sales`. */
function parseTemporaryName(parser: Parser): Name | undefined {
  const { start } = parser.token;
  if (!parser.accept('#')) return undefined;
  parser.accept('#');
  const name = parseName(parser, 'a table');
  return { ...name, span: parser.since(start), text: parser.text.slice(start, name.span.end) };
}

/** BigQuery's `my-project-1` and `events_*` are one name each. */
function extendName(parser: Parser, name: Name): Name {
  if (name.quoted || !parser.glued() || !(parser.at('-') || parser.at('*'))) return name;
  while (parser.at('-') && parser.glued() && parser.glued(1) && NAME_PARTS.has(parser.peek(1).kind))
    parser.advance(2);
  if (parser.glued()) parser.accept('*');
  const span = parser.since(name.span.start);
  const text = parser.text.slice(span.start, span.end);
  return { span, text, quoted: false, unknown: text.includes(HOLE) };
}

const NAME_PARTS = words('word number hole');

function parsePosition(parser: Parser): TableFunction['position'] {
  const { start } = parser.token;
  if (parser.accept('with', 'ordinality')) return { span: parser.since(start), form: 'ordinality' };
  if (!parser.accept('with', 'offset') && !(startsName(parser, 1) && parser.accept('at')))
    return undefined;
  const alias = parseAliasName(parser);
  return { span: parser.since(start), form: 'offset', alias };
}

export function parseTableAlias(parser: Parser): { alias?: Name; columns?: readonly Name[] } {
  const alias = parser.at('(', 1) && parser.accept('as') ? undefined : parseAliasName(parser);
  const hasColumns = parser.at('(') && !holdsQuery(parser);
  return {
    alias,
    columns: hasColumns ? parseBracketedList(parser, parseColumnDefinition) : undefined,
  };
}

function parseAliasName(parser: Parser): Name | undefined {
  if (parser.accept('as')) return parseNameAfterAs(parser);
  const isAlias = startsName(parser) && !NO_BARE_ALIAS.has(parser.token.key);
  return isAlias && !startsSample(parser) && !startsReshaping(parser)
    ? takeName(parser)
    : undefined;
}

const RESHAPINGS = words('pivot unpivot match_recognize match_condition');

export function startsReshaping(parser: Parser): boolean {
  return RESHAPINGS.has(parser.token.key) && (parser.at('(', 1) || parser.at('nulls', 2));
}

/** A name, with a type if it describes a function's result. */
export function parseColumnDefinition(parser: Parser): Name {
  const name =
    parser.at(',', 1) || parser.at(')', 1) ? parseNameAfterAs(parser) : parseName(parser);
  if (!name.unknown && startsName(parser)) parseType(parser);
  return name;
}

export function parseValues(parser: Parser): Values {
  const { start } = parser.advance();
  const rows = [parseRow(parser)];
  while (acceptFurtherRow(parser)) rows.push(parseRow(parser));
  return { kind: 'values', span: parser.since(start), rows };
}

const RELATION_WORDS = words('lateral table values');

/** In a FROM clause, a comma after the last row may lead to another relation. */
function acceptFurtherRow(parser: Parser): boolean {
  if (parser.at(',') && RELATION_WORDS.has(parser.peek(1).key)) return false;
  if (parser.accept(',')) return startsOperand(parser) || parser.at('-') || parser.at('[');
  return parser.atHole() || (parser.afterHole() && parser.at('('));
}

function parseRow(parser: Parser): readonly Expression[] {
  const row = parser.operand();
  if (row.kind === 'bracket') return [row.operand];
  return row.kind === 'operation' && row.operator === 'row' ? row.operands : [row];
}
