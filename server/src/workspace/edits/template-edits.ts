import type { Rendered } from '../../jinja/rendered';
import type { FixEdit } from '../../rules/rule';
import type { Dialect } from '../../sql/dialects';
import { tokenize } from '../../sql/tokenize';
import { inOrder, overlap, type Edit } from '../../text/edit';
import type { Lines } from '../../text/lines';
import { encloses, type Span } from '../../text/span';

export interface Template {
  readonly lines: Lines;
  readonly rendered: Rendered;
  readonly dialect: Dialect;
}

/**
 * The template's edits for edits to its rendered SQL. Only verbatim text is rewritten: a `{{ }}`
 * tag may be copied or moved whole, and a `{% %}` tag stays where it is.
 */
export function templateEdits(edits: readonly FixEdit[], template: Template): Edit[] | undefined {
  const pieces = edits.flatMap(aroundWhatStays);
  const copies = pieces.flatMap(({ parts }) => parts.filter((part) => typeof part !== 'string'));
  const mapped = pieces.map((piece) => templateEdit(piece, copies, template));
  const made = mapped.filter((edit) => edit !== undefined);
  return made.length === mapped.length && !overlap(made) ? made : undefined;
}

/** Splits an edit at the ranges that it copies from within itself, which need not be touched. */
function aroundWhatStays({ span, parts }: FixEdit): FixEdit[] {
  const pieces: FixEdit[] = [];
  let start = span.start;
  let pending: FixEdit['parts'][number][] = [];
  for (const part of parts) {
    if (typeof part === 'string' || !encloses({ start, end: span.end }, part)) {
      pending.push(part);
      continue;
    }
    pieces.push({ span: { start, end: part.start }, parts: pending });
    [start, pending] = [part.end, []];
  }
  pieces.push({ span: { start, end: span.end }, parts: pending });
  return pieces.filter((piece) => piece.span.start < piece.span.end || piece.parts.length > 0);
}

function templateEdit(
  { span, parts }: FixEdit,
  copies: readonly Span[],
  template: Template,
): Edit | undefined {
  const { lines, rendered, dialect } = template;
  const lost = without(span, copies);
  if (lost.some((each) => !rendered.map.toEditable(each))) return undefined;
  const target = span.start === span.end ? pointAt(span.start, rendered) : sourceOf(span, template);
  if (!target) return undefined;
  let text = '';
  for (const part of parts) {
    if (typeof part === 'string') {
      text += part.replace(/\r?\n/g, lines.ending);
      continue;
    }
    const source = sourceOf(part, template);
    if (!source) return undefined;
    text += lines.text.slice(source.start, source.end);
  }
  const comments = lost.flatMap(({ start, end }) => {
    const sql = rendered.text.slice(start, end);
    return tokenize(sql, dialect, { comments: true })
      .filter(({ kind }) => kind === 'comment')
      .map((comment) => sql.slice(comment.start, comment.end).trimEnd());
  });
  return { start: target.start, end: target.end, text: text + kept(comments, target, lines) };
}

function sourceOf(span: Span, { lines, rendered: { map } }: Template): Span | undefined {
  const verbatim = map.toEditable(span);
  if (verbatim) return verbatim;
  const source = map.toSource(span);
  return lines.text.slice(source.start, source.end).includes('{%') ? undefined : source;
}

/** Between two tags there is no verbatim text, but there is still a place to write. */
function pointAt(offset: number, { map }: Rendered): Span {
  const point = { start: offset, end: offset };
  const { end } = map.toSource({ start: Math.max(offset - 1, 0), end: offset });
  return map.toEditable(point) ?? { start: end, end };
}

/** The comments of a replaced range, to follow what replaces it. */
function kept(comments: readonly string[], { end }: Span, lines: Lines): string {
  const line = lines.lineAt(end);
  const indent = /^\s*/.exec(lines.line(line))?.[0] ?? '';
  const endsLine = lines.text.slice(end, lines.span(line).end).trim() === '';
  return comments
    .map((comment, index) => {
      const closed = comment.startsWith('/*') || (endsLine && index === comments.length - 1);
      return ` ${comment}${closed ? '' : lines.ending + indent}`;
    })
    .join('');
}

function without(span: Span, others: readonly Span[]): Span[] {
  const rest: Span[] = [];
  let start = span.start;
  for (const other of inOrder(others)) {
    rest.push({ start, end: Math.min(other.start, span.end) });
    start = Math.max(start, other.end);
  }
  return [...rest, { start, end: span.end }].filter((each) => each.start < each.end);
}
