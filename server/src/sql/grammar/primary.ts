import { words } from '../../text/words';
import { INTERVAL_UNITS, LITERAL_TYPES, RESERVED } from '../keywords';
import type { Expression, Name } from '../syntax';
import { parseCall } from './call';
import { parseArray, parseBraces, parseStruct } from './collections';
import { holdsQuery, startsName, startsOperand } from './lookahead';
import {
  parseList,
  parseNameAfterAs,
  parseNameAfterDot,
  parsePath,
  splitQuotedPath,
  takeName,
} from './names';
import { hole, operation, plainCall, stringLiteral } from './nodes';
import { POWER } from './operators';
import type { Parser } from './parser';
import { parseStar } from './star';
import { parseIntervalUnit, parseType, skipMembers } from './type';

/** An expression with no operator around it. */
export function parsePrimary(parser: Parser): Expression {
  const { kind, text } = parser.token;
  switch (kind) {
    case 'word':
      return parseKeywordForm(parser) ?? parseNamed(parser);
    case 'quoted':
      return parseNamed(parser);
    case 'string':
    case 'binary':
    case 'number':
      return parseLiteral(parser, kind);
    case 'parameter':
      return { kind, span: parser.takeSpan(), text };
    case 'hole':
      return parseHole(parser);
    default:
      return parseSymbolForm(parser);
  }
}

function parseLiteral(parser: Parser, type: 'string' | 'binary' | 'number'): Expression {
  const first = parser.advance();
  let { text: value, unknown } = first;
  while (type !== 'number' && parser.token.kind === 'string') {
    unknown ||= parser.token.unknown;
    value += parser.advance().text;
  }
  if (type === 'string' && parser.accept('uescape')) parser.advance();
  const span = parser.since(first.start);
  if (unknown) return hole(span, true);
  if (type === 'number') value = value.replaceAll('_', '');
  return { kind: 'literal', span, type, value: type === 'string' ? value : value.toLowerCase() };
}

const AFTER_CALL = words('over within filter ignore respect');

function parseHole(parser: Parser): Expression {
  if (parser.at('.', 1) || (parser.at('(', 1) && parser.glued(1))) return parseNamed(parser);
  if (AFTER_CALL.has(parser.peek(1).key) && startsOperand(parser, 2)) {
    return parseCall(parser, parser.token.start, [takeName(parser)]);
  }
  return hole(parser.takeSpan());
}

function parseSymbolForm(parser: Parser): Expression {
  const { start, key } = parser.token;
  switch (key) {
    case '(':
      return parseBracket(parser);
    case '[':
      return parseArray(parser, start);
    case '{':
      return parseBraces(parser, start);
    case '*':
      return parseStar(parser, start, []);
    case '?':
      return { kind: 'parameter', span: parser.takeSpan(), text: key };
    case ':':
    case '#':
    case '&':
    case '@@':
      if (!parser.glued(1) || !PARAMETER_NAMES.has(parser.peek(1).kind)) break;
      parser.advance(2);
      return { kind: 'parameter', span: parser.since(start), text: key + parser.previous.text };
  }
  return parser.expected('an expression');
}

const PARAMETER_NAMES = words('word number quoted string');

function parseBracket(parser: Parser): Expression {
  const { start } = parser.token;
  if (holdsQuery(parser)) return parseSubquery(parser, start, 'scalar');
  const items = parser.bracketed(() => parseList(parser, parseBracketItem));
  const span = parser.since(start);
  const [operand] = items;
  return operand && items.length === 1
    ? { kind: 'bracket', span, operand }
    : operation(span, 'row', items);
}

/** Spark lets the fields of a row have names. */
function parseBracketItem(parser: Parser): Expression {
  const item = parser.expression();
  if (parser.accept('as')) parseNameAfterAs(parser);
  return item;
}

function parseSubquery(
  parser: Parser,
  start: number,
  form: 'scalar' | 'exists' | 'array',
): Expression {
  const query = parser.bracketed(() => parser.query());
  return { kind: 'subquery', span: parser.since(start), form, negated: false, query };
}

/** Undefined if the word is a name here after all. */
function parseKeywordForm(parser: Parser): Expression | undefined {
  const { start, key } = parser.token;
  switch (key) {
    case 'null':
    case 'true':
    case 'false':
      return {
        kind: 'literal',
        span: parser.takeSpan(),
        type: key === 'null' ? key : 'boolean',
        value: key,
      };
    case 'case':
      return parseCase(parser);
    case 'cast':
    case 'try_cast':
    case 'safe_cast':
      return parser.at('(', 1) ? parseCast(parser) : undefined;
    case 'exists':
      if (!holdsQuery(parser, 1) && !(parser.atHole(2) && parser.at(')', 3))) return undefined;
      return parseSubquery(parser, parser.advance().start, key);
    case 'array':
      if (holdsQuery(parser, 1)) return parseSubquery(parser, parser.advance().start, key);
      if (!parser.at('<', 1) && !parser.at('[', 1)) return undefined;
      parser.advance();
      skipMembers(parser);
      return parser.at('(') ? parseSubquery(parser, start, key) : parseArray(parser, start);
    case 'struct':
      return parser.at('(', 1) || parser.at('<', 1) || parser.at('<>', 1)
        ? parseStruct(parser)
        : undefined;
    case 'map':
      return parser.at('{', 1) ? parseBraces(parser, parser.advance().start, key) : undefined;
    case 'interval':
      return startsInterval(parser) ? parseInterval(parser) : undefined;
    case 'approximate':
      if (!startsName(parser, 1) || !parser.at('(', 2)) return undefined;
      parser.advance();
      return parseCall(parser, start, [takeName(parser)]);
    case 'next':
    case 'previous':
      return parser.accept(key, 'value', 'for')
        ? parseSequenceValue(parser, start, key)
        : undefined;
    case 'end':
      return parser.within === 'case' ? parser.expected('an expression') : undefined;
    default:
      return startsTypedLiteral(parser) ? parseTypedLiteral(parser) : undefined;
  }
}

function parseSequenceValue(parser: Parser, start: number, which: string): Expression {
  const sequence = parsePath(parser).map(({ span, text }) => stringLiteral(span, text));
  if (parser.accept('over')) parser.skipBrackets();
  return plainCall(parser.since(start), which === 'next' ? 'nextval' : 'currval', sequence);
}

function parseNamed(parser: Parser): Expression {
  const { start, key } = parser.token;
  const isCall = parser.at('(', 1) && !RESERVED.has(key) && key !== 'qualify';
  if (!isCall && !parser.atHole() && !startsName(parser)) parser.expected('an expression');
  const path: Name[] = splitQuotedPath(parser, takeName(parser));
  while (parser.accept('.')) {
    if (parser.at('*')) return parseStar(parser, start, path);
    if (!parser.at('.')) path.push(parseNameAfterDot(parser));
  }
  // Snowflake calls the methods of a model as `model!predict(x)`.
  if (parser.at('!') && parser.at('(', 2) && parser.accept('!')) path.push(takeName(parser));
  if (parser.at('(') && !(parser.at('+', 1) && parser.at(')', 2)))
    return parseCall(parser, start, path);
  return { kind: 'name', span: parser.since(start), path };
}

function parseCase(parser: Parser): Expression {
  const { start } = parser.advance();
  const outer = parser.within;
  parser.within = 'case';
  let operand = parser.at('when') ? undefined : parser.expression();
  const branches: { when: Expression; then: Expression }[] = [];
  const addHoleBranch = () => {
    const branch = hole(parser.since(parser.previous.start));
    branches.push({ when: branch, then: branch });
  };
  if (operand && parser.afterHole()) {
    addHoleBranch();
    if (operand.kind === 'hole') operand = undefined;
  }
  if (branches.length === 0 && !parser.at('when')) parser.expected('`WHEN`');
  while (parser.at('when') || (parser.afterHole() && parser.at('then'))) {
    const when = parser.accept('when')
      ? parser.expression()
      : hole(parser.since(parser.previous.start));
    if (parser.afterHole() && !parser.at('then')) {
      addHoleBranch();
      continue;
    }
    parser.expect('then');
    const then = parser.expression();
    const [result, ...rest] = then.kind === 'spliced' ? then.parts : [];
    const endsInBranches = result && rest.every((part) => part.kind === 'hole');
    branches.push({ when, then: endsInBranches ? result : then });
    if (endsInBranches) addHoleBranch();
  }
  const otherwise = parser.accept('else') ? parser.expression() : undefined;
  parser.within = outer;
  parser.expect('end');
  return { kind: 'case', span: parser.since(start), operand, branches, otherwise };
}

function parseCast(parser: Parser): Expression {
  const { start, key } = parser.advance();
  const { operand, type } = parser.bracketed(() => {
    const operand = parser.expression();
    if (parser.afterHole() && parser.at(')')) {
      return {
        operand,
        type: { span: parser.since(parser.previous.start), name: '', parameters: [] },
      };
    }
    if (!parser.accept(',')) parser.expect('as');
    const type = parseType(parser);
    if (parser.atHole()) parser.advance();
    if (parser.acceptAny('format', 'collate')) parser.expression();
    if (parser.acceptAny('rename', 'add')) parser.expect('fields');
    return { operand, type };
  });
  return { kind: 'cast', span: parser.since(start), operand, type, safe: key !== 'cast' };
}

function startsTypedLiteral(parser: Parser): boolean {
  const { key } = parser.token;
  if (key === 'range')
    return parser.at('<', 1) && parser.at('>', 3) && parser.peek(4).kind === 'string';
  if (!LITERAL_TYPES.has(key)) return false;
  const next = parser.at('(', 1) && parser.peek(2).kind === 'number' ? parser.afterBracket(1) : 1;
  if (parser.at('with', next) || parser.at('without', next)) return parser.at('time', next + 1);
  return parser.peek(parser.at('precision', next) ? next + 1 : next).kind === 'string';
}

function parseTypedLiteral(parser: Parser): Expression {
  const type = parseType(parser);
  const operand =
    parser.token.kind === 'string' ? parseLiteral(parser, 'string') : parser.expected('a string');
  return { kind: 'cast', span: parser.since(type.span.start), operand, type, safe: false };
}

/** How far to look for the unit that tells `interval -n day` from a column named `interval`. */
const LONGEST_AMOUNT = 24;

function startsInterval(parser: Parser): boolean {
  const { kind, key } = parser.peek(1);
  if (kind !== 'word' && kind !== 'quoted' && kind !== 'symbol') return kind !== 'end';
  if (key === 'case' || (key === '(' && !parser.glued(1))) return true;
  if ((key === '-' || key === '+') && parser.peek(2).kind === 'string') return true;
  if (kind === 'symbol' && key !== '(' && key !== '-' && key !== '+') return false;
  for (let ahead = 1, steps = 0; steps < LONGEST_AMOUNT; steps++) {
    const passed = parser.peek(ahead).key;
    if (RESERVED.has(passed) || passed === ',' || passed === ')') return false;
    ahead = passed === '(' ? parser.afterBracket(ahead) : ahead + 1;
    if (INTERVAL_UNITS.has(parser.peek(ahead).key) || parser.atHole(ahead)) return true;
  }
  return false;
}

function parseInterval(parser: Parser): Expression {
  const { start } = parser.advance();
  const operands: Expression[] = [];
  do {
    const { kind, text } = parser.token;
    const isText = kind === 'string';
    operands.push(isText ? parseLiteral(parser, kind) : parser.operand(POWER.other));
    const unitStart = parser.token.start;
    const unit = parseIntervalUnit(parser);
    if (unit) operands.push(stringLiteral(parser.since(unitStart), unit));
    else if (parser.atHole() && !text.includes(' ')) operands.push(hole(parser.takeSpan(), true));
  } while (startsFurtherAmount(parser));
  return operation(parser.since(start), 'interval', operands);
}

/** Spark writes `interval 1 day 2 hours`. */
function startsFurtherAmount(parser: Parser): boolean {
  const amount = parser.at('-') ? 1 : 0;
  const { kind } = parser.peek(amount);
  return (
    (kind === 'number' || kind === 'string') && INTERVAL_UNITS.has(parser.peek(amount + 1).key)
  );
}
