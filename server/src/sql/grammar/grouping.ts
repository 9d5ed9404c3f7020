import type { GroupBy, Grouping } from '../syntax';
import { endsList, holdsQuery, startsOperand } from './lookahead';
import { parseList } from './names';
import type { Parser } from './parser';

export function parseGroupBy(parser: Parser): GroupBy | undefined {
  const { start } = parser.token;
  if (!parser.accept('group')) return undefined;
  parser.expect('by');
  if ((parser.at('all') || parser.at('*')) && (endsList(parser, 1) || parser.atHole(1))) {
    const all = parser.takeSpan();
    const items = parser.atHole() ? parseList(parser, parseGrouping) : [];
    return { span: parser.since(start), all, items };
  }
  if (startsOperand(parser, 1)) parser.acceptAny('all', 'distinct');
  const first = parser.token.start;
  let items = parseList(parser, parseSortedGrouping);
  if (parser.accept('with', 'rollup') || parser.accept('with', 'cube')) {
    const form = parser.previous.key === 'cube' ? 'cube' : 'rollup';
    items = [{ kind: 'grouping', span: parser.since(first), form, items }];
  } else if (parser.at('grouping') && parser.at('sets', 1)) {
    // Hive lists the keys first; the sets alone say how the rows are grouped.
    items = [parseGrouping(parser)];
  }
  return { span: parser.since(start), items };
}

/** MySQL lets a key say how the groups are sorted. */
function parseSortedGrouping(parser: Parser): Grouping {
  const grouping = parseGrouping(parser);
  parser.acceptAny('asc', 'desc');
  return grouping;
}

export function parseGrouping(parser: Parser): Grouping {
  const { start } = parser.token;
  const form = acceptForm(parser);
  if (!form) return parser.operand();
  const outer = parser.enter();
  const items = parser.bracketed(() => (parser.at(')') ? [] : parseList(parser, parseGrouping)));
  parser.leave(outer);
  return { kind: 'grouping', span: parser.since(start), form, items };
}

function acceptForm(parser: Parser): 'rollup' | 'cube' | 'sets' | 'list' | undefined {
  if (parser.accept('grouping', 'sets')) return 'sets';
  if (parser.at('(')) return holdsList(parser) ? 'list' : undefined;
  return parser.at('(', 1) ? parser.acceptAny('rollup', 'cube') : undefined;
}

/** `(a, b)` and `()` are lists of keys; `(a)` and `(a + b) / 2` are expressions. */
function holdsList(parser: Parser): boolean {
  const after = parser.afterBracket();
  if (
    holdsQuery(parser) ||
    !(parser.at(',', after) || endsList(parser, after) || parser.at('with', after))
  )
    return false;
  for (let ahead = 1; ahead < after - 1;) {
    const { key } = parser.peek(ahead);
    if (key === ',') return true;
    ahead = key === '(' || key === '[' || key === '{' ? parser.afterBracket(ahead) : ahead + 1;
  }
  return parser.at(')', 1);
}
