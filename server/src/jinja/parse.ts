import type { Span } from '../text/span';
import { Cursor } from './cursor';
import { type Token, tokenize } from './lexer';
import { ExpressionParser } from './parse-expression';
import type {
  Binding,
  Body,
  Branch,
  FilterStep,
  MacroDefinition,
  Parameter,
  Statement,
  Target,
  Template,
} from './syntax';

/**
 * Parses a template, or only the part of `source` that is `within`; spans are offsets of the
 * whole of `source` either way. Throws a `JinjaError`.
 */
export function parseTemplate(source: string, file: string, within?: Span): Template {
  const span = within ?? { start: 0, end: source.length };
  let { end } = span;
  if (end > span.start && source[end - 1] === '\n') end--;
  if (end > span.start && source[end - 1] === '\r') end--;
  const cursor = new Cursor(tokenize(source, { start: span.start, end }));
  return { file, span, body: new StatementParser(cursor, file).template() };
}

/** Parses the one `{% tag name(...) %} ... {% endtag %}` that fills `within`, as a macro. */
export function parseMacro(source: string, file: string, within: Span): MacroDefinition {
  return new StatementParser(new Cursor(tokenize(source, within)), file).macroBlock();
}

const FILE_TAGS = new Set(['include', 'import', 'from', 'extends']);

class StatementParser {
  private readonly expressions: ExpressionParser;
  private inLoop = false;

  constructor(
    private readonly cursor: Cursor,
    private readonly file: string,
  ) {
    this.expressions = new ExpressionParser(cursor);
  }

  template(): Body {
    return this.statements([]);
  }

  macroBlock(): MacroDefinition {
    const { start } = this.cursor.expect('{%');
    return this.macro(this.cursor.expectName(), start);
  }

  /** Stops at the end, or before a tag that is one of `closers`. */
  private statements(closers: readonly string[]): Body {
    const { cursor } = this;
    const body: Statement[] = [];
    while (cursor.current.type !== 'end') {
      if (cursor.current.type === 'text') {
        const { value, start, end } = cursor.next();
        body.push({ kind: 'text', text: value, start, end });
      } else if (cursor.at('{{')) {
        const { start } = cursor.next();
        const value = this.expressions.tuple();
        body.push({ kind: 'print', value, start, end: cursor.expect('}}').end });
      } else if (closers.some((closer) => cursor.at(closer, 1))) break;
      else body.push(this.statement(closers));
    }
    return body;
  }

  /** Parses the end of an opening tag and the body, and stops at the next tag's name. */
  private body(opener: Token, ...middles: string[]): Body {
    const { cursor } = this;
    const closer = `end${opener.value}`;
    cursor.accept(':');
    cursor.expect('%}');
    const body = cursor.nested(() => this.statements([closer, ...middles]));
    if (!cursor.accept('{%')) throw cursor.fault(`'${opener.value}' has no '${closer}'`, opener);
    return body;
  }

  private close(opener: Token): number {
    this.cursor.expect(`end${opener.value}`);
    return this.cursor.expect('%}').end;
  }

  private statement(closers: readonly string[]): Statement {
    const { cursor } = this;
    const { start } = cursor.expect('{%');
    const tag = cursor.expectName();
    switch (tag.value) {
      case 'if':
        return this.ifBlock(tag, start);
      case 'for':
        return this.forLoop(tag, start);
      case 'set':
        return this.assignment(tag, start);
      case 'with':
        return this.withBlock(tag, start);
      case 'call':
        return this.callBlock(tag, start);
      case 'macro':
        return { kind: 'macro', definition: this.macro(tag, start), start, end: cursor.end };
      case 'do':
      case 'print': {
        const value = this.expressions.tuple();
        return { kind: tag.value, value, start, end: cursor.expect('%}').end };
      }
      case 'filter': {
        const filters = [this.expressions.filter(), ...this.filters()];
        return { kind: 'filterBlock', filters, body: this.body(tag), start, end: this.close(tag) };
      }
      case 'block':
        return this.namedBlock(tag, start);
      case 'break':
      case 'continue':
        if (!this.inLoop) throw cursor.fault(`'${tag.value}' is outside a loop`, tag);
        return { kind: tag.value, start, end: cursor.expect('%}').end };
      default: {
        if (FILE_TAGS.has(tag.value)) {
          throw cursor.fault(`'${tag.value}' is not supported: a template cannot load files`, tag);
        }
        const hint = closers[0] ? `; the open block ends with '${closers[0]}'` : '';
        throw cursor.fault(`unexpected tag '${tag.value}'${hint}`, tag);
      }
    }
  }

  private ifBlock(tag: Token, start: number): Statement {
    const branches: Branch[] = [];
    do {
      branches.push({ condition: this.expressions.tuple(), body: this.body(tag, 'elif', 'else') });
    } while (this.cursor.accept('elif'));
    const otherwise = this.cursor.accept('else') ? this.body(tag) : [];
    return { kind: 'if', branches, otherwise, start, end: this.close(tag) };
  }

  private forLoop(tag: Token, start: number): Statement {
    const { cursor, expressions, inLoop } = this;
    const target = this.target();
    cursor.expect('in');
    const items = expressions.tuple(() => expressions.or());
    const condition = cursor.accept('if') ? expressions.expression() : undefined;
    const recursive = cursor.accept('recursive');
    this.inLoop = true;
    const body = this.body(tag, 'else');
    this.inLoop = inLoop;
    const otherwise = cursor.accept('else') ? this.body(tag) : [];
    const end = this.close(tag);
    return { kind: 'for', target, items, condition, recursive, body, otherwise, start, end };
  }

  private assignment(tag: Token, start: number): Statement {
    const target = this.target();
    if (this.cursor.accept('=')) {
      const value = this.expressions.tuple();
      return { kind: 'set', target, value, start, end: this.cursor.expect('%}').end };
    }
    const filters = this.filters();
    return { kind: 'setBlock', target, filters, body: this.body(tag), start, end: this.close(tag) };
  }

  private filters(): FilterStep[] {
    const filters = [];
    while (this.cursor.accept('|')) filters.push(this.expressions.filter());
    return filters;
  }

  private withBlock(tag: Token, start: number): Statement {
    const { cursor } = this;
    const bindings: Binding[] = [];
    while (!cursor.at('%}')) {
      if (bindings.length > 0) cursor.expect(',');
      const target = this.target();
      cursor.expect('=');
      bindings.push({ target, value: this.expressions.expression() });
    }
    return { kind: 'with', bindings, body: this.body(tag), start, end: this.close(tag) };
  }

  /** With no inheritance, `{% block name %}` is only a scope. */
  private namedBlock(tag: Token, start: number): Statement {
    const { cursor } = this;
    const name = cursor.expectName().value;
    cursor.accept('scoped');
    const body = this.body(tag);
    cursor.next();
    cursor.accept(name);
    return { kind: 'with', bindings: [], body, start, end: cursor.expect('%}').end };
  }

  private target(): Target {
    const { cursor } = this;
    const first = this.singleTarget();
    if (!cursor.at(',')) return first;
    const targets = [first];
    while (cursor.accept(',') && !cursor.at('in') && !cursor.at(')')) {
      targets.push(this.singleTarget());
    }
    return { kind: 'unpack', targets };
  }

  private singleTarget(): Target {
    const { cursor } = this;
    if (cursor.accept('(')) {
      const inner = cursor.nested(() => this.target());
      cursor.expect(')');
      return inner;
    }
    const name = cursor.expectName().value;
    if (!cursor.accept('.')) return { kind: 'name', name };
    return { kind: 'attribute', name, attribute: cursor.expectName().value };
  }

  private macro(tag: Token, start: number): MacroDefinition {
    const { cursor } = this;
    const name = cursor.expectName();
    const parameters = tag.value === 'macro' || cursor.at('(') ? this.parameters() : [];
    // The host's own tags may have options, as in `{% tag name, adapter='x' %}`.
    if (tag.value !== 'macro') while (!cursor.at('%}')) cursor.next();
    return this.definition(tag, start, name, parameters);
  }

  private callBlock(tag: Token, start: number): Statement {
    const parameters = this.cursor.at('(') ? this.parameters() : [];
    const call = this.expressions.expression();
    if (call.kind !== 'chain' || call.steps.at(-1)?.kind !== 'call') {
      throw this.cursor.fault("expected a call after 'call'", call);
    }
    const caller = this.definition(tag, start, { ...tag, value: 'caller' }, parameters);
    return { kind: 'callBlock', call, caller, start, end: this.cursor.end };
  }

  private definition(
    tag: Token,
    start: number,
    name: Token,
    parameters: readonly Parameter[],
  ): MacroDefinition {
    const { expressions, inLoop } = this;
    const outerNames = expressions.names;
    const names = (expressions.names = new Set());
    this.inLoop = false;
    const body = this.body(tag);
    this.inLoop = inLoop;
    expressions.names = outerNames;
    const uses = (special: string): boolean => {
      if (names.has(special)) outerNames.add(special);
      return names.has(special) && !parameters.some((parameter) => parameter.name === special);
    };
    return {
      name: name.value,
      nameSpan: { start: name.start, end: name.end },
      place: { file: this.file, start, end: this.close(tag) },
      parameters,
      body,
      uses: { varargs: uses('varargs'), kwargs: uses('kwargs'), caller: uses('caller') },
    };
  }

  private parameters(): Parameter[] {
    const { cursor } = this;
    cursor.expect('(');
    return cursor.commaList(')', () => {
      const name = cursor.expectName().value;
      if (cursor.accept(':')) this.skipAnnotation();
      return { name, fallback: cursor.accept('=') ? this.expressions.expression() : undefined };
    });
  }

  private skipAnnotation(): void {
    const { cursor } = this;
    cursor.expectName();
    if (cursor.accept('[')) cursor.commaList(']', () => cursor.nested(() => this.skipAnnotation()));
  }
}
