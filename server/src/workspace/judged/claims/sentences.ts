import type { Place, Span } from '../../../text/span';

export interface Sentence {
  /** On one line, with escapes decoded. */
  readonly text: string;
  readonly place: Place;
}

/**
 * A stretch of a file with its syntax blanked out. It is as long as what it stands for, so an
 * offset in it is an offset in the file.
 */
export interface Passage {
  readonly file: string;
  readonly start: number;
  readonly text: string;
}

/** Pads a decoded escape to its written length. The segmenter passes over it. */
export const FILLER = '\u2060';

export function blanked(text: string): string {
  return text.replace(/[^\r\n]/g, ' ');
}

/** Reads prose as Markdown. Headings, code blocks, banners and TODO notes give no sentences. */
export function sentencesIn({ file, start, text }: Passage): Sentence[] {
  const prose = text.replace(/<!--[^]*?-->/g, blanked);
  return blocksIn(prose).flatMap((block) =>
    split(prose, block).map((span) => ({
      text: oneLine(prose.slice(span.start, span.end)),
      place: { file, start: start + span.start, end: start + span.end },
    })),
  );
}

export function oneLine(text: string): string {
  return text.replaceAll(FILLER, '').replace(/\s+/g, ' ').trim();
}

const segmenters: Partial<Record<'word' | 'sentence', Intl.Segmenter>> = {};

/** The first segmenter loads ICU's data, which start-up should not wait for. */
function segments(text: string, granularity: 'word' | 'sentence'): Intl.Segments {
  return (segmenters[granularity] ??= new Intl.Segmenter('en', { granularity })).segment(text);
}

/** Scripts that are written without spaces have words too. */
export function hasWords(text: string, count: number): boolean {
  let seen = 0;
  for (const { isWordLike } of segments(text, 'word'))
    if (isWordLike && ++seen >= count) return true;
  return false;
}

const FENCE = /^(?:```|~~~)/;
const HEADING = /^#{1,6}\s/;
/** `-----`, or `=== Title ===`. Markdown's bold and `--flag` have only two. */
const BANNER = /^[^\p{L}\p{N}]*$|^([-=*#~_+/])\1{2,}.*\1{3,}$/u;
const LIST_MARKER = /^(?:[-*+•]|\(?\d{1,2}[.)]|[a-z]\))\s+(?:\[[ x]\]\s+)?/;
const TO_DO = /^\W*(?:(?:todo|fixme)\b|(?:to[ -]do|hack|xxx|tbd|wip)\s*[:(-])/i;
const LABEL = /^\**[\p{L}_][\p{L}\p{N}_]*\**:\**\s/u;
const OPENER = /^(?:Also|An?|Each|For|If|It|Note|Only|So|Th(?:e|ere|ese|is)|We|When) /;
const UNFINISHED =
  /(?:[,(&/-]|\b(?:an?|and|are|as|at|by|for|from|in|is|of|on|or|per|that|the|to|with))$/i;
/** Few people wrap their lines at less. */
const NARROWEST_WRAP = 60;

/** The paragraphs, list items and table cells, none of which a sentence can run out of. */
function blocksIn(text: string): Span[] {
  const lines = [...text.matchAll(/([ \t\u2060]*(?:> )?)([^\r\n]*)(?:\r\n?|\n|$)/g)].map(
    ({ 1: margin = '', 2: rest = '', index }) => ({
      start: index + margin.length,
      line: rest.trimEnd(),
    }),
  );
  const width = lines.reduce((most, { line }) => Math.max(most, line.length), NARROWEST_WRAP);
  const blocks: { start: number; end: number }[] = [];
  let [above, fenced] = ['', false];
  for (const { start, line } of lines) {
    const isFence = FENCE.test(line) && !line.slice(3).includes('```');
    if (isFence) fenced = !fenced;
    if (fenced || isFence || HEADING.test(line) || BANNER.test(line)) above = '';
    else if (line.startsWith('|')) {
      for (const { 0: cell, index } of line.matchAll(/[^|]+/g))
        blocks.push({ start: start + index, end: start + index + cell.length });
      above = '';
    } else {
      const marker = LIST_MARKER.exec(line)?.[0] ?? '';
      const [last, end] = [blocks.at(-1), start + line.length];
      if (last && !marker && continues(above, line, width)) last.end = end;
      else blocks.push({ start: start + marker.length, end });
      above = line;
    }
  }
  return blocks;
}

/** A capital that would have fitted on the line above starts a new thought, full stop or not. */
function continues(above: string, line: string, width: number): boolean {
  if (above === '' || TO_DO.test(line)) return false;
  if (UNFINISHED.test(above)) return true;
  if (LABEL.test(line) || OPENER.test(line)) return false;
  return !/^\p{Lu}/u.test(line) || above.length + 1 + line.search(/\s|$/) > width;
}

let unbroken: RegExp | undefined;

/** Stretches whose dots and marks end no sentence. */
function unbrokenStretches(): RegExp {
  return (unbroken ??= new RegExp(
    [
      /`[^`]*`|\([^()]*\)(?=\s*[a-z.,;])|\.{2,}|[.?!](?=[\p{L}\p{N}_=/])/u,
      /\b(?:[Aa]pprox|[Cc]f|[Dd]ept|Dr|[Ee]g|[Ee]sp|[Ee]xcl?|[Ff]ig|[Ii]e|[Ii]ncl|Mrs?|Ms|St|vs|viz)\./u,
      /\b(?:\p{L}\.){2,}|\b(?:[Nn]o|[Ee]x|[Ss]ec|[Vv]ol|pp?)\.(?=\s+\d)/u,
      /\b(?:etc|al|avg|Co|Corp|Inc|Ltd|max|min|misc|resp)\.(?=\s+[^\s\p{Lu}])/u,
    ]
      .map(({ source }) => source)
      .join('|'),
    'gu',
  ));
}

function split(text: string, { start, end }: Span): Span[] {
  const written = text.slice(start, end);
  const masked = written
    .replace(/\s/g, ' ')
    .replace(unbrokenStretches(), (part) => part.replace(/[.?!]/g, '_'))
    // The segmenter wants a capital, and a sentence here often starts with a column's name.
    .replace(/(?<=[.?!]["')*\u2060]{0,8} +)[a-z`*_\d]/g, 'A');
  const spans: Span[] = [];
  for (const { index, segment } of segments(masked, 'sentence')) {
    const piece = written.slice(index, index + segment.length);
    // What follows a TODO in its paragraph describes what is not yet so.
    if (TO_DO.test(piece)) break;
    const [from, to] = [piece.search(/[^\s\u2060]/), piece.trimEnd().length];
    if (/\p{L}/u.test(piece)) spans.push({ start: start + index + from, end: start + index + to });
  }
  return spans;
}
