import { quoted } from '../../facts/evidence';
import { columnFinder } from '../../facts/names';
import type { Column } from '../../plan/expression';
import type { SetOperation } from '../../plan/plan';
import { relationsOf } from '../../rules/rule';
import type { Claims } from '../claim';
import { againstIntended } from '../differences';

/** Wrong: the branch's values land elsewhere than they would if columns were matched by name. */
export const unionColumnOrder: Claims = function* ({ report, context }) {
  const index = Number(report.about[0]);
  for (const set of relationsOf(context, 'set')) {
    const arm = set.arms[index];
    const sources = set.items.flatMap(({ sources: all }) => {
      const source = all[index];
      return typeof source === 'object' ? [source] : [];
    });
    const position = sources.findIndex((source) => source === report.at);
    const [displaced, item] = [sources[position], set.items[position]];
    if (!arm || !displaced || !item || sources.length < set.items.length) continue;
    const meant = byName(set, sources);
    const items = set.items.map((each, at) => ({
      ...each,
      sources: each.sources.with(index, meant[at] ?? 'unknown'),
    }));
    const intended = { relations: new Map([[set, { ...set, items }]]) };
    const cause = `${quoted(displaced.name)} of branch ${index + 1} lands in ${quoted(item.column.name)}`;
    yield {
      aim: {
        through: [set, arm],
        blamed: arm,
        at: new Map([
          [
            arm,
            (demands, row) =>
              demands.compare(
                row.get(displaced),
                'distinct',
                row.get(meant[position] ?? displaced),
              ),
          ],
        ]),
      },
      last: set,
      columns: set.items.filter((_, at) => meant[at] !== sources[at]).map(({ column }) => column),
      intended,
      check: (trial) => againstIntended(trial, intended, cause),
    };
  }
};

/** Each source goes to the item of its name; those with no such item fill the gaps in order. */
function byName({ items }: SetOperation, sources: readonly Column[]): (Column | undefined)[] {
  const left = [...sources];
  const take = (source: Column | undefined) => source && left.splice(left.indexOf(source), 1)[0];
  return items
    .map(({ column }) => take(column.name ? columnFinder(left)(column.name) : undefined))
    .map((source, at) => source ?? take(left.find((each) => each === sources[at])))
    .map((source) => source ?? take(left[0]));
}
