import type { Place, Span } from '../text/span';
import { JinjaError } from './errors';
import { endOfString, matchAt, RAW_CLOSING, RAW_OPENING, TAG_OPENING } from './lexer';
import { parseMacro, parseTemplate } from './parse';
import type { MacroDefinition, Template } from './syntax';

/**
 * Finds the top-level `{% tag name ... %} ... {% endtag %}` blocks of a file without parsing their
 * bodies. Text between blocks is ignored. Never throws: a bad block is left out and reported.
 */
export function splitBlocks(source: string, file: string, tags: readonly string[]): BlockFile {
  const blocks: Block[] = [];
  const errors: JinjaError[] = [];
  const report = (message: string, tag: Tag) => errors.push(new JinjaError(message, 'syntax', tag));
  const reportUnclosed = (tag: Tag) => report(`'${tag.word}' has no 'end${tag.word}'`, tag);
  let open: Tag | undefined;
  for (const tag of tagsIn(source)) {
    if (tags.includes(tag.word)) {
      if (open) reportUnclosed(open);
      open = tag;
    } else if (open && tag.word === `end${open.word}`) {
      if (open.name) blocks.push(blockBetween(source, file, open, tag));
      else report(`'${open.word}' needs a name`, open);
      open = undefined;
    }
  }
  if (open) reportUnclosed(open);
  return { blocks, errors };
}

export interface BlockFile {
  readonly blocks: readonly Block[];
  readonly errors: readonly JinjaError[];
}

export interface Block {
  readonly tag: string;
  readonly name: string;
  readonly nameSpan: Span;
  /** From the opening tag to the closing tag. */
  readonly place: Place;
  /** What lies between the two tags, less the whitespace that their `-` signs strip. */
  readonly bodySpan: Span;
  /**
   * The block as a macro (with no parameters, if it has no parenthesised list). Parsed on first
   * use. Throws a `JinjaError` whose `macro` is the place of the fault.
   */
  macro(): MacroDefinition;
  /** The body as a template, with spans in the whole file. Parsed on first use; may throw. */
  template(): Template;
}

interface Tag extends Span {
  readonly word: string;
  readonly name: string;
  readonly nameEnd: number;
}

const TAG_HEAD = /\{%[-+]?\s*(\w+)\s*(\p{ID_Continue}*)/uy;
const INSIDE_TAG = /['"]|[%}]\}|\{[{%]/g;
const LINE_WITH_END_TAG = /\n\{%[-+]?\s*end/;

/** The `{% %}` tags outside comments and raw blocks. A broken tag ends where its head does. */
function* tagsIn(source: string): Generator<Tag> {
  const lastCommentEnd = source.lastIndexOf('#}');
  let rawCanClose = true;
  let offset = 0;
  for (let opening; (opening = matchAt(TAG_OPENING, source, offset));) {
    const start = opening.index;
    offset = start + 2;
    if (opening[0] === '{#') {
      if (offset <= lastCommentEnd) offset = source.indexOf('#}', offset) + 2;
    } else if (opening[0] === '{{') {
      offset = endOfTag(source, offset, '}}') ?? offset;
    } else if (rawCanClose && matchAt(RAW_OPENING, source, start)) {
      const closing = matchAt(RAW_CLOSING, source, offset);
      if (closing) offset = closing.index + closing[0].length;
      else rawCanClose = false;
    } else {
      const [head = '{%', word = '', name = ''] = matchAt(TAG_HEAD, source, start) ?? [];
      const nameEnd = start + head.length;
      offset = endOfTag(source, nameEnd, '%}') ?? nameEnd;
      yield { word, name, nameEnd, start, end: offset };
    }
  }
}

function endOfTag(source: string, from: number, closer: string): number | undefined {
  let offset: number | undefined = from;
  while (offset !== undefined) {
    const found = matchAt(INSIDE_TAG, source, offset);
    if (!found || found[0].startsWith('{')) return undefined;
    if (found[0] === closer) return found.index + 2;
    offset = found[0].length === 1 ? endOfTagString(source, found.index) : found.index + 1;
  }
  return undefined;
}

/** A stray quote pairs with the opening quote of a later block's string, and would hide it. */
function endOfTagString(source: string, start: number): number | undefined {
  const end = endOfString(source, start);
  if (end === undefined || !/\w/.test(source.charAt(end))) return end;
  return LINE_WITH_END_TAG.test(source.slice(start, end)) ? undefined : end;
}

function blockBetween(source: string, file: string, open: Tag, close: Tag): Block {
  const place = { file, start: open.start, end: close.end };
  let body = source.slice(open.end, close.start);
  if (source[open.end - 3] === '-') body = body.trimStart();
  const start = close.start - body.length;
  if (source[close.start + 2] === '-') body = body.trimEnd();
  const bodySpan = { start, end: start + body.length };
  let macro: MacroDefinition | undefined;
  let template: Template | undefined;
  return {
    tag: open.word,
    name: open.name,
    nameSpan: { start: open.nameEnd - open.name.length, end: open.nameEnd },
    place,
    bodySpan,
    macro: () => (macro ??= parseMacroAt(source, place)),
    template: () => (template ??= parseTemplate(source, file, bodySpan)),
  };
}

function parseMacroAt(source: string, place: Place): MacroDefinition {
  try {
    return parseMacro(source, place.file, place);
  } catch (error) {
    if (error instanceof JinjaError) error.macro = { ...place, ...error.span };
    throw error;
  }
}
