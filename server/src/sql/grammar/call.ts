import { words } from '../../text/words';
import type { Call, Expression, Name } from '../syntax';
import { holdsQuery, startsName, startsOperand, startsQuery } from './lookahead';
import {
  parseBracketedList,
  parseList,
  parseName,
  parseNameAfterAs,
  parsePath,
  takeName,
} from './names';
import { hole, operation, selectAll, stringLiteral } from './nodes';
import { POWER } from './operators';
import { parseOrderings } from './ordering';
import type { Parser } from './parser';
import { parseType } from './type';
import { parseWindow } from './window';

/** From the bracket after a function's name. `receiver` is the `a` of `(a).f(b)`. */
export function parseCall(
  parser: Parser,
  start: number,
  path: readonly Name[],
  receiver?: Expression,
): Expression {
  const call: Draft = {
    kind: 'call',
    span: parser.since(start),
    name: path.at(-1)?.text.toLowerCase() ?? '',
    path,
    arguments: receiver ? [receiver] : [],
    distinct: false,
    ignoreNulls: false,
    order: [],
  };
  if (parser.at('(')) parser.bracketed(() => parseInside(parser, call));
  // ClickHouse's `quantile(0.5)(a)` and Snowflake's `identifier('f')(a)`.
  if (parser.at('(') && parser.glued() && !parser.at('+', 1))
    parser.bracketed(() => parseInside(parser, call));
  while (parseSuffix(parser, call));
  call.span = parser.since(start);
  if (call.name === 'row' && path.length === 1) return operation(call.span, 'row', call.arguments);
  if (call.over || !path.at(-1)?.unknown) return call;
  // A function of unknown name may be an aggregate, or anything else.
  return { kind: 'spliced', span: call.span, parts: [hole(call.span), ...call.arguments] };
}

type Draft = { -readonly [Key in keyof Call]: Call[Key] } & {
  arguments: Expression[];
  names?: (Name | undefined)[];
};

function parseInside(parser: Parser, call: Draft): void {
  if (parser.at(')')) return;
  if (call.name === 'trim') {
    parseTrim(parser, call);
    return;
  }
  if (call.name === 'extract' || (call.name === 'date_part' && parser.at('from', 1)))
    parseDatePart(parser, call);
  if (call.name === 'position') {
    call.arguments.push(parser.operand(POWER.predicate));
    if (!parser.accept(',')) parser.expect('in');
  }
  call.distinct = parser.accept('distinct');
  if (startsOperand(parser, 1) || parser.at('*', 1)) parser.accept('all');
  if (!parser.at('order') || !parser.at('by', 1)) {
    do parseArgument(parser, call);
    while (acceptSeparator(parser, call.name));
  }
  while (parseOption(parser, call));
}

const SEPARATORS = new Map([
  ['substring', words('from for similar escape')],
  ['substr', words('from for')],
  ['overlay', words('placing from for')],
  ['json_object', words('value :')],
  ['json_objectagg', words('value :')],
]);

/** Functions of the standard whose arguments are followed by options in plain words. */
const WORDY = words(`
  json json_array json_arrayagg json_exists json_object json_objectagg json_query json_serialize
  json_table json_value xmlelement xmlexists xmlparse xmlpi xmlroot xmlserialize xmltable`);

/** Functions whose argument may start with a word that says what it is. */
const ARGUMENT_LABELS = new Map([
  ['json_object', words('key')],
  ['json_objectagg', words('key')],
  ['xmlparse', words('document content')],
  ['xmlserialize', words('document content')],
]);

function acceptSeparator(parser: Parser, name: string): boolean {
  if (parser.accept(',')) return true;
  if (SEPARATORS.get(name)?.has(parser.token.key)) return parser.accept(parser.token.key);
  if (!WORDY.has(name)) return false;
  while (!parser.at(',') && !parser.at(')') && !parser.at('order') && parser.token.kind !== 'end') {
    if (parser.at('(') || parser.at('[')) parser.skipBrackets();
    else parser.advance();
  }
  return parser.accept(',');
}

function parseArgument(parser: Parser, call: Draft): void {
  if (startsOperand(parser, 1)) parser.accept('variadic');
  if (parser.at('=>', 1) || parser.at(':=', 1)) {
    call.names ??= call.arguments.map(() => undefined);
    call.names.push(takeName(parser));
    parser.advance();
  } else {
    call.names?.push(undefined);
  }
  if (ARGUMENT_LABELS.get(call.name)?.has(parser.token.key) && startsOperand(parser, 1))
    parser.advance();
  call.arguments.push(
    parseLambda(parser, call) ?? parseRelationArgument(parser) ?? parser.expression(),
  );
  if (parser.accept('as')) {
    if (parser.at(')', 1) || parser.at(',', 1)) parseNameAfterAs(parser);
    else parseType(parser);
  }
  acceptNullTreatment(parser, call);
}

/** A query with no brackets of its own, `TABLE t`, or BigQuery's `MODEL m`. */
function parseRelationArgument(parser: Parser): Expression | undefined {
  const { start, key } = parser.token;
  if ((key === 'model' || key === 'connection') && startsName(parser, 1)) {
    parser.advance();
    const text = parsePath(parser)
      .map((name) => name.text)
      .join('.');
    return { kind: 'parameter', span: parser.since(start), text };
  }
  if (key === 'table' && holdsQuery(parser, 1)) {
    parser.advance();
    return parser.operand();
  }
  if (key === 'table' && parser.at('(', 1) && !parser.at(')', parser.afterBracket(1) - 2)) {
    parser.advance();
    const path = parser.bracketed(() => parsePath(parser));
    const span = parser.since(start);
    const query = { span, body: selectAll(span, { kind: 'table', span, path }) };
    return { kind: 'subquery', span, form: 'scalar', negated: false, query };
  }
  if (key === 'from' || key === 'values' || !startsQuery(parser)) return undefined;
  const query = parser.query();
  return { kind: 'subquery', span: query.span, form: 'scalar', negated: false, query };
}

/** Where `->` also reads JSON, it makes a lambda only in these. */
const HIGHER_ORDER = words(`
  aggregate all_match any_match apply array_apply array_filter array_reduce array_sort
  array_transform columns exists filter forall list_apply list_filter list_reduce list_transform
  map_filter map_zip_with none_match reduce reduce_agg regexp_replace transform transform_keys
  transform_values zip_with`);

function parseLambda(parser: Parser, call: Draft): Expression | undefined {
  const { start } = parser.token;
  let parameters: Name[];
  if (parser.at('lambda') && startsName(parser, 1)) {
    parser.advance();
    parameters = parseList(parser, parseName);
    parser.expect(':');
  } else if (startsArrowLambda(parser, call)) {
    parameters = parser.at('(')
      ? parseBracketedList(parser, parseParameter)
      : [parseParameter(parser)];
    parser.expect('->');
  } else {
    return undefined;
  }
  const body = parser.expression();
  return { kind: 'lambda', span: parser.since(start), parameters, body };
}

function startsArrowLambda(parser: Parser, call: Draft): boolean {
  const isList = parser.at('(');
  const isTyped = parser.peek(1).kind === 'word' && startsName(parser, 1);
  const arrow = isList ? parser.afterBracket() : isTyped ? 2 : 1;
  if (!parser.at('->', arrow) || !startsName(parser, isList ? 1 : 0)) return false;
  if (!parser.dialect.jsonArrows || (isList && parser.at(',', 2))) return true;
  const readsJson = parser.peek(arrow + 1).kind === 'string' && call.arguments.length === 0;
  return HIGHER_ORDER.has(call.name) && !readsJson;
}

function parseParameter(parser: Parser): Name {
  const name = parseName(parser);
  if (startsName(parser)) parseType(parser);
  return name;
}

function parseDatePart(parser: Parser, call: Draft): void {
  const after = parser.at('(', 1) ? parser.afterBracket(1) : 1;
  if (!parser.at('from', after) && !parser.at(',', after)) return;
  const { span, text, unknown } = takeName(parser);
  call.arguments.push(unknown ? hole(span, true) : stringLiteral(span, text.toLowerCase()));
  if (parser.at('(')) parser.skipBrackets();
  parser.advance();
}

const TRIMS = { both: 'trim', leading: 'ltrim', trailing: 'rtrim' } as const;

function parseTrim(parser: Parser, call: Draft): void {
  const isColumn = parser.at(')', 1) || parser.at(',', 1);
  const side = isColumn ? undefined : parser.acceptAny('both', 'leading', 'trailing');
  call.name = TRIMS[side ?? 'both'];
  const parseOperands = () => parseList(parser, () => parser.expression());
  const before = parser.at('from') ? [] : parseOperands();
  const after = parser.accept('from') ? parseOperands() : [];
  call.arguments = [...call.arguments, ...after, ...before];
}

function acceptNullTreatment(parser: Parser, call: Draft): boolean {
  if (!parser.accept('ignore', 'nulls')) return parser.accept('respect', 'nulls');
  call.ignoreNulls = true;
  return true;
}

/** What may follow the arguments, inside the brackets. */
function parseOption(parser: Parser, call: Draft): boolean {
  if (parser.accept('order', 'by')) {
    call.order = parseOrderings(parser);
  } else if (parser.accept('limit')) {
    call.limit = parser.expression();
  } else if (parser.accept('where')) {
    call.filter = parser.expression();
  } else if (parser.accept('having')) {
    const descending =
      (parser.acceptAny('max', 'min') ?? parser.expected('`MAX` or `MIN`')) === 'max';
    const expression = parser.expression();
    call.order = [{ span: expression.span, expression, descending }];
  } else if (parser.accept('separator')) {
    call.names?.push(undefined);
    call.arguments.push(parser.expression());
  } else if (parser.accept('using', 'parameters')) {
    parseList(parser, () => parser.operand());
  } else if (parser.accept('using')) {
    parseName(parser);
  } else if (
    parser.accept('on', 'overflow') ||
    parser.accept('null', 'on') ||
    parser.accept('absent', 'on')
  ) {
    while (parser.token.kind === 'word' || parser.token.kind === 'string') parser.advance();
  } else {
    return acceptNullTreatment(parser, call);
  }
  return true;
}

/** What may follow the brackets. */
function parseSuffix(parser: Parser, call: Draft): boolean {
  if (parser.accept('within', 'group')) {
    call.order = parser.bracketed(() => {
      if (!parser.atHole() && !parser.accept('order', 'by')) parser.expected('`ORDER BY`');
      return parseOrderings(parser);
    });
  } else if (parser.at('keep') && parser.at('dense_rank', 2)) {
    parser.advance();
    call.order = parser.bracketed(() => {
      parser.advance(2);
      if (!parser.accept('order', 'by')) parser.expected('`ORDER BY`');
      return parseOrderings(parser);
    });
  } else if (parser.at('(', 1) && parser.accept('filter')) {
    call.filter = parser.bracketed(() => {
      parser.accept('where');
      return parser.expression();
    });
  } else if (parser.at('over') && !parser.at(',', 1) && !parser.at('from', 1)) {
    parser.advance();
    call.over = parseWindow(parser);
  } else if (call.name === 'nth_value' && parser.at('from') && startsWindowing(parser, 2)) {
    if (parser.at('last', 1)) call.name = 'nth_value from last';
    parser.advance(2);
  } else {
    return acceptNullTreatment(parser, call);
  }
  return true;
}

function startsWindowing(parser: Parser, ahead: number): boolean {
  return parser.at('over', ahead) || parser.at('nulls', ahead + 1);
}
