import type { ColumnSettings, DeclaredDomain } from './node';
import type { Settings } from './settings';

export type DomainTypes = Settings['types'];

/** A column's type with all that it inherits. Undefined if it names no type. */
export function resolveDomain(
  { type, fields }: Pick<ColumnSettings, 'type' | 'fields'>,
  types: DomainTypes,
): DeclaredDomain | undefined {
  const names = ancestryOf(type, types);
  if (names.length === 0) return undefined;
  const fixed = (field: string) =>
    names
      .map((name) => Object.entries(types[name] ?? {}).find(([key]) => key === field)?.[1])
      .find((value) => typeof value !== 'object' && value !== undefined);
  return {
    names,
    fields: fieldsOf(type, types).map((name) => ({
      name,
      given: Object.hasOwn(fields, name) ? fields[name] : fixed(name),
    })),
  };
}

/** A type, then each type that it refines. */
export function ancestryOf(name: string | undefined, types: DomainTypes): string[] {
  const names: string[] = [];
  let next = name;
  while (next !== undefined && Object.hasOwn(types, next) && !names.includes(next)) {
    names.push(next);
    next = types[next]?.refines;
  }
  return names;
}

export function fieldsOf(name: string | undefined, types: DomainTypes): string[] {
  return [...new Set(ancestryOf(name, types).flatMap((each) => types[each]?.fields ?? []))];
}
