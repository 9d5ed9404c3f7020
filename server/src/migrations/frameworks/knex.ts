import type { Call } from '../code/calls';
import type { Script } from '../code/script';
import { columnType, typeWritten, type ColumnType } from '../column-type';
import type { TableName } from '../operation';

export function readKnex(script: Script): void {
  script.forward(['up'], (call) => {
    const [first, second] = call.positional;
    const table = script.table(first, schemaOf(script, call));
    switch (call.name) {
      case 'raw':
        return script.sql(call, first);
      case 'dropTable':
      case 'dropTableIfExists':
        return script.add(call, table, { kind: 'drop_table' });
      case 'renameTable':
        return script.renameTable(call, table, second);
      case 'createView':
      case 'createViewOrReplace':
      case 'createTableLike':
        return script.add(call, table, { kind: 'create_table', complete: false });
      case 'createTable':
      case 'createTableIfNotExists':
        script.add(call, table, { kind: 'create_table', complete: false });
        return readTable(script, call, table);
      case 'table':
      case 'alterTable':
        return second !== undefined && readTable(script, call, table);
      default:
        return false;
    }
  });
}

function schemaOf(script: Script, { previous }: Call): string | undefined {
  if (!previous) return undefined;
  const isSchema = previous.name === 'withSchema';
  return isSchema ? script.string(previous.positional[0]) : schemaOf(script, previous);
}

const NO_COLUMN =
  /^(index|unique|primary|foreign|comment|engine|charset|collate|inherits|check\w*|setNullable|drop\w+|queryContext)$/;
const TYPES: Readonly<Record<string, string>> = {
  bigInteger: 'bigint',
  increments: 'integer',
  bigIncrements: 'bigint',
};

function readTable(script: Script, outer: Call, table: TableName | undefined): true {
  script.walk(outer.inside, (call) => {
    if (call.receiver === undefined || call.receiver !== outer.binds)
      return call.previous !== undefined;
    const [first, second] = call.positional;
    if (/^dropColumns?$/.test(call.name)) return script.drop(call, table, call.positional);
    if (call.name === 'renameColumn') return script.rename(call, table, first, second);
    if (call.name === 'timestamps' || call.name === 'dropTimestamps') {
      const kind = call.name === 'timestamps' ? 'add_column' : 'drop_column';
      const isCamel = call.positional[kind === 'add_column' ? 2 : 0]?.[0]?.text === 'true';
      for (const column of isCamel ? ['createdAt', 'updatedAt'] : ['created_at', 'updated_at'])
        script.add(call, table, { kind, column });
      return true;
    }
    if (NO_COLUMN.test(call.name)) return true;
    const kind = call.chain.some(({ name }) => name === 'alter') ? 'retype_column' : 'add_column';
    const type = typeOf(script, call);
    if (!first) return script.add(call, table, { kind, column: 'id', type });
    return script.column(call, table, first, (column) => ({ kind, column, type }));
  });
  return true;
}

function typeOf(
  script: Script,
  { name, positional: [, second, third] }: Call,
): ColumnType | undefined {
  const size = (code: typeof second, fallback: number) => (code ? script.number(code) : fallback);
  if (name === 'specificType') return typeWritten(script.string(second) ?? '');
  if (name !== 'string' && name !== 'decimal') return columnType(TYPES[name] ?? name);
  const first = size(second, name === 'string' ? 255 : 8);
  if (first === undefined) return undefined;
  return name === 'string' ? columnType('varchar', first) : columnType(name, first, size(third, 2));
}
