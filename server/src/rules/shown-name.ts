import { definitionOf } from '../facts/definitions';
import type { Column } from '../plan/expression';
import type { Expression, Plan } from '../plan/plan';
import { columnsIn } from '../plan/walk';
import { nameOfValue } from './groupings';

/** What a message calls a value. An aggregate or a window has no name yet, and is shown as its call. */
export function shownName(value: Expression | Column, plan: Plan): string {
  if ('kind' in value && value.kind === 'case') {
    const result = value.branches.find(({ then }) => columnsIn(then).length > 0)?.then;
    if (result) return shownName(result, plan);
  }
  const name = 'kind' in value ? nameOfValue(value) : value.name;
  const [column] = 'kind' in value ? columnsIn(value) : [value];
  const made = name === '' && column ? definitionOf(column, plan) : undefined;
  if (!made) return name;
  if (made.kind !== 'call')
    return shownName(made.kind === 'copy' ? made.source : made.expression, plan);
  const {
    name: callee,
    arguments: [operand],
  } = made.call;
  if (!operand) return callee === 'count' ? 'count(*)' : `${callee}()`;
  return `${callee}(${shownName(operand, plan)})`;
}
