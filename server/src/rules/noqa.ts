import type { Edit } from '../text/edit';
import type { Lines } from '../text/lines';
import type { Span } from '../text/span';

/** A `noqa` comment. Spans are offsets of the file. */
export interface Directive {
  /** `line` silences its own line; `disable` and `enable` open and close a range. */
  readonly action: 'line' | 'disable' | 'enable';
  /** From `noqa` to the end of its last code. */
  readonly span: Span;
  /** As written, other tools' included. None for a bare `noqa`, or for `all`. */
  readonly codes: readonly (Span & { readonly text: string })[];
  /** The words before the directive, in the same comment. */
  readonly reason: string | undefined;
}

const PREFIXES = ['grainline_', 'dblect_'];

export function codeOf(rule: string): string {
  return `GRAINLINE_${rule.toUpperCase()}`;
}

/** The directive in a comment that starts at `offset` of the file, its marks included. */
export function directiveIn(comment: string, offset: number): Directive | undefined {
  const found =
    /(?:^\/\*|--|#|\/\/)\s*(noqa)(?![\w-])(?:\s*:\s*(?:(disable|enable)\s*=\s*)?)?/di.exec(comment);
  const start = found?.indices?.[1]?.[0];
  if (!found || start === undefined) return undefined;
  const codes: Directive['codes'][number][] = [];
  let end = start + 'noqa'.length;
  if (found[0].includes(':')) {
    const next = /(\w+(?:\.\w+)*(?:\.?\*(?!\/))?)(\s*,\s*)?/y;
    next.lastIndex = found.index + found[0].length;
    for (let code = next.exec(comment); code?.[1]; code = code[2] ? next.exec(comment) : null) {
      end = code.index + code[1].length;
      codes.push({ start: offset + code.index, end: offset + end, text: code[1] });
    }
  }
  const action = (found[2]?.toLowerCase() ?? 'line') as Directive['action'];
  const reason = comment
    .slice(0, found.index)
    .replace(/^(?:--|#|\/\/|\/\*)/, '')
    .trim();
  const all = action !== 'line' && codes.some(({ text }) => text.toLowerCase() === 'all');
  return {
    action,
    span: { start: offset + start, end: offset + end },
    codes: all ? [] : codes,
    reason: reason || undefined,
  };
}

/** Whether a code names a rule. SQLFluff allows a closing `*`. */
export function namesRule(code: string, rule: string): boolean {
  const lower = code.toLowerCase();
  return PREFIXES.some((prefix) =>
    lower.endsWith('*')
      ? lower.startsWith(prefix.slice(0, -1)) && (prefix + rule).startsWith(lower.slice(0, -1))
      : lower === prefix + rule,
  );
}

/** The rule that a `GRAINLINE_` code is meant to name, whether or not there is one. */
export function ownRuleIn(code: string): string | undefined {
  return /^grainline_([\w.]+)$/.exec(code.toLowerCase())?.[1];
}

/** Takes a rule's code out. With the last code goes the directive, for a bare one silences all. */
export function removingCode({ codes, span }: Directive, rule: string, lines: Lines): Edit {
  const index = codes.findIndex(({ text }) => ownRuleIn(text) === rule);
  const [before, code, after] = [codes[index - 1], codes[index], codes[index + 1]];
  if (code && after) return { start: code.start, end: after.start, text: '' };
  if (code && before) return { start: before.end, end: code.end, text: '' };
  const number = lines.lineAt(span.start);
  const line = lines.span(number);
  const [head, tail] = [
    lines.text.slice(line.start, span.start),
    lines.text.slice(span.end, line.end),
  ];
  const opening = /\s*(--|#|\/\/|\/\*)\s*$/.exec(head);
  const closing = (opening?.[1] === '/*' ? /^\s*\*\// : /^\s*$/).exec(tail);
  // Words after the code stay, as a plain comment.
  if (!opening || !closing)
    return { start: span.start, end: span.end + tail.search(/\S|$/), text: '' };
  const [start, end] = [line.start + opening.index, span.end + closing[0].length];
  const wholeLine = start === line.start && end === line.end;
  return { start, end: wholeLine ? lines.span(number + 1).start : end, text: '' };
}

/** The directive that silences a finding on lines `first` to `last`, if one does. */
export function silencer(
  directives: readonly Directive[],
  { rule, first, last }: { rule: string; first: number; last: number },
  lineAt: (offset: number) => number,
): Directive | undefined {
  let disabledBy: Directive | undefined;
  for (const directive of directives) {
    const line = lineAt(directive.span.start);
    const bare = directive.codes.length === 0;
    if (!bare && !directive.codes.some(({ text }) => namesRule(text, rule))) continue;
    if (directive.action === 'line') {
      if (line >= first && line <= (bare ? first : last)) return directive;
    } else if (line <= first) {
      disabledBy = directive.action === 'disable' ? directive : undefined;
    }
  }
  return disabledBy;
}
