import { determines } from './dependencies';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Domain,
  type DomainField,
  type Guard,
  type Value,
} from './facts';

/** `money`, `money (currency USD)` or `money (currency per row)`. */
export function domainText({ names, fields, altered }: Domain): string {
  const known = fields.flatMap(({ name, members, holders }) => {
    if (members?.length === 1) return `${name} ${members.join()}`;
    return holders.length > 0 ? `${name} per row` : [];
  });
  return `${altered ? 'from ' : ''}${names[0] ?? ''}${known.length > 0 ? ` (${known.join(', ')})` : ''}`;
}

/**
 * Whether rows that agree on `group` may differ in a field. Padded rows hold no value of the type,
 * so what holds of the matched rows is enough.
 */
export function varies(
  { holders, alias, flags, members }: DomainField,
  dependencies: readonly Dependency[],
  group: readonly Value[] = NONE,
): boolean {
  if (alias === undefined || (members && members.length <= 1)) return false;
  const nonNull = new Set([...group, ...flags, ...holders]);
  return ![alias, ...holders].some((value) =>
    determines(dependencies, [...group, ...flags], [value], nonNull),
  );
}

/** A column's domain, with the flags of the outer joins that pad it. */
export function domainOfColumn({ domain, nullability }: ColumnFacts): Domain | undefined {
  const padding = nullability.causes.flatMap(({ flag }) => flag ?? []);
  if (!domain || padding.length === 0) return domain;
  return withFields(domain, (field) =>
    field.alias === undefined ? field : { ...field, flags: distinct([...field.flags, ...padding]) },
  );
}

/** Why two values cannot be of one type: they are different types, or differ in a field. */
export type Conflict =
  | { readonly kind: 'type' }
  | { readonly kind: 'field'; readonly field: string }
  /** One has a fixed value where the other's differs from row to row. */
  | { readonly kind: 'varying'; readonly field: string; readonly varying: DomainField };

export function conflictOf(first: Domain, second: Domain): Conflict | undefined {
  if (first.altered || second.altered) return undefined;
  const pairs = first.fields.flatMap((ours) =>
    second.fields.filter(({ name }) => name === ours.name).map((theirs) => ({ ours, theirs })),
  );
  const refines = (one: Domain, other: Domain) => one.names.includes(other.names[0] ?? '');
  const related = first.names.some((name) => second.names.includes(name));
  const apart = related && pairs.find(({ ours, theirs }) => disjoint(ours.members, theirs.members));
  if (apart) return { kind: 'field', field: apart.ours.name };
  if (!refines(first, second) && !refines(second, first)) return { kind: 'type' };
  for (const { ours, theirs } of pairs) {
    const varying = isFixed(ours) ? theirs : isFixed(theirs) ? ours : undefined;
    if (varying?.alias !== undefined && !isFixed(varying))
      return { kind: 'varying', field: varying.name, varying };
  }
  return undefined;
}

/** What a value that is one of several, or their sum, still is. Undefined if they share no type. */
export function commonDomain(domains: readonly Domain[]): Domain | undefined {
  const [first, ...others] = domains;
  if (!first || others.length === 0) return first;
  const names = first.names.filter((name) => others.every((other) => other.names.includes(name)));
  if (names.length === 0) return undefined;
  const fields = first.fields.flatMap(({ name }): DomainField[] => {
    const all = domains.flatMap((domain) => domain.fields.filter((field) => field.name === name));
    if (all.length < domains.length) return [];
    const perRow = all.filter((field) => field.alias !== undefined);
    const members = all.every((field) => field.members)
      ? distinct(all.flatMap((field) => field.members ?? NONE))
      : undefined;
    return [
      {
        ...(perRow[0] ?? unknownField(name)),
        holders: distinct(perRow.flatMap(({ holders }) => holders)),
        flags: distinct(perRow.flatMap(({ flags }) => flags)),
        members,
      },
    ];
  });
  return { names, fields, site: first.site, altered: domains.some(({ altered }) => altered) };
}

/** Once a filter has confined some values to sets. */
export function refineDomain(domain: Domain, sets: Guard['sets']): Domain {
  return withFields(domain, (field) => {
    let { members } = field;
    for (const { value, set } of sets) {
      if (field.holders.includes(value))
        members = members?.filter((member) => set.members.includes(member)) ?? set.members;
    }
    return members === field.members ? field : { ...field, members };
  });
}

/** The values that a summary must keep for a column's domain, though no column may show them. */
export function valuesOfDomain({ fields }: Domain): Value[] {
  return fields.flatMap(({ holders, alias, flags }) => [
    ...holders,
    ...flags,
    ...(alias === undefined ? [] : [alias]),
  ]);
}

export function renumberDomain(
  domain: Domain,
  number: (value: Value) => Value | undefined,
): Domain {
  const all = (values: readonly Value[]) => values.flatMap((value) => number(value) ?? []);
  return withFields(domain, (field) =>
    field.alias === undefined
      ? field
      : {
          ...field,
          holders: all(field.holders),
          flags: all(field.flags),
          alias: number(field.alias),
        },
  );
}

/** For a value taken from other rows, of whose fields nothing that this row holds can tell. */
export function withoutRow(domain: Domain): Domain {
  return withFields(domain, fieldWithoutRow);
}

export function fieldWithoutRow(field: DomainField): DomainField {
  return { ...unknownField(field.name), members: isFixed(field) ? field.members : undefined };
}

export function unknownField(name: string): DomainField {
  return { name, holders: NONE, flags: NONE };
}

export function isFixed({ members }: DomainField): boolean {
  return members?.length === 1;
}

export function withFields(domain: Domain, change: (field: DomainField) => DomainField): Domain {
  const fields = domain.fields.map(change);
  return fields.every((field, index) => field === domain.fields[index])
    ? domain
    : { ...domain, fields };
}

/** Letter case is ignored, for `usd` in the data is no other currency than `USD` in the type. */
export function disjoint(
  ours: readonly string[] | undefined,
  theirs: readonly string[] | undefined,
): boolean {
  if (!ours?.length || !theirs?.length) return false;
  const known = new Set(ours.map((member) => member.toLowerCase()));
  return !theirs.some((member) => known.has(member.toLowerCase()));
}

function distinct<Item>(items: readonly Item[]): readonly Item[] {
  return items.length === 0 ? NONE : [...new Set(items)];
}
