import { listed, quoted } from '../../facts/evidence';
import type { Column } from '../../plan/expression';
import type { Relation } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { relationsOf } from '../../rules/rule';
import type { Claims } from '../claim';
import { alike, indexesIn } from '../differences';
import { referenceTo } from '../emit/steps';
import { Routes } from '../layout';
import type { Arrange } from '../rows/aim';
import { together } from './grouped-call';

const NAMED_AS_START = /from|start|begin/i;
const NAMED_AS_END = /(?:_to|until)$|end/i;

/** Wrong: two successive versions of one thing both reach the result for one row, or in one group. */
export const snapshotTemporalFilterMissing: Claims = function* ({ report, context, subject }) {
  const routes = new Routes(subject);
  const operator = context.relations.find(
    (each) =>
      each === report.at ||
      (each.kind === 'aggregate' && each.measures.some(({ column }) => column === report.at)),
  );
  if (operator?.kind !== 'join' && operator?.kind !== 'aggregate') return;
  const isLeft = operator.kind === 'join' && nameOf(operator.right) !== report.about[0];
  const [side, other] =
    operator.kind === 'aggregate'
      ? [operator.input]
      : isLeft
        ? [operator.left, operator.right]
        : [operator.right, operator.left];
  for (const scan of relationsOf(context, 'scan')) {
    if (scan !== side && !routes.reads(side, scan)) continue;
    const inRole = (role: string): Column[] =>
      [...context.facts.at(scan).columns].flatMap(([column, { traits }]) =>
        traits.history?.role === role ? [column] : [],
      );
    const [start, end] = [NAMED_AS_START, NAMED_AS_END].map((pattern) =>
      inRole('validity').find(({ name }) => pattern.test(name)),
    );
    if (!start || !end) continue;
    const key = inRole('key');
    const succeeding: Arrange = (demands, row, earlier) => {
      const [first] = earlier;
      if (!first) return demands.compare(row.get(start), '<', row.get(end));
      const ends = [
        () => demands.isNull(row.get(end)),
        () => demands.compare(row.get(start), '<', row.get(end)),
      ];
      return (
        together(key.map(referenceTo))(demands, row, earlier) &&
        demands.compare(first.get(end), '=', row.get(start)) &&
        demands.sketch.any(ends)
      );
    };
    const at = new Map<Relation, Arrange>([[scan, succeeding]]);
    if (operator.kind === 'aggregate')
      at.set(operator, together(operator.keys.map((it) => it.expression)));
    const extras = [start, end, ...key].map(referenceTo);
    yield {
      aim: {
        through: [operator, scan],
        count: 2,
        varied: side,
        blamed: scan,
        at,
        ...(other && { shared: other }),
      },
      last: operator,
      columns:
        operator.kind === 'join' ? [start, end] : operator.measures.map(({ column }) => column),
      extras,
      async check(trial) {
        const versions = (await trial.rowsOf(scan, { extras })).rows;
        const [pair] = alike(versions, (row) => row.extras.slice(2));
        if (!pair || pair[0].extras[1] !== pair[1].extras[0]) return undefined;
        const result = await trial.result({ origins: [scan, ...(other ? [other] : [])] });
        const reached = pair.map((version) =>
          indexesIn(
            result,
            ({ origins }) => origins[0]?.includes(versions.indexOf(version)) ?? false,
          ),
        );
        const [first, second] = reached.map(([index = -1]) => result.rows[index]);
        const partner = first?.origins[1]?.[0];
        const isTogether = other
          ? partner !== undefined && second?.origins[1]?.includes(partner)
          : first === second;
        if (!first || !isTogether) return undefined;
        const thing = `${quoted(scan.name)} holds two versions of one ${listed(key.map(({ name }) => name)) || 'row'}, one after the other`;
        const effect = other
          ? `one row of ${quoted(nameOf(other))} matches both`
          : 'both are counted';
        return {
          explanation: `${thing}, and ${effect}.`,
          result,
          marked: [...new Set(reached.flat())],
          columns: [],
        };
      },
    };
  }
};
