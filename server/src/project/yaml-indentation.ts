/** A text with spaces added, and the way between its offsets and the original's. */
export interface Reindented {
  readonly text: string;
  toOriginal(offset: number): number;
  fromOriginal(offset: number): number;
}

/** Indentation and dashes, a key, then any anchor or tag: all that comes before a line's value. */
const LINE_HEAD =
  /( *(?:- +)*)((?:"[^"\n]*"|'[^'\n]*'|[^\s"'[{#|>][^\n#]*?):(?:[ \t]+|$))?(?:[&!]\S*[ \t]*)*/my;
const FLOW_TOKEN =
  /"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*(?:''[^']*)*'|#.*|[[\]{}"']|[^\s,:[\]{}][^\n,:[\]{}#]*/g;

/**
 * dbt's parser lets brackets and quoted text continue at any indentation. The standard does not,
 * nor do our parsers, so this indents those lines. That changes no value.
 */
export function reindent(original: string): Reindented {
  const insertions = continuationLines(original);
  let [text, copied] = ['', 0];
  for (const { offset, width } of insertions) {
    text += original.slice(copied, offset) + ' '.repeat(width);
    copied = offset;
  }
  return {
    text: text + original.slice(copied),
    fromOriginal: (offset) =>
      insertions.reduce((sum, each) => sum + (each.offset <= offset ? each.width : 0), offset),
    toOriginal: (offset) =>
      insertions.reduce(
        (left, each) => (left > each.offset ? Math.max(each.offset, left - each.width) : left),
        offset,
      ),
  };
}

/** Bounds the growth of a hostile file. Real ones are indented by less than a fifth of this. */
const MAX_WIDTH = 200;

function continuationLines(text: string): { offset: number; width: number }[] {
  const insertions = [];
  let parentIndent = -1;
  let isInScalar = false;
  for (let start = 0; start < text.length; start = nextLine(text, start)) {
    const line = text.slice(start, nextLine(text, start));
    const indent = line.length - line.trimStart().length;
    if (indent === line.length || (isInScalar && indent > parentIndent)) continue;

    LINE_HEAD.lastIndex = start;
    const [head = '', lead = '', key] = LINE_HEAD.exec(text) ?? [];
    if (key !== undefined) parentIndent = lead.length;
    else if (lead.includes('-')) parentIndent = lead.lastIndexOf('-');
    const first = text.charAt(start + head.length);
    isInScalar = /[^\s#[{"']/.test(first) && line.trim() !== '-' && !line.startsWith('---');
    if (!/[[{"']/.test(first)) continue;

    const end = endOfFlow(text, start + head.length);
    if (end === undefined) break;
    while (nextLine(text, start) < end) {
      start = nextLine(text, start);
      insertions.push({ offset: start, width: Math.min(parentIndent + 2, MAX_WIDTH) });
    }
  }
  return insertions;
}

function nextLine(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

/** Where the bracket or quote at `start` closes, if it does. */
function endOfFlow(text: string, start: number): number | undefined {
  FLOW_TOKEN.lastIndex = start;
  let depth = 0;
  for (let match = FLOW_TOKEN.exec(text); match; match = FLOW_TOKEN.exec(text)) {
    const [token] = match;
    if (token === '"' || token === "'") return undefined;
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    if (depth === 0) return FLOW_TOKEN.lastIndex;
  }
  return undefined;
}
