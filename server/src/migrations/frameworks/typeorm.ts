import type { Call } from '../code/calls';
import type { Code } from '../code/pieces';
import type { Script } from '../code/script';
import { columnType } from '../column-type';
import type { TableName } from '../operation';

export function readTypeOrm(script: Script): void {
  /** The options of `new Table({ ... })` or `new TableColumn({ ... })`. */
  const options = (code?: Code) => script.items(script.calls(code)[0]?.positional[0]).named;
  const nameOf = (code?: Code) => options(code).get('name') ?? code;
  const tableOf = (code?: Code) => {
    const [made] = script.calls(code);
    const name = made?.name === 'getTable' ? made.positional[0] : nameOf(code);
    return script.table(name, script.string(options(code).get('schema')));
  };
  const typeOf = (fields: ReadonlyMap<string, Code>) => {
    const size = script.number(fields.get('length') ?? fields.get('precision'));
    const name = script.string(fields.get('type')) ?? '';
    return columnType(name, size, script.number(fields.get('scale')));
  };
  const add = (call: Call, table: TableName | undefined, columns?: Code) => {
    for (const item of script.items(columns).positional) {
      const fields = script.items(item).named.size > 0 ? script.items(item).named : options(item);
      const type = typeOf(fields);
      script.column(call, table, fields.get('name'), (column) => ({
        kind: 'add_column',
        column,
        type,
      }));
    }
    return true;
  };
  const change = (call: Call, table: TableName | undefined, old?: Code, next?: Code) => {
    script.rename(call, table, nameOf(old), nameOf(next));
    const [was, type] = [typeOf(options(old)), typeOf(options(next))];
    return script.column(call, table, nameOf(next), (column) => ({
      kind: 'retype_column',
      column,
      type,
      was,
    }));
  };

  script.forward(['up'], (call) => {
    const [first, second, third] = call.positional;
    const table = tableOf(first);
    switch (call.name) {
      case 'query':
        return script.sql(call, first);
      case 'createTable':
        script.add(call, table, { kind: 'create_table', complete: false });
        return add(call, table, options(first).get('columns'));
      case 'dropTable':
        return script.add(call, table, { kind: 'drop_table' });
      case 'renameTable':
        return script.renameTable(call, table, second);
      case 'addColumn':
      case 'addColumns':
        return add(call, table, second);
      case 'dropColumn':
      case 'dropColumns':
        return script.drop(
          call,
          table,
          script.items(second).positional.map((item) => nameOf(item) ?? item),
        );
      case 'renameColumn':
        return script.rename(call, table, nameOf(second), nameOf(third));
      case 'changeColumn':
        return change(call, table, second, third);
      case 'changeColumns':
        for (const { named } of script.items(second).positional.map((item) => script.items(item)))
          change(call, table, named.get('oldColumn'), named.get('newColumn'));
        return true;
      default:
        return false;
    }
  });
}
