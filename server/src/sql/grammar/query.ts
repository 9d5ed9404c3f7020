import type { Span } from '../../text/span';
import type { From, Query, QueryBody } from '../syntax';
import { parseRelation } from './from';
import { startsJoin, startsOperand, startsQuery } from './lookahead';

import { selectAll, subquery, trailingHole } from './nodes';
import { parseLimit, parseOrderBy } from './ordering';
import type { Parser } from './parser';
import { parsePipes } from './pipes';
import { parsePivotStatement, parseUnpivotStatement } from './pivot';
import { skipDistribution, skipQueryOptions } from './query-options';
import { parseSelect, parseTrailingSample } from './select';
import { parseSetOperator, setOperatorAhead, type SetOperator } from './set-operator';
import { parseTableAlias, parseTablePath, parseValues } from './table';
import { parseWith } from './with';

export function parseWholeQuery(parser: Parser): Query {
  const outer = parser.enter();
  const { start } = parser.token;
  const ctes = parseWith(parser);
  let body = parseSetOperations(parser, 'union');
  const order = parseOrderBy(parser);
  if (body.kind === 'select') body = parseTrailingSample(parser, body);
  let hole = trailingHole(order?.items.at(-1)?.expression);
  skipDistribution(parser);
  const limit = parseLimit(parser);
  skipQueryOptions(parser);
  while (parser.atHole()) hole = parser.takeSpan();
  const query = parsePipes(parser, {
    span: parser.since(body.span.start),
    body,
    order,
    limit,
    hole,
  });
  parser.leave(outer);
  return { ...query, span: parser.since(start), with: ctes };
}

/** INTERSECT binds tighter than UNION and EXCEPT. */
function parseSetOperations(parser: Parser, level: 'union' | 'intersect'): QueryBody {
  const parseOperand = () =>
    level === 'union' ? parseSetOperations(parser, 'intersect') : parseArm(parser);
  const { start } = parser.token;
  const outer = level === 'intersect' ? parser.enter() : undefined;
  let body = parseOperand();
  let run: { operator: SetOperator; arms: QueryBody[]; keywords: Span[] } | undefined;
  for (let next = nextOperator(parser, level); next; next = nextOperator(parser, level)) {
    if (!run || !isSameOperator(run.operator, next)) {
      parser.deepen();
      run = { operator: next, arms: [body], keywords: [] };
    }
    const { arms, keywords } = run;
    if (next.hidden && arms.at(-1)?.kind !== 'hole') {
      keywords.push(next.span);
      arms.push({ kind: 'hole', span: next.span });
    }
    keywords.push(next.span);
    arms.push(parseOperand());
    const { operator, all, byName, keeps } = next;
    body = { kind: 'set', span: parser.since(start), operator, all, byName, keeps, arms, keywords };
  }
  if (outer !== undefined) parser.leave(outer);
  return body;
}

/** A hole before SELECT hides an operator. UNION ALL is the one that promises least. */
function nextOperator(
  parser: Parser,
  level: 'union' | 'intersect',
): (SetOperator & { hidden?: true }) | undefined {
  const operator = setOperatorAhead(parser);
  if (operator)
    return (operator === 'intersect') === (level === 'intersect')
      ? parseSetOperator(parser)
      : undefined;
  if (level !== 'union' || !parser.afterHole() || !(parser.at('select') || parser.at('(')))
    return undefined;
  const span = parser.since(parser.previous.start);
  return { span, operator: 'union', all: true, byName: false, hidden: true };
}

function isSameOperator(a: SetOperator, b: SetOperator): boolean {
  return (
    a.operator === b.operator && a.all === b.all && a.byName === b.byName && a.keeps === b.keeps
  );
}

function parseArm(parser: Parser): QueryBody {
  const input = parsePlainArm(parser);
  if (!parser.atHole()) return input;
  const { start } = parser.token;
  while (parser.atHole()) parser.advance();
  return { kind: 'hole', span: parser.since(start), input };
}

function parsePlainArm(parser: Parser): QueryBody {
  const { start, key } = parser.token;
  if (key === 'select' || key === 'from') return parseSelect(parser);
  if (key === '(' || key === 'with') {
    const query = key === '(' ? parser.bracketed(() => parser.query()) : parser.query();
    const nested: QueryBody = { kind: 'nested', span: parser.since(start), query };
    return parser.at('as') && parser.at('|>', 2) ? parseNamedRows(parser, nested) : nested;
  }
  if (parser.atHole()) {
    return hidesSelect(parser) ? parseSelect(parser) : { kind: 'hole', span: parser.takeSpan() };
  }
  if (!startsQuery(parser) && key !== 'values') parser.expected('a query');
  if (key === 'values') return parseNamedRows(parser, parseValues(parser));
  parser.advance();
  const from = parseShorthand(parser, start, key);
  return selectAll(parser.since(start), from);
}

/** Spark's `values (1, 2) as t (a, b)`, and the name of a query at the head of a pipe. */
function parseNamedRows(parser: Parser, body: QueryBody): QueryBody {
  const { alias, columns } = parseTableAlias(parser);
  if (!alias && !columns) return body;
  const span = parser.since(body.span.start);
  return selectAll(span, { ...subquery({ span: body.span, body }, alias), span, columns });
}

function hidesSelect(parser: Parser): boolean {
  const { key } = parser.peek(1);
  if (key === '(' || parser.atHole(1)) return false;
  return (
    [',', '*', 'as', 'from', 'where', 'group', 'qualify'].includes(key) ||
    startsJoin(parser, 1) ||
    startsOperand(parser, 1)
  );
}

/** What follows TABLE, PIVOT or UNPIVOT at the start of a query. */
function parseShorthand(parser: Parser, start: number, keyword: string): From {
  if (keyword === 'table') {
    const path = parseTablePath(parser);
    return { kind: 'table', span: parser.since(start), path };
  }
  const outer = parser.enter();
  const input = parseRelation(parser);
  const widens = keyword === 'pivot' || keyword === 'pivot_wider';
  const from = (widens ? parsePivotStatement : parseUnpivotStatement)(parser, start, input);
  parser.leave(outer);
  return from;
}
