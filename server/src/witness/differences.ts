import type { Cell } from '../../../shared/src/witness';
import { quoted } from '../facts/evidence';
import type { Damage } from './claim';
import type { Overrides } from './emit/program';
import type { Seen, SeenRow, Trial } from './trial';
import { cellText, DIGITS, rowsText, rowText, TOLD_COLUMNS } from './wording';

/** How one result differs from another, whatever the order of their rows. */
export interface Difference {
  /** The indexes of the rows that only the first has, and of those that only the second has. */
  readonly extra: readonly number[];
  readonly missing: readonly number[];
  /** Where the first extra row differs from the missing row that is most like it. */
  readonly cells: readonly { readonly name: string; readonly is: Cell; readonly other: Cell }[];
}

export function differenceOf(first: Seen, second: Seen): Difference | undefined {
  const [extra, missing] = [onlyIn(first, second), onlyIn(second, first)];
  if (extra.length + missing.length === 0) return undefined;
  const own = first.rows[extra[0] ?? -1]?.cells;
  // Keys come first in a row, so of two that are as near, the one that parts later is its twin.
  const partsAt = (cells: Difference['cells']) => first.names.indexOf(cells[0]?.name ?? '');
  const [cells = []] = missing
    .map((index) =>
      first.names.flatMap((name, at) => {
        const [is, other] = [own?.[at] ?? null, second.rows[index]?.cells[at] ?? null];
        return own && keyOf([is]) !== keyOf([other]) ? [{ name, is, other }] : [];
      }),
    )
    .sort((a, b) => a.length - b.length || partsAt(b) - partsAt(a));
  return { extra, missing, cells };
}

/** The damage, if the query gives other rows than it would as it was meant. */
export async function againstIntended(
  trial: Trial,
  overrides: Overrides,
  cause: string,
): Promise<Damage | undefined> {
  const [result, expected] = [await trial.result(), await trial.result({ overrides })];
  const difference = differenceOf(result, expected);
  if (!difference) return undefined;
  return {
    explanation: `${cause}: ${effectOf(difference, result, expected)}.`,
    result,
    marked: difference.extra,
    columns: difference.cells.map(({ name }) => name),
    expected,
  };
}

function effectOf({ extra, missing, cells }: Difference, result: Seen, expected: Seen): string {
  if (cells.length > 0 && extra.length === missing.length) {
    const told = cells.slice(0, TOLD_COLUMNS);
    return told
      .map(
        ({ name, is, other }) => `${quoted(name)} is ${cellText(is)} instead of ${cellText(other)}`,
      )
      .join(', and ');
  }
  const lacking = rowText(expected, expected.rows[missing[0] ?? 0]);
  if (extra.length === 0 && missing.length === 1) return `the result lacks ${lacking}`;
  return `the result has ${rowsText(result.rows.length)} instead of ${expected.rows.length || 'none'}`;
}

/** The groups of two or more items that have the same values. */
export function alike<Item>(items: readonly Item[], valuesOf: (item: Item) => readonly unknown[]) {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(valuesOf(item));
    groups.set(key, [...(groups.get(key) ?? []), item] as [Item, ...Item[]]);
  }
  return [...groups.values()].filter((group): group is [Item, Item, ...Item[]] => group.length > 1);
}

/** The indexes of a result's rows that pass a test. */
export function indexesIn({ rows }: Seen, test: (row: SeenRow) => boolean): number[] {
  return rows.flatMap((row, index) => (test(row) ? [index] : []));
}

export function keyOf(values: readonly unknown[]): string {
  return JSON.stringify(values.map((it) => (typeof it === 'number' ? it.toPrecision(DIGITS) : it)));
}

function onlyIn(first: Seen, second: Seen): number[] {
  const others = second.rows.map(({ cells }) => keyOf(cells));
  return indexesIn(first, ({ cells }) => {
    const match = others.indexOf(keyOf(cells));
    if (match >= 0) others.splice(match, 1);
    return match < 0;
  });
}
