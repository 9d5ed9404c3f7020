import { words } from '../../text/words';
import { MigrationBuilder, tableNamed, type Migration, type TableName } from '../operation';
import { changesOf, VERBS } from './clause';
import { after, commaSeparated, isUnclosed, leadingTable, parenthesised } from './statements';
import { spanOf, statementsIn, without, type Statement } from './statements';

/** Reads the forward half of a SQL migration. */
export function readSqlMigration(script: string): Migration {
  const text = forwardHalf(script);
  const found = new MigrationBuilder();
  let schema: string | undefined;
  for (const statement of statementsIn(text)) {
    schema = chosenSchema(statement) ?? schema;
    const fault = statement.find(isUnclosed);
    if (!fault && readStatement(statement, schema, found)) continue;
    const span = spanOf(statement);
    const reason = fault?.text.replace('This', 'a').replace(/\.$/, '') ?? whyUnread(statement);
    found.skip(span, text.slice(span.start, span.end), reason);
  }
  return found;
}

function whyUnread(statement: Statement): string {
  const verb = statement[0]?.key ?? '';
  if (CODE.has(verb)) return 'a block of code changes tables';
  if (statement.some(({ unknown }) => unknown)) return 'a part of the statement is computed';
  return verb === 'create' && statement[1]?.key !== 'table'
    ? 'a block of code changes tables'
    : 'the statement cannot be parsed';
}

/** The markers of dbmate, goose, sql-migrate, node-pg-migrate, Play and MyBatis. */
const HALF =
  /^[ \t]*(?:--|#)[- \t]*(?:(?:migrate:|\+goose |\+migrate |!|\/\/ ?@)(up|down|undo)s?\b.*|(up|down)(?: migration)?[- \t]*)$/gim;

/** Blanks the other half, so that offsets stay as they are. */
function forwardHalf(script: string): string {
  const marks = [...script.matchAll(HALF)];
  const parts = marks.map((mark, index) => {
    const part = script.slice(mark.index, marks[index + 1]?.index);
    return (mark[1] ?? mark[2])?.toLowerCase() === 'up' ? part : ' '.repeat(part.length);
  });
  return script.slice(0, marks[0]?.index) + parts.join('');
}

const CODE = words('do call exec execute prepare set declare select if begin');
const OTHER_VERBS = words(`
  ( analyze checkpoint cluster comment commit copy deallocate delete else end flush grant insert
  lock merge notify optimize pragma print reassign refresh reindex release replace reset revoke
  rollback savepoint show start truncate unlock update use vacuum values with`);
const OTHER_OBJECTS = words(`
  aggregate cast collation database default domain event extension foreign function group index
  language materialized operator owned policy proc procedure publication role routine rule schema
  sequence server session statistics subscription synonym system text trigger type user view`);
const RESHAPES = /\b(alter|drop|rename)\s+table\b|\bcreate\s+table\b/i;
/** What follows a table's name in the statements that change its columns. */
const COLUMN_WORK =
  /\b(add|drop|alter|rename|modify|change)\s+(?!(table|constraint|index|primary|foreign|unique|key|type|trigger|policy|not|default|value)\b)|\b(drop|create|rename)\s+table\b/i;

/** False if it cannot be read. */
function readStatement(
  statement: Statement,
  schema: string | undefined,
  found: MigrationBuilder,
): boolean {
  const span = spanOf(statement);
  const named = (tokens: Statement): [TableName, Statement] | [] => {
    const [table, rest] = leadingTable(tokens) ?? [];
    return table && rest ? [{ ...table, schema: table.schema ?? schema }, rest] : [];
  };
  const verb = statement[0]?.key ?? '';
  const object = without(statement.slice(1), 'or replace', 'unlogged', 'virtual', 'materialized');
  const kind = object[0]?.key ?? '';
  const rest = without(object.slice(1), 'if exists', 'if not exists', 'only');

  if (verb === 'alter' && kind === 'table') {
    const [table, clauses = []] = named(rest);
    return table !== undefined && readAlter(table, clauses, statement, found);
  }
  if (verb === 'create' && (kind === 'table' || kind === 'view')) {
    const [table, body = []] = named(rest);
    if (table) readCreate(table, kind === 'table' ? body : [], statement, found);
    return table !== undefined;
  }
  if ((verb === 'drop' || verb === 'rename') && kind === 'table') {
    return commaSeparated(rest).every((item) => {
      const [table, tail] = named(item);
      const [to] = named(after(tail ?? [], 'to') ?? []);
      if (!table || (verb === 'rename' && !to)) return false;
      found.add(span, table, to ? { kind: 'rename_table', to } : { kind: 'drop_table' });
      return true;
    });
  }
  if (statement.some(({ text }) => text.toLowerCase() === 'sp_rename'))
    return readSpRename(statement, found);
  if (verb === 'alter' || verb === 'drop') return OTHER_OBJECTS.has(kind) || /^temp/.test(kind);
  if (verb !== 'create' && !CODE.has(verb)) return OTHER_VERBS.has(verb);
  const text = statement.map((token) => token.text).join(' ');
  return !(RESHAPES.test(text) && COLUMN_WORK.test(text));
}

function readAlter(
  table: TableName,
  tokens: Statement,
  statement: Statement,
  found: MigrationBuilder,
): boolean {
  const clauses = commaSeparated(without(tokens, '*'));
  let lead: Statement = [];
  for (const clause of clauses) {
    // T-SQL says ADD or DROP COLUMN once for a list.
    const continues = clause.length === 1 || lead[0]?.key === 'add' || clause[0]?.kind === 'quoted';
    const own = changesOf(clause);
    const isVerb = VERBS.has(clause[0]?.key ?? '');
    const changes =
      own ??
      (continues && !isVerb && lead.length > 0 ? changesOf([...lead, ...clause]) : undefined);
    if (!changes) return false;
    if (isVerb) lead = clause.slice(0, clause[1]?.key === 'constraint' ? 2 : 1);
    for (const change of changes) {
      const moves = change.kind === 'rename_table' && change.to.name === '';
      found.add(
        spanOf(clauses.length === 1 ? statement : clause),
        table,
        moves ? { ...change, to: { ...change.to, name: table.name } } : change,
      );
    }
  }
  return clauses.length > 0;
}

function readCreate(
  table: TableName,
  body: Statement,
  statement: Statement,
  found: MigrationBuilder,
): void {
  const [list = [], options = []] = parenthesised(body) ?? [];
  const items = commaSeparated(list);
  const span = spanOf(statement);
  const add = { ...span, kind: 'word', text: 'add', key: 'add', unknown: false } as const;
  const columns = items.map((item) =>
    item[0]?.key === 'like' ? undefined : changesOf([add, ...item]),
  );
  const borrows = options.some(({ key }) => key === 'inherits' || key === 'select');
  const complete = items.length > 0 && !borrows && !columns.includes(undefined);
  found.add(span, table, { kind: 'create_table', complete });
  for (const change of columns.flatMap((each) => each ?? [])) found.add(span, table, change);
}

function readSpRename(statement: Statement, found: MigrationBuilder): boolean {
  const [old, to, kind = 'object'] = statement
    .filter((token) => token.kind === 'string')
    .map(({ text }) => text.replace(/[[\]]/g, ''));
  if (old === undefined || to === undefined) return false;
  const [span, dot] = [spanOf(statement), old.lastIndexOf('.')];
  if (kind.toLowerCase() === 'column') {
    const column = old.slice(dot + 1);
    found.add(span, tableNamed(old.slice(0, dot)), { kind: 'rename_column', column, to });
  } else if (kind.toLowerCase() === 'object') {
    found.add(span, tableNamed(old), { kind: 'rename_table', to: { name: to } });
  }
  return true;
}

/** The schema that later unqualified names are in. */
function chosenSchema(statement: Statement): string | undefined {
  const setting = after(without(after(statement, 'set') ?? [], 'local', 'session'), 'search_path');
  return setting?.[1]?.text.split(',')[0]?.trim() || undefined;
}
