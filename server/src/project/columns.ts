import { asList, asMap, asTexts, isList } from './data';
import type { Entry } from './entries';
import { namedEntries, type NamedEntry } from './outline';
import type { Evaluate } from './values';

/** The column entries in force. A version keeps the ones that it includes, and adds its own. */
export function columnEntries(entries: readonly Entry[], evaluate: Evaluate): NamedEntry[] {
  const listed = listedColumns(entries, evaluate);
  // A version's columns lie deeper in the file than its model's.
  const depths = new Map(listed.map(({ name, at }) => [name, at.path.length]));
  return listed.filter(({ name, at }) => depths.get(name) === at.path.length);
}

/** With those that a version replaces, whose tests dbt still runs on it. */
export function listedColumns(entries: readonly Entry[], evaluate: Evaluate): NamedEntry[] {
  let columns: NamedEntry[] = [];
  for (const entry of entries.filter(({ role }) => role !== 'source')) {
    const own = namedEntries(entry.data, entry.at, 'columns', evaluate);
    const isIncluded = inclusion(entry);
    columns = [...columns.filter(({ name }) => isIncluded(name)), ...own];
  }
  return columns;
}

function inclusion({ data }: Entry): (name: string) => boolean {
  const { include, exclude } =
    asList(data.columns)
      .map(asMap)
      .find((item) => item.include !== undefined || item.exclude !== undefined) ?? {};
  const excluded = asTexts(exclude);
  return (name) => (isList(include) ? asTexts(include).includes(name) : !excluded.includes(name));
}
