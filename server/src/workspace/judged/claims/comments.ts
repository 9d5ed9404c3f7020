import type { Dialect } from '../../../sql/dialects';
import { tokenize } from '../../../sql/tokenize';
import { encloses, type Span } from '../../../text/span';
import { words } from '../../../text/words';
import { blanked, type Passage } from './sentences';

/** The prose of a template's SQL and Jinja comments, less commented-out code and directives. */
export function commentsIn(file: string, template: string, dialect: Dialect): Passage[] {
  const inJinja: Span[] = [];
  // Jinja is read first, as dbt does, so that a quote or a dash inside a tag means nothing.
  const sql = template.replace(JINJA, (tag, offset: number) => {
    if (tag.startsWith('{#')) inJinja.push({ start: offset, end: offset + tag.length });
    return blanked(tag);
  });
  const inSql = tokenize(sql, dialect, { comments: true }).filter(({ kind }) => kind === 'comment');
  const all = [...inSql, ...inJinja.filter((each) => !inSql.some((it) => encloses(it, each)))];
  return joinedRuns(
    all.sort((a, b) => a.start - b.start),
    template,
  ).map(({ start, end }) => ({ file, start, text: proseOf(template.slice(start, end)) }));
}

const JINJA = /\{#[^]*?#\}|\{\{[^]*?\}\}|\{%[^]*?%\}/g;
const LINE_COMMENT = /^(?:--|\/\/|#)/;

/** Line comments under one another are one text. One that follows code is joined if aligned. */
function joinedRuns(comments: readonly Span[], text: string): Span[] {
  const before = (at: number) => text.slice(text.lastIndexOf('\n', at) + 1, at);
  const isLine = (at: number) => LINE_COMMENT.test(text.slice(at, at + 2));
  const runs: { start: number; end: number }[] = [];
  for (const { start, end } of comments) {
    const last = runs.at(-1);
    const follows =
      last &&
      isLine(last.start) &&
      isLine(start) &&
      /^(?:\r\n?|\n)[ \t]*$/.test(text.slice(last.end, start)) &&
      (before(last.start).trim() === '' || before(last.start).length === before(start).length);
    if (follows) last.end = end;
    else runs.push({ start, end });
  }
  return runs;
}

const DIRECTIVE =
  /^\s*(?:(?:sqlfluff|sqlfmt|fmt|depends_on|pylint|grainline|sqlmesh|spdx-[\w-]+|vim?)\s*:|@formatter|(?:prettier|sql-formatter|dbt-checkpoint)-\w+|noinspection\b|copyright\b|-\*-)/i;
const TRAILING_DIRECTIVE = /(?:--\s*)?\b(?:noqa|trunk-ignore|nosec|nolint)\b.*/i;
/** `--- Title ---`, once its first dashes are gone. */
const BANNER_END = /[-=*#~]{3,}\s*$/;

function proseOf(comment: string): string {
  if (comment.startsWith('/*+')) return '';
  const lines = withoutMarkers(comment)
    .split(/(?<=\n|\r(?!\n))/)
    .map((line) =>
      DIRECTIVE.test(line) || BANNER_END.test(line)
        ? blanked(line)
        : line.replace(TRAILING_DIRECTIVE, blanked),
    );
  const kinds = lines.map(kindOf);
  const hasCode =
    kinds.includes('code') || (lines.length === 1 && CLAUSE.test(lines.join().trim()));
  let above = '';
  return lines
    .map((line, index) => {
      const wraps = /[^.:;\s]\s*$/.test(above);
      const kind = kinds[index];
      const isCode = kind === 'code' || (kind === 'either' && hasCode && !wraps);
      above = isCode ? '' : line;
      return isCode ? blanked(line) : line;
    })
    .join('');
}

function withoutMarkers(comment: string): string {
  if (LINE_COMMENT.test(comment)) return comment.replace(/^[ \t]*(?:-{2,}|\/{2,}|#+)/gm, blanked);
  const starred = comment.startsWith('/*') && !/\n[ \t]*[^*\s]/.test(comment);
  return comment
    .replace(/^(?:\/\*+|\{#+[-+]?)|(?:\*+\/|[-+]?#+\})$/g, blanked)
    .replace(starred ? /^[ \t]*\*+/gm : /^[ \t]*-{2,}/gm, blanked);
}

const KEYWORDS = words(`
  all and as asc between by case cast cross current desc distinct else end except exists false
  first following from full group having ilike in inner interval is join last lateral left like
  limit not null nulls on or order outer over partition preceding qualify right row rows select
  then true unbounded union using when where with`);
/** Words that prose has and SQL does not. */
const ENGLISH =
  /(?<![\w.])(?:an|are|be|because|but|can|each|has|have|it|its|means|must|never|of|only|per|should|so|that|the|these|they|this|was|we|which|will)(?![\w.(])/i;
const SURELY_CODE =
  /^(?:\{[{%]|[,)]|\(?select\b.*(?:\*|\bfrom\b|,$)|order by .* (?:asc|desc)\b|[\w.]*_[\w.]*,$)/i;
const CLAUSE =
  /^(?:select|from|where|and|or|on|when|then|else|case|having|qualify|limit|with|union|(?:group|order|partition) by|(?:(?:left|right|inner|full|cross|outer) )*join)\b/i;
const OPERATOR = /[=<>]|::|\|\||\w\(|\{\{|\b(?:in|as|over) \(|\bas \w+,$/i;

/** `either`: it may be SQL or the end of a wrapped sentence, such as "from orders". */
function kindOf(written: string): 'code' | 'prose' | 'either' {
  const line = written
    .replace(/(?<!\w)'[^']*'|"[^"]*"/g, "''")
    .replace(/\{\{.*?\}\}|\{%.*?%\}/g, '{{}}')
    .replace(/\s--.*/, '')
    .trim();
  if (ENGLISH.test(line) || hasPhrase(line) || /[^.]\.$/.test(line)) return 'prose';
  if (SURELY_CODE.test(line) || OPERATOR.test(line) || /^[\w.]+ as \w*_\w*$/i.test(line))
    return 'code';
  if (CLAUSE.test(line)) return /\w[._]\w|\d|\bis (?:not )?null\b/i.test(line) ? 'code' : 'either';
  return /^[\w.]+(?: as \w+)?$|[,(;]$/i.test(line) ? 'either' : 'prose';
}

/** SQL never has three bare names in a row. */
function hasPhrase(line: string): boolean {
  let run = 0;
  for (const word of line.toLowerCase().split(/\s+/)) {
    const bare = /^[\p{L}_][\p{L}\p{N}_'-]*([,:;.]?)$/u.exec(word);
    run = bare && !KEYWORDS.has(word.replace(/\W$/, '')) ? run + 1 : 0;
    if (run >= 3) return true;
    if (bare?.[1] === ',') run = 0;
  }
  return false;
}
