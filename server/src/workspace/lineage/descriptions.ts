import { columnFinder } from '../../facts/names';
import type { Analysis } from '../analysis';
import { columnOf, keyOf, sourcesOf, type ColumnName } from './lineage';

export interface Description {
  readonly text: string;
  /** The ancestor's column that it was written for; absent if it is the column's own. */
  readonly from?: ColumnName;
}

/**
 * What YAML says of a column, or else of the column that it carries unchanged. A union of
 * several columns inherits nothing, as each description is true of only some of its rows.
 */
export function descriptionOf(analysis: Analysis, start: ColumnName): Description | undefined {
  const seen = new Set<string>();
  let name = start;
  while (name.node !== undefined && !seen.has(keyOf(name))) {
    seen.add(keyOf(name));
    const { columns } = analysis.project.properties(name.node);
    const text = finderOf(columns)(name.column)?.description?.trim();
    if (text) return name === start ? { text } : { text, from: name };
    const [only, another] = columnOf(analysis, name)?.lineage.change
      ? []
      : sourcesOf(analysis, name);
    if (!only || another) return undefined;
    name = only;
  }
  return undefined;
}

type Declared = ReturnType<Analysis['project']['properties']>['columns'];
const finders = new WeakMap<Declared, (name: string) => Declared[number] | undefined>();

function finderOf(columns: Declared) {
  const finder = finders.get(columns) ?? columnFinder(columns);
  finders.set(columns, finder);
  return finder;
}
