import type { Expression, Limit, OrderBy, Ordering } from '../syntax';
import { endsList } from './lookahead';
import { parseList } from './names';
import type { Parser } from './parser';

export function parseOrderBy(parser: Parser): OrderBy | undefined {
  const { start } = parser.token;
  if (!parser.accept('order', 'by') && !parser.accept('order', 'siblings', 'by')) return undefined;
  const isAll = parser.at('all') && !parser.at(',', 1) && !parser.at('.', 1);
  if (!isAll && !parser.at('*')) {
    const items = parseOrderings(parser);
    return { span: parser.since(start), items };
  }
  const allStart = parser.advance().start;
  const direction = parseDirection(parser);
  return {
    span: parser.since(start),
    all: { span: parser.since(allStart), ...direction },
    items: [],
  };
}

export function parseOrderings(parser: Parser): Ordering[] {
  return parseList(parser, parseOrdering);
}

function parseOrdering(parser: Parser): Ordering {
  const expression = parser.expression();
  const { descending, nulls } = parseDirection(parser);
  return { span: parser.since(expression.span.start), expression, descending, nulls };
}

export function parseDirection(parser: Parser): Pick<Ordering, 'descending' | 'nulls'> {
  const descending =
    !parser.at('sample', 1) && parser.accept('using')
      ? parser.advance().key === '>'
      : parser.acceptAny('asc', 'desc') === 'desc';
  if (!parser.accept('nulls')) return { descending };
  return {
    descending,
    nulls: parser.acceptAny('first', 'last') ?? parser.expected('`FIRST` or `LAST`'),
  };
}

/** LIMIT, OFFSET and FETCH, in any order. */
export function parseLimit(parser: Parser): Limit | undefined {
  const { start } = parser.token;
  const limit: Draft = { inexact: false };
  while (parseLimitPart(parser, limit));
  return limit.count || limit.offset ? { span: parser.since(start), ...limit } : undefined;
}

interface Draft {
  count?: Expression;
  offset?: Expression;
  inexact: boolean;
}

function parseLimitPart(parser: Parser, limit: Draft): boolean {
  if (!limit.count && parser.accept('limit')) {
    limit.count = parseCount(parser);
    if (parser.acceptAny('%', 'percent')) limit.inexact = true;
    if (parser.peek(1).kind === 'number' && parser.accept(',')) {
      limit.offset = limit.count;
      limit.count = parseCount(parser);
    }
  } else if (limit.count && parser.accept('by')) {
    parseList(parser, () => parser.expression());
    limit.inexact = true;
  } else if (!limit.offset && parser.accept('offset')) {
    limit.offset = parseCount(parser);
    parser.acceptAny('row', 'rows');
  } else if (!limit.count && parser.accept('fetch')) {
    parser.acceptAny('first', 'next');
    limit.count =
      parser.at('row') || parser.at('rows')
        ? { kind: 'literal', span: parser.since(parser.token.start), type: 'number', value: '1' }
        : parseCount(parser);
    if (parser.accept('percent')) limit.inexact = true;
    parser.acceptAny('row', 'rows');
    if (!parser.accept('only') && parser.accept('with', 'ties')) limit.inexact = true;
  } else {
    return false;
  }
  return true;
}

function parseCount(parser: Parser): Expression | undefined {
  if (parser.acceptAny('all', 'null')) return undefined;
  const isPercent = parser.at('%', 1) && endsList(parser, 2);
  const count = parser.operand(isPercent ? Infinity : 0);
  // Snowflake reads an empty string as no limit.
  return count.kind === 'literal' && count.value === '' ? undefined : count;
}
