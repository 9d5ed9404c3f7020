import { HOLE, type Span } from '../../text/span';

export type Language = 'javascript' | 'php' | 'python' | 'ruby';

/** A token of application code, or a pair of brackets with what they hold. */
export interface Piece extends Span {
  readonly kind: 'word' | 'string' | 'number' | 'symbol' | 'group';
  /** A string's text as written, between its quotes; a group's opening bracket. */
  readonly text: string;
  /** Where `text` starts in the file. */
  readonly offset: number;
  readonly inside: Code;
  /** Its column, if it is the first on its line. */
  readonly indent: number | undefined;
  /** A string that has values put into it when it runs. */
  readonly interpolated?: boolean;
}

export type Code = readonly Piece[];

const SKIPPED: Record<Language, RegExp> = {
  javascript: /\s+|\/\/.*|\/\*[^]*?\*\//y,
  php: /\s+|\/\/.*|#.*|\/\*[^]*?\*\//y,
  python: /\s+|#.*|\\\r?\n/y,
  ruby: /\s+|#.*|^=begin\b[^]*?^=end\b.*|^__END__$[^]*|\\\r?\n/my,
};
const QUOTE: Record<Language, RegExp> = {
  javascript: /()(["'`])/y,
  php: /()(["'])/y,
  python: /([rbfu]{0,2})("""|'''|["'])/iy,
  ruby: /(:?)(["'`])/y,
};
const HEREDOC: Partial<Record<Language, RegExp>> = {
  php: /<<<[ \t]*(["']?)(\w+)\1/y,
  ruby: /<<(?:[-~]|(?=["'A-Z]))(["']?)([A-Za-z_]\w*)\1/y,
};
const INTERPOLATION: Record<Language, RegExp> = {
  javascript: /\$\{[^}]*\}/g,
  php: /\{\$[^}]*\}|\$[a-z_]\w*/gi,
  python: /\{[^}]*\}/g,
  ruby: /#\{[^}]*\}/g,
};
const WORD = /[\p{L}_$@][\p{L}\p{N}_$]*/uy;
const RUBY_SYMBOL = /:[\p{L}_][\p{L}\p{N}_]*/uy;
const RUBY_PERCENT =
  /%([wiWIqQr]?)(?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]|\{(?:[^{}]|\{[^{}]*\})*\})/y;
const PATTERN = /\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//y;
const SYMBOL = /=>|->|::|[=!<>]==?|[^]/y;
const CLOSING: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

/** Enough of a lexer to tell calls from comments and strings. A fault is the offset of the cause. */
export function piecesOf(text: string, language: Language): Code | { readonly fault: number } {
  const open: { readonly piece: Piece; readonly outer: Piece[] }[] = [];
  let code: Piece[] = [];
  let [at, lineStart] = [0, 0 as number | undefined];
  // The body of a heredoc begins on the next line, and the rest of this one is still code.
  let heredocs: { readonly from: number; readonly to: number } | undefined;
  const match = (pattern: RegExp | undefined) => {
    if (pattern) pattern.lastIndex = at;
    return pattern?.exec(text) ?? undefined;
  };
  const make = (kind: Piece['kind'], end: number, more?: Partial<Piece>): Piece => {
    const indent = lineStart === undefined ? undefined : at - lineStart;
    const written = text.slice(at, end);
    const piece = { kind, start: at, end, text: written, offset: at, inside: [], indent, ...more };
    [at, lineStart] = [end, undefined];
    return piece;
  };
  const string = (offset: number, close: number, end: number, expands: boolean) => {
    const value = text.slice(offset, close);
    const interpolated = expands && value.search(INTERPOLATION[language]) >= 0;
    code.push(make('string', end, { text: value, offset, interpolated }));
  };

  while (at < text.length) {
    let found: RegExpExecArray | undefined;
    const startsValue = code.at(-1)?.kind === 'symbol' || code.length === 0;
    if (heredocs && at >= heredocs.from) {
      at = heredocs.to;
      [heredocs, lineStart] = [undefined, language === 'php' ? undefined : lineStart];
    } else if ((found = match(SKIPPED[language]))) {
      const line = found[0].lastIndexOf('\n');
      if (line >= 0 && !found[0].startsWith('\\')) lineStart = at + line + 1;
      at += found[0].length;
    } else if ((found = match(QUOTE[language]))) {
      const [whole, prefix = '', quote = ''] = found;
      let close = at + whole.length;
      while (close < text.length && !text.startsWith(quote, close))
        close += text[close] === '\\' ? 2 : 1;
      if (close >= text.length) return { fault: at };
      const expands =
        language === 'python'
          ? /f/i.test(prefix)
          : quote === (language === 'javascript' ? '`' : '"');
      string(at + whole.length, close, close + quote.length, expands);
    } else if ((found = match(HEREDOC[language]))) {
      const from = text.indexOf('\n', heredocs?.to ?? at) + 1;
      const ending = new RegExp(`^[ \\t]*${found[2] ?? ''}\\b`, 'm').exec(text.slice(from));
      if (from === 0 || !ending) return { fault: at };
      heredocs = { from: heredocs?.from ?? from, to: from + ending.index + ending[0].length };
      string(from, from + ending.index, at + found[0].length, found[1] !== "'");
    } else if (
      language === 'ruby' &&
      (found = match(RUBY_SYMBOL)) &&
      !/\w/.test(text[at - 1] ?? '')
    ) {
      string(at + 1, at + found[0].length, at + found[0].length, false);
    } else if (language === 'ruby' && (found = match(RUBY_PERCENT))) {
      const end = at + found[0].length;
      string(at + 2 + (found[1] ?? '').length, end - 1, end, found[1] !== 'q');
    } else if ((found = match(WORD))) {
      code.push(make('word', at + found[0].length));
    } else if ((found = match(/\d[\d_]*/y))) {
      code.push(make('number', at + found[0].length));
    } else if (
      startsValue &&
      ['javascript', 'ruby'].includes(language) &&
      (found = match(PATTERN))
    ) {
      code.push(make('symbol', at + found[0].length));
    } else if (CLOSING[text.charAt(at)]) {
      open.push({ piece: make('group', at + 1), outer: code });
      code = [];
    } else if (')]}'.includes(text.charAt(at))) {
      const top = open.pop();
      if (!top || CLOSING[top.piece.text] !== text[at]) return { fault: at };
      top.outer.push({ ...top.piece, end: make('symbol', at + 1).end, inside: code });
      code = top.outer;
    } else code.push(make('symbol', at + (match(SYMBOL)?.[0].length ?? 1)));
  }
  return open[0] ? { fault: open[0].piece.start } : code;
}

/** A string as SQL, at its own length: escapes give way to spaces, and values to holes. */
export function sqlOf({ text, interpolated }: Piece, language: Language): string {
  const filled = interpolated
    ? text.replace(INTERPOLATION[language], (value) => HOLE.repeat(value.length))
    : text;
  let isOpen = false;
  return filled.replace(/\\(["'`])|\\[ntr\n]/g, (_, quote: string | undefined) => {
    if (quote === undefined) return ' \n';
    isOpen = !isOpen;
    return isOpen ? ` ${quote}` : `${quote} `;
  });
}

export function is(piece: Piece | undefined, text: string): boolean {
  return piece?.text === text && piece.kind !== 'string';
}
