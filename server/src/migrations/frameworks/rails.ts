import type { Call } from '../code/calls';
import type { Code } from '../code/pieces';
import type { Script } from '../code/script';
import { columnType, typeWritten, type ColumnType } from '../column-type';
import type { TableName } from '../operation';

export function readRails(script: Script): void {
  const visit = (call: Call): boolean => {
    const [first, ...rest] = call.positional;
    const table = script.table(first);
    switch (call.name) {
      case 'down':
        return true;
      case 'revert':
        script.found.skip(call, script.text, '`revert` runs other changes backwards');
        return true;
      case 'execute':
      case 'exec_query':
        return script.sql(call, first);
      case 'drop_table':
        for (const each of call.positional)
          script.add(call, script.table(each), { kind: 'drop_table' });
        return true;
      case 'rename_table':
        return script.renameTable(call, table, rest[0]);
      case 'create_view':
        return script.add(call, table, { kind: 'create_table', complete: false });
      case 'create_table':
      case 'change_table':
        if (call.name === 'create_table')
          script.add(call, table, { kind: 'create_table', complete: false });
        script.walk(call.inside, (inner) => {
          if (inner.receiver === undefined || inner.receiver !== call.binds) return visit(inner);
          return readInBlock(script, inner, table);
        });
        return true;
      default:
        return readColumns(script, call, table, call.name, rest);
    }
  };
  script.forward(['up', 'change'], visit);
}

/** The methods of a table's block, by the statement that does the same. */
const IN_BLOCK: Readonly<Record<string, string>> = {
  column: 'add_column',
  change: 'change_column',
  rename: 'rename_column',
  remove: 'remove_columns',
  references: 'add_reference',
  belongs_to: 'add_reference',
  remove_references: 'remove_reference',
  remove_belongs_to: 'remove_reference',
  timestamps: 'add_timestamps',
  remove_timestamps: 'remove_timestamps',
};
const NO_COLUMN = /index|foreign_key|constraint|^change_|exists/;

function readInBlock(script: Script, call: Call, table: TableName | undefined): true {
  const statement = IN_BLOCK[call.name];
  if (statement?.endsWith('_reference')) {
    for (const name of call.positional) readColumns(script, call, table, statement, [name]);
  } else if (statement) readColumns(script, call, table, statement, call.positional);
  else if (!NO_COLUMN.test(call.name)) {
    const type = typeOf(script, call, call.name);
    for (const name of call.positional)
      script.column(call, table, name, (column) => ({ kind: 'add_column', column, type }));
  }
  return true;
}

function readColumns(
  script: Script,
  call: Call,
  table: TableName | undefined,
  statement: string,
  given: readonly Code[],
): boolean {
  const [first, second] = given;
  const kind = statement.startsWith('add_') ? 'add_column' : 'drop_column';
  switch (statement) {
    case 'remove_column':
      return script.drop(call, table, given.slice(0, 1));
    case 'remove_columns':
      return script.drop(call, table, given);
    case 'rename_column':
      return script.rename(call, table, first, second);
    case 'add_column':
    case 'change_column': {
      const type = typeOf(script, call, script.string(second) ?? '');
      const change = statement === 'add_column' ? statement : 'retype_column';
      return script.column(call, table, first, (column) => ({ kind: change, column, type }));
    }
    case 'add_reference':
    case 'add_belongs_to':
    case 'remove_reference':
    case 'remove_belongs_to': {
      const isPolymorphic = (call.named.get('polymorphic')?.[0]?.text ?? 'false') !== 'false';
      for (const suffix of isPolymorphic ? ['_id', '_type'] : ['_id'])
        script.column(call, table, first, (name) => ({ kind, column: name + suffix }));
      return true;
    }
    case 'add_timestamps':
    case 'remove_timestamps':
      for (const column of ['created_at', 'updated_at']) script.add(call, table, { kind, column });
      return true;
    default:
      return false;
  }
}

/** An integer's `limit` is in bytes. */
const INTEGERS = ['integer', 'tinyint', 'smallint', 'mediumint', 'integer'];

function typeOf(script: Script, { named }: Call, name: string): ColumnType | undefined {
  const [limit, precision, scale] = ['limit', 'precision', 'scale'].map((key) =>
    script.number(named.get(key)),
  );
  // With no limit, a string holds 255 characters on MySQL and any number on Postgres.
  if (name === 'string' && limit === undefined)
    return { shown: name, family: 'text', size: 255, unbounded: true };
  if (name === 'string') return columnType('varchar', limit);
  if (name === 'integer') return columnType(INTEGERS[limit ?? 0] ?? 'bigint');
  return name === 'decimal' ? columnType(name, precision, scale) : typeWritten(name);
}
