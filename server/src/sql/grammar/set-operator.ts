import type { Span } from '../../text/span';
import { words } from '../../text/words';
import type { SetOperation } from '../syntax';
import { holdsQuery } from './lookahead';
import { parseBracketedList, parseName } from './names';
import type { Parser } from './parser';

export type SetOperator = Pick<SetOperation, 'operator' | 'all' | 'byName' | 'keeps'> & {
  readonly span: Span;
};

const OPERATORS = new Map<string, SetOperation['operator']>([
  ['union', 'union'],
  ['intersect', 'intersect'],
  ['except', 'except'],
  ['minus', 'except'],
]);

/** BigQuery's words for what to do with columns that only some arms have. */
const MODES = words('inner left full outer');

export function setOperatorAhead(parser: Parser): SetOperation['operator'] | undefined {
  const modes = MODES.has(parser.token.key) ? (parser.at('outer', 1) ? 2 : 1) : 0;
  return OPERATORS.get(parser.peek(modes).key);
}

export function parseSetOperator(parser: Parser): SetOperator {
  const { start } = parser.token;
  const operator = setOperatorAhead(parser) ?? parser.expected('`UNION`');
  const mode = parser.acceptAny('inner', 'left', 'full', 'outer');
  parser.accept('outer');
  parser.advance();
  const all = parser.acceptAny('all', 'distinct') === 'all';
  parser.accept('strict');
  const corresponding = parser.accept('corresponding');
  const byName = corresponding || parser.accept('by', 'name');
  let keeps: SetOperation['keeps'];
  if (byName && parser.at('(', 1) && !holdsQuery(parser, 1) && parser.acceptAny('by', 'on')) {
    keeps = parseBracketedList(parser, parseName);
  } else if (mode === 'left') {
    keeps = 'first';
  } else if (mode === 'inner' || (corresponding && !mode)) {
    keeps = 'common';
  }
  return { span: parser.since(start), operator, all, byName, keeps };
}
