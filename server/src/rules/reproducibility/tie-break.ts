import type { Column } from '../../plan/expression';
import type { Ordering, Relation } from '../../plan/plan';
import { outputOf } from '../../plan/walk';
import type { Fix, RuleContext } from '../rule';

/** Appends a key's free columns to an ORDER BY, if each can be named there without doubt. */
export function tieBreak(
  order: readonly Ordering[],
  free: readonly Column[],
  input: Relation,
  { plan }: RuleContext,
): Fix[] {
  const end = order.at(-1)?.span.end;
  if (end === undefined) return [];
  const tables =
    plan.selects.findLast(({ span }) => span.start <= end && end <= span.end)?.tables ?? [];
  const visible = outputOf(input);
  const names = free.flatMap((column) => {
    if (column.quoted || !PLAIN_NAME.test(column.name)) return [];
    const table = tables.find(({ relation }) => outputOf(relation).includes(column));
    if (tables.length > 1 && table && PLAIN_NAME.test(table.alias))
      return [`${table.alias}.${column.name}`];
    const namesakes = visible.filter(
      ({ name }) => name.toLowerCase() === column.name.toLowerCase(),
    );
    return namesakes.length === 1 ? [column.name] : [];
  });
  if (names.length < free.length) return [];
  const list = names.join(', ');
  const edits = [{ span: { start: end, end }, parts: [`, ${list}`] }];
  return [{ title: `Break ties by ${list}`, edits }];
}

const PLAIN_NAME = /^[a-z_]\w*$/i;
