import { words } from '../../text/words';
import { JOIN_WORDS, RESERVED } from '../keywords';
import { MAX_NESTING, type Parser } from './parser';

/** Whether a clause, join or set operator starts here, so that its word is not a name. */
export function startsClause(parser: Parser, ahead = 0): boolean {
  const { key } = parser.peek(ahead);
  const next = parser.peek(ahead + 1);
  switch (key) {
    case 'from':
    case 'where':
    case 'having':
    case 'union':
    case 'intersect':
    case 'except':
    case 'select':
    case 'into':
    case '|>':
      return true;
    case 'group':
    case 'order':
    case 'sort':
    case 'cluster':
    case 'distribute':
    case 'connect':
      return next.key === 'by' || next.key === 'siblings';
    case 'start':
      return next.key === 'with';
    case 'minus':
      return AFTER_SET_OPERATOR.has(next.key);
    case 'fetch':
      return next.key === 'first' || next.key === 'next';
    case 'limit':
    case 'offset':
    case 'qualify':
      return next.kind === 'symbol'
        ? next.key === '(' || next.key === ':' || next.key === '?'
        : next.kind !== 'end' && !AFTER_NAME.has(next.key);
    case 'window':
      return next.kind !== 'symbol' && parser.at('as', ahead + 2);
    case 'prewhere':
      return next.kind !== 'symbol' || next.key === '(';
    case 'settings':
      return next.kind === 'word' && parser.at('=', ahead + 2) && !RESERVED.has(next.key);
    case 'format':
      return (
        next.kind === 'word' && parser.peek(ahead + 2).kind === 'end' && !AFTER_NAME.has(next.key)
      );
    case 'option':
      return next.key === '(';
    case 'lock':
      return next.key === 'in' && parser.at('share', ahead + 2);
    case 'bulk':
      return next.key === 'collect';
    case 'lateral':
      return next.key === 'view';
    default:
      return startsJoin(parser, ahead);
  }
}

export function startsJoin(parser: Parser, ahead = 0): boolean {
  let end = ahead;
  while (end < ahead + MOST_JOIN_WORDS && JOIN_WORDS.has(parser.peek(end).key)) end++;
  return parser.at('join', end) || (end > ahead && parser.at('apply', end));
}

/** Whether a list without brackets can end here. */
export function endsList(parser: Parser, ahead = 0): boolean {
  const { kind, key } = parser.peek(ahead);
  return kind === 'end' || CLOSERS.has(key) || startsClause(parser, ahead);
}

export function startsName(parser: Parser, ahead = 0): boolean {
  const { kind, key } = parser.peek(ahead);
  return kind === 'word' ? !RESERVED.has(key) && !startsClause(parser, ahead) : kind === 'quoted';
}

/** Whether an expression starts here that cannot be the rest of one: so not at `-` or `like`. */
export function startsOperand(parser: Parser, ahead = 0): boolean {
  const { kind, key } = parser.peek(ahead);
  if (kind === 'symbol') return key === '(' || key === '{';
  if (kind !== 'word') return kind !== 'end';
  if (key === 'not') return !AFTER_OPERAND.has(parser.peek(ahead + 1).key);
  return key === 'case' || (startsName(parser, ahead) && !AFTER_OPERAND.has(key));
}

export function startsQuery(parser: Parser, ahead = 0): boolean {
  const next = parser.peek(ahead + 1);
  switch (parser.peek(ahead).key) {
    case 'select':
    case 'with':
    case 'from':
      return true;
    case 'values':
      return next.key === '(' || next.key === 'row' || startsOperand(parser, ahead + 1);
    case 'table':
    case 'pivot':
    case 'unpivot':
    case 'pivot_wider':
    case 'pivot_longer':
      return startsName(parser, ahead + 1) || next.kind === 'hole' || holdsQuery(parser, ahead + 1);
    default:
      return false;
  }
}

/** Whether this bracket holds a query: `((select 1) union ...)` does, `((select 1) + 1)` not. */
export function holdsQuery(parser: Parser, ahead = 0): boolean {
  if (!parser.at('(', ahead)) return false;
  let inside = ahead + 1;
  for (; parser.at('(', inside) && inside - ahead <= MAX_NESTING; inside++) {
    const after = parser.afterBracket(inside);
    if (AFTER_QUERY.has(parser.peek(after).key)) return true;
    if (!parser.at(')', after)) return false;
  }
  if (!parser.atHole(inside)) return isQueryWord(parser, inside);
  while (parser.atHole(inside)) inside++;
  const { key } = parser.peek(inside);
  return (
    AFTER_QUERY.has(key) || key === 'select' || key === 'with' || key === 'from' || key === 'where'
  );
}

/** Like `startsQuery`, but it looks into no further bracket, so it cannot recurse. */
function isQueryWord(parser: Parser, ahead: number): boolean {
  if (!parser.at('(', ahead + 1)) return startsQuery(parser, ahead);
  return QUERY_WORDS_BEFORE_BRACKET.has(parser.peek(ahead).key);
}

/** As in `natural left outer directed join`. */
const MOST_JOIN_WORDS = 4;

const CLOSERS = words(') ] } ;');
const QUERY_WORDS_BEFORE_BRACKET = words('select from values pivot unpivot');
const AFTER_QUERY = words('union intersect except minus order limit offset fetch |>');
const AFTER_SET_OPERATOR = words('select ( all distinct');
const AFTER_NAME = words(
  'and as asc between desc else end from in is like on or then when where order group',
);
const AFTER_OPERAND = words(`
  asc between desc end escape following for ignore ilike in like nulls over preceding range respect
  rlike rows using`);
