import { JinjaError } from '../../jinja/errors';
import { tokenize as tokenizeJinja } from '../../jinja/lexer';
import type { Code } from '../../project/resources/resource';
import type { Dialect } from '../../sql/dialects';
import { parseQuery } from '../../sql/parse';
import type { Expression, From, Join, Name, Query, Select } from '../../sql/syntax';
import { type Token, tokenize } from '../../sql/tokenize';
import type { Span } from '../../text/span';

/** Something in a model's own text that a team may have banned. */
export interface Mark {
  readonly kind: 'star' | 'table' | 'cross join' | 'bare join' | 'bare unnest' | 'constant join';
  readonly span: Span;
}

/**
 * Reads the template and not its rendering, as dbt-bouncer does: every branch of an `if` counts,
 * and nothing that a macro writes. If that is no valid SQL, only the plainest cases are found.
 */
export function marksIn(code: Code, dialect: Dialect): readonly Mark[] {
  const kept = known.get(code);
  if (kept?.dialect === dialect) return kept.marks;
  const sql = withoutJinja(code.text);
  const parsed = parseQuery(sql, dialect);
  const marks =
    'query' in parsed
      ? [...inTree(parsed.query, sql)]
      : [...inTokens(tokenize(sql, dialect), code.text)];
  marks.sort((first, second) => first.span.start - second.span.start);
  known.set(code, { dialect, marks });
  return marks;
}

/** Three checks ask in turn. */
const known = new WeakMap<Code, { readonly dialect: Dialect; readonly marks: readonly Mark[] }>();

/** The same offsets, with a name in place of each `{{ }}` but `config`, and other tags blank. */
function withoutJinja(template: string): string {
  let tokens;
  try {
    tokens = tokenizeJinja(template, { start: 0, end: template.length });
  } catch (error) {
    if (error instanceof JinjaError) return template;
    throw error;
  }
  let sql = '';
  let opening: number | undefined;
  for (const [index, { type, value, start, end }] of tokens.entries()) {
    if (type === 'text') sql = sql.padEnd(start) + template.slice(start, end);
    else if (type !== 'symbol') continue;
    else if (value === '{{') opening = tokens[index + 1]?.value === 'config' ? undefined : start;
    else if (value === '}}' && opening !== undefined) sql = sql.padEnd(opening).padEnd(end, '_');
  }
  // A tag that is a whole CTE stands for a query.
  return sql.replace(/(\bas\s*\(\s*)(_{8,})(?=\s*\))/gi, (all, before: string) =>
    `${before}select 1`.padEnd(all.length),
  );
}

function* inTree(query: Query, sql: string): Generator<Mark> {
  const waiting: object[] = [query];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    for (const child of Object.values(next) as unknown[]) {
      if (typeof child === 'object' && child !== null) waiting.push(child);
    }
    const node = next as Select | From | { readonly kind?: undefined };
    if (node.kind === 'select') {
      for (const { kind, span } of node.items) {
        // Pipe syntax and PIVOT imply a star that nobody wrote.
        if (kind === 'star' && span.end > span.start) yield { kind, span };
      }
    } else if (node.kind === 'table') yield* qualified(node.path);
    else if (node.kind === 'function' && !node.lateral) yield* qualified(node.call.path);
    else if (node.kind === 'join') yield* unconditional(node, sql);
  }
}

function* qualified([first, ...others]: readonly Name[]): Generator<Mark> {
  const last = others.at(-1);
  if (first && last) yield { kind: 'table', span: { start: first.span.start, end: last.span.end } };
}

function* unconditional(join: Join, sql: string): Generator<Mark> {
  const { written, method, keywords: span, right, on } = join;
  if (method === 'lateral view' || method === 'positional' || method === 'asof') return;
  const isBare = written === 'comma' || written === 'bare';
  // dbt-bouncer's parser reads a lone JOIN with no condition as CROSS JOIN.
  const isLone = isBare && sql.slice(span.start, span.end).toLowerCase() === 'join';
  if (written === 'cross' || isLone) yield { kind: 'cross join', span };
  else if (isBare) yield { kind: right.kind === 'function' ? 'bare unnest' : 'bare join', span };
  else if (on && isConstant(on)) yield { kind: 'constant join', span: on.span };
}

function isConstant(condition: Expression): boolean {
  const isEquality = condition.kind === 'operation' && condition.operator === '=';
  const parts = isEquality ? condition.operands : [condition];
  return parts.every((part) => part.kind === 'literal' && part.type !== 'null');
}

function* inTokens(tokens: readonly Token[], template: string): Generator<Mark> {
  const keyAt = (index: number) => tokens[index]?.key;
  const isName = (token: Token | undefined) =>
    token?.kind === 'word' && template[token.start] !== '{';
  const calls: (string | undefined)[] = [];
  for (const [at, token] of tokens.entries()) {
    const [key, before] = [token.key, keyAt(at - 1)];
    if (key === '(') calls.push(before);
    else if (key === ')') calls.pop();
    else if (key === '*') {
      const isModified = before === 'all' || before === 'distinct';
      if (keyAt(at - (isModified ? 2 : 1)) === 'select') yield { kind: 'star', span: token };
    } else if (key === 'join' && before === 'cross') {
      yield { kind: 'cross join', span: { start: tokens[at - 1]?.start ?? 0, end: token.end } };
    }
    const startsRelation =
      key === 'join' || (key === 'from' && before !== 'distinct' && !TAKE_FROM.has(calls.at(-1)));
    const first = tokens[at + 1];
    if (!startsRelation || !first || !isName(first)) continue;
    let last = at + 1;
    while (keyAt(last + 1) === '.' && isName(tokens[last + 2])) last += 2;
    const end = tokens[last]?.end ?? first.end;
    if (end > first.end) yield { kind: 'table', span: { start: first.start, end } };
  }
}

/** Functions in whose brackets FROM comes before a column. */
const TAKE_FROM = new Set<string | undefined>(['extract', 'overlay', 'substring', 'trim']);
