import type { Token } from '../../sql/tokenize';
import type { Span } from '../../text/span';
import type { TableName, Unread } from '../operation';
import { isName, isUnclosed, leadingTable, spanOf, statementsIn, without } from './statements';
import type { Statement } from './statements';
import { nameIn, parseStatement, spell, treesIn, type Tree } from './tree';

/** A table that a script names, or a column that can only be that table's. */
export interface Named {
  readonly table: TableName;
  readonly column?: string;
  readonly span: Span;
}

/** What a script of plain SQL reads and writes, apart from the tables that it makes itself. */
export function readScript(text: string): { named: Named[]; unread: Unread[] } {
  const named: Named[] = [];
  const unread: Unread[] = [];
  const made = new Set<string>();
  for (const statement of statementsIn(text)) {
    const query = queryOf(statement, made);
    if (!query) continue;
    const tree = query.some(isUnclosed)
      ? undefined
      : parseStatement((grammar) => spell(query, grammar), ['postgresql', 'mysql', 'transactsql']);
    if (!tree) unread.push({ span: spanOf(statement), reason: 'the statement cannot be parsed' });
    const note: Note = (table, column, qualifier) => {
      if (made.has(table.name.toLowerCase())) return;
      const span = spanOf([tokenFor(query, column ?? table.name, qualifier) ?? spanOf(query)]);
      named.push({ table, span, ...(column !== undefined && { column }) });
    };
    visit(tree, { tables: [], aliases: new Set(), ctes: new Set(), nested: false }, note);
  }
  return { named, unread };
}

type Note = (table: TableName, column?: string, qualifier?: string) => void;

interface Scope {
  /** Innermost first. A subquery or CTE has no table. */
  readonly tables: readonly { readonly alias: string; readonly table: TableName | undefined }[];
  /** The one table that an unqualified column can be of. */
  readonly only?: TableName | undefined;
  readonly aliases: ReadonlySet<string>;
  readonly ctes: ReadonlySet<string>;
  readonly nested: boolean;
}

const QUERIES = ['select', 'insert', 'update', 'delete'];
const NO_QUERIES =
  /^(alter|analyze|begin|call|comment|commit|copy|declare|do|drop|end|grant|pragma|refresh|revoke|rollback|set|start|truncate|use|vacuum)$/;

function queryOf(statement: Statement, made: Set<string>): Statement | undefined {
  if (statement[0]?.key !== 'create')
    return NO_QUERIES.test(statement[0]?.key ?? '') ? undefined : statement;
  const [kind, ...rest] = without(
    statement.slice(1),
    'or replace',
    'temp',
    'temporary',
    'materialized',
  );
  if (kind?.key !== 'table' && kind?.key !== 'view') return undefined;
  const [table, body = []] = leadingTable(without(rest, 'if not exists')) ?? [];
  if (table && isName(rest[0]) && (body[0]?.key !== 'as' || table.schema === undefined))
    made.add(table.name.toLowerCase());
  return body[0]?.key === 'as' ? body.slice(1) : undefined;
}

function visit(value: unknown, scope: Scope, note: Note): void {
  for (const tree of treesIn(value)) {
    if (QUERIES.includes(String(tree.type))) visitQuery(tree, scope, note);
    else if (tree.type === 'column_ref') visitColumn(tree, scope, note);
    else if (tree.type === 'double_quote_string') visitColumn({ column: tree.value }, scope, note);
    else visit(Object.values(tree), scope, note);
  }
}

function visitQuery(query: Tree, outer: Scope, note: Note): void {
  const { with: withs, _next: next, columns, ...clauses } = query;
  const lower = (value: unknown) => nameIn(value)?.toLowerCase() ?? [];
  const ctes = new Set([...outer.ctes, ...treesIn(withs).flatMap(({ name }) => lower(name))]);
  visit([treesIn(withs).map(({ stmt }) => stmt), next], { ...outer, ctes }, note);

  const from = treesIn(query.type === 'delete' ? query.from : [query.table, query.from]);
  const tables = from.map((item) => {
    const [name, schema] = [nameIn(item.table), nameIn(item.schema) ?? nameIn(item.db)];
    const isTable = name !== undefined && (schema !== undefined || !ctes.has(name.toLowerCase()));
    const table = isTable ? { schema, name } : undefined;
    if (table) note(table);
    return { alias: (nameIn(item.as) ?? name ?? '').toLowerCase(), table };
  });
  const scope: Scope = {
    tables: [...tables, ...outer.tables],
    // In a subquery, a name that its table lacks may be the outer query's.
    only: tables.length === 1 && !outer.nested ? tables[0]?.table : undefined,
    aliases: new Set(),
    ctes,
    nested: query.type !== 'insert' && tables.length > 0,
  };
  const written = query.type === 'insert' ? [columns].flat() : treesIn(query.set);
  for (const column of written) visitColumn({ column }, scope, note);
  visit([columns, treesIn(query.set).map((item) => item.value)], scope, note);
  visit(
    from.map(({ expr }) => expr),
    { ...outer, ctes },
    note,
  );
  const aliases = new Set(treesIn(columns).flatMap((column) => lower(column.as)));
  const others = Object.values({ ...clauses, from: from.map(({ on }) => on), set: undefined });
  visit(others, { ...scope, aliases }, note);
}

function visitColumn(reference: Tree, scope: Scope, note: Note): void {
  const [column, qualifier] = [nameIn(reference.column), nameIn(reference.table)?.toLowerCase()];
  if (column === undefined || column === '*') return;
  if (qualifier === undefined && scope.aliases.has(column.toLowerCase())) return;
  const table = qualifier
    ? scope.tables.find(({ alias }) => alias === qualifier)?.table
    : scope.only;
  if (table) note(table, column, qualifier);
}

/** The parser gives no positions, so a name is found again among the tokens. */
function tokenFor(query: Statement, name: string, qualifier?: string): Token | undefined {
  const is = (token: Token | undefined, text: string) =>
    isName(token) && token.text.toLowerCase() === text.toLowerCase();
  return query.find(
    (token, index) =>
      is(token, name) &&
      query[index + 1]?.key !== '.' &&
      query[index - 1]?.key !== 'as' &&
      (qualifier === undefined || is(query[index - 2], qualifier)),
  );
}
