import { DIALECTS } from '../../sql/dialects';
import { tokenize, type Token } from '../../sql/tokenize';
import { HOLE, type Span } from '../../text/span';
import type { TableName } from '../operation';

export type Statement = readonly Token[];

const MYSQL = {
  ...DIALECTS.postgres,
  backslashEscapes: true,
  nestedComments: false,
  lineComment: '#',
} as const;
const ROUTINES = ['function', 'procedure', 'proc', 'trigger'];
/** Room for `CREATE OR REPLACE DEFINER = a@b` before the kind of object. */
const HEAD_LENGTH = 9;

/** Splits a script, so that a statement which cannot be parsed costs only itself. */
export function statementsIn(text: string): Statement[] {
  const tokens = tokensOf(text);
  const statements: Token[][] = [];
  let current: Token[] = [];
  let blocks = 0;
  tokens.forEach((token, index) => {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    const startsLine = text.slice(previous?.end, token.start).includes('\n');
    if (['begin', 'case', 'end'].includes(token.key) && isRoutine(current)) {
      if (token.key !== 'end') blocks += Number(previous?.key !== 'end');
      else if (!['if', 'loop', 'while', 'repeat'].includes(next?.key ?? '')) blocks--;
    }
    const ends = (token.key === ';' && blocks <= 0) || (token.key === 'go' && startsLine);
    // T-SQL needs no semicolon between statements.
    const begins =
      next?.key === 'table' &&
      ['alter', 'drop', 'create'].includes(token.key) &&
      startsLine &&
      !isRoutine(current);
    if (ends || begins) {
      statements.push(current);
      [current, blocks] = [[], 0];
    }
    if (!ends) current.push(token);
  });
  return [...statements, current].filter(({ length }) => length > 0);
}

export function isUnclosed({ kind, text }: Token): boolean {
  return kind === 'fault' && text.endsWith('never closed.');
}

function isRoutine(statement: Statement): boolean {
  if (statement[0]?.key !== 'create') return false;
  const kinds = [...ROUTINES, 'table', 'view', 'index'];
  const kind = statement.slice(0, HEAD_LENGTH).find(({ key }) => kinds.includes(key));
  return ROUTINES.includes(kind?.key ?? '');
}

function tokensOf(script: string): Token[] {
  // Commands of psql and of MySQL's client take a line each, and are not SQL.
  const text = script
    .replace(/^[ \t]*(\\\w|delimiter\s).*/gim, (line) => ' '.repeat(line.length))
    // Some tools fill in a template first, most often with the schema.
    .replace(/\{\{[^{}\n]*\}\}/g, (value) => HOLE.repeat(value.length));
  const standard = tokenize(text, DIALECTS.postgres);
  const isMysql = /^[ \t]*#(?!>)/m.test(text) || standard.some(isUnclosed);
  const tokens = isMysql ? tokenize(text, MYSQL) : standard;
  const joined: Token[] = [];
  for (const token of tokens) {
    const [before, open, name] = [joined.at(-3), joined.at(-2), joined.at(-1)];
    const subscripts = before?.end === open?.start && before?.key !== '.' && before?.key !== '(';
    if (token.key === ']' && open?.key === '[' && name?.kind === 'word' && !subscripts) {
      joined.splice(-2, 2, { ...name, kind: 'quoted', key: '', start: open.start, end: token.end });
    } else joined.push(token);
  }
  return joined;
}

/** The parts between the commas that no bracket holds. */
export function commaSeparated(tokens: Statement): Statement[] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token.key === '(' || token.key === '[') depth++;
    if (token.key === ')' || token.key === ']') depth--;
    if (token.key === ',' && depth === 0) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts.filter(({ length }) => length > 0);
}

/** What the opening parenthesis holds, and what follows it. */
export function parenthesised(tokens: Statement): [Statement, Statement] | undefined {
  if (tokens[0]?.key !== '(') return undefined;
  let depth = 0;
  const end = tokens.findIndex(
    ({ key }) => (depth += Number(key === '(') - Number(key === ')')) === 0,
  );
  return end < 0 ? undefined : [tokens.slice(1, end), tokens.slice(end + 1)];
}

/** What follows these words, if the tokens start with them. */
export function after(tokens: Statement, phrase: string): Statement | undefined {
  const words = phrase.split(' ');
  const starts = words.every((word, index) => tokens[index]?.key === word);
  return starts ? tokens.slice(words.length) : undefined;
}

/** Without whichever of these phrases come first, in this order. */
export function without(tokens: Statement, ...phrases: string[]): Statement {
  return phrases.reduce((rest, phrase) => after(rest, phrase) ?? rest, tokens);
}

export function isName(token: Token | undefined): token is Token {
  return (token?.kind === 'word' || token?.kind === 'quoted') && !token.unknown;
}

/** The qualified name at the start, and what follows it. A placeholder is no known schema. */
export function leadingTable(tokens: Statement): [TableName, Statement] | undefined {
  let last = 0;
  while (tokens[last + 1]?.key === '.') last += 2;
  const [schema, name] = [tokens[last - 2], tokens[last]];
  if (!isName(name)) return undefined;
  const known = isName(schema) && !schema.text.includes('${');
  return [{ schema: known ? schema.text : undefined, name: name.text }, tokens.slice(last + 1)];
}

export function spanOf(parts: readonly Span[]): Span {
  return { start: parts[0]?.start ?? 0, end: parts.at(-1)?.end ?? 0 };
}
