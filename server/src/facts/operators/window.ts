import type { Expression, Window, WindowCall } from '../../plan/plan';
import { columnsIn } from '../../plan/walk';
import { copyOfColumns, revisedRelation } from '../copies';
import { dependency } from '../dependencies';
import { derived, listed } from '../evidence';
import type { ColumnFacts, Dependency, Inference, RelationFacts, Value } from '../facts';
import { OFFSETS, RANKINGS } from '../functions';
import { loosened } from '../looseness';
import { RowScope } from '../scope';
import { spellingOfCall } from '../signature';

export function factsOfWindow(window: Window, inference: Inference): RelationFacts {
  const input = inference.factsOf(window.input);
  const scope = new RowScope(inference, input, inference.siteOf(window));
  const columns = copyOfColumns(input.columns);
  const offsets = new Map<string, ColumnFacts>();
  for (const call of window.calls) {
    // Equal calls share a value, so that a test of `lead(x)` says something of the next.
    const spelling = OFFSETS.has(call.name) ? spellingOfCall(call, scope) : undefined;
    const same = spelling === undefined ? undefined : offsets.get(spelling);
    if (same) {
      columns.set(call.column, same);
      continue;
    }
    const { frame } = call.over;
    const holdsOwnRow = !frame || (frame.from <= 0 && frame.to >= 0 && !frame.excludes);
    const facts = scope.call(call, !holdsOwnRow);
    columns.set(call.column, facts);
    if (spelling !== undefined) offsets.set(spelling, facts);
    scope.depend(
      dependency([input.row], [facts.value]),
      ...dependenciesOf(call, facts.value, scope),
    );
  }
  return revisedRelation(scope.facts, { columns });
}

function dependenciesOf(call: WindowCall, value: Value, scope: RowScope): Dependency[] {
  const { name, over } = call;
  const partition = over.partition.map((expression) => scope.name(expression));
  const order = () => over.order.map(({ expression }) => scope.name(expression));
  const proof = derived(`${name.toUpperCase()} ${within(over.partition)}`, scope.site);
  if (name === 'row_number') {
    // Numbering all rows makes an id, which says nothing of what else may be unique.
    const numbered = partition.length === 0 ? loosened(proof) : proof;
    return [dependency([...partition, value], [scope.input.row], numbered)];
  }
  if (name === 'rank' || name === 'dense_rank') {
    return [
      dependency([...partition, value], order(), proof),
      dependency([...partition, ...order()], [value], proof),
    ];
  }
  if (RANKINGS.has(name) || OFFSETS.has(name) || name === 'ratio_to_report') return [];
  const { frame } = over;
  if (frame?.excludes) return [];
  const fromStart = !frame || frame.from === -Infinity;
  const whole = frame ? fromStart && frame.to === Infinity : over.order.length === 0;
  const firstRow =
    name === 'first_value' && fromStart && !call.ignoreNulls && (frame?.to ?? 0) >= 0;
  return whole || firstRow ? [dependency(partition, [value], proof)] : [];
}

function within(partition: readonly Expression[]): string {
  const names = partition.flatMap(columnsIn).map((column) => column.name);
  return names.length === 0 ? 'over all rows' : `within each ${listed(names)}`;
}
