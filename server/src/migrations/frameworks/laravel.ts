import type { Call } from '../code/calls';
import type { Script } from '../code/script';
import { columnType, type ColumnType } from '../column-type';
import type { TableName } from '../operation';

export function readLaravel(script: Script): void {
  script.forward(['up'], (call) => {
    const [first, second] = call.positional;
    if (call.name === 'statement' || call.name === 'unprepared') return script.sql(call, first);
    const { receiver = '' } = call.previous ?? call;
    if (!/schema$/i.test(receiver)) return false;
    const table = script.table(first);
    switch (call.name) {
      case 'drop':
      case 'dropIfExists':
        return script.add(call, table, { kind: 'drop_table' });
      case 'rename':
        return script.renameTable(call, table, second);
      case 'dropColumns':
        return script.drop(call, table, call.positional.slice(1));
      case 'create':
        script.add(call, table, { kind: 'create_table', complete: false });
        return readBlueprint(script, call, table);
      case 'table':
        return readBlueprint(script, call, table);
      default:
        return false;
    }
  });
}

/** Methods that stand for columns, and their `drop` twins. `*` is the first argument. */
const SHORTHANDS: readonly (readonly [RegExp, readonly string[], string?])[] = [
  [/^(drop|nullable)?(timestamps|datetimes)(tz)?$/i, ['created_at', 'updated_at']],
  [/^(drop)?softDeletes(tz|datetime)?$/i, ['*'], 'deleted_at'],
  [/^(drop)?rememberToken$/i, ['remember_token']],
  [/^\w*morphs$/i, ['*_id', '*_type']],
  [/^id$/, ['*'], 'id'],
];
const NO_COLUMN =
  /^(\w*index|unique|primary|foreign|fullText|comment|engine|charset|collation|temporary|drop\w+)$/i;

function readBlueprint(script: Script, outer: Call, table: TableName | undefined): true {
  const visit = (call: Call): boolean => {
    if (call.name === 'after' && !call.previous) return false;
    if (call.receiver === undefined || call.receiver !== outer.binds)
      return call.previous !== undefined;
    const [first, second] = call.positional;
    const { name } = call;
    if (name === 'dropColumn' || name === 'dropConstrainedForeignId')
      return script.drop(call, table, call.positional);
    if (name === 'renameColumn') return script.rename(call, table, first, second);
    if (name === 'rename') return script.renameTable(call, table, first);
    if (name === 'drop' || name === 'dropIfExists')
      return script.add(call, table, { kind: 'drop_table' });
    const [, columns, fallback] = SHORTHANDS.find(([pattern]) => pattern.test(name)) ?? [];
    for (const pattern of columns ?? []) {
      const stem = first && pattern.includes('*') ? script.string(first) : (fallback ?? '');
      const kind = name.startsWith('drop') ? 'drop_column' : 'add_column';
      script.add(
        call,
        table,
        stem === undefined ? undefined : { kind, column: pattern.replace('*', () => stem) },
      );
    }
    if (columns || NO_COLUMN.test(name)) return true;
    const kind = call.chain.some((each) => each.name === 'change') ? 'retype_column' : 'add_column';
    const type = typeOf(script, call);
    return script.column(
      call,
      table,
      script.argument(call, name === 'addColumn' ? 1 : 0, 'column'),
      (column) => ({ kind, column, type }),
    );
  };
  script.walk(outer.inside, visit);
  return true;
}

function typeOf(script: Script, call: Call): ColumnType | undefined {
  const name = call.name.toLowerCase().replace(/^unsigned/, '');
  const size = (index: number, key: string, fallback: number) => {
    const given = script.argument(call, index, key);
    return given ? script.number(given) : fallback;
  };
  if (name === 'string' || name === 'char') {
    const length = size(1, 'length', 255);
    return length === undefined
      ? undefined
      : columnType(name === 'char' ? name : 'varchar', length);
  }
  if (name === 'decimal') return columnType(name, size(1, 'total', 8), size(2, 'places', 2));
  return columnType(name.replace(/(integer|increments)$/, 'int'));
}
