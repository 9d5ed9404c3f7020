import { quoted } from '../../facts/evidence';
import type { Expression, Measure, Ordering, Relation } from '../../plan/plan';
import { columnsIn, outputOf } from '../../plan/walk';
import type { Claims } from '../claim';
import { againstIntended } from '../differences';
import type { Arrange } from '../rows/aim';
import { termOf } from '../rows/terms';
import { together } from './grouped-call';

interface Sorting {
  readonly partition: readonly Expression[];
  readonly order: readonly Ordering[];
  readonly call?: Measure;
  /** The operator with another order in this one's place. */
  readonly sortedBy: (order: readonly Ordering[]) => Relation;
}

/** Wrong: of a row with NULL and a row with a value, another is picked than with NULLS LAST. */
export const nullsSortFirst: Claims = function* ({ report, context }) {
  for (const operator of context.relations) {
    for (const { partition, order, call, sortedBy } of sortingsOf(operator)) {
      const position = order.findIndex((each) => each === report.at);
      const item = order[position];
      if (!item || !('input' in operator) || !operator.input) continue;
      const meant = sortedBy(order.with(position, { ...item, nulls: 'last' }));
      const intended = { relations: new Map([[operator, meant]]) };
      const shared = [...partition, ...order.slice(0, position).map((each) => each.expression)];
      const arrange: Arrange = (demands, row, earlier) => {
        const value = termOf(item.expression, row);
        const isSet = earlier[0] ? demands.hasValue(value) : demands.isNull(value);
        return isSet && together(shared)(demands, row, earlier);
      };
      const { input } = operator;
      const cause = `The row whose ${quoted(report.about[0] ?? '')} is NULL sorts before the one that has a value`;
      const read = [...shared, item.expression].flatMap(columnsIn);
      yield {
        aim: {
          through: [operator],
          count: 2,
          varied: input,
          blamed: input,
          at: new Map([[operator, arrange]]),
        },
        last: operator,
        columns:
          operator.kind === 'aggregate'
            ? outputOf(operator)
            : [...read, ...(call ? [call.column] : [])],
        intended,
        check: (trial) => againstIntended(trial, intended, cause),
      };
    }
  }
};

function sortingsOf(operator: Relation): Sorting[] {
  switch (operator.kind) {
    case 'window':
      return operator.calls.map((call, at) => ({
        ...call.over,
        call,
        sortedBy: (order) => ({
          ...operator,
          calls: operator.calls.with(at, { ...call, over: { ...call.over, order } }),
        }),
      }));
    case 'aggregate':
      return operator.measures.map((call, at) => ({
        partition: operator.keys.map(({ expression }) => expression),
        order: call.order,
        sortedBy: (order) => ({
          ...operator,
          measures: operator.measures.with(at, { ...call, order }),
        }),
      }));
    case 'distinct': {
      const { expressions = [], order: written = [] } = operator.on ?? {};
      const sortedBy: Sorting['sortedBy'] = (order) => ({
        ...operator,
        on: { expressions, order },
      });
      return [{ partition: expressions, order: written, sortedBy }];
    }
    case 'sort':
      return [
        { partition: [], order: operator.order, sortedBy: (order) => ({ ...operator, order }) },
      ];
    default:
      return [];
  }
}
