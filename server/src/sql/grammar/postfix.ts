import type { Expression } from '../syntax';
import { parseCall } from './call';
import { parseNameAfterDot } from './names';
import { operation } from './nodes';
import type { Parser } from './parser';
import { parseStar } from './star';
import { parseType } from './type';

/** Casts, subscripts, fields, JSON paths and method calls. */
export function parsePostfixes(parser: Parser, primary: Expression): Expression {
  let operand = primary;
  while (startsPostfix(parser, operand)) {
    parser.deepen();
    operand = parsePostfix(parser, operand);
  }
  return operand;
}

function startsPostfix(parser: Parser, operand: Expression): boolean {
  if (operand.kind === 'star') return false;
  switch (parser.token.key) {
    case '::':
    case '?::':
    case '::!':
    case '!':
    case '[':
    case '.':
      return true;
    case '(':
      return parser.at('+', 1) && parser.at(')', 2);
    case ':':
      return operand.kind !== 'literal' && startsJsonPath(parser);
    default:
      return false;
  }
}

function startsJsonPath(parser: Parser): boolean {
  if (parser.within === 'subscript') return false;
  const { kind, key } = parser.peek(1);
  return (
    kind === 'word' ||
    kind === 'quoted' ||
    kind === 'hole' ||
    key === '[' ||
    (kind === 'string' && parser.glued(1))
  );
}

function parsePostfix(parser: Parser, operand: Expression): Expression {
  const { start } = operand.span;
  if (parser.at(':') && parser.at('[', 1)) parser.advance();
  if (parser.at('[')) return parseSubscript(parser, operand);
  if (parser.accept('(', '+', ')')) return operation(parser.since(start), '(+)', [operand]);
  const { key } = parser.advance();
  if (key === '!') return operation(parser.since(start), 'factorial', [operand]);
  if (key.includes('::')) {
    const type = parseType(parser);
    return { kind: 'cast', span: parser.since(start), operand, type, safe: key !== '::' };
  }
  if (parser.at('*')) return { ...parseStar(parser, start, []), operand };
  const name = parseNameAfterDot(parser);
  if (key === '.' && parser.at('(')) return parseCall(parser, start, [name], operand);
  return { kind: 'field', span: parser.since(start), operand, name };
}

function parseSubscript(parser: Parser, operand: Expression): Expression {
  const operands = [operand];
  const operator = parser.bracketed(() => parseBounds(parser, operands), '[', ']');
  return operation(parser.since(operand.span.start), operator, operands);
}

/** BigQuery's `offset(1)` stays a call. Bounds that are left out of a slice are not recorded. */
function parseBounds(parser: Parser, operands: Expression[]): 'index' | 'slice' {
  if (parser.accept('*')) return 'slice';
  if (parser.dialect.slices) parser.within = 'subscript';
  let operator: 'index' | 'slice' = 'index';
  if (!parser.at(':') && !parser.at('::')) operands.push(parser.expression());
  while (parser.acceptAny(':', '::')) {
    operator = 'slice';
    if (parser.at(':', 1)) parser.accept('-');
    if (!parser.at(':') && !parser.at(']')) operands.push(parser.expression());
  }
  return operator;
}
