import type { Sides, TracedChange } from './change';
import { columnListChanges } from './column-changes';
import { filterChanges } from './filter-changes';
import { grainChanges } from './grain-changes';
import { valueChanges } from './value-changes';

export type { Change, ChangeKind, Level } from './change';
export { grainText } from './grain-changes';

/** How a model's contract differs from an earlier one, the gravest change first. */
export function changesBetween(sides: Sides): TracedChange[] {
  const columns = columnListChanges(sides);
  const renames = new Map(
    columns.flatMap(({ column, renamedTo }) =>
      column && renamedTo ? [[column.toLowerCase(), renamedTo] as const] : [],
    ),
  );
  return [
    ...grainChanges(sides, renames),
    ...columns,
    ...valueChanges(sides, renames),
    ...filterChanges(sides),
  ].sort(byLevel);
}

const LEVELS = ['major', 'minor', 'none'];

export function byLevel(a: Pick<TracedChange, 'level'>, b: Pick<TracedChange, 'level'>): number {
  return LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level);
}
