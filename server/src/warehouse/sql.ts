import type { Node } from '../project/node';
import type { Dialect } from '../sql/dialects';
import { WarehouseError } from './error';

/**
 * SQL whose names and values are not spelled yet. A plain string cannot be put into it, so a
 * user's text gets in only through `identifier`, `literal` or, knowingly, `verbatim`:
 *
 *     sql`select ${identifier(name)} from ${relation(node)} where kind = ${literal('a')}`
 */
export interface Sql {
  readonly parts: readonly Part[];
}

type Part =
  | { readonly kind: 'text' | 'string'; readonly text: string }
  | { readonly kind: 'identifier'; readonly name: string; readonly quoted: boolean }
  | { readonly kind: 'relation'; readonly node: Node };

export function sql(texts: TemplateStringsArray, ...values: readonly Sql[]): Sql {
  return {
    parts: texts.flatMap((text, index) => [
      ...verbatim(text).parts,
      ...(values[index]?.parts ?? []),
    ]),
  };
}

/**
 * A name, always written in quotes. Unless it was `quoted` where it was defined, it first takes
 * the case that the dialect gives to bare names.
 */
export function identifier(name: string, quoted = false): Sql {
  return { parts: [{ kind: 'identifier', name, quoted }] };
}

export function literal(value: string | number | boolean | null): Sql {
  if (typeof value === 'string') return { parts: [{ kind: 'string', text: value }] };
  if (typeof value === 'number' && !Number.isFinite(value))
    throw new WarehouseError(`${value} cannot be written in SQL.`);
  // After a minus sign, a bare negative number would start a comment.
  return verbatim(typeof value === 'number' && value < 0 ? `(${value})` : String(value));
}

/** A model, seed, snapshot or source. Give it an alias: an ephemeral model may become a subquery. */
export function relation(node: Node): Sql {
  return { parts: [{ kind: 'relation', node }] };
}

/** Text that is SQL already: ours, or an expression that the user wrote as SQL. Never Jinja. */
export function verbatim(text: string): Sql {
  return { parts: [{ kind: 'text', text }] };
}

export function joined(items: readonly Sql[], separator = ', '): Sql {
  const between = verbatim(separator).parts;
  return {
    parts: items.flatMap(({ parts }, index) => (index > 0 ? [...between, ...parts] : parts)),
  };
}

export function nodesIn({ parts }: Sql): Node[] {
  return parts.flatMap((part) => (part.kind === 'relation' ? [part.node] : []));
}

/** For a console or a script. `nameOf` comes from `relationNames`. */
export function plainSql({ parts }: Sql, dialect: Dialect, nameOf: (node: Node) => string): string {
  return parts
    .map((part) => (part.kind === 'relation' ? nameOf(part.node) : spelled(part, dialect)))
    .join('');
}

/** For dbt: relations are `ref` and `source` calls, and nothing else can be read as Jinja. */
export function templateSql({ parts }: Sql, dialect: Dialect, home?: string): string {
  return parts
    .map((part) =>
      part.kind === 'relation'
        ? `{{ ${referenceTo(part.node, home)} }}`
        : spelled(part, dialect).replace(UNSAFE_IN_TEMPLATE, (run) => `{{ ${jinjaString(run)} }}`),
    )
    .join('');
}

/** The Jinja expression that names a node, in the project called `home`. */
export function referenceTo(
  { kind, name, sourceName = '', packageName, version }: Node,
  home?: string,
): string {
  if (kind === 'source') return `source(${jinjaString(sourceName)}, ${jinjaString(name)})`;
  const versioned = version === undefined ? '' : `, v=${jinjaString(version)}`;
  // A project's own `ref` macro may take one name only.
  const owner = packageName === home ? '' : `${jinjaString(packageName)}, `;
  return `ref(${owner}${jinjaString(name)}${versioned})`;
}

/**
 * `{` opens Jinja, which also rewrites CR. No argument can hold NUL, and on Windows dbt expands
 * `$NAME` and `%NAME%` in its arguments.
 */
const UNSAFE_IN_TEMPLATE = /[{$%\r\0]+/g;

function jinjaString(text: string): string {
  const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `'${text.replace(/[{}$%'\\\p{Cc}]/gu, escape)}'`;
}

function spelled(part: Exclude<Part, { kind: 'relation' }>, dialect: Dialect): string {
  switch (part.kind) {
    case 'text':
      return part.text;
    case 'string':
      return stringLiteral(part.text, dialect);
    case 'identifier':
      return quotedName(part.quoted ? part.name : folded(part.name, dialect), dialect);
  }
}

function stringLiteral(text: string, { backslashEscapes }: Dialect): string {
  if (!backslashEscapes) return `'${text.replaceAll("'", "''")}'`;
  return `'${text.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}'`;
}

function quotedName(name: string, { quote, quotedPaths, backslashEscapes }: Dialect): string {
  // Where a quoted name is a path, as on BigQuery, it has the escapes of a string.
  const inner =
    quotedPaths && backslashEscapes
      ? name.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`)
      : name.replaceAll(quote, quote + quote);
  return quote + inner + quote;
}

function folded(name: string, { folding }: Dialect): string {
  // Any other name can only have been made in quotes.
  if (folding === 'none' || !/^[\p{L}_][\p{L}\p{N}_$]*$/u.test(name)) return name;
  return name.replace(/[a-z]+/gi, (run) =>
    folding === 'upper' ? run.toUpperCase() : run.toLowerCase(),
  );
}
