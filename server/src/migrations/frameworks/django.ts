import type { Call } from '../code/calls';
import type { Code } from '../code/pieces';
import type { Script } from '../code/script';
import { columnType, type ColumnType } from '../column-type';
import { tableNamed, type Change } from '../operation';

/** An app's models as its earlier migrations left them, by name in lower case. */
export interface DjangoApp {
  readonly label: string;
  readonly models: Map<string, Model>;
}

interface Model {
  /** Its `db_table`. */
  table: string | undefined;
  /** A proxy or an unmanaged model has no table that migrations change. */
  managed: boolean;
  readonly fields: Map<string, Field>;
}

interface Field {
  /** `_id` for a foreign key. Undefined for a many-to-many field, which has no column. */
  readonly suffix: string | undefined;
  /** Its `db_column`. */
  readonly column?: string | undefined;
  readonly type?: ColumnType | undefined;
}

/** Django names models and fields, so tables and columns follow from `app`, which is updated. */
export function readDjango(script: Script, app: DjangoApp): void {
  const operations = script.constant('operations');
  if (operations) readOperations(script, app, operations, true);
  else if (/\boperations\b/.test(script.text))
    script.found.skip({ start: 0, end: 0 }, script.text, 'its `operations` are computed');
}

function readOperations(
  script: Script,
  app: DjangoApp,
  list: Code | undefined,
  runs: boolean,
): void {
  for (const call of script.calls(list)) {
    if (call.name === 'SeparateDatabaseAndState') {
      readOperations(
        script,
        structuredClone(app),
        script.argument(call, 0, 'database_operations'),
        runs,
      );
      readOperations(script, app, script.argument(call, 1, 'state_operations'), false);
    } else if (call.name === 'RunSQL') {
      const sql = script.argument(call, 0, 'sql');
      if (runs && sql?.at(-1)?.text !== 'noop') script.sql(call, sql);
      readOperations(script, app, script.argument(call, 2, 'state_operations'), false);
    } else if (
      /^(Create|Delete|Rename)Model$|^AlterModel(Table|Options)$|^(Add|Remove|Alter|Rename)Field$/.test(
        call.name,
      )
    ) {
      readOperation(script, app, call, runs);
    }
  }
}

function readOperation(script: Script, app: DjangoApp, call: Call, runs: boolean): void {
  const key = call.name.endsWith('Field')
    ? 'model_name'
    : call.name === 'RenameModel'
      ? 'old_name'
      : 'name';
  const name = script.string(script.argument(call, 0, key))?.toLowerCase();
  if (name === undefined) {
    script.add(call, undefined, undefined);
    return;
  }
  const model: Model = app.models.get(name) ?? {
    table: undefined,
    managed: true,
    fields: new Map(),
  };
  app.models.set(name, model);
  const tableOf = (modelName: string) => tableNamed(model.table ?? `${app.label}_${modelName}`);
  let table = tableOf(name);
  const emit = (change: Change | undefined) =>
    runs && model.managed && script.add(call, table, change);
  const readOptions = (position: number) => {
    const options = script.items(script.argument(call, position, 'options')).named;
    model.managed =
      options.get('managed')?.[0]?.text !== 'False' && options.get('proxy')?.[0]?.text !== 'True';
    return options;
  };

  switch (call.name) {
    case 'CreateModel':
      model.table = script.string(readOptions(2).get('db_table'));
      model.fields.clear();
      table = tableOf(name);
      emit({ kind: 'create_table', complete: false });
      for (const item of script.items(script.argument(call, 1, 'fields')).positional) {
        const [field, definition] = script.items(item).positional;
        const changes = fieldChanges(
          'AddField',
          model,
          script.string(field),
          fieldOf(script, definition),
        );
        changes.forEach(emit);
      }
      return;
    case 'AlterModelOptions':
      readOptions(1);
      return;
    case 'DeleteModel':
      emit({ kind: 'drop_table' });
      app.models.delete(name);
      return;
    case 'RenameModel': {
      const to = script.string(script.argument(call, 1, 'new_name'))?.toLowerCase() ?? name;
      app.models.delete(name);
      app.models.set(to, model);
      emit({ kind: 'rename_table', to: tableOf(to) });
      return;
    }
    case 'AlterModelTable':
      model.table = script.string(script.argument(call, 1, 'table'));
      emit({ kind: 'rename_table', to: tableOf(name) });
      return;
    case 'RenameField': {
      const [old, to] = ['old_name', 'new_name'].map((each, index) =>
        script.string(script.argument(call, index + 1, each)),
      );
      renameField(model, old, to).forEach(emit);
      return;
    }
    default: {
      const field = fieldOf(script, script.argument(call, 2, 'field'));
      fieldChanges(
        call.name,
        model,
        script.string(script.argument(call, 1, 'name')),
        field,
      ).forEach(emit);
    }
  }
}

const PLAIN: Field = { suffix: '' };

function columnOf(name: string, { suffix, column }: Field): string | undefined {
  return suffix === undefined ? undefined : (column ?? name + suffix);
}

/** A change that is undefined could not be read. */
function fieldChanges(
  operation: string,
  { fields }: Model,
  name: string | undefined,
  field: Field,
): (Change | undefined)[] {
  if (name === undefined) return [undefined];
  const old = columnOf(name, fields.get(name) ?? (operation === 'AlterField' ? field : PLAIN));
  if (operation === 'RemoveField') {
    fields.delete(name);
    return old === undefined ? [] : [{ kind: 'drop_column', column: old }];
  }
  fields.set(name, field);
  const [column, type] = [columnOf(name, field), field.type];
  if (column === undefined) return [];
  if (operation === 'AddField') return [{ kind: 'add_column', column, type }];
  return [
    { kind: 'rename_column', column: old ?? column, to: column },
    { kind: 'retype_column', column, type },
  ];
}

function renameField({ fields }: Model, old?: string, next?: string): (Change | undefined)[] {
  if (old === undefined || next === undefined) return [undefined];
  const field = fields.get(old) ?? PLAIN;
  fields.delete(old);
  fields.set(next, field);
  const [column, to] = [columnOf(old, field), columnOf(next, field)];
  return column === undefined || to === undefined ? [] : [{ kind: 'rename_column', column, to }];
}

/** By the field's class without `Positive` and `Field`, with its default length. */
const TYPES: Readonly<Record<string, readonly [string, number?]>> = {
  Char: ['varchar'],
  Email: ['varchar', 254],
  Slug: ['varchar', 50],
  URL: ['varchar', 200],
  Text: ['text'],
  SmallInteger: ['smallint'],
  Integer: ['integer'],
  Auto: ['integer'],
  BigInteger: ['bigint'],
  BigAuto: ['bigint'],
  Decimal: ['numeric'],
  Float: ['double precision'],
  DateTime: ['timestamp'],
  Date: ['date'],
};

function fieldOf(script: Script, definition: Code | undefined): Field {
  const [call] = script.calls(definition);
  if (!call) return PLAIN;
  if (call.name.includes('ManyToMany')) return { suffix: undefined };
  const [name = '', length] = TYPES[call.name.replace(/^Positive|Field$/g, '')] ?? [];
  const size = script.number(call.named.get('max_length') ?? call.named.get('max_digits'));
  return {
    suffix: /ForeignKey|OneToOne/.test(call.name) || call.named.has('to') ? '_id' : '',
    column: script.string(call.named.get('db_column')),
    type: columnType(name, size ?? length, script.number(call.named.get('decimal_places'))),
  };
}
