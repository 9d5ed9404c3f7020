import { MarkupKind, type MarkupContent } from 'vscode-languageserver';
import type { Place } from '../../text/span';
import type { Analysis } from '../../workspace/analysis';
import { uriOf } from '../uris';

/** Paragraphs. Only this file writes Markdown, so nothing from a project can become markup. */
export type Card = readonly Line[];
export type Line = readonly Part[];

/** A string is plain text. A link finds its place only if it is shown, as that can read a model. */
export type Part =
  | string
  | { readonly kind: 'code'; readonly text: string }
  | { readonly kind: 'strong' | 'emphasis'; readonly parts: Line }
  | { readonly kind: 'link'; readonly parts: Line; readonly to: () => Place | undefined };

/** No real name is longer; an expression or a value that stands in for one may be. */
const MAX_CODE_LENGTH = 120;

/** Links are written only if there is an analysis to find their lines with. */
export function markupOf(card: Card, kind: MarkupKind, linking?: Analysis): MarkupContent {
  const lines = card.filter((line) => line.length > 0);
  return kind === MarkupKind.Markdown
    ? { kind, value: lines.map((line) => paragraph(line, linking)).join('\n\n') }
    : { kind, value: lines.map(plainText).join('\n') };
}

/** The first format that a client lists is the one it prefers. */
export function preferredKind(formats: readonly MarkupKind[] | undefined): MarkupKind {
  return formats?.[0] === MarkupKind.Markdown ? MarkupKind.Markdown : MarkupKind.PlainText;
}

export function plainText(line: Line): string {
  return line
    .map((part) => {
      if (typeof part === 'string') return flattened(part);
      return part.kind === 'code' ? flattened(part.text) : plainText(part.parts);
    })
    .join('');
}

export function code(text: string): Part {
  return { kind: 'code', text: cut(text, MAX_CODE_LENGTH) };
}

export function strong(...parts: Line): Part {
  return { kind: 'strong', parts };
}

export function emphasis(...parts: Line): Part {
  return { kind: 'emphasis', parts };
}

export function link(parts: Line, to: () => Place | undefined): Part {
  return { kind: 'link', parts, to };
}

/** Text in which names stand between backticks. */
export function phrase(text: string): Line {
  const pieces = text.split('`');
  if (pieces.length % 2 === 0) return [text];
  return pieces.map((piece, index) => (index % 2 === 1 ? code(piece) : piece));
}

/** "a, b and 3 more". */
export function series(items: readonly Line[], most: number, last = ' and '): Line {
  const shown =
    items.length > most + 1 ? [...items.slice(0, most), [`${items.length - most} more`]] : items;
  return shown.flatMap((item, index) =>
    index === 0 ? item : [index === shown.length - 1 ? last : ', ', ...item],
  );
}

/** One line of at most `length` characters, ended at a word where one is near. */
export function cut(text: string, length: number): string {
  const whole = flattened(text).trim();
  if (whole.length <= length) return whole;
  const start = whole.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '');
  const space = start.lastIndexOf(' ');
  return `${space > length * 0.75 ? start.slice(0, space) : start}…`;
}

function paragraph(line: Line, linking: Analysis | undefined): string {
  // These open a list or a rule only at the start of a line.
  return markdown(line, linking)
    .trim()
    .replace(/^(\d*)([-+.)=])/, '$1\\$2');
}

function markdown(line: Line, linking: Analysis | undefined): string {
  let result = '';
  for (const part of line) {
    const next = typeof part === 'string' ? escaped(part) : marked(part, linking);
    // Two code spans that touch would be read as one with another fence.
    result += result.endsWith('`') && next.startsWith('`') ? ` ${next}` : next;
  }
  return result;
}

function marked(part: Exclude<Part, string>, linking: Analysis | undefined): string {
  if (part.kind === 'code') return part.text === '' ? '' : `\`${part.text.replaceAll('`', "'")}\``;
  const inner = markdown(part.parts, linking);
  if (part.kind !== 'link') return part.kind === 'strong' ? `**${inner}**` : `*${inner}*`;
  const place = linking && part.to();
  if (!place) return inner;
  const target = uriOf(place.file).replaceAll('(', '%28').replaceAll(')', '%29');
  const line = place.start === 0 ? 0 : linking.lines(place.file).lineAt(place.start);
  return `[${inner}](${target}#L${line + 1})`;
}

/** Also breaks the bare addresses that renderers turn into links. */
function escaped(text: string): string {
  return flattened(text).replace(
    /[\\`*[\]<>#!|~&$@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi,
    '\\$&',
  );
}

function flattened(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ');
}
