import { shortHash } from '../short-hash';

/** Accuracy falls as a state grows. Splitting in halves leaves about eight in a batch. */
const MAX_BATCH = 10;
/** The bits of a `shortHash`. */
const HASH_BITS = 48;

/**
 * Splits columns into batches by the hashes of their names. Adding, removing or moving a column
 * then leaves the other batches, and the answers and verdicts on them, as they were.
 */
export function batchesOf<Named extends { readonly name: string }>(
  columns: readonly Named[],
): Named[][] {
  const split = (members: readonly { column: Named; hash: number }[], bit: number): Named[][] => {
    if (members.length === 0) return [];
    if (members.length <= MAX_BATCH || bit === HASH_BITS) return [members.map((it) => it.column)];
    const half = (side: number) =>
      members.filter(({ hash }) => Math.floor(hash / 2 ** bit) % 2 === side);
    return [0, 1].flatMap((side) => split(half(side), bit + 1));
  };
  const sorted = columns.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return split(
    sorted.map((column) => ({ column, hash: Number.parseInt(shortHash(column.name), 16) })),
    0,
  );
}
