import { words } from '../../text/words';
import { startsClause, startsOperand } from './lookahead';
import { parseList, parseName, parsePath } from './names';
import { parseOrderings } from './ordering';
import type { Parser } from './parser';

// Clauses that say how to run a query or where to put its result, and change no column or row.

const SELECT_HINTS = words(`
  high_priority sql_big_result sql_buffer_result sql_cache sql_calc_found_rows sql_no_cache
  sql_small_result straight_join`);

export function skipSelectHints(parser: Parser): void {
  while (SELECT_HINTS.has(parser.token.key) && (startsOperand(parser, 1) || parser.at('*', 1))) {
    parser.advance();
  }
}

/** INTO and its target: a table, variables, or a file with its format. */
export function skipTarget(parser: Parser): void {
  if (!parser.accept('into') && !parser.accept('bulk', 'collect', 'into')) return;
  const ends = () =>
    parser.token.kind === 'end' || parser.at(')') || parser.at(';') || startsClause(parser);
  if (ends()) parser.expected('a name');
  while (!ends()) parser.advance();
}

/** These arrange rows among workers and promise no order. */
export function skipDistribution(parser: Parser): void {
  while (parser.at('by', 1) && parser.acceptAny('distribute', 'cluster', 'sort')) {
    parser.advance();
    parseOrderings(parser);
  }
}

export function skipQueryOptions(parser: Parser): void {
  do skipTarget(parser);
  while (acceptLock(parser) || acceptSetting(parser));
}

function acceptLock(parser: Parser): boolean {
  if (parser.accept('lock', 'in', 'share', 'mode')) return true;
  if (parser.accept('for', 'read', 'only') || parser.accept('for', 'fetch', 'only')) return true;
  if (!parser.at('for') || !LOCKS.has(parser.peek(1).key)) return false;
  parser.advance();
  while (LOCKS.has(parser.token.key)) parser.advance();
  if (parser.accept('of')) parseList(parser, parsePath);
  if (parser.accept('wait')) parser.operand();
  else if (!parser.accept('nowait')) parser.accept('skip', 'locked');
  return true;
}

const LOCKS = words('key no share update');
const ISOLATION_LEVELS = words('cs rr rs ur');

function acceptSetting(parser: Parser): boolean {
  if (parser.accept('settings')) parseList(parser, () => parser.operand());
  else if (parser.accept('format')) parseName(parser, 'a format');
  else if (parser.accept('option')) parser.skipBrackets();
  else if (parser.at('with') && ISOLATION_LEVELS.has(parser.peek(1).key)) parser.advance(2);
  else return false;
  return true;
}
