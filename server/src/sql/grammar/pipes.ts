import type {
  Expression,
  From,
  Grouping,
  Name,
  Query,
  QueryBody,
  Select,
  SelectItem,
  Star,
} from '../syntax';
import { parseRelation, parseStep } from './from';
import { parseGrouping } from './grouping';
import { parseSelectItems } from './items';
import { parseAlias, parseList, parseName } from './names';
import { operation, selectAll, star, subquery } from './nodes';
import { parseDirection, parseLimit, parseOrderBy } from './ordering';
import type { Parser } from './parser';
import { parseWindows } from './select';
import { parseSetOperator, setOperatorAhead } from './set-operator';
import { parseRenaming } from './star';

/** Each `|>` step becomes a clause of the select before it if it can, or else a select over it. */
export function parsePipes(parser: Parser, first: Query): Query {
  let query = first;
  while (parser.accept('|>')) {
    // A step may add a query, a select and a subquery.
    parser.deepen();
    parser.deepen();
    const step = parsePipe(parser, query);
    const span = parser.since(first.span.start);
    query = 'kind' in step ? { span, body: { ...step, span } } : { ...step, span };
  }
  return query;
}

function parsePipe(parser: Parser, query: Query): Query | QueryBody {
  if (setOperatorAhead(parser)) return parseSetPipe(parser, query);
  if (parser.at('order'))
    return { ...unlimited(query), order: parseOrderBy(parser) ?? parser.expected('`ORDER BY`') };
  if (parser.at('limit')) return { ...unlimited(query), limit: parseLimit(parser) };
  const select = openSelect(query);
  const span = { start: parser.token.start, end: parser.token.end };
  const withStar = (modifiers: Partial<Star>): Select => ({
    ...select,
    items: [{ ...star(span), ...modifiers }],
  });
  switch (
    parser.acceptAny(
      'select',
      'extend',
      'set',
      'drop',
      'rename',
      'where',
      'aggregate',
      'distinct',
      'as',
      'call',
    )
  ) {
    case 'select': {
      const distinct = parser.at('distinct') ? { span: parser.takeSpan() } : undefined;
      const as = parser.accept('as') ? parser.acceptAny('struct', 'value') : undefined;
      return {
        ...select,
        distinct,
        as,
        items: parseSelectItems(parser),
        windows: parseWindows(parser),
      };
    }
    case 'extend':
      return {
        ...select,
        items: [star(span), ...parseSelectItems(parser)],
        windows: parseWindows(parser),
      };
    case 'set':
      return withStar({ replace: parseList(parser, parseAssignment) });
    case 'drop':
      return withStar({ except: parseList(parser, parseName) });
    case 'rename':
      return withStar({ rename: parseList(parser, parseRenaming) });
    case 'where':
      return { ...select, where: conjoin(select.where, parser.expression()) };
    case 'aggregate':
      return parseAggregatePipe(parser, select);
    case 'distinct':
      return { ...select, distinct: { span } };
    case 'as':
      return selectAll(query.span, subquery(query, parseName(parser)));
    case 'call': {
      const call = parseRelation(parser);
      const alias = 'alias' in call ? call.alias : undefined;
      return selectAll(query.span, {
        kind: 'opaque',
        span: call.span,
        construct: 'call',
        input: subquery(query),
        alias,
      });
    }
    case undefined: {
      const input = select.from && !select.where ? select.from : subquery(query, soleAlias(query));
      return selectAll(query.span, parseStep(parser, input) ?? parser.expected('a pipe operator'));
    }
  }
}

/** A `select *` of the query's rows, with at most a WHERE, to which clauses can be added. */
function openSelect(query: Query): Select {
  const { body } = query;
  const isOpen =
    !query.order && !query.limit && !query.hole && body.kind === 'select' && isPlain(body);
  return isOpen ? body : selectAll(query.span, subquery(query, soleAlias(query)));
}

/** Only a star that is not in the text leaves the tables' names in scope. */
function isPlain({ items: [item, ...more], distinct, group, having, qualify }: Select): boolean {
  const isImplied = item?.kind === 'star' && item.span.start === item.span.end;
  return isImplied && more.length === 0 && !distinct && !group && !having && !qualify;
}

/** The name of the query's one table, which later steps may still use. */
function soleAlias({ body }: Query): Name | undefined {
  const from: From | undefined = body.kind === 'select' ? body.from : undefined;
  if (from?.kind === 'table') return from.alias ?? from.path.at(-1);
  return from?.kind === 'subquery' ? from.alias : undefined;
}

function unlimited(query: Query): Query {
  return query.limit ? { span: query.span, body: openSelect(query) } : query;
}

function conjoin(left: Expression | undefined, right: Expression): Expression {
  return left
    ? operation({ start: left.span.start, end: right.span.end }, 'and', [left, right])
    : right;
}

function parseAssignment(parser: Parser): Star['replace'][number] {
  const name = parseName(parser);
  parser.expect('=');
  return { name, expression: parser.expression() };
}

function parseSetPipe(parser: Parser, query: Query): QueryBody {
  const { span, ...operator } = parseSetOperator(parser);
  const others = parseList(parser, () => parser.bracketed(() => parser.query()));
  const arms = [query, ...others].map((arm): QueryBody => ({
    kind: 'nested',
    span: arm.span,
    query: arm,
  }));
  return { kind: 'set', span, ...operator, arms, keywords: others.map(() => span) };
}

/** The keys come out first, then the aggregates. The order that the step may ask for is dropped. */
function parseAggregatePipe(parser: Parser, select: Select): Select {
  const measures = parser.at('group')
    ? []
    : parseList(parser, () => parseOutput(parser, parser.operand()));
  const { start } = parser.token;
  if (!parser.accept('group', 'by') && !parser.accept('group', 'and', 'order', 'by')) {
    return { ...select, items: measures };
  }
  const keys: SelectItem[] = [];
  const items = parseList(parser, () => {
    const grouping = parseGrouping(parser);
    if (grouping.kind !== 'grouping') keys.push(parseOutput(parser, grouping));
    else
      for (const expression of keysOf(parser, grouping))
        keys.push({ kind: 'expression', span: expression.span, expression });
    return grouping;
  });
  return { ...select, items: [...keys, ...measures], group: { span: parser.since(start), items } };
}

/** Each key once, though several sets may name it. */
function keysOf(parser: Parser, grouping: Grouping): Iterable<Expression> {
  const leaves = (each: Grouping): Expression[] =>
    each.kind === 'grouping' ? each.items.flatMap(leaves) : [each];
  const spelling = ({ span }: Expression) => parser.text.slice(span.start, span.end).toLowerCase();
  return new Map(leaves(grouping).map((key) => [spelling(key), key])).values();
}

function parseOutput(parser: Parser, expression: Expression): SelectItem {
  const alias =
    parser.at('asc') || parser.at('desc') || (parser.at('group') && parser.at('and', 1))
      ? undefined
      : parseAlias(parser);
  const span = parser.since(expression.span.start);
  parseDirection(parser);
  return { kind: 'expression', span, expression, alias };
}
