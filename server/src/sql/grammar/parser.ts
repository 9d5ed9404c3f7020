import type { Span } from '../../text/span';
import type { Dialect } from '../dialects';
import type { Expression, Query } from '../syntax';
import type { Token } from '../tokenize';

/** A place in the tokens. The rules in this folder move it forward, and never try twice. */
export class Parser {
  token: Token;
  /** What the innermost construct makes of words and symbols that have two meanings. */
  within: 'case' | 'subscript' | 'connect by' | undefined;

  private index = 0;
  private depth = 0;
  /** The level of the deepest node of the tree that the current rule is building. */
  private deepest = 0;
  private readonly end: Token;
  private readonly partners: Int32Array;

  constructor(
    readonly text: string,
    private readonly tokens: readonly Token[],
    readonly dialect: Dialect,
    private readonly grammar: Grammar,
  ) {
    const at = tokens.at(-1)?.end ?? 0;
    this.end = { kind: 'end', start: at, end: at, text: '', key: '', unknown: false };
    this.token = tokens[0] ?? this.end;
    this.partners = pairBrackets(tokens);
  }

  query(): Query {
    return this.grammar.query(this);
  }

  /** An expression, with any holes that stand beside it. */
  expression(): Expression {
    return this.grammar.expression(this);
  }

  /** An expression of operators that bind tighter than `power`. */
  operand(power = 0): Expression {
    return this.grammar.operand(this, power);
  }

  get previous(): Token {
    return this.peek(-1);
  }

  peek(ahead: number): Token {
    return this.tokens[this.index + ahead] ?? this.end;
  }

  at(key: string, ahead = 0): boolean {
    return (ahead === 0 ? this.token : this.peek(ahead)).key === key;
  }

  atHole(ahead = 0): boolean {
    return this.peek(ahead).kind === 'hole';
  }

  afterHole(): boolean {
    return this.atHole(-1);
  }

  /** Whether a token touches the one before it. */
  glued(ahead = 0): boolean {
    return this.peek(ahead - 1).end === this.peek(ahead).start;
  }

  /** How far ahead the token after a bracket's partner is; past the end if it has none. */
  afterBracket(ahead = 0): number {
    return (this.partners[this.index + ahead] ?? this.tokens.length) + 1 - this.index;
  }

  /** Returns the token that it leaves. */
  advance(count = 1): Token {
    const left = this.token;
    if (left.kind === 'fault') this.unexpected();
    this.index += count;
    this.token = this.peek(0);
    return left;
  }

  /** Takes all of the keys, in this order, or none. */
  accept(first: string, ...rest: string[]): boolean {
    if (this.token.key !== first) return false;
    let taken = 1;
    for (const key of rest) if (!this.at(key, taken++)) return false;
    this.advance(taken);
    return true;
  }

  acceptAny<Key extends string>(...keys: Key[]): Key | undefined {
    const key = this.token.key as Key;
    if (!keys.includes(key)) return undefined;
    this.advance();
    return key;
  }

  expect(key: string): void {
    if (!this.accept(key)) this.expected(`\`${key.toUpperCase()}\``);
  }

  bracketed<Result>(rule: () => Result, open = '(', close = ')'): Result {
    const outer = this.within;
    this.expect(open);
    if (outer !== 'connect by') this.within = undefined;
    const result = rule();
    this.within = outer;
    this.expect(close);
    return result;
  }

  /** Passes over brackets whose content does not matter to the analysis. */
  skipBrackets(): void {
    const after = this.afterBracket();
    if (!this.at('(') && !this.at('[') && !this.at('{')) this.expected('`(`');
    if (this.peek(after - 1).kind === 'end') this.fail('This bracket is never closed.');
    for (let skipped = 0; skipped < after; skipped++) this.advance();
  }

  /** From `start` to the end of the last token taken. */
  since(start: number): Span {
    return { start, end: Math.max(start, this.previous.end) };
  }

  takeSpan(): Span {
    return this.since(this.advance().start);
  }

  /** Starts a rule that can recurse. Pass the result to `leave`. */
  enter(): number {
    const outer = this.deepest;
    this.deepest = this.depth++;
    this.deepen();
    return outer;
  }

  leave(outer: number): void {
    this.depth--;
    this.deepest = Math.max(outer, this.deepest);
  }

  /** A loop is about to put all that the rule has built under a new node. */
  deepen(): void {
    if (++this.deepest > MAX_NESTING) {
      this.fail(`The SQL is nested more than ${MAX_NESTING} levels deep.`);
    }
  }

  expected(what: string): never {
    const { token, previous } = this;
    if (token.kind === 'fault') this.unexpected();
    if (token.kind !== 'end') this.fail(`Expected ${what}, but found ${this.quote(token)}.`);
    if (previous.kind === 'end') this.fail(`Expected ${what}, but there is no SQL.`);
    this.fail(`Expected ${what} after ${this.quote(previous)}.`, previous);
  }

  unexpected(): never {
    const { token } = this;
    this.fail(token.kind === 'fault' ? token.text : `Did not expect ${this.quote(token)} here.`);
  }

  fail(message: string, { start, end }: Span = this.token): never {
    throw new SyntaxFault(message, { start, end });
  }

  /** A string may hold an environment variable's value, which no message may show. */
  private quote(token: Token): string {
    if (token.kind === 'string' || token.kind === 'binary') return 'a string';
    if (token.unknown) return 'Jinja that could not be worked out';
    const cut = token.text.length > LONGEST_QUOTE ? '…' : '';
    return `\`${token.text.slice(0, LONGEST_QUOTE)}${cut}\``;
  }
}

/** The rules that the others call back into. */
export interface Grammar {
  query(parser: Parser): Query;
  expression(parser: Parser): Expression;
  operand(parser: Parser, power: number): Expression;
}

export class SyntaxFault extends Error {
  constructor(
    message: string,
    readonly span: Span,
  ) {
    super(message);
  }
}

/** The height of a tree. Later layers recurse over it, and must fit in Node's default stack. */
export const MAX_NESTING = 400;

/** Keeps a message to one line of the status bar. */
const LONGEST_QUOTE = 40;

/** For each opening bracket, the index of the one that closes it. */
function pairBrackets(tokens: readonly Token[]): Int32Array {
  const partners = new Int32Array(tokens.length).fill(tokens.length);
  const open: number[] = [];
  tokens.forEach(({ kind, key }, index) => {
    if (kind !== 'symbol') return;
    if (key === '(' || key === '[' || key === '{') open.push(index);
    else if (key === ')' || key === ']' || key === '}') {
      const partner = open.pop();
      if (partner !== undefined) partners[partner] = index;
    }
  });
  return partners;
}
