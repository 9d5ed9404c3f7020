import { expect, test } from 'vitest';
import { table } from '../../server/src/cli/table';

test.each([
  ['注文', 4],
  ['ユーザー', 8],
  ['金額（税込）', 12],
  ['ＩＤ', 4],
  ['ｺｰﾄ', 3],
  ['주문'.normalize('NFD'), 4],
  ['é'.normalize('NFD'), 1],
  ['𝑥', 1],
  ['👩‍💻', 2],
  ['✓▇', 2],
  ['\x1B[1mab\x1B[22m', 2],
])('the cell %s is %i wide', (cell, width) => {
  const [, below] = table(
    [
      [cell, 'a'],
      ['', 'b'],
    ],
    '',
  );
  expect(below).toBe(`${' '.repeat(width + 2)}b`);
});
