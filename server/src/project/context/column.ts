import { asString } from '../../jinja/convert';
import { toStr } from '../../jinja/print';
import { JinjaObject, Unknown, type Value } from '../../jinja/values';
import type { AdapterTraits } from './adapters';
import { constant, isAbsent, Module, pure, requireString } from './objects';

/** dbt's `Column`. Whatever depends on a type that nobody declared is unknown. */
export class Column extends JinjaObject {
  readonly typeName = 'Column';

  constructor(
    private readonly name: string,
    private readonly dataType: string | undefined,
    private readonly quote: string,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    const { dataType } = this;
    const ofType = (value: Value) =>
      dataType === undefined ? new Unknown(`the type of ${this.name} needs a warehouse`) : value;
    const [written = '', sizes = ''] = dataType?.split(/[()]/) ?? [];
    const [size = null, scale = null] = sizes.match(/\d+/g)?.map(Number) ?? [];
    const base = written.trim().toLowerCase();
    switch (name) {
      case 'name':
      case 'column':
        return this.name;
      case 'quoted':
        return this.quote + this.name + this.quote;
      case 'data_type':
        return ofType(dataType ?? null);
      case 'dtype':
        return ofType(written.trim());
      case 'char_size':
        return ofType(STRINGS.includes(base) ? size : null);
      case 'numeric_precision':
        return ofType(DECIMALS.includes(base) ? size : null);
      case 'numeric_scale':
        return ofType(DECIMALS.includes(base) ? scale : null);
      case 'string_size':
        return constant(name, ofType(size ?? DEFAULT_STRING_SIZE));
      case 'literal':
        return pure(name, ['value'], ([value = null]) =>
          ofType(`${toStr(value)}::${dataType ?? ''}`),
        );
      case 'mode':
      case 'fields':
      case 'flatten':
        return new Unknown(`the structure of ${this.name} needs a warehouse`);
      default: {
        const types = KINDS.get(name);
        return types && constant(name, ofType(types.includes(base)));
      }
    }
  }

  override equals(other: Value): boolean {
    return other instanceof Column && other.hash() === this.hash();
  }

  override hash(): string {
    return `${this.name} (${this.dataType ?? ''})`;
  }

  override print(): string {
    return this.repr();
  }

  override repr(): string {
    return `<Column ${this.hash()}>`;
  }
}

/** `api.Column`. */
export function columnClass({ typeLabels }: AdapterTraits, quote: string): Module {
  const translate = (type: string) => typeLabels.get(type.toUpperCase()) ?? type;
  const sized = (type: string, sizes: readonly (Value | undefined)[]) => {
    const given = sizes.filter((size) => !isAbsent(size)).map((size) => toStr(size ?? null));
    return given.length > 0 ? `${type}(${given.join(',')})` : type;
  };
  const creator = (name: string, parameters: readonly string[], label: typeof translate) =>
    pure(name, parameters, ([column, type, ...sizes]) => {
      const dataType = asString(type);
      const full = dataType === undefined ? undefined : sized(label(dataType), sizes);
      return new Column(requireString(column, "A column's name"), full, quote);
    });
  return new Module(
    'api.Column',
    {
      translate_type: () =>
        pure('translate_type', ['dtype'], ([type]) => translate(requireString(type, 'A type'))),
      string_type: () => pure('string_type', ['size'], (size) => sized('character varying', size)),
      numeric_type: () =>
        pure('numeric_type', ['dtype', 'precision', 'scale'], ([type, ...sizes]) =>
          sized(requireString(type, 'A type'), sizes.some(isAbsent) ? [] : sizes),
        ),
      create: () => creator('create', ['name', 'label_or_dtype'], translate),
      from_description: () => creator('from_description', ['name', 'raw_data_type'], String),
    },
    creator(
      'Column',
      ['column', 'dtype', 'char_size', 'numeric_precision', 'numeric_scale'],
      String,
    ),
  );
}

/** What dbt reports for a string type with no stated size. */
const DEFAULT_STRING_SIZE = 256;

const STRINGS = ['text', 'character varying', 'character', 'varchar', 'char', 'string'];
const DECIMALS = ['numeric', 'decimal', 'number', 'bignumeric'];
const FLOATS = ['real', 'float', 'float4', 'float8', 'float64', 'double', 'double precision'];
const INTEGERS = 'tinyint smallint int integer bigint hugeint int2 int4 int8 int64'.split(' ');

const KINDS = new Map([
  ['is_string', STRINGS],
  ['is_numeric', DECIMALS],
  ['is_float', FLOATS],
  ['is_integer', INTEGERS],
  ['is_number', [...DECIMALS, ...FLOATS, ...INTEGERS]],
]);
