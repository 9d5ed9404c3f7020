import { HOLE, type Span } from '../text/span';
import { spellingOf } from '../text/spelling';
import { words } from '../text/words';
import type { Dialect } from './dialects';
import { RESERVED } from './keywords';
import { readQuoted, type Quoting } from './strings';

/** Never throws: what cannot be read is a `fault` token. Comments are left out unless asked for. */
export function tokenize(
  text: string,
  dialect: Dialect,
  { comments = false }: { readonly comments?: boolean } = {},
): Token[] {
  const scanner = new Scanner(text, dialect);
  const tokens: Token[] = [];
  for (let token = scanner.next(); token; token = scanner.next()) {
    if (comments || token.kind !== 'comment') tokens.push(token);
  }
  return tokens;
}

export interface Token extends Span {
  readonly kind: TokenKind;
  /** The unescaped text of a string or quoted name, the message of a fault, or else as written. */
  readonly text: string;
  /** What the grammar matches: a word in lower case, or a symbol. Empty for other kinds. */
  readonly key: string;
  /** It is a hole, or has one in it. */
  readonly unknown: boolean;
}

export type TokenKind =
  | 'word'
  | 'quoted'
  | 'string'
  | 'binary'
  | 'number'
  | 'parameter'
  | 'symbol'
  | 'hole'
  | 'comment'
  | 'fault'
  | 'end';

const SYMBOLS = words(`
  ( ) [ ] { } , ; . + - * / % = < > ! ~ ^ & | ? : @ # $
  :: ?:: := => -> ->> #> #>> #- @> <@ ?| ?& @@ @? && || |> ** // ^@ -|- &< &>
  <= >= <> != ^= == <=> <-> <#> << >> >>> <<= >>= ~* !~ !~* ~~ ~~* ~~~ !~~ !~~*
  ::! <% %> <<% %>> <+> <<-> <->> <<<-> <->>> <<->> <<#>> &&& &<| <<| |&> |>> |=| ~=`);
const LONGEST_SYMBOL = 5;
const LONE_SYMBOLS = '()[]{},;.';

const STRING_PREFIXES = words('b br e n r rb x');
/** Spark's typed numbers: `1L`, `2.5BD`. */
const NUMBER_SUFFIXES = words('bd d f l s y');
const HOLE_CODE = HOLE.charCodeAt(0);

// A pattern runs as machine code from its first use, long before a loop would.
const WIDE_SPACES = String.raw`\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff`;
const SPACES = new RegExp(String.raw`[ \t-\r${WIDE_SPACES}]*`, 'y');
/** Every ASCII character but letters, digits, `_` and `$`. */
const PUNCTUATION = String.raw`\0-#%-/:-@[-^\x60{-\x7f`;
const WORD_PARTS = new RegExp(`[^${PUNCTUATION}${WIDE_SPACES}]*`, 'y');
const DOLLAR_TAG = new RegExp(`[^$${PUNCTUATION}${WIDE_SPACES}]*`, 'y');
const DIGITS = /\d*/y;
const HOLES = new RegExp(`${HOLE}*`, 'y');
const REST_OF_LINE = /[^\n\r]*/y;

class Scanner {
  private at = 0;
  private readonly hasHoles: boolean;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
  ) {
    this.hasHoles = text.includes(HOLE);
  }

  next(): Token | undefined {
    const { text } = this;
    if (text.charCodeAt(this.at) === 0x20) this.at++;
    if (isSpace(text.charCodeAt(this.at))) this.at = this.skip(this.at, SPACES);
    if (this.at >= text.length) return undefined;
    const code = text.charCodeAt(this.at);
    if (isWordStart(code)) return this.word();
    if (isDigit(code)) return this.number();
    const character = text.charAt(this.at);
    const following = text.charCodeAt(this.at + 1);
    switch (character) {
      case "'":
        return this.string('');
      case '"':
        return this.dialect.doubleQuotedStrings ? this.string('') : this.quotedName(character);
      case '`':
        return this.quotedName(character);
      case '$':
        return this.dollar();
      case '.':
        return isDigit(following) && !this.followsOperand() ? this.number() : this.symbol();
      case '@':
        return isWordStart(following)
          ? this.take('parameter', this.skip(this.at + 1, WORD_PARTS))
          : this.symbol();
      case '-':
      case '/':
      case '#':
        return this.comment() ?? this.symbol();
      default:
        return this.symbol();
    }
  }

  private take(
    kind: TokenKind,
    end: number,
    text = this.text.slice(this.at, end),
    key = '',
  ): Token {
    const start = this.at;
    this.at = end;
    return { kind, start, end, text, key, unknown: this.hasHoles && text.includes(HOLE) };
  }

  private takeKey(kind: 'word' | 'symbol', end: number): Token {
    const { written, lower } = spellingOf(this.text.slice(this.at, end));
    return this.take(kind, end, written, lower);
  }

  /** The end of a run, which may be empty. */
  private skip(from: number, run: RegExp): number {
    run.lastIndex = from;
    return run.test(this.text) ? run.lastIndex : from;
  }

  private unclosed(what: string): Token {
    return this.take('fault', this.text.length, `This ${what} is never closed.`);
  }

  private followsOperand(): boolean {
    const before = this.text.charAt(this.at - 1);
    return before !== '' && (isWordPart(before.charCodeAt(0)) || ')]"`'.includes(before));
  }

  private word(): Token {
    const end = this.skip(this.at, WORD_PARTS);
    const { written, lower } = spellingOf(this.text.slice(this.at, end));
    if (this.hasHoles && written.includes(HOLE)) return this.wordWithHole(written);
    const after = this.text.charAt(end);
    if (after === "'" || (after === '"' && this.dialect.doubleQuotedStrings)) {
      if (STRING_PREFIXES.has(lower)) return this.string(lower);
    }
    if (after === '&' && lower === 'u' && this.text.charAt(end + 1) === "'") {
      return this.string('u&');
    }
    return this.take('word', end, written, lower);
  }

  /** Jinja's whitespace control can leave a hole touching a keyword, which is still a keyword. */
  private wordWithHole(written: string): Token {
    const pieces = written.split(HOLE);
    const [first = ''] = pieces;
    const known = pieces.filter((piece) => piece !== '');
    if (known.length > 2 || !known.every((piece) => RESERVED.has(piece.toLowerCase()))) {
      return this.takeKey('word', this.at + written.length);
    }
    if (first !== '') return this.takeKey('word', this.at + first.length);
    return this.take('hole', this.skip(this.at, HOLES));
  }

  private number(): Token {
    const { text } = this;
    if (text.startsWith('0x', this.at) || text.startsWith('0X', this.at)) {
      return this.take('number', this.skip(this.at, WORD_PARTS));
    }
    const whole = this.digits(this.at);
    let end = whole;
    // The dot of `my-project-1.sales` belongs to the path.
    if (text.charAt(end) === '.' && (!this.startsName(end + 1) || this.exponent(end + 1))) {
      end = this.digits(end + 1);
    }
    end = this.exponent(end) ?? end;
    if (!isWordStart(text.charCodeAt(end)) || text.charCodeAt(end) === HOLE_CODE) {
      return this.take('number', end);
    }
    const wordEnd = this.skip(end, WORD_PARTS);
    const tail = text.slice(end, wordEnd).toLowerCase();
    if (NUMBER_SUFFIXES.has(tail)) return this.take('number', wordEnd, text.slice(this.at, end));
    if (tail === `e${HOLE}`) return this.take('number', wordEnd);
    const isName = end === whole && !RESERVED.has(tail) && tail !== 'end';
    return isName ? this.takeKey('word', wordEnd) : this.take('number', end);
  }

  private startsName(at: number): boolean {
    return isWordStart(this.text.charCodeAt(at)) || this.text.charAt(at) === '`';
  }

  private digits(from: number): number {
    let end = this.skip(from, DIGITS);
    while (end > from && this.text.charAt(end) === '_' && isDigit(this.text.charCodeAt(end + 1))) {
      end = this.skip(end + 1, DIGITS);
    }
    return end;
  }

  private exponent(at: number): number | undefined {
    if (this.text.charAt(at).toLowerCase() !== 'e') return undefined;
    const sign = this.text.charAt(at + 1);
    const first = sign === '+' || sign === '-' ? at + 2 : at + 1;
    return isDigit(this.text.charCodeAt(first)) ? this.skip(first, DIGITS) : undefined;
  }

  private string(prefix: string): Token {
    const open = this.at + prefix.length;
    const quote = this.text.charAt(open);
    const triple = this.dialect.tripleQuotes && this.text.startsWith(quote.repeat(3), open);
    const delimiter = triple ? quote.repeat(3) : quote;
    const quoting = { delimiter, backslash: this.backslashAfter(prefix) };
    const read = readQuoted(this.text, open + delimiter.length, quoting);
    if (!read) return this.unclosed('string');
    const kind = prefix === 'x' || prefix.includes('b') ? 'binary' : 'string';
    return this.take(kind, read.end, read.value);
  }

  private backslashAfter(prefix: string): Quoting['backslash'] {
    // Of the two engines with raw strings, only the one with triple quotes lets `\'` go on.
    if (prefix.includes('r')) return this.dialect.tripleQuotes ? 'raw' : 'plain';
    return prefix === 'e' || this.dialect.backslashEscapes ? 'escapes' : 'plain';
  }

  private quotedName(delimiter: string): Token {
    const read = readQuoted(this.text, this.at + 1, { delimiter, backslash: 'plain' });
    return read ? this.take('quoted', read.end, read.value) : this.unclosed('quoted name');
  }

  private dollar(): Token {
    const { text } = this;
    if (text.charAt(this.at + 1) === '{') {
      const close = text.indexOf('}', this.at);
      return close < 0 ? this.unclosed('parameter') : this.take('parameter', close + 1);
    }
    const end = this.skip(this.at + 1, DOLLAR_TAG);
    if (text.charAt(end) !== '$')
      return end > this.at + 1 ? this.take('parameter', end) : this.symbol();
    const tag = text.slice(this.at, end + 1);
    const close = text.indexOf(tag, end + 1);
    if (close < 0) return this.unclosed('string');
    return this.take('string', close + tag.length, text.slice(end + 1, close));
  }

  private comment(): Token | undefined {
    const { text, at } = this;
    const { lineComment, nestedComments } = this.dialect;
    if (text.startsWith('--', at) || (lineComment && text.startsWith(lineComment, at))) {
      return this.take('comment', this.skip(at, REST_OF_LINE));
    }
    if (!text.startsWith('/*', at)) return undefined;
    let depth = 1;
    for (let end = at + 2; end < text.length; end++) {
      if (text.startsWith('*/', end)) {
        end++;
        if (--depth === 0) return this.take('comment', end + 1);
      } else if (nestedComments && text.startsWith('/*', end)) {
        end++;
        depth++;
      }
    }
    return this.unclosed('comment');
  }

  private symbol(): Token {
    const character = this.text.charAt(this.at);
    if (LONE_SYMBOLS.includes(character))
      return this.take('symbol', this.at + 1, character, character);
    const longest = isSpace(this.text.charCodeAt(this.at + 1)) ? 1 : LONGEST_SYMBOL;
    for (let length = longest; length > 0; length--) {
      const symbol = this.text.slice(this.at, this.at + length);
      if (SYMBOLS.has(symbol)) return this.takeKey('symbol', this.at + symbol.length);
    }
    const message = `The character ${JSON.stringify(character)} has no meaning here.`;
    return this.take('fault', this.at + 1, message);
  }
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

/** A letter, an underscore, a hole, or anything else beyond ASCII that is not a space. */
function isWordStart(code: number): boolean {
  const lower = code | 0x20;
  return (lower >= 0x61 && lower <= 0x7a) || code === 0x5f || (code > 0x7f && !isSpace(code));
}

function isWordPart(code: number): boolean {
  return isWordStart(code) || isDigit(code) || code === 0x24;
}

const WIDE_SPACE = new RegExp(`[${WIDE_SPACES}]`);

function isSpace(code: number): boolean {
  if (code < 0x80) return code === 0x20 || (code >= 0x09 && code <= 0x0d);
  return WIDE_SPACE.test(String.fromCharCode(code));
}
