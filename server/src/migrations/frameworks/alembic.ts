import type { Call } from '../code/calls';
import type { Code } from '../code/pieces';
import type { Script } from '../code/script';
import { columnType, type ColumnType } from '../column-type';
import type { TableName } from '../operation';

export function readAlembic(script: Script): void {
  const visit = (call: Call): boolean => {
    const table = script.table(
      script.argument(call, 0, 'table_name'),
      script.string(call.named.get('schema')),
    );
    switch (call.name) {
      case 'execute':
        return readExecute(script, call);
      case 'create_table':
        script.add(call, table, { kind: 'create_table', complete: false });
        for (const item of call.positional.slice(1)) {
          if (script.calls(item)[0]?.name === 'Column') addColumn(script, call, table, item);
        }
        return true;
      case 'drop_table':
        return script.add(call, table, { kind: 'drop_table' });
      case 'rename_table': {
        const schema = script.string(call.named.get('schema'));
        const old = script.table(script.argument(call, 0, 'old_table_name'), schema);
        return script.renameTable(call, old, script.argument(call, 1, 'new_table_name'));
      }
      case 'batch_alter_table': {
        const schema = script.string(script.argument(call, 1, 'schema'));
        const batch = table && { ...table, schema: schema ?? table.schema };
        script.walk(call.inside, (inner) =>
          inner.receiver === call.binds && readColumn(script, inner, batch, 0)
            ? true
            : visit(inner),
        );
        return true;
      }
      default:
        return readColumn(script, call, table, 1);
    }
  };
  // A project with several databases has an `upgrade_` function for each, called by a computed name.
  const named = script.text.includes('globals()') ? script.functionNames() : [];
  script.forward(['upgrade', ...named.filter((name) => name.startsWith('upgrade_'))], visit);
}

/** A revision's id and those that it follows. */
export function revisionOf(text: string): { id: string | undefined; follows: string[] } {
  const strings = (name: string) => {
    const value = new RegExp(`^${name}\\b[^=\\n]*=\\s*(\\([^)]*\\)|.*)`, 'm').exec(text)?.[1] ?? '';
    return [...value.matchAll(/["']([^"']+)["']/g)].map(([, id = '']) => id);
  };
  return { id: strings('revision')[0], follows: strings('down_revision') };
}

/** What is built with SQLAlchemy's expressions moves rows, and changes no table. */
function readExecute(script: Script, call: Call): true {
  const argument = script.argument(call, 0, 'sqltext');
  const isExpression = script
    .calls(argument)
    .some(({ name }) => /^(select|insert|update|delete)$/.test(name));
  return isExpression || script.sql(call, argument);
}

/** `first` is the position of the column's argument, which in a batch has no table before it. */
function readColumn(
  script: Script,
  call: Call,
  table: TableName | undefined,
  first: number,
): boolean {
  const name = script.argument(call, first, 'column_name');
  if (call.name === 'drop_column') return script.drop(call, table, name ? [name] : []);
  if (call.name === 'add_column')
    return addColumn(script, call, table, script.argument(call, first, 'column'));
  if (call.name !== 'alter_column') return false;
  const [type, was] = ['type_', 'existing_type'].map((key) => typeOf(script, call.named.get(key)));
  if (call.named.has('type_'))
    script.column(call, table, name, (column) => ({ kind: 'retype_column', column, type, was }));
  const renamed = call.named.get('new_column_name');
  return renamed ? script.rename(call, table, name, renamed) : true;
}

function addColumn(script: Script, call: Call, table: TableName | undefined, code?: Code): true {
  const [made] = script.calls(code);
  const type = made && typeOf(script, script.argument(made, 1, 'type_'));
  const name = made && script.argument(made, 0, 'name');
  return script.column(call, table, name, (column) => ({ kind: 'add_column', column, type }));
}

const TYPES: Readonly<Record<string, string>> = {
  string: 'varchar',
  unicode: 'varchar',
  unicodetext: 'text',
  biginteger: 'bigint',
  smallinteger: 'smallint',
  double_precision: 'double precision',
};

function typeOf(script: Script, code: Code | undefined): ColumnType | undefined {
  const [call] = script.calls(code);
  const name = (call?.name ?? code?.at(-1)?.text ?? '').toLowerCase();
  const size = call && (script.argument(call, 0, 'length') ?? call.named.get('precision'));
  const scale = call && script.argument(call, 1, 'scale');
  return columnType(TYPES[name] ?? name, script.number(size), script.number(scale));
}
