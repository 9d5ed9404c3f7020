import type { Name, Star } from '../syntax';
import { holdsQuery, startsName } from './lookahead';
import { parseColumnName, parseNameAfterAs, parseOneOrList, takeName } from './names';
import { hole } from './nodes';
import { POWER } from './operators';
import type { Parser } from './parser';

/** The star itself and its modifiers, in any order. */
export function parseStar(parser: Parser, start: number, qualifier: readonly Name[]): Star {
  parser.expect('*');
  let except: Star['except'] = [];
  let replace: Star['replace'] = [];
  let rename: Star['rename'] = [];
  let pattern: Star['pattern'];
  for (;;) {
    if (except.length === 0 && acceptExcept(parser)) {
      except = parseOneOrList(parser, parseColumnName);
    } else if (replace.length === 0 && parser.accept('replace')) {
      replace = parseOneOrList(parser, parseReplacement);
    } else if (rename.length === 0 && parser.accept('rename')) {
      rename = parseOneOrList(parser, parseRenaming);
    } else {
      const found = pattern ? undefined : parsePattern(parser);
      if (!found) break;
      pattern = found;
    }
  }
  return { kind: 'star', span: parser.since(start), qualifier, except, replace, rename, pattern };
}

/** `select * except (select ...)` is a set operation. */
function acceptExcept(parser: Parser): boolean {
  const listsColumns = parser.at('(', 1)
    ? !holdsQuery(parser, 1)
    : startsName(parser, 1) && !parser.at('all', 1);
  return parser.accept('exclude') || (listsColumns && parser.accept('except'));
}

function parseReplacement(parser: Parser): Star['replace'][number] {
  if (parser.atHole() && (parser.at(')', 1) || parser.at(',', 1))) {
    const name = takeName(parser);
    return { expression: hole(name.span), name };
  }
  const expression = parser.operand();
  parser.accept('as');
  return { expression, name: parseNameAfterAs(parser) };
}

export function parseRenaming(parser: Parser): Star['rename'][number] {
  const from = parseColumnName(parser);
  if (from.unknown && (parser.at(')') || parser.at(','))) return { from, to: from };
  parser.accept('as');
  return { from, to: parseNameAfterAs(parser) };
}

function parsePattern(parser: Parser): Star['pattern'] {
  const not = parser.accept('not') ? 'not ' : '';
  const operator = parser.accept('similar', 'to')
    ? 'similar to'
    : parser.acceptAny('like', 'ilike', 'glob');
  if (operator) return { operator: not + operator, pattern: parser.operand(POWER.predicate) };
  return not ? parser.expected('`LIKE`') : undefined;
}
