import type { Frame, Name, WindowSpec } from '../syntax';
import { startsName } from './lookahead';
import { parseList, parseName, takeName } from './names';
import { POWER } from './operators';
import { parseOrderings } from './ordering';
import type { Parser } from './parser';

/** What follows OVER, or the AS of a WINDOW clause. */
export function parseWindow(parser: Parser): WindowSpec {
  const { start } = parser.token;
  if (!parser.at('(')) {
    const base = parseName(parser, 'a window');
    return { span: base.span, base, partition: [], order: [] };
  }
  const parts = parser.bracketed(() => parseParts(parser));
  return { span: parser.since(start), ...parts };
}

function parseParts(parser: Parser): Omit<WindowSpec, 'span'> {
  let base: Name | undefined;
  if (parser.atHole() || (startsName(parser) && !parser.at('by', 1) && !startsFrame(parser))) {
    base = takeName(parser);
  }
  const parseKeys = () => parseList(parser, () => parser.operand());
  if (parser.afterHole() && parser.accept(',')) parseKeys();
  const partitions = ['partition', 'distribute', 'cluster'].some((word) =>
    parser.accept(word, 'by'),
  );
  const partition = partitions ? parseKeys() : [];
  const order =
    parser.accept('order', 'by') || parser.accept('sort', 'by') ? parseOrderings(parser) : [];
  const frame = parseFrame(parser);
  if (parser.atHole()) base = takeName(parser);
  return { base, partition, order, frame };
}

function startsFrame(parser: Parser): boolean {
  return parser.at('rows') || parser.at('range') || parser.at('groups');
}

function parseFrame(parser: Parser): Frame | undefined {
  const { start } = parser.token;
  const unit = parser.acceptAny('rows', 'range', 'groups');
  if (!unit) return undefined;
  const between = parser.accept('between');
  const from = parseBound(parser);
  let to = parser.afterHole() ? NaN : 0;
  if (between && (parser.at('and') || !parser.afterHole())) {
    parser.expect('and');
    to = parseBound(parser);
  }
  let excludes = false;
  if (parser.accept('exclude') && !parser.accept('no', 'others')) {
    excludes = parser.accept('current', 'row') || parser.accept('group') || parser.accept('ties');
    if (!excludes) parser.expected('`CURRENT ROW`, `GROUP`, `TIES` or `NO OTHERS`');
  }
  return { span: parser.since(start), unit, from, to, excludes };
}

function parseBound(parser: Parser): number {
  if (parser.accept('current', 'row')) return 0;
  let distance = Infinity;
  if (!parser.accept('unbounded')) {
    const amount = parser.operand(POWER.predicate);
    distance = amount.kind === 'literal' && amount.type === 'number' ? Number(amount.value) : NaN;
  }
  if (parser.accept('preceding')) return 0 - distance;
  if (parser.accept('following')) return distance;
  return parser.afterHole() ? NaN : parser.expected('`PRECEDING` or `FOLLOWING`');
}
