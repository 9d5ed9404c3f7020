import type { Expression, Name, SelectItem } from '../syntax';
import { endsList, startsName, startsOperand } from './lookahead';
import {
  continuesList,
  parseAlias,
  parseBracketedList,
  parseName,
  parseOneOrList,
  takeName,
} from './names';
import { hole } from './nodes';
import type { Parser } from './parser';

/** A select list. Wherever a hole could hide a comma, there is a `hole` item. */
export function parseSelectItems(parser: Parser): SelectItem[] {
  const items: SelectItem[] = [];
  do {
    if (standsForItems(parser)) parseHoleItems(parser, items);
    else parseItem(parser, items);
  } while (continuesList(parser) || (parser.afterHole() && parser.at('*')));
  return parser.accept('exclude') ? exclude(items, parseOneOrList(parser, parseName)) : items;
}

/** Redshift's EXCLUDE follows the whole list. */
function exclude(items: readonly SelectItem[], names: readonly Name[]): SelectItem[] {
  const excluded = new Set(names.map((name) => name.text.toLowerCase()));
  return items.flatMap((item): SelectItem[] => {
    if (item.kind === 'star') return [{ ...item, except: [...item.except, ...names] }];
    if (item.kind === 'hole') return [item];
    const name =
      item.alias ?? (item.expression.kind === 'name' ? item.expression.path.at(-1) : undefined);
    return name && excluded.has(name.text.toLowerCase()) ? [] : [item];
  });
}

function standsForItems(parser: Parser): boolean {
  if (!parser.atHole() || (parser.at('(', 1) && parser.glued(1))) return false;
  if (parser.at('*', 1)) return endsItem(parser, 2) || parser.at('exclude', 2);
  if (parser.at('within', 1) || parser.at('filter', 1)) return endsItem(parser, 2);
  return endsItem(parser, 1) || parser.at('on', 1) || startsOperand(parser, 1);
}

function endsItem(parser: Parser, ahead: number): boolean {
  return parser.at(',', ahead) || endsList(parser, ahead);
}

/** A lone name after a hole is either its alias or a further column. */
function atLoneName(parser: Parser, ahead = 0): boolean {
  return startsName(parser, ahead) && (endsItem(parser, ahead + 1) || parser.atHole(ahead + 1));
}

function parseHoleItems(parser: Parser, items: SelectItem[]): void {
  const span = parser.takeSpan();
  items.push({ kind: 'hole', span });
  if (!atLoneName(parser)) return;
  const alias = takeName(parser);
  items.push({ kind: 'expression', span: parser.since(span.start), expression: hole(span), alias });
}

function parseItem(parser: Parser, items: SelectItem[]): void {
  const { start } = parser.token;
  if (parser.dialect.prefixAliases && parser.at(':', 1)) {
    const alias = takeName(parser);
    parser.advance();
    const expression = parser.operand();
    items.push({ kind: 'expression', span: parser.since(start), expression, alias });
    return;
  }
  const expression = parseItemExpression(parser, items);
  if (expression.kind === 'star') {
    items.push(expression);
  } else if (parser.at('(', 1) && parser.accept('as')) {
    const aliases = parseBracketedList(parser, parseName);
    items.push({ kind: 'expression', span: parser.since(start), expression, aliases });
  } else {
    const alias = parser.at('exclude') && !endsItem(parser, 1) ? undefined : parseAlias(parser);
    items.push({ kind: 'expression', span: parser.since(start), expression, alias });
  }
}

/** In `a HOLE as c` and `a HOLE b as c`, the hole may hold an operator, or commas and columns. */
function parseItemExpression(parser: Parser, items: SelectItem[]): Expression {
  const first = parser.operand();
  if (first.kind === 'star' || !continuesItem(parser)) return first;
  const { start, end } = parser.atHole() ? parser.token : parser.previous;
  items.push({ kind: 'hole', span: { start, end } });
  const parts: Expression[] = [first];
  while (continuesItem(parser)) parts.push(parser.operand());
  return { kind: 'spliced', span: parser.since(first.span.start), parts };
}

function continuesItem(parser: Parser): boolean {
  if (!parser.atHole()) return parser.afterHole() && startsOperand(parser) && !atLoneName(parser);
  return (
    !standsForItems(parser) ||
    (startsOperand(parser, 1) && !parser.atHole(1) && !atLoneName(parser, 1))
  );
}
