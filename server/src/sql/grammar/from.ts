import type { Span } from '../../text/span';
import { JOIN_WORDS } from '../keywords';
import type { From, Join, Name } from '../syntax';
import { parseCall } from './call';
import { endsList, startsJoin, startsName } from './lookahead';
import { parseBracketedList, parseColumnName, parseName, parsePath, takeName } from './names';
import { hole, trailingHole } from './nodes';
import type { Parser } from './parser';
import { parsePivot, parseUnpivot } from './pivot';
import { parseTable, parseTableAlias, startsReshaping } from './table';
import { skipSampleSize, startsSample } from './table-options';

/** All that follows the word FROM, or its `first` relation, up to the next clause. */
export function parseFrom(parser: Parser, first?: From): From {
  const outer = parser.enter();
  let from = first ?? parseRelation(parser);
  for (let next = parseStep(parser, from); next; next = parseStep(parser, from)) {
    parser.deepen();
    from = next;
  }
  parser.leave(outer);
  return from;
}

export function parseRelation(parser: Parser): From {
  let relation = parseTable(parser, parseFrom);
  for (let next = parseSuffix(parser, relation); next; next = parseSuffix(parser, relation)) {
    parser.deepen();
    relation = next;
  }
  return relation;
}

/** One join or other operator over all that came before it. */
export function parseStep(parser: Parser, left: From): From | undefined {
  if (startsJoin(parser)) return parseJoin(parser, left);
  if (parser.at(',')) return parseCommaJoin(parser, left);
  if (parser.at('lateral') && parser.at('view', 1)) return parseLateralView(parser, left);
  if (parser.atHole()) return parseHole(parser, left);
  if (parser.accept('using', 'sample')) return parseSample(parser, left, parser.peek(-2).start);
  if (left.kind === 'hole' && !left.input && parser.at('on'))
    return parseHiddenJoin(parser, left, left.span);
  if (parser.at('on') || parser.at('using')) return parseOuterCondition(parser, left);
  return parseSuffix(parser, left);
}

function parseSuffix(parser: Parser, input: From): From | undefined {
  const { start, key } = parser.token;
  if (key !== 'using' && startsSample(parser))
    return parseSample(parser, input, parser.advance().start);
  if (!startsReshaping(parser) || key === 'match_condition') return undefined;
  if (key === 'pivot') return parsePivot(parser, input);
  if (key === 'unpivot') return parseUnpivot(parser, input);
  parser.advance();
  parser.skipBrackets();
  const alias = parseTableAlias(parser);
  return { kind: 'opaque', span: parser.since(start), construct: key, input, ...alias };
}

/** Spark writes the table's alias after its sample. */
function parseSample(parser: Parser, table: From, start: number): From {
  skipSampleSize(parser);
  const span = parser.since(start);
  const takesAlias = (table.kind === 'table' || table.kind === 'subquery') && !table.alias;
  return {
    kind: 'sample',
    span,
    input: takesAlias ? { ...table, ...parseTableAlias(parser) } : table,
  };
}

function parseCommaJoin(parser: Parser, left: From): From | undefined {
  const keywords = parser.takeSpan();
  // Some engines let a comma end the clause, but at the end of the text it is half-typed.
  if (parser.token.kind !== 'end' && endsList(parser)) return parseStep(parser, left);
  const right = parseRelation(parser);
  const span = parser.since(keywords.start);
  return { kind: 'join', span, type: 'inner', written: 'comma', keywords, left, right };
}

const SIDED_TYPES = ['semi', 'anti', 'left', 'right', 'full'] as const;
const METHODS = ['asof', 'positional', 'apply'] as const;

function parseJoin(parser: Parser, before: From): From {
  const { start } = parser.token;
  const said: string[] = [];
  while (JOIN_WORDS.has(parser.token.key)) said.push(parser.advance().key);
  said.push(parser.advance().key);
  if (said.includes('paste')) said.push('positional');
  const keywords = parser.since(start);
  const after = parseRelation(parser);
  const method = METHODS.find((word) => said.includes(word));
  const match = parser.accept('match_condition')
    ? parser.bracketed(() => parser.expression())
    : undefined;
  // Snowflake's ASOF JOIN keeps the rows that find no match, and a positional join pads both sides.
  const implied =
    method === 'positional' ? 'full' : match || said.includes('outer') ? 'left' : 'inner';
  const type = SIDED_TYPES.find((word) => said.includes(word)) ?? implied;
  const swaps = said.includes('right') && type !== 'right';
  const [left, right] = swaps ? [after, before] : [before, after];
  const isCross =
    said.includes('cross') ||
    said.includes('array') ||
    method === 'apply' ||
    method === 'positional';
  const written = said.includes('natural') ? 'natural' : isCross ? 'cross' : 'bare';
  return parseCondition(parser, {
    kind: 'join',
    span: keywords,
    type,
    written,
    method,
    keywords,
    left,
    right,
    match,
  });
}

function parseCondition(parser: Parser, join: Join): From {
  const { start } = join.span;
  if (parser.at('using') && !parser.at('sample', 1)) {
    parser.advance();
    const using = parser.at('(')
      ? parseBracketedList(parser, parseColumnName)
      : [parseColumnName(parser)];
    if (parser.accept('as')) parseName(parser);
    return { ...join, span: parser.since(start), written: 'using', using };
  }
  const isHidden = join.written === 'bare' && parser.atHole();
  if (!isHidden && !parser.accept('on')) {
    // A hole for the relation may hold the condition too.
    const hides = join.written === 'bare' && parser.afterHole();
    const span = parser.since(start);
    return hides ? { ...join, span, written: 'on', on: hole(join.right.span) } : { ...join, span };
  }
  if (isHidden && (parser.at('on', 1) || parser.at('using', 1))) {
    return parseCondition(parser, {
      ...join,
      right: { kind: 'hole', span: parser.takeSpan(), input: join.right },
    });
  }
  const on = parser.expression();
  const input: Join = { ...join, span: parser.since(start), written: 'on', on };
  const span = trailingHole(on);
  return span ? { kind: 'hole', span, input } : input;
}

/** In `a join b join c on x on y`, the last ON shows that `b join c` is the right side. */
function parseOuterCondition(parser: Parser, from: From): From | undefined {
  const inner: Join[] = [];
  let outer = from;
  while (outer.kind === 'join' && outer.written !== 'bare') {
    inner.unshift(outer);
    outer = outer.left;
  }
  if (outer.kind !== 'join') return undefined;
  const input = inner.reduce<From>((left, join) => ({ ...join, left }), outer.right);
  const right: From = { kind: 'nested', span: parser.since(outer.right.span.start), input };
  return parseCondition(parser, { ...outer, right });
}

function parseLateralView(parser: Parser, left: From): From {
  const { start } = parser.advance(2);
  const type = parser.accept('outer') ? 'left' : 'inner';
  const keywords = parser.since(start);
  const callStart = parser.token.start;
  const call = parseCall(parser, callStart, parsePath(parser));
  const alias = startsName(parser) ? takeName(parser) : undefined;
  const columns: Name[] = [];
  if (parser.accept('as') || startsName(parser)) {
    do columns.push(parseName(parser));
    while (parser.accept(','));
  }
  const aliased = {
    span: parser.since(callStart),
    alias,
    columns: columns.length > 0 ? columns : undefined,
  };
  const right: From =
    call.kind === 'call'
      ? { kind: 'function', call, lateral: true, ...aliased }
      : { kind: 'hole', ...aliased };
  const span = parser.since(start);
  return {
    kind: 'join',
    span,
    type,
    written: 'cross',
    method: 'lateral view',
    keywords,
    left,
    right,
  };
}

function parseHole(parser: Parser, left: From): From {
  const span = parser.takeSpan();
  return startsConditioned(parser)
    ? parseHiddenJoin(parser, left, span)
    : { kind: 'hole', span, input: left };
}

/** A hole before ON holds a join's keywords, so the condition's effect on the rows is unknown. */
function parseHiddenJoin(parser: Parser, left: From, span: Span): From {
  const right: From = namesTable(parser)
    ? parseRelation(parser)
    : { kind: 'hole', span, ...parseTableAlias(parser) };
  const join: Join = {
    kind: 'join',
    span,
    type: 'inner',
    written: 'on',
    keywords: span,
    left,
    right,
    on: hole(span),
  };
  parseCondition(parser, join);
  parser.deepen();
  return { kind: 'hole', span, input: join };
}

/** A dotted name, or a name and an alias, before ON or USING. */
function namesTable(parser: Parser): boolean {
  let end = 1;
  while (parser.at('.', end)) end += 2;
  if (parser.at('as', end)) end++;
  if (startsName(parser, end) && !parser.at('using', end)) end++;
  return end > 1 && startsName(parser) && (parser.at('on', end) || parser.at('using', end));
}

function startsConditioned(parser: Parser): boolean {
  if (namesTable(parser)) return true;
  const alias = parser.at('as') ? 2 : startsName(parser) && !parser.at('using') ? 1 : 0;
  return parser.at('on', alias) || parser.at('using', alias);
}
