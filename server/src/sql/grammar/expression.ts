import { words } from '../../text/words';
import type { Expression } from '../syntax';
import { holdsQuery, startsOperand } from './lookahead';
import { parseList, parsePath, takeName } from './names';
import { operation, stringLiteral } from './nodes';
import { INFIX, POWER, type Infix } from './operators';
import type { Parser } from './parser';
import { parsePostfixes } from './postfix';
import { parsePrimary } from './primary';

/** A hole may bring the operator that joins it to the expression before or after it. */
export function parseSpliced(parser: Parser): Expression {
  const first = parseOperand(parser, 0);
  if (!continuesSplice(parser)) return first;
  const parts = [first];
  while (continuesSplice(parser)) parts.push(parseOperand(parser, 0));
  return { kind: 'spliced', span: parser.since(first.span.start), parts };
}

function continuesSplice(parser: Parser): boolean {
  return parser.atHole() || (parser.afterHole() && startsOperand(parser));
}

export function parseOperand(parser: Parser, power: number): Expression {
  const outer = parser.enter();
  let left = parsePrefixed(parser);
  while (powerAhead(parser) > power) {
    parser.deepen();
    left = parseInfix(parser, left);
  }
  parser.leave(outer);
  return left;
}

function parsePrefixed(parser: Parser): Expression {
  const { start, key } = parser.token;
  const operator = prefixAhead(parser);
  if (!operator) return parsePostfixes(parser, parsePrimary(parser));
  parser.advance();
  const operand = parseOperand(parser, operator === 'not' ? POWER.not : POWER.sign);
  const span = parser.since(start);
  const isNumber = operand.kind === 'literal' && operand.type === 'number';
  if (isNumber && key === '+') return { ...operand, span };
  if (isNumber && key === '-' && !operand.value.startsWith('-')) {
    return { ...operand, span, value: `-${operand.value}` };
  }
  return operation(span, operator, [operand]);
}

function prefixAhead(parser: Parser): string | undefined {
  const { key } = parser.token;
  switch (key) {
    case 'not':
    case '!':
      return 'not';
    case '-':
      return 'negate';
    case '+':
    case '~':
    case '@':
      return key;
    case '*':
    case '**':
      return key === '**' || (parser.at('columns', 1) && parser.at('(', 2)) ? 'unpack' : undefined;
    case 'prior':
      return parser.within === 'connect by' ? key : undefined;
    case 'connect_by_root':
      return startsOperand(parser, 1) ? key : undefined;
    default:
      return undefined;
  }
}

const NEGATABLE = words('in between like ilike rlike regexp glob similar');
/** Operators that can also be an alias, as in `select a mod from t`. */
const SOFT_OPERATORS = words('div glob mod overlaps regexp xor');

/** The power of the operator that comes next; 0 if none does. */
function powerAhead(parser: Parser): number {
  const { key } = parser.token;
  switch (key) {
    case ',':
    case ')':
    case 'as':
      return 0;
    case 'is':
    case 'isnull':
    case 'notnull':
      return POWER.is;
    case 'in':
    case 'between':
      return POWER.predicate;
    case 'not':
      if (parser.at('null', 1)) return POWER.is;
      return NEGATABLE.has(parser.peek(1).key) ? POWER.predicate : 0;
    case 'global':
      return parser.at('in', 1) || (parser.at('not', 1) && parser.at('in', 2))
        ? POWER.predicate
        : 0;
    case 'similar':
      return parser.at('to', 1) ? POWER.predicate : 0;
    case 'at':
      return parser.at('time', 1) || parser.at('local', 1) ? POWER.zone : 0;
    case 'collate':
      return POWER.zone;
    case 'operator':
      return parser.at('(', 1) ? POWER.other : 0;
    default:
      if (SOFT_OPERATORS.has(key) && !startsOperand(parser, 1)) return 0;
      return INFIX.get(key)?.power ?? 0;
  }
}

function parseInfix(parser: Parser, left: Expression): Expression {
  parser.accept('global');
  const negated = parser.accept('not');
  const { key } = parser.advance();
  const infix = INFIX.get(key);
  if (infix) return parseBinary(parser, left, negated ? { ...infix, negated } : infix);
  const { start } = left.span;
  switch (key) {
    case 'is':
      return parseIs(parser, left);
    case 'in':
      return parseIn(parser, left, negated);
    case 'between':
      return parseBetween(parser, left, negated);
    case 'similar':
      parser.expect('to');
      return parseBinary(parser, left, { operator: 'similar to', power: POWER.predicate, negated });
    case 'at':
      if (parser.accept('local')) return operation(parser.since(start), 'at local', [left]);
      parser.expect('time');
      parser.expect('zone');
      return parseBinary(parser, left, { operator: 'at time zone', power: POWER.zone, negated });
    case 'collate': {
      const names = parser.token.kind === 'string' ? [takeName(parser)] : parsePath(parser);
      const collation = names.map(({ span, text }) => stringLiteral(span, text)).slice(-1);
      return operation(parser.since(start), key, [left, ...collation]);
    }
    case 'operator':
      parser.skipBrackets();
      return parseBinary(parser, left, { operator: key, power: POWER.other, negated });
    default:
      return operation(parser.since(start), 'is null', [left], key !== 'isnull');
  }
}

function parseBinary(parser: Parser, left: Expression, infix: Infix): Expression {
  const { operator, power, negated } = infix;
  const isTest = power === POWER.comparison || power === POWER.predicate;
  if ((isTest || power === POWER.other) && startsQuantifier(parser)) {
    return parseQuantified(parser, left, infix);
  }
  const operands = [left, parseOperand(parser, power)];
  if (power === POWER.predicate && parser.accept('escape'))
    operands.push(parseOperand(parser, power));
  while (!isTest && INFIX.get(parser.token.key) === infix && powerAhead(parser) === power) {
    parser.advance();
    operands.push(parseOperand(parser, power));
  }
  return operation(parser.since(left.span.start), operator, operands, negated);
}

function startsQuantifier(parser: Parser): boolean {
  if (!parser.at('any') && !parser.at('some') && !parser.at('all')) return false;
  return parser.at('(', 1) || parser.at('unnest', 1) || parser.atHole(1);
}

function parseQuantified(parser: Parser, operand: Expression, infix: Infix): Expression {
  const operator = `${infix.operator} ${parser.advance().key === 'all' ? 'all' : 'any'}`;
  const { start } = operand.span;
  if (holdsQuery(parser)) {
    const query = parser.bracketed(() => parser.query());
    const form = operator === '= any' || operator === '<> all' ? 'in' : 'quantified';
    const negated = operator === '<> all' || infix.negated;
    return { kind: 'subquery', span: parser.since(start), form, negated, operand, query };
  }
  parser.accept('unnest');
  const list = parser.at('(') ? parseValueList(parser) : [parseOperand(parser, POWER.predicate)];
  if (parser.accept('escape')) parseOperand(parser, POWER.predicate);
  return operation(parser.since(start), operator, [operand, ...list], infix.negated);
}

function parseValueList(parser: Parser): Expression[] {
  return parser.bracketed(() => (parser.at(')') ? [] : parseList(parser, parseListed)));
}

function parseListed(parser: Parser): Expression {
  return parseOperand(parser, 0);
}

function parseIn(parser: Parser, operand: Expression, negated: boolean): Expression {
  const { start } = operand.span;
  if (holdsQuery(parser)) {
    const query = parser.bracketed(() => parser.query());
    return { kind: 'subquery', span: parser.since(start), form: 'in', negated, operand, query };
  }
  if (parser.at('(')) {
    if (parser.at(')', 1)) parser.fail('Expected a value in the list after `IN`.', parser.peek(1));
    const list = parseValueList(parser);
    return operation(parser.since(start), 'in', [operand, ...list], negated);
  }
  const operator = parser.atHole() ? 'in' : 'in unnest';
  if (parser.at('(', 1)) parser.accept('unnest');
  const list = parseOperand(parser, POWER.predicate);
  return operation(parser.since(start), operator, [operand, list], negated);
}

function parseBetween(parser: Parser, operand: Expression, negated: boolean): Expression {
  const symmetric = parser.acceptAny('symmetric', 'asymmetric') === 'symmetric';
  const low = parseOperand(parser, POWER.predicate);
  const isBoth = low.kind === 'hole' && !parser.at('and');
  if (!isBoth) parser.expect('and');
  const high = isBoth ? low : parseOperand(parser, POWER.predicate);
  const operator = symmetric ? 'between symmetric' : 'between';
  return operation(parser.since(operand.span.start), operator, [operand, low, high], negated);
}

const NORMAL_FORMS = ['nfc', 'nfd', 'nfkc', 'nfkd'];

function parseIs(parser: Parser, operand: Expression): Expression {
  const { start } = operand.span;
  const negated = parser.accept('not');
  if (parser.accept('distinct')) {
    parser.expect('from');
    const other = parseOperand(parser, POWER.comparison);
    return operation(parser.since(start), 'distinct', [operand, other], negated);
  }
  if (parser.atHole()) {
    const parts = [operand, parsePrimary(parser)];
    parser.accept('null');
    return { kind: 'spliced', span: parser.since(start), parts };
  }
  parser.acceptAny(...NORMAL_FORMS);
  const test =
    parser.acceptAny('null', 'true', 'false', 'unknown', 'json', 'normalized', 'document', 'nan') ??
    parser.expected('`NULL`, `TRUE`, `FALSE` or `DISTINCT FROM`');
  if (test === 'json') {
    parser.acceptAny('value', 'scalar', 'array', 'object');
    if (parser.accept('with', 'unique') || parser.accept('without', 'unique'))
      parser.accept('keys');
  }
  const operator = test === 'unknown' ? 'is null' : `is ${test}`;
  return operation(parser.since(start), operator, [operand], negated);
}
