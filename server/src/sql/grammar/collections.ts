import type { Expression } from '../syntax';
import { parseAlias, parseList, parseName, takeName } from './names';
import { hole, operation, plainCall, stringLiteral } from './nodes';
import type { Parser } from './parser';
import { skipMembers } from './type';

/** `[a, b]` or a list comprehension. `start` is that of any ARRAY before it. */
export function parseArray(parser: Parser, start: number): Expression {
  const build = parser.bracketed(() => parseElements(parser), '[', ']');
  return build(start);
}

/** The node's span must wait for the closing bracket. */
function parseElements(parser: Parser): (start: number) => Expression {
  if (parser.at('select')) {
    const query = parser.query();
    return (start) => ({
      kind: 'subquery',
      span: parser.since(start),
      form: 'array',
      negated: false,
      query,
    });
  }
  const elements = parser.at(']') ? [] : parseList(parser, () => parser.expression());
  const [body] = elements;
  if (!body || elements.length > 1 || !parser.accept('for')) {
    return (start) => operation(parser.since(start), 'array', elements);
  }
  const parameters = parseList(parser, parseName);
  parser.expect('in');
  const list = parser.expression();
  const test = parser.accept('if') ? parser.expression() : undefined;
  const lambda = (body: Expression): Expression => ({
    kind: 'lambda',
    span: body.span,
    parameters,
    body,
  });
  const kept = test
    ? plainCall(parser.since(list.span.start), 'list_filter', [list, lambda(test)])
    : list;
  return (start) => plainCall(parser.since(start), 'list_transform', [kept, lambda(body)]);
}

/** `{'a': 1}`, `map {1: 2}` and Snowflake's `{t.*}`. */
export function parseBraces(
  parser: Parser,
  start: number,
  operator: 'struct' | 'map' = 'struct',
): Expression {
  const parseEntries = () =>
    parser.at('}') ? [] : parseList(parser, () => parseEntry(parser, operator));
  const entries = parser.bracketed(parseEntries, '{', '}');
  return operation(parser.since(start), operator, entries.flat());
}

function parseEntry(parser: Parser, operator: 'struct' | 'map'): Expression[] {
  const { kind, unknown } = parser.token;
  let key: Expression;
  if (operator === 'struct' && parser.at(':', 1) && kind !== 'number') {
    const { span, text } = takeName(parser);
    key = unknown ? hole(span, true) : stringLiteral(span, text);
  } else {
    parser.within = 'subscript';
    key = parser.operand();
    parser.within = undefined;
  }
  if ((key.kind === 'star' || key.kind === 'hole') && !parser.at(':')) return [unnamed(key), key];
  parser.expect(':');
  return [key, parser.expression()];
}

/** `struct(a as b, c)` and `struct<b int64>(a)`. */
export function parseStruct(parser: Parser): Expression {
  const { start } = parser.token;
  parser.advance();
  skipMembers(parser);
  const fields = parser.bracketed(() => (parser.at(')') ? [] : parseList(parser, parseField)));
  return operation(parser.since(start), 'struct', fields.flat());
}

function parseField(parser: Parser): Expression[] {
  const value = parser.expression();
  const name = parseAlias(parser);
  if (!name) return [unnamed(value), value];
  return [name.unknown ? hole(name.span, true) : stringLiteral(name.span, name.text), value];
}

function unnamed({ span: { start } }: Expression): Expression {
  return stringLiteral({ start, end: start }, '');
}
