import { HOLE } from '../text/span';
import { DIALECTS, type Dialect } from './dialects';
import { parseOperand, parseSpliced } from './grammar/expression';
import { Parser, SyntaxFault, type Grammar } from './grammar/parser';
import { parseWholeQuery } from './grammar/query';
import { parseType } from './grammar/type';
import type { Expression, Fault, Query, TypeName } from './syntax';
import { tokenize, type Token } from './tokenize';

/** `holes` are the offsets of the HOLE characters outside comments. */
export type Parsed<Tree> =
  (Tree & { readonly holes: readonly number[] }) | { readonly fault: Fault };

/** One query, with or without a semicolon after it. */
export function parseQuery(text: string, dialect: Dialect): Parsed<{ readonly query: Query }> {
  return parse(text, dialect, (parser) => {
    const query = parser.query();
    while (parser.accept(';'));
    return { query };
  });
}

export function parseExpression(
  text: string,
  dialect: Dialect,
): Parsed<{ readonly expression: Expression }> {
  return parse(text, dialect, (parser) => ({ expression: parser.expression() }));
}

export function parseTypeName(text: string, dialect: Dialect): Parsed<{ readonly type: TypeName }> {
  return parse(text, dialect, (parser) => ({ type: parseType(parser) }));
}

const GRAMMAR: Grammar = {
  query: parseWholeQuery,
  expression: parseSpliced,
  operand: parseOperand,
};

/** If no reading fits, the one that got furthest is the likeliest to name the real fault. */
function parse<Tree>(text: string, dialect: Dialect, rule: (parser: Parser) => Tree): Parsed<Tree> {
  let furthest: Fault | undefined;
  for (let reading = dialect, tried = 0; ; tried++) {
    const tokens = tokenize(text, reading);
    const parser = new Parser(text, tokens, reading, GRAMMAR);
    try {
      const tree = rule(parser);
      if (parser.token.kind !== 'end') parser.unexpected();
      return { ...tree, holes: holesIn(text, tokens) };
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error;
      if (!furthest || error.span.start > furthest.span.start) {
        furthest = { span: error.span, message: error.message };
      }
    }
    const fallback = dialect.fallbacks[tried];
    if (!fallback) return { fault: furthest };
    reading = DIALECTS[fallback];
  }
}

function holesIn(text: string, tokens: readonly Token[]): number[] {
  const holes: number[] = [];
  for (const token of tokens) {
    if (!token.unknown) continue;
    for (let at = token.start; at < token.end; at++) {
      if (text[at] === HOLE) holes.push(at);
    }
  }
  return holes;
}
