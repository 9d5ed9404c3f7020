import { words } from '../../text/words';
import { POWER } from './operators';
import type { Parser } from './parser';

/** Time travel and hints, which change neither a table's columns nor its grain. */
export function skipTableOptions(parser: Parser): void {
  while (acceptVersion(parser) || acceptHint(parser));
}

const VERSIONS = words('system_time system_version timestamp version');

function acceptVersion(parser: Parser): boolean {
  // Delta's `t@v2` and `t@20260101000000000`.
  if (parser.glued() && (parser.token.kind === 'parameter' || parser.at('@'))) {
    parser.advance(parser.at('@') ? 2 : 1);
    return true;
  }
  if (!parser.accept('for', 'system', 'time', 'as', 'of')) {
    const word = parser.at('for') ? 1 : 0;
    if (
      !VERSIONS.has(parser.peek(word).key) ||
      !parser.at('as', word + 1) ||
      !parser.at('of', word + 2)
    )
      return false;
    parser.advance(word + 3);
  }
  parser.operand(POWER.predicate);
  return true;
}

const BRACKETED_HINTS = words('at before changes end with');
const INDEX_HINTS = words('force ignore use');

function acceptHint(parser: Parser): boolean {
  const { key } = parser.token;
  if (INDEX_HINTS.has(key) && (parser.at('index', 1) || parser.at('key', 1))) {
    parser.advance(2);
    if (parser.accept('for') && parser.acceptAny('join', 'group', 'order')) parser.accept('by');
  } else if (BRACKETED_HINTS.has(key) && parser.at('(', 1)) {
    parser.advance();
  } else {
    return false;
  }
  parser.skipBrackets();
  return true;
}

const SAMPLE_METHODS = words('bernoulli block reservoir row system system_rows system_time');

export function startsSample(parser: Parser): boolean {
  if (parser.at('using')) return parser.at('sample', 1);
  if (!parser.at('sample')) return parser.at('tablesample');
  const { kind, key } = parser.peek(1);
  return kind === 'number' || key === '(' || SAMPLE_METHODS.has(key);
}

/** What follows TABLESAMPLE or SAMPLE: a method, a size and a seed. */
export function skipSampleSize(parser: Parser): void {
  if (parser.token.kind === 'word') parser.advance();
  if (parser.token.kind === 'number' || parser.atHole()) {
    parser.advance();
    parser.acceptAny('%', 'percent', 'rows');
    if (parser.at('(')) parser.skipBrackets();
  } else {
    parser.skipBrackets();
  }
  if (parser.at('(', 1) && parser.acceptAny('repeatable', 'seed')) parser.skipBrackets();
}
