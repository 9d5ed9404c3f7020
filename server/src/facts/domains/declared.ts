import type { ColumnSettings, NodeId, Properties } from '../../project/node';
import { dependency } from '../dependencies';
import { unknownField } from '../domains';
import { NONE, type Dependency, type Domain, type DomainField, type Summary } from '../facts';
import { columnFinder } from '../names';

/** Gives columns the types that are declared for them, in place of those that were inferred. */
export function withDeclaredDomains(
  summary: Summary,
  node: NodeId,
  properties: Properties,
): Summary {
  const typed = properties.settings?.columns.filter(({ domain }) => domain) ?? NONE;
  if (typed.length === 0) return summary;
  const [find, settingsOf] = [columnFinder(summary.columns), columnFinder(typed)];
  const dependencies: Dependency[] = [];
  let { valueCount } = summary;
  const columns = summary.columns.map((column) => {
    const declared = declaredDomain(settingsOf(column.name), node);
    if (!declared) return column;
    const fields = declared.fields.map((field): DomainField => {
      if (field.members) return field;
      const inferred = column.domain?.fields.find(({ name }) => name === field.name);
      // A field that is given no value is what was inferred, or else the column of its name.
      if (inferred && field.column === undefined) return inferred;
      const holder = find(field.column ?? field.name);
      if (!holder) return field;
      const alias = valueCount++;
      dependencies.push(dependency([holder.value], [alias]));
      const members = holder.set?.members;
      return { ...field, column: holder.name, holders: [holder.value], alias, members };
    });
    return { ...column, domain: { ...declared, fields } };
  });
  return {
    ...summary,
    columns,
    dependencies: [...summary.dependencies, ...dependencies],
    valueCount,
  };
}

/** A declaration by itself, before the columns that hold its fields are found. */
export function declaredDomain(
  settings: ColumnSettings | undefined,
  node: NodeId,
): Domain | undefined {
  if (!settings?.domain) return undefined;
  const fields = settings.domain.fields.map(({ name, given }): DomainField => {
    if (given === undefined) return unknownField(name);
    return typeof given === 'object'
      ? { ...unknownField(name), column: given.column }
      : { ...unknownField(name), members: [String(given)] };
  });
  const site = { node, kind: 'yaml', at: settings.at } as const;
  return { names: settings.domain.names, fields, site, altered: false };
}

/** The columns that types are declared for, and those that hold their fields. */
export function typedNames({ settings }: Properties): string[] {
  return (settings?.columns ?? NONE).flatMap(({ name, fields }) => [
    name,
    ...Object.values(fields).flatMap((given) => (typeof given === 'object' ? given.column : [])),
  ]);
}
