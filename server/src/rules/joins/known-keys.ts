import type { ColumnFacts, ParentColumn } from '../../facts/facts';
import { columnFinder } from '../../facts/names';
import { wholeInputsOf } from '../../facts/sure-match';
import type { Join } from '../../plan/plan';
import { conjunctsOf } from '../../plan/walk';
import type { RuleContext } from '../rule';
import { equalitiesOf } from './sides';

/** Whether the kept side's keys were taken, in earlier models, from the whole table that is joined. */
export function takesKeysFromJoined(join: Join, context: RuleContext): boolean {
  if (join.type !== 'left' || !join.condition) return false;
  const equalities = equalitiesOf(join, context.facts);
  if (equalities.length < conjunctsOf(join.condition).length) return false;
  const table = wholeInputsOf(join.right).at(-1);
  if (table?.kind !== 'scan' || table.node === undefined) return false;
  const [kept, joined] = [context.facts.over(join.left), context.facts.over(join.right)];
  return equalities.every(({ left, right }) => {
    const target = carriedFrom(joined.of(right));
    return (
      target !== undefined &&
      target.node === table.node &&
      originsOf(kept.of(left), context)
        .slice(1)
        .some((each) => isSameColumn(each, target))
    );
  });
}

/** The columns that hand a value down unchanged, the nearest first. */
export function originsOf(column: ColumnFacts, { parent }: RuleContext): ParentColumn[] {
  const origins: ParentColumn[] = [];
  let source = carriedFrom(column);
  // A model that reads itself would lead round for ever.
  const isNew = (next: ParentColumn) => !origins.some((each) => isSameColumn(each, next));
  while (source && isNew(source)) {
    origins.push(source);
    const columns = source.node === undefined ? [] : parent(source.node)?.summary.columns;
    const earlier = columnFinder(columns ?? [])(source.column);
    source = earlier && carriedFrom(earlier);
  }
  return origins;
}

export function isSameColumn(a: ParentColumn, b: ParentColumn): boolean {
  return a.relation === b.relation && a.column.toLowerCase() === b.column.toLowerCase();
}

function carriedFrom({ lineage: { change, sources } }: ColumnFacts): ParentColumn | undefined {
  return change || sources.length > 1 ? undefined : sources[0];
}
