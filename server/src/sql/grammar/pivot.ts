import type { Expression, From, Labelled, Name, Pivot, Unpivot } from '../syntax';
import { holdsQuery, startsOperand } from './lookahead';
import {
  continuesList,
  parseAlias,
  parseBracketedList,
  parseList,
  parseName,
  parseOneOrList,
  takeName,
} from './names';
import { impliedName, operation } from './nodes';
import { POWER } from './operators';
import { parseOrderBy } from './ordering';
import type { Parser } from './parser';
import { parseTableAlias } from './table';

/** `PIVOT (sum(a) FOR b IN (...))` after a relation. */
export function parsePivot(parser: Parser, input: From): Pivot {
  const { start } = parser.advance();
  const parts = parser.bracketed(() => {
    const aggregates = [parseLabelled(parser)];
    while (continuesList(parser) && !parser.at('for')) aggregates.push(parseLabelled(parser));
    parser.expect('for');
    const on = [parseRowKey(parser)];
    while (!parser.at('default') && startsOperand(parser)) on.push(parsePivotKey(parser));
    const otherwise = parser.accept('default', 'on', 'null')
      ? parser.bracketed(() => parser.expression())
      : undefined;
    return { aggregates, on, otherwise, groups: parseGroups(parser) };
  });
  const alias = parseTableAlias(parser);
  return { kind: 'pivot', span: parser.since(start), input, ...parts, ...alias };
}

/** What follows the relation in DuckDB's `PIVOT t ON a USING sum(b)`. */
export function parsePivotStatement(parser: Parser, start: number, input: From): Pivot {
  const on = parser.accept('on') ? parseList(parser, parsePivotKey) : [];
  const aggregates = parser.accept('using') ? parseList(parser, parseLabelled) : [];
  const groups = parseGroups(parser);
  return { kind: 'pivot', span: parser.since(start), input, aggregates, on, groups };
}

function parseGroups(parser: Parser): Expression[] | undefined {
  return parser.accept('group', 'by') ? parseList(parser, () => parser.operand()) : undefined;
}

function parseLabelled(parser: Parser): Labelled {
  const expression = parser.operand();
  return { expression, alias: parseAlias(parser) };
}

/** Spark lets `for (a, b) in` go without its brackets. */
function parseRowKey(parser: Parser): Pivot['on'][number] {
  const { start } = parser.token;
  const keys = parseList(parser, () => parser.operand(POWER.predicate));
  const [only] = keys;
  return parsePivotKey(
    parser,
    only && keys.length === 1 ? only : operation(parser.since(start), 'row', keys),
  );
}

function parsePivotKey(
  parser: Parser,
  expression = parser.operand(POWER.predicate),
): Pivot['on'][number] {
  return { expression, values: parser.accept('in') ? parsePivotValues(parser) : undefined };
}

function parsePivotValues(parser: Parser): Labelled[] | undefined {
  if (!parser.at('(')) {
    parseName(parser, 'a list of values');
    return undefined;
  }
  const isQuery = holdsQuery(parser);
  return parser.bracketed(() => {
    if (isQuery) parser.query();
    else if (parser.accept('any')) parseOrderBy(parser);
    else return parseList(parser, parseLabelled);
    return undefined;
  });
}

/** `UNPIVOT (a FOR b IN (...))` after a relation. */
export function parseUnpivot(parser: Parser, input: From): Unpivot {
  const { start } = parser.advance();
  const includeNulls = !parser.accept('exclude', 'nulls') && parser.accept('include', 'nulls');
  const parts = parser.bracketed(() => {
    const values = parseOneOrList(parser, parseName);
    parser.expect('for');
    const label = parser.at('(') ? parser.bracketed(() => parseName(parser)) : parseName(parser);
    parser.expect('in');
    const sources = parser.atHole()
      ? [parseSource(parser)]
      : parseBracketedList(parser, parseSource);
    return { values, label, sources };
  });
  const alias = parseTableAlias(parser);
  return { kind: 'unpivot', span: parser.since(start), input, includeNulls, ...parts, ...alias };
}

/** What follows the relation in DuckDB's `UNPIVOT t ON a, b INTO NAME c VALUE d`. */
export function parseUnpivotStatement(parser: Parser, start: number, input: From): Unpivot {
  parser.expect('on');
  const sources = parseList(parser, parseSource);
  let label = impliedName(input.span, 'name');
  let values = [impliedName(input.span, 'value')];
  if (parser.accept('into')) {
    parser.expect('name');
    label = parseName(parser);
    if (!parser.accept('values')) parser.expect('value');
    values = parser.at('(') ? parseBracketedList(parser, parseName) : parseList(parser, parseName);
  }
  return {
    kind: 'unpivot',
    span: parser.since(start),
    input,
    includeNulls: false,
    values,
    label,
    sources,
  };
}

function parseSource(parser: Parser): Unpivot['sources'][number] {
  const source = parser.operand();
  const isRow = source.kind === 'operation' && source.operator === 'row';
  const expressions = isRow
    ? source.operands
    : [source.kind === 'bracket' ? source.operand : source];
  return { expressions, label: parseLabel(parser) };
}

function parseLabel(parser: Parser): Name | undefined {
  const { kind } = parser.peek(parser.at('as') ? 1 : 0);
  if (kind !== 'string' && kind !== 'number') return parseAlias(parser);
  parser.accept('as');
  return takeName(parser);
}
