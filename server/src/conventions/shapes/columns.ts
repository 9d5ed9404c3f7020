import { z } from 'zod';
import type { RelationResource, ResourceColumn } from '../../project/resources/resource';
import type { Breach, Spot } from '../check';
import { type Pattern, pattern } from '../pattern';
import { shape } from './shape';
import { oneOf } from './wording';

/** Each column that YAML declares meets a condition. `fault` says how one does not, as a predicate. */
export function eachColumn<Kind extends RelationResource['kind'], Parameters extends z.ZodObject>(
  on: Kind,
  summary: string,
  parameters: Parameters,
  fault: (column: ResourceColumn, values: z.output<Parameters>) => string | undefined,
) {
  return shape({
    summary,
    on,
    parameters,
    passRestsOn: ['properties'],
    check: (relation: RelationResource, values) =>
      columnBreaches(relation, relation.columns, (column) => fault(column, values)),
  });
}

export function* columnBreaches<Column extends { readonly name: string; readonly at?: Spot }>(
  { label }: { readonly label: string },
  columns: readonly Column[],
  fault: (column: Column) => string | undefined,
): Generator<Breach> {
  for (const column of columns) {
    const predicate = fault(column);
    if (predicate === undefined) continue;
    const message = `Column \`${column.name}\` of \`${label}\` ${predicate}.`;
    yield { message, at: column.at, inYaml: true, about: [column.name] };
  }
}

export function typedColumns<Kind extends 'model' | 'seed'>(on: Kind) {
  return eachColumn(on, `Each declared column of a ${on} has a type.`, z.object({}), (column) =>
    column.dataType ? undefined : 'has no `data_type`',
  );
}

/** A pattern for names, and either a pattern for types or a list of them. */
export const nameAndTypeParameters = z
  .object({
    column_name_pattern: pattern,
    type_pattern: pattern.optional(),
    types: z.array(z.string()).optional(),
  })
  .refine(({ type_pattern, types }) => (type_pattern ? !types : Boolean(types?.length)), {
    error: 'Give either `type_pattern` or `types`, and not both',
  });

type NameAndType = z.output<typeof nameAndTypeParameters>;

interface TypedColumn {
  readonly name: string;
  readonly dataType?: string | undefined;
}

/** A column with such a name must have such a type. One with no type is let pass. */
export function typeFault({ name, dataType }: TypedColumn, rule: NameAndType): string | undefined {
  const { column_name_pattern: names, type_pattern, types } = rule;
  if (!dataType || !names.matches(name) || isOfType(dataType, rule)) return undefined;
  const expected = type_pattern
    ? `a type that matches \`${type_pattern.source}\``
    : oneOf(types ?? []);
  return `is \`${dataType}\`, but a name that matches \`${names.source}\` calls for ${expected}`;
}

/** A column of such a type must have such a name. */
export function nameFault({ name, dataType }: TypedColumn, rule: NameAndType): string | undefined {
  const names = rule.column_name_pattern;
  if (!dataType || !isOfType(dataType, rule) || names.matches(name)) return undefined;
  return `is \`${dataType}\`, so its name must match \`${names.source}\``;
}

export function wholeNameFault(name: string, names: Pattern): string | undefined {
  return names.matchesWhole(name)
    ? undefined
    : `must have a name that matches \`${names.source}\` in full`;
}

function isOfType(dataType: string, { type_pattern, types }: NameAndType): boolean {
  return type_pattern ? type_pattern.matches(dataType) : (types ?? []).includes(dataType);
}
