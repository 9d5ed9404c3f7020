import fs from 'node:fs';
import path from 'node:path';
import type { ReadOptions } from '../../server/src/warehouse/drift/reading';
import { readSnapshot } from '../../server/src/warehouse/drift/snapshot';
import { folderWith } from '../cli/run';

export type Row = Record<string, string | number>;

/** Park and Miller's generator. */
export function randomFrom(seed: number): () => number {
  let state = (Math.abs(seed) % 2147483646) + 1;
  const next = () => (state = (state * 48271) % 2147483647) / 2147483647;
  next();
  return next;
}

/** Orders of the kind that each test then disturbs. */
export function orders(count: number, seed: number, firstId = 1): Row[] {
  const random = randomFrom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: count }, (_, index) => ({
    order_id: firstId + index,
    status: ['placed', 'shipped', 'returned'][Math.floor(random() * 3)]!,
    amount: (Math.exp(6 + normal()) + 0.01).toFixed(2),
    quantity: 1 + Math.floor(-Math.log(random())),
    ordered_at: new Date(
      Date.UTC(2026, 0, 1 + Math.floor(random() * 28), 13) + Math.round(normal() * 9000) * 1000,
    ).toISOString(),
    coupon: random() < 0.1 ? '' : `café ${Math.floor(random() * 1e9)}`,
  }));
}

export function csvOf(rows: readonly Row[], delimiter = ','): string {
  const cell = (value: unknown) =>
    String(value).includes(delimiter) ? `"${String(value)}"` : String(value);
  const lines = [Object.keys(rows[0]!), ...rows.map(Object.values)];
  return lines.map((cells) => `${cells.map(cell).join(delimiter)}\n`).join('');
}

export function changed(
  rows: readonly Row[],
  column: string,
  change: (value: string, index: number) => string | number,
): Row[] {
  return rows.map((row, index) => ({ ...row, [column]: change(String(row[column]), index) }));
}

export function snapshotOf(
  content: readonly Row[] | string | Buffer,
  options: ReadOptions = {},
  name = 'orders.csv',
) {
  const file = path.join(folderWith({}), name);
  fs.writeFileSync(file, Array.isArray(content) ? csvOf(content) : (content as string | Buffer));
  return readSnapshot(file, options);
}
