import type { Cursor } from './cursor';
import { MAX_INTEGER_BITS } from './limits';
import { toInt } from './numbers';
import type { Argument, ComparisonOperator, Expression, FilterStep, Step } from './syntax';
import { type ArithmeticOperator, Float } from './values';

const CONSTANTS = new Map(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>=', 'in'] as const;
const SUMS = ['+', '-'] as const;
const PRODUCTS = ['*', '/', '//', '%'] as const;
const POWERS = ['**'] as const;
const ENDINGS = new Set([',', ':', ')', ']', '}', '}}', '%}']);
const WORDS_AFTER_A_TEST = new Set(['else', 'or', 'and', 'if']);

/** Parses expressions with Jinja's precedence, in which `~` binds tighter than `+`. */
export class ExpressionParser {
  /** The variables read so far. */
  names = new Set<string>();

  constructor(private readonly cursor: Cursor) {}

  /** An expression, or several with commas and no parentheses. */
  tuple(item: () => Expression = () => this.expression()): Expression {
    const { cursor } = this;
    const { start } = cursor.current;
    const first = item();
    if (!cursor.at(',')) return first;
    const items = [first];
    while (cursor.accept(',') && !cursor.at('}}') && !cursor.at('%}') && !cursor.at(')')) {
      items.push(item());
    }
    return { kind: 'tuple', items, start, end: cursor.end };
  }

  expression(): Expression {
    const { start } = this.cursor.current;
    return this.cursor.nested(() => this.conditional(this.or(), start));
  }

  /** An expression that stops before `if`. */
  or(): Expression {
    const { cursor } = this;
    // Most are one name or string, which need not pass through every level of precedence.
    const isAlone = cursor.current.type !== 'symbol' && cursor.isBefore(ENDINGS);
    if (isAlone && !cursor.at('not')) return this.primary();
    return this.run('or', 'or', () => this.run('and', 'and', () => this.not()));
  }

  filter(): FilterStep {
    const { start } = this.cursor.current;
    const name = this.dottedName();
    const args = this.cursor.at('(') ? this.arguments() : [];
    return { kind: 'filter', name, negated: false, args, start, end: this.cursor.end };
  }

  private conditional(first: Expression, start: number): Expression {
    const { cursor } = this;
    if (!cursor.at('if')) return first;
    const arms = [];
    let otherwise: Expression | undefined = first;
    while (otherwise && cursor.accept('if')) {
      arms.push({ value: otherwise, condition: this.or() });
      otherwise = cursor.accept('else') ? this.or() : undefined;
    }
    const whole: Expression = { kind: 'conditional', arms, otherwise, start, end: cursor.end };
    return cursor.nested(() => this.conditional(whole, start));
  }

  private run(kind: 'or' | 'and' | 'concat', word: string, operand: () => Expression): Expression {
    const { start } = this.cursor.current;
    const first = operand();
    if (!this.cursor.at(word)) return first;
    const operands = [first];
    while (this.cursor.accept(word)) operands.push(operand());
    return { kind, operands, start, end: this.cursor.end };
  }

  private not(): Expression {
    const { cursor } = this;
    const { start } = cursor.current;
    if (!cursor.accept('not')) return this.comparison();
    return { kind: 'not', operand: cursor.nested(() => this.not()), start, end: cursor.end };
  }

  private comparison(): Expression {
    const { start } = this.cursor.current;
    const first = this.sum();
    const rest = [];
    for (let operator; (operator = this.comparisonOperator());) {
      rest.push({ operator, operand: this.sum() });
    }
    if (rest.length === 0) return first;
    return { kind: 'compare', first, rest, start, end: this.cursor.end };
  }

  private comparisonOperator(): ComparisonOperator | undefined {
    const { cursor } = this;
    if (!cursor.at('not') || !cursor.at('in', 1)) return this.operator(COMPARISONS);
    cursor.next();
    cursor.next();
    return 'not in';
  }

  private operator<T extends string>(operators: readonly T[]): T | undefined {
    const { cursor } = this;
    const operator = cursor.current.value as T;
    return operators.includes(operator) && cursor.accept(operator) ? operator : undefined;
  }

  private sum(): Expression {
    return this.arithmetic(SUMS, () => this.run('concat', '~', () => this.product()));
  }

  private product(): Expression {
    return this.arithmetic(PRODUCTS, () => this.arithmetic(POWERS, () => this.chain(true)));
  }

  private arithmetic(
    operators: readonly ArithmeticOperator[],
    operand: () => Expression,
  ): Expression {
    const { start } = this.cursor.current;
    const first = operand();
    const rest = [];
    for (let operator; (operator = this.operator(operators));) {
      rest.push({ operator, operand: operand() });
    }
    if (rest.length === 0) return first;
    return { kind: 'arithmetic', first, rest, start, end: this.cursor.end };
  }

  private chain(withFilters: boolean): Expression {
    const { cursor } = this;
    const { start } = cursor.current;
    const head = this.signed();
    const steps: Step[] = [];
    for (let step; (step = this.postfix());) steps.push(step);
    while (withFilters) {
      if (cursor.accept('|')) steps.push(this.filter());
      else if (cursor.at('is')) steps.push(this.test());
      else if (cursor.at('(')) steps.push(this.call());
      else break;
    }
    return steps.length === 0 ? head : { kind: 'chain', head, steps, start, end: cursor.end };
  }

  private signed(): Expression {
    const { cursor } = this;
    const { start } = cursor.current;
    const sign = this.operator(SUMS);
    if (!sign) return this.primary();
    const operand = cursor.nested(() => this.chain(false));
    return { kind: sign === '-' ? 'negate' : 'plus', operand, start, end: cursor.end };
  }

  private primary(): Expression {
    const { cursor } = this;
    const { type, value, start, end } = cursor.current;
    if (type === 'name') {
      cursor.next();
      const constant = CONSTANTS.get(value);
      if (constant !== undefined) return { kind: 'constant', value: constant, start, end };
      this.names.add(value);
      return { kind: 'name', name: value, start, end };
    }
    if (type === 'string') {
      let text = '';
      while (cursor.current.type === 'string') text += cursor.next().value;
      return { kind: 'constant', value: text, start, end: cursor.end };
    }
    if (type === 'integer' || type === 'float') return this.number();
    return this.bracketed();
  }

  private number(): Expression {
    const token = this.cursor.next();
    const digits = token.value.replaceAll('_', '');
    if (digits.length > MAX_INTEGER_BITS / 4) throw this.cursor.fault('number too long', token);
    const value = token.type === 'float' ? new Float(Number(digits)) : toInt(BigInt(digits));
    return { kind: 'constant', value, start: token.start, end: token.end };
  }

  private bracketed(): Expression {
    const { cursor } = this;
    const { start } = cursor.current;
    if (cursor.accept('[')) {
      const items = cursor.commaList(']', () => this.expression());
      return { kind: 'list', items, start, end: cursor.end };
    }
    if (cursor.accept('{')) {
      const entries = cursor.commaList('}', () => {
        const key = this.expression();
        cursor.expect(':');
        return [key, this.expression()] as const;
      });
      return { kind: 'dict', entries, start, end: cursor.end };
    }
    if (!cursor.accept('(')) throw cursor.unexpected('an expression');
    if (cursor.accept(')')) return { kind: 'tuple', items: [], start, end: cursor.end };
    const inner = this.tuple();
    cursor.expect(')');
    return inner;
  }

  private postfix(): Step | undefined {
    const { cursor } = this;
    const { start } = cursor.current;
    if (cursor.at('(')) return this.call();
    if (cursor.accept('[')) return this.subscript(start);
    if (!cursor.accept('.')) return undefined;
    if (cursor.current.type === 'integer') {
      return { kind: 'item', key: this.number(), start, end: cursor.end };
    }
    return { kind: 'attribute', name: cursor.expectName().value, start, end: cursor.end };
  }

  private subscript(start: number): Step {
    const { cursor } = this;
    const key = cursor.at(':') ? undefined : this.tuple();
    if (key && cursor.accept(']')) return { kind: 'item', key, start, end: cursor.end };
    const bounds = [key];
    while (bounds.length < 3 && cursor.accept(':')) {
      bounds.push(cursor.at(':') || cursor.at(']') ? undefined : this.expression());
    }
    return { kind: 'slice', bounds, start, end: cursor.expect(']').end };
  }

  private call(): Step {
    const { start } = this.cursor.current;
    return { kind: 'call', args: this.arguments(), start, end: this.cursor.end };
  }

  private arguments(): Argument[] {
    const { cursor } = this;
    cursor.expect('(');
    let afterKeyword = false;
    return cursor.commaList(')', (): Argument => {
      const { type, value: name, start } = cursor.current;
      if (type === 'name' && cursor.at('=', 1)) {
        cursor.next();
        cursor.next();
        afterKeyword = true;
        return { kind: 'keyword', name, value: this.expression(), start, end: cursor.end };
      }
      const kind = cursor.accept('**') ? 'starStar' : cursor.accept('*') ? 'star' : 'positional';
      if (kind === 'positional' && afterKeyword) {
        throw cursor.fault('a positional argument follows a keyword argument');
      }
      return { kind, value: this.expression(), start, end: cursor.end };
    });
  }

  private test(): FilterStep {
    const { cursor } = this;
    const { start } = cursor.next();
    const negated = cursor.accept('not');
    const name = this.dottedName();
    const args = cursor.at('(') ? this.arguments() : this.bareArgument();
    return { kind: 'test', name, negated, args, start, end: cursor.end };
  }

  /** The `3` of `is divisibleby 3`. */
  private bareArgument(): Argument[] {
    const { cursor } = this;
    const { type, value: word, start } = cursor.current;
    if (type === 'symbol' && word !== '[' && word !== '{') return [];
    if (type === 'name' && WORDS_AFTER_A_TEST.has(word)) return [];
    return [{ kind: 'positional', value: this.chain(false), start, end: cursor.end }];
  }

  private dottedName(): string {
    let name = this.cursor.expectName().value;
    while (this.cursor.accept('.')) name += `.${this.cursor.expectName().value}`;
    return name;
  }
}
