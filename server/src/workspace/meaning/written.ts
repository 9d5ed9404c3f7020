// What can be told from a file's text alone, while it is unfinished or is never rendered.
import type { Reference } from '../../project/rendering';
import { touches, type Span } from '../../text/span';

/** Longer than any call of `ref` or `source`; it keeps the search short on a huge file. */
const REACH = 400;

const CALL =
  /(?<![\w.])(ref|source)\s*\(\s*(['"])([^'"\n]+)\2\s*(?:,\s*(['"])([^'"\n]+)\4\s*)?(?:,\s*(?:v|version)\s*=\s*['"]?([\w.]+)['"]?\s*)?\)/g;
const OPEN_CALL = /(?<![\w.])(ref|source)\s*\(\s*(?:['"]([^'"\n]*)['"]\s*,\s*)?['"]([\w.-]*)$/;
const WORD_CHARACTER = /[\p{L}\p{N}_$]/u;

/** A `ref` or `source` call with literal arguments. */
export function referenceAt(
  text: string,
  offset: number,
): { readonly reference: Reference; readonly span: Span } | undefined {
  const from = Math.max(0, offset - REACH);
  for (const match of text.slice(from, offset + REACH).matchAll(CALL)) {
    const [call, callee, , first = '', , second, version] = match;
    const span = { start: from + match.index, end: from + match.index + call.length };
    if (!touches(span, offset)) continue;
    if (callee === 'source')
      return { span, reference: { kind: 'source', sourceName: first, name: second ?? '' } };
    const name = second === undefined ? { name: first } : { packageName: first, name: second };
    return { span, reference: { kind: 'ref', ...name, version } };
  }
  return undefined;
}

/** A string argument of `ref` or `source` that is being typed. */
export interface OpenArgument {
  readonly callee: 'ref' | 'source';
  /** The argument before it, if it is the second. */
  readonly after: string | undefined;
  readonly span: Span;
}

export function openArgumentAt(text: string, offset: number): OpenArgument | undefined {
  const match = OPEN_CALL.exec(text.slice(Math.max(0, offset - REACH), offset));
  if (!match) return undefined;
  const [, callee, after, typed = ''] = match;
  const span = { start: offset - typed.length, end: wordAt(text, offset).end };
  return { callee: callee === 'ref' ? 'ref' : 'source', after, span };
}

/** The word that touches an offset; empty if there is none. */
export function wordAt(text: string, offset: number): Span & { readonly text: string } {
  let [start, end] = [offset, offset];
  while (WORD_CHARACTER.test(text.charAt(start - 1))) start -= 1;
  while (WORD_CHARACTER.test(text.charAt(end))) end += 1;
  return { start, end, text: text.slice(start, end) };
}
