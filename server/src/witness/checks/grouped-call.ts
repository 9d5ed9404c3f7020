import type { Column } from '../../plan/expression';
import type { Expression, Measure, Relation } from '../../plan/plan';
import { columnsIn } from '../../plan/walk';
import type { RuleContext } from '../../rules/rule';
import { referenceTo } from '../emit/steps';
import type { Arrange } from '../rows/aim';
import { termOf } from '../rows/terms';

/** An aggregate or window call, with the rows that it takes together. */
export interface GroupedCall {
  readonly operator: Relation;
  readonly input: Relation;
  readonly call: Measure;
  readonly keys: readonly Expression[];
  /** The operator's columns that tell the groups apart, and the call's. */
  readonly columns: readonly Column[];
}

export function callAt(at: unknown, { relations }: RuleContext): GroupedCall | undefined {
  for (const operator of relations) {
    if (operator.kind === 'window') {
      const call = operator.calls.find(({ column }) => column === at);
      if (!call) continue;
      const keys = call.over.partition;
      const columns = [...[...keys, ...call.arguments].flatMap(columnsIn), call.column];
      return { operator, input: operator.input, call, keys, columns };
    }
    if (operator.kind !== 'aggregate' && operator.kind !== 'pivot') continue;
    const { input } = operator;
    const calls = operator.kind === 'pivot' ? operator.cells : operator.measures;
    const call = calls.find(({ column }) => column === at);
    if (!call) continue;
    const items = operator.kind === 'pivot' ? operator.groups : operator.keys;
    const keys = items.map((item) =>
      'source' in item ? referenceTo(item.source) : item.expression,
    );
    return { operator, input, call, keys, columns: [...items, call].map(({ column }) => column) };
  }
  return undefined;
}

/** Demands that a row falls into the same group as the first that came. */
export function together(keys: readonly Expression[]): Arrange {
  return (demands, row, [first]) =>
    !first ||
    keys.every((key) => {
      const [ours, theirs] = [termOf(key, row), termOf(key, first)];
      return demands.compare(ours, 'not distinct', theirs);
    });
}
