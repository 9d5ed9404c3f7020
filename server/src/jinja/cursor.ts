import type { Span } from '../text/span';
import { JinjaError } from './errors';
import type { Token } from './lexer';
import { MAX_NESTING } from './limits';

/** The parsers' position in a list of tokens, whose last is of type `end`. */
export class Cursor {
  current: Token;
  /** Where the token taken last ends. */
  end = 0;
  private index = 0;
  private depth = 0;

  constructor(private readonly tokens: readonly Token[]) {
    this.current = tokens[0] ?? { type: 'end', value: '', start: 0, end: 0 };
  }

  next(): Token {
    const taken = this.current;
    this.end = taken.end;
    this.current = this.tokens[++this.index] ?? taken;
    return taken;
  }

  /** Whether a token is this symbol or keyword. */
  at(word: string, ahead = 0): boolean {
    const token = this.tokens[this.index + ahead];
    return token?.value === word && (token.type === 'symbol' || token.type === 'name');
  }

  /** Whether the next token is one of these symbols. */
  isBefore(symbols: ReadonlySet<string>): boolean {
    const next = this.tokens[this.index + 1];
    return next?.type === 'symbol' && symbols.has(next.value);
  }

  accept(word: string): boolean {
    if (!this.at(word)) return false;
    this.next();
    return true;
  }

  expect(word: string): Token {
    if (!this.at(word)) throw this.unexpected(`'${word}'`);
    return this.next();
  }

  expectName(): Token {
    if (this.current.type !== 'name') throw this.unexpected('a name');
    return this.next();
  }

  /** Parses items separated by commas, up to and including `closer`. */
  commaList<T>(closer: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.accept(closer)) {
      items.push(item());
      if (!this.accept(',') && !this.at(closer)) throw this.unexpected(`',' or '${closer}'`);
    }
    return items;
  }

  nested<T>(parse: () => T): T {
    if (++this.depth > MAX_NESTING) {
      const message = `the template is nested more than ${MAX_NESTING} levels deep`;
      throw new JinjaError(message, 'limit', this.current);
    }
    const result = parse();
    this.depth--;
    return result;
  }

  unexpected(wanted: string): JinjaError {
    const { type, value } = this.current;
    const found = type === 'end' ? 'the end' : type === 'string' ? 'a string' : `'${value}'`;
    return this.fault(`expected ${wanted}, found ${found}`);
  }

  fault(message: string, span: Span = this.current): JinjaError {
    return new JinjaError(message, 'syntax', span);
  }
}
