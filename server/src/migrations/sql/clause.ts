import { words } from '../../text/words';
import { columnType, type ColumnType } from '../column-type';
import type { Change } from '../operation';
import { after, commaSeparated, isName, leadingTable, parenthesised, without } from './statements';
import type { Statement } from './statements';
import { nameIn, parseStatement, quote, spell, treesIn, type Grammar, type Tree } from './tree';

/**
 * What one clause of ALTER TABLE does to names and types; undefined if it cannot be read.
 * node-sql-parser refuses much that real migrations say, such as CASCADE, `RENAME a TO b` and many
 * defaults, so it is given the clause in a plain form with only what matters here.
 */
export function changesOf(clause: Statement): Change[] | undefined {
  const verb = clause[0]?.key ?? '';
  const isColumn = clause[1]?.key === 'column';
  const rest = without(clause.slice(1), 'column', 'if exists', 'if not exists');
  if (!VERBS.has(verb)) return HARMLESS_VERBS.has(verb) ? movedSchema(clause) : undefined;
  if (!isColumn && isNoColumn(rest)) return [];
  const [list] = parenthesised(rest) ?? [];
  if (list) {
    const each = commaSeparated(list).map((item) => changesOf([...clause.slice(0, 1), ...item]));
    return each.includes(undefined) ? undefined : each.flatMap((changes) => changes ?? []);
  }
  const [first, second, third] = rest;
  if (verb === 'rename' && !isColumn && second?.key !== 'to') {
    const [to, left] = leadingTable(without(rest, 'to', 'as')) ?? [];
    return to && left?.length === 0 ? [{ kind: 'rename_table', to }] : undefined;
  }
  if (!isName(first)) return undefined;
  const column = (grammar: Grammar) => quote(first.text, grammar);
  switch (verb) {
    case 'drop':
      return parse(
        (grammar) =>
          `DROP COLUMN ${column(grammar)}${spell(without(rest.slice(1), 'cascade', 'restrict', 'constraints'), grammar)}`,
      );
    case 'rename':
      if (!isName(third) || rest.length > 3) return undefined;
      return parse(
        (grammar) => `RENAME COLUMN ${column(grammar)} TO ${quote(third.text, grammar)}`,
        ['mysql'],
      );
    case 'change':
      if (!isName(second)) return undefined;
      return typed(
        rest.slice(2),
        (grammar) => `CHANGE ${column(grammar)} ${quote(second.text, grammar)}`,
        ['mysql'],
      );
    case 'add':
      return typed(rest.slice(1), (grammar) => `ADD COLUMN ${column(grammar)}`);
    default: {
      const type = after(without(rest.slice(1), 'set data'), 'type');
      if (!type && COLUMN_SETTINGS.has(second?.key ?? '')) return [];
      if (!second) return undefined;
      return typed(type ?? rest.slice(1), (grammar) =>
        grammar === 'mysql' ? `MODIFY ${column(grammar)}` : `ALTER COLUMN ${column(grammar)} TYPE`,
      );
    }
  }
}

/** The clauses that can change a name or a type. */
export const VERBS = words('add drop rename alter modify change');
const HARMLESS_VERBS = words(`
  algorithm attach auto_increment character charset check cluster coalesce collate comment convert
  default detach disable discard enable engine exchange force import inherit lock no nocheck not of
  order owner partition rebuild remove reorganize replica reset row_format set switch truncate
  validate with`);
const CONSTRAINTS = words(
  'constraint primary foreign unique check exclude fulltext spatial default',
);
const COLUMN_SETTINGS = words('set drop add reset restart options not null default');
const TYPE_WORDS = words('varying precision');

/** `key` and `index` are names of columns in Postgres, and start an index in MySQL. */
function isNoColumn([first, second, third, fourth]: Statement): boolean {
  if (CONSTRAINTS.has(first?.key ?? '')) return true;
  if (!['key', 'index', 'partition'].includes(first?.key ?? '') || !second) return false;
  if (second.key === 'cascade' || columnType(second.key)) return false;
  return !(third?.key === '(' && fourth?.kind === 'number');
}

/** `SET SCHEMA` is the only other clause that changes a name. Its table's name is left empty. */
function movedSchema(clause: Statement): Change[] {
  const schema = after(clause, 'set schema')?.[0]?.text;
  return schema === undefined ? [] : [{ kind: 'rename_table', to: { schema, name: '' } }];
}

/** A type that no grammar knows, such as an enum's, is read as one that says nothing of size. */
function typed(
  definition: Statement,
  lead: (grammar: Grammar) => string,
  grammars?: readonly Grammar[],
): Change[] | undefined {
  const length = TYPE_WORDS.has(definition[1]?.key ?? '') ? 2 : 1;
  const name = definition
    .slice(0, length)
    .map(({ text }) => text)
    .join(' ');
  const [inside = [], rest = definition.slice(length)] =
    parenthesised(definition.slice(length)) ?? [];
  const isSized = columnType(name) !== undefined && !['[', 'array'].includes(rest[0]?.key ?? '');
  const sizes = inside.filter(({ kind }) => kind === 'number').map(({ text }) => text);
  const type = sizes.length > 0 ? `${name}(${sizes.join(', ')})` : name;
  const sized = isSized ? parse((grammar) => `${lead(grammar)} ${type}`, grammars) : undefined;
  if (sized) return sized;
  const fallback = isSized ? columnType(name, ...sizes.slice(0, 2).map(Number)) : undefined;
  return parse((grammar) => `${lead(grammar)} boolean`, grammars)?.map((change) =>
    'type' in change ? { ...change, type: fallback } : change,
  );
}

function parse(
  clause: (grammar: Grammar) => string,
  grammars: readonly Grammar[] = ['postgresql', 'mysql'],
): Change[] | undefined {
  const tree = parseStatement((grammar) => `ALTER TABLE t ${clause(grammar)}`, grammars);
  const [action] = treesIn(tree?.expr);
  const column = nameIn(action?.column);
  if (!action || column === undefined) return undefined;
  const [old, type] = [nameIn(action.old_column), typeIn(action)];
  if (action.action === 'drop') return [{ kind: 'drop_column', column }];
  if (action.action === 'add') return [{ kind: 'add_column', column, type }];
  const renames: Change[] = old ? [{ kind: 'rename_column', column: old, to: column }] : [];
  return action.action === 'rename'
    ? renames
    : [...renames, { kind: 'retype_column', column, type }];
}

function typeIn(action: Tree): ColumnType | undefined {
  const [{ dataType, length, scale } = {}] = treesIn(action.definition);
  const number = (value: unknown) => (typeof value === 'number' ? value : undefined);
  return typeof dataType === 'string'
    ? columnType(dataType, number(length), number(scale))
    : undefined;
}
