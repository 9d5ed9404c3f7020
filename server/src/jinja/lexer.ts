import { HOLE, type Span } from '../text/span';
import { spellingOf } from '../text/spelling';
import { JinjaError } from './errors';

/**
 * Splits a part of `source` into tokens. Comments, raw blocks and whitespace control are dealt
 * with here. A text token ends after each CRLF, so that offsets inside a token never drift.
 */
export function tokenize(source: string, within: Span): Token[] {
  return new Lexer(source.slice(0, within.end), within.start).run();
}

export interface Token extends Span {
  readonly type: TokenType;
  /** For a string, its decoded content. */
  readonly value: string;
}

export type TokenType = 'text' | 'name' | 'string' | 'integer' | 'float' | 'symbol' | 'end';

export const TAG_OPENING = /\{[{%#]/g;
export const RAW_OPENING = /\{%[-+]?\s*raw\s*(-?)%\}/y;
export const RAW_CLOSING = /\{%([-+]?)\s*endraw\s*([-+]?)%\}/g;

const SPACE = /\s*/y;
const NAME = /[\p{ID_Start}_]\p{ID_Continue}*/uy;
const FLOAT = /(?<!\.)\d+(?:_\d+)*(?:(?:\.\d+(?:_\d+)*)?e[+-]?\d+(?:_\d+)*|\.\d+(?:_\d+)*)/iy;
const INTEGER = /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy;
const SYMBOL = /\/\/|\*\*|[=!<>]=|[-+/*%~[\](){}<>=.:|,;]/y;
const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{1,3}|[^])/g;
const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);
const ESCAPES = new Map(
  Object.entries({
    ...{ n: '\n', t: '\t', r: '\r', a: '\x07', b: '\b', f: '\f', v: '\v' },
    ...{ '\n': '', '\\': '\\', "'": "'", '"': '"' },
  }),
);

/** Runs a sticky or global pattern from an offset. */
export function matchAt(pattern: RegExp, source: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(source);
}

/** The offset after the string literal that opens at `start`, if it is closed. */
export function endOfString(source: string, start: number): number | undefined {
  for (let offset = start + 1; offset < source.length; offset++) {
    if (source[offset] === source[start]) return offset + 1;
    if (source[offset] === '\\') offset++;
  }
  return undefined;
}

class Lexer {
  private readonly tokens: Token[] = [];

  constructor(
    private readonly source: string,
    private offset: number,
  ) {}

  run(): Token[] {
    const { source } = this;
    if (this.offset === 0 && source.startsWith('\uFEFF')) this.offset = 1;
    for (;;) {
      const opening = matchAt(TAG_OPENING, source, this.offset);
      if (!opening) break;
      this.text(opening.index, source[opening.index + 2] === '-');
      if (opening[0] === '{#') this.comment();
      else if (opening[0] === '{{') this.tag('{{', '}}');
      else if (!this.raw()) this.tag('{%', '%}');
    }
    this.text(source.length, false);
    this.take('end', 0);
    return this.tokens;
  }

  private text(end: number, stripEnd: boolean): void {
    const whole = this.source.slice(this.offset, end);
    const text = stripEnd ? whole.trimEnd() : whole;
    for (const line of text.includes('\r') ? text.split(/(?<=\r\n)/) : [text]) {
      if (line) this.take('text', line.length, normalize(line));
    }
    this.offset = end;
  }

  private comment(): void {
    const content = this.offset + (this.source[this.offset + 2] === '-' ? 3 : 2);
    const closing = this.source.indexOf('#}', content);
    if (closing < 0) throw this.fault('this comment is never closed', this.offset, 2);
    this.offset = closing + 2;
    if (closing > content && this.source[closing - 1] === '-') this.skipSpace();
  }

  private raw(): boolean {
    const opening = matchAt(RAW_OPENING, this.source, this.offset);
    if (!opening) return false;
    this.offset += opening[0].length;
    if (opening[1]) this.skipSpace();
    const closing = matchAt(RAW_CLOSING, this.source, this.offset);
    if (!closing) throw this.fault("'raw' has no 'endraw'", opening.index, opening[0].length);
    this.text(closing.index, closing[1] === '-');
    this.offset += closing[0].length;
    if (closing[2] === '-') this.skipSpace();
    return true;
  }

  private tag(opener: string, closer: string): void {
    const { source } = this;
    const start = this.offset;
    const sign = source[start + 2];
    this.take('symbol', sign === '-' || sign === '+' ? 3 : 2, opener);
    const expected: string[] = [];
    for (;;) {
      this.skipSpace();
      const next = source[this.offset];
      if (next === undefined) throw this.fault(`'${opener}' is never closed`, start, 2);
      const signed = next === '-' || (next === '+' && closer === '%}');
      if (expected.length === 0 && source.startsWith(closer, this.offset + (signed ? 1 : 0))) {
        this.take('symbol', signed ? 3 : 2, closer);
        if (next === '-') this.skipSpace();
        return;
      }
      if (next === '"' || next === "'") this.string();
      else if (next >= '0' && next <= '9') this.number();
      else if (this.pattern('name', NAME) === undefined) this.symbol(expected);
    }
  }

  private number(): void {
    if (this.pattern('float', FLOAT) === undefined) this.pattern('integer', INTEGER);
  }

  private string(): void {
    const end = endOfString(this.source, this.offset);
    if (end === undefined) throw this.fault('this string is never closed', this.offset, 1);
    const content = normalize(this.source.slice(this.offset + 1, end - 1));
    this.take(
      'string',
      end - this.offset,
      content.includes('\\') ? content.replace(ESCAPE, unescape) : content,
    );
  }

  private symbol(expected: string[]): void {
    const start = this.offset;
    const symbol = this.pattern('symbol', SYMBOL);
    if (symbol === undefined) {
      throw this.fault(`unexpected character '${this.source.charAt(start)}'`, start, 1);
    }
    const closer = CLOSERS.get(symbol);
    if (closer) expected.push(closer);
    else if (')]}'.includes(symbol)) {
      const wanted = expected.pop();
      if (wanted === symbol) return;
      throw this.fault(`unexpected '${symbol}'${wanted ? `, expected '${wanted}'` : ''}`, start, 1);
    }
  }

  private pattern(type: TokenType, pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    if (!pattern.test(this.source)) return undefined;
    const text = spellingOf(this.source.slice(this.offset, pattern.lastIndex)).written;
    this.take(type, text.length, text);
    return text;
  }

  private take(type: TokenType, length: number, value = ''): void {
    this.tokens.push({ type, value, start: this.offset, end: this.offset + length });
    this.offset += length;
  }

  private skipSpace(): void {
    SPACE.lastIndex = this.offset;
    if (SPACE.test(this.source)) this.offset = SPACE.lastIndex;
  }

  private fault(message: string, start: number, length: number): JinjaError {
    return new JinjaError(message, 'syntax', { start, end: start + length });
  }
}

/** A `HOLE` that the user typed must not pass for one of ours. */
function normalize(text: string): string {
  const unixText = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  return unixText.includes(HOLE) ? unixText.replaceAll(HOLE, '\uFFFD') : unixText;
}

function unescape(escape: string): string {
  const letter = escape.charAt(1);
  const isOctal = letter >= '0' && letter <= '7';
  if (!isOctal && escape.length === 2) return ESCAPES.get(letter) ?? escape;
  const code = isOctal ? parseInt(escape.slice(1), 8) : parseInt(escape.slice(2), 16);
  return code > 0x10ffff || code === HOLE.charCodeAt(0) ? '\uFFFD' : String.fromCodePoint(code);
}
