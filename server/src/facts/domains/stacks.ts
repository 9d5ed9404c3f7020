import { dependency } from '../dependencies';
import {
  commonDomain,
  disjoint,
  domainOfColumn,
  fieldWithoutRow,
  isFixed,
  varies,
  withFields,
} from '../domains';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Domain,
  type DomainField,
  type RowFacts,
  type Value,
} from '../facts';

/** A column of stacked rows: its value, and what each arm puts in it. */
export interface StackedColumn {
  readonly value: Value;
  readonly parts: readonly ColumnFacts[];
}

export interface Stacked {
  /** One for each column. */
  readonly domains: readonly (Domain | undefined)[];
  readonly dependencies: readonly Dependency[];
}

/**
 * The domains of the arms of a union, or of the batches of a table, put together. Their own values
 * and dependencies are gone, so each per-row field is stated again in terms of the columns.
 */
export function stackedDomains(
  arms: readonly RowFacts[],
  columns: readonly StackedColumn[],
  { row, fresh }: { readonly row: Value; readonly fresh: () => Value },
): Stacked {
  const dependencies: Dependency[] = [];
  const domains = columns.map(({ parts }) => {
    if (!parts.some(({ domain }) => domain)) return undefined;
    const common = commonDomain(parts.flatMap((part) => domainOfColumn(part) ?? []));
    const untyped = parts.some(({ domain, set }) => !domain && set?.members.length !== 0);
    const restated = (field: DomainField): DomainField => {
      const members = untyped ? undefined : field.members;
      const perArm = fieldPerArm(parts, field.name);
      const differs = (each: DomainField | undefined, arm: number, group: readonly Value[]) =>
        each !== undefined && varies(each, arms[arm]?.dependencies ?? NONE, group);
      const mixed = perArm.some((each, arm) => differs(each, arm, NONE));
      const holders = tagsOf(perArm, columns).map(({ value }) => value);
      if (isFixed({ ...field, members }) || (!mixed && holders.length === 0))
        return fieldWithoutRow({ ...field, members });
      const alias = fresh();
      const telling = columns.filter((column) =>
        perArm.every((each, arm) => !differs(each, arm, [column.parts[arm]?.value ?? -1])),
      );
      const from = [row, ...holders, ...(mixed ? telling.map(({ value }) => value) : NONE)];
      dependencies.push(...from.map((value) => dependency([value], [alias])));
      return {
        ...field,
        holders: holders.length > 0 ? holders : [alias],
        alias,
        flags: NONE,
        members,
      };
    };
    return common && withFields({ ...common, altered: common.altered || untyped }, restated);
  });
  return { domains, dependencies };
}

export function fieldPerArm(
  parts: readonly ColumnFacts[],
  name: string,
): (DomainField | undefined)[] {
  return parts.map((part) => domainOfColumn(part)?.fields.find((field) => field.name === name));
}

/** The columns that show a field in every arm: its own column, or a literal of its fixed value. */
export function tagsOf<Column extends Pick<StackedColumn, 'parts'>>(
  perArm: readonly (DomainField | undefined)[],
  columns: readonly Column[],
): Column[] {
  const shows = (field: DomainField, { value, set }: ColumnFacts) =>
    field.holders.includes(value) ||
    (isFixed(field) && set?.members.length === 1 && !disjoint(set.members, field.members));
  return columns.filter(({ parts }) =>
    parts.every((part, arm) => {
      const field = perArm[arm];
      return !field || shows(field, part);
    }),
  );
}
