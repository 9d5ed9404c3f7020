import { words } from '../../text/words';
import { INTERVAL_UNITS } from '../keywords';
import type { TypeName } from '../syntax';
import { parseName, parseNameAfterDot } from './names';
import type { Parser } from './parser';

/** The members of an array, map or struct type are passed over. */
export function parseType(parser: Parser): TypeName {
  const { start } = parser.token;
  let first = parseName(parser, 'a type');
  while (parser.accept('.')) first = parseNameAfterDot(parser);
  let name = first.text.toLowerCase();
  while (NEXT_WORDS.get(name)?.has(parser.token.key)) name += ` ${parser.advance().key}`;
  if (GENERIC_TYPES.has(name)) skipMembers(parser);
  let parameters = parseParameters(parser);
  if (name === 'interval') parseIntervalUnit(parser);
  name += parseTimeZone(parser);
  parser.accept('unsigned');
  if (!SUBSCRIPTED_TYPES.has(name) && acceptArraySuffix(parser)) {
    while (acceptArraySuffix(parser));
    name = 'array';
    parameters = [];
  }
  return { span: parser.since(start), name: first.unknown ? '' : name, parameters };
}

/** `day`, `days(2)` or `day to second`, in lower case. */
export function parseIntervalUnit(parser: Parser): string | undefined {
  if (!INTERVAL_UNITS.has(parser.token.key)) return undefined;
  const unit = parser.advance().key;
  parseParameters(parser);
  if (!parser.at('to') || !INTERVAL_UNITS.has(parser.peek(1).key)) return unit;
  parser.advance();
  const last = parser.advance().key;
  parseParameters(parser);
  return `${unit} to ${last}`;
}

const GENERIC_TYPES = words('array map range struct');
/** After these, `[0]` reads an element of the value. */
const SUBSCRIPTED_TYPES = words('array variant super');

const NEXT_WORDS = new Map([
  ['double', words('precision')],
  ['character', words('varying')],
  ['char', words('varying')],
  ['nchar', words('varying')],
  ['bit', words('varying')],
  ['binary', words('varying')],
  ['national', words('character char')],
  ['national character', words('varying')],
  ['long', words('varchar varbinary')],
  ['signed', words('int integer')],
  ['unsigned', words('int integer')],
]);

function parseParameters(parser: Parser): number[] {
  if (!parser.at('(')) return [];
  const parameters: number[] = [];
  for (let ahead = 1; parser.peek(ahead).kind === 'number'; ahead += 2) {
    parameters.push(Number(parser.peek(ahead).text));
    if (!parser.at(',', ahead + 1)) break;
  }
  parser.skipBrackets();
  return parameters.filter((parameter) => !Number.isNaN(parameter));
}

function parseTimeZone(parser: Parser): string {
  if (parser.accept('with', 'time', 'zone')) return ' with time zone';
  if (parser.accept('without', 'time', 'zone')) return ' without time zone';
  return parser.accept('with', 'local', 'time', 'zone') ? ' with local time zone' : '';
}

function acceptArraySuffix(parser: Parser): boolean {
  if (parser.accept('array') || parser.accept('[', ']')) return true;
  if (!parser.at('[') || parser.peek(1).kind !== 'number' || !parser.at(']', 2)) return false;
  parser.advance(3);
  return true;
}

const ANGLES = new Map([
  ['<', 1],
  ['>', -1],
  ['>>', -2],
  ['>>>', -3],
]);

/** Passes over any `<...>`. */
export function skipMembers(parser: Parser): void {
  if (parser.accept('<>') || !parser.at('<')) return;
  let depth = 0;
  do {
    if (parser.token.kind === 'end' || parser.at(')')) parser.expected('`>`');
    if (parser.at('(')) parser.skipBrackets();
    else depth += ANGLES.get(parser.advance().key) ?? 0;
  } while (depth > 0);
}
