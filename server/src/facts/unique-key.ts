import { partsOf } from '../plan/walk';
import type { Dialect } from '../sql/dialects';
import { bindText } from './config-expressions';
import { NONE, type Summary, type SummaryColumn } from './facts';
import { columnFinder } from './names';
import type { Snapshot } from './storage';

/** The columns that a `unique_key` reads; undefined if it is absent or names something unknown. */
export function uniqueKeyColumns(
  uniqueKey: readonly string[],
  summary: Summary,
  dialect: Dialect,
): SummaryColumn[] | undefined {
  const find = columnFinder(summary.columns);
  const columns = uniqueKey.flatMap((text) => {
    const named = text.split(',').map(find);
    if (named.every((column) => column !== undefined)) return named;
    const bound = bindText(text, summary, dialect);
    if (!bound) return [undefined];
    return partsOf(bound.expression).flatMap((part) => {
      if (part.kind === 'unresolved' || part.kind === 'hole') return [undefined];
      return part.kind === 'column' ? [bound.of(part)] : [];
    });
  });
  return columns.length > 0 && columns.every((column) => column !== undefined)
    ? [...new Set(columns)]
    : undefined;
}

/** A table of `select *` has its `unique_key`, though nothing else lists it. */
export function unlistedKey({ open }: Summary, { uniqueKey }: Pick<Snapshot, 'uniqueKey'>) {
  return open ? uniqueKey.filter((text) => /^\w+$/.test(text)) : NONE;
}
