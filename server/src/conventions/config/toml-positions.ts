import type { YamlPath } from '../../project/node';
import type { Span } from '../../text/span';

type Path = YamlPath['path'];

/**
 * Where a value of a valid TOML document is written, or the nearest value above it. The parser that
 * reads the values gives no positions.
 */
export function tomlSpan(text: string, path: Path, part: 'key' | 'value'): Span | undefined {
  const written = new Scan(text).document();
  for (let depth = path.length; depth > 0; depth--) {
    const found = written.get(JSON.stringify(path.slice(0, depth)));
    if (found) return found[part];
  }
  return undefined;
}

interface Token extends Span {
  readonly text: string;
}

const TOKEN =
  /#.*|"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|[[\]{}=,.\n]|[^\s[\]{}=,.#"']+/g;

class Scan {
  private readonly tokens: Token[];
  private at = 0;
  private readonly written = new Map<string, { key: Span; value: Span }>();
  /** How many tables each `[[array]]` has so far. */
  private readonly lengths = new Map<string, number>();

  constructor(text: string) {
    this.tokens = [...text.matchAll(TOKEN)]
      .filter(([token]) => !token.startsWith('#'))
      .map(({ 0: token, index }) => ({ text: token, start: index, end: index + token.length }));
  }

  document() {
    let table: Path = [];
    while (this.at < this.tokens.length) {
      if (this.take('[')) table = this.header();
      else if (!this.take('\n')) this.pair(table);
    }
    return this.written;
  }

  private header(): Path {
    const isArray = this.take('[');
    const { names, span } = this.key();
    const path: (string | number)[] = [];
    for (const [index, name] of names.entries()) {
      path.push(name);
      this.note(path, span, span);
      const id = JSON.stringify(path);
      if (isArray && index === names.length - 1)
        this.lengths.set(id, (this.lengths.get(id) ?? 0) + 1);
      const length = this.lengths.get(id);
      if (length !== undefined) path.push(length - 1);
    }
    this.note(path, span, span);
    while (this.take(']'));
    return path;
  }

  private pair(table: Path): void {
    const { names, span } = this.key();
    this.take('=');
    const path = [...table, ...names];
    this.note(path, span, this.value(path));
  }

  private key(): { names: string[]; span: Span } {
    const from = this.at;
    const names: string[] = [];
    do names.push(this.tokens[this.at++]?.text.replace(/^["']|["']$/g, '') ?? '');
    while (this.take('.'));
    return { names, span: this.since(from) };
  }

  private value(path: Path): Span {
    const from = this.at;
    if (this.take('[')) {
      for (let index = 0; this.hasItem(']'); index++) {
        const span = this.value([...path, index]);
        this.note([...path, index], span, span);
      }
    } else if (this.take('{')) while (this.hasItem('}')) this.pair(path);
    else {
      do this.at++;
      while (!/^[,\]}\n]$/.test(this.tokens[this.at]?.text ?? '\n'));
    }
    return this.since(from);
  }

  private hasItem(closing: string): boolean {
    while (this.take(',') || this.take('\n'));
    return this.at < this.tokens.length && !this.take(closing);
  }

  private take(text: string): boolean {
    const isNext = this.tokens[this.at]?.text === text;
    if (isNext) this.at++;
    return isNext;
  }

  private since(from: number): Span {
    const start = this.tokens[from]?.start ?? 0;
    return { start, end: this.tokens[this.at - 1]?.end ?? start };
  }

  private note(path: Path, key: Span, value: Span): void {
    const id = JSON.stringify(path);
    if (!this.written.has(id)) this.written.set(id, { key, value });
  }
}
