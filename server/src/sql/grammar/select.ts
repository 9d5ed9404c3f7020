import type { Expression, From, Grouping, Limit, Select, SelectItem } from '../syntax';
import { parseFrom } from './from';
import { parseGroupBy } from './grouping';
import { parseSelectItems } from './items';
import { startsClause, startsOperand } from './lookahead';
import { parseBracketedList, parseList, parseName } from './names';
import { hole, operation, star, trailingHole } from './nodes';
import type { Parser } from './parser';
import { skipSelectHints, skipTarget } from './query-options';
import { skipSampleSize } from './table-options';
import { parseWindow } from './window';

/** From SELECT, from a leading FROM, or from a hole that hides the word SELECT. */
export function parseSelect(parser: Parser): Select {
  const { start } = parser.token;
  let from = parser.accept('from') ? parseFrom(parser) : undefined;
  const head: Head =
    from && !parser.at('select') ? { items: [star({ start, end: start })] } : parseHead(parser);
  skipTarget(parser);
  from ??= parser.accept('from') ? parseFrom(parser) : parseHiddenFrom(parser, head.items);
  from = parseHierarchy(parser, from);
  const where = parseWhere(parser);
  from = parseHierarchy(parser, from);
  let having = parseCondition(parser, 'having');
  const group = parseGroupBy(parser);
  having ??= parseCondition(parser, 'having');
  let windows = parseWindows(parser);
  const qualify = parseCondition(parser, 'qualify');
  if (windows.length === 0) windows = parseWindows(parser);
  const holes = clauseHoles({ where, group: group?.items.at(-1), having, qualify });
  const span = parser.since(start);
  const select: Select = {
    kind: 'select',
    span,
    ...head,
    from,
    where,
    group,
    having,
    windows,
    qualify,
    holes,
  };

  return parseTrailingSample(parser, select);
}

const CLAUSES = ['where', 'group', 'having', 'qualify'] as const;

function clauseHoles(
  ends: Record<(typeof CLAUSES)[number], Grouping | undefined>,
): Select['holes'] {
  return CLAUSES.flatMap((after) => {
    const span = trailingHole(ends[after]);
    return span ? [{ span, after }] : [];
  });
}

type Head = Pick<Select, 'distinct' | 'top' | 'as' | 'items'>;

function parseHead(parser: Parser): Head {
  if (!parser.atHole()) parser.expect('select');
  if (parser.at('with') && parser.at('options', 2)) {
    parser.advance(3);
    parser.skipBrackets();
  }
  let top = parseTop(parser);
  let as = parseAs(parser);
  const distinct = parseDistinct(parser);
  top ??= parseTop(parser);
  as ??= parseAs(parser);
  skipSelectHints(parser);
  return { distinct, top, as, items: parseSelectItems(parser) };
}

function parseAs(parser: Parser): Select['as'] {
  if (!parser.accept('as')) return undefined;
  return parser.acceptAny('struct', 'value') ?? parser.expected('`STRUCT` or `VALUE`');
}

function parseDistinct(parser: Parser): Select['distinct'] {
  const { start } = parser.token;
  if (!parser.acceptAny('distinct', 'distinctrow')) {
    if (startsOperand(parser, 1) || parser.at('*', 1) || parser.at('as', 1)) parser.accept('all');
    return undefined;
  }
  const on = parser.accept('on') ? parseBracketedList(parser, () => parser.operand()) : undefined;
  return { span: parser.since(start), on };
}

function parseTop(parser: Parser): Limit | undefined {
  const { start } = parser.token;
  const isCount = parser.peek(1).kind === 'number' || parser.atHole(1) || parser.at('(', 1);
  if (!isCount || !parser.accept('top')) return undefined;
  const count = parser.operand(Infinity);
  const percent = !parser.at(',', 1) && !parser.at('from', 1) && parser.accept('percent');
  const inexact = parser.accept('with', 'ties') || percent;
  return { span: parser.since(start), count, inexact };
}

/** With no FROM in sight, a hole at the end of the select list may hold one. */
function parseHiddenFrom(parser: Parser, items: readonly SelectItem[]): From | undefined {
  const last = items.at(-1);
  return last?.kind === 'hole' ? parseFrom(parser, { kind: 'hole', span: last.span }) : undefined;
}

function parseCondition(parser: Parser, keyword: string): Expression | undefined {
  return parser.accept(keyword) ? parser.expression() : undefined;
}

function parseWhere(parser: Parser): Expression | undefined {
  const early = parseCondition(parser, 'prewhere');
  const where = parseCondition(parser, 'where') ?? parseHiddenWhere(parser);
  return early && where
    ? operation(parser.since(early.span.start), 'and', [early, where])
    : (early ?? where);
}

/** In `from t HOLE and b`, the hole holds the word WHERE. */
function parseHiddenWhere(parser: Parser): Expression | undefined {
  if (!parser.afterHole() || !(parser.at('and') || parser.at('or') || startsOperand(parser)))
    return undefined;
  const first = hole(parser.since(parser.previous.start));
  const operator = parser.acceptAny('and', 'or');
  const parts = [first, parser.expression()];
  const span = parser.since(first.span.start);
  return operator ? operation(span, operator, parts) : { kind: 'spliced', span, parts };
}

/** START WITH and CONNECT BY, in either order. */
function parseHierarchy(parser: Parser, input: From | undefined): From | undefined {
  const { start } = parser.token;
  let found = false;
  while (parser.accept('start', 'with') || parser.accept('connect', 'by')) {
    const outer = parser.within;
    parser.within = 'connect by';
    parser.accept('nocycle');
    parseList(parser, () => parser.expression());
    parser.within = outer;
    found = true;
  }
  if (!found) return input;
  return { kind: 'opaque', span: parser.since(start), construct: 'connect by', input };
}

export function parseWindows(parser: Parser): Select['windows'] {
  if (!parser.at('window') || !startsClause(parser)) return [];
  parser.advance();
  return parseList(parser, () => {
    const name = parseName(parser);
    parser.expect('as');
    return { name, window: parseWindow(parser) };
  });
}

/** DuckDB's USING SAMPLE is written last, but applies to the FROM clause. */
export function parseTrailingSample(parser: Parser, select: Select): Select {
  const { start } = parser.token;
  if (!parser.accept('using', 'sample')) return select;
  skipSampleSize(parser);
  if (!select.from) return select;
  const from: From = { kind: 'sample', span: parser.since(start), input: select.from };
  return { ...select, span: parser.since(select.span.start), from };
}
