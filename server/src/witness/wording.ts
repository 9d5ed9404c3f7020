import { counted } from '../../../shared/src/counted';
import type { Cell } from '../../../shared/src/witness';
import { quoted } from '../facts/evidence';
import type { Seen, SeenRow } from './trial';

export function rowsText(count: number): string {
  return count === 0 ? 'no rows' : counted(count, 'row');
}

/** "the row with `order_id` 1 and `total` 30". */
export function rowText({ names }: Seen, row: SeenRow | undefined): string {
  const values = names.flatMap((name, at) => {
    const cell = row?.cells[at] ?? null;
    return cell === null ? [] : [`${quoted(name)} ${cellText(cell)}`];
  });
  return values.length > 0
    ? `the row with ${values.slice(0, TOLD_COLUMNS).join(' and ')}`
    : 'a row of NULLs';
}

export function cellText(cell: Cell | undefined): string {
  if (cell === null || cell === undefined) return 'NULL';
  if (typeof cell === 'number') return String(Number(cell.toPrecision(DIGITS)));
  return typeof cell === 'string' ? `'${cell}'` : String(cell);
}

/** A sentence has room for about this many of a row's values. */
export const TOLD_COLUMNS = 2;

/** Sums of fractions in another order differ in later digits than these. */
export const DIGITS = 12;
