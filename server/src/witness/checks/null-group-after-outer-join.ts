import { quoted } from '../../facts/evidence';
import type { Join } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { columnsIn, outputOf } from '../../plan/walk';
import { groupingsIn } from '../../rules/groupings';
import { relationsOf } from '../../rules/rule';
import type { Claims } from '../claim';
import { alike, indexesIn, keyOf } from '../differences';
import { referenceTo } from '../emit/steps';
import type { Arrange } from '../rows/aim';
import { cellText, rowText } from '../wording';
import { together } from './grouped-call';
import { holderOf } from './holder';

/** Wrong: two unmatched rows that looked for different things land in one group, keyed by NULL. */
export const nullGroupAfterOuterJoin: Claims = function* ({ report, context }) {
  const { at, related, about } = report;
  const join = relationsOf(context, 'join').find((each) => each === related?.[0]?.at);
  const isAt = ({ expression }: { expression: unknown }) =>
    'expression' in at && at.expression === expression;
  const grouping = groupingsIn(context).find(({ items }) => items.some(isAt));
  if (!join || !grouping) return;
  const { operator, input, items, noun } = grouping;
  const keys = items.map(({ expression }) => expression);
  const position = items.findIndex(isAt);
  const side = paddedSideOf(join, about[1]);
  const kept = side === 'right' ? join.left : join.right;
  const sought = (join.condition ? columnsIn(join.condition) : []).filter((column) =>
    outputOf(kept).includes(column),
  );
  const apart: Arrange = (demands, row, [first]) =>
    !first ||
    demands.sketch.any(
      demands.sketch.choices
        .inOrder(sought)
        .map((column) => () => demands.compare(row.get(column), 'distinct', first.get(column))),
    );
  const extras = sought.map(referenceTo);
  yield {
    aim: {
      through: [operator, join],
      count: 2,
      varied: kept,
      blamed: kept,
      padded: { join, side },
      at: new Map([[operator, together(keys)], ...(sought[0] ? [[join, apart] as const] : [])]),
    },
    last: operator,
    columns: operator.kind === 'aggregate' ? outputOf(operator) : keys.flatMap(columnsIn),
    extras: [...keys, ...extras],
    async check(trial) {
      const coming = await trial.rowsOf(input, { origins: [kept, join[side]], extras: keys });
      const unmatched = coming.rows.filter(
        (row) => row.extras[position] === null && row.origins[0]?.length && !row.origins[1]?.length,
      );
      const groups = alike(unmatched, (row) => row.extras);
      if (groups.length === 0) return undefined;
      const { rows } = await trial.rowsOf(kept, { extras });
      for (const group of groups) {
        const pooled = [...new Set(group.flatMap(({ origins }) => origins[0] ?? []))];
        const wanted = pooled.map((index) => rows[index]?.extras ?? []);
        if (pooled.length < 2 || (sought[0] && new Set(wanted.map(keyOf)).size < 2)) continue;
        const result = await trial.result({ origins: [kept] });
        const marked = indexesIn(result, ({ origins }) =>
          pooled.some((it) => origins[0]?.includes(it)),
        );
        if (marked.length === 0) continue;
        const which = Math.max(
          sought.findIndex((_, it) => wanted[0]?.[it] !== wanted[1]?.[it]),
          0,
        );
        const values = wanted.map((each) => cellText(each[which])).join(' and ');
        const told = sought[which] ? ` (${quoted(sought[which].name)} ${values})` : '';
        const holder = (sought[which] && holderOf(sought[which], context.plan)) ?? nameOf(kept);
        const own = holder === nameOf(kept) ? '' : ` joined to ${quoted(holder)}`;
        const [only, second] = marked.map((index) => result.rows[index]);
        const explanation =
          `${pooled.length} rows of ${quoted(nameOf(kept))}${own}${told} have no match in ${quoted(nameOf(join[side]))}, ` +
          `and are pooled into one ${noun} whose ${quoted(items[position]?.name ?? '')} is NULL` +
          (second ? '.' : `: ${rowText(result, only)}.`);
        return { explanation, result, marked, columns: [] };
      }
      return undefined;
    },
  };
};

function paddedSideOf({ type, right }: Join, name: string | undefined): 'left' | 'right' {
  return type === 'right' || (type === 'full' && nameOf(right) !== name) ? 'left' : 'right';
}
